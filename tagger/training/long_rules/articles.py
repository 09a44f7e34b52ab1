"""The choice between an indefinite article and a contracted preposition, as in French `des`.

Other determiners show what such a token hides: `de ces` and `de la` have the preposition, and `un`
and `une` have none.
"""

from collections.abc import Sequence

import numpy as np

from tagchain.fst.arrays import Flags, Ints

from ...segmentation.words.contractions import Contractions
from .paradigms import Paradigms
from .projections import OF_ARTICLES, Definition, Symbol
from .regression import ABSENT
from .tagged_text import TaggedText, Word

_ARTICLE, _PREPOSITION = "article", "preposition"
_LEAST_EXAMPLES = 5_000
_TRUST = 0.8
"""The lexicon has already weighed some of the same evidence."""
_BIAS = 0.6
"""`un` is commoner beside `de la` than the article `des` is beside `de les`."""


class ArticleChoice:
    """It is false unless the model has such a token, and the text enough examples of each kind."""

    definitions: Sequence[Definition] = OF_ARTICLES
    most_histories = 2_500

    def __init__(self, text: TaggedText, paradigms: Paradigms, contractions: Contractions) -> None:
        self._text, self._paradigms = text, paradigms
        self.outcomes = [[_ARTICLE, _PREPOSITION] for _ in self.definitions]
        self.allowed: Flags = np.eye(2, dtype=np.bool_)
        self.competing: Flags = np.ones((2, 2), np.bool_)
        articles = {word.form for word in text.words if self._is_indefinite(word.tag)}
        splits = [
            (token, *split)
            for token, readings in contractions.by_token.items()
            if token in articles and (token,) in readings
            for split in readings
            if len(split) == 2
        ]
        self.tokens, first, second = ({split[at] for split in splits} for at in range(3))
        prepositions = {w.lemma for w in text.words if w.form in first and self._is(w, "ADP")}
        self._is_preposition = self._flags(
            [word.lemma in prepositions and self._is(word, "ADP") for word in text.words]
        )
        # The tagger's own readings of the doubtful tokens teach nothing.
        clear = self._flags(
            [
                self._is(word, "DET")
                and word.form not in self.tokens | second
                and word.lemma not in prepositions
                for word in text.words
            ]
        )
        indefinite = self._flags([self._is_indefinite(word.tag) for word in text.words])
        self._is_article, self._is_definite = clear & indefinite, clear & ~indefinite

    def __bool__(self) -> bool:
        labels = self.labels(self._text.stream)
        return bool(np.bincount(labels[labels != ABSENT], minlength=2).min() >= _LEAST_EXAMPLES)

    def labels(self, stream: Ints) -> Ints:
        labels, is_preposition = (
            np.full(len(stream), ABSENT, np.int32),
            self._is_preposition[stream],
        )
        labels[1:][self._is_article[stream[1:]] & ~is_preposition[:-1]] = 0
        labels[:-1][is_preposition[:-1] & self._is_definite[stream[1:]]] = 1
        return labels

    def outcome_of(self, projection: int, symbol: Symbol) -> str:
        return _ARTICLE if symbol.form in self.tokens and symbol.upos == "DET" else ""

    def costs(self, projection: int, is_empty: bool, weights: dict[str, float]) -> dict[str, float]:
        """Only the article pays, so that the preposition costs the same wherever it is written."""
        bias = _BIAS if is_empty and projection == 0 else 0.0
        return {_ARTICLE: _TRUST * (weights[_PREPOSITION] - weights[_ARTICLE] + bias)}

    def _is(self, word: Word, upos: str) -> bool:
        return self._paradigms.upos[word.tag] == upos

    def _is_indefinite(self, tag: int) -> bool:
        features = self._paradigms.features[tag]
        return self._paradigms.upos[tag] == "DET" and features.get("Definite") == "Ind"

    def _flags(self, of_words: list[bool]) -> Flags:
        return np.array([*of_words, False])  # the last is for a boundary
