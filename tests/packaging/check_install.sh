#!/usr/bin/env bash
# Install the wheel, then the last commit by its git URL, into a fresh environment outside the
# checkout, and use each. pynini is left out, as on the platforms for which pip has none.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
cd "$work"
unset PYTHONPATH NUMBA_CACHE_DIR

"${PYTHON:-python3}" -m venv environment
PATH="$work/environment/bin:$PATH"
install() { pip install --quiet --disable-pip-version-check --no-compile "$@"; }
tagchain() { XDG_CACHE_HOME="$work/cache" "$work/environment/bin/tagchain" "$@"; }

# expect PATTERN FILE
expect() {
    grep -Eq -- "$1" "$2" || { echo "Expected $1 in:"; cat "$2"; exit 1; } >&2
}

# tags MODEL TEXT PATTERN
tags() {
    echo "$2" | tagchain tag -m "$1" --output-format slash >output 2>messages ||
        { cat messages >&2; exit 1; }
    expect "$3" output
}

tags_with_the_bundled_models() {
    tags fr "Il va au port." " à/ADP le/DET[^ ]* port/NOUN"
    tags en "The boat left early." " boat/NOUN[^ ]* left/VERB"
}

echo "The wheel, with its dependencies"
git clone --quiet "$root" checkout
pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir dist ./checkout
rm -rf checkout
install --no-deps dist/*.whl
python - >requirements.txt <<'PYTHON'
from importlib.metadata import requires
print(*(line for line in requires("tagchain") if not line.startswith("pynini")), sep="\n")
PYTHON
install --no-warn-conflicts --requirement requirements.txt

echo "A read-only install tags, and compiles only once"
package=$(python -B -c "import tagchain; print(tagchain.__path__[0])")
# Permissions do not stop root, but a file where a cache folder would go stops anyone.
find "$package" -type d -exec touch {}/__pycache__ \;
chmod -R a-w "$package"
tags fr "Il dort." "dort/VERB"
expect "Compiling" messages
tags fr "Il dort." "dort/VERB"
if grep Compiling messages; then exit 1; fi
tags_with_the_bundled_models

echo "Without pynini it trains, and says where to get it"
for _ in 1 2 3 4 5; do printf 'owls\tNOUN\nhoot\tVERB\n\n'; done >toy.tsv
tagchain train toy.tsv -o toy.model
tags toy.model "owls hoot" "^owls/NOUN hoot/VERB$"
if echo "Il dort." | tagchain tag -m fr --engine openfst 2>messages; then exit 1; fi
expect "conda-forge pynini" messages

echo "The git URL"
chmod -R u+w "$package"
find "$package" -name __pycache__ -delete
pip uninstall --quiet --yes tagchain
install --no-deps "git+file://$root"
tags_with_the_bundled_models
echo "Both installs work."
