"""Show words in their context, and say where they stand in the file."""

import numpy as np

from tagchain.fst.arrays import Longs

from ..core.batch import Batch
from ..core.columns import Column, Slices, at, gather

_WORD_A_LINE = ("conllu", "vertical", "treetagger", "bio")


class WrittenText:
    """A finished batch as it is written: `au` where its words are `à` and `le`.

    The methods take words by their numbers in the batch.
    """

    def __init__(self, batch: Batch, format: str | None) -> None:
        self._batch, self._has_word_lines = batch, format in _WORD_A_LINE
        self._bounds = batch.word_bounds

    def sentences(self, words: Longs) -> Longs:
        """The sentence of each word."""
        return np.searchsorted(self._bounds, words, "right") - 1

    def tokens(self, words: Longs) -> Longs:
        """The token of each word."""
        return np.searchsorted(self._batch.first_word, words, "right") - 1

    def contexts(self, firsts: Longs, ends: Longs, width: int) -> list[list[str]]:
        """What precedes, is in and follows each span: its whole tokens, and about `width` words."""
        batch, sentences = self._batch, self.sentences(firsts)
        fields = (
            Column(batch.forms, batch.tokens),
            Column.where(batch.placed.spaces.test(bool), " "),
        )
        text = gather(at(batch.first_word[1:] - 1, len(batch.words), *fields))
        places = np.append(text.starts, text.ends[-1:])
        first, end = (
            batch.first_word[self.tokens(firsts)],
            batch.first_word[self.tokens(ends - 1) + 1],
        )
        left = np.maximum(first - width, self._bounds[sentences])
        right = np.minimum(end + width, self._bounds[sentences + 1])
        return [
            list(map(str.rstrip, Slices(text.data, places[start], places[stop]).cells()))
            for start, stop in ((left, first), (first, end), (end, right))
        ]

    def lines(self, words: Longs) -> Longs:
        """Each word's own line if it has one, and otherwise the first line of its sentence."""
        batch, placement, sentences = self._batch, self._batch.placed, self.sentences(words)
        lines: Longs = np.array(placement.lines, np.int64)[sentences]
        if not self._has_word_lines:
            return lines
        # The word before which each other line stands. A sentence starts after its first markup.
        nodes, tags = placement.empty_nodes, placement.markup.take(placement.markup.places > 0)
        others = [placement.multiwords.firsts]
        for each in nodes, tags:
            followers = self._bounds[each.sentences] + each.places
            others.append(followers[followers < self._bounds[each.sentences + 1]])
        before, firsts = np.sort(np.concatenate(others)), batch.word_bounds[sentences]
        lines += np.searchsorted(before, words, "right") - np.searchsorted(before, firsts)
        return lines + words - firsts
