"""Whether a sentence ends at a junction of two tokens: the rules, and the classifier's features."""

from typing import Protocol

import numpy as np

from tagchain.fst.compiled.jit import subroutine

from .. import characters as kinds
from ..characters import keys_of
from . import roles
from .atoms import ATOM, MENTION, TIGHT, Atom, Bytes, has, is_capitalised, is_stop, is_word
from .tokens import (
    ALWAYS,
    DOT,
    DOUBLE_QUOTE,
    HYPHEN,
    LETTER_M,
    NEVER,
    SINGLE_QUOTE,
    Window,
    class_of,
    follows_time,
    is_final_letter,
    is_item_number,
    leads_into,
    mix,
    runs_on,
)

# The kinds of junction, numbered as in `tokens.py`.
RESTART, CAPITALS, SHORTENED_END, UNSPACED_END = range(7, 11)
NO_STOP, LOWER_CASE, NAME, NUMBERING = range(-12, -8)
SENTENCE_FEATURES = 33

(_ONE, _COLON, _SEMICOLON, _GREATER) = keys_of("1 : ; >")
_SHORT_LINE_WORDS, _FEWEST_VERSE_WORDS = 8, 4


class SoFar(Protocol):
    """A record of what is remembered of the sentence so far. Nothing outlives the sentence."""

    opening: Atom  # the first word
    last_word: Atom
    last_mark: Atom  # the last atom that is no closing quotation mark or bracket
    words: int
    lower_case_words: int
    brackets: int  # that are open
    quotes: int  # the double quotation marks
    quoted: int  # whether the last of those opened a quotation
    single_quoted: int
    abbreviated: int  # whether `last_mark` is the period of an abbreviation
    item: int  # whether the sentence starts with the mark or number of an item of a list
    ideographs: int


SO_FAR = np.dtype([(n, ATOM if t is Atom else np.int64) for n, t in SoFar.__annotations__.items()])


@subroutine
def remember(so_far: SoFar, atom: Atom, following: Atom, joined: bool) -> None:
    """Add an atom to the sentence. It is `joined` if it is not the first of its token."""
    if not so_far.last_mark.kind:
        so_far.item = _opens_item(atom, following)
    if is_word(atom):
        if not so_far.opening.kind:
            so_far.opening = atom
        so_far.words += not joined
        so_far.lower_case_words += atom.kind == kinds.LOWER
        so_far.last_word = so_far.last_mark = atom
        so_far.abbreviated = 0
        return
    closes = _closes(so_far, atom, following)
    if not closes:
        so_far.last_mark, so_far.abbreviated = atom, joined and atom.key == DOT
    if atom.key == SINGLE_QUOTE and not joined:
        so_far.single_quoted = atom.gap != TIGHT and following.gap == TIGHT
    elif atom.key == DOUBLE_QUOTE:
        so_far.quoted, so_far.quotes = not closes, so_far.quotes + 1
    elif atom.kind == kinds.OPENING:
        so_far.brackets += 1
    elif atom.kind == kinds.CLOSING and so_far.brackets:
        so_far.brackets -= 1
    so_far.ideographs += atom.kind == kinds.IDEOGRAPH


@subroutine
def sentence_junction(so_far: SoFar, window: Window) -> int:
    """The kind of a junction at which a token ends."""
    left3, left2, left, right, right2, right3, right4 = window
    mark = so_far.last_mark
    if has(right, roles.LINE_START) and _starts_line_of_list(so_far, window):
        return ALWAYS
    if _is_trailer(right) and not has(right, roles.LINE_START):
        return NEVER
    if _is_trailer(left) and (not so_far.words or is_capitalised(right)):
        stopped = is_stop(mark) and not so_far.abbreviated
        restarts = left.kind != kinds.LINK and so_far.words > 1 and has(right, roles.FREQUENT)
        if so_far.words and (stopped or restarts):
            return ALWAYS
        if not (so_far.ideographs or has(right, roles.LINE_START)):
            return NEVER
    if so_far.ideographs:
        if is_stop(mark):
            return NEVER if _goes_on_unspaced(so_far, window) else UNSPACED_END
        return NEVER if right.gap == TIGHT else _open_junction(so_far, window)
    if right.gap == TIGHT:
        return ALWAYS if runs_on(left3, left2, left, right, right2, right3) else NEVER
    # A message may open with the `>` of a quotation, or with the name of its reader.
    is_address = so_far.words == 1 and so_far.opening.key == MENTION and not is_stop(mark)
    is_quoting = not so_far.words and left.key == _GREATER and left.size == 1
    if is_address or is_quoting:
        return NEVER
    is_number = left2.size > 0 and left2.key == so_far.opening.key
    if so_far.item and so_far.words <= is_number and not is_word(left):
        return NEVER
    if left.key == DOT and not so_far.abbreviated:
        if is_final_letter(left3, left2, right, right2):
            return ALWAYS
    elif left.key == DOT:
        is_time = left2.key == LETTER_M and left3.key == DOT
        if leads_into(left2, right, right2, right3) or (is_time and follows_time(right)):
            return NEVER
        # After `U.S.` a common word may be part of a name, and after `e.g.` any word may come.
        opens = roles.COMMON if is_time else roles.OPENER if left2.kind == kinds.UPPER else 0
        if left3.key == DOT and right.kind == kinds.TITLE and has(right, opens):
            return ALWAYS
    if left.kind >= kinds.QUOTE and mark.kind == kinds.STOP and is_capitalised(right):
        # "Is it far?" Tom asked.
        reported = has(right2, roles.REPORTING)
        if is_capitalised(right2) or right2.key == DOT:
            reported = has(right3, roles.REPORTING)
            reported |= is_capitalised(right3) and has(right4, roles.REPORTING)
        if reported:
            return NEVER
    return _open_junction(so_far, window)


