"""An export's README: what each file is, and the shell commands that use it."""

import shlex
from collections.abc import Iterator
from itertools import chain
from textwrap import fill, indent
from typing import NamedTuple

from tagchain.fst.acceptor_forms import Shift

from ..lexicon.linear import LinearLexicon
from ..model.model import Model
from .arpa import ARPA
from .lexicon import SYMBOLS, TO_RULES
from .morphology import CATEGORIES
from .sentence_script import TAGGER
from .speller import DICTIONARY
from .word_table import WordTable
from .writers import ARCHIVE, SUFFIXES

_PATH = "fstshortestpath | fsttopsort | fstprint --isymbols=words.syms --osymbols=tags.syms"


class Contents(NamedTuple):
    """What an export holds, and the options that it was made with."""

    format: str
    files: list[str]
    rules: list[str]  # the rule acceptors, without a suffix, in the order in which they are tried
    further: dict[str, list[str]]  # the files of each further acceptor, by its title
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


def instructions(model: Model, contents: Contents) -> str:
    """The text of the README, in Markdown."""
    settings = model.settings
    title = (
        f"# A tagchain model as automata\n\n{len(model.tagset):,} {model.tagset.kind} tags, "
        f"rules of up to {settings.n} tags, {settings.weights} weights."
    )
    rows = "".join(f"\n| `{name}` | {role} |" for name, role in _files(model, contents))
    usage = _drawing() if contents.format == "dot" else _usage(model, contents)
    paragraphs = (text if text.startswith("```") else fill(text, 100) for text in usage)
    return "\n\n".join((title, f"| File | Content |\n|---|---|{rows}", *paragraphs)) + "\n"


def what_is_missing(model: Model) -> str:
    """What the export of a format 1 model lacks, and how to get it. Empty for any other."""
    if not model.has_finite_state:
        return (
            "This model's lexicon weights depend on the sentence, and it has no tagger without "
            "context, so there is no lexicon to export. The rules are exact with the lattices of "
            "`--lattices FILE`. Train the model again to export a whole tagger."
        )
    if not model.settings.context and isinstance(model.lexicon, LinearLexicon):
        return (
            "This model scores unknown words in a way that no finite lexicon can, so only the "
            "words of words.syms can be tagged. Add others with `--words` or `--lattices`, or "
            "train the model again to export a whole tagger."
        )
    return ""


def _files(model: Model, contents: Contents) -> Iterator[tuple[str, str]]:
    suffix = SUFFIXES[contents.format]
    form = "with failure arcs labelled `<phi>`" if contents.failure_arcs else "deterministic"
    roles = {
        TAGGER: "Tags a whole file; needs only Python 3.10 and pynini's `pywrapfst`",
        f"rules{suffix}": f"The rules over whole tags, which write the tags; {form}",
        f"strict{suffix}": f"Unweighted: all that rules of length {contents.strict} simulate",
        f"lexicon{suffix}": "From words, and classes of unknown words, to weighted tags",
        f"{SYMBOLS}{suffix}": "The whole lexicon, to the symbols that the further acceptors read",
        f"{TO_RULES}{suffix}": "From those symbols to the labels that the rules read",
        ARCHIVE: "From words to tags: the exact lattice of each sentence, by its number",
        "tags.syms": "The labels of the tags, and of the other symbols that the rules read",
        "words.syms": "The words' labels",
        "sentence.py": "Spells a sentence in the symbols of `words.syms`; needs only Python 3.10",
        DICTIONARY: "The class of each dictionary form that has no symbol, for `sentence.py`",
        f"morphology{suffix}": "From a form's characters to its lemma's, and then its category",
        "morphology.syms": "The labels of both its sides",
        CATEGORIES: "For each tag, the labels of the categories that suit it, the best first",
        ARPA: "The rules as a back-off language model of tags",
    }
    yield from ((name, role) for name, role in roles.items() if name in contents.files)
    for title, names in contents.further.items():
        if names:
            yield f"{title.partition(',')[0]}-*{suffix}", f"Acceptor {title}"
    if any(name.startswith("fallback-") for name in contents.files):
        yield f"fallback-K{suffix}", "The same costs as the rules, chaining rules of length K"
    if contents.has_lattices and ARCHIVE not in contents.files:
        yield f"lattice-N{suffix}", "From words to tags: the exact lattice of sentence N"


