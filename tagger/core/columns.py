"""Columns of strings, which are read and written with no Python object for a row.

Column      the distinct strings, and an index into them for each row
Slices      a stretch of some UTF-8 text for each row
gather      writes fields side by side, row after row; every writer is built on it
pairs_of    the distinct pairs that two columns of numbers make
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.arrays import Flags, Ints, Longs
from tagchain.fst.compiled.jit import inner_kernel, subroutine

from .hashing import Key, Keys, mix
from .sentence import EMPTY

Bytes = NDArray[np.uint8]
BLANK = -1
"""In a column of numbers, a row that has none."""

_NO_VALUES = frozenset(("", EMPTY))
_SLACK = 16
"""Kernels move eight bytes at a time, and so reach up to this far past the end of a text."""
FEW_ROWS = 100
"""Below this, a Python loop takes less time than the calls to numpy would."""
_ROWS_AT_ONCE = 8191  # whose cells fit in a processor's cache, and do not contend for its lines
_FOUR_DIGITS, _EIGHT_DIGITS = Key(10**4), Key(10**8)
_DIGITS = (
    (np.arange(10**4)[:, None] // (1000, 100, 10, 1) % 10 + ord("0")) @ 256 ** np.arange(4)
).astype(Key)
"""The four bytes that spell each number below 10,000."""
_SEED = Key(hash(__name__) % (1 << 63))  # differs between runs, so no text can aim at one slot


class Column(NamedTuple):
    """Strings, and the number of the one in each row. An empty string stands for no value."""

    values: Sequence[str]
    rows: Ints

    @classmethod
    def of(cls, cells: Iterable[str]) -> "Column":
        """The column that has these strings in its rows."""
        numbers: dict[str, int] = {}
        rows = np.array([numbers.setdefault(cell, len(numbers)) for cell in cells], np.int32)
        return cls(list(numbers), rows)

    @classmethod
    def of_spans(cls, text: str, starts: Longs, ends: Longs) -> "Column":
        """The column that has `text[start:end]` in each row."""
        if len(starts) < FEW_ROWS:
            return cls.of(_cut(text, starts, ends))
        # With as many bytes for each character, the places need no conversion.
        for width, encoding in (1, "utf-8"), (2, "utf-16-le"), (4, "utf-32-le"):
            if width > 1 or text.isascii():
                data = _with_slack(text.encode(encoding, "surrogatepass"))
                if len(data) - _SLACK == width * len(text):
                    break
        rows, examples = _distinct(Slices(data, starts * width, ends * width))
        return cls(_cut(text, starts[examples], ends[examples]), rows)

    @classmethod
    def filled(cls, value: str, size: int) -> "Column":
        """A column with the same string in every row."""
        return cls([value], np.zeros(size, np.int32))

    @classmethod
    def where(cls, flags: Flags, value: str, otherwise: str = "") -> "Column":
        """A column with `value` in the flagged rows."""
        return cls([otherwise, value], flags.astype(np.int32))

    def cells(self) -> list[str]:
        """The string of each row."""
        if isinstance(self.values, _Undecoded):
            return self.compact().cells()
        if len(self.rows) < max(FEW_ROWS, len(self.values)):
            return list(map(self.values.__getitem__, self.rows.tolist()))
        cells: list[str] = np.array(self.values, object)[self.rows].tolist()
        return cells

    def take(self, rows: Ints | Longs | Flags) -> "Column":
        """The column of those rows."""
        return Column(self.values, self.rows[rows])

    def map(self, change: Callable[[str], str]) -> "Column":
        """The column with each string changed. The function is not called for each row."""
        values, rows = self.compact()
        return Column(list(map(change, values)), rows)

    def test(self, holds: Callable[[str], object]) -> Flags:
        """Which rows have a string of which the function is true."""
        values, rows = self.compact()
        return np.fromiter(map(bool, map(holds, values)), np.bool_, len(values))[rows]

    def has_values(self) -> Flags:
        """Which rows say anything of their word, being neither "" nor EMPTY."""
        return ~self.test(_NO_VALUES.__contains__)

    def contains(self, text: str) -> Flags:
        """Which rows hold that text, which has no line break."""
        lines, flags = gather(self, "\n"), np.zeros(len(self.rows), np.bool_)
        places = [found.start() for found in re.finditer(re.escape(text.encode()), lines.joined())]
        flags[lines.ends.searchsorted(places, "right")] = True
        return flags

    def compact(self) -> "Column":
        """The same rows, with no more strings than there are rows."""
        if isinstance(self.values, _Undecoded):
            return self.values.slices.take(self.rows).column()
        if len(self.values) <= len(self.rows):
            return self
        used, rows = np.unique(self.rows, return_inverse=True)
        return Column(Column(self.values, used).cells(), rows.astype(np.int32))

    def distinct(self) -> "Column":
        """The same rows, with each string once, as after a change that has made some equal."""
        values, numbers = Column.of(self.values)
        return Column(values, numbers[self.rows])

    def put(self, rows: Ints | Longs | Flags, other: "Column") -> "Column":
        """A copy in which those rows are the rows of `other`, or all its only row."""
        numbers = self.rows.copy()
        numbers[rows] = other.rows + len(self.values)
        return Column([*self.values, *other.values], numbers)

    def spread(self, places: Ints | Longs, size: int, elsewhere: str) -> "Column":
        """A longer column, with these rows at those places."""
        rows = np.full(size, len(self.values), np.int32)
        rows[places] = self.rows
        return Column([*self.values, elsewhere], rows)


class Slices(NamedTuple):
    """For each row, the bytes from its start to its end in a UTF-8 text."""

    data: Bytes  # which has some slack after the text
    starts: Longs
    ends: Longs

    @classmethod
    def of(cls, strings: Sequence[str], before: str = "", after: str = "") -> "Slices":
        """A row for each string, between those two texts."""
        slices = cls.split(before + f"{after}\0{before}".join(strings) + f"{after}\0", "\0")
        if len(slices.ends) == len(strings):
            return slices
        whole = [before + string + after for string in strings]  # none, or some hold a null
        bounds = np.cumsum([0, *map(len, whole)])
        return cls.of_spans("".join(whole), bounds[:-1], bounds[1:])

    @classmethod
    def of_spans(cls, text: str, starts: Longs, ends: Longs) -> "Slices":
        """The rows `text[start:end]`."""
        data = _with_slack(text.encode("utf-8", "surrogatepass"))
        if text.isascii():
            return cls(data, starts, ends)
        characters = np.flatnonzero(data.view(np.int8) >= -64)  # all but the continuation bytes
        return cls(data, characters[starts], characters[ends])

    @classmethod
    def split(cls, text: str, ending: str) -> "Slices":
        """A row for all that precedes each `ending`, which is one ASCII character."""
        data = _with_slack(text.encode("utf-8", "surrogatepass"))
        ends = (data[:-_SLACK] == ord(ending)).nonzero()[0]
        starts = np.zeros(len(ends), np.int64)
        starts[1:] = ends[:-1] + 1
        return cls(data, starts, ends)

    def take(self, rows: Ints | Longs | Flags) -> "Slices":
        """The slices of those rows."""
        return Slices(self.data, self.starts[rows], self.ends[rows])

    def grouped(self, bounds: Ints | Longs) -> "Slices":
        """One row for all those from each bound up to the next. The rows must be consecutive."""
        places = np.append(self.starts, self.ends[-1] if len(self.ends) else 0)[bounds]
        return Slices(self.data, places[:-1], places[1:])

    def joined(self) -> memoryview:
        """The bytes of all the rows, which must be consecutive, as those from `gather` are."""
        return self.data[self.starts[0] : self.ends[-1]].data if len(self.ends) else memoryview(b"")

    def cells(self) -> list[str]:
        """The string of each row. None may hold a null character."""
        return str(gather(self, "\0").joined(), "utf-8", "surrogatepass").split("\0")[:-1]

    def column(self) -> Column:
        """The same rows, with each distinct string decoded once."""
        rows, examples = _distinct(self)
        return Column(self.take(examples).cells(), rows)

    def lazy_column(self) -> Column:
        """The same rows, which are never decoded if they only pass through to `gather`."""
        return Column(_Undecoded(self), np.arange(len(self.ends), dtype=np.int32))


class _Undecoded(Sequence[str]):
    def __init__(self, slices: Slices) -> None:
        self.slices = slices

    @cached_property
    def _strings(self) -> list[str]:
        return self.slices.column().cells()

    def __len__(self) -> int:
        return len(self.slices.ends)

    def __getitem__(self, index: Any) -> Any:
        return self._strings[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self._strings)

    def __contains__(self, value: object) -> bool:
        _, starts, ends = self.slices
        return bool((starts == ends).any()) if value == "" else value in self._strings


def _cut(text: str, starts: Longs, ends: Longs) -> list[str]:
    return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def _with_slack(text: bytes) -> Bytes:
    return np.frombuffer(text + bytes(_SLACK), np.uint8)


def _octets(data: Bytes, writable: bool = False) -> Keys:
    """The eight bytes from each place on, as one number."""
    octets: Keys = np.ndarray(len(data) - 7, Key, data, strides=(1,))
    octets.flags.writeable = writable  # numba would compile once for each kind
    return octets


def _distinct(slices: Slices) -> tuple[Ints, Ints]:
    """The number of each row's text, in order of appearance, and the first row that has each."""
    size = len(slices.starts)
    rows, examples = np.empty(size, np.int32), np.empty(size, np.int32)
    slots = np.zeros(2 << size.bit_length(), np.int32)
    starts, ends = (np.ascontiguousarray(places, np.int64) for places in slices[1:])
    count = _number_texts(_octets(slices.data), starts, ends, _SEED, slots, rows, examples)
    return rows, examples[:count]


