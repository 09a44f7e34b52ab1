"""Tables with a column of running text: CSV, TSV, XLSX and Parquet.

holds_text    tells such a table from a vertical file, which has a word on each row
read_table, read_xlsx, read_parquet   give the rows as records
"""

import csv
import io
import logging
import re
import sys
import warnings
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any, BinaryIO

from ...defaults import MAX_LINE_CHARACTERS
from ...errors import InputError
from ...files import STANDARD_STREAM, line_groups
from ..annotated.jsonl import as_text
from ..annotated.vertical_columns import TAG_COLUMNS, column_name
from ..format import Source
from ..passages import id_key
from .dialect import is_structure, looks_like_tags
from .extras import require
from .records import (
    Record,
    Records,
    choose_text,
    gather_records,
    holds_prose,
    is_prose,
    is_text_name,
)

Row = tuple[int, Sequence[Any]]
"""The line on which a row starts, and its cells."""

_SEPARATORS = "\t;,|"
_SAMPLE_ROWS = 200
_TITLE_ROWS = 20
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")
_log = logging.getLogger("tagchain")


def holds_text(head: str, source: Source) -> bool:
    """Whether the start of a CSV or TSV file shows running text in a column."""
    if any(map(is_structure, head.split("\n", 3)[:3])):
        return False
    source = settle_table(head, source)
    rows = [cells for _, cells in _sample(head, source)]
    columns = list(zip_longest(*rows, fillvalue=""))
    for at, titles in enumerate(rows[:_TITLE_ROWS]):
        names = [column_name(title) for title in titles]
        for title, name, column in zip(titles, names, columns, strict=False):
            cells = [cell.strip() for cell in column[at + 1 :] if cell.strip()]
            are_words = 5 * sum(" " in cell for cell in cells) < max(len(cells), 1)
            has_tags = not TAG_COLUMNS.isdisjoint(names)
            if is_text_name(title) and (len(titles) > 1 or not at) and (has_tags or not at):
                return not (are_words and has_tags)
            if name == "form" and are_words and (has_tags or not at):
                return False
    if any(holds_prose(column[len(rows) > 1 :]) for column in columns):
        return True
    if any(
        5 * sum(" " in cell.strip() for cell in cells) > len(cells) > 1 for cells in columns[1:]
    ):
        return True
    # As a vertical file, it would have its ids tagged, or lose its second column to the new tags.
    if len(columns) > 1 and len(rows) > 2 and all(map(str.isdecimal, columns[0][1:])):
        return not any(looks_like_tags(cells) > 0.5 for cells in columns[1:])
    are_tags = (
        looks_like_tags(cells) > 0.5 or 2 * len(set(cells)) < len(cells) for cells in columns[1:]
    )
    return source.separator != "\t" and len(columns) > 1 and not any(are_tags)


def names_text(head: str, source: Source) -> bool:
    """Whether the first line is a header of several columns, one of them named text."""
    rows = _sample(head, settle_table(head, source))
    return len(rows) > 1 and len(rows[0][1]) > 1 and any(map(is_text_name, rows[0][1]))


def settle_table(head: str, source: Source) -> Source:
    """Take the separator that gives a header, or else the most rows of one width."""

    def merit(separator: str) -> tuple[bool, float]:
        rows = [cells for _, cells in _sample(head, replace(source, separator=separator))]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        named = (cells for cells in rows[:_TITLE_ROWS] if _names_text(cells, source))
        has_header = any(len(cells) > 1 for cells in named)
        share = max(widths.values(), default=0) / max(len(rows), 1)
        return has_header, share if share >= 0.5 else 0

    first = head.strip().split("\n", 1)[0].strip('\r" ')
    is_one_column = _names_text([first], source) or (
        is_prose(first) and "\t" not in head and ".tsv" in source.name
    )
    return replace(source, separator="\t" if is_one_column else max(_SEPARATORS, key=merit))


def _sample(head: str, source: Source) -> list[Row]:
    rows: list[Row] = []
    with suppress(InputError):  # the last row may be cut short
        for row in islice(_filled(_delimited_rows([head], source)), _SAMPLE_ROWS):
            rows.append(row)
    return rows


def read_table(pieces: Iterable[str], source: Source) -> Iterator[Records]:
    """Every cell is read as a string, so an id such as 007 stays what it is."""
    return gather_records(_records(_delimited_rows(pieces, source), source), source)


def _delimited_rows(pieces: Iterable[str], source: Source) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    groups = line_groups(pieces, source.name, keep_ends=True)
    lines = enumerate(chain.from_iterable(filter(None, groups)), 1)
    taken: list[tuple[int, str]] = []
    again: deque[tuple[int, str]] = deque()

    def supply() -> Iterator[str]:
        while line := (again.popleft() if again else next(lines, None)):
            taken.append(line)
            yield line[1].lstrip("\ufeff")

    while True:
        try:
            for cells in csv.reader(supply(), delimiter=source.separator or "\t", strict=True):
                yield taken[0][0], cells
                taken.clear()
            return
        except csv.Error as error:
            if source.separator != "\t":
                cure = "put quotation marks round each cell that has one, and double those inside"
                raise source.error(taken[0][0], f"is not valid CSV ({error}); {cure}") from None
        # With tabs, a quotation mark is often simply part of the text.
        yield taken[0][0], taken[0][1].rstrip("\r\n").split("\t")
        again.extendleft(reversed(taken[1:]))
        taken.clear()


