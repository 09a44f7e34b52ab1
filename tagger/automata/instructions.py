"""An export's README: what each file is, and the shell commands that use it."""

import shlex
from collections.abc import Iterator
from textwrap import fill

from ..lexicon.linear import LinearLexicon
from ..model.model import Model
from .arpa import ARPA
from .recipes import Contents, each_lattice, setup
from .speller import DICTIONARY
from .writers import ARCHIVE, SUFFIXES


def instructions(model: Model, contents: Contents) -> str:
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
        f"rules{suffix}": f"The weighted rules, which write the tags; {form}",
        f"strict{suffix}": f"Unweighted: all that rules of length {contents.strict} simulate",
        f"lexicon{suffix}": "From words, and classes of unknown words, to weighted tags",
        ARCHIVE: "From words to tags: the exact lattice of each sentence, by its number",
        "tags.syms": "The labels of the tags, and of the other symbols that the rules read",
        "words.syms": "The words' labels",
        "sentence.py": "Spells a sentence in the symbols of `words.syms`; needs only Python 3.10",
        DICTIONARY: "The class of each dictionary form that has no symbol, for `sentence.py`",
        f"morphology{suffix}": "From a form's characters to its lemma's, and then its category",
        "morphology.syms": "The labels of both its sides",
        ARPA: "The rules as a back-off language model of tags",
    }
    yield from ((name, role) for name, role in roles.items() if name in contents.files)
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
    yield (
        "Run these commands in order, in this folder. `best` reads a lattice from words to tags, "
        "and prints its best path under the rules."
    )
    if len(contents.rules) > 1:
        yield (
            "This model is strict: its rules may leave a sentence no path. The tagger then tries "
            "shorter and shorter rules, and so does `best`. The last fallback forbids nothing."
        )
    if contents.failure_arcs:
        yield (
            "The failure arcs need OpenFst's phi matcher, which conda-forge's `openfst` has and "
            "Debian's lacks. Without `fstspecial`, composition gives wrong answers."
        )
    yield _shell(*setup(contents))
    yield from filter(None, [what_is_missing(model)])
    if contents.has_lexicon:
        yield from _tagging(model, contents)
    if contents.has_lattices:
        yield "To tag each exported lattice, as `tagchain tag --exact` does:"
        yield _shell(*each_lattice(contents))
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
    yield _shell(
        f"python3 sentence.py {shlex.join(sample)} | fstcompile --acceptor --isymbols=words.syms |",
        f"  fstcompose - {contents.compiled('lexicon')} | best",
    )
    yield "Any word lattice with the labels of `words.syms` can take the sentence's place."
    if contents.last_label > len(model.tagset) + contents.failure_arcs:
        yield (
            "Some rules speak of words. So the lexicon writes symbols such as `the/DET`, and the "
            "rules read those and write the plain tag."
        )
    if model.settings.context and contents.has_lattices:
        yield (
            "The lattices come from the lexicon that sees a word's neighbours, which has rules of "
            "its own. Both sets are in the one file, and the first symbol chooses between them: a "
            "plain tag leads to the lattices' rules, and one such as `<word>/NOUN` to the others."
        )


def _shell(*lines: str) -> str:
    return "\n".join(("```sh", *lines, "```"))
