"""From the edges of a word graph to their weighted arcs, under the linear lexicon."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from tagchain.fst.arrays import Ints
from tagchain.fst.jit import inner_kernel, subroutine
from tagchain.fst.lattice import Lattices, Pruning, offer_arc
from tagchain.fst.prefetch import prefetch
from tagchain.lexicon.hashing import ABSENT
from tagchain.lexicon.lanes import LANES, add_lanes, lanes_at_least, max_of_lanes
from tagchain.lexicon.summing import Summer, add_group
from tagchain.lexicon.templates import JOINT_GROUP, READING, READING_GROUP
from tagchain.lexicon.weight_table import UNIT, Scores, move_tally, spread_shared_parts
from tagchain.lexicon.word_graph import ANY_TAG, NO_FORM, Restriction

_LOWEST = np.iinfo(np.int16).min


class CommonForms(NamedTuple):
    """What a batch's commonest forms bring to each place of a window is summed only once."""

    forms: Ints
    slot: Ints  # for each form of the batch: its index in `forms`, or ABSENT
    scores: Scores  # for each slot, place and tag


@inner_kernel
def score_edges(
    summer: Summer,
    common: CommonForms,
    windows: Ints,
    restriction: Restriction,
    pruning: Pruning,
    lattices: Lattices,
) -> None:
    """An arc costs what its tag scores below the edge's best, less the score of its reading.

    A word whose single-word features leave no doubt is spared the others.
    """
    weights, width = summer.weights, common.scores.shape[2]
    bonuses = summer.bonuses
    for first in range(0, len(windows), len(bonuses)):
        block = windows[first : first + len(bonuses)]
        _score_readings(summer, block)
        for place in range(READING):
            _add_rare_forms(summer, common, block, place)
        size = 0
        for index in range(len(block)):
            tally = summer.tallies[index]
            _add_common_forms(tally, common, block[index])
            spread_shared_parts(weights, tally)
            restricted = restriction.of_edge[first + index] != ANY_TAG
            if restricted or _contenders(tally[:width], weights.tag_count, pruning.doubt) > 1:
                size = _enlist(summer, size, block, index)
        add_group(summer, JOINT_GROUP, size)
        for index in range(len(block)):
            tally = summer.tallies[index]
            spread_shared_parts(weights, tally)
            _add_arcs(lattices, first + index, tally[:width], restriction, pruning, bonuses[index])
            for lane in range(0, width, LANES):
                add_lanes(tally, lane, tally, lane, -1)


@inner_kernel
def sum_common_forms(summer: Summer, common: CommonForms) -> None:
    for first in range(0, len(common.forms), len(summer.tallies)):
        size = min(len(summer.tallies), len(common.forms) - first)
        for place in range(READING):
            for index in range(size):
                summer.windows[index, place] = common.forms[first + index]
                summer.owners[index] = index
            add_group(summer, place, size)
            for index in range(size):
                move_tally(
                    summer.weights, summer.tallies[index], common.scores[first + index, place], 0
                )


@subroutine
def _score_readings(summer: Summer, block: Ints) -> None:
    """A reading's features weigh the first tag only, which stands for the whole edge."""
    size = 0
    for index in range(len(block)):
        if block[index, READING] != NO_FORM:
            size = _enlist(summer, size, block, index)
    add_group(summer, READING_GROUP, size)
    for index in range(len(block)):
        summer.bonuses[index], summer.tallies[index, 0] = summer.tallies[index, 0], 0


@subroutine
def _add_rare_forms(summer: Summer, common: CommonForms, block: Ints, place: int) -> None:
    size, width = 0, common.scores.shape[2]
    for index in range(len(block)):
        slot = common.slot[block[index, place]]
        prefetch(common.scores, (slot * READING + place) * width)
        if slot == ABSENT:
            size = _enlist(summer, size, block, index)
    add_group(summer, place, size)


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
def _enlist(summer: Summer, size: int, block: Ints, index: int) -> int:
    summer.owners[size] = index
    for place in range(block.shape[1]):
        summer.windows[size, place] = block[index, place]
    return size + 1


@subroutine
def _best(scores: Scores, tag_count: int) -> int:
    best = _LOWEST
    for lane in range(0, tag_count, LANES):
        best = max(best, max_of_lanes(scores, lane, tag_count))
    return best


@subroutine
def _floor(best: int, margin: float) -> int:
    return int(max(_LOWEST, best - margin / UNIT))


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
) -> None:
    allowed = restriction.allowed[restriction.of_edge[edge]]
    best = best_allowed = _best(scores, len(allowed))
    if restriction.of_edge[edge] != ANY_TAG:
        best_allowed = _LOWEST
        for tag in range(len(allowed)):
            best_allowed = max(best_allowed, scores[tag]) if allowed[tag] else best_allowed
    floor = _floor(best_allowed, pruning.margin)
    lattices.first_arc[edge + 1] = lattices.first_arc[edge]
    for lane in range(0, len(allowed), LANES):
        near = lanes_at_least(scores, lane, len(allowed), floor)
        while near:
            tag, near = lane + trailing_zeros(near), near & (near - 1)
            if allowed[tag]:
                offer_arc(lattices, edge, tag, (best - bonus - scores[tag]) * UNIT, pruning.width)
