"""Decide, from left to right, which atoms begin a token and which a sentence."""

from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints
from tagchain.fst.compiled.jit import inner_kernel, subroutine

from ...defaults import MAX_WORD_CHARACTERS
from ..characters import LOWER, QUOTE
from .atoms import ATOM, ONE_SPACE, PARAGRAPH, TIGHT, Atom, Atoms, Bytes, has, is_word
from .roles import KEPT, LINE_START
from .sentences import SENTENCE_FEATURES, SO_FAR, remember, sentence_features, sentence_junction
from .tokens import ALWAYS, NEVER, TOKEN_FEATURES, Window, token_features, token_junction

INSIDE, TOKEN, SENTENCE = range(3)
WEIGHT_UNIT = 32
"""A weight of 1, as stored. Whole numbers add up alike on every machine."""
# A sentence that shows no sign of ending is cut here, which bounds the memory.
LONGEST_SENTENCE_TOKENS = 1_000
LONGEST_SENTENCE_CHARACTERS = 100_000

_DEFAULT_MARGIN = 4
"""How far the weights must lean against a default to overturn it."""
_LOOKAHEAD = 3
_OUTSIDE = np.array([(0, 0, 0, 0, 0, ONE_SPACE, 0)], ATOM)
_NO_EXAMPLES = np.empty((0, 0), np.int32)


class Weights(NamedTuple):
    """Two linear classifiers over hashed features. The size of each table is a power of two."""

    tokens: Bytes
    sentences: Bytes
    commonness: Bytes  # by key, from 0 to 3: how often a word is written in lower case


def mark_boundaries(atoms: Atoms, weights: Weights, lines: bool) -> Bytes:
    """A mark for each atom: SENTENCE, TOKEN or INSIDE. Where more text could change it, INSIDE.

    The first atom begins a sentence. The last record is no atom, but its gap can end a paragraph.
    """
    marks, so_far = np.zeros(len(atoms), np.int8), np.zeros(2, SO_FAR)
    _decide(atoms, *weights, lines, so_far, marks, _NO_EXAMPLES, _NO_EXAMPLES)
    return marks


def training_examples(atoms: Atoms, weights: Weights, marks: Bytes) -> tuple[Ints, Ints]:
    """The decisions that the rules leave open, given the right marks: of tokens and of sentences.

    A row holds the index of the atom after the junction, and then the hashes of the features.
    """
    tokens = np.empty((len(atoms), 1 + TOKEN_FEATURES), np.int32)
    sentences = np.empty((len(atoms), 1 + SENTENCE_FEATURES), np.int32)
    counts = _decide(atoms, *weights, False, np.zeros(2, SO_FAR), marks, tokens, sentences)
    return tokens[: counts[0]], sentences[: counts[1]]


@inner_kernel
def _decide(
    atoms: Atoms,
    token_weights: Bytes,
    sentence_weights: Bytes,
    commonness: Bytes,
    lines: bool,
    memory: Atoms,
    marks: Bytes,
    token_examples: Ints,
    sentence_examples: Ints,
) -> tuple[int, int]:
    """Set the marks or, if there is room for examples, follow them. Returns the rows filled."""
    so_far, training = memory[0], len(token_examples) > 0
    first = stop = token = tokens = token_row = sentence_row = 0
    for index in range(len(atoms)):
        while stop < index or (index and stop < len(atoms) - 1 and atoms[stop].gap != PARAGRAPH):
            stop += 1
        left, right, mark = atoms[index - 1], atoms[index], SENTENCE
        if index and atoms[stop].gap != PARAGRAPH:
            quoted = left.kind >= QUOTE and right.gap != TIGHT
            if index + _LOOKAHEAD + (quoted or atoms[stop].gap == TIGHT) > stop:
                break
        if index < stop:
            remember(so_far, left, right, token < index - 1)
            length = right.start - atoms[first].start
            full = tokens >= LONGEST_SENTENCE_TOKENS or length >= LONGEST_SENTENCE_CHARACTERS
            # The commonest junction, before a word in lower case, never ends a sentence.
            plain = right.gap != TIGHT and right.kind == LOWER and is_word(left)
            mark = TOKEN
            if full or not plain or has(right, KEPT | LINE_START):
                window = Window(
                    _atom_at(atoms, index - 3, first, stop),
                    _atom_at(atoms, index - 2, first, stop),
                    left,
                    right,
                    _atom_at(atoms, index + 1, first, stop),
                    _atom_at(atoms, index + 2, first, stop),
                    _atom_at(atoms, index + 3, first, stop),
                )
                kind = token_junction(window, so_far.single_quoted)
                cut = kind == ALWAYS or right.end - atoms[token].start > MAX_WORD_CHARACTERS
                if not cut and kind != NEVER:
                    features = token_features(kind, window)
                    cut = _classify(token_weights, features, index, token_examples, token_row)
                    token_row += training
                if marks[index] != INSIDE if training else cut:
                    kind = NEVER if lines else ALWAYS if full else sentence_junction(so_far, window)
                    cut = kind == ALWAYS
                    if not cut and kind != NEVER:
                        seen = sentence_features(kind, so_far, window, commonness)
                        cut = _classify(
                            sentence_weights, seen, index, sentence_examples, sentence_row
                        )
                        sentence_row += training
                    mark = SENTENCE if cut else TOKEN
                else:
                    mark = INSIDE
        if not training:
            marks[index] = mark
        if marks[index] != INSIDE:
            token, tokens = index, tokens + 1
        if marks[index] == SENTENCE:
            # No decision may depend on what stands before its sentence.
            first, tokens, right.gap, memory[0] = index, 1, ONE_SPACE, memory[1]
    return token_row, sentence_row


@subroutine
def _atom_at(atoms: Atoms, index: int, first: int, stop: int) -> Atom:
    atom: Atom = atoms[index] if first <= index < stop else _OUTSIDE[0]
    return atom


@subroutine
def _classify(
    weights: Bytes, features: tuple[int, ...], index: int, examples: Ints, row: int
) -> bool:
    """Whether to cut. The first feature is the kind of the junction."""
    score, column = _DEFAULT_MARGIN if features[0] > 0 else -_DEFAULT_MARGIN, 0
    for feature in features:
        score += weights[feature & len(weights) - 1]
        if len(examples):
            column += 1
            examples[row, 0], examples[row, column] = index, feature
    return score > 0
