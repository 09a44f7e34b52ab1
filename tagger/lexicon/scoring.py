"""From the edges of a word graph to their weighted arcs, under the linear lexicon.

sum_common_forms   sums once what a frequent form brings to each place of a window
score_edges        gives each edge its arcs

The time goes in waiting for memory. So each step is taken for a whole block of edges, template by
template, and asks ahead for what the next step will read.
"""

from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints
from tagchain.fst.compiled.jit import inner_kernel, subroutine
from tagchain.fst.compiled.lanes import (
    LANES,
    add_lanes,
    lanes_at_least,
    max_of_lanes,
    trailing_zeros,
)
from tagchain.fst.compiled.prefetch import prefetch
from tagchain.fst.lattice import Lattices, Pruning, offer_arc

from ..core.hashing import ABSENT, Key, Keys, home_slot, look_up
from ..segmentation.word_graph import NO_FORM, PLACES, READING
from .restriction import ANY_TAG, Restriction
from .templates import JOINT_GROUP, READING_GROUP, Templates, feature_keys
from .weight_table import (
    Scores,
    WeightTable,
    add_long_row,
    add_short_row,
    move_tally,
    spread_shared_parts,
)

LARGEST_BLOCK = 512


class Accumulator(NamedTuple):
    """A model's weights, a batch's attributes, and room for one block."""

    templates: Templates
    weights: WeightTable
    attributes: Keys
    tallies: Scores
    bonuses: Scores  # the score of each edge's reading
    windows: Ints  # those to be summed
    owners: Ints  # the tally of each of them
    keys: Keys  # and a spare row
    found: Ints  # for long rows and for short ones: the row, and its tally

    @classmethod
    def of(
        cls, templates: Templates, weights: WeightTable, attributes: Keys, edges: int
    ) -> "Accumulator":
        size = min(LARGEST_BLOCK, edges + 1)
        windows, owners = np.empty((size, len(PLACES)), np.int32), np.empty(size, np.int32)
        keys, found = np.empty((2, size), Key), np.empty((4, size + 1), np.int32)
        tallies, bonuses = weights.tallies(size), np.empty(size, np.int16)
        return cls(templates, weights, attributes, tallies, bonuses, windows, owners, keys, found)


@inner_kernel
def add_group(accumulator: Accumulator, group: int, size: int) -> None:
    """Add the group's weights in the first `size` windows to their owners' tallies."""
    templates, weights, found = accumulator.templates, accumulator.weights, accumulator.found
    keys, spare = accumulator.keys[0], accumulator.keys[1]
    for template in range(templates.first_of_group[group], templates.first_of_group[group + 1]):
        feature_keys(
            templates, template, accumulator.attributes, accumulator.windows[:size], keys, spare
        )
        for index in range(size):
            prefetch(weights.rows, home_slot(weights.rows, keys[index]))
        long = short = 0
        for index in range(size):
            row = look_up(weights.rows, keys[index])
            prefetch(weights.cells, row)
            prefetch(weights.cells, row + 30)
            found[0, np.uint64(long)] = found[2, np.uint64(short)] = row
            found[1, np.uint64(long)] = found[3, np.uint64(short)] = accumulator.owners[index]
            long += (row != ABSENT) & row
            short += ~row & 1
        for index in range(long):
            add_long_row(weights, found[0, index], accumulator.tallies, found[1, index])
        for index in range(short):
            add_short_row(weights, found[2, index], accumulator.tallies, found[3, index])


_LOWEST = np.iinfo(np.int16).min


class CommonForms(NamedTuple):
    """What a batch's commonest forms bring to each place of a window is summed only once."""

    forms: Ints
    slot: Ints  # for each form of the batch: its index in `forms`, or ABSENT
    scores: Scores  # for each slot, place and tag


@inner_kernel
def score_edges(
    accumulator: Accumulator,
    common: CommonForms,
    windows: Ints,
    restriction: Restriction,
    pruning: Pruning,
    lattices: Lattices,
) -> None:
    """An arc costs what its tag scores below the edge's best, less the score of its reading.

    A word whose single-word features leave no doubt is spared the others.
    """
    weights, width = accumulator.weights, common.scores.shape[2]
    bonuses = accumulator.bonuses
    for first in range(0, len(windows), len(bonuses)):
        block = windows[first : first + len(bonuses)]
        _score_readings(accumulator, block)
        for place in range(READING):
            _add_rare_forms(accumulator, common, block, place)
        size = 0
        for index in range(len(block)):
            tally = accumulator.tallies[index]
            _add_common_forms(tally, common, block[index])
            spread_shared_parts(weights, tally)
            restricted = restriction.of_edge[first + index] != ANY_TAG
            if (
                restricted
                or _contenders(tally[:width], weights.tag_count, pruning.sure_margin / weights.unit)
                > 1
            ):
                size = _enlist(accumulator, size, block, index)
        add_group(accumulator, JOINT_GROUP, size)
        for index in range(len(block)):
            tally = accumulator.tallies[index]
            spread_shared_parts(weights, tally)
            _add_arcs(
                lattices,
                first + index,
                tally[:width],
                restriction,
                pruning,
                bonuses[index],
                weights.unit,
            )
            for lane in range(0, width, LANES):
                add_lanes(tally, lane, tally, lane, -1)


