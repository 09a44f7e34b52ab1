"""The lexicon's weights while they are learned: a row for each feature, sparse if it is rare."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.arrays import Floats, Ints, Longs
from tagchain.fst.compiled.jit import inner_kernel, subroutine
from tagchain.fst.compiled.prefetch import prefetch

from ...lexicon.parts import Parts
from ...lexicon.weight_table import Weights
from .recipe import Recipe


class Rows(NamedTuple):
    """A row with a slot for every part is indexed by part. Others fill up as parts are updated."""

    first: Longs
    part: NDArray[np.uint16]  # FREE where no part has claimed the slot
    weight: Floats
    squares: Floats  # of past gradients, for AdaGrad


FREE = (1 << 16) - 1
_INERTIA = 0.01


class Gradient(NamedTuple):
    """The parts that one edge moves, and by how much."""

    part: Ints
    value: Floats


def allocate_rows(occurrences: Longs, parts: Parts, taken: Ints | int = 0) -> Rows:
    """Empty rows, sized by each feature's occurrences so that memory is linear in the corpus.

    The columns of `occurrences` are those in gold and in silver, which count for less. Each
    row has further slots for the parts that are `taken` already.
    """
    per_tag = len(parts.part) / (len(parts.first) - 1)
    uses = 2 + 2 * occurrences[:, 0] + np.sqrt(occurrences[:, 1])
    capacity = np.ceil(per_tag * uses).astype(np.int64) + taken
    capacity[capacity > parts.total // 4] = parts.total
    first = np.concatenate(([0], np.cumsum(capacity)))
    rows = Rows(first, np.full(first[-1], FREE, np.uint16), *np.zeros((2, first[-1]), np.float32))
    _number_full_rows(rows, parts.total)
    return rows


def start_from(weights: Weights, scale: float, occurrences: Longs, parts: Parts) -> Rows:
    """Rows that hold a trained lexicon's weights for the same features, without their `scale`.

    A feature that weighs many parts was met often, and so is slower to change: the corpus that
    taught it is not there to speak for it.
    """
    sizes = np.diff(weights.first)
    rows = allocate_rows(occurrences, parts, sizes)
    is_full = np.repeat(np.diff(rows.first) == parts.total, sizes)
    ranks = np.arange(len(weights.part)) - np.repeat(weights.first[:-1], sizes)
    slots = np.repeat(rows.first[:-1], sizes) + np.where(is_full, weights.part, ranks)
    rows.part[slots], rows.weight[slots] = weights.part, weights.weight * (weights.unit / scale)
    rows.squares[:] = np.repeat(_INERTIA * sizes.astype(np.float32) ** 2, np.diff(rows.first))
    return rows


@inner_kernel
def _number_full_rows(rows: Rows, part_count: int) -> None:
    for feature in range(len(rows.first) - 1):
        if rows.first[feature + 1] - rows.first[feature] == part_count:
            for part in range(part_count):
                rows.part[rows.first[feature] + part] = part


@subroutine
def add_rows(rows: Rows, features: Ints, scores: Floats) -> None:
    for feature in features:
        prefetch(rows.weight, rows.first[feature])
        prefetch(rows.weight, rows.first[feature] + 16)
    for feature in features:
        first, end = rows.first[feature], rows.first[feature + 1]
        if end - first == len(scores):
            weights = rows.weight[first:end]
            for part in range(len(scores)):
                scores[part] += weights[part]
        else:
            for slot in range(first, end):
                if rows.part[slot] == FREE:
                    break
                scores[rows.part[slot]] += rows.weight[slot]


@subroutine
def update_rows(
    rows: Rows, features: Ints, gradient: Gradient, part_count: int, recipe: Recipe
) -> None:
    """One AdaGrad step up the gradient. A sparse row that is full takes no new part."""
    rate, damping = np.float32(recipe.rate), np.float32(recipe.damping)
    for feature in features:
        prefetch(rows.squares, rows.first[feature])
        prefetch(rows.squares, rows.first[feature] + 16)
    for feature in features:
        first, end = rows.first[feature], rows.first[feature + 1]
        for index, part in enumerate(gradient.part):
            slot = first + part
            if end - first < part_count:
                slot = first
                while slot < end and rows.part[slot] != part and rows.part[slot] != FREE:
                    slot += 1
                if slot == end:
                    continue
                rows.part[slot] = part
            value = gradient.value[index]
            rows.squares[slot] += value * value
            rows.weight[slot] += rate * value / np.sqrt(rows.squares[slot] + damping)
