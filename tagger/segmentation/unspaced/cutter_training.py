"""Learn the character model, by AdaGrad on a structured hinge loss, with dropout and averaging.

train_cutter    the model of some samples
held_out_cuts   what models that never saw a sample make of it, for the tagger to learn from
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Floats, Ints, Longs
from tagchain.fst.compiled.jit import inner_kernel, subroutine

from ...core.hashing import SEED, Keys, key_table, mix, restored, shortened
from ...core.raw_text import RawText
from ..conventions import Conventions
from ..samples import Sample, running_text
from ..spaced.atoms import AtomReader, Atoms, Bytes
from ..spaced.boundaries import INSIDE, SENTENCE
from .cutter import (
    ALONE,
    CATEGORIES,
    COLUMNS,
    CUT,
    FIRST,
    FOLD_BITS,
    FREE,
    JOINED,
    LABELS,
    LAST,
    LONGEST_SPAN,
    MIDDLE,
    NO_FOLD,
    WEIGHT_UNIT,
    Cutter,
    Units,
    Workspace,
    decode,
    find_best,
    score_atom,
)

_DICTIONARY_FOLDS = 10
_HELD_OUT_FOLDS = 5
_PASSES, _HELD_OUT_PASSES = 12, 6
_FEWEST_STEPS = 3_000
"""A corpus with fewer sentences in all its passes gets more passes."""
_RATE, _DROPOUT = 0.15, 0.3
_PLACE_MARGIN, _CATEGORY_MARGIN = 1.5, 0.75
_MOST_FEATURES = 500_000
_SMALLEST_ROW = 4


class _Examples(NamedTuple):
    text: str
    atoms: Atoms
    units: Units
    labels: Longs
    rows: Ints
    keys: Keys  # of the rows
    words: Keys
    categories: Ints


class _Learner(NamedTuple):
    weights: Floats
    squares: Floats  # for each row of the weights, and then of the transitions
    transitions: Floats


def train_cutter(samples: Sequence[Sample], seed: int) -> Cutter:
    examples = _examples(samples)
    weights, transitions = _fit(examples, np.arange(len(samples)), _PASSES, seed)
    kept = np.abs(weights).max(axis=1, initial=0) >= _SMALLEST_ROW
    keys = examples.keys[kept]
    return Cutter(keys, weights[kept], transitions, examples.words, examples.categories)


def held_out_cuts(samples: Sequence[Sample], seed: int) -> RawText:
    """The running text of the samples, with the tokens and rivals that each fold is given."""
    text, atoms, units, _, rows, *_ = examples = _examples(samples)
    starts_word, rivals = [], []
    for fold in np.array_split(np.arange(len(samples)), min(len(samples), _HELD_OUT_FOLDS)):
        others = np.setdiff1d(np.arange(len(samples)), fold)
        bounds = units.bounds[fold[0] : fold[-1] + 2]
        own = slice(bounds[0], bounds[-1])
        part = Units(bounds - bounds[0], units.symbol[own], units.script[own], units.forced[own])
        cuts = decode(part, rows[own], *_fit(examples, others, _HELD_OUT_PASSES, seed))
        starts_word.append(cuts.starts_word)
        rivals.append(np.add(cuts.rivals, (bounds[0], bounds[0], 0)))
    heads = np.flatnonzero(np.concatenate([*starts_word, [True]]))
    first, last, grades = np.concatenate(rivals).T
    return RawText(
        text,
        0,
        1,
        atoms["start"][heads[:-1]],
        atoms["end"][heads[1:] - 1],
        np.searchsorted(heads, units.bounds).astype(np.int32),
        atoms["start"][units.bounds[1:]],
        rivals=np.column_stack((atoms["start"][first], atoms["end"][last], grades)),
    )


def _examples(samples: Sequence[Sample]) -> _Examples:
    text, gold = running_text(samples, apart=True)
    atoms = AtomReader(Conventions.default().words_by_role(), np.zeros(1, np.int8), True).read(text)
    marks = gold[atoms["start"]]
    marks[-1] = SENTENCE
    units = Units.of(text, atoms, marks)
    names = [name for sample in samples for name in sample.categories]
    commonest = {name: n for n, (name, _) in enumerate(Counter(names).most_common(CATEGORIES))}
    of_token = np.array([commonest.get(name, CATEGORIES - 1) for name in names])
    category = of_token[np.cumsum(gold != INSIDE)[atoms["start"][:-1]] - 1]
    opens, closes = marks[:-1] != INSIDE, marks[1:] != INSIDE
    labels = category + np.select((opens & closes, opens, closes), (ALONE, FIRST, LAST), MIDDLE)
    # Where the treebank overrules what is forced in use, it must still have a path.
    units.forced[units.forced == np.where(opens, JOINED, CUT)] = FREE

    folds = np.arange(len(samples)) * _DICTIONARY_FOLDS // len(samples)
    heads = np.flatnonzero(marks != INSIDE)
    heads, sizes = heads[:-1], np.diff(heads)
    heads, sizes = heads[sizes <= LONGEST_SPAN], sizes[sizes <= LONGEST_SPAN]
    spelled = np.empty(len(heads), np.uint64)
    _hash_words(units.symbol, heads, sizes, spelled)
    words, numbers = np.unique(restored(shortened(spelled)), return_inverse=True)
    uses, seen = np.zeros((2, len(words), CATEGORIES), np.int32)
    np.add.at(uses, (numbers, category[heads]), 1)
    seen[numbers, np.repeat(folds, np.diff(units.bounds))[heads]] = 1
    usual = uses.argmax(axis=1).astype(np.int32)
    only_fold = np.where(seen.sum(axis=1) == 1, seen.argmax(axis=1), NO_FOLD).astype(np.int32)
    keys = units.keys(key_table(words, usual << FOLD_BITS | only_fold), folds)

    distinct, inverse, counts = np.unique(
        restored(shortened(keys.ravel())), return_inverse=True, return_counts=True
    )
    kept = counts > np.sort(counts)[:-_MOST_FEATURES].max(initial=1)
    rows = np.where(kept, np.cumsum(kept) - 1, -1).astype(np.int32)[inverse].reshape(keys.shape)
    return _Examples(text, atoms, units, labels, rows, distinct[kept], words, usual)


@inner_kernel
def _hash_words(symbols: Longs, heads: Longs, sizes: Longs, keys: Keys) -> None:
    for word in range(len(keys)):
        keys[word] = SEED
        for symbol in symbols[heads[word] : heads[word] + sizes[word]]:
            keys[word] = mix(keys[word], symbol)


def _fit(examples: _Examples, sentences: Longs, passes: int, seed: int) -> tuple[Bytes, Floats]:
    """The weights and transitions in whole units, averaged over the later half of the passes."""
    random, units = np.random.default_rng(seed), examples.units
    weights, mean = np.zeros((2, len(examples.keys), COLUMNS), np.float32)
    transitions, mean_transitions = np.zeros((2, LABELS, MIDDLE), np.float32)
    learner = _Learner(weights, np.ones(len(weights) + LABELS, np.float32), transitions)
    workspace = Workspace.of(units)
    sentences = np.tile(sentences, -(-_FEWEST_STEPS // (passes * len(sentences) + 1)))
    for done in range(passes):
        rows = np.where(
            random.random(examples.rows.shape, np.float32) < _DROPOUT, -1, examples.rows
        )
        order = random.permutation(sentences)
        _train_on(order, units, rows, examples.labels, learner, workspace)
        if done >= passes // 2:
            mean += weights
            mean_transitions += transitions
    scale = WEIGHT_UNIT / (passes - passes // 2)
    mean *= scale * (1 - _DROPOUT)
    whole = np.rint(mean, out=mean).clip(-127, 127, out=mean).astype(np.int8)
    return whole, np.rint(mean_transitions * scale)


@inner_kernel
def _train_on(
    sentences: Longs, units: Units, rows: Ints, gold: Longs, learner: _Learner, workspace: Workspace
) -> None:
    for sentence in sentences:
        first, end = units.bounds[sentence], units.bounds[sentence + 1]
        for at in range(first, end):
            scores = workspace.scores[at - first]
            score_atom(rows[at], learner.weights, units.forced[at], scores)
            place = gold[at] // CATEGORIES * CATEGORIES
            for label in range(place, place + CATEGORIES):
                scores[label] -= _PLACE_MARGIN
            scores[gold[at]] -= _CATEGORY_MARGIN
        find_best(end - first, learner.transitions, workspace)
        for at in range(first, end):
            right, found = gold[at], workspace.labels[at - first]
            if right != found:
                _update(rows[at], right, found, learner)
            if at > first and (right != found or gold[at - 1] != workspace.labels[at - first - 1]):
                _update_transition(gold[at - 1], right, 1, learner)
                _update_transition(workspace.labels[at - first - 1], found, -1, learner)


@subroutine
def _update(rows: Ints, right: int, found: int, learner: _Learner) -> None:
    for row in rows:
        if row >= 0:
            learner.squares[row] += 1
            step = _RATE / np.sqrt(learner.squares[row])
            for label, change in ((right, step), (found, -step)):
                learner.weights[row, label] += change
                learner.weights[row, LABELS + label // CATEGORIES] += change


@subroutine
def _update_transition(before: int, label: int, sign: int, learner: _Learner) -> None:
    if label < MIDDLE:
        row = len(learner.weights) + before
        learner.squares[row] += 1 / CATEGORIES
        learner.transitions[before, label] += sign * _RATE / np.sqrt(learner.squares[row])
