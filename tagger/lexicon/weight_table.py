"""The linear lexicon's weights, laid out to be summed quickly.

A *tally* holds the scores of the tags, padded to whole lanes, then those of the shared parts.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.arrays import Ints, offsets_of
from tagchain.fst.jit import inner_kernel, subroutine
from tagchain.lexicon.hashing import Keys, key_table
from tagchain.lexicon.lanes import LANES, add_lanes, padded
from tagchain.lexicon.parts import Parts

UNIT = 1 / 128
"""Weights are whole multiples of this, so their sums are exact in any order: what is cached,
and hence the size of a batch, cannot change a result."""

Scores = NDArray[np.int16]

_SPELLED_OUT = -1


class Weights(NamedTuple):
    """As a model stores them: for each feature, the parts that it weighs."""

    keys: Keys  # sorted
    first: Ints
    part: NDArray[np.uint16]
    weight: Scores  # in UNITs


class WeightTable(NamedTuple):
    """A feature's key leads to its row of `cells`: a count, then as many pairs of a place in the
    tally and a weight; or, if that is quicker to add, a mark and then a weight for every tag.
    """

    rows: Keys
    cells: Scores
    members: Scores  # for each shared part, 1 at each tag that has it
    reach: Ints  # for each shared part, the bounds of the lanes that hold its tags
    tag_count: int

    @property
    def width(self) -> int:
        return int(self.members.shape[1])

    def new_tally(self) -> Scores:
        return np.zeros(self.width + len(self.members), np.int16)


def lay_out(weights: Weights, parts: Parts) -> WeightTable:
    tag_count = len(parts.first) - 1
    members = np.zeros((parts.total - tag_count, padded(tag_count)), np.int16)
    tags, shared = np.repeat(np.arange(tag_count), np.diff(parts.first)), parts.part >= tag_count
    members[parts.part[shared] - tag_count, tags[shared]] = 1
    width = members.shape[1]
    bounds = members.argmax(axis=1) // LANES * LANES, width - members[:, ::-1].argmax(axis=1)
    counts = np.diff(weights.first)
    starts = offsets_of(1 + np.where(counts >= 2 + width // 16, width, 2 * counts))
    cells = np.zeros(starts[-1], np.int16)
    reach = np.column_stack(bounds).astype(np.int32)
    table = WeightTable(key_table(weights.keys, starts[:-1]), cells, members, reach, tag_count)
    _fill_cells(table, weights, starts, table.new_tally())
    return table


@inner_kernel
def _fill_cells(table: WeightTable, weights: Weights, starts: Ints, tally: Scores) -> None:
    width = table.members.shape[1]
    for feature in range(len(weights.keys)):
        row, first = starts[feature], weights.first[feature]
        count = weights.first[feature + 1] - first
        spelled_out = starts[feature + 1] - row - 1 == width
        table.cells[row] = _SPELLED_OUT if spelled_out else count
        for index in range(count):
            part, weight = weights.part[first + index], weights.weight[first + index]
            place = part if part < table.tag_count else part - table.tag_count + width
            if spelled_out:
                tally[place] = weight
            else:
                table.cells[row + 1 + 2 * index], table.cells[row + 2 + 2 * index] = place, weight
        if spelled_out:
            move_tally(table, tally, table.cells, row + 1)


@subroutine
def add_row(table: WeightTable, row: int, tally: Scores) -> None:
    count = table.cells[np.uint64(row)]
    if count == _SPELLED_OUT:
        for lane in range(0, table.members.shape[1], LANES):
            add_lanes(tally, lane, table.cells, row + 1 + lane, 1)
    else:
        for cell in range(row + 1, row + 1 + 2 * count, 2):
            tally[np.uint16(table.cells[np.uint64(cell)])] += table.cells[np.uint64(cell + 1)]


@subroutine
def spread_shared_parts(table: WeightTable, tally: Scores) -> None:
    """Move the score of each shared part to its tags."""
    width = table.members.shape[1]
    for shared in range(len(table.members)):
        score = tally[np.uint64(width + shared)]
        if score != 0:
            tally[np.uint64(width + shared)] = 0
            for lane in range(table.reach[shared, 0], table.reach[shared, 1], LANES):
                add_lanes(tally, lane, table.members, shared * width + lane, score)


@subroutine
def move_tally(table: WeightTable, tally: Scores, into: Scores, start: int) -> None:
    """Add the tags' whole scores to `into`, and clear the tally."""
    spread_shared_parts(table, tally)
    for lane in range(0, table.members.shape[1], LANES):
        add_lanes(into, start + lane, tally, lane, 1)
        add_lanes(tally, lane, tally, lane, -1)
