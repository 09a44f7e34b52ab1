"""Classes of words that have the same neighbours in plain text. They say what a rare word is like.

Each word is described by the shares of its neighbours at four places. The square roots of these
are reduced by a truncated SVD, and k-means clusters the result coarsely and finely.
"""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any

import numpy as np

from tagchain.fst.arrays import Ints

from ...core.batch import Batch
from ...core.normalisation import normalise
from ...lexicon.attributes import CLASS_TRAITS
from ...lexicon.dictionary import TRAITS, Dictionary
from ...progress import Progress

_COMMON_NEIGHBOURS = 1500
_COMMON_ENDINGS = 200
_PLACES = (-2, -1, 1, 2)
_DIMENSIONS = 96
_CLUSTERS = (16, 64, 600)
_MOST_WORDS = 300_000
_WORDS_AT_ONCE = 2_000_000
_BOUNDARY = 0


class _Text:
    """All the words in a row, lower-cased and numbered, with _BOUNDARY round each sentence."""

    def __init__(self, batches: Iterable[Batch]) -> None:
        numbers: defaultdict[str, int] = defaultdict(count(1).__next__, {"": _BOUNDARY})
        parts, capitalised = [np.zeros(2, np.int32)], [np.zeros(2, np.bool_)]
        for batch in batches:
            lower = np.array([numbers[normalise(form).lower()] for form in batch.forms], np.int32)
            capital = np.array([form[0].isupper() for form in batch.forms], np.bool_)
            ends = np.repeat(batch.word_bounds[1:], 2)
            parts.append(np.insert(lower[batch.words], ends, _BOUNDARY))
            capitalised.append(np.insert(capital[batch.words], ends, False))
        self.forms, self.words = list(numbers), np.concatenate(parts)
        self.counts = np.bincount(self.words, minlength=len(self.forms))
        inner = np.roll(self.words, 1) != _BOUNDARY
        self.inner_counts, self.capitalised_counts = (
            np.bincount(self.words[chosen], minlength=len(self.forms))
            for chosen in (inner, inner & np.concatenate(capitalised))
        )


def learn_word_classes(
    batches: Iterable[Batch], categories: Mapping[str, str], seed: int, progress: Progress
) -> Dictionary:
    """The classes of each word seen twice. `categories` has the usual one of each tagged word."""
    from sklearn.cluster import MiniBatchKMeans
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    text = _Text(batches)
    by_count = np.argsort(-text.counts[1:], kind="stable") + 1
    described = by_count[text.counts[by_count] > 1][:_MOST_WORDS]
    if len(described) < 2:
        logging.getLogger("tagchain").warning("The plain text is too short to give word classes.")
        return Dictionary.of({})
    progress("Learning word classes", 0, 1 + len(_CLUSTERS))
    contexts = _contexts(text, described, _neighbour_kinds(text, by_count, categories))
    # Frequent words set the axes, as their counts are the reliable ones.
    sample = contexts[: _MOST_WORDS // 10]
    axes = randomized_svd(sample, min(_DIMENSIONS, *sample.shape), random_state=seed % 2**32)[2]
    vectors = normalize(contexts @ axes.T)
    traits = []
    for done, clusters in enumerate(_CLUSTERS, 1):
        progress("Learning word classes", done, 1 + len(_CLUSTERS))
        size = min(clusters, 1 + len(described) // 10)
        means = MiniBatchKMeans(size, batch_size=4096, n_init=1, random_state=seed % 2**32)
        traits.append(means.fit(vectors, sample_weight=np.log(text.counts[described])).labels_)
    shares = (text.capitalised_counts + 0.5) / (text.inner_counts + 1)
    traits.append(np.digitize(shares[described], (0.03, 0.15, 0.4, 0.7, 0.9)))
    unused = ("",) * (len(TRAITS) - len(CLASS_TRAITS))
    rows = zip(described.tolist(), np.transpose(traits).astype(str).tolist(), strict=True)
    return Dictionary.of({text.forms[word]: (*row, *unused) for word, row in rows})


def _neighbour_kinds(text: _Text, by_count: Any, categories: Mapping[str, str]) -> Ints:
    """As a neighbour, a common word counts as itself, and another as its category or its ending."""
    names = [
        f"category {categories[form]}"
        if form in categories
        else "capitalised"
        if 2 * capitalised > inner
        else f"ending {form[-2:] if form.isalpha() else ''}"
        for form, capitalised, inner in zip(
            text.forms, text.capitalised_counts.tolist(), text.inner_counts.tolist(), strict=True
        )
    ]
    kinds = np.unique(names, return_inverse=True)[1]
    ranks = np.argsort(np.argsort(-np.bincount(kinds, text.counts), kind="stable"))
    numbered: Ints = (1 + _COMMON_NEIGHBOURS + ranks[kinds].clip(max=_COMMON_ENDINGS)).astype(
        np.int32
    )
    common = np.append(_BOUNDARY, by_count[:_COMMON_NEIGHBOURS])
    numbered[common] = np.arange(len(common))
    return numbered


def _contexts(text: _Text, described: Any, kinds: Ints) -> Any:
    """A sparse row for each described word: the square root of each neighbour's share."""
    from scipy.sparse import coo_array, diags_array

    row_of = np.full(len(text.forms), -1, np.int32)
    row_of[described] = np.arange(len(described))
    width = int(kinds.max()) + 1
    shape = len(described), width * len(_PLACES)
    counts = coo_array(shape, dtype=np.float32).tocsr()
    for start in range(0, len(text.words), _WORDS_AT_ONCE):
        places = start + np.flatnonzero(row_of[text.words[start : start + _WORDS_AT_ONCE]] >= 0)
        rows, ones = row_of[text.words[places]], np.ones(len(places), np.float32)
        for number, place in enumerate(_PLACES):
            columns = number * width + kinds[text.words[places + place]]
            counts += coo_array((ones, (rows, columns)), shape).tocsr()
    return (diags_array((1 / text.counts[described]).astype(np.float32)) @ counts).sqrt()
