"""What the splitter sees of a character: its kind, and its share in the key of a word.

A key is a polynomial hash of plain lower-case letters without accents, so `Œ` and `oe`, or `é`
composed and decomposed, give the same key.
"""

# Kernel source: compiled code reads what is defined here.

import sys
import unicodedata
from functools import cache

import numpy as np

from tagchain.fst.arrays import Longs

from ..core.hashing import code_points
from ..core.normalisation import normalise
from .pictographs import KEYCAP, PRESENTATION, is_emoji

# Kinds of character and of atom. Those up to DIGIT make up words; those from PERIOD to RULER
# gather in runs, such as `...` and `--`.
(LOWER, TITLE, UPPER, UNCASED, DIGIT, IDEOGRAPH, LINK, EMOJI, FLAG) = range(1, 10)
(PERIOD, STOP, RULER, SYMBOL, PAUSE, OPENING, CLOSING) = range(10, 17)
(QUOTE, OPENING_QUOTE, CLOSING_QUOTE) = range(17, 20)
# No atom has these kinds. An EMOJI_MARK makes an emoji of what it follows.
(MARK, EMOJI_MARK, JOINER, SPACE, BREAK, RETURN, NEWLINE) = range(20, 27)
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"

KEY_BASE = 16_777_619
KEY_MASK = (1 << 32) - 1
IS_SUPERSCRIPT, IS_FINAL_QUOTE, ACCENT_SHIFT, SCRIPT_SHIFT = 1 << 15, 1 << 48, 49, 57

_KIND_OF_CHARACTER = (
    {"\n": NEWLINE, "\r": RETURN, "\u200d": JOINER, "«": OPENING_QUOTE, "»": CLOSING_QUOTE}
    | dict.fromkeys("¿¡„‚‹", OPENING)
    | dict.fromkeys("›", CLOSING)
    | dict.fromkeys((PRESENTATION, KEYCAP), EMOJI_MARK)
)
_KIND_OF_PLAIN_FORM = (
    dict.fromkeys((".", "..", "..."), PERIOD)
    | dict.fromkeys("!?。؟۔।॥։።", STOP)
    | dict.fromkeys("-_=*~+#<>/\\^$|", RULER)
    | dict.fromkeys(",;:،؛、", PAUSE)
    | dict.fromkeys("'\"", QUOTE)
)
_KIND_OF_CATEGORY = (
    {"Ll": LOWER, "Lu": UPPER, "Lt": UPPER, "Nd": DIGIT, "No": DIGIT, "Ps": OPENING, "Pe": CLOSING}
    | dict.fromkeys(("Lo", "Lm", "Nl"), UNCASED)
    | dict.fromkeys(("Mn", "Mc", "Me", "Cf"), MARK)
)
_KIND_OF_RANGE = (
    (0x1F1E6, 0x1F1FF, FLAG),
    (0x1F3FB, 0x1F3FF, MARK),  # skin tones
    (0xE0020, 0xE007F, MARK),  # the tags of regional flags
)

# Filled as characters are met: describing all of Unicode would take seconds.
_TRAITS = np.zeros(sys.maxunicode + 1, np.int64)


def traits_of(text: str) -> Longs:
    """For each character: its kind in byte 0, its plain length in byte 1, and then its key.

    There are also the bits IS_SUPERSCRIPT and IS_FINAL_QUOTE, and for scripts without case, a byte
    for the accents that the key leaves out and a number for the script.
    """
    codes = code_points(text)
    traits = _TRAITS.take(codes)
    if not traits.all():
        for code in set(codes[traits == 0].tolist()):
            _TRAITS[code] = _traits(chr(code))
        traits = _TRAITS.take(codes)
    return traits


def _traits(character: str) -> int:
    kind, letters = _kind(character), _fold(character)
    traits = kind | len(letters) << 8 | key_of(letters) << 16
    if kind in (UNCASED, IDEOGRAPH, MARK):
        parts = unicodedata.normalize("NFKD", character)
        accents = sum(ord(part) for part in parts if unicodedata.category(part) in ("Mn", "Mc"))
        script = unicodedata.name(parts[0], "").partition(" ")[0]
        traits |= (accents & 255) << ACCENT_SHIFT | key_of(script) % 61 << SCRIPT_SHIFT
    if character in SUPERSCRIPTS:
        traits |= IS_SUPERSCRIPT
    return traits | IS_FINAL_QUOTE if unicodedata.category(character) == "Pf" else traits


def keys_of(words: str) -> tuple[int, ...]:
    """The key of each of the space-separated words, in a form that compiled code can search."""
    return tuple(key_of(word) for word in words.split())


def plain(word: str) -> str:
    """The letters from which a word's key is made."""
    return word.lower() if word.isascii() else "".join(map(_fold, word))


def key_of(letters: str) -> int:
    key = 0
    for character in letters:
        key = (key * KEY_BASE + ord(character)) & KEY_MASK
    return key


@cache
def _fold(character: str) -> str:
    parts = unicodedata.normalize("NFKD", normalise(character).casefold())
    return "".join(part for part in parts if not MARK <= _kind(part) <= JOINER)


def _kind(character: str) -> int:
    if kind := _KIND_OF_CHARACTER.get(character):
        return kind
    if character.isspace():
        return SPACE if unicodedata.category(character) == "Zs" else BREAK
    for first, last, kind in _KIND_OF_RANGE:
        if first <= ord(character) <= last:
            return kind
    if is_emoji(character):
        return EMOJI
    if kind := _KIND_OF_PLAIN_FORM.get(normalise(character)):
        return kind
    kind = _KIND_OF_CATEGORY.get(unicodedata.category(character), SYMBOL)
    unspaced = ("CJK", "HIRAGANA", "KATAKANA")
    if kind == UNCASED and unicodedata.name(character, "").startswith(unspaced):
        return IDEOGRAPH
    return kind