def _drawing() -> Iterator[str]:
    yield "The start state has a thick outline, and a lattice's best path is blue. To draw:"
    yield _shell(
        "mkdir -p work", 'for file in *.dot; do dot -Tsvg "$file" -o "work/$file.svg"; done'
    )


def _usage(model: Model, contents: Contents) -> Iterator[str]:
    if TAGGER in contents.files:
        yield (
            "To tag a file that has a sentence on each line, its words parted by spaces, run "
            "`python3 tag.py < sentences.txt`. That gives the tags of `tagchain tag --no-context "
            "--exact`. The rest of this page does the same with OpenFst's programs."
        )
    yield (
        "Run these commands in order, in this folder. `best` reads a lattice from words to tags, "
        "and prints its best path under the rules."
    )
    if len(contents.rules) > 1:
        yield (
            "This model is strict: its rules may leave a sentence no path. The tagger then tries "
            "shorter and shorter rules, and so does `best`. The last fallback forbids nothing."
        )
    if contents.further and contents.has_lexicon:
        yield (
            "`exact` reads words, and applies every acceptor. For each further one, a projection "
            "spells the sentence's symbols in that acceptor's labels, a window marks where a word "
            "passes out of reach, and its rules give each path a cost. Those costs may be "
            "negative, so do not minimise or push these files."
        )
    if contents.failure_arcs:
        yield (
            "The failure arcs need OpenFst's phi matcher, which conda-forge's `openfst` has and "
            "Debian's lacks. Without `fstspecial`, composition gives wrong answers."
        )
    yield _shell(*_setup(contents))
    yield from filter(None, [what_is_missing(model)])
    if contents.has_lexicon:
        yield from _tagging(model, contents)
    if contents.has_lattices:
        yield "To tag each exported lattice, as `tagchain tag --exact` does:"
        yield _shell(*_each_lattice(contents))
    if contents.strict:
        yield f"To sample a tag sequence that rules of length {contents.strict} simulate:"
        yield _shell(f"fstrandgen {contents.compiled('strict')} | fstprint --acceptor")
    if any(contents.shift):
        arc_cost, final_cost = contents.shift
        yield (
            f"So that the rules are safe to minimise, each tag costs {arc_cost} more in them than "
            f"in the model, and each final state {final_cost} more. The lexicon and the lattices "
            "take that off again: do not minimise or push the lexicon by itself."
        )


