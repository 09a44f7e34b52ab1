"""Show some words of a sentence in their context, and say where they stand in the file."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, zip_longest
from typing import NamedTuple

from ..core.sentence import Multiword, Sentence

_GLUED = "SpaceAfter=No"
_WORD_A_LINE = ("conllu", "vertical", "treetagger", "bio")


class Context(NamedTuple):
    left: str
    match: str
    right: str


class WrittenSentence:
    """A sentence as it is written: `au` where its words are `à` and `le`. Words count from 0."""

    def __init__(self, sentence: Sentence, format: str | None) -> None:
        self._sentence, self._has_word_lines = sentence, format in _WORD_A_LINE
        written, misc = list(sentence.forms), list(sentence.columns.get("misc", ()))
        self._token: Sequence[int] = range(len(written))  # of each word
        self._contraction: dict[int, Multiword] = {}  # by word
        for token in sentence.multiwords:
            first, end, form = token
            written[first:end] = [*[""] * (end - first - 1), form]
            self._contraction |= dict.fromkeys(range(first, end), token)
            if misc and first in sentence.range_fields:
                misc[end - 1] = sentence.range_fields[first][-1]
        if sentence.multiwords:
            self._token = list(accumulate(map(bool, written[:-1]), initial=0))
        if spaces := sentence.spaces:
            pairs = zip(written, self._token, strict=True)
            self._pieces = [form + " " if form and spaces[at] else form for form, at in pairs]
        else:
            cells = zip_longest(written, misc, fillvalue="")
            self._pieces = [form + " " if form and _GLUED not in m else form for form, m in cells]
        # The word before which each other line stands. A sentence starts after its first markup.
        self._other_lines = [item[0] for item in (*sentence.multiwords, *sentence.empty_nodes)]
        self._other_lines += [before for before, _ in sentence.markup if before]
        self._other_lines.sort()

    def context(self, first: int, end: int, width: int) -> Context:
        """The whole tokens of these words, and about `width` words on each side."""
        pieces, contraction = self._pieces, self._contraction
        first = contraction[first].first if first in contraction else first
        end = contraction[end - 1].end if end - 1 in contraction else end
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