@inner_kernel
def _number_texts(
    octets: Keys, starts: Longs, ends: Longs, seed: Key, slots: Ints, rows: Ints, examples: Ints
) -> int:
    # Unsigned indices spare numba's test for a negative one. A slot holds a first row, plus one.
    count, last_slot = 0, Key(len(slots) - 1)
    for row in range(len(rows)):
        start, size, key = starts[row], ends[row] - starts[row], seed
        for done in range(0, size, 8):
            key = mix(key, _first_bytes(octets[Key(start + done)], size - done))
        slot = (key >> Key(32)) & last_slot
        while slots[slot]:
            other = Key(slots[slot] - 1)
            if ends[other] - starts[other] == size:
                difference = Key(0)
                for done in range(0, size, 8):
                    bits = octets[Key(start + done)] ^ octets[Key(starts[other] + done)]
                    difference |= _first_bytes(bits, size - done)
                if not difference:
                    rows[row] = rows[other]
                    break
            slot = (slot + Key(1)) & last_slot
        else:
            slots[slot], examples[count], rows[row] = row + 1, row, count
            count += 1
    return count


@subroutine
def _first_bytes(octet: Key, count: int) -> Key:
    return octet << Key(0 if count >= 8 else 64 - 8 * count)


_NO_SLICES = Slices.of([])


