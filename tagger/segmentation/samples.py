"""A treebank's sentences as raw text, with the places of their tokens."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..core.sentence import Sentence
from .characters import IDEOGRAPH, UNCASED, traits_of
from .spaced.atoms import Bytes
from .spaced.boundaries import INSIDE, SENTENCE, TOKEN

_NO_SPACE = "SpaceAfter=No"
UNSPACED_SHARE = 0.2
"""A treebank has no spaces if this share of its tokens touch another, letter to letter."""


class Sample(NamedTuple):
    sentence: Sentence
    text: str
    token_starts: list[int]

    @property
    def categories(self) -> list[str]:
        """A coarse tag for each token."""
        columns = self.sentence.columns
        tags = columns.get("upos") or columns.get("xpos") or columns.get("tag")
        return [tags[token.first] if tags else "" for token in self.sentence.token_ranges()]


def samples_of(corpus: Sequence[Sentence]) -> list[Sample]:
    """Those of the sentences that have a raw text which their tokens spell."""
    samples = (Sample(each, text, _token_starts(each, text)) for each, text in _with_texts(corpus))
    return [sample for sample in samples if sample.token_starts]


def touching_share(samples: Sequence[Sample]) -> float:
    """The share of the tokens that start between two letters of a script without case."""
    text, marks = running_text(samples, apart=True)
    letters = np.isin(traits_of(text) & 255, (UNCASED, IDEOGRAPH))
    starts = np.flatnonzero(marks)
    return float(np.mean(letters[starts] & letters[starts - 1])) if len(starts) else 0.0


def running_text(samples: Sequence[Sample], apart: bool) -> tuple[str, Bytes]:
    """The texts in a row, with a space between if `apart`, and what begins at each character."""
    texts = [f"{sample.text} " if apart else sample.text for sample in samples]
    tokens: list[int] = []
    firsts: list[int] = []
    size = 0
    for sample, text in zip(samples, texts, strict=True):
        tokens += (size + start for start in sample.token_starts)
        firsts.append(size + sample.token_starts[0])
        size += len(text)
    marks = np.full(size + 1, INSIDE, np.int8)
    marks[tokens] = TOKEN
    marks[firsts] = SENTENCE
    return "".join(texts), marks


def _with_texts(corpus: Sequence[Sentence]) -> Iterator[tuple[Sentence, str]]:
    """Each sentence whose raw text is given or, in a corpus that marks spacing, can be rebuilt."""
    marks_spacing = any(_NO_SPACE in "".join(each.columns.get("misc", ())) for each in corpus)
    for sentence in corpus:
        if sentence.text:
            yield sentence, sentence.text
        elif marks_spacing and (misc := sentence.columns.get("misc")):
            text = ""
            for first, _, form in sentence.token_ranges():
                is_joined = _NO_SPACE in sentence.range_fields.get(first, [misc[first]])[-1]
                text += form if is_joined else f"{form} "
            yield sentence, text.rstrip()


def _token_starts(sentence: Sentence, text: str) -> list[int]:
    """Where each token is in the text; nothing if the tokens do not spell the text."""
    starts, position = [], 0
    for token in sentence.token_ranges():
        start = text.find(token.form, position)
        if start < 0 or text[position:start].strip():
            return []
        starts.append(start)
        position = start + len(token.form)
    return [] if text[position:].strip() else starts
