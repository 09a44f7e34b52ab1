"""Chunks as spans, and as the BIO labels that a sentence keeps in its `chunk` column."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from .sentence import EMPTY, Multiword, Sentence
from .tag_columns import has_column

OUTSIDE = "O"
NAME = r"[^\W\d][\w.+-]*"
LABEL = re.compile(r"O|[BIESLU]-\S.*")
_IN_MISC = re.compile(r"(?<![^|])Chunk=([^|]+)")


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


def token_forms(sentence: Sentence) -> list[str]:
    """The forms as written: `du`, where the words are `de` and `le`."""
    return _by_token(sentence.forms, sentence, lambda token: token.form)


def token_tags(sentence: Sentence) -> list[str]:
    """One coarse tag for each written form: `ADP+DET` for `du`."""
    name = next((name for name in ("upos", "tag", "xpos") if has_column(sentence, name)), None)
    if not name:
        return [EMPTY] * len(token_forms(sentence))
    tags = sentence.columns[name]
    return _by_token(tags, sentence, lambda token: "+".join(tags[token.first : token.end]))


def token_labels(sentence: Sentence) -> list[str]:
    """One label for each written form: that of its first word, from `chunk` or else MISC."""
    labels = word_labels(sentence)
    return _by_token(labels, sentence, lambda token: labels[token.first])


def _by_token(
    values: list[str], sentence: Sentence, merge: Callable[[Multiword], str]
) -> list[str]:
    merged: list[str] = []
    done = 0
    for token in sentence.multiwords:
        merged += values[done : token.first]
        merged.append(merge(token))
        done = token.end
    return merged + values[done:] if done else values


def has_chunks(sentence: Sentence) -> bool:
    return "chunk" in sentence.columns or any(
        map(_IN_MISC.search, sentence.columns.get("misc", ()))
    )


def word_labels(sentence: Sentence) -> list[str]:
    """One label for each word, from `chunk` or else MISC."""
    if "chunk" in sentence.columns:
        return sentence.columns["chunk"]
    items = map(_IN_MISC.search, sentence.columns.get("misc") or [EMPTY] * len(sentence))
    return [item[1] if item else OUTSIDE for item in items]