class Chosen(NamedTuple):
    """For each row, the number of one of some slices."""

    slices: Slices
    rows: Ints


Field = str | Column | Slices | Chosen | Ints | Longs
"""What `gather` writes in each row: the same text, the row's own text, or the row's number."""


def gather(*fields: Field) -> Slices:
    """Write the fields of each row one after another, and return the text of each row.

    A field is a string, which every row gets; a `Column` or `Slices`; or an array of numbers, of
    which a negative one is left out. At least one is not a string, and these have equal lengths.
    Use `at` for what only some rows have, and `Slices.grouped` to make sentences of words.
    """
    count = next(_length(field) for field in fields if not isinstance(field, str))
    steps = list(_steps(fields)) or [np.full(count, BLANK)]
    tables = [step.slices if isinstance(step, Chosen) else _NO_SLICES for step in steps]
    columns = [step.rows if isinstance(step, Chosen) else step for step in steps]
    texts = {id(table.data): table.data for table in tables}  # the cells of a file share one
    shifts = dict(zip(texts, accumulate(map(len, texts.values()), initial=0), strict=False))
    starts = np.concatenate([table.starts + shifts[id(table.data)] for table in tables])
    sizes = np.concatenate([table.ends - table.starts for table in tables], dtype=np.int64)
    pieces = _octets(np.concatenate(list(texts.values()))), starts, sizes
    firsts = np.cumsum([0, *(len(table.ends) for table in tables[:-1])], dtype=np.int64)
    firsts[[table is _NO_SLICES for table in tables]] = BLANK
    text = np.empty(sum(_most_bytes(step, count) for step in steps) + _SLACK, np.uint8)
    octets, bounds = _octets(text, writable=True), np.zeros(count + 1, np.int64)
    cells = np.empty((len(steps), min(count, _ROWS_AT_ONCE)), np.int64)
    for first in range(0, count, _ROWS_AT_ONCE):
        end = min(first + _ROWS_AT_ONCE, count)
        for row, column in zip(cells, columns, strict=True):
            row[: end - first] = column[first:end] if len(column) == count else column
        _write_rows(*pieces, firsts, cells, octets, bounds[first : end + 1])
    return Slices(text, bounds[:-1], bounds[1:])


def _most_bytes(step: Chosen | Ints | Longs, count: int) -> int:
    if not isinstance(step, Chosen):
        return count * len(str(step.max(initial=0)))
    sizes = step.slices.ends - step.slices.starts
    longest = int(sizes.max(initial=0))
    is_enough = longest <= 2 * _SLACK or len(sizes) == 1
    return count * longest if is_enough else int(sizes.take(step.rows).sum())


def _length(field: Column | Slices | Chosen | Ints | Longs) -> int:
    return len(field) if isinstance(field, np.ndarray) else len(field[1])


