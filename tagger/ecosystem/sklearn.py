"""The tagger as a scikit-learn estimator. A sample is a sentence."""

from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
from numpy.typing import DTypeLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from .. import defaults
from ..errors import InputError
from ..files import PathLike
from ..tagger import Tagger

Sentences = Iterable[Sequence[str]]


class Taggings(list[list[str]]):
    """The tags of each sentence. To numpy it has one item a sentence, whatever their lengths."""

    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[np.object_]:
        return np.fromiter(self, object, len(self))


# Not a classifier: scikit-learn would stratify its folds, and expect one label a sample.
class TaggerEstimator(BaseEstimator):  # type: ignore[misc]
    """`X` holds each sentence's words and `y` its tags. The parameters are `Tagger.train`'s.

    After `fit`, `tagger_` is the trained `Tagger`.
    """

    def __init__(
        self,
        n: int = defaults.RULE_LENGTH,
        *,
        context: bool = True,
        weights: str = defaults.WEIGHTINGS[0],
        min_count: int = defaults.MIN_COUNT,
        seed: int = defaults.SEED,
        lexicon: PathLike | None = None,
    ) -> None:
        self.n = n
        self.context = context
        self.weights = weights
        self.min_count = min_count
        self.seed = seed
        self.lexicon = lexicon

    def fit(self, X: Sentences, y: Sentences) -> Self:
        self.tagger_ = Tagger.train(_paired(X, y), **self.get_params())
        return self

    def predict(self, X: Sentences) -> Taggings:
        check_is_fitted(self)
        return Taggings([tag for _, tag in sentence] for sentence in self.tagger_.tag_sents(X))

    def score(self, X: Sentences, y: Sentences) -> float:
        """The share of words that get their tag."""
        check_is_fitted(self)
        return self.tagger_.accuracy(_paired(X, y))


def _paired(X: Sentences, y: Sentences) -> list[list[tuple[str, str]]]:
    sentences, taggings = list(X), list(y)
    if len(sentences) != len(taggings):
        raise InputError(f"X has {len(sentences)} sentences but y has {len(taggings)}")
    pairs = []
    for number, (words, tags) in enumerate(zip(sentences, taggings, strict=True)):
        if isinstance(words, str) or isinstance(tags, str):
            raise InputError(f"X[{number}] and y[{number}] must be lists, of words and of tags")
        if len(words) != len(tags):
            raise InputError(f"X[{number}] has {len(words)} words but y[{number}] {len(tags)} tags")
        pairs.append(list(zip(words, tags, strict=True)))
    return pairs
