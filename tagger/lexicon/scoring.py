"""From the edges of a word graph to their weighted arcs, under the linear lexicon.

Scoring narrows in three steps. A form's own features choose its candidate tags, once. Its
neighbours' features then score those candidates, and only if the best has no clear lead are the
features that join several words looked up. Tags are summed in runs of LANES, and a step passes
over the runs that hold no tag which is still in question.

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

from ..core.hashing import ABSENT, Key, Keys, Strings, home_slot, key_table, look_up
from ..core.tagset import Tagset
from ..segmentation.words.word_graph import NO_FORM, OWN, PLACES, READING
from .attributes import NAMES
from .dictionary import common_keys
from .restriction import ANY_TAG, Restriction
from .templates import JOINT_GROUP, READING_GROUP, Templates, feature_keys
from .weight_table import LOWEST, Scores, WeightTable, add_short_row, tag_scores

_CANDIDATE_MARGIN, _COMMON_FORM_MARGIN = 5.5, 3.5
"""A form's candidates are the tags that its own features put within the first margin of the best.
If training met it often, a tag that it did not have there must be within the second."""
_USUAL = NAMES.index("seen.usual")
_ATTESTED = tuple(
    NAMES.index(f"{source}.{trait}")
    for source in ("seen", "folded")
    for trait in ("first", "fine#2", "fine#3", "fine#4")
)
_JOINT_REACH = 1.0
"""Joint features weigh the tags that are at most this far outside the margin of the lattice."""
_BLOCK = 512
_SUMS_BYTES = 96 << 20
_UNSUMMED = 0  # the row of a form that has none; its runs are all the runs
_MET_ONCE = -1
_FIRST_KEPT_ROW = 1 + READING * _BLOCK
_GROUPS = READING_GROUP + 1
_NO_MARGIN = 1 << 20
_index = cast(Callable[[int], int], np.uint64)  # spares the test for a negative index


class FormSums(NamedTuple):
    """What each form brings to each place of a window, summed when it is first needed.

    Half of the forms never come again. So a neighbour that is new gets a row that lasts for one
    block, and holds only the runs that its edge needs. When the rows run out they are all
    forgotten, so memory does not grow with the text.
    """

    attributes: Keys  # a column for each form
    row: Ints  # for each form and place
    scores: Scores  # for each row and tag
    runs: Scores  # for a row of the place OWN: how many runs have candidates, and their first tags
    only_tag: Ints  # for such a row: its one candidate, or ABSENT if it has several
    next_row: Ints  # one number
    tag_of_name: Keys  # a table from keys to tags
    common: Keys  # a table of the values of _USUAL that mark a common form

    @classmethod
    def empty(cls, attributes: Keys, width: int, tagset: Tagset) -> "FormSums":
        rows = max(_SUMS_BYTES // (2 * width), 3 * _FIRST_KEPT_ROW)
        runs = np.empty((rows, 1 + width // LANES), np.int16)
        runs[_UNSUMMED] = width // LANES, *range(0, width, LANES)
        row = np.zeros((attributes.shape[1], READING), np.int32)
        scores, only_tag = np.empty((rows, width), np.int16), np.empty(rows, np.int32)
        only_tag[_UNSUMMED] = ABSENT
        names = Strings.of(tagset.names).keys(), common_keys({tag.coarse for tag in tagset.tags})
        tables = (key_table(keys, np.arange(len(keys), dtype=np.int32)) for keys in names)
        return cls(
            attributes, row, scores, runs, only_tag, np.full(1, _FIRST_KEPT_ROW, np.int32), *tables
        )


class Block(NamedTuple):
    """Room to score one block of edges."""

    windows: Ints  # of each edge
    rows: Ints  # of FormSums, for each edge and place
    scores: Scores  # for each edge and tag
    runs: Scores  # for each edge, laid out as in FormSums
    only_tag: Ints  # for each edge, or ABSENT
    best: Ints  # the best score of each edge
    bonus: Ints  # the score of each edge's reading
    listed: Ints  # for each group of templates, the edges whose features are to be looked up
    listed_count: Ints
    listed_windows: Ints
    listed_runs: Scores
    tallies: Scores  # for each listed edge; all zero between the steps
    keys: Keys  # and a spare row
    found: Ints  # for long rows and for short ones: the row, and its tally

    @classmethod
    def empty(cls, weights: WeightTable) -> "Block":
        windows, rows, listed_windows = np.empty((3, _BLOCK, len(PLACES)), np.int32)
        runs, listed_runs = np.empty((2, _BLOCK, 1 + weights.width // LANES), np.int16)
        only_tag, best, bonus = np.empty((3, _BLOCK), np.int32)
        return cls(
            windows,
            rows,
            np.empty((_BLOCK, weights.width), np.int16),
            runs,
            only_tag,
            best,
            bonus,
            np.empty((_GROUPS, _BLOCK + 1), np.int32),
            np.zeros(_GROUPS, np.int32),
            listed_windows,
            listed_runs,
            weights.tallies(_BLOCK),
            np.empty((2, _BLOCK), Key),
            np.empty((4, _BLOCK + 1), np.int32),
        )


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
    margin = int(min(pruning.margin / weights.unit, _NO_MARGIN))
    sure_margin = int(min(pruning.sure_margin / weights.unit, _NO_MARGIN))
    reach = int(_JOINT_REACH / weights.unit)
    # A wider pruning than the usual asks for every tag to be weighed.
    has_candidates = (
        pruning.margin < _CANDIDATE_MARGIN and pruning.sure_margin <= _COMMON_FORM_MARGIN
    )
    for first in range(0, len(windows), _BLOCK):
        size = min(_BLOCK, len(windows) - first)
        if sums.next_row[0] + READING * size > len(sums.scores):
            sums.next_row[0] = _FIRST_KEPT_ROW
            for form in range(len(sums.row)):
                for place in range(READING):
                    sums.row[form, place] = _UNSUMMED
        for edge in range(size):
            for place in range(len(PLACES)):
                block.windows[edge, place] = numbers[windows[_index(first + edge), place]]
            block.bonus[edge] = 0
            _find_row(block, edge, sums, OWN)
            _list_if(block, READING_GROUP, edge, windows[_index(first + edge), READING] != NO_FORM)
        # One loop, so that the look-up is compiled once. The word's own place comes first.
        for step in range(_GROUPS):
            group = (step + OWN) % READING if step < READING else step
            if step == 1:
                for edge in range(size):
                    is_free = restriction.of_edge[_index(first + edge)] == ANY_TAG
                    _take_candidates(block, edge, sums, is_free and has_candidates)
            elif group == JOINT_GROUP:
                for edge in range(size):
                    if block.only_tag[edge] == ABSENT:
                        _sum_words(block, edge, sums)
                        is_free = restriction.of_edge[_index(first + edge)] == ANY_TAG
                        is_sure = is_free and _is_sure(block, edge, sure_margin, margin, reach)
                        _list_if(block, JOINT_GROUP, edge, not is_sure)
            if block.listed_count[group]:
                _tally_group(templates, group, weights, sums, block)
                for index in range(block.listed_count[group]):
                    _use_tally(weights, sums, block, index, group)
                block.listed_count[group] = 0
        for edge in range(size):
            arcs = margin, pruning.width, weights.unit
            _add_arcs(lattices, first + edge, block, edge, restriction, arcs)


@subroutine
def _list_if(block: Block, group: int, edge: int, condition: bool) -> None:
    block.listed[group, _index(block.listed_count[group])] = edge
    block.listed_count[group] += condition


@subroutine
def _find_row(block: Block, edge: int, sums: FormSums, place: int) -> None:
    """Note the row of the form at a place of the window. A new row is listed to be summed."""
    form = _index(block.windows[edge, place])
    row = sums.row[form, place]
    if row <= _UNSUMMED:
        if row == _UNSUMMED and place != OWN:
            row, sums.row[form, place] = 1 + place * _BLOCK + block.listed_count[place], _MET_ONCE
        else:
            row = sums.row[form, place] = sums.next_row[0]
            sums.next_row[0] += 1
        _list_if(block, place, edge, True)
    block.rows[edge, place] = row


@subroutine
def _take_candidates(block: Block, edge: int, sums: FormSums, is_narrowed: bool) -> None:
    """Give an edge its form's candidates, or else every tag. One candidate needs no neighbours."""
    row = _index(block.rows[edge, OWN] if is_narrowed else _UNSUMMED)
    block.only_tag[edge] = sums.only_tag[row]
    if block.only_tag[edge] == ABSENT:
        for place in range(READING):
            if place != OWN:
                _find_row(block, edge, sums, place)
        block.runs[edge, 0] = sums.runs[row, 0]
        for run in range(sums.runs[row, 0]):
            lane = block.runs[edge, _index(run + 1)] = sums.runs[row, _index(run + 1)]
            for place in range(READING):
                prefetch(sums.scores, block.rows[edge, place] * sums.scores.shape[1] + lane)


