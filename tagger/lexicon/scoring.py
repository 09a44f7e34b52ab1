"""The linear lexicon's inner loop: from the edges of a word graph to their weighted arcs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.arrays import Flags, Floats, Ints
from tagchain.fst.jit import inner_kernel, kernel
from tagchain.fst.lattice import Lattices, Pruning, add_best_arcs
from tagchain.lexicon.hashing import ABSENT, NO_KEY, Keys, look_up
from tagchain.lexicon.parts import Parts, sum_parts
from tagchain.lexicon.templates import JOINT_GROUP, READING, READING_GROUP, Templates, feature_key
from tagchain.lexicon.word_graph import NO_FORM, Restriction

UNIT = 1 / 128
"""Weights are whole multiples of this, so their sums are exact in any order: what is cached,
and hence the size of a batch, cannot change a result."""


class WeightTable(NamedTuple):
    """A feature's key leads to its row of `entries`: first their number, then parts and weights."""

    rows: Keys
    entries: NDArray[np.int16]  # pairs; read as unsigned but for the weight


class Scorer(NamedTuple):
    templates: Templates
    weights: WeightTable
    parts: Parts


class FormCache(NamedTuple):
    """For the batch's commonest forms: the part scores that a form brings to each place."""

    slot: Ints  # for each form, or ABSENT
    scores: Floats


@kernel
def score_edges(
    scorer: Scorer,
    attributes: Keys,
    windows: Ints,
    cache: FormCache,
    restriction: Restriction,
    pruning: Pruning,
    lattices: Lattices,
) -> None:
    """An arc costs what its tag scores below the edge's best, less the score of its reading."""
    window = np.empty(windows.shape[1], np.int32)
    rows = np.empty(len(scorer.templates.seed), np.int64)
    for form in range(len(cache.slot)):
        if cache.slot[form] != ABSENT:
            window[:] = form
            for place in range(READING):
                _add_group(
                    scorer, place, attributes, window, rows, cache.scores[cache.slot[form], place]
                )
    part_scores = np.empty(cache.scores.shape[2], np.float32)
    tag_scores = np.empty(restriction.allowed.shape[1], np.float32)
    for edge in range(len(windows)):
        base = _score_edge(scorer, attributes, windows[edge], cache, rows, part_scores, tag_scores)
        allowed: Flags = restriction.allowed[restriction.of_edge[edge]]
        add_best_arcs(lattices, edge, tag_scores, allowed, pruning, base)


@inner_kernel
def _score_edge(
    scorer: Scorer,
    attributes: Keys,
    window: Ints,
    cache: FormCache,
    rows: NDArray[np.int64],
    part_scores: Floats,
    tag_scores: Floats,
) -> float:
    """Score each tag. Returns the score of a tag that would cost nothing."""
    reading_score = part_scores[0] = np.float32(0)
    if window[READING] != NO_FORM:
        _add_group(scorer, READING_GROUP, attributes, window, rows, part_scores)
        reading_score = part_scores[0]
    for part in range(len(part_scores)):
        part_scores[part] = 0
    for place in range(READING):
        slot = cache.slot[window[place]]
        if slot == ABSENT:
            _add_group(scorer, place, attributes, window, rows, part_scores)
        else:
            for part in range(len(part_scores)):
                part_scores[part] += cache.scores[np.uint32(slot), place, part]
    _add_group(scorer, JOINT_GROUP, attributes, window, rows, part_scores)
    sum_parts(scorer.parts, part_scores, tag_scores)
    best = tag_scores[0]
    for score in tag_scores:
        best = max(best, score)
    return best - reading_score


@inner_kernel
def _add_group(
    scorer: Scorer,
    group: int,
    attributes: Keys,
    window: Ints,
    rows: NDArray[np.int64],
    scores: Floats,
) -> None:
    first, end = scorer.templates.first_of_group[group], scorer.templates.first_of_group[group + 1]
    # All the look-ups come first, so that their waits for memory overlap.
    for template in range(first, end):
        key = feature_key(scorer.templates, template, attributes, window)
        rows[template] = ABSENT if key == NO_KEY else look_up(scorer.weights.rows, key)
    entries = scorer.weights.entries
    for template in range(first, end):
        row = rows[template]
        if row != ABSENT:
            for entry in range(row + 1, row + 1 + np.uint16(entries[row, 0])):
                part, weight = entries[np.uint64(entry), 0], entries[np.uint64(entry), 1]
                scores[np.uint16(part)] += np.float32(weight) * np.float32(UNIT)