def read_xlsx(pieces: Iterable[str], source: Source) -> Iterator[Records]:
    """Every sheet that has a column of text. Any other is named in a message."""
    return gather_records(_workbook_records(source), source)


def _workbook_records(source: Source) -> Iterator[Record]:
    with _binary(source) as file, warnings.catch_warnings(action="ignore"):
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
    rows = [cells for _, cells in islice(_filled(sheet), _SAMPLE_ROWS)]
    if not rows:
        return None
    first, has_header = _table_start(rows, source)
    has_prose = any(map(holds_prose, zip_longest(*rows[first + has_header :])))
    is_named = _names_text(rows[first], source)
    return is_named, is_named or has_prose, has_header


class _Workbook:
    """openpyxl gives either formulas or their results, so a file with formulas is read twice."""

    def __init__(self, file: BinaryIO, source: Source) -> None:
        openpyxl = require("openpyxl", "an .xlsx file")
        self._load = cache(partial(openpyxl.load_workbook, file, read_only=True))
        self._reading = partial(_as_damaged, source, "an Excel workbook")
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
    with _binary(source) as file, _as_damaged(source, "a Parquet file"):
        for batch in parquet.ParquetFile(file).iter_batches(_SAMPLE_ROWS * 5):
            name = name or choose_text(
                batch.to_pydict(), source.text_column, "--text-column", source.name
            )
            for fields in batch.to_pylist():
                number += 1
                yield Record(fields, name, number)


def _binary(source: Source) -> BinaryIO:
    """These formats keep their index at the end, so a pipe is read whole."""
    if source.path == STANDARD_STREAM:
        return io.BytesIO(sys.stdin.buffer.read())
    return Path(source.path).open("rb")


@contextmanager
def _as_damaged(source: Source, kind: str) -> Iterator[None]:
    """The libraries raise errors of many types for a damaged file."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"{source.name} is not {kind} ({error}); save it again") from None


def _records(rows: Iterator[Row], source: Source) -> Iterator[Record]:
    rows = _filled(rows)
    if not (sample := list(islice(rows, _SAMPLE_ROWS))):
        return
    first, has_header = _table_start([cells for _, cells in sample], source)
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
    if source.text_column is None and not is_text_name(text_name):
        _log.info(f"{source.name}: the text is in the column {text_name!r}.")
    for line, cells in chain(body, rows):
        if cells == header:
            continue
        if len(cells) > width and not all(map(_is_blank, cells[width:])):
            if is_delimited:
                cure = f"put quotation marks round each cell that holds {source.separator!r}"
                raise source.error(
                    line, f"has {len(cells)} cells where {width} are expected; {cure}"
                )
            names = _column_names(header, width := len(cells))
        yield Record(dict(zip_longest(names, cells[:width])), text_name, line)


def _table_start(rows: list[Sequence[Any]], source: Source) -> tuple[int, bool]:
    """The first row after any titles, and whether it is a header. In doubt it is kept as data."""
    filled = [sum(not _is_blank(cell) for cell in cells) for cells in rows]
    naming = [at for at, cells in enumerate(rows) if _names_text(cells, source)]
    for at in (at for at in naming if at < _TITLE_ROWS):
        # Rows of data may hold the word "text" too, but then a row as wide stands above them.
        may_be_data = any(_is_number(cell) or is_prose(cell) for cell in rows[at])
        may_be_data = may_be_data or any(rows[other] != rows[at] for other in naming)
        if not (may_be_data and max(filled[:at], default=0) >= filled[at]):
            return at, True
    is_wide = 2 * sum(count > 1 for count in filled) >= len(filled)
    at = next((at for at, count in enumerate(filled[:_TITLE_ROWS]) if is_wide and count > 1), 0)
    return at, _is_header(rows[at], rows[at + 1 :])


def _is_header(titles: Sequence[Any], body: list[Sequence[Any]]) -> bool:
    """Whether a row names an id, stands over numbers, or has no prose over a column of prose."""
    if len(titles) > 1 and _names_id(titles) and not any(map(_names_id, body[:1])):
        return True
    if any(map(_is_number, titles)):
        return False
    columns = list(zip(titles, zip_longest(*body), strict=False))
    if any(2 * sum(map(_is_number, cells)) > len(cells) for _, cells in columns):
        return True
    over_prose = [as_text(title) for title, cells in columns if holds_prose(cells)]
    return bool(columns) and not any(is_prose(t) or t.endswith((".", "!")) for t in over_prose)


def _names_id(cells: Sequence[Any]) -> bool:
    names = (as_text(cell) for cell in cells if not is_prose(cell))
    return id_key(tuple(name for name in names if not re.search(r"\d", name))) is not None


def _names_text(cells: Sequence[Any], source: Source) -> bool:
    if source.text_column is None:
        return any(map(is_text_name, cells))
    return source.text_column.strip().casefold() in (as_text(c).strip().casefold() for c in cells)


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
    return (row for row in rows if not all(map(_is_blank, row[1])))


def _is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _is_number(cell: object) -> bool:
    return cell is not None and _NUMBER.fullmatch(as_text(cell).strip()) is not None