@subroutine
def _tally_group(
    templates: Templates, group: int, weights: WeightTable, sums: FormSums, block: Block
) -> None:
    """Add the weights of a group's features in each listed window to its tally."""
    keys, found, tallies = block.keys[0], block.found, block.tallies
    listed = block.listed[group, : block.listed_count[group]]
    for index in range(len(listed)):
        edge = _index(listed[index])
        for place in range(len(PLACES)):
            block.listed_windows[index, place] = block.windows[edge, place]
        is_brief = group == JOINT_GROUP or (
            group < READING and block.rows[edge, group] < _FIRST_KEPT_ROW
        )
        runs = block.runs[edge] if is_brief else sums.runs[_UNSUMMED]
        for run in range(runs[0] + 1):
            block.listed_runs[index, run] = runs[run]
    windows = block.listed_windows[: len(listed)]
    for template in range(templates.first_of_group[group], templates.first_of_group[group + 1]):
        feature_keys(templates, template, sums.attributes, windows, keys, block.keys[1])
        for index in range(len(listed)):
            prefetch(weights.rows, home_slot(weights.rows, keys[index]))
        long = short = 0
        for index in range(len(listed)):
            row = look_up(weights.rows, keys[index])
            prefetch(weights.cells, row)
            prefetch(weights.cells, row + 30)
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
def _use_tally(weights: WeightTable, sums: FormSums, block: Block, index: int, group: int) -> None:
    """Move a listed edge's tally to where its group's scores go, and leave it clear."""
    edge, tally, top = block.listed[group, index], block.tallies[index], repeated(LOWEST)
    if group == READING_GROUP:
        # A reading's features weigh the first tag only, which stands for the whole edge.
        block.bonus[edge] = tally[0]
    else:
        is_joint, row = group == JOINT_GROUP, block.rows[edge, min(group, READING)]
        scores = block.scores[edge] if is_joint else sums.scores[row]
        runs, base = block.listed_runs[index], scores if is_joint else weights.padding
        for run in range(runs[0]):
            lane = runs[_index(run + 1)]
            total = tag_scores(weights, tally, lane)
            total = plus(total, load(base, lane)) if is_joint or group == OWN else total
            store(scores, lane, total)
            top = larger(top, total)
        block.best[edge] = largest(top)
        if group == OWN:
            _choose_candidates(
                sums, block.windows[edge, OWN], block.best[edge], tally, weights.unit
            )
    for lane in range(0, len(tally), LANES):
        store(tally, lane, repeated(0))


