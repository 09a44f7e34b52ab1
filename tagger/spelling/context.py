"""What the neighbours of a word say of its spelling: `a` or `à`, `bush` or `Bush`.

This is a log-linear model over hashed features. It sees the neighbours without case or accents, so
any well-spelt text can train it: the text itself shows the right answer.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.arrays import Floats, Longs

from ..core.hashing import Key, Keys, Strings, mixed
from ..core.normalisation import normalise
from .rewrites import without_accents

Weights = NDArray[np.int8]

WEIGHT_UNIT = 16
OFFSETS = np.array([-2, -1, 1, 2])
"""The places of the neighbours. Beyond its sentence a word has the empty string."""

_DIGITS = re.compile(r"\d+")
# Each feature joins a key of the spelling with a key of one neighbour.
_WORD, _SHAPE, _CASE = range(3)
_NOTHING = 12
_BEFORE2, _BEFORE, _AFTER, _AFTER2 = range(0, 12, 3)
_ENDING, _INITIAL = 1, 2
_FEATURES = np.array(
    [
        (_WORD, _NOTHING),
        (_WORD, _BEFORE),
        (_WORD, _AFTER),
        (_WORD, _BEFORE2),
        (_WORD, _AFTER2),
        (_WORD, _BEFORE + _ENDING),
        (_WORD, _AFTER + _ENDING),
        (_WORD, _AFTER + _INITIAL),
        (_SHAPE, _BEFORE),
        (_SHAPE, _AFTER),
        (_SHAPE, _BEFORE2),
        (_SHAPE, _BEFORE + _ENDING),
        (_CASE, _BEFORE),
        (_CASE, _AFTER),
        (_CASE, _AFTER2),
    ]
).T
_SEEDS = np.arange(1, _FEATURES.shape[1] + 1, dtype=Key) << Key(48)


def bare(form: str) -> str:
    """Return a form without what this model can restore: case, accents and a last apostrophe."""
    return without_accents(form.lower()).rstrip("'")


def neighbour_keys(forms: Sequence[str]) -> Keys:
    """Return a row for each form: the keys of its bare spelling, its ending and its initial."""
    seen = (_DIGITS.sub("0", bare(normalise(form))) for form in forms)
    parts = [part for form in seen for part in (form, form[-2:], form[:1])]
    return Strings.of(parts).keys().reshape(-1, 3)


def spelling_keys(spellings: Sequence[str]) -> Keys:
    """Return a row for each spelling: the keys of itself, of its shape and of its case."""
    parts: list[str] = []
    for spelling in spellings:
        case = "X" if spelling.isupper() else "Xx" if spelling[:1].isupper() else "x"
        # The last vowel or consonant before an ending tells little, unless it has an accent.
        ending = spelling[-3:].lstrip("abcdfghijklmnopqrstuvwxyz") if case == "x" else case
        parts += spelling, ending, case
    return Strings.of(parts).keys().reshape(-1, 3)


def feature_slots(spellings: Keys, neighbours: Keys, size: int) -> Longs:
    """Return where the features of each spelling are in a table of that size, a power of two.

    `neighbours` has, for each spelling and each of OFFSETS, a row of `neighbour_keys`.
    """
    around = np.zeros((len(spellings), _NOTHING + 1), Key)
    around[:, :_NOTHING] = neighbours.reshape(-1, _NOTHING)
    keys = mixed(spellings[:, _FEATURES[0]] + _SEEDS, around[:, _FEATURES[1]])
    return (keys >> Key(32)).astype(np.int64) & size - 1


def context_costs(weights: Weights, spellings: Keys, neighbours: Keys) -> Floats:
    """Return what its neighbours add to the cost of each spelling, in nats."""
    slots = feature_slots(spellings, neighbours, len(weights))
    costs: Floats = weights[slots].sum(axis=1, dtype=np.float32) / WEIGHT_UNIT
    return costs
