"""The linear lexicon's weights, laid out to be summed quickly.

A *tally* holds the scores of the tags, padded to whole lanes, then those of the shared parts.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.arrays import Flags, Ints, offsets_of
from tagchain.fst.compiled.jit import inner_kernel, subroutine
from tagchain.fst.compiled.lanes import LANES, add_lanes, lanes_not_zero, padded, trailing_zeros

from ..core.hashing import Keys, key_table
from .parts import Parts

UNIT = 1 / 128
"""Training rounds weights to whole multiples of this, so their sums are exact in any order:
what is cached, and hence the size of a batch, cannot change a result."""

Scores = NDArray[np.int16]


class Weights(NamedTuple):
    """As a model stores them: for each feature, the parts that it weighs."""

    keys: Keys  # sorted
    first: Ints
    part: NDArray[np.uint16]
    weight: Scores
    unit: float = UNIT  # what a weight of 1 stands for


class WeightTable(NamedTuple):
    """A feature's key leads to its row of `cells`, which starts at an even index.

    A short row is a count, a gap, and pairs of a place in the tally and a weight, four by four.
    A long one is spelled out as a weight for every tag, and its key leads one cell further.
    """

    rows: Keys
    cells: Scores
    members: Scores  # for each shared part, 1 at each tag that has it
    reach: Ints  # for each shared part, the bounds of the lanes that hold its tags
    tag_count: int
    unit: float

    @property
    def width(self) -> int:
        return int(self.members.shape[1])

    def tallies(self, count: int) -> Scores:
        return np.zeros((count, self.width + padded(len(self.members))), np.int16)


def lay_out(weights: Weights, parts: Parts) -> WeightTable:
    tag_count = len(parts.first) - 1
    members = np.zeros((parts.total - tag_count, padded(tag_count)), np.int16)
    tags, shared = np.repeat(np.arange(tag_count), np.diff(parts.first)), parts.part >= tag_count
    members[parts.part[shared] - tag_count, tags[shared]] = 1
    width = members.shape[1]
    bounds = members.argmax(axis=1) // LANES * LANES, width - members[:, ::-1].argmax(axis=1)
    counts = np.diff(weights.first)
    spelled_out = counts > 2 + width // 16
    starts = offsets_of(np.where(spelled_out, width, 2 + 8 * ((counts + 3) // 4)))
    cells = np.zeros(starts[-1], np.int16)
    reach = np.column_stack(bounds).astype(np.int32)
    table = WeightTable(
        key_table(weights.keys, starts[:-1] + spelled_out),
        cells,
        members,
        reach,
        tag_count,
        weights.unit,
    )
    _fill_cells(table, weights, starts, spelled_out, table.tallies(1)[0])
    return table


@inner_kernel
def _fill_cells(
    table: WeightTable, weights: Weights, starts: Ints, spelled_out: Flags, tally: Scores
) -> None:
    width = table.members.shape[1]
    for feature in range(len(weights.keys)):
        row, first = starts[feature], weights.first[feature]
        count = weights.first[feature + 1] - first
        table.cells[row] = 0 if spelled_out[feature] else count
        for index in range(count):
            part, weight = weights.part[first + index], weights.weight[first + index]
            place = part if part < table.tag_count else part - table.tag_count + width
            if spelled_out[feature]:
                tally[place] = weight
            else:
                table.cells[row + 2 + 2 * index], table.cells[row + 3 + 2 * index] = place, weight
        if spelled_out[feature]:
            move_tally(table, tally, table.cells, row)


@subroutine
def add_long_row(table: WeightTable, row: int, tallies: Scores, tally: int) -> None:
    for lane in range(0, table.members.shape[1], LANES):
        add_lanes(tallies, tally * tallies.shape[1] + lane, table.cells, row - 1 + lane, 1)


@subroutine
def add_short_row(table: WeightTable, row: int, tallies: Scores, tally: int) -> None:
    cells, into = table.cells, np.uint64(tally)
    for first in range(row + 2, row + 2 + 2 * cells[np.uint64(row)], 8):
        for offset in range(0, 8, 2):
            pair = np.uint64(first + offset)
            tallies[into, np.uint16(cells[pair])] += cells[pair + np.uint64(1)]


@subroutine
def spread_shared_parts(table: WeightTable, tally: Scores) -> None:
    """Move the score of each shared part to its tags."""
    width = table.members.shape[1]
    for first in range(width, len(tally), LANES):
        scored = lanes_not_zero(tally, first)
        while scored:
            place, scored = first + trailing_zeros(scored), scored & (scored - 1)
            shared, score, tally[np.uint64(place)] = place - width, tally[np.uint64(place)], 0
            for lane in range(table.reach[shared, 0], table.reach[shared, 1], LANES):
                add_lanes(tally, lane, table.members, shared * width + lane, score)


@subroutine
def move_tally(table: WeightTable, tally: Scores, into: Scores, start: int) -> None:
    """Add the tags' whole scores to `into`, and clear the tally."""
    spread_shared_parts(table, tally)
    for lane in range(0, table.members.shape[1], LANES):
        add_lanes(into, start + lane, tally, lane, 1)
        add_lanes(tally, lane, tally, lane, -1)
