"""Decide, from left to right, which atoms begin a token and which a sentence."""

from typing import NamedTuple

from tagchain.fst.arrays import Longs
from tagchain.fst.compiled.jit import inner_kernel, subroutine

from ..defaults import MAX_WORD_CHARACTERS
from .atoms import END, GAP, PARAGRAPH, START, TIGHT
from .clause import Clause, extend_clause, new_clause, sentence_junction
from .conventions import ALWAYS, NEVER, Window, token_junction
from .features import LOOKAHEAD, Bytes, sentence_features, token_features, window_at

INSIDE, TOKEN, SENTENCE = range(3)
WEIGHT_UNIT = 32
"""A weight of 1, as stored. Whole numbers add up alike on every machine."""
DEFAULT_MARGIN = 4
"""How far the weights must lean against a default to overturn it."""

# A sentence that shows no sign of ending is cut here, which bounds the memory.
LONGEST_SENTENCE_TOKENS = 1_000
LONGEST_SENTENCE_CHARACTERS = 100_000


class Weights(NamedTuple):
    """Two linear classifiers over hashed features. The size of each table is a power of two."""

    tokens: Bytes
    sentences: Bytes
    commonness: Bytes  # by key, from 0 to 3: how often a word is written in lower case


@inner_kernel
def mark_boundaries(atoms: Longs, weights: Weights, lines: bool, marks: Bytes) -> None:
    """Set a mark for each row of `atoms`, and leave at INSIDE those that more text could change.

    The first atom begins a sentence. The last row is not an atom, but its gap can end a paragraph.
    """
    marks[0] = SENTENCE
    first, stop, token, tokens, clause = 0, 0, 0, 1, new_clause()
    for index in range(1, len(atoms)):
        while stop < index or (stop < len(atoms) - 1 and atoms[stop, GAP] != PARAGRAPH):
            stop += 1
        reach = index + LOOKAHEAD + (atoms[stop, GAP] == TIGHT)
        if reach > stop and atoms[stop, GAP] != PARAGRAPH:
            return
        mark = SENTENCE
        if index < stop:
            window = window_at(atoms, index, first, stop)
            clause = extend_clause(clause, window.left, window.right, token < index - 1)
            word_full = atoms[index, END] - atoms[token, START] > MAX_WORD_CHARACTERS
            length = atoms[index, START] - atoms[first, START]
            full = tokens >= LONGEST_SENTENCE_TOKENS or length >= LONGEST_SENTENCE_CHARACTERS
            if not (word_full or _ends_token(weights, window)):
                mark = INSIDE
            elif lines or not (full or _ends_sentence(weights, clause, window)):
                mark = TOKEN
        marks[index] = mark
        if mark != INSIDE:
            token, tokens = index, tokens + 1
        if mark == SENTENCE:
            first, tokens, clause = index, 1, new_clause()


@subroutine
def _ends_token(weights: Weights, window: Window) -> bool:
    junction = token_junction(window)
    if junction in (NEVER, ALWAYS):
        return junction == ALWAYS
    return _cuts(weights.tokens, junction, token_features(junction, window))


@subroutine
def _ends_sentence(weights: Weights, clause: Clause, window: Window) -> bool:
    junction = sentence_junction(clause, window)
    if junction == NEVER:
        return False
    features = sentence_features(junction, clause, window, weights.commonness)
    return _cuts(weights.sentences, junction, features)


@subroutine
def _cuts(weights: Bytes, junction: int, features: tuple[int, ...]) -> bool:
    score = DEFAULT_MARGIN if junction > 0 else -DEFAULT_MARGIN
    for feature in features:
        score += weights[feature & len(weights) - 1]
    return score > 0
