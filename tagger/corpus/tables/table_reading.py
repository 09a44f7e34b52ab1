"""Tables with a column of running text: CSV, TSV, XLSX and Parquet. Each row is a record."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest
from typing import Any

from ..binary import as_damaged, open_binary, require
from ..source import Source
from .columns import (
    is_blank,
    names_text,
    table_start,
    text_candidates,
)
from .dialect import SAMPLE_ROWS, Row, filled_rows, sample_of, table_rows
from .records import Record, Records, read_texts
from .values import as_text
from .workbook import Worksheet, announce_hidden_sheets, read_worksheets

_BLOCK_ROWS = 2000
_log = logging.getLogger("tagchain")


def read_table(pieces: Iterable[str], source: Source) -> Iterator[Records]:
    """Every cell is read as a string, so an id such as 007 stays what it is."""
    return read_texts(_records(table_rows(pieces, source), source), source)


def read_xlsx(pieces: Iterable[str], source: Source) -> Iterator[Records]:
    """Every sheet that has a column of text. Any other is named in a message."""
    announce_hidden_sheets(sheets := read_worksheets(source))
    sheets = [sheet for sheet in sheets if sample_of(sheet.rows())]
    faults = {sheet.title: why_no_texts(sheet, source) for sheet in sheets}
    if source.sheet or all(faults.values()):
        faults = {}
    chosen, number = [sheet for sheet in sheets if not faults.get(sheet.title)], 1
    for sheet in sheets:
        own = replace(source, name=sheet.name) if sheets[1:] else source
        if fault := faults.get(sheet.title):
            _log.warning(f"{own.name} is left out, since {fault}; --sheet chooses the sheets.")
            continue
        sheet.announce_hidden(with_rows=True)
        titles = [cell for cells in sample_of(sheet.rows()) for cell in cells]
        present = (n for n in own.text_column if names_text(titles, replace(own, text_column=(n,))))
        own = replace(own, text_column=(chosen[1:] and tuple(present)) or own.text_column)
        records = _records(sheet.rows(), own)
        if chosen[1:]:
            records = _with_sheet(records, sheet.title)
        number = yield from read_texts(records, own, number)


def _with_sheet(records: Iterable[Record], title: str) -> Iterator[Record]:
    for fields, line, _ in records:
        own = {"input_sheet" if key == "sheet" else key: value for key, value in fields.items()}
        yield Record({"sheet": title} | own, line)


def why_no_texts(sheet: Worksheet, source: Source) -> str:
    """The reason why a sheet is no table of texts, or "" if it is one."""
    rows = sample_of(sheet.rows())
    first, header_rows = table_start(rows, source)
    if source.text_column:
        return "" if names_text(rows[first], source) else f"it has no {source.text_column[0]!r}"
    if not header_rows and all(sum(not is_blank(cell) for cell in cells) < 2 for cells in rows):
        return "it has notes, and no table with a header"
    names = _column_names(rows[first] if header_rows else (), len(rows[first]))
    columns = zip(names, zip_longest(*rows[first + (header_rows or 0) :]), strict=False)
    return "" if text_candidates(dict(columns)) else "none of its columns holds text"


def read_parquet(pieces: Iterable[str], source: Source) -> Iterator[Records]:
    """The records also keep their Arrow columns, so that Parquet output has the same types."""
    arrow, unused = require("pyarrow", "a .parquet file"), []

    def rows() -> Iterator[dict[str, Any]]:
        for batch in parquet_batches(source):
            unused.append(batch)
            with as_damaged(source, "a Parquet file"):
                yield from batch.to_pylist()

    for portion in read_texts((Record(row, n) for n, row in enumerate(rows(), 1)), source):
        table, size = arrow.Table.from_batches(unused), len(portion.records)
        unused[:] = table.slice(size).to_batches()
        yield replace(portion, typed=table.slice(0, size))


def parquet_batches(source: Source) -> Iterator[Any]:
    """The file as Arrow batches. Raises InputError if it is damaged."""
    parquet = require("pyarrow.parquet", "a .parquet file")
    with open_binary(source) as file, as_damaged(source, "a Parquet file"):
        yield from parquet.ParquetFile(file).iter_batches(_BLOCK_ROWS, use_threads=False)


def _records(rows: Iterable[Row], source: Source) -> Iterator[Record]:
    rows = filled_rows(rows)
    if not (sample := list(islice(rows, SAMPLE_ROWS))):
        return
    first, header_rows = table_start([cells for _, cells in sample], source)
    if header_rows is None:
        shown = ", ".join(repr(as_text(cell)[:30]) for cell in sample[first][1][:3])
        problem = (
            f"may be a header or the first row of data ({shown}); give --header or --no-header"
        )
        raise source.error(sample[first][0], problem)
    headers, body = (
        [cells for _, cells in sample[first:][:header_rows]],
        sample[first + header_rows :],
    )
    if body and (first or header_rows > 1):
        _log.info(f"{source.name}: the rows of data start on line {body[0][0]}.")
    is_delimited, header = source.format == "table", headers[0] if headers else ()
    width = (
        len(header)
        if header and is_delimited
        else max(_width(c, source) for _, c in sample[first:])
    )
    names = _column_names(header, width)
    # An untitled column is there only in the rows that fill it.
    untitled = [n for n, title in zip_longest(names, header) if header and is_blank(title)]
    for line, cells in chain(body, rows):
        if cells in headers:  # files that are joined end to end repeat their header
            continue
        if len(cells) > width and not all(map(is_blank, cells[width:])):
            cure = f"put quotation marks round each cell that holds {source.separator!r}"
            raise source.error(line, f"has {len(cells)} cells where {width} are expected; {cure}")
        fields = dict(zip_longest(names, cells[:width]))
        for name in untitled:
            if is_blank(fields[name]):
                del fields[name]
        yield Record(fields, line)


def _width(cells: Sequence[Any], source: Source) -> int:
    """If the first comma has no space after it, one that has is part of a text."""
    if source.separator == "," and cells[1:] and not cells[1].startswith(" "):
        return sum(not cell.startswith(" ") for cell in cells[1:]) + 1
    return len(cells)


def _column_names(header: Sequence[Any], width: int) -> list[str]:
    """A column with no title is named by its number, which also tells two of one title apart."""
    names: dict[str, None] = {}
    for number, title in zip_longest(range(1, width + 1), header[:width]):
        name = as_text(title).strip() or f"column{number}"
        while name in names:
            name += f"_{number}"
        names[name] = None
    return list(names)
