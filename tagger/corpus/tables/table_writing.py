"""Writing a table as CSV, TSV, XLSX or Parquet.

write_table   writes a header and rows to a file
TableWriter   takes a table in parts, by column, and writes it at the end
"""

import pickle
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from itertools import islice
from tempfile import TemporaryFile
from typing import Any, BinaryIO, NamedTuple, Self

import numpy as np

from tagchain.fst.arrays import Ints, Longs

from ...core.columns import BLANK, Column, Field, gather
from ...errors import InputError
from ...files import STANDARD_STREAM, PathLike, data_output
from ..binary import require
from . import workbook
from .values import as_float, as_text

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")

_PART_ROWS = 50_000
_PART_BYTES = 1 << 26
_LARGEST_EXACT_FLOAT = 1 << 53
_LARGE = "an integer that a float would round"
# A spreadsheet computes such a cell of a CSV file: a formula, a call, a link or arithmetic.
# Words such as `-il`, `@lea`, `-5` and `=)` are none of these, and are written as they are.
_FORMULA = re.compile(r"""'*\s*(=.*[\w"]|[-+@].*([(|]|!\w)|[-+][\d.]+[-+*/^&]\d)""", re.DOTALL)
_NEEDS_QUOTES = {",": re.compile(r'[,"\r\n]'), "\t": re.compile(r'[\t"\r\n]')}
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


class Cells(NamedTuple):
    """A column of any values, with an index into them for each row. None is an empty cell."""

    values: Sequence[Any]
    rows: Ints
    typed: Any = None  # the same values as an Arrow array, if they came from one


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
            columns = (
                Cells(cells, np.arange(len(part), dtype=np.int32))
                for cells in zip(*part, strict=True)
            )
            table.add(dict(zip(header, columns, strict=True)))
        table.write(file, dict(zip(header, header, strict=True)))


class TableWriter:
    """The parts wait in a temporary file, since a later one may bring a new column or type."""

    def __init__(self, format: str) -> None:
        self._format = format
        if format == "parquet":
            self._parquet = require("pyarrow.parquet", "writing .parquet")
        self._spool = TemporaryFile()  # noqa: SIM115 (closed by __exit__)
        self._kinds: dict[str, set[Any]] = {}
        self._arrow_types: dict[str, set[Any]] = {}
        self._parts = self._rows = self._cells = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._spool.close()

    def add(self, part: Part) -> None:
        size = _size(next(iter(part.values())))
        self._rows += size
        self._cells += size * len(part)
        if self._format == "xlsx" and (
            self._rows >= workbook.MAX_ROWS
            or len(part) > workbook.MAX_COLUMNS
            or self._cells > workbook.MAX_CELLS
        ):
            raise InputError(
                f"a worksheet takes at most {workbook.MAX_ROWS:,} rows, {workbook.MAX_COLUMNS:,} "
                f"columns and {workbook.MAX_CELLS:,} cells; write .csv or .parquet instead"
            )
        if self._format == "parquet":
            for name, column in part.items():
                cells = column if isinstance(column, Cells) else Cells([0], np.zeros(1, np.int32))
                self._kinds.setdefault(name, set()).update(_kinds(cells.values))
                self._arrow_types.setdefault(name, set()).add(getattr(cells.typed, "type", None))
        if size:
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
            empty = Cells([None], np.zeros(_size(next(iter(part.values()))), np.int32))
            yield [part.get(name, empty) for name in names]

    def _write_delimited(self, file: BinaryIO, titles: dict[str, str], separator: str) -> None:
        file.write(f"{separator.join(_delimited(titles.values(), separator))}\n".encode())
        for columns in self._stored(titles):
            fields: list[Field] = []
            for each in columns:
                if isinstance(each, Cells):
                    fields += Column(_delimited(each.values, separator), each.rows), separator
                else:
                    fields += each, separator
            file.writelines(_joined([*fields[:-1], "\n"], _size(columns[0])))

    def _write_xlsx(self, file: BinaryIO, titles: dict[str, str]) -> None:
        sheet = workbook.SheetWriter()

        def rows() -> Iterator[bytes | memoryview]:
            yield f"<row>{''.join(map(sheet.cell, titles.values()))}</row>".encode()
            for columns in self._stored(titles):
                fields: list[Field] = ["<row>"]
                for each in columns:
                    if isinstance(each, Cells):
                        fields.append(Column(list(map(sheet.cell, each.values)), each.rows))
                    else:
                        is_blank = each == BLANK
                        fields += Column.where(is_blank, "<c/>", "<c><v>"), each
                        fields.append(Column.where(is_blank, "", "</v></c>"))
                yield from _joined([*fields, "</row>"], _size(columns[0]))

        sheet.write(file, rows())

    def _write_parquet(self, file: BinaryIO, titles: dict[str, str]) -> None:
        arrow = require("pyarrow", "writing .parquet")
        types = {
            frozenset([bool]): arrow.bool_(),
            frozenset([int]): arrow.int64(),
            frozenset([int, _LARGE]): arrow.int64(),
            frozenset([float]): arrow.float64(),
            frozenset([int, float]): arrow.float64(),
            frozenset([date]): arrow.date32(),
            frozenset([datetime]): arrow.timestamp("us"),
            frozenset([time]): arrow.time64("us"),
            frozenset([timedelta]): arrow.duration("us"),
            frozenset([bytes]): arrow.binary(),
            frozenset([(list, str)]): arrow.list_(arrow.string()),
            frozenset([(list, int)]): arrow.list_(arrow.int64()),
            frozenset([(list, float)]): arrow.list_(arrow.float64()),
        }

        def type_of(name: str) -> Any:
            given = self._arrow_types.get(name, {None})
            if len(given) == 1 and None not in given:
                return next(iter(given))
            return types.get(frozenset(self._kinds.get(name, ())), arrow.string())

        def array(column: Cells | Longs, kind: Any) -> Any:
            if not isinstance(column, Cells):
                return arrow.array(column, mask=column == BLANK).cast(kind)
            values, rows, typed = column
            if typed is not None and typed.type == kind:
                return typed.take(rows)
            if kind == arrow.string():
                values = [None if value is None else _whole_text(value) for value in values]
            elif kind == arrow.float64():
                values = list(map(as_float, values))
            return arrow.array(values, kind).take(rows)

        schema = arrow.schema([(title, type_of(name)) for name, title in titles.items()])
        with self._parquet.ParquetWriter(file, schema) as writer:
            for columns in self._stored(titles):
                writer.write_table(
                    arrow.table(list(map(array, columns, schema.types)), schema=schema)
                )


