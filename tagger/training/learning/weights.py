"""The lexicon's weights while they are learned: a row for each feature, sparse if it is rare.

A tag's score is the sum of the scores of its parts, and a row holds a feature's weights for parts.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.arrays import Flags, Floats, Ints, Longs
from tagchain.fst.compiled.jit import subroutine
from tagchain.fst.compiled.prefetch import prefetch

from ...lexicon.parts import Parts
from ...lexicon.weight_table import Weights
from .recipe import Recipe

FREE = (1 << 16) - 1
_INERTIA = 0.01
_PREFETCHED_SLOTS = 64


class Rows(NamedTuple):
    """A row with a slot for every part is indexed by part. Others fill up as parts are updated."""

    first: Longs
    part: NDArray[np.uint16]  # FREE where no part has claimed the slot, and in dense rows
    weight: Floats
    squares: Floats  # of past gradients, for AdaGrad
    mean: Floats  # of the weight, over the last passes

    def parts_in(self, slots: Longs, part_count: int) -> tuple[Longs, NDArray[np.uint16]]:
        """The feature and the part that each slot weighs."""
        features = np.searchsorted(self.first, slots, side="right") - 1
        first, end = self.first[features], self.first[features + 1]
        parts = np.where(end - first == part_count, slots - first, self.part[slots])
        return features, parts.astype(np.uint16)


class Gradient(NamedTuple):
    """What one edge asks of each part. Outside an update, `value` and `applied` are all zero."""

    moved: Ints  # the parts that have a value, the largest first
    value: Floats
    applied: Flags  # to the row at hand


class PartTrie(NamedTuple):
    """The tags' shared parts as a trie, so that tags which start alike share their first sums."""

    parent: NDArray[np.uint32]  # for each node. Node 0 is the root, and parents come first
    part: NDArray[np.uint32]
    of_tag: NDArray[np.uint32]

    @classmethod
    def of(cls, parts: Parts) -> "PartTrie":
        paths = [tuple(row[1:].tolist()) for row in np.split(parts.part, parts.first[1:-1])]
        nodes = sorted({path[:end] for path in paths for end in range(len(path) + 1)}, key=len)
        numbers = {node: number for number, node in enumerate(nodes)}
        links = [(numbers[node[:-1]], node[-1] if node else 0) for node in nodes]
        parent, part = np.array(links, np.uint32).T.copy()
        return cls(parent, part, np.array([numbers[path] for path in paths], np.uint32))


def allocate_rows(occurrences: Ints, parts: Parts, start: Weights, scale: float) -> Rows:
    """Rows that hold the weights which `start` has for the same features, less their `scale`.

    `occurrences` has each feature's counts in gold and in silver. A row's size grows as their root.
    """
    sizes = np.diff(start.first)
    per_tag = len(parts.part) / (len(parts.first) - 1)
    capacity = np.ceil(2 + per_tag * np.sqrt(occurrences @ (4, 1))).astype(np.int64) + sizes
    capacity[capacity > parts.total // 4] = parts.total
    first = np.concatenate(([0], np.cumsum(capacity)))
    rows = Rows(first, np.full(first[-1], FREE, np.uint16), *np.zeros((3, first[-1]), np.float32))
    ranks = np.arange(len(start.part)) - np.repeat(start.first[:-1], sizes)
    is_dense = np.repeat(capacity == parts.total, sizes)
    slots = np.repeat(first[:-1], sizes) + np.where(is_dense, start.part, ranks)
    rows.part[slots], rows.weight[slots] = start.part, start.weight * (start.unit / scale)
    # A feature that weighs many parts was met often, in a corpus that is not here to say so.
    rows.squares[:] = np.repeat(_INERTIA * np.square(sizes, dtype=np.float32), capacity)
    return rows


@subroutine
def add_rows(rows: Rows, features: Ints, scores: Floats) -> None:
    """Add the features' weights to the score of each part."""
    for feature in features:
        first, end = rows.first[feature], rows.first[feature + 1]
        for slot in range(first, min(end, first + _PREFETCHED_SLOTS), 16):
            prefetch(rows.weight, slot)
            prefetch(rows.part, slot)
    for feature in features:
        first, end = rows.first[feature], rows.first[feature + 1]
        weights, parts = rows.weight[first:end], rows.part[first:end]
        if len(weights) == len(scores):
            for part in range(len(scores)):
                scores[part] += weights[part]
        else:
            for slot in range(len(parts)):
                if parts[slot] == FREE:
                    break
                scores[parts[slot]] += weights[slot]


@subroutine
def add_shared_parts(trie: PartTrie, scores: Floats, sums: Floats) -> None:
    """Turn the score of each tag's own part, which is numbered as the tag is, into the tag's."""
    for node in range(1, len(sums)):
        sums[node] = sums[trie.parent[node]] + scores[trie.part[node]]
    for tag in range(len(trie.of_tag)):
        scores[tag] += sums[trie.of_tag[tag]]


@subroutine
def update_rows(rows: Rows, features: Ints, gradient: Gradient, recipe: Recipe) -> None:
    """Take one AdaGrad step up the gradient, in each feature's row."""
    for feature in features:
        prefetch(rows.squares, rows.first[feature])
        prefetch(rows.squares, rows.first[feature] + 16)
    for feature in features:
        first, end = rows.first[feature], rows.first[feature + 1]
        if end - first == len(gradient.value):
            for part in gradient.moved:
                _step(rows, first + part, gradient.value[part], recipe)
        else:
            _update_sparse_row(rows, first, end, gradient, recipe)


@subroutine
def _update_sparse_row(
    rows: Rows, first: int, end: int, gradient: Gradient, recipe: Recipe
) -> None:
    """A new part takes a free slot or, if there is none, that of a weight below its first step."""
    free = first
    for held in rows.part[first:end]:
        if held == FREE:
            break
        if gradient.value[held] != 0:
            _step(rows, free, gradient.value[held], recipe)
            gradient.applied[held] = True
        free += 1
    may_evict = free == end
    for part in gradient.moved:
        value = gradient.value[part]
        if gradient.applied[part]:
            gradient.applied[part] = False
        elif free < end:
            rows.part[free] = part
            _step(rows, free, value, recipe)
            free += 1
        elif may_evict and abs(value) > recipe.evicting:
            may_evict, weakest = False, -1
            least = recipe.rate * abs(value) / np.sqrt(value * value + recipe.damping)
            for slot in range(first, end):
                if abs(rows.weight[np.uint64(slot)]) < least:
                    weakest, least = slot, abs(rows.weight[slot])
            if weakest >= 0:
                rows.part[weakest] = part
                rows.weight[weakest] = rows.squares[weakest] = rows.mean[weakest] = 0
                _step(rows, weakest, value, recipe)


@subroutine
def _step(rows: Rows, slot: int, value: float, recipe: Recipe) -> None:
    at, rate, damping = np.uint64(slot), np.float32(recipe.rate), np.float32(recipe.damping)
    rows.squares[at] += value * value
    rows.weight[at] += rate * value / np.sqrt(rows.squares[at] + damping)
