"""The linear lexicon's inner loop: from the edges of a word graph to their weighted arcs."""

from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints
from tagchain.fst.jit import inner_kernel, subroutine
from tagchain.fst.lattice import Lattices, Pruning, offer_arc
from tagchain.fst.prefetch import prefetch
from tagchain.lexicon.hashing import ABSENT, NO_KEY, Keys, home_slot, look_up
from tagchain.lexicon.lanes import LANES, add_lanes, max_of_lanes
from tagchain.lexicon.templates import JOINT_GROUP, READING, READING_GROUP, Templates, feature_key
from tagchain.lexicon.weight_table import (
    UNIT,
    Scores,
    WeightTable,
    add_row,
    move_tally,
    spread_shared_parts,
)
from tagchain.lexicon.word_graph import ANY_TAG, NO_FORM, Restriction

_LOWEST = np.iinfo(np.int16).min


class Scorer(NamedTuple):
    """A model's weights, and what one batch needs beside them."""

    templates: Templates
    weights: WeightTable
    attributes: Keys  # for each form
    # The batch's commonest forms have a slot, which holds the scores that they bring to each place.
    slot: Ints
    summed: Scores
    tally: Scores
    keys: Keys  # for each template
    rows: Ints
    window: Ints


@inner_kernel
def score_edges(
    scorer: Scorer, windows: Ints, restriction: Restriction, pruning: Pruning, lattices: Lattices
) -> None:
    """An arc costs what its tag scores below the edge's best, less the score of its reading."""
    weights, tally, width = scorer.weights, scorer.tally, scorer.summed.shape[2]
    for form in range(len(scorer.slot)):
        if scorer.slot[form] != ABSENT:
            for place in range(READING):
                scorer.window[place] = form
                _add_group(scorer, place, scorer.window)
                move_tally(
                    weights, tally, scorer.summed, (scorer.slot[form] * READING + place) * width
                )
    for edge in range(len(windows)):
        window, reading_score = windows[edge], 0
        if window[READING] != NO_FORM:
            _add_group(scorer, READING_GROUP, window)
            reading_score, tally[0] = int(tally[0]), 0
        _add_group(scorer, JOINT_GROUP, window)
        for place in range(READING):
            slot = scorer.slot[window[place]]
            if slot == ABSENT:
                _add_group(scorer, place, window)
            else:
                for lane in range(0, width, LANES):
                    add_lanes(
                        tally, lane, scorer.summed, (slot * READING + place) * width + lane, 1
                    )
        spread_shared_parts(weights, tally)
        _add_arcs(lattices, edge, tally[:width], restriction, pruning, reading_score)
        for lane in range(0, width, LANES):
            add_lanes(tally, lane, tally, lane, -1)


@subroutine
def _add_group(scorer: Scorer, group: int, window: Ints) -> None:
    """In three sweeps, so that the waits for memory overlap."""
    templates, weights = scorer.templates, scorer.weights
    first, size = templates.first_of_group[group], 0
    for template in range(first, templates.first_of_group[group + 1]):
        key = scorer.keys[size] = feature_key(templates, template, scorer.attributes, window)
        prefetch(weights.rows, home_slot(weights.rows, key))
        size += key != NO_KEY
    found = 0
    for index in range(size):
        row = scorer.rows[found] = look_up(weights.rows, scorer.keys[index])
        prefetch(weights.cells, row)
        found += row != ABSENT
    for index in range(found):
        add_row(weights, scorer.rows[index], scorer.tally)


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
    for padding in range(len(allowed), len(scores)):
        scores[padding] = _LOWEST
    best = _LOWEST
    for lane in range(0, len(scores), LANES):
        best = max(best, max_of_lanes(scores, lane))
    best_allowed = best
    if restriction.of_edge[edge] != ANY_TAG:
        best_allowed = _LOWEST
        for tag in range(len(allowed)):
            best_allowed = max(best_allowed, scores[tag]) if allowed[tag] else best_allowed
    floor = int(max(_LOWEST, best_allowed - pruning.margin / UNIT))
    lattices.first_arc[edge + 1] = lattices.first_arc[edge]
    for lane in range(0, len(scores), LANES):
        if max_of_lanes(scores, lane) >= floor:
            for tag in range(lane, min(lane + LANES, len(allowed))):
                if scores[np.uint64(tag)] >= floor and allowed[np.uint64(tag)]:
                    offer_arc(
                        lattices, edge, tag, (best - bonus - scores[tag]) * UNIT, pruning.width
                    )
