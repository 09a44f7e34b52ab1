"""Decide, from left to right, which atoms begin a token and which a sentence."""

from typing import NamedTuple

from tagchain.fst.arrays import Longs
from tagchain.fst.compiled.jit import inner_kernel, subroutine

from ...defaults import MAX_WORD_CHARACTERS
from ..characters import LOWER, QUOTE
from .atoms import END, GAP, KIND, PARAGRAPH, START, TIGHT, Atom, atom_at, has, is_word
from .certainties import certain_sentence_junction, certain_token_junction
from .clause import Clause, extend_clause, new_clause, sentence_junction
from .features import LOOKAHEAD, Bytes, sentence_features, token_features, window_at
from .junctions import ALWAYS, NEVER, OPEN, Window, token_junction
from .roles import KEPT, LINE_START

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
def mark_boundaries(
    atoms: Longs, weights: Weights, certain: bool, lines: bool, marks: Bytes
) -> None:
    """Set a mark for each row of `atoms`, and leave at INSIDE those that more text could change.

    The first atom begins a sentence. The last row is not an atom, but its gap can end a paragraph.
    """
    marks[0] = SENTENCE
    first, stop, token, tokens, clause = 0, 0, 0, 1, new_clause()
    for index in range(1, len(atoms)):
        while stop < index or (stop < len(atoms) - 1 and atoms[stop, GAP] != PARAGRAPH):
            stop += 1
        quoted = atoms[index - 1, KIND] >= QUOTE and atoms[index, GAP] != TIGHT
        reach = index + LOOKAHEAD + (quoted or atoms[stop, GAP] == TIGHT)
        if reach > stop and atoms[stop, GAP] != PARAGRAPH:
            return
        mark = SENTENCE
        if index < stop:
            left, right = atom_at(atoms, index - 1, first, stop), atom_at(atoms, index, first, stop)
            clause = extend_clause(clause, left, right, token < index - 1)
            length = atoms[index, START] - atoms[first, START]
            full = tokens >= LONGEST_SENTENCE_TOKENS or length >= LONGEST_SENTENCE_CHARACTERS
            if _is_plain_space(left, right) and not full:
                mark = TOKEN
            else:
                window = window_at(atoms, index, first, stop)
                word_full = atoms[index, END] - atoms[token, START] > MAX_WORD_CHARACTERS
                if not (word_full or _ends_token(weights, certain, clause, window)):
                    mark = INSIDE
                elif lines or not (full or _ends_sentence(weights, certain, clause, window)):
                    mark = TOKEN
        marks[index] = mark
        if mark != INSIDE:
            token, tokens = index, tokens + 1
        if mark == SENTENCE:
            first, tokens, clause = index, 1, new_clause()


@subroutine
def _is_plain_space(left: Atom, right: Atom) -> bool:
    """Whether this is the commonest junction, which ends a token and never a sentence."""
    spaced = right.gap != TIGHT and not has(right, KEPT | LINE_START)
    return spaced and right.kind == LOWER and is_word(left)


@subroutine
def junction_of_tokens(certain: bool, clause: Clause, window: Window) -> int:
    if has(window.right, KEPT):
        return NEVER
    junction = certain_token_junction(clause, window) if certain else OPEN
    return token_junction(window) if junction == OPEN else junction


@subroutine
def junction_of_sentences(certain: bool, clause: Clause, window: Window) -> int:
    junction = certain_sentence_junction(clause, window) if certain else OPEN
    return sentence_junction(clause, window) if junction == OPEN else junction


@subroutine
def _ends_token(weights: Weights, certain: bool, clause: Clause, window: Window) -> bool:
    junction = junction_of_tokens(certain, clause, window)
    if junction in (NEVER, ALWAYS):
        return junction == ALWAYS
    return _cuts(weights.tokens, junction, token_features(junction, window))


@subroutine
def _ends_sentence(weights: Weights, certain: bool, clause: Clause, window: Window) -> bool:
    junction = junction_of_sentences(certain, clause, window)
    if junction in (NEVER, ALWAYS):
        return junction == ALWAYS
    features = sentence_features(junction, clause, window, weights.commonness)
    return _cuts(weights.sentences, junction, features)


@subroutine
def _cuts(weights: Bytes, junction: int, features: tuple[int, ...]) -> bool:
    score = DEFAULT_MARGIN if junction > 0 else -DEFAULT_MARGIN
    for feature in features:
        score += weights[feature & len(weights) - 1]
    return score > 0
