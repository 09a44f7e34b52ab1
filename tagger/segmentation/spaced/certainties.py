"""Junctions that writing settles, whatever a treebank says. Each test here may leave one OPEN.

A treebank has no line breaks, runs no two sentences together and shows few abbreviations, so a
classifier could only learn these junctions wrong.
"""

from tagchain.fst.compiled.jit import subroutine

from .. import characters as kinds
from ..characters import keys_of
from . import roles
from .atoms import TIGHT, Atom, has, is_letters, is_word
from .clause import Clause
from .junctions import (
    ALWAYS,
    DOT,
    DOUBLE_QUOTE,
    HYPHEN,
    NEVER,
    OPEN,
    SINGLE_QUOTE,
    UNSPACED_END,
    Window,
)

(_ONE, _ROUND_CLOSING, _COLON, _SEMICOLON, _DEGREE) = keys_of("1 ) : ; °")
_VARIANT_MARKS = keys_of(". · • ⋅ ‧")
_SHORT_LINE_WORDS = 8


@subroutine
def certain_token_junction(clause: Clause, window: Window) -> int:
    left3, left2, left, right, right2, right3, right4 = window
    if has(right, roles.CLIPPING) and not clause.single_quoted:
        return NEVER
    if right.gap != TIGHT:
        return OPEN
    if left.kind == right.kind == kinds.IDEOGRAPH:
        return ALWAYS
    if _runs_on(left2, left, right, right2, right3, right4):
        return ALWAYS
    if _runs_on(left3, left2, left, right, right2, right3):
        return ALWAYS
    if _has_variant(left, right, right2, right3) or _has_variant(left2, left, right, right2):
        return NEVER
    if right.kind == kinds.CLOSING and _has_variant(left3, left2, left, right):
        return NEVER
    if right.key == DOT and left.kind == kinds.LOWER and _has_variant(left3, left2, left, right):
        return ALWAYS
    if is_letters(left) and _is_elided_clitic(right, right2, right3, right4):
        return ALWAYS
    if _is_elided_clitic(left, right, right2, right3):
        return NEVER
    if _is_elided_clitic(left2, left, right, right2):
        return NEVER
    if _is_elided_clitic(left3, left2, left, right):
        return ALWAYS
    if left.key == SINGLE_QUOTE and left3.key == HYPHEN and left3.gap == left2.gap == TIGHT:
        in_compound = has(left2, roles.ELIDED) and left2.size == 1 and is_letters(right)
        return NEVER if in_compound and not has(left2, roles.CLITIC) else OPEN
    if left.key == _DEGREE and right.kind == kinds.UPPER and right.size == 1:
        return NEVER if left2.kind == kinds.DIGIT else OPEN
    if right.key == DOT and is_letters(left) and not (left.gap == TIGHT and is_word(left2)):
        if left2.key == DOT and _is_spaced_pair(left3, left, right):
            return NEVER
        return NEVER if _leads_into(left, right2, right3, right4) else OPEN
    return OPEN


@subroutine
def certain_sentence_junction(clause: Clause, window: Window) -> int:
    left3, left2, left, right, right2, right3, right4 = window
    if has(right, roles.LINE_START) and _starts_line_of_list(clause, window):
        return ALWAYS
    if clause.ideographs:
        return _unspaced_junction(clause, window)
    if right.gap == TIGHT:
        return ALWAYS if _runs_on(left3, left2, left, right, right2, right3) else NEVER
    if is_word(left):
        return OPEN
    if clause.item and clause.words <= (left2.size > 0 and left2 == clause.opening):
        return NEVER
    if left.key == DOT and clause.abbreviated and _leads_into(left2, right, right2, right3):
        return NEVER
    if left.kind >= kinds.QUOTE and clause.last_mark.kind == kinds.STOP and _is_name(right):
        # "Is it far?" Tom asked.
        reported = has(right2, roles.REPORTING)
        if _is_name(right2) or right2.key == DOT:
            reported = has(right3, roles.REPORTING)
            reported |= _is_name(right3) and has(right4, roles.REPORTING)
        return NEVER if reported else OPEN
    return OPEN


@subroutine
def _is_name(atom: Atom) -> bool:
    return kinds.TITLE <= atom.kind <= kinds.UPPER


@subroutine
def _runs_on(earlier: Atom, word: Atom, stop: Atom, first: Atom, after: Atom, last: Atom) -> bool:
    """Whether a sentence lacks the space after its stop, and this is no `java.util.List`."""
    if not (stop.kind == kinds.STOP or stop.key == DOT) or not _is_name(first):
        return False
    if stop.gap != TIGHT or first.gap != TIGHT:
        return False
    if word.kind == kinds.CLOSING or word.kind >= kinds.QUOTE:
        return first.kind == kinds.TITLE and has(first, roles.FREQUENT)
    if word.size < 2 and not (word.kind == kinds.DIGIT and earlier.kind == kinds.LOWER):
        return False
    if word.gap == TIGHT and earlier.key not in (SINGLE_QUOTE, HYPHEN, DOUBLE_QUOTE):
        return False
    if has(word, roles.LEADING | roles.CAPITALISED):
        return False
    if after.gap == TIGHT:
        goes_on = after.key == DOT and last.gap == TIGHT and is_word(last)
        if goes_on or after.kind in (kinds.DIGIT, kinds.OPENING):
            return False
    if first.kind == kinds.UPPER:
        return word.kind == kinds.LOWER and first.size == 1 and after.key != DOT
    usual = roles.FREQUENT if word.kind == kinds.UPPER or not earlier.kind else roles.COMMON
    return word.kind == kinds.LOWER or (is_word(word) and has(first, usual))


