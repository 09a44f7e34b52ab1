"""Writing a table as CSV, TSV, XLSX or Parquet.

write_table   writes a header and rows to a file
TableWriter   takes a table in parts, by column, and writes it at the end
"""

import math
import pickle
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime
from itertools import islice
from tempfile import TemporaryFile
from typing import Any, BinaryIO, NamedTuple, Self

import numpy as np

from tagchain.fst.arrays import Ints, Longs

from ..core.columns import BLANK, Column, join_rows
from ..errors import InputError
from ..files import STANDARD_STREAM, PathLike, data_output
from .extras import require
from .jsonl import as_text

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")
MAX_SHEET_ROWS = 1_048_576
MAX_CELL_CHARACTERS = 32_767

_PART_ROWS = 50_000
_PART_BYTES = 1 << 26
_LARGEST_EXACT = 1 << 53
# A spreadsheet runs such a cell of a CSV file. Words such as `-il` and `@lea` can call nothing.
_FORMULA = re.compile(r"\s*(=\s*\S|[-+@].*[(|!])", re.DOTALL)
_NEEDS_QUOTES = {",": re.compile(r'[,"\r\n]'), "\t": re.compile(r'[\t"\r\n]')}
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


class Cells(NamedTuple):
    """A column of any values, with an index into them for each row. None is an empty cell."""

    values: Sequence[Any]
    rows: Ints | Longs


Part = dict[str, Cells | Longs]
"""Some rows of a table, by column. In a column of numbers, BLANK is an empty cell."""


def write_table(header: Sequence[str], rows: Iterable[Sequence[object]], path: PathLike) -> None:
    """Write the format that the name asks for, whole or not at all. "-" is TSV on standard output.

    Raises InputError for another name, and for a table that a worksheet cannot hold.
    """
    name = ".tsv" if path == STANDARD_STREAM else str(path).lower()
    name = name.removesuffix(".gz") if name.endswith("sv.gz") else name
    if not name.endswith(TABLE_SUFFIXES):
        raise InputError(f"{path} names no kind of table; end it with {', '.join(TABLE_SUFFIXES)}")
    rows = iter(rows)
    with TableWriter(name.rpartition(".")[2]) as table, data_output(path) as file:
        while part := list(islice(rows, _PART_ROWS)):
            columns = (Cells(cells, np.arange(len(part))) for cells in zip(*part, strict=True))
            table.add(dict(zip(header, columns, strict=True)))
        table.write(file, dict(zip(header, header, strict=True)))


class TableWriter:
    """The parts wait in a temporary file, since a later one may bring a new column or type."""

    def __init__(self, format: str) -> None:
        self._format = format
        if format in ("xlsx", "parquet"):
            library = "openpyxl" if format == "xlsx" else "pyarrow.parquet"
            self._library = require(library, f"writing .{format}")
        self._spool = TemporaryFile()  # noqa: SIM115 (closed by __exit__)
        self._kinds: dict[str, set[type]] = {}
        self._parts = self._rows = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._spool.close()

    def add(self, part: Part) -> None:
        self._rows += _size(part)
        if self._format == "xlsx" and self._rows >= MAX_SHEET_ROWS:
            raise InputError(
                f"a worksheet holds {MAX_SHEET_ROWS:,} rows at most; write .csv or .parquet instead"
            )
        if self._format == "parquet":
            for name, column in part.items():
                kinds = map(_kind, column.values) if isinstance(column, Cells) else [int]
                self._kinds.setdefault(name, set()).update(kinds)
        if _size(part):
            pickle.dump(part, self._spool, pickle.HIGHEST_PROTOCOL)
            self._parts += 1

    def write(self, file: BinaryIO, titles: dict[str, str]) -> None:
        """`titles` has the columns to write, in order, each with its title in the header."""
        if self._format == "xlsx":
            self._write_xlsx(file, titles)
        elif self._format == "parquet":
            self._write_parquet(file, titles)
        else:
            self._write_delimited(file, titles, "," if self._format == "csv" else "\t")

    def _stored(self, names: Iterable[str]) -> Iterator[list[Cells | Longs]]:
        self._spool.seek(0)
        for _ in range(self._parts):
            part = pickle.load(self._spool)
            empty = Cells([None], np.zeros(_size(part), np.int32))
            yield [part.get(name, empty) for name in names]

    def _write_delimited(self, file: BinaryIO, titles: dict[str, str], separator: str) -> None:
        file.write(f"{separator.join(_delimited(titles.values(), separator))}\n".encode())
        endings = [*separator * (len(titles) - 1), "\n"]
        for columns in self._stored(titles):
            fields: list[tuple[Column | Longs, str]] = []
            for column, ending in zip(columns, endings, strict=True):
                if isinstance(column, Cells):
                    cells = _delimited(column.values, separator)
                    fields.append((Column(cells, column.rows.astype(np.int32)), ending))
                elif BLANK in column:  # after which `join_rows` writes no ending
                    fields += (column, ""), (Column([""], np.zeros(len(column), np.int32)), ending)
                else:
                    fields.append((column, ending))
            file.writelines(_joined(fields))

    def _write_xlsx(self, file: BinaryIO, titles: dict[str, str]) -> None:
        workbook = self._library.Workbook(write_only=True)
        sheet = workbook.create_sheet()
        sheet.freeze_panes = "A2"

        def as_typed(value: object) -> object:
            """openpyxl would take `=1+1` for a formula and `#N/A` for an error."""
            if not (isinstance(value, str) and value.startswith(("=", "#"))):
                return value
            cell = self._library.cell.WriteOnlyCell(sheet, value)
            cell.data_type = "s"
            return cell

        try:
            sheet.append([as_typed(_for_sheet(title)) for title in titles.values()])
            for columns in self._stored(titles):
                for row in zip(*(as_list(column, _for_sheet) for column in columns), strict=True):
                    sheet.append(list(map(as_typed, row)))
        finally:
            workbook.save(file)  # which is also what removes openpyxl's temporary file

    def _write_parquet(self, file: BinaryIO, titles: dict[str, str]) -> None:
        arrow = require("pyarrow", "writing .parquet")
        types = {
            frozenset([bool]): arrow.bool_(),
            frozenset([int]): arrow.int64(),
            frozenset([float]): arrow.float64(),
            frozenset([int, float]): arrow.float64(),
            frozenset([date]): arrow.date32(),
            frozenset([datetime]): arrow.timestamp("us"),
        }
        kinds = (frozenset(self._kinds.get(name, ())) - {type(None)} for name in titles)
        schema = arrow.schema(
            zip(titles.values(), [types.get(k, arrow.string()) for k in kinds], strict=True)
        )

        def array(column: Cells | Longs, kind: Any) -> Any:
            if not isinstance(column, Cells):
                return arrow.array(column, mask=column == BLANK).cast(kind)
            values = column.values
            if kind == arrow.string():
                values = [None if value is None else _whole_text(value) for value in values]
            return arrow.array(values, kind).take(column.rows)

        with self._library.ParquetWriter(file, schema) as writer:
            for columns in self._stored(titles):
                writer.write_table(
                    arrow.table(list(map(array, columns, schema.types)), schema=schema)
                )


