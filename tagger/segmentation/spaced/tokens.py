"""Whether a token ends at a junction of two atoms: the rules, and the classifier's features.

Rules settle what a treebank cannot teach, since it has no line breaks, runs no two sentences
together and shows few abbreviations. They sort every other junction into a kind, which has a
default. A model learns a treebank's exceptions within each kind.
"""

from typing import NamedTuple

from tagchain.fst.compiled.jit import subroutine

from .. import characters as kinds
from ..characters import key_of, keys_of
from . import roles
from .atoms import ONE_SPACE, TIGHT, Atom, has, is_capitalised, is_letters, is_word

# A junction's kind is positive where the default is to cut. No model overrules ALWAYS or NEVER.
# Saved weights depend on these numbers.
NEVER, ALWAYS = 0, 1
PUNCTUATION, DIGIT_GROUP, CLITIC, ELISION, FULL_STOP = range(2, 7)
COMPOUND, NUMBER, APOSTROPHE, ABBREVIATION, INITIAL, DOTTED, RUN, PREFIX = range(-8, 0)
AFTER_CLITIC_HYPHEN = -13
TOKEN_FEATURES = 20

(HYPHEN, DOT, COMMA, SINGLE_QUOTE, DOUBLE_QUOTE) = keys_of("- . , ' \"")
LETTER_M = key_of("m")
(_ROUND_CLOSING, _DEGREE, _AT, _HASH, _COLON, _SLASH) = keys_of(") ° @ # : /")
_IN_COMPOUNDS = keys_of("- _ & ·")
_VARIANT_MARKS = keys_of(". · • ⋅ ‧")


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
def token_junction(window: Window, single_quoted: int) -> int:
    """The kind of a junction. `single_quoted` tells whether a single quotation mark is open."""
    left3, left2, left, right, right2, right3, right4 = window
    if has(right, roles.KEPT) or (has(right, roles.CLIPPING) and not single_quoted):
        return NEVER
    if right.gap != TIGHT:
        grouped = left.kind == right.kind == kinds.DIGIT and left.size <= 3 and right.size == 3
        return DIGIT_GROUP if grouped and right.gap == ONE_SPACE else ALWAYS
    if left.kind == right.kind == kinds.IDEOGRAPH:
        return ALWAYS
    if runs_on(left2, left, right, right2, right3, right4):
        return ALWAYS
    if runs_on(left3, left2, left, right, right2, right3):
        return ALWAYS
    if _has_variant(left, right, right2, right3) or _has_variant(left2, left, right, right2):
        return NEVER
    if _has_variant(left3, left2, left, right):
        if right.kind == kinds.CLOSING:
            return NEVER
        if right.key == DOT and left.kind == kinds.LOWER:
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
        if in_compound and not has(left2, roles.CLITIC):
            return NEVER
    if left.key == _DEGREE and left2.kind == kinds.DIGIT:
        if right.kind == kinds.UPPER and right.size == 1:
            return NEVER
    elif right.key == DOT and is_letters(left) and not (left.gap == TIGHT and is_word(left2)):
        if left2.key == DOT and _is_spaced_pair(left3, left, right):
            return NEVER
        if is_final_letter(left2, left, right2, right3):
            return ALWAYS
        if leads_into(left, right2, right3, right4):
            return NEVER
        if left2.key == DOT and left.key == LETTER_M and follows_time(right2):
            return NEVER
    return _open_junction(window)


@subroutine
def _open_junction(window: Window) -> int:
    """The kind of a junction without a space, where no rule applies."""
    left3, left2, left, right, right2, right3, right4 = window
    if _stands_alone(left) or _stands_alone(right):
        return ALWAYS
    if is_word(left) and is_word(right):
        return COMPOUND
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
    return PREFIX if (left.key == _AT or left.key == _HASH) and is_letters(right) else PUNCTUATION


@subroutine
def _stands_alone(atom: Atom) -> bool:
    return kinds.LINK <= atom.kind <= kinds.FLAG or atom.key == DOUBLE_QUOTE


@subroutine
def _inside_word(before: Atom, mark: Atom, after: Atom, beyond: Atom, last: Atom) -> int:
    if before.kind == after.kind == kinds.DIGIT and mark.key in (DOT, COMMA, _COLON, _SLASH):
        return NUMBER
    if mark.key == HYPHEN and is_letters(before) and not has(before, roles.NO_CLITIC_AFTER):
        goes_on = beyond.key == HYPHEN and last.gap == TIGHT and not has(last, roles.CLITIC)
        if has(after, roles.CLITIC) or (has(after, roles.LAST_CLITIC) and not goes_on):
            return CLITIC
    if mark.key == SINGLE_QUOTE:
        return ELISION if has(before, roles.ELIDED) else APOSTROPHE
    if mark.key == DOT:
        if before.size <= 2 and after.size == 1:
            return ABBREVIATION
        return FULL_STOP if after.kind == kinds.TITLE and before.size > 2 else DOTTED
    return COMPOUND if mark.key in _IN_COMPOUNDS else PUNCTUATION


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