@subroutine
def _has_variant(word: Atom, mark: Atom, ending: Atom, after: Atom) -> bool:
    """Whether a word has an optional ending, as in `élu(e)`, `élu·e` and `élu.e.s`."""
    if not (has(ending, roles.VARIANT) and mark.gap == ending.gap == TIGHT):
        return False
    if mark.kind == kinds.CLOSING:
        return has(word, roles.VARIANT)
    if mark.kind == kinds.OPENING:
        return is_letters(word) and after.kind == kinds.CLOSING and after.gap == TIGHT
    if mark.key not in _VARIANT_MARKS or not is_letters(word):
        return False
    if mark.key != DOT:
        return True
    follows = word.size > 2 or has(word, roles.VARIANT)
    is_own_word = has(ending, roles.LAST_CLITIC) and after.key != DOT
    return ending.kind == kinds.LOWER and follows and not is_own_word


@subroutine
def _is_elided_clitic(hyphen: Atom, word: Atom, apostrophe: Atom, following: Atom) -> bool:
    """As in `donne-m'en`, and not in `chef-d'œuvre`."""
    if hyphen.key != HYPHEN or apostrophe.key != SINGLE_QUOTE or not has(word, roles.ELIDED):
        return False
    tight = hyphen.gap == word.gap == apostrophe.gap == following.gap == TIGHT
    return tight and has(following, roles.CLITIC | roles.LAST_CLITIC)


@subroutine
def _leads_into(word: Atom, following: Atom, after: Atom, last: Atom) -> bool:
    """Whether a word before a period is an abbreviation, and its sentence goes on."""
    if _is_spaced_pair(word, following, after):
        return True
    listed = word.roles & roles.ABBREVIATED
    if word.kind != kinds.LOWER:
        listed &= ~roles.LOWER_CASE
    else:
        listed &= ~roles.CAPITALISED
    if not (listed and following.kind):
        return False
    if has(following, roles.LINE_START) and _is_number_of_item(following, after, last):
        return False
    labelled = following.kind in (kinds.UPPER, kinds.OPENING) and after.gap == TIGHT
    if following.kind == kinds.DIGIT or (labelled and after.kind == kinds.DIGIT):
        return True
    if following.kind == kinds.LOWER:
        is_word_too = listed == roles.BEFORE_NUMBERS and has(word, roles.COMMON)
        return not is_word_too or has(following, roles.ROMAN)
    if listed & roles.LOWER_CASE or (listed & roles.BEFORE_NUMBERS and has(following, roles.ROMAN)):
        return True
    named = _is_name(following) and not has(following, roles.FREQUENT)
    return named and listed & (roles.LEADING | roles.CAPITALISED) != 0


@subroutine
def _is_spaced_pair(first: Atom, second: Atom, period: Atom) -> bool:
    """Whether two letters make one abbreviation, as in `z. B.`. The first has its period."""
    letters = first.kind == kinds.LOWER and is_letters(second) and first.size == second.size == 1
    spaced = first.gap != TIGHT and second.gap != TIGHT and not has(second, roles.LINE_START)
    return letters and spaced and period.key == DOT and period.gap == TIGHT


@subroutine
def _is_number_of_item(number: Atom, mark: Atom, following: Atom) -> bool:
    if mark.gap != TIGHT or following.gap == TIGHT:
        return False
    if number.kind == kinds.DIGIT:
        return number.size <= 3 and mark.key in (DOT, _ROUND_CLOSING)
    lettered = number.kind == kinds.LOWER and (number.size == 1 or has(number, roles.ROMAN))
    return lettered and mark.key == _ROUND_CLOSING


@subroutine
def _starts_line_of_list(clause: Clause, window: Window) -> bool:
    """Whether the line starts an item or follows the last one, and is not just wrapped prose."""
    _, _, left, right, right2, right3, right4 = window
    short = clause.words <= _SHORT_LINE_WORDS
    stopped = kinds.PERIOD <= clause.last_mark.kind <= kinds.STOP and not clause.abbreviated
    expected = clause.item or stopped or left.key in (_COLON, _SEMICOLON)
    if has(right, roles.BULLET):
        return True
    if has(right, roles.DASH) and right2.gap != TIGHT:
        plain = right.key == HYPHEN or has(right, roles.ASIDE)
        return expected or (plain and (short or right2.kind != kinds.LOWER))
    if _is_number_of_item(right, right2, right3):
        opens = right.key == _ONE and right3.kind != 0 and not clause.abbreviated
        return clause.brackets == 0 and (expected or opens)
    if right.kind == kinds.OPENING and _is_number_of_item(right2, right3, right4):
        return expected
    starts_anew = right.kind == kinds.TITLE and has(right, roles.COMMON)
    return clause.item and short and is_word(left) and starts_anew


@subroutine
def _unspaced_junction(clause: Clause, window: Window) -> int:
    """Where no space parts words, none need follow a stop. The classifier may yet refuse."""
    left2, left, right = window.left2, window.left, window.right
    if not kinds.PERIOD <= clause.last_mark.kind <= kinds.STOP:
        return NEVER if right.gap == TIGHT else OPEN
    if kinds.PERIOD <= right.kind <= kinds.STOP or right.kind in (kinds.PAUSE, kinds.CLOSING):
        return NEVER
    if has(right, roles.FINAL_QUOTE) or (right.key == DOUBLE_QUOTE and clause.quotes % 2):
        return NEVER
    if left.key == DOT and right.gap == TIGHT and is_word(left2) and is_word(right):
        return NEVER
    return UNSPACED_END
