"""Tables with a column of running text: CSV, TSV, XLSX and Parquet. Each row is a record."""

import logging
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice, zip_longest
from typing import Any, BinaryIO

from ..binary import as_damaged, open_binary, require
from ..source import Source
from .columns import choose_text, holds_prose, is_blank, is_text_name, names_text, table_start
from .dialect import SAMPLE_ROWS, Row, settle_dialect, table_rows
from .records import Record, Records, gather_records
from .values import as_text

_log = logging.getLogger("tagchain")
settle_table = settle_dialect


def read_table(pieces: Iterable[str], source: Source) -> Iterator[Records]:
    """Every cell is read as a string, so an id such as 007 stays what it is."""
    return gather_records(_records(table_rows(pieces, source), source), source)


def read_xlsx(pieces: Iterable[str], source: Source) -> Iterator[Records]:
    """Every sheet that has a column of text. Any other is named in a message."""
    return gather_records(_workbook_records(source), source)


def _workbook_records(source: Source) -> Iterator[Record]:
    with open_binary(source) as file, warnings.catch_warnings(action="ignore"):
        workbook = _Workbook(file, source)
        ranks = {t: rank for t in workbook.titles if (rank := _rank(workbook.rows(t), source))}
        chosen = [title for title, rank in ranks.items() if rank == max(ranks.values())]
        for title in ranks:
            name = f"{source.name}, sheet {title}" if len(ranks) > 1 else source.name
            if title not in chosen:
                _log.warning(f"{name} is left out: it shows no header over a column of text.")
                continue
            for record in _records(workbook.rows(title), replace(source, name=name)):
                fields = {"sheet": title} | record.fields if chosen[1:] else record.fields
                yield record._replace(fields=fields)


def _rank(sheet: Iterator[Row], source: Source) -> tuple[bool, bool, bool] | None:
    """How clearly a sheet is a table of texts, and not a page of notes. None if it is empty."""
    rows = [cells for _, cells in islice(_filled(sheet), SAMPLE_ROWS)]
    if not rows:
        return None
    first, has_header = table_start(rows, source)
    has_prose = any(map(holds_prose, zip_longest(*rows[first + has_header :])))
    is_named = names_text(rows[first], source)
    return is_named, is_named or has_prose, has_header


class _Workbook:
    """openpyxl gives either formulas or their results, so a file with formulas is read twice."""

    def __init__(self, file: BinaryIO, source: Source) -> None:
        openpyxl = require("openpyxl", "an .xlsx file")
        self._load = cache(partial(openpyxl.load_workbook, file, read_only=True))
        self._reading = partial(as_damaged, source, "an Excel workbook")
        with self._reading():
            self.titles = [sheet.title for sheet in self._load(data_only=False).worksheets]

    def rows(self, title: str) -> Iterator[Row]:
        """A formula gives its saved result. One that was never computed gives its own text."""
        with self._reading():
            computed = self._cells(title, data_only=True)
            for number, cells in self._cells(title, data_only=False):
                if any(cell.data_type == "f" for cell in cells):
                    results = next(row for at, row in computed if at == number)
                    cells = [
                        cell if (result.value, result.data_type) == (None, "n") else result
                        for cell, result in zip(cells, results, strict=True)
                    ]
                yield number, list(map(_shown_value, cells))

    def _cells(self, title: str, data_only: bool) -> Iterator[Row]:
        sheet = self._load(data_only=data_only)[title]
        sheet.reset_dimensions()  # some programs declare a smaller sheet than they write
        yield from enumerate(sheet.iter_rows(), 1)


def _shown_value(cell: Any) -> object:
    """The number 7 in the format 000 is the id 007. Excel spells a carriage return _x000D_."""
    value = cell.value
    if type(value) is int and re.fullmatch("00+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, str):
        return value.replace("_x000D_", "\r")
    return getattr(value, "text", value)  # that of an array formula


def read_parquet(pieces: Iterable[str], source: Source) -> Iterator[Records]:
    return gather_records(_parquet_records(source), source)


def _parquet_records(source: Source) -> Iterator[Record]:
    parquet, name, number = require("pyarrow.parquet", "a .parquet file"), None, 0
    with open_binary(source) as file, as_damaged(source, "a Parquet file"):
        for batch in parquet.ParquetFile(file).iter_batches(SAMPLE_ROWS * 5):
            name = name or choose_text(
                batch.to_pydict(), source.text_column, "--text-column", source.name
            )
            for fields in batch.to_pylist():
                number += 1
                yield Record(fields, name, number)


def _records(rows: Iterator[Row], source: Source) -> Iterator[Record]:
    rows = _filled(rows)
    if not (sample := list(islice(rows, SAMPLE_ROWS))):
        return
    first, has_header = table_start([cells for _, cells in sample], source)
    header, body = sample[first][1] if has_header else (), sample[first + has_header :]
    if first:
        _log.info(f"{source.name}: the table starts on line {sample[first][0]}.")
    is_delimited = source.format == "table"
    width = (
        len(header) if header and is_delimited else max(len(cells) for _, cells in sample[first:])
    )
    names = _column_names(header, width)
    columns = zip_longest(names, zip_longest(*(cells for _, cells in body)), fillvalue=())
    samples = {name: cells for name, (_, cells) in zip(names, columns, strict=False)}
    text_name = choose_text(samples, source.text_column, "--text-column", source.name)
    if not source.text_column and not is_text_name(text_name):
        _log.info(f"{source.name}: the text is in the column {text_name!r}.")
    for line, cells in chain(body, rows):
        if cells == header:
            continue
        if len(cells) > width and not all(map(is_blank, cells[width:])):
            if is_delimited:
                cure = f"put quotation marks round each cell that holds {source.separator!r}"
                raise source.error(
                    line, f"has {len(cells)} cells where {width} are expected; {cure}"
                )
            names = _column_names(header, width := len(cells))
        yield Record(dict(zip_longest(names, cells[:width])), text_name, line)


def _column_names(header: Sequence[Any], width: int) -> list[str]:
    """A column with no title is named by its number, which also tells two of one title apart."""
    names: dict[str, None] = {}
    for number, title in zip_longest(range(1, width + 1), header[:width]):
        name = as_text(title).strip() or f"column{number}"
        while name in names:
            name += f"_{number}"
        names[name] = None
    return list(names)


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if not all(map(is_blank, row[1])))