@subroutine
def runs_on(earlier: Atom, word: Atom, stop: Atom, first: Atom, after: Atom, last: Atom) -> bool:
    """Whether a sentence lacks the space after its stop, and this is no `java.util.List`."""
    if not (stop.kind == kinds.STOP or stop.key == DOT) or not is_capitalised(first):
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
def leads_into(word: Atom, following: Atom, after: Atom, last: Atom) -> bool:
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
    if has(following, roles.LINE_START) and is_item_number(following, after, last):
        return False
    labelled = following.kind in (kinds.UPPER, kinds.OPENING) and after.gap == TIGHT
    if following.kind == kinds.DIGIT or (labelled and after.kind == kinds.DIGIT):
        return True
    if following.kind == kinds.LOWER:
        is_word_too = listed == roles.BEFORE_NUMBERS and has(word, roles.COMMON)
        return not is_word_too or has(following, roles.ROMAN)
    if listed & roles.LOWER_CASE or (listed & roles.BEFORE_NUMBERS and has(following, roles.ROMAN)):
        return True
    named = is_capitalised(following) and not has(following, roles.FREQUENT)
    return named and listed & (roles.LEADING | roles.CAPITALISED) != 0


@subroutine
def is_final_letter(before: Atom, letter: Atom, following: Atom, after: Atom) -> bool:
    """Whether a capital before a period ends its sentence, as in `plan B.`, and is no initial."""
    if letter.kind != kinds.UPPER or letter.size != 1 or letter.gap == TIGHT or after.key == DOT:
        return False
    likely = has(before, roles.LETTERED) or has(following, roles.OPENER)
    return likely and following.gap != TIGHT and is_capitalised(following)


@subroutine
def follows_time(word: Atom) -> bool:
    """Whether a word with a capital goes on from `a.m.` or `p.m.`, as a day or a time zone does."""
    return has(word, roles.AFTER_TIME) or (word.kind == kinds.UPPER and not has(word, roles.OPENER))


@subroutine
def _is_spaced_pair(first: Atom, second: Atom, period: Atom) -> bool:
    """Whether two letters make one abbreviation, as in `z. B.`. The first has its period."""
    letters = first.kind == kinds.LOWER and is_letters(second) and first.size == second.size == 1
    spaced = first.gap != TIGHT and second.gap != TIGHT and not has(second, roles.LINE_START)
    return letters and spaced and period.key == DOT and period.gap == TIGHT


@subroutine
def is_item_number(number: Atom, mark: Atom, following: Atom) -> bool:
    """Whether these number an item of a list, as `2.` and `b)` do."""
    if mark.gap != TIGHT or following.gap == TIGHT:
        return False
    if number.kind == kinds.DIGIT:
        return number.size <= 3 and mark.key in (DOT, _ROUND_CLOSING)
    lettered = number.kind == kinds.LOWER and (number.size == 1 or has(number, roles.ROMAN))
    return lettered and mark.key == _ROUND_CLOSING


@subroutine
def token_features(junction: int, window: Window) -> tuple[int, ...]:
    """Case counts only beside a period, so that text in capitals is cut like any other."""
    cased = window.left.key == DOT or window.right.key == DOT
    left3, left2, left, right, right2, right3, _ = window
    shape3, shape2, shape1 = _shape(left3, cased), _shape(left2, cased), _shape(left, cased)
    ahead1, ahead2, ahead3 = _shape(right, cased), _shape(right2, cased), _shape(right3, cased)
    here = mix(junction, shape1, ahead1)
    marks = mix(junction, 0 if is_word(left) else left.key, 0 if is_word(right) else right.key)
    before = mix(1, left2.key, 0) if left.gap == TIGHT else 0
    after = mix(1, right2.key, 0) if right2.gap == TIGHT else 0
    digits = mix(here, _length(left2), _length(left))
    pair = mix(marks, left.key, right.key)
    return (
        junction,
        marks,
        here,
        mix(1, here, shape2),
        mix(2, here, ahead2),
        mix(3, mix(here, shape2, ahead2), 0),
        mix(4, mix(here, ahead2, ahead3), 0),
        mix(5, mix(here, shape2, shape3), 0),
        mix(6, mix(marks, min(left.size, 6), min(right.size, 6)), 0),
        mix(7, digits, mix(_length(right), _length(right2), 0)),
        mix(8, marks, left.key),
        mix(9, marks, right.key),
        mix(10, marks, left2.key),
        mix(11, marks, right2.key),
        mix(12, pair, before),
        mix(13, pair, after),
        mix(14, mix(marks, left.key, ahead2), 0),
        mix(15, mix(marks, right.key, ahead2), 0),
        mix(16, mix(marks, after, ahead3), 0),
        mix(17, mix(marks, before, shape3), 0),
    )


@subroutine
def class_of(atom: Atom) -> int:
    """What features see of an atom: the kind of a word or an emoji, and the key of a mark."""
    return atom.kind if is_word(atom) or kinds.EMOJI <= atom.kind <= kinds.FLAG else atom.key


@subroutine
def _shape(atom: Atom, cased: bool) -> int:
    if is_letters(atom):
        shape = kinds.TITLE if cased and atom.kind != kinds.LOWER else kinds.LOWER
    else:
        shape = class_of(atom)
    # French sets its quotes apart by spaces where other languages do not.
    return 2 * shape + (atom.gap == TIGHT or atom.key == DOUBLE_QUOTE)


@subroutine
def _length(atom: Atom) -> int:
    return min(atom.size, 5) if atom.kind == kinds.DIGIT else 0


@subroutine
def mix(first: int, second: int, third: int) -> int:
    mixed = first * 0x2545F4914F6CDD1D + second * 0x5851F42D4C957F2D + third * 0x14057B7EF767814F
    return mixed ^ mixed >> 29