def _steps(fields: Sequence[Field]) -> Iterator[Chosen | Ints | Longs]:
    """The fields as few as can be: fixed text is joined to a column next to it, if there is one."""
    before, column, after = "", None, ""
    for field in (*fields, None):
        if isinstance(field, Column) and isinstance(field.values, _Undecoded):
            field = Chosen(field.values.slices, field.rows)
        elif isinstance(field, Column) and len(field.values) == 1:
            field = field.values[0]
        if isinstance(field, str):
            after += field
        elif column and isinstance(field, Column) and _are_twins(column, field):
            pairs = zip(column.values, field.values, strict=True)
            column, after = Column(list(map(after.join, pairs)), field.rows), ""
        else:
            if column:
                values, rows = column.compact()
                yield Chosen(Slices.of(values, before, after), rows)
                after = ""
            before, column, after = after, field if isinstance(field, Column) else None, ""
            if before and not column:
                yield Chosen(Slices.of([before]), np.zeros(1, np.int32))
            if isinstance(field, Slices):
                yield Chosen(field, np.arange(len(field.ends), dtype=np.int32))
            elif not (field is None or isinstance(field, Column)):
                yield field


def _are_twins(one: Column, other: Column) -> bool:
    """Whether two columns can be written as one, as those can that a tag fills."""
    return one.rows is other.rows and len(one.values) == len(other.values) < len(one.rows)


def at(rows: Ints | Longs, size: int, *fields: Field) -> Chosen | Column:
    """A field of `size` rows for `gather`, which is empty except at `rows`.

    These are in ascending order, and `fields` have a cell for each. A row may be named repeatedly.
    """
    if not len(rows):
        return Column.filled("", size)
    if all(isinstance(field, str) for field in fields):
        fields = (Column.filled("", len(rows)), *fields)
    firsts = np.flatnonzero(np.diff(rows, prepend=-1, append=size))
    numbers = np.zeros(size, np.int32)
    numbers[rows[firsts[:-1]]] = np.arange(1, len(firsts))
    return Chosen(gather(*fields).grouped(np.append(0, firsts)), numbers)


@inner_kernel
def _write_rows(
    source: Keys,
    starts: Longs,
    sizes: Longs,
    firsts: Longs,
    cells: Longs,
    text: Keys,
    ends: Longs,
) -> None:
    """A cell counts from its field's first piece, or is a number to write if that is BLANK."""
    size = ends[0]
    for row in range(len(ends) - 1):
        for field in range(len(firsts)):
            cell = cells[field, row]
            if firsts[field] != BLANK:
                piece = Key(firsts[field] + cell)
                size = _write_piece(source, starts[piece], sizes[piece], text, size)
            elif cell >= 0:
                size = _write_number(Key(cell), text, size)
        ends[row + 1] = size


@subroutine
def _write_piece(source: Keys, start: int, length: int, text: Keys, size: int) -> int:
    # Most pieces are short. To copy too much is quicker than a branch that cannot be foreseen.
    done = 0
    while True:
        text[Key(size + done)] = source[Key(start + done)]
        text[Key(size + done + 8)] = source[Key(start + done + 8)]
        done += _SLACK
        if done >= length:
            return size + length


@subroutine
def _write_number(number: Key, text: Keys, size: int) -> int:
    """Writes eight digits at a time, less the zeros that would lead the first."""
    scale, digits, power = Key(1), Key(1), Key(10)
    group = number
    while group >= _EIGHT_DIGITS:
        scale, group = scale * _EIGHT_DIGITS, group // _EIGHT_DIGITS
    while group >= power:
        digits, power = digits + Key(1), power * Key(10)
    while True:
        halves = _DIGITS[group // _FOUR_DIGITS] | _DIGITS[group % _FOUR_DIGITS] << Key(32)
        text[Key(size)] = halves >> (Key(64) - Key(8) * digits)
        size += np.int64(digits).item()
        if scale == Key(1):
            return size
        scale, digits = scale // _EIGHT_DIGITS, Key(8)
        group = number // scale % _EIGHT_DIGITS


class Pairs(NamedTuple):
    first: Ints  # of each distinct pair
    second: Ints
    of_row: Ints


def pairs_of(first: Ints, second: Ints) -> Pairs:
    """Number the distinct pairs. It is fast if few seconds go with a first, as tags with a form."""
    firsts, seconds, of_row, earlier = (np.empty(len(first), np.int32) for _ in range(4))
    latest = np.full(first.max(initial=0) + 1, -1, np.int32)
    count = _number_pairs(first, second, latest, earlier, Pairs(firsts, seconds, of_row))
    return Pairs(firsts[:count], seconds[:count], of_row)


@inner_kernel
def _number_pairs(first: Ints, second: Ints, latest: Ints, earlier: Ints, pairs: Pairs) -> int:
    count = 0
    for row in range(len(first)):
        pair = latest[first[row]]
        while pair >= 0 and pairs.second[pair] != second[row]:
            pair = earlier[pair]
        if pair < 0:
            pair, count = count, count + 1
            pairs.first[pair], pairs.second[pair] = first[row], second[row]
            earlier[pair], latest[first[row]] = latest[first[row]], pair
        pairs.of_row[row] = pair
    return count
