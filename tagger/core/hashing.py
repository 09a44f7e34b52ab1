"""Keys for strings and their combinations, and a table from keys to numbers.

Saved models hold these keys: a change here is a change of the model format.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.arrays import Ints, Longs, offsets_of
from tagchain.fst.compiled.jit import inner_kernel, kernel, subroutine

Key = np.uint64
Keys = NDArray[np.uint64]

NO_KEY = Key(0)
SEED = Key(0x243F6A8885A308D3)
ABSENT = -1
KEY_BITS = 44
"""How much of a key a table tells apart: a stranger passes for one of a million keys once in
17 million look-ups, and a key takes four bytes of a model file."""

_MULTIPLIER = Key(0x9E3779B97F4A7C15)
_HALF = Key(32)
_UNUSED_BITS = Key(64 - KEY_BITS)
_LOW_HALF = Key(0xFFFFFFFF)


class Strings(NamedTuple):
    """Consecutive strings as code points."""

    codes: NDArray[np.uint32]
    bounds: Ints

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Strings":
        lengths = np.fromiter(map(len, strings), np.int32, len(strings))
        return cls(code_points("".join(strings)), offsets_of(lengths))

    def keys(self) -> Keys:
        keys = np.empty(len(self.bounds) - 1, Key)
        _hash_each(self, keys)
        return keys


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


@subroutine
def mix(key: Key, value: Key | int) -> Key:
    first = (key ^ Key(value)) * _MULTIPLIER
    return (first ^ (first >> _HALF)) * _MULTIPLIER


def mixed(keys: Keys | Key, values: Keys) -> Keys:
    """`mix` for arrays."""
    first = (keys ^ values) * _MULTIPLIER
    second: Keys = (first ^ (first >> _HALF)) * _MULTIPLIER
    return second


@subroutine
def hash_span(codes: NDArray[np.uint32], start: int, end: int) -> Key:
    key = SEED
    for position in range(start, end):
        key = mix(key, codes[position])
    return key


@inner_kernel
def _hash_each(strings: Strings, keys: Keys) -> None:
    for index in range(len(keys)):
        keys[index] = hash_span(strings.codes, strings.bounds[index], strings.bounds[index + 1])


def shortened(keys: Keys) -> Keys:
    """The bits of each key that tables use, as a small number."""
    return keys >> _UNUSED_BITS


def restored(short_keys: Keys) -> Keys:
    return short_keys << _UNUSED_BITS


def key_table(keys: Keys, values: Ints, room: int = 0) -> Keys:
    """Open addressing, a third full with `room` more keys. A slot is a check and a value."""
    table = np.zeros(3 * (len(keys) + room) + 1, Key)
    _insert_each(table, keys, values)
    return table


@subroutine
def home_slot(table: Keys | Ints | Longs, key: Key) -> int:
    return np.int64(((key >> _HALF) * Key(len(table))) >> _HALF).item()


@subroutine
def _slot_of(table: Keys, key: Key) -> Key:
    slot = Key(home_slot(table, key))
    check = (key >> _UNUSED_BITS) & _LOW_HALF
    # One branch rather than two, as nothing foretells whether a key is there.
    while min(table[slot], (table[slot] >> _HALF) ^ check) != NO_KEY:
        slot = slot + Key(1) if slot + Key(1) < Key(len(table)) else Key(0)
    return slot


@subroutine
def look_up(table: Keys, key: Key) -> int:
    """The value of a key, or ABSENT."""
    return np.int64(table[_slot_of(table, key)] & _LOW_HALF).item() - 1


@kernel
def look_up_each(table: Keys, keys: Keys) -> Ints:
    values = np.empty(len(keys), np.int32)
    for index in range(len(keys)):
        values[index] = look_up(table, keys[index])
    return values


@subroutine
def insert(table: Keys, key: Key, value: int) -> None:
    table[_slot_of(table, key)] = (key >> _UNUSED_BITS << _HALF) | Key(value + 1)


@inner_kernel
def _insert_each(table: Keys, keys: Keys, values: Ints) -> None:
    for index in range(len(keys)):
        insert(table, keys[index], values[index])
