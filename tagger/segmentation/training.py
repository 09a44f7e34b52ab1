"""Learn, from treebanks' own text, where they depart from the default splitter."""

import random
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from tagchain.fst.arrays import Flags, Ints

from ..core.sentence import Sentence
from ..defaults import SEED
from .characters import LOWER
from .conventions import Conventions
from .hyphenation import KnownWords
from .observation import observed_conventions
from .samples import UNSPACED_SHARE, running_text, samples_of, touching_share
from .segmenter import Segmenter
from .spaced.atoms import PARAGRAPH, Bytes
from .spaced.boundaries import INSIDE, SENTENCE, WEIGHT_UNIT, training_examples

_TABLE_SIZE = 1 << 18
_ERROR_PENALTY = 0.05
_SHUFFLED_COPIES = 2


def train_segmenter(
    corpora: Sequence[Sequence[Sentence]],
    seed: int = SEED,
    conventions: Conventions | None = None,
    words: Iterable[str] = (),
) -> Segmenter:
    """A splitter for these corpora. If none of their sentences has a text, it has no weights.

    `conventions` add to those that the corpora show, and `words` to their vocabulary, by which
    hyphens at line ends are judged.
    """
    pooled = [sentence for corpus in corpora for sentence in corpus]
    forms = [[token.form for token in sentence.token_ranges()] for sentence in pooled]
    known = observed_conventions(forms, Conventions() if conventions else Conventions.default())
    known |= conventions or Conventions()
    texts = (each.text or " ".join(tokens) for each, tokens in zip(pooled, forms, strict=True))
    vocabulary = KnownWords.of([*texts, *words])
    segmenter = replace(Segmenter.default(), conventions=known, vocabulary=vocabulary)
    shuffler, by_corpus = random.Random(seed), list(map(samples_of, corpora))
    samples = [sample for own in by_corpus for sample in own]
    if touching_share(samples) >= UNSPACED_SHARE:
        from .unspaced.cutter_training import train_cutter

        cutter = train_cutter(samples, seed)
        segmenter = replace(segmenter, vocabulary=KnownWords.of([]), cutter=cutter)
    samples = []
    for own in by_corpus:
        samples += own
        # In another order, each sentence's end meets other beginnings.
        for _ in range(_SHUFFLED_COPIES):
            samples += shuffler.sample(own, len(own))
    text, gold = running_text(samples, apart=not segmenter.cutter)
    if not text:
        return replace(segmenter, conventions=Conventions.default() | known)
    atoms = segmenter.reader.read(text)[:-1]
    counts = np.bincount(atoms["key"] % _TABLE_SIZE, atoms["kind"] == LOWER, _TABLE_SIZE)
    weights = segmenter.weights._replace(commonness=np.digitize(counts, (2, 8, 64)).astype(np.int8))
    atoms = replace(segmenter, weights=weights).reader.read(text)
    atoms["gap"][-1] = PARAGRAPH
    marks = gold[atoms["start"]]
    tokens, sentences = training_examples(atoms, weights, marks)
    weights = weights._replace(
        tokens=_fit(tokens[:, 1:], marks[tokens[:, 0]] != INSIDE, seed),
        sentences=_fit(sentences[:, 1:], marks[sentences[:, 0]] == SENTENCE, seed),
    )
    return replace(segmenter, weights=weights)


def _fit(hashes: Ints, cuts: Flags, seed: int) -> Bytes:
    """The weights of a linear support-vector classifier, from each example's hashed features."""
    from scipy.sparse import csr_matrix
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    # Two examples with no features change no weight, and make sure that both classes are there.
    labels = np.append(cuts, [False, True])
    features = hashes & _TABLE_SIZE - 1
    rows = np.minimum(np.arange(len(labels) + 1), len(cuts)) * features.shape[1]
    matrix = csr_matrix(
        (np.ones(features.size), features.ravel(), rows), (len(labels), _TABLE_SIZE)
    )
    matrix.sum_duplicates()
    classifier = LinearSVC(
        C=_ERROR_PENALTY, fit_intercept=False, dual=True, tol=0.01, random_state=seed % 2**32
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        classifier.fit(matrix, labels)
    weights: Bytes = np.rint(classifier.coef_[0] * WEIGHT_UNIT).clip(-127, 127).astype(np.int8)
    return weights
