"""The sentence so far, and the kind of junction that it makes with what follows."""

from typing import NamedTuple

from tagchain.fst.compiled.jit import subroutine

from .. import characters as kinds
from . import junctions, roles
from .atoms import TIGHT, Atom, has, is_word
from .junctions import DOT, DOUBLE_QUOTE, SINGLE_QUOTE, Window, leads_on


class Clause(NamedTuple):
    """What is remembered of a sentence so far. Nothing outlives the sentence."""

    opening: Atom
    words: int
    lower_case_words: int
    brackets: int
    quoted: int
    last_word: Atom
    last_mark: Atom  # closing quotes and brackets aside
    abbreviated: int
    item: bool  # whether it starts with the mark or number of an item of a list
    single_quoted: bool
    quotes: int
    ideographs: int


@subroutine
def new_clause() -> Clause:
    blank = Atom(0, 0, 0, 0, 0)
    return Clause(blank, 0, 0, 0, 0, blank, blank, 0, False, False, 0, 0)


@subroutine
def extend_clause(clause: Clause, atom: Atom, following: Atom, joined: bool) -> Clause:
    opening, words, lower_case_words, brackets, quoted, last_word, last_mark, abbreviated = clause[
        :8
    ]
    item, single_quoted = clause.item, clause.single_quoted
    if not last_mark.kind:
        item = _opens_item(atom, following)
    if atom.key == SINGLE_QUOTE and not joined:
        single_quoted = atom.gap != TIGHT and following.gap == TIGHT
    if not _closes(clause, atom, following):
        last_mark, abbreviated = atom, int(joined and atom.key == DOT)
    if is_word(atom):
        opening = opening if opening.kind else atom
        words += not joined
        lower_case_words += atom.kind == kinds.LOWER
        last_word = atom
    elif atom.key == DOUBLE_QUOTE:
        quoted = int(last_mark == atom)
    brackets = max(0, brackets + (atom.kind == kinds.OPENING) - (atom.kind == kinds.CLOSING))
    return Clause(
        opening,
        words,
        lower_case_words,
        brackets,
        quoted,
        last_word,
        last_mark,
        abbreviated,
        item,
        single_quoted,
        clause.quotes + (atom.key == DOUBLE_QUOTE),
        clause.ideographs + (atom.kind == kinds.IDEOGRAPH),
    )


@subroutine
def _opens_item(atom: Atom, following: Atom) -> bool:
    if following.gap != TIGHT or has(atom, roles.BULLET):
        return has(atom, roles.BULLET | roles.DASH)
    if atom.kind == kinds.OPENING:
        return following.size == 1 and following.kind in (kinds.LOWER, kinds.DIGIT)
    if atom.kind == kinds.DIGIT:
        return atom.size <= 3 and (following.key == DOT or following.kind == kinds.CLOSING)
    lettered = atom.kind == kinds.LOWER and (atom.size == 1 or has(atom, roles.ROMAN))
    return lettered and following.kind == kinds.CLOSING


@subroutine
def _closes(clause: Clause, atom: Atom, following: Atom) -> bool:
    if atom.kind < kinds.QUOTE:
        return atom.kind == kinds.CLOSING
    if following.gap == TIGHT and is_word(following):
        return False
    if atom.gap == TIGHT or atom.kind == kinds.CLOSING_QUOTE:
        return True
    return atom.kind == kinds.QUOTE and clause.quoted == 1


@subroutine
def sentence_junction(clause: Clause, window: Window) -> int:
    mark, right = clause.last_mark, window.right
    if right.gap == TIGHT:
        unspaced = mark.kind == kinds.STOP and right.kind == kinds.IDEOGRAPH
        return junctions.RESTART if unspaced else junctions.NEVER
    if right.kind == kinds.LOWER and is_word(window.left):
        return junctions.NEVER
    if kinds.PERIOD <= right.kind <= kinds.STOP or right.kind == kinds.PAUSE:
        return junctions.NEVER
    if mark.kind == kinds.OPENING or mark.kind >= kinds.QUOTE:
        return junctions.NEVER
    if _closes(clause, right, window.right2):
        return junctions.NEVER
    following = right if is_word(right) else window.right2
    in_capitals = clause.lower_case_words == 0 and clause.last_word.kind != kinds.TITLE
    in_capitals &= following.kind != kinds.LOWER and following.kind != kinds.TITLE
    if not kinds.PERIOD <= mark.kind <= kinds.STOP:
        return junctions.NEVER if in_capitals else junctions.NO_STOP
    if clause.words <= 1 and clause.opening.kind == kinds.DIGIT:
        return junctions.NUMBERING
    if clause.abbreviated:
        if following.kind == kinds.LOWER and clause.opening.kind != kinds.LOWER:
            return junctions.NEVER
        capital = kinds.TITLE <= following.kind <= kinds.UPPER
        if capital and not leads_on(clause.last_word):
            return junctions.SHORTENED_END
        return junctions.NAME
    if following.kind != kinds.LOWER:
        return junctions.CAPITALS if in_capitals else junctions.RESTART
    # Transcribed speech starts its sentences in lower case, and must not teach a model to cut
    # `"Oh!" he said`.
    interjected = mark.key != DOT and clause.opening.kind != kinds.LOWER
    return junctions.NEVER if interjected or mark != window.left else junctions.LOWER_CASE
