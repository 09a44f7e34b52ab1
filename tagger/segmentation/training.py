"""Learn, from treebanks' own text, where they depart from the default splitter."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from tagchain.corpus.sentence import Sentence
from tagchain.defaults import SEED
from tagchain.fst.arrays import Ints, Longs
from tagchain.fst.jit import inner_kernel
from tagchain.segmentation.atoms import KEY, KIND, START, find_atoms
from tagchain.segmentation.boundaries import INSIDE, SENTENCE, TOKEN, WEIGHT_UNIT, Weights
from tagchain.segmentation.characters import LOWER
from tagchain.segmentation.conventions import ALWAYS, NEVER, NO_STOP, token_junction
from tagchain.segmentation.features import (
    SENTENCE_FEATURES,
    TOKEN_FEATURES,
    Bytes,
    extend_clause,
    new_clause,
    sentence_features,
    sentence_junction,
    token_features,
    window_at,
)
from tagchain.segmentation.segmenter import Segmenter

_NO_SPACE = "SpaceAfter=No"
_TABLE_SIZE = 1 << 18
_ERROR_PENALTY = 0.3
_NO_STOP_HANDICAP = 4


def train_segmenter(corpora: Sequence[Sequence[Sentence]], seed: int = SEED) -> Segmenter:
    """A splitter for these corpora; the default one if none of their sentences has a text."""
    text, gold = _running_text(chain.from_iterable(map(_with_texts, corpora)))
    if not text:
        return Segmenter.default()
    atoms = find_atoms(text)
    marks = gold[atoms[:, START]]
    counts = np.bincount(atoms[:-1, KEY] % _TABLE_SIZE, atoms[:-1, KIND] == LOWER, _TABLE_SIZE)
    commonness = np.digitize(counts, (2, 8, 64)).astype(np.int8)
    tokens = np.empty((len(atoms), 1 + TOKEN_FEATURES), np.int32)
    sentences = np.empty((len(atoms), 1 + SENTENCE_FEATURES), np.int32)
    token_count, sentence_count = _collect_examples(atoms, marks, commonness, tokens, sentences)
    sentence_weights = _fit(sentences[:sentence_count], seed)
    # A treebank's headings run into its next sentence, whereas users' headings stand apart, so
    # a cut with no full stop needs more evidence. A junction's kind is its first feature.
    sentence_weights[NO_STOP] = max(-128, int(sentence_weights[NO_STOP]) - _NO_STOP_HANDICAP)
    return Segmenter(Weights(_fit(tokens[:token_count], seed), sentence_weights, commonness))


def _with_texts(corpus: Sequence[Sentence]) -> Iterator[tuple[Sentence, str]]:
    """Each sentence whose raw text is given or, in a corpus that marks spacing, can be rebuilt."""
    marks_spacing = any(_NO_SPACE in "".join(each.columns.get("misc", ())) for each in corpus)
    for sentence in corpus:
        if sentence.text:
            yield sentence, sentence.text
        elif marks_spacing and (misc := sentence.columns.get("misc")):
            parts = (
                form + " " * (_NO_SPACE not in sentence.range_fields.get(first, [misc[first]])[-1])
                for first, _, form in sentence.token_ranges()
            )
            yield sentence, "".join(parts).rstrip()


def _running_text(sentences: Iterable[tuple[Sentence, str]]) -> tuple[str, Bytes]:
    """The sentences' texts in a row, and what begins at each character."""
    texts: list[str] = []
    tokens: list[int] = []
    firsts: list[int] = []
    size = 0
    for sentence, text in sentences:
        if starts := _token_starts(sentence, text):
            texts.append(text)
            tokens += (size + start for start in starts)
            firsts.append(size + starts[0])
            size += len(text) + 1
    marks = np.full(size, INSIDE, np.int8)
    marks[tokens] = TOKEN
    marks[firsts] = SENTENCE
    return " ".join(texts), marks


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


@inner_kernel
def _collect_examples(
    atoms: Longs, marks: Bytes, commonness: Bytes, tokens: Ints, sentences: Ints
) -> tuple[int, int]:
    """Fill a row for each open decision: whether to cut, and then the features."""
    first = token_count = sentence_count = 0
    clause = new_clause()
    for index in range(1, len(atoms) - 1):
        window = window_at(atoms, index, first, len(atoms) - 1)
        junction = token_junction(window)
        if junction not in (NEVER, ALWAYS):
            _record(tokens[token_count], marks[index] != INSIDE, token_features(junction, window))
            token_count += 1
        clause = extend_clause(clause, window.left, window.right, marks[index - 1] == INSIDE)
        junction = sentence_junction(clause, window)
        if marks[index] != INSIDE and junction != NEVER:
            features = sentence_features(junction, clause, window, commonness)
            _record(sentences[sentence_count], marks[index] == SENTENCE, features)
            sentence_count += 1
        if marks[index] == SENTENCE:
            first, clause = index, new_clause()
    return token_count, sentence_count


@inner_kernel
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