def _tagging(model: Model, contents: Contents) -> Iterator[str]:
    yield (
        "To tag a sentence as `tagchain tag --no-context --exact` does, give one word an argument. "
        "`sentence.py` makes typography plain, escapes spaces, and takes another case, or a class "
        "such as `<unk:x:ing>`, for a word that has no symbol. With `--expand` as its first "
        "argument, it takes tokens, and branches at contractions."
    )
    plain = [form for form in contents.words.forms.values() if form.isalpha() and form.isascii()]
    sample = plain[len(plain) // 4 :: 1 + len(plain) // 4]
    start = (
        f"python3 sentence.py {shlex.join(sample)} | fstcompile --acceptor --isymbols=words.syms |"
    )
    quick = f"fstcompose - {contents.compiled('lexicon')} | best"
    yield _shell(start, "  exact" if contents.further else f"  {quick}")
    if contents.further:
        yield (
            f"In place of `exact`, `{quick}` applies only the rules over whole tags, to the "
            "likelier tags of each word. That is simpler, and a little less accurate."
        )
    yield "Any word lattice with the labels of `words.syms` can take the sentence's place."
    if model.spans:
        yield "The labels come out in the BIOES scheme, whichever one the model was trained on."
    if model.settings.context and contents.has_lattices:
        yield (
            "The lattices come from the lexicon that sees a word's neighbours, which has rules of "
            "its own. Both sets are in the one file, and the first symbol chooses between them: a "
            "plain tag leads to the lattices' rules, and one such as `<word>/NOUN` to the others."
        )


def _setup(contents: Contents) -> Iterator[str]:
    """Compile and convert whatever needs it, and define `best`."""
    several = len(contents.rules) > 1
    name = "$name" if several else contents.rules[0]
    rules, preparation = contents.compiled(name), []
    yield "mkdir -p work"
    if several:
        yield fill(f'names="{" ".join(contents.rules)}"', 100, break_on_hyphens=False)
    if contents.format == "text":
        if contents.has_lexicon:
            yield _compilation("lexicon", "words")
        if contents.strict:
            yield _compilation("strict", "tags")
        preparation.append(_compilation(name, "tags"))
    if contents.failure_arcs:
        yield 'plugins=$(dirname "$(command -v fstspecial)")/../lib/fst'
        yield 'export LD_LIBRARY_PATH="$plugins${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"'
        special = f"fstspecial --fst_type=phi --phi_fst_phi_label={contents.last_label}"
        preparation.append(f"{special} {rules} work/{name}.phi")
        rules = f"work/{name}.phi"
    if several:
        if preparation:
            yield _for_each_name(*preparation)
        attempt = f"fstcompose work/lattice.fst {rules} |\n  {_PATH} |\n  grep -a . && break"
        body = f"cat > work/lattice.fst\n{_for_each_name(attempt)}"
    else:
        yield from preparation
        body = f"fstcompose - {rules} |\n  {_PATH}"
    yield f"best() {{\n{indent(body, '  ')}\n}}"
    if contents.further and contents.has_lexicon:
        yield from _exact(contents)


def _exact(contents: Contents) -> Iterator[str]:
    """Define `exact`, which adds the costs of each further acceptor to a lattice in turn."""
    if contents.format == "text":
        yield f"fstcompile --isymbols=words.syms {SYMBOLS}.txt work/{SYMBOLS}.fst"
        for name in (TO_RULES, *chain(*contents.further.values())):
            yield f"fstcompile {name}.txt work/{name}.fst"
    yield """add() {
  fstproject | fstrmepsilon | fstarcsort | fstcompose work/sum.fst - > work/next.fst
  mv work/next.fst work/sum.fst
}
exact() {"""
    yield f"  fstcompose - {contents.compiled(SYMBOLS)} > work/sum.fst"
    yield "  fstinvert work/sum.fst | fstproject | fstmap --map_type=rmweight > work/paths.fst"
    for names in contents.further.values():
        first, *rest = map(contents.compiled, names)
        steps = [f"fstcompose work/paths.fst {first}", *(f"fstcompose - {name}" for name in rest)]
        yield "  " + " |\n    ".join(steps) + " | add"
    yield f"  fstcompose work/sum.fst {contents.compiled(TO_RULES)} | best\n}}"


def _compilation(name: str, inputs: str) -> str:
    return (
        f"fstcompile --isymbols={inputs}.syms --osymbols=tags.syms \\\n"
        f"  --keep_isymbols --keep_osymbols {name}.txt work/{name}.fst"
    )


def _for_each_name(*commands: str) -> str:
    body = indent("\n".join(commands), "  ")
    # zsh splits a command's output into words, but not a variable.
    return f'for name in $(echo "$names"); do\n{body}\ndone'


def _each_lattice(contents: Contents) -> Iterator[str]:
    if contents.format == "text":
        yield "for lattice in lattice-*.txt; do"
        yield '  fstcompile --isymbols=words.syms --osymbols=tags.syms "$lattice" | best'
        yield "  echo\ndone"
    else:
        yield "rm -f work/lattice-*.fst"
        yield f"farextract --filename_prefix=work/lattice- --filename_suffix=.fst {ARCHIVE}"
        yield 'for lattice in work/lattice-*.fst; do best < "$lattice"; echo; done'


def _shell(*lines: str) -> str:
    return "\n".join(("```sh", *lines, "```"))
