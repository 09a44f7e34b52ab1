"""Labels that mark spans, such as names and chunks, in the schemes that corpora use.

recognise_scheme     tells BIO, IOB1, BIOES and BILOU from each other and from ordinary tags
relabel              rewrites one sentence's labels in another scheme
Scheme               what a span model saves: it turns the model's BIOES tags back into labels
impossible_pairs     the successions of BIOES tags that spell no spans
move_labels_to_tag   puts a sentence's labels in the column `tag`, whatever its format was
given_span_labels    finds them without changing the sentence, in CoNLL-U too
span_matches         precision, recall and F1 of spans, as conlleval and seqeval count them
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, Ints

from ..storage.section import Fields, Section, component
from .chunks import has_chunks
from .columns import Column
from .matches import Matches
from .sentence import EMPTY, Sentence
from .span_labels import LABEL, OUTSIDE, chunks_in
from .tag_columns import has_column

# The prefix of a span's only word, its first, its last, and those in between.
# IOB1 writes B in place of the first I where a span touches another of the same name.
_PREFIXES = {"BIO": "BBII", "IOB1": "IIII", "BIOES": "SBEI", "BILOU": "UBLI"}
_ONLY, _FIRST, _LAST, _INNER = range(4)


def are_span_labels(labels: Iterable[str]) -> bool:
    """Whether there is a label, and each is `O` or like `B-NAME`. EMPTY is passed over."""
    distinct = set(labels) - {EMPTY}
    return bool(distinct) and all(map(LABEL.fullmatch, distinct))


def recognise_scheme(sentences: Iterable[Sequence[str]]) -> "Scheme | None":
    """The scheme of a corpus, given each sentence's labels; None if they mark no spans.

    BIO and IOB1 are told apart by how most spans open, so a few slips do not change the answer.
    """
    pairs = Counter(pair for labels in sentences for pair in pairwise([OUTSIDE, *labels]))
    labels = {label for _, label in pairs}
    if not are_span_labels(labels):
        return None
    prefixes = {label[0] for label in labels - {OUTSIDE, EMPTY}}
    if prefixes - set("BI"):
        fitting = (name for name in ("BIOES", "BILOU") if prefixes <= set(_PREFIXES[name]))
        return next(map(Scheme, fitting), None) if prefixes & set("BSU") else None
    openings = Counter[str]()
    for (before, label), count in pairs.items():
        if before != EMPTY and before[2:] != label[2:]:
            openings[label[0]] += count
    return Scheme("IOB1" if openings["I"] > openings["B"] else "BIO") if prefixes else None


def relabel(labels: Sequence[str], scheme: str = "BIOES") -> list[str]:
    """One sentence's labels, in any scheme, rewritten in the one named. EMPTY stays as it is."""
    prefixes = _PREFIXES[scheme]
    written = [EMPTY if label == EMPTY else OUTSIDE for label in labels]
    previous = ("", -1)
    for name, first, end in chunks_in(labels):
        places = [_FIRST, *[_INNER] * (end - first - 2), _LAST] if end - first > 1 else [_ONLY]
        written[first:end] = [f"{prefixes[place]}-{name}" for place in places]
        if scheme == "IOB1" and previous == (name, first):
            written[first] = f"B-{name}"
        previous = name, end
    return written