def as_list(
    column: Cells | Longs, convert: Callable[[Any], Any] = lambda value: value
) -> list[Any]:
    """A value for each row. `convert` is called once for each distinct one."""
    if not isinstance(column, Cells):
        return [None if number == BLANK else number for number in column.tolist()]
    values = np.fromiter(map(convert, column.values), object, len(column.values))
    cells: list[Any] = values[column.rows].tolist()
    return cells


def _size(part: Part) -> int:
    column = next(iter(part.values()))
    return len(column.rows if isinstance(column, Cells) else column)


def _kind(value: object) -> type:
    """Text is the only safe kind for a number that a float would round, or a time with a zone."""
    if (type(value) is int and abs(value) > _LARGEST_EXACT) or getattr(value, "tzinfo", None):
        return str
    return type(value)


def _whole_text(value: object) -> str:
    text = as_text(value)
    return text if text.isascii() else _HALF_CHARACTER.sub("\ufffd", text)


def _delimited(values: Iterable[object], separator: str) -> list[str]:
    def cell(value: object) -> str:
        if isinstance(value, str) and value.isalnum():
            return value
        text = _whole_text(value)
        text = f"'{text}" if _FORMULA.match(text) else text
        return (
            '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES[separator].search(text) else text
        )

    return list(map(cell, values))


def _joined(fields: list[tuple[Column | Longs, str]]) -> Iterator[bytes]:
    """The rows, a bounded number of bytes at a time: a long cell is repeated for every word."""
    columns = [column for column, _ in fields]
    size = len(columns[0].rows if isinstance(columns[0], Column) else columns[0])
    width = sum(max(map(len, c.values)) if isinstance(c, Column) else 10 for c in columns)
    step = max(_PART_BYTES // (width + 1), 1)
    for start in range(0, size, step):
        rows = slice(start, start + step)
        yield join_rows(
            [
                (Column(c.values, c.rows[rows]) if isinstance(c, Column) else c[rows], ending)
                for c, ending in fields
            ]
        )[0]


def _for_sheet(value: Any) -> object:
    if value is None or _kind(value) in (bool, int, date, datetime):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    # This is how the format writes the characters that XML cannot hold.
    text = _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", _whole_text(value))
    if len(text) > MAX_CELL_CHARACTERS:
        raise InputError(
            f"a cell of a worksheet holds {MAX_CELL_CHARACTERS:,} characters at most, and the one "
            f"that starts {text[:20]!r} has more; write .csv or .parquet instead"
        )
    return text or None