@subroutine
def _choose_candidates(sums: FormSums, form: int, best: int, spare: Scores, unit: float) -> None:
    row, margin = sums.row[form, OWN], int(_CANDIDATE_MARGIN / unit)
    scores = sums.scores[row]
    for lane in range(0, len(scores), LANES):
        store(spare, lane, load(scores, lane))
    if look_up(sums.common, sums.attributes[_USUAL, form]) != ABSENT:
        for attribute in _ATTESTED:
            tag = look_up(sums.tag_of_name, sums.attributes[attribute, form])
            if tag != ABSENT and scores[tag] >= best - margin:
                spare[tag] = best
        margin = int(_COMMON_FORM_MARGIN / unit)
    sums.only_tag[row] = _narrow(spare, best - margin, sums.runs[_UNSUMMED], sums.runs[row])


@subroutine
def _sum_words(block: Block, edge: int, sums: FormSums) -> None:
    """Sum what each word of an edge's window says by itself."""
    width, top = sums.scores.shape[1], repeated(LOWEST)
    for run in range(block.runs[edge, 0]):
        lane, total = block.runs[edge, _index(run + 1)], repeated(0)
        for place in range(READING):
            total = plus(total, load(sums.scores, block.rows[edge, place] * width + lane))
        store(block.scores, edge * width + lane, total)
        top = larger(top, total)
    block.best[edge] = largest(top)


