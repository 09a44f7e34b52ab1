"""What is known of an atom beyond its spelling, as bits, and the table that gives them by key."""

# Kernel source: compiled code reads what is defined here.

from collections.abc import Iterable, Mapping

import numpy as np

from tagchain.fst.arrays import Longs

from ..characters import key_of

# From a language's conventions, which `conventions.py` describes.
(LEADING, TRAILING, BEFORE_NUMBERS, CAPITALISED, LOWER_CASE) = (1 << bit for bit in range(5))
(ELIDED, CLITIC, LAST_CLITIC, NO_CLITIC_AFTER, VARIANT) = (1 << bit for bit in range(5, 10))
(CAPITAL_WORD, REPORTING) = (1 << bit for bit in range(10, 12))
# From typography. IGNORED are the marks of emphasis and the control characters.
(BULLET, DASH, IGNORED, ROMAN, FINAL_QUOTE, LINE_START) = (1 << bit for bit in range(12, 18))
# How often the treebank has the word in lower case.
(COMMON, FREQUENT) = (1 << bit for bit in range(18, 20))
# Whether the atom belongs with the one before it: surely, or unless it closes a quotation.
(KEPT, CLIPPING) = (1 << bit for bit in range(20, 22))
# Whether the atom may be part of a pattern such as a URL, or of a form that must stay whole.
(IN_PATTERN, IN_ENTRY) = (1 << bit for bit in range(22, 24))
# Further conventions, and the role of a mark that refers to a footnote.
(OPENER, LETTERED, AFTER_TIME, FOOTNOTE) = (1 << bit for bit in range(24, 28))
ROLE_BITS = 30

ABBREVIATED = LEADING | TRAILING | BEFORE_NUMBERS | CAPITALISED | LOWER_CASE
EMPHASIS_MARKS = ("_", "__", "*", "**", "***")
TYPOGRAPHY = {
    BULLET: list("•◦▪▫■□●○‣⁃∙·►▶➢➤→✓✔☐"),
    DASH: list("-*+–—"),
    IGNORED: [*EMPHASIS_MARKS, *map(chr, (*range(0x20), *range(0x7F, 0xA0)))],
    ROMAN: [
        tens + units
        for tens in ("", "x", "xx", "xxx")
        for units in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
        if len(tens + units) > 1
    ],
}


def role_table(words: Mapping[int, Iterable[str]]) -> Longs:
    """A hash table from the key of each word to its roles. The words are spelt as by `plain`."""
    found: dict[int, int] = {}
    for role, listed in words.items():
        for key in map(key_of, listed):
            found[key] = found.get(key, 0) | role
    slots = [0] * (8 << len(found).bit_length())
    for key, bits in found.items():
        slot = key % len(slots)
        while slots[slot]:
            slot = (slot + 1) % len(slots)
        slots[slot] = key << ROLE_BITS | bits
    return np.array(slots, np.int64)
