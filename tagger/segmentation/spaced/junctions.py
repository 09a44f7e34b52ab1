"""What kind of junction two atoms make, and whether to cut there by default.

A trained model learns a treebank's exceptions within each kind of junction, so a kind that the
treebank never shows keeps its default.
"""

from typing import NamedTuple

from tagchain.fst.compiled.jit import subroutine

from .. import characters as kinds
from ..characters import keys_of
from . import roles
from .atoms import ONE_SPACE, TIGHT, Atom, has, is_letters, is_word

# A junction's kind is positive where the default is to cut. No model overrules ALWAYS or NEVER.
NEVER, ALWAYS = 0, 1
PUNCTUATION, DIGIT_GROUP, CLITIC, ELISION, FULL_STOP, RESTART, CAPITALS, SHORTENED_END = range(
    2, 10
)
COMPOUND, NUMBER, APOSTROPHE, ABBREVIATION, INITIAL, DOTTED, RUN, PREFIX = range(-8, 0)
VARIANT, AFTER_CLITIC_HYPHEN, NO_STOP, LOWER_CASE, NAME, NUMBERING = range(-14, -8)
UNSPACED_END, OPEN = 10, 11

(HYPHEN, DOT, COMMA, SINGLE_QUOTE, DOUBLE_QUOTE) = keys_of("- . , ' \"")
_IN_COMPOUNDS = keys_of("- _ & ·")
_IN_NUMBERS = keys_of(". , : /")
_PREFIXES = keys_of("@ #")


class Window(NamedTuple):
    """The atoms round a junction, which lies between `left` and `right`."""

    left3: Atom
    left2: Atom
    left: Atom
    right: Atom
    right2: Atom
    right3: Atom
    right4: Atom  # to be trusted only where no space precedes it, or after a quotation mark


@subroutine
def token_junction(window: Window) -> int:
    left3, left2, left, right, right2, right3, right4 = window
    if right.gap != TIGHT:
        grouped = left.kind == right.kind == kinds.DIGIT and left.size <= 3 and right.size == 3
        return DIGIT_GROUP if grouped and right.gap == ONE_SPACE else ALWAYS
    if _stands_alone(left) or _stands_alone(right):
        return ALWAYS
    if is_word(left) and is_word(right):
        return COMPOUND
    if left2.gap == TIGHT and _is_variant(left3, left2, left, right):
        return VARIANT
    if left.kind == kinds.CLOSING and left3.kind == kinds.OPENING and left3.gap == TIGHT:
        return VARIANT if has(left2, roles.VARIANT) and has(right, roles.VARIANT) else PUNCTUATION
    if is_word(left) and is_word(right2) and right2.gap == TIGHT:
        junction = _inside_word(left, right, right2, right3, right4)
        return APOSTROPHE if junction == ELISION else junction
    if is_word(left2) and is_word(right) and left.gap == TIGHT:
        junction = _inside_word(left2, left, right, right2, right3)
        return AFTER_CLITIC_HYPHEN if junction == CLITIC else junction
    if right2.gap == right3.gap == TIGHT and left.key == DOT and right.key == HYPHEN:
        return NEVER if left2.size == right2.size == 1 and right3.key == DOT else PUNCTUATION
    if left2.key == DOT and left.key == HYPHEN and left.gap == TIGHT:
        return NEVER if left3.size == right.size == 1 and right2.key == DOT else PUNCTUATION
    if right.key == DOT and is_letters(left):
        return _before_period(left3, left2, left, right2)
    if right.key == SINGLE_QUOTE and has(left, roles.ELIDED) and left2.key != SINGLE_QUOTE:
        return APOSTROPHE
    if left.kind == right.kind == kinds.STOP:
        return RUN
    if left.key in _PREFIXES and is_letters(right):
        return PREFIX
    return PUNCTUATION


@subroutine
def leads_on(word: Atom) -> bool:
    """Whether this abbreviation or initial announces more of the same sentence."""
    return word.size == 1 or has(word, roles.LEADING) or has(word, roles.CAPITALISED)


@subroutine
def _stands_alone(atom: Atom) -> bool:
    return kinds.LINK <= atom.kind <= kinds.FLAG or atom.key == DOUBLE_QUOTE


@subroutine
def _inside_word(before: Atom, mark: Atom, after: Atom, beyond: Atom, last: Atom) -> int:
    if before.kind == after.kind == kinds.DIGIT and mark.key in _IN_NUMBERS:
        return NUMBER
    if mark.key == HYPHEN and is_letters(before) and not has(before, roles.NO_CLITIC_AFTER):
        goes_on = beyond.key == HYPHEN and last.gap == TIGHT and not has(last, roles.CLITIC)
        if has(after, roles.CLITIC) or (has(after, roles.LAST_CLITIC) and not goes_on):
            return CLITIC
    if _is_variant(before, mark, after, beyond):
        return VARIANT
    if mark.key == SINGLE_QUOTE:
        return ELISION if has(before, roles.ELIDED) else APOSTROPHE
    if mark.key == DOT:
        if before.size <= 2 and after.size == 1:
            return ABBREVIATION
        return FULL_STOP if after.kind == kinds.TITLE and before.size > 2 else DOTTED
    return COMPOUND if mark.key in _IN_COMPOUNDS else PUNCTUATION


@subroutine
def _is_variant(word: Atom, opening: Atom, ending: Atom, closing: Atom) -> bool:
    """Whether these spell a word with an optional ending, such as `élu(e)`."""
    bracketed = opening.kind == kinds.OPENING and closing.kind == kinds.CLOSING
    return bracketed and is_letters(word) and has(ending, roles.VARIANT)


@subroutine
def _before_period(left3: Atom, left2: Atom, word: Atom, following: Atom) -> int:
    attached = word.gap == TIGHT
    if attached and left2.key == DOT and word.size == 1 and is_letters(left3):
        return ABBREVIATION
    if attached and (is_word(left2) or (left2.key == SINGLE_QUOTE and word.size == 1)):
        return FULL_STOP
    if has(word, roles.LEADING) or has(word, roles.TRAILING):
        may_end = has(word, roles.TRAILING) and following.kind not in (kinds.LOWER, kinds.PAUSE)
        return ABBREVIATION if may_end or not following.kind else NEVER
    if following.key == COMMA:
        return ABBREVIATION
    if has(word, roles.BEFORE_NUMBERS) and following.kind == kinds.DIGIT:
        return ABBREVIATION
    if has(word, roles.CAPITALISED) and word.kind != kinds.LOWER:
        return ABBREVIATION
    in_capitals = left2.kind == kinds.UPPER and following.kind != kinds.TITLE
    pronoun = has(word, roles.CAPITAL_WORD) and left2.kind == kinds.LOWER
    initial = word.size == 1 and word.kind == kinds.UPPER and not (in_capitals or pronoun)
    return INITIAL if initial else FULL_STOP
