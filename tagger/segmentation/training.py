"""Learn, from treebanks' own text, where they depart from the default splitter."""

import random
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from tagchain.fst.arrays import Ints, Longs
from tagchain.fst.compiled.jit import inner_kernel, subroutine

from ..core.sentence import Sentence
from ..defaults import SEED
from .characters import LOWER
from .conventions import Conventions
from .observation import observed_conventions
from .samples import UNSPACED_SHARE, running_text, samples_of, touching_share
from .segmenter import Segmenter
from .spaced.atoms import KEY, KIND, START, find_atoms
from .spaced.boundaries import (
    INSIDE,
    SENTENCE,
    WEIGHT_UNIT,
    Weights,
    junction_of_sentences,
    junction_of_tokens,
)
from .spaced.clause import extend_clause, new_clause
from .spaced.features import (
    SENTENCE_FEATURES,
    TOKEN_FEATURES,
    Bytes,
    sentence_features,
    token_features,
    window_at,
)
from .spaced.junctions import ALWAYS, NEVER
from .spaced.vocabulary import Vocabulary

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
    vocabulary = Vocabulary.of([*texts, *words])
    segmenter = replace(Segmenter.default(), conventions=known, vocabulary=vocabulary)
    shuffler, by_corpus = random.Random(seed), list(map(samples_of, corpora))
    samples = [sample for own in by_corpus for sample in own]
    if touching_share(samples) >= UNSPACED_SHARE:
        from .unspaced.cutter_training import train_cutter

        cutter = train_cutter(samples, seed)
        segmenter = replace(segmenter, vocabulary=Vocabulary.of([]), cutter=cutter)
    samples = []
    for own in by_corpus:
        samples += own
        # In another order, each sentence's end meets other beginnings.
        for _ in range(_SHUFFLED_COPIES):
            samples += shuffler.sample(own, len(own))
    text, gold = running_text(samples, apart=not segmenter.cutter)
    if not text:
        return replace(segmenter, conventions=Conventions.default() | known)
    atoms = find_atoms(text, segmenter.knowledge)
    counts = np.bincount(atoms[:-1, KEY] % _TABLE_SIZE, atoms[:-1, KIND] == LOWER, _TABLE_SIZE)
    commonness = np.digitize(counts, (2, 8, 64)).astype(np.int8)
    atoms = find_atoms(text, segmenter.knowledge._replace(commonness=commonness))
    marks = gold[atoms[:, START]]
    tokens = np.empty((len(atoms), 1 + TOKEN_FEATURES), np.int32)
    sentences = np.empty((len(atoms), 1 + SENTENCE_FEATURES), np.int32)
    token_count, sentence_count = _collect_examples(
        atoms, marks, commonness, segmenter.certain, tokens, sentences
    )
    tables = _fit(tokens[:token_count], seed), _fit(sentences[:sentence_count], seed)
    return replace(segmenter, weights=Weights(*tables, commonness))


@inner_kernel
def _collect_examples(
    atoms: Longs, marks: Bytes, commonness: Bytes, certain: bool, tokens: Ints, sentences: Ints
) -> tuple[int, int]:
    """Fill a row for each open decision: whether to cut, and then the features."""
    first = token_count = sentence_count = 0
    clause = new_clause()
    for index in range(1, len(atoms) - 1):
        window = window_at(atoms, index, first, len(atoms) - 1)
        clause = extend_clause(clause, window.left, window.right, marks[index - 1] == INSIDE)
        junction = junction_of_tokens(certain, clause, window)
        if junction not in (NEVER, ALWAYS):
            _record(tokens[token_count], marks[index] != INSIDE, token_features(junction, window))
            token_count += 1
        junction = junction_of_sentences(certain, clause, window)
        if marks[index] != INSIDE and junction not in (NEVER, ALWAYS):
            features = sentence_features(junction, clause, window, commonness)
            _record(sentences[sentence_count], marks[index] == SENTENCE, features)
            sentence_count += 1
        if marks[index] == SENTENCE:
            first, clause = index, new_clause()
    return token_count, sentence_count


@subroutine
def _record(row: Ints, cut: bool, features: tuple[int, ...]) -> None:
    assert len(row) == 1 + len(features)
    row[0] = cut
    for column, feature in enumerate(features):
        row[column + 1] = feature & _TABLE_SIZE - 1


def _fit(examples: Ints, seed: int) -> Bytes:
    from scipy.sparse import csr_matrix
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    # Two examples with no features change no weight, and make sure that both classes are there.
    labels = np.append(examples[:, 0], [0, 1])
    features = examples[:, 1:]
    rows = np.minimum(np.arange(len(labels) + 1), len(examples)) * features.shape[1]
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
