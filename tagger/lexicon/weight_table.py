"""The linear lexicon's weights, laid out to be summed quickly.

A *tally* holds the scores of the tags, padded to whole runs of lanes, then those of the shared
parts. If the usual candidates have the first lanes, most words need only the first run.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.arrays import Flags, Ints, Longs, offsets_of, ranges_of
from tagchain.fst.compiled.jit import inner_kernel, subroutine
from tagchain.fst.compiled.lanes import (
    LANES,
    Lanes,
    aligned_zeros,
    load,
    padded,
    plus,
    repeated,
    store,
    times,
)

from ..core.hashing import ABSENT, NO_KEY, Keys, key_table
from .parts import Parts

UNIT = 1 / 128
"""Training rounds weights to whole multiples of this, so their sums are exact in any order:
what is cached, and hence the size of a batch, cannot change a result."""

Scores = NDArray[np.int16]
LOWEST = np.iinfo(np.int16).min


class Weights(NamedTuple):
    """As a model stores them: for each feature, the parts that it weighs."""

    keys: Keys  # sorted
    first: Ints
    part: NDArray[np.uint16]
    weight: Scores
    unit: float = UNIT  # what a weight of 1 stands for

    def picked(self, features: Ints | Longs) -> "Weights":
        """Those of some features, in that order."""
        first, places = (
            offsets_of(np.diff(self.first)[features]),
            ranges_of(self.first, features)[1],
        )
        return Weights(
            self.keys[features], first, self.part[places], self.weight[places], self.unit
        )

    def of_keys(self, keys: Keys) -> "Weights":
        """A feature for each key, in that order. It has no weights if it is not here."""
        places = np.searchsorted(self.keys, keys)
        ending = self._replace(
            keys=np.append(self.keys, NO_KEY), first=np.append(self.first, self.first[-1])
        )
        return ending.picked(
            np.where(ending.keys[places] == keys, places, len(self.keys))
        )._replace(keys=keys)

    def updated(self, others: "Weights") -> "Weights":
        """With the features of `others`, in place of any that are here too."""
        both = Weights(
            np.append(others.keys, self.keys),
            np.append(others.first[:-1], self.first + others.first[-1]),
            np.append(others.part, self.part),
            np.append(others.weight, self.weight),
            self.unit,
        )
        features = np.unique(both.keys, return_index=True)[1]
        return both.picked(features[np.diff(both.first)[features] > 0])


class Sharing(NamedTuple):
    """For each run of lanes, the shared parts that some of its tags have."""

    first: Ints
    place: Ints  # of the part in a tally
    members: Scores  # 1 in the lanes of the tags that have it
    part_count: int


class WeightTable(NamedTuple):
    """A feature's key leads to its row of `cells`, which starts at an even index.

    A short row is a count, a gap, and pairs of a place in the tally and a weight, four by four.
    A long one is spelled out as a weight for every tag, and its key leads one cell further.
    """

    rows: Keys
    cells: Scores
    sharing: Sharing
    padding: Scores  # 0 at each tag, and the lowest score in the lanes past the last
    lane_of_tag: Ints  # and then the place in a tally of each shared part
    tag_of_lane: Ints  # ABSENT past the last
    tag_count: int
    unit: float

    @property
    def width(self) -> int:
        return len(self.padding)

    def tallies(self, count: int) -> Scores:
        return aligned_zeros(count, self.width + padded(self.sharing.part_count))


def lay_out(weights: Weights, parts: Parts, order: Ints) -> WeightTable:
    """Return the table of those weights. `order` has the tag of each lane, unless it is empty."""
    tag_count = len(parts.first) - 1
    width = padded(tag_count)
    tag_of_lane = np.full(width, ABSENT, np.int32)
    tag_of_lane[:tag_count] = order if len(order) else np.arange(tag_count)
    lanes = np.arange(width - tag_count, width - tag_count + parts.total, dtype=np.int32)
    lanes[tag_of_lane[:tag_count]] = np.arange(tag_count)

    counts = np.diff(weights.first)
    is_long = counts > 2 + width // 16
    short_starts = offsets_of(np.where(is_long, 0, 2 + 8 * ((counts + 3) // 4)))
    long_starts = offsets_of(is_long * width)
    starts = np.where(is_long, long_starts[:-1], long_starts[-1] + short_starts[:-1])
    table = WeightTable(
        key_table(weights.keys, starts + is_long, room=len(starts)),
        aligned_zeros(1, long_starts[-1] + short_starts[-1])[0],
        _sharing_of(parts, lanes),
        np.where(tag_of_lane == ABSENT, LOWEST, 0).astype(np.int16),
        lanes,
        tag_of_lane,
        tag_count,
        weights.unit,
    )
    _fill_cells(table, weights, starts, is_long, table.tallies(1)[0])
    return table


def _sharing_of(parts: Parts, lane_of_tag: Ints) -> Sharing:
    tag_count = len(parts.first) - 1
    width, part_count = padded(tag_count), parts.total - tag_count
    members = np.zeros((width, part_count), np.int16)
    tags, shared = np.repeat(np.arange(tag_count), np.diff(parts.first)), parts.part >= tag_count
    members[lane_of_tag[tags[shared]], parts.part[shared] - tag_count] = 1
    by_run = members.reshape(width // LANES, LANES, part_count).transpose(0, 2, 1)
    used = by_run.any(axis=2)
    places = (width + np.nonzero(used)[1]).astype(np.int32)
    first = offsets_of(np.count_nonzero(used, axis=1))
    lanes = aligned_zeros(len(places), LANES)
    lanes[:] = by_run[used]
    return Sharing(first, places, lanes, part_count)


@inner_kernel
def _fill_cells(
    table: WeightTable, weights: Weights, starts: Ints, spelled_out: Flags, tally: Scores
) -> None:
    width = len(table.padding)
    for feature in range(len(weights.keys)):
        row, first = starts[feature], weights.first[feature]
        count = weights.first[feature + 1] - first
        table.cells[row] = 0 if spelled_out[feature] else count
        for index in range(count):
            place = table.lane_of_tag[weights.part[first + index]]
            weight = weights.weight[first + index]
            if spelled_out[feature]:
                tally[place] = weight
            else:
                table.cells[row + 2 + 2 * index], table.cells[row + 3 + 2 * index] = place, weight
        if spelled_out[feature]:
            for lane in range(0, width, LANES):
                store(table.cells, row + lane, tag_scores(table, tally, lane))
            for lane in range(0, len(tally), LANES):
                store(tally, lane, repeated(0))


@subroutine
def add_short_row(table: WeightTable, row: int, tallies: Scores, tally: int) -> None:
    cells, into = table.cells, np.uint64(tally)
    for first in range(row + 2, row + 2 + 2 * cells[np.uint64(row)], 8):
        for offset in range(0, 8, 2):
            pair = np.uint64(first + offset)
            tallies[into, np.uint16(cells[pair])] += cells[pair + np.uint64(1)]


@subroutine
def tag_scores(table: WeightTable, tally: Scores, lane: int) -> Lanes:
    """The whole scores of the run of tags that starts at `lane`, with their shared parts."""
    sharing, total = table.sharing, load(tally, lane)
    for index in range(sharing.first[lane // LANES], sharing.first[lane // LANES + 1]):
        score = repeated(tally[np.uint32(sharing.place[np.uint32(index)])])
        total = plus(total, times(score, load(sharing.members, index * LANES)))
    return total
