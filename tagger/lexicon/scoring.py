"""From the edges of a word graph to their weighted arcs, under the linear lexicon.

Scoring narrows in three steps. A form's candidate tags are chosen once, and a form with only one
needs nothing more. Its neighbours' features then score those candidates, and only if the best has
no clear lead are the features that join several words looked up. Tags are summed in runs of LANES,
and a step passes over the runs that hold no candidate.

The time goes in waiting for memory. So each step is taken for a whole block of edges, template by
template, and asks ahead for what the next step will read.
"""

from collections.abc import Callable
from typing import NamedTuple, cast

import numpy as np

from tagchain.fst.arrays import Ints
from tagchain.fst.compiled.jit import inner_kernel, subroutine
from tagchain.fst.compiled.lanes import (
    LANES,
    Lanes,
    aligned_zeros,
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
from .attributes import NAMES
from .candidates import CandidateTable, choose_candidates, has_candidates
from .restriction import ANY_TAG, Restriction
from .templates import JOINT_GROUP, READING_GROUP, Templates, feature_keys
from .weight_table import LOWEST, Scores, WeightTable, add_short_row, tag_scores

_BLOCK = 512
_LINES = 1 << 20
_UNSUMMED, _FIRST_LINE = 0, 1
_GROUPS = READING_GROUP + 1
_NO_MARGIN = 1 << 20
_index = cast(Callable[[int], int], np.uint64)  # spares the test for a negative index


class FormSums(NamedTuple):
    """What each form brings to each place of a window, summed when it is first needed.

    A line has the scores of one run of tags. When the lines run out they are all forgotten, so
    memory does not grow with the text.
    """

    attributes: Keys  # a column for each form
    # For each form, with its candidates and with every tag: the first of its consecutive lines,
    # or the complement of its only candidate.
    own: Ints
    beside: Ints  # for each run, form and place round a word: a line
    lines: Scores
    runs: Scores  # for each own line: its first lane, and how many lines are left of its form's
    next_line: Ints  # one number

    @classmethod
    def empty(cls, forms: int, width: int) -> "FormSums":
        lines = max(_LINES, 2 * READING * _BLOCK * width // LANES)
        return cls(
            np.empty((len(NAMES), forms), Key, "F"),
            np.zeros((forms, 2), np.int32),
            np.zeros((width // LANES, forms, READING - 1), np.int32),
            aligned_zeros(lines, LANES),
            np.empty((lines, 2), np.int16),
            np.full(1, _FIRST_LINE, np.int32),
        )


class Block(NamedTuple):
    """Room to score one block of edges."""

    windows: Ints  # of each edge
    is_wide: Ints  # for each edge: 1 if every tag is weighed, and not only the candidates
    own: Ints  # for each edge, as in FormSums
    scores: Scores  # for the first of each edge's runs, then for the second, and so on
    best: Ints  # the best score of each edge
    bonus: Ints  # the score of each edge's reading
    open_edges: Ints  # those with several candidates
    listed: Ints  # for each group of templates, the edges whose features are to be looked up
    listed_count: Ints
    listed_windows: Ints
    listed_runs: Scores  # for each listed edge: the number of its runs, and their first lanes
    tallies: Scores  # for each listed edge; all zero between the steps
    keys: Keys  # and a spare row
    found: Ints  # for long rows and for short ones: the row, and its tally

    @classmethod
    def empty(cls, weights: WeightTable) -> "Block":
        windows, listed_windows = np.empty((2, _BLOCK, len(PLACES)), np.int32)
        is_wide, own, best, bonus, open_edges = np.empty((5, _BLOCK + 1), np.int32)
        return cls(
            windows,
            is_wide,
            own,
            aligned_zeros(_BLOCK, weights.width).ravel(),
            best,
            bonus,
            open_edges,
            np.empty((_GROUPS, _BLOCK + 1), np.int32),
            np.zeros(_GROUPS, np.int32),
            listed_windows,
            np.zeros((_BLOCK, 1 + weights.width // LANES), np.int16),
            weights.tallies(_BLOCK),
            np.empty((2, _BLOCK), Key),
            np.empty((4, _BLOCK + 1), np.int32),
        )


@inner_kernel
def score_edges(
    templates: Templates,
    weights: WeightTable,
    candidates: CandidateTable,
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
    margin = int(min(pruning.margin / weights.unit, _NO_MARGIN))
    sure_margin = int(min(pruning.sure_margin / weights.unit, _NO_MARGIN))
    is_narrow = has_candidates(pruning)
    for first in range(0, len(windows), _BLOCK):
        size, opened = min(_BLOCK, len(windows) - first), 0
        if sums.next_line[0] + READING * size * len(sums.beside) > len(sums.lines):
            _forget(sums)
        for edge in range(size):
            at = _index(first + edge)
            for place in range(len(PLACES)):
                block.windows[edge, place] = numbers[windows[at, place]]
            block.bonus[edge] = 0
            block.is_wide[edge] = (restriction.of_edge[at] != ANY_TAG) | (not is_narrow)
            own = _index(block.windows[edge, OWN]), _index(block.is_wide[edge])
            if sums.own[own] == _UNSUMMED:
                sums.own[own] = _FIRST_LINE  # so that it is listed only once
                _list_if(block, OWN, edge, True)
            _list_if(block, READING_GROUP, edge, windows[at, READING] != NO_FORM)
        # One loop, so that the look-up is compiled once. The word's own place comes first.
        for step in range(_GROUPS):
            group = (step + OWN) % READING if step < READING else step
            if step == 1:
                for edge in range(size):
                    own = _index(block.windows[edge, OWN]), _index(block.is_wide[edge])
                    block.own[edge], block.open_edges[_index(opened)] = sums.own[own], edge
                    opened += sums.own[own] > 0
                for index in range(opened):
                    _find_neighbours(block, _index(block.open_edges[index]), sums)
            elif group == JOINT_GROUP:
                for index in range(opened):
                    edge = block.open_edges[index]
                    is_sure = _sum_words(block, _index(edge), sums, sure_margin)
                    is_free = restriction.of_edge[_index(first + edge)] == ANY_TAG
                    _list_if(block, JOINT_GROUP, edge, not (is_sure & is_free))
            if block.listed_count[group]:
                _tally_group(templates, group, weights, sums, block)
                for index in range(block.listed_count[group]):
                    _use_tally(weights, candidates, sums, block, index, group)
                block.listed_count[group] = 0
        for edge in range(size):
            limits = margin, pruning.width
            _add_arcs(lattices, first + edge, block, edge, sums, weights, restriction, limits)


@subroutine
def _forget(sums: FormSums) -> None:
    sums.next_line[0] = _FIRST_LINE
    for form in range(len(sums.own)):
        sums.own[form, 0] = sums.own[form, 1] = _UNSUMMED
        for run in range(len(sums.beside)):
            for side in range(READING - 1):
                sums.beside[run, form, side] = _UNSUMMED


@subroutine
def _list_if(block: Block, group: int, edge: int, condition: bool) -> None:
    block.listed[group, _index(block.listed_count[group])] = edge
    block.listed_count[group] += condition


@subroutine
def _neighbour(block: Block, edge: int, lane: int, place: int) -> tuple[int, int, int]:
    """The cell of `FormSums.beside` for a run of tags, and the word at a place round an edge."""
    return _index(lane // LANES), _index(block.windows[edge, place]), place - (place > OWN)


@subroutine
def _find_neighbours(block: Block, edge: int, sums: FormSums) -> None:
    """Give the neighbours a line for each run of an edge. New lines are listed to be summed."""
    own, lacking = _index(block.own[edge]), 0
    for run in range(sums.runs[own, 1]):
        lane = sums.runs[own + _index(run), 0]
        for place in range(READING):
            if place != OWN:
                cell = _neighbour(block, edge, lane, place)
                if sums.beside[cell] == _UNSUMMED:
                    sums.beside[cell], lacking = sums.next_line[0], lacking | 1 << place
                    sums.next_line[0] += 1
                prefetch(sums.lines, sums.beside[cell] * LANES)
    for place in range(READING if lacking else 0):
        _list_if(block, place, edge, lacking >> place & 1 != 0)


@subroutine
def _sum_words(block: Block, edge: int, sums: FormSums, sure_margin: int) -> bool:
    """Sum what each word of a window says by itself. Returns whether a tag has a clear lead."""
    own, top = _index(block.own[edge]), repeated(LOWEST)
    for run in range(sums.runs[own, 1]):
        line = own + _index(run)
        total = load(sums.lines, line * _index(LANES))
        for place in range(READING):
            if place != OWN:
                cell = _neighbour(block, edge, sums.runs[line, 0], place)
                total = plus(total, load(sums.lines, sums.beside[cell] * LANES))
        store(block.scores, _offset(edge, run), total)
        top = larger(top, total)
    block.best[edge] = largest(top)
    floor, count = _floor(block.best[edge] - sure_margin), 0
    for run in range(sums.runs[own, 1]):
        near = at_least(load(block.scores, _offset(edge, run)), floor)
        count += (near != 0) + (near & (near - 1) != 0)
    return count == 1


@subroutine
def _offset(edge: int, run: int) -> int:
    """Where an edge has the scores of one of its runs, in those of the block."""
    return (run * _BLOCK + np.int64(edge).item()) * LANES


@subroutine
def _floor(least: int) -> Lanes:
    return repeated(max(LOWEST, least))


@subroutine
def _tally_group(
    templates: Templates, group: int, weights: WeightTable, sums: FormSums, block: Block
) -> None:
    """Add the weights of a group's features in each listed window to its tally."""
    keys, found, tallies = block.keys[0], block.found, block.tallies
    listed = block.listed[group, : block.listed_count[group]]
    for index in range(len(listed)):
        edge, runs = _index(listed[index]), block.listed_runs[index]
        for place in range(len(PLACES)):
            block.listed_windows[index, place] = block.windows[edge, place]
        if group == OWN:
            runs[0] = len(sums.beside)
        else:
            runs[0] = 0 if group == READING_GROUP else sums.runs[block.own[edge], 1]
        for run in range(runs[0]):
            runs[run + 1] = run * LANES if group == OWN else sums.runs[block.own[edge] + run, 0]
    windows = block.listed_windows[: len(listed)]
    for template in range(templates.first_of_group[group], templates.first_of_group[group + 1]):
        feature_keys(templates, template, sums.attributes, windows, keys, block.keys[1])
        for index in range(len(listed)):
            prefetch(weights.rows, home_slot(weights.rows, keys[index]))
        long = short = 0
        for index in range(len(listed)):
            row = look_up(weights.rows, keys[index])
            prefetch(weights.cells, row + (row & 1) * block.listed_runs[index, 1])
            found[0, _index(long)] = found[2, _index(short)] = row
            found[1, _index(long)] = found[3, _index(short)] = index
            long += (row != ABSENT) & row
            short += ~row & 1
        for index in range(short):
            add_short_row(weights, found[2, index], tallies, found[3, index])
        for index in range(long):
            row, tally = found[0, index] - 1, found[1, index] * tallies.shape[1]
            runs = block.listed_runs[_index(found[1, index])]
            for run in range(runs[0]):
                at, lane = tally + runs[_index(run + 1)], row + runs[_index(run + 1)]
                store(tallies, at, plus(load(tallies, at), load(weights.cells, lane)))


@subroutine
def _use_tally(
    weights: WeightTable,
    candidates: CandidateTable,
    sums: FormSums,
    block: Block,
    index: int,
    group: int,
) -> None:
    """Move a listed edge's tally to where its group's scores go, and leave it clear."""
    edge, tally, top = block.listed[group, index], block.tallies[index], repeated(LOWEST)
    runs = block.listed_runs[index]
    for run in range(runs[0]):
        lane = runs[_index(run + 1)]
        total = tag_scores(weights, tally, lane)
        if group == JOINT_GROUP:
            total = plus(total, load(block.scores, _offset(edge, run)))
            store(block.scores, _offset(edge, run), total)
        elif group == OWN:
            total = plus(total, load(weights.padding, lane))
            store(tally, lane, total)
        else:
            store(sums.lines, sums.beside[_neighbour(block, edge, lane, group)] * LANES, total)
        top = larger(top, total)
    if group == JOINT_GROUP:
        block.best[edge] = largest(top)
    elif group == OWN:
        form, is_wide = block.windows[edge, OWN], block.is_wide[edge]
        only_tag = ABSENT
        if not is_wide:
            attributes = sums.attributes[:, form]
            only_tag = choose_candidates(candidates, weights, attributes, tally, largest(top), runs)
        sums.own[form, is_wide] = _keep_lines(sums, tally, runs) if only_tag < 0 else ~only_tag
    elif group == READING_GROUP:
        # A reading's features weigh the first tag only, which stands for the whole edge.
        block.bonus[edge] = tally[weights.lane_of_tag[0]]
    for lane in range(0, len(tally), LANES):
        store(tally, lane, repeated(0))


@subroutine
def _keep_lines(sums: FormSums, scores: Scores, runs: Scores) -> int:
    """Copy those runs of a form's own scores to new lines. Returns the first."""
    first: int = sums.next_line[0]
    for run in range(runs[0]):
        store(sums.lines, (first + run) * LANES, load(scores, runs[run + 1]))
        sums.runs[first + run, 0], sums.runs[first + run, 1] = runs[run + 1], runs[0] - run
    sums.next_line[0] += runs[0]
    return first


@subroutine
def _add_arcs(
    lattices: Lattices,
    edge: int,
    block: Block,
    index: int,
    sums: FormSums,
    weights: WeightTable,
    restriction: Restriction,
    limits: tuple[int, int],
) -> None:
    """Give an edge the arcs of the block's edge at `index`, within a margin and a width."""
    (margin, width), arc, own = limits, lattices.first_arc[_index(edge)], block.own[index]
    lattices.first_arc[_index(edge + 1)] = arc + (own < 0)
    lattices.label[_index(arc)] = ~own
    lattices.cost[_index(arc)] = -block.bonus[index] * weights.unit
    if own < 0:
        return
    scores, rule = block.scores, restriction.of_edge[_index(edge)]
    best, free = block.best[index], block.best[index] - block.bonus[index]
    if rule != ANY_TAG:
        best = LOWEST
        for lane in range(weights.tag_count):
            if restriction.allowed[rule, weights.tag_of_lane[lane]]:
                best = max(best, scores[_offset(index, lane // LANES) + lane % LANES])
    for run in range(sums.runs[_index(own), 1]):
        start, first_lane = _offset(index, run), sums.runs[_index(own + run), 0]
        near = at_least(load(scores, start), _floor(best - margin))
        while near:
            lane, near = trailing_zeros(near), near & (near - 1)
            tag = weights.tag_of_lane[_index(first_lane + lane)]
            if tag != ABSENT and restriction.allowed[_index(rule), _index(tag)]:
                cost = (free - scores[_index(start + lane)]) * weights.unit
                offer_arc(lattices, edge, tag, cost, width)
