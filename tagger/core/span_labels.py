"""Spans of words, and the labels such as `B-NP` that mark them, a word at a time."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

OUTSIDE = "O"
NAME = r"[^\W\d][\w.+-]*"
LABEL = re.compile(r"O|[BIESLU]-\S.*")
LABEL_IN_MISC = re.compile(r"(?<![^|])Chunk=([^|]+)")


class Span(NamedTuple):
    """It covers the words `first_word` up to `end_word`. For raw text, `text[start:end]` too."""

    label: str
    text: str
    start: int | None
    end: int | None
    first_word: int
    end_word: int


class Chunk(NamedTuple):
    """A constituent that covers the positions from `first` up to, but without, `end`."""

    label: str
    first: int
    end: int


def chunks_in(labels: Sequence[str]) -> list[Chunk]:
    """Read labels of any scheme as conlleval does: one that continues nothing opens a chunk."""
    chunks: list[Chunk] = []
    name, first, is_open = "", 0, False
    for position, label in enumerate([*labels, OUTSIDE]):
        if not is_open or label[0] not in "IEL" or label[2:] != name:
            if name:
                chunks.append(Chunk(name, first, position))
            name, first = label[2:], position
        is_open = label[0] in "BI"
    return chunks


def labels_for(chunks: Iterable[Chunk], length: int) -> list[str]:
    labels = [OUTSIDE] * length
    for name, first, end in chunks:
        labels[first:end] = [f"B-{name}"] + [f"I-{name}"] * (end - first - 1)
    return labels


def continuation(label: str) -> str:
    """The label of a word that shares a form, and so a chunk, with the one before it."""
    return "I" + label[1:] if label.startswith("B") else label
