"""What has been worked out about forms, kept from one batch to the next.

A long text repeats its words, so all that depends on a form alone is computed once: its readings,
its spelling, its weights and its lemmas. Nothing that is kept here can change a result.
"""

import threading
from collections.abc import Callable, Hashable, Sequence
from itertools import compress, count, repeat
from operator import is_
from typing import Any, TypeVar

MOST_FORMS = 100_000
"""A table that would pass this size first forgets the forms that the batch at hand lacks."""
_MOST_CHARACTERS = 40 * MOST_FORMS
_NEW = object()

Entry = TypeVar("Entry", str, tuple[str, str])
"""A form, or a form and a tag."""
Value = TypeVar("Value")


class Vocabulary(threading.local):
    """Each thread has its own contents, so none waits for another. It pickles as an empty one."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, Any] = {}
        self._characters: dict[Hashable, int] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Vocabulary, ()

    def values(
        self, describe: Callable[..., Sequence[Value]], entries: Sequence[Entry], *arguments: Any
    ) -> list[Value]:
        """Return what `describe` says of each of the entries.

        `describe` is called with a list of the entries that are new to it, and then `arguments`,
        which must be the same each time. It returns a value for each entry. It also names the
        table, so it must be a lasting function or method, not a new closure.
        """
        known = self._kept.setdefault(describe, {})
        values: list[Value] = list(map(known.get, entries, repeat(_NEW)))
        if places := list(compress(count(), map(is_, values, repeat(_NEW)))):
            new = list(map(entries.__getitem__, places))
            described = describe(new, *arguments)
            for place, value in zip(places, described, strict=True):
                values[place] = value
            self._characters[describe] = self._characters.get(describe, 0) + _length(new)
            if is_full(len(known) + len(new), self._characters[describe]):
                self._kept[describe] = dict(zip(entries, values, strict=True))
                self._characters[describe] = _length(entries)
            else:
                known.update(zip(new, described, strict=True))
        return values

    def kept(self, make: Callable[[], Value]) -> Value:
        """Return what `make` gave the first time. That object must bound its own size."""
        if make not in self._kept:
            self._kept[make] = make()
        found: Value = self._kept[make]
        return found


def is_full(forms: int, characters: int) -> bool:
    """Whether so many forms, of that length in all, are more than a table should keep."""
    return forms > MOST_FORMS or characters > _MOST_CHARACTERS


def _length(entries: Sequence[Entry]) -> int:
    if isinstance(entries[0], str):
        return sum(map(len, entries))
    return sum(len(entry[0]) for entry in entries)