@subroutine
def _open_junction(so_far: SoFar, window: Window) -> int:
    """The kind of a junction with a space, where no rule applies."""
    mark, left, right = so_far.last_mark, window.left, window.right
    if (right.kind == kinds.LOWER and is_word(left)) or is_stop(right) or right.kind == kinds.PAUSE:
        return NEVER
    if mark.kind == kinds.OPENING or mark.kind >= kinds.QUOTE:
        return NEVER
    if _closes(so_far, right, window.right2):
        return NEVER
    following = right if is_word(right) else window.right2
    in_capitals = so_far.lower_case_words == 0 and so_far.last_word.kind != kinds.TITLE
    in_capitals &= following.kind != kinds.LOWER and following.kind != kinds.TITLE
    if not is_stop(mark):
        # A line of verse has a capital too, and is longer than most headings.
        verse = has(right, roles.LINE_START) and so_far.lower_case_words >= _FEWEST_VERSE_WORDS
        verse &= is_capitalised(so_far.opening) and is_capitalised(right) and mark.key != _COLON
        return NEVER if in_capitals or (verse and not has(right, roles.OPENER)) else NO_STOP
    if so_far.words <= 1 and so_far.opening.kind == kinds.DIGIT:
        return NUMBERING
    if so_far.abbreviated:
        if following.kind == kinds.LOWER and so_far.opening.kind != kinds.LOWER:
            return NEVER
        word = so_far.last_word
        leads_on = word.size == 1 or has(word, roles.LEADING | roles.CAPITALISED)
        return SHORTENED_END if is_capitalised(following) and not leads_on else NAME
    if following.kind != kinds.LOWER:
        return CAPITALS if in_capitals else RESTART
    # Transcribed speech starts its sentences in lower case, and must not teach a model to cut
    # `"Oh!" he said`.
    interjected = mark.key != DOT and so_far.opening.kind != kinds.LOWER
    return NEVER if interjected or mark.start != left.start else LOWER_CASE


@subroutine
def _goes_on_unspaced(so_far: SoFar, window: Window) -> bool:
    """Whether a sentence goes on after a stop, in a script where no space need follow one."""
    left2, left, right = window.left2, window.left, window.right
    if is_stop(right) or right.kind == kinds.PAUSE or right.kind == kinds.CLOSING:
        return True
    if has(right, roles.FINAL_QUOTE) or (right.key == DOUBLE_QUOTE and so_far.quotes % 2):
        return True
    return left.key == DOT and right.gap == TIGHT and is_word(left2) and is_word(right)


@subroutine
def _starts_line_of_list(so_far: SoFar, window: Window) -> bool:
    """Whether the line starts an item or follows the last one, and is not just wrapped prose."""
    _, _, left, right, right2, right3, right4 = window
    short = so_far.words <= _SHORT_LINE_WORDS
    stopped = is_stop(so_far.last_mark) and not so_far.abbreviated
    expected = so_far.item > 0 or stopped or left.key == _COLON or left.key == _SEMICOLON
    if has(right, roles.BULLET):
        return True
    if has(right, roles.DASH) and right2.gap != TIGHT:
        plain = right.key == HYPHEN or has(right, roles.IGNORED)
        return expected or (plain and (short or right2.kind != kinds.LOWER))
    if is_item_number(right, right2, right3):
        opens = right.key == _ONE and right3.kind != 0 and not so_far.abbreviated
        return so_far.brackets == 0 and (expected or opens)
    if right.kind == kinds.OPENING and is_item_number(right2, right3, right4):
        return expected
    starts_anew = right.kind == kinds.TITLE and has(right, roles.COMMON)
    return so_far.item > 0 and short and is_word(left) and starts_anew


