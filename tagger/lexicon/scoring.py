"""From the edges of a word graph to their weighted arcs, under the linear lexicon.

sum_common_forms   sums once what a frequent form brings to each place of a window
score_edges        gives each edge its arcs

The time goes in waiting for memory. So each step is taken for a whole block of edges, template by
template, and asks ahead for what the next step will read.
"""

from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, Ints
from tagchain.fst.compiled.jit import inner_kernel, subroutine
from tagchain.fst.compiled.lanes import (
    LANES,
    at_least,
    larger,
    largest,
    load,
    plus,
    repeated,
    store,
    trailing_zeros,
)
from tagchain.fst.compiled.prefetch import prefetch
from tagchain.fst.lattice import Lattices, Pruning, offer_arc

from ..core.hashing import ABSENT, Key, Keys, home_slot, look_up
from ..segmentation.words.word_graph import NO_FORM, PLACES, READING
from .restriction import ANY_TAG, Restriction
from .templates import JOINT_GROUP, READING_GROUP, Templates, feature_keys
from .weight_table import (
    LOWEST,
    Scores,
    WeightTable,
    add_long_row,
    add_short_row,
    clear,
    move_tally,
    spread_shared_parts,
)

LARGEST_BLOCK = 256
_UNSETTLED, _SURE = -1, -2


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
    has_rare_form: Flags  # for each edge: whether its window has
    outcomes: Ints  # for each edge: its only tag, _SURE with several, or _UNSETTLED
    scores: Scores  # of the edge at hand

    @classmethod
    def of(
        cls, templates: Templates, weights: WeightTable, attributes: Keys, edges: int
    ) -> "Accumulator":
        size = min(LARGEST_BLOCK, edges + 1)
        windows, owners = np.empty((size, len(PLACES)), np.int32), np.empty(size, np.int32)
        keys, found = np.empty((2, size), Key), np.empty((4, size + 1), np.int32)
        tallies, bonuses = weights.tallies(size), np.empty(size, np.int16)
        by_edge = np.zeros(size, np.bool_), np.empty(size, np.int32)
        block = tallies, bonuses, windows, owners, keys, found, *by_edge
        return cls(templates, weights, attributes, *block, np.empty(weights.width, np.int16))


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


class CommonForms(NamedTuple):
    """What a batch's commonest forms bring to each place of a window is summed only once."""

    forms: Ints
    slot: Ints  # for each form of the batch: its index in `forms`, or else the last slot
    scores: Scores  # for each slot, place and tag; those of the last slot are 0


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
    weights, outcomes, bonuses = accumulator.weights, accumulator.outcomes, accumulator.bonuses
    for first in range(0, len(windows), len(bonuses)):
        block = windows[first : first + len(bonuses)]
        _score_readings(accumulator, block)
        for place in range(READING):
            _add_rare_forms(accumulator, common, block, place)
        size = 0
        for index in range(len(block)):
            is_free = restriction.of_edge[first + index] == ANY_TAG
            outcomes[index] = _score_words(accumulator, common, block, index, pruning, is_free)
            if outcomes[index] == _UNSETTLED:
                size = _enlist(accumulator, size, block, index)
        add_group(accumulator, JOINT_GROUP, size)
        for index in range(len(block)):
            edge, tally, bonus = first + index, accumulator.tallies[index], bonuses[index]
            lattices.first_arc[edge + 1] = lattices.first_arc[edge]
            if outcomes[index] >= 0:
                offer_arc(lattices, edge, outcomes[index], -bonus * weights.unit, 1)
                continue
            if outcomes[index] == _UNSETTLED:
                spread_shared_parts(weights, tally)
            scores = tally[: len(weights.padding)]
            _add_arcs(lattices, edge, scores, restriction, pruning, bonus, weights.unit)
            clear(tally, 0)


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
        if slot == len(common.forms):
            accumulator.has_rare_form[index] = True
            size = _enlist(accumulator, size, block, index)
    add_group(accumulator, place, size)


@subroutine
def _score_words(
    accumulator: Accumulator,
    common: CommonForms,
    block: Ints,
    index: int,
    pruning: Pruning,
    is_free: bool,
) -> int:
    """Sum what each word of an edge's window says by itself, and return the edge's outcome.

    Its tally is left with the sums, or else clear if only one tag is left.
    """
    weights, tally, scores = accumulator.weights, accumulator.tallies[index], accumulator.scores
    has_rare_form, accumulator.has_rare_form[index] = accumulator.has_rare_form[index], False
    if has_rare_form:
        spread_shared_parts(weights, tally)
    top, width = repeated(LOWEST), len(scores)
    for lane in range(0, width, LANES):
        total = load(weights.padding, lane)
        if has_rare_form:
            total = plus(total, load(tally, lane))
        for place in range(READING):
            row = common.slot[block[index, place]] * READING + place
            total = plus(total, load(common.scores, row * width + lane))
        store(scores, lane, total)
        top = larger(top, total)
    if has_rare_form:
        clear(tally, 0)
    best, outcome = largest(top), _UNSETTLED
    if is_free and _only_tag(scores, _floor(best, pruning.sure_margin / weights.unit)) >= 0:
        only = _only_tag(scores, _floor(best, pruning.margin / weights.unit))
        if only >= 0:
            return only
        outcome = _SURE
    for lane in range(0, width, LANES):
        store(tally, lane, load(scores, lane))
    return outcome


@subroutine
def _enlist(accumulator: Accumulator, size: int, block: Ints, index: int) -> int:
    accumulator.owners[size] = index
    for place in range(block.shape[1]):
        accumulator.windows[size, place] = block[index, place]
    return size + 1


@subroutine
def _floor(best: int, margin: float) -> int:
    return int(max(LOWEST, best - margin))


@subroutine
def _only_tag(scores: Scores, floor: int) -> int:
    """The tag that reaches the floor, or ABSENT if several do."""
    count = tag = 0
    for lane in range(0, len(scores), LANES):
        near = at_least(load(scores, lane), repeated(floor))
        count += (near != 0) + (near & (near - 1) != 0)
        tag = lane + trailing_zeros(near) if near else tag
    return tag if count == 1 else ABSENT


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
    top = repeated(LOWEST)
    for lane in range(0, len(scores), LANES):
        top = larger(top, load(scores, lane))
    best = best_allowed = largest(top)
    if restriction.of_edge[edge] != ANY_TAG:
        best_allowed = LOWEST
        for tag in range(len(allowed)):
            best_allowed = max(best_allowed, scores[tag]) if allowed[tag] else best_allowed
    floor = repeated(_floor(best_allowed, pruning.margin / unit))
    for lane in range(0, len(allowed), LANES):
        near = at_least(load(scores, lane), floor)
        while near:
            tag, near = lane + trailing_zeros(near), near & (near - 1)
            if tag < len(allowed) and allowed[tag]:
                offer_arc(lattices, edge, tag, (best - bonus - scores[tag]) * unit, pruning.width)