@inner_kernel
def sum_common_forms(accumulator: Accumulator, common: CommonForms) -> None:
    for first in range(0, len(common.forms), len(accumulator.tallies)):
        size = min(len(accumulator.tallies), len(common.forms) - first)
        for place in range(READING):
            for index in range(size):
                accumulator.windows[index, place] = common.forms[first + index]
                accumulator.owners[index] = index
            add_group(accumulator, place, size)
            for index in range(size):
                move_tally(
                    accumulator.weights,
                    accumulator.tallies[index],
                    common.scores[first + index, place],
                    0,
                )


@subroutine
def _score_readings(accumulator: Accumulator, block: Ints) -> None:
    """A reading's features weigh the first tag only, which stands for the whole edge."""
    size = 0
    for index in range(len(block)):
        if block[index, READING] != NO_FORM:
            size = _enlist(accumulator, size, block, index)
    add_group(accumulator, READING_GROUP, size)
    for index in range(len(block)):
        accumulator.bonuses[index], accumulator.tallies[index, 0] = accumulator.tallies[index, 0], 0


@subroutine
def _add_rare_forms(accumulator: Accumulator, common: CommonForms, block: Ints, place: int) -> None:
    size, width = 0, common.scores.shape[2]
    for index in range(len(block)):
        slot = common.slot[block[index, place]]
        prefetch(common.scores, (slot * READING + place) * width)
        if slot == ABSENT:
            size = _enlist(accumulator, size, block, index)
    add_group(accumulator, place, size)


@subroutine
def _add_common_forms(tally: Scores, common: CommonForms, window: Ints) -> None:
    width = common.scores.shape[2]
    for place in range(READING):
        slot = common.slot[window[place]]
        if slot != ABSENT:
            start = (slot * READING + place) * width
            for lane in range(0, width, LANES):
                add_lanes(tally, lane, common.scores, start + lane, 1)


@subroutine
def _enlist(accumulator: Accumulator, size: int, block: Ints, index: int) -> int:
    accumulator.owners[size] = index
    for place in range(block.shape[1]):
        accumulator.windows[size, place] = block[index, place]
    return size + 1


@subroutine
def _best(scores: Scores, tag_count: int) -> int:
    best = _LOWEST
    for lane in range(0, tag_count, LANES):
        best = max(best, max_of_lanes(scores, lane, tag_count))
    return best


@subroutine
def _floor(best: int, margin: float) -> int:
    return int(max(_LOWEST, best - margin))


@subroutine
def _contenders(scores: Scores, tag_count: int, margin: float) -> int:
    """How many tags are within the margin, counting no further than two in a lane."""
    floor, count = _floor(_best(scores, tag_count), margin), 0
    for lane in range(0, tag_count, LANES):
        near = lanes_at_least(scores, lane, tag_count, floor)
        count += (near != 0) + (near & (near - 1) != 0)
    return count


@subroutine
def _add_arcs(
    lattices: Lattices,
    edge: int,
    scores: Scores,
    restriction: Restriction,
    pruning: Pruning,
    bonus: int,
    unit: float,
) -> None:
    allowed = restriction.allowed[restriction.of_edge[edge]]
    best = best_allowed = _best(scores, len(allowed))
    if restriction.of_edge[edge] != ANY_TAG:
        best_allowed = _LOWEST
        for tag in range(len(allowed)):
            best_allowed = max(best_allowed, scores[tag]) if allowed[tag] else best_allowed
    floor = _floor(best_allowed, pruning.margin / unit)
    lattices.first_arc[edge + 1] = lattices.first_arc[edge]
    for lane in range(0, len(allowed), LANES):
        near = lanes_at_least(scores, lane, len(allowed), floor)
        while near:
            tag, near = lane + trailing_zeros(near), near & (near - 1)
            if allowed[tag]:
                offer_arc(lattices, edge, tag, (best - bonus - scores[tag]) * unit, pruning.width)
