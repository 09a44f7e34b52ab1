"""What has been worked out about forms, kept from one batch to the next.

A long text repeats its words, so all that depends on a form alone is computed once: its readings,
its spelling, its weights and its lemmas. Nothing that is kept here can change a result.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import count, repeat
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.arrays import Flags, Ints, Longs

MOST_FORMS = 120_000
"""Past this size, the vocabulary forgets the forms that the batch at hand lacks."""
_MOST_CHARACTERS = 40 * MOST_FORMS
_NEW = -1

Value = TypeVar("Value")


class Vocabulary(threading.local):
    """Each thread has its own contents, so none waits for another. It pickles as an empty one."""

    def __init__(self) -> None:
        self._indexes: defaultdict[Hashable, _Index] = defaultdict(_Index)
        self._kept: dict[Hashable, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Vocabulary, ()

    def values(
        self, describe: Callable[..., Sequence[Value]], entries: Sequence[Any], *arguments: Any
    ) -> list[Value]:
        """Return what `describe` says of each entry: a form, or a tuple that starts with one.

        `describe` is called with a list of the entries that are new to it, and then `arguments`,
        which must be the same each time. It returns a value for each entry. It also names the
        table, so it must be a lasting function or method, not a new closure.
        """
        values: list[Value] = self._column(describe, entries, arguments, object).tolist()
        return values

    def numbers(
        self, describe: Callable[..., Sequence[int]], entries: Sequence[Any], *arguments: Any
    ) -> Ints:
        """As `values`, but quicker, for a description that is a number."""
        return self._column(describe, entries, arguments, np.int32)

    def forget(self, describe: Callable[..., Any]) -> None:
        """Drop all that `describe` has said of forms."""
        self._indexes[str].tables.pop(describe, None)

    def kept(self, make: Callable[[], Value]) -> Value:
        """Return what `make` gave the first time. That object must bound its own size."""
        if make not in self._kept:
            self._kept[make] = make()
        found: Value = self._kept[make]
        return found

    def _column(
        self, describe: Callable[..., Any], entries: Sequence[Any], arguments: Any, kind: type
    ) -> NDArray[Any]:
        if not entries:
            return np.empty(0, kind)
        index = self._indexes[str if isinstance(entries[0], str) else describe]
        rows = index.rows_of(list(entries))
        values, is_described = index.table(describe, kind)
        if places := (~is_described[rows]).nonzero()[0].tolist():
            described = describe(list(map(entries.__getitem__, places)), *arguments)
            new = rows[places]
            values[new], is_described[new] = np.fromiter(described, kind, len(places)), True
        column: NDArray[Any] = values[rows]
        return column


class _Index:
    """A row for each entry. Tables share it, so that the forms of a batch are hashed only once."""

    def __init__(self) -> None:
        self.tables: dict[Hashable, tuple[NDArray[Any], Flags]] = {}
        self._rows: dict[Any, int] = {}
        self._characters = 0
        self._latest: tuple[list[Any], Longs] = [], np.empty(0, np.int64)

    def rows_of(self, entries: list[Any]) -> Longs:
        latest, rows = self._latest
        if entries == latest:
            return rows
        rows = np.fromiter(map(self._rows.get, entries, repeat(_NEW)), np.int64, len(entries))
        if places := (rows == _NEW).nonzero()[0].tolist():
            unknown = list(map(entries.__getitem__, places))
            self._characters += _length(unknown)
            if self._rows and (
                len(self._rows) + len(unknown) > MOST_FORMS or self._characters > _MOST_CHARACTERS
            ):
                self._keep_only([entry for entry in entries if entry in self._rows])
                places, unknown = list(range(len(entries))), entries
            known = self._rows
            rows[places] = [known.setdefault(entry, len(known)) for entry in unknown]
        self._latest = entries, rows
        return rows

    def table(self, describe: Hashable, kind: type) -> tuple[NDArray[Any], Flags]:
        """The value in each row, and whether the row has one yet."""
        table = self.tables.get(describe) or (np.empty(0, kind), np.empty(0, np.bool_))
        if len(table[0]) < len(self._rows):
            room = 2 * len(self._rows) - len(table[0])
            values, flags = (np.append(each, np.zeros(room, each.dtype)) for each in table)
            table = self.tables[describe] = values, flags
        return table

    def _keep_only(self, entries: list[Any]) -> None:
        kept = dict(zip(dict.fromkeys(entries), count()))
        rows = list(map(self._rows.__getitem__, kept))
        for describe, (values, _) in self.tables.items():
            values, flags = self.table(describe, values.dtype.type)
            self.tables[describe] = values[rows], flags[rows]
        self._rows, self._characters = kept, _length(entries)


def _length(entries: list[Any]) -> int:
    if entries and not isinstance(entries[0], str):
        return sum(len(entry[0]) for entry in entries)
    return sum(map(len, entries))
