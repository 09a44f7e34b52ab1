"""What has been worked out about forms, kept from one batch to the next.

A long text repeats its words, so all that depends on a form alone is computed once: its readings,
its spelling, its weights and its lemmas. Nothing that is kept here can change a result.

A form is known by its 64-bit hash, since a table of those is searched several times as fast as a
dictionary of strings, and holds none of the text.
"""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.arrays import Ints, Longs
from tagchain.fst.compiled.jit import inner_kernel
from tagchain.fst.compiled.prefetch import prefetch

from .hashing import SEED, home_slot, mix

MOST_FORMS = 150_000
"""At this size, a table forgets all that it holds."""
_LONGEST_KEPT = 64
"""A form counts once more for each so many characters, as what is said of it may be as long."""
_AHEAD = 16

Value = TypeVar("Value")


class Vocabulary(threading.local):
    """Each thread has its own contents, so none waits for another. It pickles as an empty one."""

    def __init__(self) -> None:
        self._tables: defaultdict[Hashable, _Table] = defaultdict(_Table)
        self._kept: dict[Hashable, Any] = {}
        self._latest = deque[tuple[list[str], Longs]](maxlen=2)

    def __reduce__(self) -> tuple[Any, ...]:
        return Vocabulary, ()

    def numbers(
        self, describe: Callable[..., Sequence[int]], forms: list[str], *arguments: Any
    ) -> Ints:
        """Return the number that `describe` gives each form.

        `describe` is called with a list of the forms that are new to it, and then `arguments`,
        which must be the same each time. It also names the table, so it must be a lasting function
        or method, not a new closure.
        """
        table = self._tables[describe]
        rows, new = table.rows_of(self._hashes(forms), np.int32)
        if new:
            unknown = list(map(forms.__getitem__, new))
            table.add(unknown, describe(unknown, *arguments))
        numbers: Ints = table.values[rows]
        return numbers

    def values(
        self,
        describe: Callable[..., Sequence[Value]],
        forms: list[str],
        places: Ints | Longs,
        variants: Ints | Longs | None = None,
        *arguments: Any,
    ) -> list[Value]:
        """As `numbers`, but for a description of any type, and for the forms at some places.

        With `variants`, such as a tag for each place, the description is of a form and its
        variant. `describe` then gets a list of the variants after that of the forms.
        """
        table, keys = self._tables[describe], self._hashes(forms)[places]
        rows, new = table.rows_of(keys if variants is None else keys + variants, object)
        if new:
            unknown = list(map(forms.__getitem__, places[new].tolist()))
            given = () if variants is None else (variants[new].tolist(),)
            table.add(unknown, describe(unknown, *given, *arguments))
        values: list[Value] = table.values[rows].tolist()
        return values

    def forget(self, describe: Callable[..., Any]) -> None:
        """Drop all that `describe` has said of forms."""
        self._tables.pop(describe, None)

    def kept(self, make: Callable[[], Value]) -> Value:
        """Return what `make` gave the first time. That object must bound its own size."""
        if make not in self._kept:
            self._kept[make] = make()
        found: Value = self._kept[make]
        return found

    def _hashes(self, forms: list[str]) -> Longs:
        """Stage after stage asks about the same forms, so the latest are hashed only once."""
        for earlier, hashes in self._latest:
            if forms == earlier:
                return hashes
        hashes = np.fromiter(map(hash, forms), np.int64, len(forms))
        self._latest.appendleft((forms.copy(), hashes))
        return hashes


class _Table:
    """A row for each key, in the order in which they came."""

    def __init__(self) -> None:
        self.values: NDArray[Any] = np.empty(0)
        self._slots = np.zeros((0, 2), np.int64)
        self._count = self._load = 0
        self._is_whole = True

    def rows_of(self, keys: Longs, kind: type) -> tuple[Ints, list[int]]:
        """The row of each key, and the places of the new ones, whose values must be added next."""
        if self._load + len(keys) > MOST_FORMS or not self._is_whole:
            self._slots, self._count, self._load = self._slots[:0], 0, 0
        if self._count + len(keys) >= len(self._slots) // 2:
            self._grow(4 * (self._count + len(keys)) + 256, kind)
        rows, new = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32)
        added = _number_keys(self._slots, self._count, keys, rows, new)
        self._is_whole = not added  # until `add`, which an error or an interrupt may prevent
        return rows, new[:added].tolist() if added else []

    def add(self, forms: list[str], values: Sequence[Any]) -> None:
        first, self._count = self._count, self._count + len(forms)
        self.values[first : self._count] = np.fromiter(values, self.values.dtype, len(forms))
        self._load += len(forms) + sum(map(len, forms)) // _LONGEST_KEPT
        self._is_whole = True

    def _grow(self, size: int, kind: type) -> None:
        keys = np.empty(self._count, np.int64)
        values: NDArray[Any] = np.zeros(size // 2, kind)
        used = self._slots[self._slots[:, 1] > 0]
        keys[used[:, 1] - 1], values[: self._count] = used[:, 0], self.values[: self._count]
        self._slots, self.values = np.zeros((size, 2), np.int64), values
        _number_keys(self._slots, 0, keys, *np.empty((2, len(keys)), np.int32))


@inner_kernel
def _number_keys(slots: Longs, count: int, keys: Longs, rows: Ints, new: Ints) -> int:
    """Give each key its row. Returns how many are new. A slot has a key, and its row plus one."""
    added = 0
    for place in range(len(keys)):
        if place + _AHEAD < len(keys):
            prefetch(slots, 2 * home_slot(slots, mix(SEED, keys[place + _AHEAD])))
        slot = home_slot(slots, mix(SEED, keys[place]))
        while slots[slot, 1] and slots[slot, 0] != keys[place]:
            slot = slot + 1 if slot + 1 < len(slots) else 0
        if not slots[slot, 1]:
            new[added], added = place, added + 1
            slots[slot, 0], slots[slot, 1] = keys[place], count + added
        rows[place] = slots[slot, 1] - 1
    return added
