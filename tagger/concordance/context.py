"""Show some words of a sentence in their context, and say where they stand in the file."""

from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from ..core.sentence import Sentence

_WORD_A_LINE = ("conllu", "vertical", "treetagger", "bio")


class Context(NamedTuple):
    left: str
    match: str
    right: str


class WrittenSentence:
    """A sentence as it is written: `au` where its words are `à` and `le`. Words count from 0."""

    def __init__(self, sentence: Sentence, format: str | None) -> None:
        self._sentence, self._has_word_lines = sentence, format in _WORD_A_LINE
        self._pieces = list(sentence.forms)  # a contraction is written at its last word
        self._token = list(range(len(sentence)))
        misc = list(sentence.columns.get("misc", ()))
        self._first, self._end = list(self._token), list(range(1, len(sentence) + 1))
        for first, end, form in sentence.multiwords:
            self._pieces[first:end] = [*[""] * (end - first - 1), form]
            self._first[first:end], self._end[first:end] = (
                [first] * (end - first),
                [end] * (end - first),
            )
            if misc and first in sentence.range_fields:
                misc[end - 1] = sentence.range_fields[first][-1]
        if sentence.multiwords:
            self._token = list(accumulate(map(bool, self._pieces), initial=0))
        if spaces := sentence.spaces:
            spaced = [bool(spaces[token]) for token in self._token[: len(sentence)]]
        else:
            spaced = ["SpaceAfter=No" not in cell for cell in misc] or [True] * len(sentence)
        self._pieces = [
            p + " " if p and space else p for p, space in zip(self._pieces, spaced, strict=True)
        ]
        others = (sentence.multiwords, sentence.empty_nodes, sentence.markup)
        # The reader starts the count of lines at the first word, after any markup.
        self._other_lines = sorted(
            item[0] for items in others for item in items if item[0] or items is not sentence.markup
        )

    def context(self, first: int, end: int, width: int) -> Context:
        """The whole tokens of these words, and about `width` words on each side."""
        first, end, pieces = self._first[first], self._end[end - 1], self._pieces
        return Context(
            "".join(pieces[max(0, first - width) : first]).rstrip(),
            "".join(pieces[first:end]).rstrip(),
            "".join(pieces[end : end + width]).rstrip(),
        )

    def line(self, word: int) -> int:
        """The word's own line if it has one, and otherwise the first line of its sentence."""
        if not self._has_word_lines:
            return self._sentence.line
        return self._sentence.line + word + bisect_right(self._other_lines, word)

    def offsets(self, first: int, end: int) -> tuple[int | None, int | None]:
        """For raw text, the characters at which these words start and end."""
        starts, ends = self._sentence.starts, self._sentence.ends
        if not (starts and ends):
            return None, None
        return starts[self._token[first]], ends[self._token[end - 1]]
