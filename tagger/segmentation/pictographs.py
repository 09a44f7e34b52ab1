"""Emoji, which Unicode's properties identify, and emoticons, which a pattern does."""

import re
from functools import cache
from typing import Any

EMOTICON = r"""(?-i:
    (?<![:;]) [:;] '? -? (?: \){1,9}+ | \({1,9}+ | D{1,9}+ | [Pp] ) (?!\w)
  | (?<!\S) (?: [:;] -? [Oo3Ss|/\\*$@\]] | :[o^]\) | = (?: \){1,9}+ | [(DP\]/] ) )
    (?![^\s.,!?)])
  | (?<![\w.-]) (?: [xX]D{1,3}+ | [oO0]_[oO0] | T_T | [xX]_[xX] | \\o/ | </?3{1,9}+ ) (?!\w|[.,]\d)
  | \^[_.-]{0,2}+\^{1,2}+ '? (?![\w^]) | -_{1,4}+- | >[_.]< | ;_; | \*_\*
  | ಠ_ಠ | ¯\\?_\(ツ\)_/¯
)"""
"""For a verbose pattern. The rarer ones must have a space before them."""
LETTER_EMOTICONS = frozenset(("xd", "xdd", "xddd"))
_MOUTHS = ("_", "__", "___", "____")
IN_EMOTICONS = [":", ";", "=", "<", "^", "^^", "^^^", "\\", *LETTER_EMOTICONS, *_MOUTHS]
"""Each emoticon holds one of these atoms."""
PRESENTATION, KEYCAP = "\ufe0f", "\u20e3"
"""These make an emoji of the character before them."""

_FIRST_SYMBOL = "\u2300"
"""Those before, such as © and ™, are plain text unless PRESENTATION follows."""
_EMOTICON = re.compile(EMOTICON, re.VERBOSE)


def is_pictograph(form: str) -> bool:
    """Return whether a whole form is an emoji, with any modifiers, or an emoticon."""
    if form[-1:] in (PRESENTATION, KEYCAP):
        return len(form) > 1 and not form[0].isalpha()
    return (not form.isascii() and is_emoji(form[0])) or _EMOTICON.fullmatch(form) is not None


def is_emoji(character: str) -> bool:
    """Return whether a character begins an emoji or a flag."""
    if character < _FIRST_SYMBOL or character.isalnum():
        return False
    return _properties().match(character) is not None


@cache
def _properties() -> Any:
    import regex  # only here, as it takes longer to import than a short text takes to tag

    return regex.compile(r"[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}]")