@subroutine
def _is_sure(block: Block, edge: int, sure_margin: int, margin: int, reach: int) -> bool:
    """Whether an edge's best tag has a clear lead. It loses the runs that are too far behind."""
    scores, runs, best = block.scores[edge], block.runs[edge], block.best[edge]
    floor, count = _floor(best - sure_margin), 0
    for run in range(runs[0]):
        count += _up_to_two(at_least(load(scores, runs[_index(run + 1)]), floor))
    only_tag = _narrow(scores, best - margin - (reach if count > 1 else 0), runs, runs)
    block.only_tag[edge] = only_tag if count == 1 else ABSENT
    return count == 1


@subroutine
def _narrow(scores: Scores, least: int, runs: Scores, kept: Scores) -> int:
    """Keep the runs that have a score of at least `least`. Returns the only such tag, or ABSENT."""
    floor, size, count, tag = _floor(least), 0, 0, 0
    for run in range(runs[0]):
        lane = kept[_index(size + 1)] = runs[_index(run + 1)]
        near = at_least(load(scores, lane), floor)
        size += near != 0
        count += _up_to_two(near)
        tag = lane + trailing_zeros(near) if near else tag
    kept[0] = size
    return tag if count == 1 else ABSENT


@subroutine
def _up_to_two(bits: int) -> int:
    return (bits != 0) + (bits & (bits - 1) != 0)


@subroutine
def _floor(least: int) -> Lanes:
    return repeated(max(LOWEST, least))


@subroutine
def _add_arcs(
    lattices: Lattices,
    edge: int,
    block: Block,
    index: int,
    restriction: Restriction,
    settings: tuple[int, int, float],
) -> None:
    """Give an edge the arcs of the block's edge at `index`, by their margin, width and unit."""
    (margin, width, unit), arc = settings, lattices.first_arc[_index(edge)]
    lattices.first_arc[_index(edge + 1)] = arc + (block.only_tag[index] != ABSENT)
    lattices.label[_index(arc)] = block.only_tag[index]
    lattices.cost[_index(arc)] = -block.bonus[index] * unit
    if block.only_tag[index] != ABSENT:
        return
    scores, runs = block.scores[index], block.runs[index]
    allowed, best = restriction.allowed[_index(restriction.of_edge[edge])], block.best[index]
    free = best - block.bonus[index]
    if restriction.of_edge[edge] != ANY_TAG:
        best = LOWEST
        for tag in range(len(allowed)):
            best = max(best, scores[tag]) if allowed[tag] else best
    for run in range(runs[0]):
        lane = runs[_index(run + 1)]
        near = at_least(load(scores, lane), _floor(best - margin))
        while near:
            tag, near = lane + trailing_zeros(near), near & (near - 1)
            if tag < len(allowed) and allowed[_index(tag)]:
                offer_arc(lattices, edge, tag, (free - scores[_index(tag)]) * unit, width)
