"""Decide, from left to right, which atoms begin a token and which a sentence."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagchain.defaults import MAX_WORD_CHARACTERS
from tagchain.fst.arrays import Longs
from tagchain.fst.jit import inner_kernel
from tagchain.segmentation.atoms import END, GAP, PARAGRAPH, START
from tagchain.segmentation.conventions import ALWAYS, NEVER, token_junction
from tagchain.segmentation.features import (
    LOOKAHEAD,
    extend_clause,
    new_clause,
    sentence_features,
    sentence_junction,
    token_features,
    window_at,
)

Bytes = NDArray[np.int8]

INSIDE, TOKEN, SENTENCE = range(3)
WEIGHT_UNIT = 32
"""A weight of 1, as stored. Whole numbers add up alike on every machine."""
DEFAULT_MARGIN = 4
"""How far the weights must lean against a default to overturn it."""

# A sentence that shows no sign of ending is cut here, which bounds the memory.
LONGEST_SENTENCE_TOKENS = 1_000
LONGEST_SENTENCE_CHARACTERS = 100_000


class Weights(NamedTuple):
    """Two linear classifiers over hashed features. Neither table may be empty."""

    tokens: Bytes
    sentences: Bytes


@inner_kernel
def mark_boundaries(atoms: Longs, weights: Weights, lines: bool, marks: Bytes) -> None:
    """Set a mark for each row of `atoms`, and leave at INSIDE those that more text could change.

    The first atom begins a sentence. The last row is not an atom, but its gap can end a paragraph.
    """
    marks[0] = SENTENCE
    first = stop = token = tokens = 0
    clause = new_clause()
    for index in range(1, len(atoms)):
        while stop < index or (stop < len(atoms) - 1 and atoms[stop, GAP] != PARAGRAPH):
            stop += 1
        if atoms[stop, GAP] != PARAGRAPH and index + LOOKAHEAD > stop:
            return
        mark = SENTENCE
        if index < stop:
            window = window_at(atoms, index, first, stop)
            junction = token_junction(window)
            mark = TOKEN
            if (
                junction != ALWAYS
                and atoms[index, END] - atoms[token, START] <= MAX_WORD_CHARACTERS
                and not _cuts(weights.tokens, junction, token_features(junction, window))
            ):
                mark = INSIDE
            clause = extend_clause(clause, window.left, window.right, token < index - 1)
            if mark == TOKEN and not lines:
                tokens += 1
                junction = sentence_junction(clause, window)
                if (
                    tokens >= LONGEST_SENTENCE_TOKENS
                    or atoms[index, START] - atoms[first, START] >= LONGEST_SENTENCE_CHARACTERS
                    or (
                        junction != NEVER
                        and _cuts(
                            weights.sentences, junction, sentence_features(junction, clause, window)
                        )
                    )
                ):
                    mark = SENTENCE
        marks[index] = mark
        if mark != INSIDE:
            token = index
        if mark == SENTENCE:
            first, tokens, clause = index, 0, new_clause()


@inner_kernel
def _cuts(weights: Bytes, junction: int, features: tuple[int, ...]) -> bool:
    score = DEFAULT_MARGIN if junction > 0 else -DEFAULT_MARGIN
    for feature in features:
        score += weights[feature & len(weights) - 1]
    return score > 0
