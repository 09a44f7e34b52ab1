"""Words that the end of a line breaks, and the list of known words that helps to mend them."""

import re
from collections.abc import Iterable
from hashlib import blake2b
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.normalisation import normalise
from ..core.raw_text import Mend
from .characters import MARK, UNCASED, plain, traits_of
from .conventions import Conventions

_BITS_A_WORD = 12
_PROBES = 6  # with these, one stranger in 250 passes for a word
_COMPOUND = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LONGEST_PART = 60
_LETTERS = re.compile(rf"(?:[^\W\d_]|[\u0300-\u036f]){{1,{_LONGEST_PART}}}+")
_SPACE = r"[ \t]{0,8}+(?:\r\n?+|\n)[ \t]{0,32}+"
_BREAK = rf"{_SPACE}(?=({_LETTERS.pattern}))"
_HYPHENS, _SOFT_HYPHENS = "-\u2010", "\u00ad¬"
# A pattern that starts with one character is searched for many times faster.
_BROKEN = {hyphen: re.compile(hyphen + _BREAK) for hyphen in _HYPHENS + _SOFT_HYPHENS}
# Transcriptions put a not sign where a line broke a word, and may then drop the break.
_BROKEN["¬"] = re.compile(rf"¬(?<=\w\w¬)(?:{_SPACE})?+[ ]?+(?=({_LETTERS.pattern}))")
_UNSPACED = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff]"
_UNSPACED_BREAK = re.compile(rf"(?<={_UNSPACED})(?:\r\n?+|\n)(?={_UNSPACED})")
_UNFINISHED = re.compile(
    rf"(?<=[{_HYPHENS}{_SOFT_HYPHENS}])[ \t]{{0,8}}+(?:\r\n?+|\n)?+[ \t]{{0,32}}+\Z"
)


class KnownWords(NamedTuple):
    """A language's words as a Bloom filter: enough to tell `gouver-nement` from `peut-être`."""

    bits: NDArray[np.uint8]

    @classmethod
    def of(cls, texts: Iterable[str]) -> "KnownWords":
        """The words of these texts. Of a compound, each pair of parts is kept, with its hyphen."""
        words: set[str] = set()
        for word in set(_COMPOUND.findall(" ".join(map(normalise, texts)).lower())):
            words.update(map("-".join, pairwise(word.split("-"))) if "-" in word else [word])
        bits = np.zeros(len(words) * _BITS_A_WORD // 8 * 8, np.bool_)
        if words:
            bits[np.frombuffer(b"".join(map(_digest, words)), "<u4") % len(bits)] = True
        return cls(np.packbits(bits, bitorder="little"))

    def holds(self, word: str) -> bool:
        if not len(self.bits):
            return False
        places = np.frombuffer(_digest(normalise(word).lower()), "<u4") % (8 * len(self.bits))
        return all(self.bits[place >> 3] >> (place & 7) & 1 for place in places.tolist())


def _digest(word: str) -> bytes:
    return blake2b(word.encode("utf-8", "surrogatepass"), digest_size=4 * _PROBES).digest()


def without_open_break(text: str) -> str:
    """The text less the white space after a last hyphen, which the next line may yet remove."""
    tail = _UNFINISHED.search(text, max(0, len(text) - 50))
    return text[: tail.start()] if tail else text


def line_end_mends(text: str, known: KnownWords, conventions: Conventions) -> list[Mend]:
    """What must be taken out of the text for the two parts of each broken word to meet."""
    mends = []
    found = (pattern.finditer(text) for hyphen, pattern in _BROKEN.items() if hyphen in text)
    for match in sorted(chain.from_iterable(found), key=re.Match.start):
        start, end = match.span()
        if before := _LETTERS.match(text[max(0, start - _LONGEST_PART) : start][::-1]):
            left, right = before[0][::-1], match[1]
            # The parts must make one atom, or the hyphen would be lost between two tokens.
            meet = all(kind <= UNCASED or kind == MARK for kind in traits_of(left + right) & 255)
            if not meet or (text[start] in _HYPHENS and not len(known.bits)):
                continue
            if text[start] in _SOFT_HYPHENS or _is_one_word(left, right, known, conventions):
                mends.append(Mend(start, end, ""))
            elif plain(right) not in conventions.words("conjunctions"):
                mends.append(Mend(start + 1, end, ""))
    return mends


def unspaced_mends(text: str) -> list[Mend]:
    """The line breaks between two letters of a script without spaces, where they part nothing."""
    return [Mend(*match.span(), "") for match in _UNSPACED_BREAK.finditer(text)]


def _is_one_word(left: str, right: str, known: KnownWords, conventions: Conventions) -> bool:
    if right[0].isupper() and not (left + right).isupper():
        return False
    if known.holds(left + right):
        return True
    if min(len(left), len(right)) == 1 or known.holds(f"{left}-{right}"):
        return False
    if plain(right) in conventions.words("clitics") | conventions.words("conjunctions"):
        return False
    separate = len(right) > 3 or plain(right) in conventions.words("last_clitics")
    return not (separate and len(left) > 2 and known.holds(left) and known.holds(right))