@subroutine
def _is_trailer(atom: Atom) -> bool:
    """Whether an atom stays with the sentence that it follows, even after its stop."""
    return kinds.EMOJI <= atom.kind <= kinds.FLAG or has(atom, roles.FOOTNOTE)


@subroutine
def _opens_item(atom: Atom, following: Atom) -> bool:
    if following.gap != TIGHT or has(atom, roles.BULLET):
        return has(atom, roles.BULLET | roles.DASH)
    if atom.kind == kinds.OPENING:
        return following.size == 1 and (
            following.kind == kinds.LOWER or following.kind == kinds.DIGIT
        )
    if atom.kind == kinds.DIGIT:
        return atom.size <= 3 and (following.key == DOT or following.kind == kinds.CLOSING)
    lettered = atom.kind == kinds.LOWER and (atom.size == 1 or has(atom, roles.ROMAN))
    return lettered and following.kind == kinds.CLOSING


@subroutine
def _closes(so_far: SoFar, atom: Atom, following: Atom) -> bool:
    if atom.kind < kinds.QUOTE:
        return atom.kind == kinds.CLOSING or (_is_trailer(atom) and so_far.words > 0)
    if following.gap == TIGHT and is_word(following):
        return False
    if atom.gap == TIGHT or atom.kind == kinds.CLOSING_QUOTE:
        return True
    return atom.kind == kinds.QUOTE and so_far.quoted == 1


@subroutine
def sentence_features(
    junction: int, so_far: SoFar, window: Window, commonness: Bytes
) -> tuple[int, ...]:
    _, left2, left, right, right2, right3, _ = window
    word, behind = so_far.last_word, class_of(left)
    mark = mix(junction, class_of(so_far.last_mark), behind)
    ahead, ahead2, ahead3 = class_of(right), class_of(right2), class_of(right3)
    brackets, lower_case = int(so_far.brackets > 0), so_far.lower_case_words
    here = mix(mark, ahead, 0)
    length = min(so_far.words, 4) + (so_far.words > 6) + (so_far.words > 10) + (so_far.words > 20)
    following = mix(junction, right.key, right.kind)
    common = mix(junction, ahead, _level(right, commonness))
    return (
        junction,
        mark,
        here,
        mix(1, junction, ahead),
        mix(2, here, ahead2),
        mix(3, mix(junction, ahead, ahead2), ahead3),
        mix(4, here, class_of(left2)),
        mix(5, here, so_far.opening.kind),
        mix(6, mark, length),
        mix(7, mix(junction, ahead, length), min(lower_case, 2)),
        mix(8, mix(junction, brackets, so_far.quoted), 0),
        mix(9, mix(mark, brackets, so_far.quoted), 0),
        mix(10, following, 0),
        mix(11, following, mark),
        mix(12, following, ahead2),
        mix(13, following, right2.key),
        mix(14, mix(junction, ahead, right2.key), right2.kind),
        mix(15, junction, word.key),
        mix(16, mark, word.key),
        mix(17, mix(junction, left.key, left2.key), 0),
        mix(18, mix(mark, word.kind, min(word.size, 5)), 0),
        mix(19, mix(junction, left2.key, behind), 0),
        mix(20, int(junction == LOWER_CASE), so_far.opening.kind),
        mix(21, common, 0),
        mix(22, common, mark),
        mix(23, common, mix(ahead2, _level(right2, commonness), 0)),
        mix(24, mark, _level(word, commonness)),
        mix(25, common, min(lower_case, 3) + (lower_case > 7)),
        mix(26, mix(common, length, 0), behind),
        mix(27, following, word.kind),
        mix(28, mix(junction, ahead, ahead3), _level(right3, commonness)),
        mix(29, junction, so_far.opening.key),
        mix(30, mix(mark, ahead, _level(left2, commonness)), _level(left, commonness)),
    )


@subroutine
def _level(atom: Atom, commonness: Bytes) -> int:
    return np.int64(commonness[atom.key & len(commonness) - 1]).item()