def _size(column: Cells | Longs) -> int:
    return len(column.rows if isinstance(column, Cells) else column)


def _kinds(values: Iterable[Any]) -> set[Any]:
    """The types of the values, but `str` for one that no type of Parquet would hold exactly."""
    kinds: set[Any] = set()
    for value in values:
        if (kind := type(value)) is str or value is None:
            kinds.add(kind)
        elif kind is int and abs(value) > _LARGEST_EXACT_FLOAT:
            kinds |= {int, _LARGE} if abs(value) < 1 << 63 else {str}
        elif kind is list:
            kinds.update((list, type(item)) if _is_plain(item) else str for item in value)
        else:
            kinds.add(str if getattr(value, "tzinfo", None) else type(as_float(value)))
    return kinds - {type(None)}


def _is_plain(item: object) -> bool:
    if isinstance(item, str):
        return not _HALF_CHARACTER.search(item)
    return type(item) is float or (type(item) is int and abs(item) < 1 << 63)


def _whole_text(value: object) -> str:
    text = as_text(value)
    return text if text.isascii() else _HALF_CHARACTER.sub("\ufffd", text)


def _delimited(values: Iterable[object], separator: str) -> list[str]:
    needs_quotes = _NEEDS_QUOTES[separator].search

    def cell(value: object) -> str:
        if type(value) is int:
            return str(value)
        text = _whole_text(value)
        if _FORMULA.match(text):
            text = f"'{text}"
        return '"' + text.replace('"', '""') + '"' if needs_quotes(text) else text

    return [value if type(value) is str and value.isalnum() else cell(value) for value in values]


def unguarded(cell: str) -> str:
    """A cell of CSV or TSV without the apostrophe that kept a spreadsheet from computing it."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def _joined(fields: list[Any], size: int) -> Iterator[memoryview]:
    """The rows, a bounded number of bytes at a time: a long cell is repeated for every word."""
    width = sum(max(map(len, f.values)) if isinstance(f, Column) else 10 for f in fields)
    for start in range(0, size, step := max(_PART_BYTES // width, 1)):
        rows = np.arange(start, min(start + step, size))
        yield gather(*(f if isinstance(f, str) else f.take(rows) for f in fields)).joined()
