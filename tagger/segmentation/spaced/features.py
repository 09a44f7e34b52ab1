"""The hashed features of a junction, the same in training and in use."""

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.arrays import Longs
from tagchain.fst.compiled.jit import subroutine

from .. import characters as kinds
from . import junctions
from .atoms import TIGHT, Atom, atom_at, is_letters, is_word
from .clause import Clause
from .junctions import DOT, DOUBLE_QUOTE, Window

Bytes = NDArray[np.int8]

LOOKAHEAD = 3
TOKEN_FEATURES = 20
SENTENCE_FEATURES = 33


@subroutine
def window_at(atoms: Longs, index: int, first: int, stop: int) -> Window:
    return Window(
        atom_at(atoms, index - 3, first, stop),
        atom_at(atoms, index - 2, first, stop),
        atom_at(atoms, index - 1, first, stop),
        atom_at(atoms, index, first, stop),
        atom_at(atoms, index + 1, first, stop),
        atom_at(atoms, index + 2, first, stop),
        atom_at(atoms, index + 3, first, stop),
    )


@subroutine
def token_features(junction: int, window: Window) -> tuple[int, ...]:
    """Case counts only beside a period, so that text in capitals is cut like any other."""
    cased = window.left.key == DOT or window.right.key == DOT
    left3, left2, left, right, right2, right3, _ = window
    shape2, shape1 = _shape(left2, cased), _shape(left, cased)
    ahead1, ahead2 = _shape(right, cased), _shape(right2, cased)
    here = _mix(junction, shape1, ahead1)
    marks = _mix(junction, 0 if is_word(left) else left.key, 0 if is_word(right) else right.key)
    before = _mix(left.gap == TIGHT, left2.key, 0) if left.gap == TIGHT else 0
    after = _mix(right2.gap == TIGHT, right2.key, 0) if right2.gap == TIGHT else 0
    return (
        junction,
        marks,
        here,
        _mix(1, here, shape2),
        _mix(2, here, ahead2),
        _mix(3, _mix(here, shape2, ahead2), 0),
        _mix(4, _mix(here, ahead2, _shape(right3, cased)), 0),
        _mix(5, _mix(here, shape2, _shape(left3, cased)), 0),
        _mix(6, _mix(marks, min(left.size, 6), min(right.size, 6)), 0),
        _mix(
            7, _mix(here, _length(left2), _length(left)), _mix(_length(right), _length(right2), 0)
        ),
        _mix(8, marks, left.key),
        _mix(9, marks, right.key),
        _mix(10, marks, left2.key),
        _mix(11, marks, right2.key),
        _mix(12, _mix(marks, left.key, right.key), before),
        _mix(13, _mix(marks, left.key, right.key), after),
        _mix(14, _mix(marks, left.key, ahead2), 0),
        _mix(15, _mix(marks, right.key, ahead2), 0),
        _mix(16, _mix(marks, after, _shape(right3, cased)), 0),
        _mix(17, _mix(marks, before, _shape(left3, cased)), 0),
    )


@subroutine
def sentence_features(
    junction: int, clause: Clause, window: Window, commonness: Bytes
) -> tuple[int, ...]:
    _, left2, left, right, right2, right3, _ = window
    word = clause.last_word
    mark = _mix(junction, _class(clause.last_mark), _class(left))
    ahead = _class(right)
    here = _mix(mark, ahead, 0)
    length = min(clause.words, 4) + (clause.words > 6) + (clause.words > 10) + (clause.words > 20)
    following = _mix(junction, right.key, right.kind)
    slots = len(commonness) - 1
    common = _mix(junction, ahead, commonness[right.key & slots])
    return (
        junction,
        mark,
        here,
        _mix(1, junction, ahead),
        _mix(2, here, _class(right2)),
        _mix(3, _mix(junction, ahead, _class(right2)), _class(right3)),
        _mix(4, here, _class(left2)),
        _mix(5, here, clause.opening.kind),
        _mix(6, mark, length),
        _mix(7, _mix(junction, ahead, length), min(clause.lower_case_words, 2)),
        _mix(8, _mix(junction, clause.brackets > 0, clause.quoted), 0),
        _mix(9, _mix(mark, clause.brackets > 0, clause.quoted), 0),
        _mix(10, following, 0),
        _mix(11, following, mark),
        _mix(12, following, _class(right2)),
        _mix(13, following, right2.key),
        _mix(14, _mix(junction, ahead, right2.key), right2.kind),
        _mix(15, junction, word.key),
        _mix(16, mark, word.key),
        _mix(17, _mix(junction, left.key, left2.key), 0),
        _mix(18, _mix(mark, word.kind, min(word.size, 5)), 0),
        _mix(19, _mix(junction, left2.key, _class(left)), 0),
        _mix(20, junction == junctions.LOWER_CASE, clause.opening.kind),
        _mix(21, common, 0),
        _mix(22, common, mark),
        _mix(23, common, _mix(_class(right2), commonness[right2.key & slots], 0)),
        _mix(24, mark, commonness[word.key & slots]),
        _mix(25, common, min(clause.lower_case_words, 3) + (clause.lower_case_words > 7)),
        _mix(26, _mix(common, length, 0), _class(left)),
        _mix(27, _mix(junction, right.key, right.kind), word.kind),
        _mix(28, _mix(junction, ahead, _class(right3)), commonness[right3.key & slots]),
        _mix(29, junction, clause.opening.key),
        _mix(30, _mix(mark, ahead, commonness[left2.key & slots]), commonness[left.key & slots]),
    )


@subroutine
def _class(atom: Atom) -> int:
    return atom.kind if is_word(atom) or kinds.EMOJI <= atom.kind <= kinds.FLAG else atom.key


@subroutine
def _shape(atom: Atom, cased: bool) -> int:
    if is_letters(atom):
        shape = kinds.TITLE if cased and atom.kind != kinds.LOWER else kinds.LOWER
    else:
        shape = _class(atom)
    # French sets its quotes apart by spaces where other languages do not.
    return 2 * shape + (atom.gap == TIGHT or atom.key == DOUBLE_QUOTE)


@subroutine
def _length(atom: Atom) -> int:
    return min(atom.size, 5) if atom.kind == kinds.DIGIT else 0


@subroutine
def _mix(first: int, second: int, third: int) -> int:
    mixed = first * 0x2545F4914F6CDD1D + second * 0x5851F42D4C957F2D + third * 0x14057B7EF767814F
    return mixed ^ mixed >> 29
