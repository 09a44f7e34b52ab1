"""From tagged words to the symbols that a cascade reads: one for each form or fixed expression."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, chain

import numpy as np

from tagchain.fst.arrays import Ints

from ..core.sentence import EMPTY, Sentence
from .categories import Categories

CONTINUES = 0
"""The symbol of a word that belongs to the same form or expression as the word before it."""

_MAY_OPEN, _MAY_FOLLOW = 1 << 16, 1 << 17
_REMEMBERED = 1 << 19


class Symbols:
    """Looks words up in the table of categories, once for each distinct word and tag."""

    def __init__(self, categories: Categories) -> None:
        self._categories = categories
        expressions = [expression.split("_") for expression in categories.expressions]
        self._openings = {
            opening for words in expressions for opening in accumulate(words[:-1], "{}_{}".format)
        }
        self._followers = {word for words in expressions for word in words[1:]}
        self._key = lru_cache(_REMEMBERED)(categories.key)
        self._code = lru_cache(_REMEMBERED)(self._look_up)
        self._rows_for_tag = cache(categories.rows_for_tag)

    def of(self, sentences: Sequence[Sentence], offsets: Ints) -> Ints:
        """One symbol for each word of the sentences, which start at `offsets`."""
        forms = list(chain.from_iterable(sentence.forms for sentence in sentences))
        analyses = [list(_column(sentences, name)) for name in ("lemma", "upos", "feats")]
        inner: list[int] = []
        for sentence, offset in zip(sentences, offsets.tolist(), strict=False):
            for first, end, form in sentence.multiwords:
                forms[offset + first] = form
                inner += range(offset + first + 1, offset + end)
        codes = np.fromiter(map(self._code, forms, *analyses), np.int32, len(forms))
        codes[inner] = CONTINUES
        symbols = codes & (_MAY_OPEN - 1)
        tokens = np.flatnonzero(codes)
        may_join = (codes[tokens[:-1]] & _MAY_OPEN > 0) & (codes[tokens[1:]] & _MAY_FOLLOW > 0)
        openings = tokens[:-1][may_join]
        limits = offsets[np.searchsorted(offsets, openings, "right")]
        done = 0
        for first, limit in zip(openings.tolist(), limits.tolist(), strict=True):
            if first >= done and (found := self._expression(forms, codes, first, limit)):
                form, done = found
                code = self._code(form, *(column[first] for column in analyses))
                symbols[first], symbols[first + 1 : done] = code & (_MAY_OPEN - 1), CONTINUES
        return symbols

    def _look_up(self, form: str, lemma: str, upos: str, feats: str) -> int:
        table, key = self._categories, self._key(form)
        rows = table.rows_for_form(form, key) & table.rows_for_lemma(lemma)
        code = table.symbol(rows & self._rows_for_tag(upos, feats))
        follows = key.partition("_")[0] in self._followers
        return code + _MAY_OPEN * (key in self._openings) + _MAY_FOLLOW * follows

    def _expression(
        self, forms: list[str], codes: Ints, first: int, limit: int
    ) -> tuple[str, int] | None:
        """The longest listed expression that starts at a word, and where it ends."""
        found, key = None, self._key(forms[first])
        for position in range(first + 1, limit):
            if codes[position] != CONTINUES:
                key += "_" + self._key(forms[position])
                if key in self._categories.expressions:
                    found = key, position + 1
                if key not in self._openings:
                    break
        return found


def _column(sentences: Sequence[Sentence], name: str) -> Iterator[str]:
    return chain.from_iterable(
        sentence.columns.get(name) or [EMPTY] * len(sentence) for sentence in sentences
    )