class Scheme(NamedTuple):
    """How a span model's training corpus wrote its labels. The model's own tags are BIOES."""

    name: str

    def columns(self, tag_names: Sequence[str], tags: Ints, word_bounds: Ints) -> dict[str, Column]:
        """A batch's columns `tag`, in this scheme, and `chunk`, in BIO.

        `tags` gives each word's index in `tag_names`, and `word_bounds` the first word of each
        sentence. An impossible sequence is read as `chunks_in` reads it, so the result is valid.
        """
        span_names, name_of_tag = Column.of(name[2:] for name in (OUTSIDE, *tag_names))
        names = name_of_tag[1:][tags]  # 0 outside a span
        touches = np.zeros(len(tags) + 1, np.bool_)
        touches[1:-1] = names[1:] == names[:-1]
        touches[word_bounds] = False
        continues = touches.copy()
        continues[:-1] &= _starting_with(tag_names, "IE")[tags]
        continues[1:] &= _starting_with(tag_names, "BI")[tags]
        places = _LAST * continues[:-1] + _FIRST * continues[1:]

        def column(scheme: str) -> Column:
            prefixes, chosen = _PREFIXES[scheme] + "B", places
            if scheme == "IOB1":
                chosen = np.where(touches[:-1] & ~continues[:-1], len(prefixes) - 1, places)
            labels = Column.of(f"{p}-{n}" if n else OUTSIDE for n in span_names for p in prefixes)
            return Column(labels.values, labels.rows[names * len(prefixes) + chosen])

        return {"tag": column(self.name), "chunk": column("BIO")}

    def to_fields(self) -> Fields:
        return component("spans", 1, {"scheme": self.name})

    @classmethod
    def from_section(cls, section: Section, tag_names: Sequence[str]) -> "Scheme":
        """`tag_names` are the model's. Raises ModelError unless they are BIOES labels."""
        section.kind(spans=1)
        name = section.value("scheme", str)
        are_bioes = are_span_labels(tag_names) and _starting_with(tag_names, "BIOES").all()
        section.require(name in _PREFIXES and are_bioes, "scheme")
        return cls(name)


def impossible_pairs(tag_names: Sequence[str]) -> Flags:
    """`[a, b]` says whether the BIOES tag `b` can never follow `a`.

    One more row, the last, stands for the begin mark, and one more column for the end mark.
    """
    with_mark = [*tag_names, OUTSIDE]
    names = Column.of(name[2:] for name in with_mark).rows
    unfinished = _starting_with(with_mark, "BI")[:, None]
    continuing = _starting_with(with_mark, "IE")[None, :]
    impossible: Flags = (unfinished != continuing) | (unfinished & (names[:, None] != names))
    return impossible


def _starting_with(labels: Sequence[str], prefixes: str) -> Flags:
    return np.array([label[0] in prefixes for label in labels], np.bool_)


def move_labels_to_tag(sentence: Sentence) -> None:
    """Leave in `tag` the sentence's span labels, or nothing. A part of speech moves to `xpos`.

    Vertical files have their labels in `tag`; `bio`, `inline` and `easy` have them in `chunk`.
    """
    columns = sentence.columns
    if are_span_labels(columns.get("tag", ())):
        return
    keeps_tag = has_column(sentence, "tag") and not has_column(sentence, "xpos")
    names = {"tag": "xpos" if keeps_tag else None, "chunk": "tag"}
    if keeps_tag:
        columns.pop("xpos", None)
    sentence.columns = {
        new: cells for old, cells in columns.items() if (new := names.get(old, old))
    }


def span_labels(sentence: Sentence) -> list[str] | None:
    """The label of each word as it was given, from `tag` or else `chunk`; None if neither has."""
    found = (sentence.columns.get(name, []) for name in ("tag", "chunk"))
    return next(filter(are_span_labels, found), None)


def given_span_labels(sentence: Sentence) -> list[str] | None:
    """Its span labels, wherever its format keeps them: CoNLL-U has them in XPOS or in MISC."""
    if labels := span_labels(sentence):
        return labels
    if are_span_labels(xpos := sentence.columns.get("xpos", [])):
        return xpos
    return sentence.word_labels() if has_chunks(sentence) else None


def span_matches(
    gold: Iterable[Sequence[str]], system: Iterable[Sequence[str]], name: str | None = None
) -> Matches:
    """Compare the labels of the same sentences, in any schemes: all spans, or those of one name.

    A word that gold leaves EMPTY is taken to be outside any span on both sides.
    """
    expected: list[str] = []
    found: list[str] = []
    for ours, theirs in zip(gold, system, strict=True):
        expected += [*ours, OUTSIDE]
        found += [*(EMPTY if a == EMPTY else b for a, b in zip(ours, theirs, strict=True)), OUTSIDE]
    sides = (chunks_in(labels) for labels in (expected, found))
    return Matches.between(*([c for c in side if name in (None, c.label)] for side in sides))
