"""The words of a language as a Bloom filter: enough to tell `gouver-nement` from `peut-être`."""

import re
from collections.abc import Iterable
from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.normalisation import normalise

_BITS_A_WORD = 12
_PROBES = 6  # with these, one stranger in 250 passes for a word
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


class Vocabulary(NamedTuple):
    bits: NDArray[np.uint8]

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Vocabulary":
        """The words of these texts. Of a compound, each pair of parts is kept, with its hyphen."""
        words: set[str] = set()
        for word in set(_WORD.findall(" ".join(map(normalise, texts)).lower())):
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
