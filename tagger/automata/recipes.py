"""The shell commands that use an export's files."""

from collections.abc import Iterator
from textwrap import fill, indent
from typing import NamedTuple

from tagchain.fst.acceptor_forms import Shift

from .word_table import WordTable
from .writers import ARCHIVE

_PATH = "fstshortestpath | fsttopsort | fstprint --isymbols=words.syms --osymbols=tags.syms"


class Contents(NamedTuple):
    format: str
    files: list[str]
    rules: list[str]  # the rule acceptors, without a suffix, in the order in which they are tried
    failure_arcs: bool
    strict: int | None
    shift: Shift
    words: WordTable
    last_label: int  # of tags.syms

    @property
    def has_lattices(self) -> bool:
        return any(name.startswith("lattice") for name in self.files)

    @property
    def has_lexicon(self) -> bool:
        return any(name.startswith("lexicon.") for name in self.files)

    def compiled(self, name: str) -> str:
        return f"work/{name}.fst" if self.format == "text" else f"{name}.fst"


def setup(contents: Contents) -> Iterator[str]:
    """Compile and convert whatever needs it, and define `best`."""
    several = len(contents.rules) > 1
    name = "$name" if several else contents.rules[0]
    rules, preparation = contents.compiled(name), []
    yield "mkdir -p work"
    if several:
        yield fill(f'names="{" ".join(contents.rules)}"', 100, break_on_hyphens=False)
    if contents.format == "text":
        yield from [_compilation("lexicon", "words")] * contents.has_lexicon
        yield from [_compilation("strict", "tags")] * bool(contents.strict)
        preparation.append(_compilation(name, "tags"))
    if contents.failure_arcs:
        yield 'plugins=$(dirname "$(command -v fstspecial)")/../lib/fst'
        yield 'export LD_LIBRARY_PATH="$plugins${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"'
        special = f"fstspecial --fst_type=phi --phi_fst_phi_label={contents.last_label}"
        preparation.append(f"{special} {rules} work/{name}.phi")
        rules = f"work/{name}.phi"
    if several:
        yield from [_for_each_name(*preparation)] * bool(preparation)
        attempt = f"fstcompose work/lattice.fst {rules} |\n  {_PATH} |\n  grep -a . && break"
        body = f"cat > work/lattice.fst\n{_for_each_name(attempt)}"
    else:
        yield from preparation
        body = f"fstcompose - {rules} |\n  {_PATH}"
    yield f"best() {{\n{indent(body, '  ')}\n}}"


def _compilation(name: str, inputs: str) -> str:
    return (
        f"fstcompile --isymbols={inputs}.syms --osymbols=tags.syms \\\n"
        f"  --keep_isymbols --keep_osymbols {name}.txt work/{name}.fst"
    )


def _for_each_name(*commands: str) -> str:
    body = indent("\n".join(commands), "  ")
    # zsh splits a command's output into words, but not a variable.
    return f'for name in $(echo "$names"); do\n{body}\ndone'


def each_lattice(contents: Contents) -> Iterator[str]:
    if contents.format == "text":
        yield "for lattice in lattice-*.txt; do"
        yield '  fstcompile --isymbols=words.syms --osymbols=tags.syms "$lattice" | best'
        yield "  echo\ndone"
    else:
        yield "rm -f work/lattice-*.fst"
        yield f"farextract --filename_prefix=work/lattice- --filename_suffix=.fst {ARCHIVE}"
        yield 'for lattice in work/lattice-*.fst; do best < "$lattice"; echo; done'
