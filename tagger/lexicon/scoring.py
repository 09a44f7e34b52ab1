"""From the edges of a word graph to their weighted arcs, under the linear lexicon.

Scoring narrows in three steps. A form's own features choose its candidate tags, once. Its
neighbours' features then score those candidates, and only if the best has no clear lead are the
features that join several words looked up. Tags are summed in runs of LANES, and a step passes
over the runs that hold no tag which is still in question.

The time goes in waiting for memory. So each step is taken for a whole block of edges, template by
template, and asks ahead for what the next step will read.
"""

from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints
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
from ..segmentation.words.word_graph import NO_FORM, OWN, PLACES, READING
from .restriction import ANY_TAG, Restriction
from .templates import JOINT_GROUP, READING_GROUP, Templates, feature_keys
from .weight_table import LOWEST, Scores, WeightTable, add_short_row, tag_scores

CANDIDATE_MARGIN = 5.5
"""A tag that a form's own features put further behind than this is no candidate for it."""
_JOINT_REACH = 1.0
"""Joint features weigh the tags that are at most this far outside the margin of the lattice."""
_BLOCK = 256
_SUMS_BYTES = 32 << 20
_UNSUMMED = 0  # the row of a form that has none; its runs are all the runs
_UNSETTLED = -2


class FormSums(NamedTuple):
    """What each form brings to each place of a window, summed when it is first needed.

    When the rows run out they are all forgotten, so memory does not grow with the text.
    """

    attributes: Keys  # a column for each form
    row: Ints  # for each form and place
    scores: Scores  # for each row and tag
    runs: Scores  # for a row of the place OWN: how many runs have candidates, and their first tags
    only_tag: Ints  # for such a row: its one candidate, or ABSENT if it has several
    next_row: Ints  # one number

    @classmethod
    def empty(cls, attributes: Keys, width: int) -> "FormSums":
        rows = max(_SUMS_BYTES // (2 * width), 2 * READING * _BLOCK)
        runs = np.empty((rows, 1 + width // LANES), np.int16)
        runs[_UNSUMMED] = width // LANES, *range(0, width, LANES)
        row = np.zeros((attributes.shape[1], READING), np.int32)
        scores, only_tag = np.empty((rows, width), np.int16), np.empty(rows, np.int32)
        return cls(attributes, row, scores, runs, only_tag, np.ones(1, np.int32))


class Block(NamedTuple):
    """Room to score one block of edges. Those whose features are being summed are *listed*."""

    windows: Ints  # of each edge
    scores: Scores  # for each edge and tag
    runs: Scores  # for each edge, laid out as in FormSums
    outcomes: Ints  # for each edge: its only tag, ABSENT if it has several, or _UNSETTLED
    bonuses: Ints  # the score of each edge's reading
    listed: Ints
    listed_windows: Ints
    tallies: Scores  # for each listed edge; all zero between the steps
    keys: Keys  # and a spare row
    found: Ints  # for long rows and for short ones: the row, and its tally

    @classmethod
    def empty(cls, weights: WeightTable) -> "Block":
        windows, listed_windows = np.empty((2, _BLOCK, len(PLACES)), np.int32)
        scores = np.empty((_BLOCK, weights.width), np.int16)
        runs = np.empty((_BLOCK, 1 + weights.width // LANES), np.int16)
        outcomes, bonuses, listed = np.empty((3, _BLOCK), np.int32)
        look_ups = np.empty((2, _BLOCK), Key), np.empty((4, _BLOCK + 1), np.int32)
        of_listed = listed, listed_windows, weights.tallies(_BLOCK)
        return cls(windows, scores, runs, outcomes, bonuses, *of_listed, *look_ups)


@inner_kernel
def score_edges(
    templates: Templates,
    weights: WeightTable,
    sums: FormSums,
    block: Block,
    numbers: Ints,
    windows: Ints,
    restriction: Restriction,
    pruning: Pruning,
    lattices: Lattices,
) -> None:
    """Add each edge's arcs to `lattices`. `numbers` gives each form's column in `sums`.

    An arc costs what its tag scores below the edge's best, less the score of its reading.
    """
    for first in range(0, len(windows), _BLOCK):
        size = min(_BLOCK, len(windows) - first)
        if sums.next_row[0] + READING * size > len(sums.scores):
            sums.next_row[0] = 1
            for form in range(len(sums.row)):
                for place in range(READING):
                    sums.row[form, place] = _UNSUMMED
        for edge in range(size):
            for place in range(len(PLACES)):
                block.windows[edge, place] = numbers[windows[first + edge, place]]
            block.outcomes[edge], block.bonuses[edge] = _UNSETTLED, 0
        # The word's own place comes first, then those of its neighbours, then the other groups.
        for step in range(READING_GROUP + 1):
            group = (step + OWN) % READING if step < READING else step
            count = 0
            for edge in range(size):
                if group == READING_GROUP:
                    is_listed = windows[first + edge, READING] != NO_FORM
                elif block.outcomes[edge] != _UNSETTLED:
                    continue
                elif group == JOINT_GROUP:
                    best = _sum_words(block, edge, sums)
                    if restriction.of_edge[first + edge] == ANY_TAG:
                        _settle(block, edge, best, pruning, weights.unit)
                    is_listed = block.outcomes[edge] == _UNSETTLED
                else:
                    is_listed = _claim_row(block, edge, sums, group)
                if is_listed:
                    block.listed[count] = edge
                    for place in range(len(PLACES)):
                        block.listed_windows[count, place] = block.windows[edge, place]
                    count += 1
            if count:
                _tally_group(templates, group, weights, sums, block, count)
            for index in range(count):
                _use_tally(weights, sums, block, index, group)
            for edge in range(size if group == OWN else 0):
                is_free = restriction.of_edge[first + edge] == ANY_TAG
                _take_candidates(block, edge, sums, is_free and pruning.margin < CANDIDATE_MARGIN)
        for edge in range(size):
            _add_arcs(lattices, first + edge, block, edge, restriction, pruning, weights.unit)


@subroutine
def _claim_row(block: Block, edge: int, sums: FormSums, place: int) -> bool:
    """Give the form at a place of the window a row if it has none, and say whether it had none."""
    form = np.uint32(block.windows[edge, place])
    row = sums.row[form, place]
    if row == _UNSUMMED:
        sums.row[form, place] = sums.next_row[0]
        sums.next_row[0] += 1
    elif place != OWN:
        for run in range(1, block.runs[edge, 0] + 1):
            prefetch(sums.scores, row * sums.scores.shape[1] + block.runs[edge, run])
    return bool(row == _UNSUMMED)


@subroutine
def _tally_group(
    templates: Templates, group: int, weights: WeightTable, sums: FormSums, block: Block, count: int
) -> None:
    """Add the weights of a group's features in each listed window to its tally."""
    keys, found, tallies = block.keys[0], block.found, block.tallies
    windows, every_run = block.listed_windows[:count], sums.runs[_UNSUMMED]
    for template in range(templates.first_of_group[group], templates.first_of_group[group + 1]):
        feature_keys(templates, template, sums.attributes, windows, keys, block.keys[1])
        for index in range(count):
            prefetch(weights.rows, home_slot(weights.rows, keys[index]))
        long = short = 0
        for index in range(count):
            row = look_up(weights.rows, keys[index])
            prefetch(weights.cells, row)
            found[0, np.uint64(long)] = found[2, np.uint64(short)] = row
            found[1, np.uint64(long)] = found[3, np.uint64(short)] = index
            long += (row != ABSENT) & row
            short += ~row & 1
        for index in range(long):
            row, owner = found[0, index] - 1, found[1, index]
            runs = block.runs[block.listed[owner]] if group == JOINT_GROUP else every_run
            for run in range(1, runs[0] + 1):
                at = owner * tallies.shape[1] + runs[run]
                store(tallies, at, plus(load(tallies, at), load(weights.cells, row + runs[run])))
        for index in range(short):
            add_short_row(weights, found[2, index], tallies, found[3, index])


@subroutine
def _use_tally(weights: WeightTable, sums: FormSums, block: Block, index: int, group: int) -> None:
    """Move a listed edge's tally to where its group's scores go, and leave it clear."""
    edge, tally = block.listed[index], block.tallies[index]
    if group == READING_GROUP:
        # A reading's features weigh the first tag only, which stands for the whole edge.
        block.bonuses[edge] = tally[0]
    elif group == JOINT_GROUP:
        scores = block.scores[edge]
        for run in range(1, block.runs[edge, 0] + 1):
            lane = block.runs[edge, run]
            store(scores, lane, plus(load(scores, lane), tag_scores(weights, tally, lane)))
    else:
        row = sums.row[block.windows[edge, group], group]
        scores = sums.scores[row]
        for lane in range(0, len(scores), LANES):
            padding = load(weights.padding, lane) if group == OWN else repeated(0)
            store(scores, lane, plus(padding, tag_scores(weights, tally, lane)))
        if group == OWN:
            floor = _best(scores, sums.runs[_UNSUMMED]) - CANDIDATE_MARGIN / weights.unit
            sums.only_tag[row] = _narrow(scores, floor, sums.runs[_UNSUMMED], sums.runs[row])
    for lane in range(0, len(tally), LANES):
        store(tally, lane, repeated(0))


@subroutine
def _take_candidates(block: Block, edge: int, sums: FormSums, is_narrowed: bool) -> None:
    row = sums.row[block.windows[edge, OWN], OWN] if is_narrowed else _UNSUMMED
    if is_narrowed and sums.only_tag[row] != ABSENT:
        block.outcomes[edge] = sums.only_tag[row]
    else:
        for run in range(sums.runs[row, 0] + 1):
            block.runs[edge, run] = sums.runs[row, run]


@subroutine
def _sum_words(block: Block, edge: int, sums: FormSums) -> int:
    """Sum what each word of an edge's window says by itself, and return the best score."""
    width, window, top = sums.scores.shape[1], block.windows[edge], repeated(LOWEST)
    for run in range(1, block.runs[edge, 0] + 1):
        lane, total = block.runs[edge, run], repeated(0)
        for place in range(READING):
            row = sums.row[np.uint32(window[place]), place]
            total = plus(total, load(sums.scores, row * width + lane))
        store(block.scores, edge * width + lane, total)
        top = larger(top, total)
    return largest(top)


@subroutine
def _settle(block: Block, edge: int, best: int, pruning: Pruning, unit: float) -> None:
    """Settle an edge whose best tag has a clear lead, and drop the runs that are too far behind."""
    scores, runs = block.scores[edge], block.runs[edge]
    floor = repeated(_score(best - pruning.sure_margin / unit))
    count = 0
    for run in range(1, runs[0] + 1):
        count += _up_to_two(at_least(load(scores, runs[run]), floor))
    margin = pruning.margin + (_JOINT_REACH if count > 1 else 0)
    only = _narrow(scores, best - margin / unit, runs, runs)
    block.outcomes[edge] = only if count == 1 else _UNSETTLED


@subroutine
def _narrow(scores: Scores, least: float, runs: Scores, kept: Scores) -> int:
    """Keep the runs that have a score of at least `least`. Returns the only such tag, or ABSENT."""
    floor, size, count, tag = repeated(_score(least)), 0, 0, 0
    for run in range(1, runs[0] + 1):
        lane = runs[run]
        near = at_least(load(scores, lane), floor)
        kept[size + 1] = lane
        size += near != 0
        count += _up_to_two(near)
        tag = lane + trailing_zeros(near) if near else tag
    kept[0] = size
    return tag if count == 1 else ABSENT


@subroutine
def _up_to_two(bits: int) -> int:
    return (bits != 0) + (bits & (bits - 1) != 0)


@subroutine
def _score(value: float) -> int:
    return int(max(LOWEST, value))


@subroutine
def _best(scores: Scores, runs: Scores) -> int:
    top = repeated(LOWEST)
    for run in range(1, runs[0] + 1):
        top = larger(top, load(scores, runs[run]))
    return largest(top)


@subroutine
def _add_arcs(
    lattices: Lattices,
    edge: int,
    block: Block,
    index: int,
    restriction: Restriction,
    pruning: Pruning,
    unit: float,
) -> None:
    """Give an edge of the lattices the arcs of the block's edge at `index`."""
    arc, bonus = lattices.first_arc[edge], block.bonuses[index]
    if block.outcomes[index] >= 0:
        lattices.label[arc], lattices.cost[arc] = block.outcomes[index], -bonus * unit
        lattices.first_arc[edge + 1] = arc + 1
        return
    lattices.first_arc[edge + 1] = arc
    scores, runs = block.scores[index], block.runs[index]
    allowed = restriction.allowed[restriction.of_edge[edge]]
    best = best_allowed = _best(scores, runs)
    if restriction.of_edge[edge] != ANY_TAG:
        best_allowed = LOWEST
        for tag in range(len(allowed)):
            best_allowed = max(best_allowed, scores[tag]) if allowed[tag] else best_allowed
    floor = repeated(_score(best_allowed - pruning.margin / unit))
    for run in range(1, runs[0] + 1):
        near = at_least(load(scores, runs[run]), floor)
        while near:
            tag, near = runs[run] + trailing_zeros(near), near & (near - 1)
            if tag < len(allowed) and allowed[tag]:
                offer_arc(lattices, edge, tag, (best - bonus - scores[tag]) * unit, pruning.width)
