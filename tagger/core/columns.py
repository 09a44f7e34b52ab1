"""Columns of strings that hold each distinct string once.

Column      the strings, and an index into them for each row
pairs_of    the distinct pairs that two columns of numbers make
join_rows   the rows of a table as UTF-8, with no Python object for a row
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.arrays import Ints, Longs, offsets_of
from tagchain.fst.compiled.jit import inner_kernel, subroutine

Bytes = NDArray[np.uint8]
BLANK = -1
"""In a column of numbers given to `join_rows`: nothing is written."""
_NO_TABLE = -1
_LONGEST_NUMBER = 19


class Column(NamedTuple):
    """Distinct strings, and the one of each row. An empty string stands for no value."""

    values: Sequence[str]
    rows: Ints

    @classmethod
    def of(cls, cells: Iterable[str]) -> "Column":
        numbers: dict[str, int] = {}
        rows = np.array([numbers.setdefault(cell, len(numbers)) for cell in cells], np.int32)
        return cls(list(numbers), rows)

    def cells(self) -> list[str]:
        cells: list[str] = np.array(self.values, object)[self.rows].tolist()
        return cells

    def spread(self, places: Ints | Longs, size: int, elsewhere: str) -> "Column":
        """A longer column, with these rows at those places."""
        rows = np.full(size, len(self.values), np.int32)
        rows[places] = self.rows
        return Column([*self.values, elsewhere], rows)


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


def join_rows(fields: Sequence[tuple[Column | Ints | Longs, str]]) -> tuple[bytes, Longs]:
    """Write each row's fields in turn. Returns the text, and where each row starts and ends in it.

    A field is a column of strings or of numbers, and the text that follows each of its cells.
    A BLANK number is left out, and so is what follows it.
    """
    pieces: list[bytes] = []
    tables, endings, cells = [], [], []
    for column, ending in fields:
        endings.append(len(pieces))
        pieces.append(ending.encode())
        if isinstance(column, Column):
            tables.append(len(pieces))
            pieces += map(str.encode, column.values)
        else:
            tables.append(_NO_TABLE)
        cells.append(column.rows if isinstance(column, Column) else column)
    bounds = offsets_of(np.fromiter(map(len, pieces), np.int64, len(pieces)))
    sizes, rows = np.diff(bounds), len(cells[0])
    capacity = rows * int(sizes[endings].sum())
    for table, column in zip(tables, cells, strict=True):
        capacity += (
            rows * _LONGEST_NUMBER if table == _NO_TABLE else int(sizes[table:][column].sum())
        )
    text, ends = np.empty(capacity, np.uint8), np.zeros(rows + 1, np.int64)
    table_of_pieces = np.frombuffer(b"".join(pieces), np.uint8), bounds
    layout = np.array(tables), np.array(endings), np.array(cells, np.int64)
    _write_rows(*table_of_pieces, *layout, text, ends)
    return text[: ends[-1]].tobytes(), ends


@inner_kernel
def _write_rows(
    pieces: Bytes,
    bounds: Ints,
    tables: Longs,
    endings: Longs,
    cells: Longs,
    text: Bytes,
    ends: Longs,
) -> None:
    size = 0
    for row in range(cells.shape[1]):
        for field in range(len(tables)):
            cell = cells[field, row]
            if tables[field] != _NO_TABLE:
                size = _write_piece(pieces, bounds, tables[field] + cell, text, size)
            elif cell == BLANK:
                continue
            else:
                size = _write_number(cell, text, size)
            size = _write_piece(pieces, bounds, endings[field], text, size)
        ends[row + 1] = size


@subroutine
def _write_piece(pieces: Bytes, bounds: Ints, piece: int, text: Bytes, size: int) -> int:
    # Unsigned indices spare the test for a negative one, which would cost more than the copy.
    for place in range(bounds[np.uint64(piece)], bounds[np.uint64(piece + 1)]):
        text[np.uint64(size)], size = pieces[np.uint64(place)], size + 1
    return size


@subroutine
def _write_number(number: int, text: Bytes, size: int) -> int:
    end, power = size + 1, 10
    while number >= power:
        end, power = end + 1, power * 10
    rest, ten = np.uint64(number), np.uint64(10)
    for place in range(end - 1, size - 1, -1):
        text[np.uint64(place)], rest = np.uint64(48) + rest % ten, rest // ten
    return end
