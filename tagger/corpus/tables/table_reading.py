"""Tables in CSV, TSV, XLSX and Parquet, which have a text on each row, or else a word.

read_table, read_xlsx, read_parquet   give the texts
word_rows, as_vertical                give the words, as the lines of a vertical file
"""

import logging
import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest
from typing import Any

from ...core.sentence import EXTRA_COLUMNS, FIELDS
from ...errors import InputError
from ..binary import as_damaged, open_binary, require
from ..source import Source
from .columns import (
    TAG_COLUMNS,
    Rows,
    column_name,
    holds_prose,
    holds_text,
    is_blank,
    names_text,
    table_start,
    text_candidates,
    word_header,
)
from .dialect import SAMPLE_ROWS, Row, sample_rows, settle_dialect, table_rows
from .records import Record, Records, read_texts
from .table_writing import unguarded
from .values import as_text
from .workbook import Worksheet, read_worksheets

_BLOCK_ROWS = 2000
_NOT_IN_A_CELL = re.compile("[\0\t\r\n]")
_log = logging.getLogger("tagchain")
settle_table = settle_dialect


def read_table(pieces: Iterable[str], source: Source) -> Iterator[Records]:
    """Every cell is read as a string, so an id such as 007 stays what it is."""
    return read_texts(_records(table_rows(pieces, source), source), source)


def read_xlsx(pieces: Iterable[str], source: Source) -> Iterator[Records]:
    """Every sheet that has a column of text. Any other is named in a message."""
    _announce_hidden(sheets := read_worksheets(source))
    sheets = [sheet for sheet in sheets if _sample(sheet.rows())]
    faults = {sheet.title: _why_no_texts(sheet, source) for sheet in sheets}
    if source.sheet or all(faults.values()):
        faults = {}
    chosen, number = [sheet for sheet in sheets if not faults.get(sheet.title)], 1
    for sheet in sheets:
        own = replace(source, name=sheet.name) if sheets[1:] else source
        if fault := faults.get(sheet.title):
            _log.warning(f"{own.name} is left out, since {fault}; --sheet chooses the sheets.")
            continue
        sheet.announce_hidden(with_rows=True)
        titles = [cell for cells in _sample(sheet.rows()) for cell in cells]
        present = (n for n in own.text_column if names_text(titles, replace(own, text_column=(n,))))
        own = replace(own, text_column=(chosen[1:] and tuple(present)) or own.text_column)
        records = _records(sheet.rows(), own)
        if chosen[1:]:
            records = _with_sheet(records, sheet.title)
        number = yield from read_texts(records, own, number)


def _announce_hidden(sheets: list[Worksheet]) -> None:
    for sheet in sheets:
        if sheet.is_hidden:
            _log.warning(f"{sheet.name} is hidden, and so is left out.")


def _with_sheet(records: Iterable[Record], title: str) -> Iterator[Record]:
    for fields, line, _ in records:
        own = {"input_sheet" if key == "sheet" else key: value for key, value in fields.items()}
        yield Record({"sheet": title} | own, line)


def _why_no_texts(sheet: Worksheet, source: Source) -> str:
    rows = _sample(sheet.rows())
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
        for batch in _parquet_batches(source):
            unused.append(batch)
            with as_damaged(source, "a Parquet file"):
                yield from batch.to_pylist()

    for portion in read_texts((Record(row, n) for n, row in enumerate(rows(), 1)), source):
        table, size = arrow.Table.from_batches(unused), len(portion.records)
        unused[:] = table.slice(size).to_batches()
        yield replace(portion, typed=table.slice(0, size))


def _parquet_batches(source: Source) -> Generator[Any]:
    parquet = require("pyarrow.parquet", "a .parquet file")
    with open_binary(source) as file, as_damaged(source, "a Parquet file"):
        yield from parquet.ParquetFile(file).iter_batches(_BLOCK_ROWS, use_threads=False)


def _records(rows: Iterable[Row], source: Source) -> Iterator[Record]:
    rows = _filled(rows)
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


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if not all(map(is_blank, row[1])))


def _sample(rows: Iterable[Row]) -> Rows:
    return [cells for _, cells in islice(_filled(rows), SAMPLE_ROWS)]


def is_word_table(titles: Sequence[Any]) -> bool:
    """Whether a header is that of the tables that `tag` writes."""
    return {"sentence", "word", "form"} <= set(map(as_text, titles))


def word_table_dialect(head: str, source: Source) -> Source | None:
    """How to read a CSV or TSV file with such a header, or None if it has another."""
    if not re.search(r'word"?[\t,;].*\bform\b', head[:5000]) or source.columns:
        return None
    table = settle_dialect(head, replace(source, format="table", text_column=("form",)))
    return table if any(map(is_word_table, sample_rows(head, table)[:5])) else None


def word_rows(source: Source) -> Iterator[Row] | None:
    """The rows of a workbook or Parquet file that has a word on each. None if it has texts."""
    if source.format == "parquet":
        batches = _parquet_batches(source)
        if (first := next(batches, None)) is None:
            return None
        cells = (
            zip(*(c.to_pylist() for c in b.columns), strict=True) for b in chain([first], batches)
        )
        rows = enumerate(chain([first.schema.names], chain.from_iterable(cells)))
        sample = list(islice(rows, SAMPLE_ROWS))
        return chain(sample, rows) if _holds_words(_sample(sample), source) else None
    sheets = read_worksheets(source)
    chosen = [sheet for sheet in sheets if _holds_words(_sample(sheet.rows()), source)]
    others = [sheet for sheet in sheets if sheet not in chosen and _sample(sheet.rows())]
    if not chosen or not (source.needs_tags or all(_why_no_texts(each, source) for each in others)):
        return None
    _announce_hidden(sheets)
    for sheet in others:
        _log.warning(f"{sheet.name} is left out, since it is no table of words.")
    for sheet in chosen:
        sheet.announce_hidden(with_rows=False)
    # A filter that was left on while tags were corrected must not take words out of sentences.
    return chain.from_iterable(sheet.rows(with_hidden=True) for sheet in chosen)


def _holds_words(rows: Rows, source: Source) -> bool:
    if not rows or source.columns or any(map(is_word_table, rows[:5])):
        return bool(rows)
    if word_header(rows) or (source.needs_tags and not holds_prose(chain.from_iterable(rows))):
        return not holds_text(rows, source)
    return False


def as_vertical(rows: Iterator[Row], source: Source) -> Iterator[str]:
    """The text of a vertical file with a line for each row, and tabs between the cells."""
    start = list(islice(rows, SAMPLE_ROWS))
    place, _ = word_header([cells for _, cells in start]) or (None, [])
    header = [] if place is None else list(start[place][1])
    titles, is_own = list(map(as_text, header)), is_word_table(header)
    if is_own:
        # The input's own columns stand first, and play no part in the annotation.
        for at, title in enumerate(titles[: min(map(titles.index, ("sentence", "form")))]):
            if column_name(title) in ("form", "sentence_id", *TAG_COLUMNS, *FIELDS, *EXTRA_COLUMNS):
                titles[at] = title if title in FIELDS[:4] else f"input_{title}"
        titles[titles.index("word")] = "word_number"
    ranked = [titles.index(name) for name in ("sentence", "rank") if is_own and "rank" in titles]
    is_delimited, lines = source.format == "table", [""] * (place or 0)
    waiting, at_id = 0, titles.index("sentence") if is_own else 0
    last: Sequence[str] = ()
    for line, cells in chain(start[place or 0 :], rows):
        if header and list(cells) == header:
            cells = titles
        elif line == 1 and header and word_header([cells]):
            raise InputError(f"the sheets of {source.name} differ; give them the same header")
        elif not is_delimited or ranked:
            cells = list(map(as_text, cells))
            if ranked and cells[ranked[1] :]:  # each of the n best is a sentence of its own
                cells[ranked[0]] += cells[ranked[1]] and f"-{cells[ranked[1]]}"
        text = "\t".join(cells)
        if text.count("\t") >= len(cells) or "\n" in text or "\r" in text or "\0" in text:
            cells = [_NOT_IN_A_CELL.sub(" ", cell) for cell in cells]
            text = "\t".join(cells)
        if is_delimited and "'" in text:
            text = "\t".join(map(unguarded, cells))
        # In our tables the ids alone part sentences. Empty rows wait, to keep the line numbers.
        if is_own and not text.strip():
            waiting += 1
            continue
        if waiting and cells[at_id : at_id + 1] != last[at_id : at_id + 1]:
            lines, waiting = lines + [""] * waiting, 0
        last = cells
        lines.append(text.rstrip("\t"))
        if len(lines) >= _BLOCK_ROWS:
            yield "\n".join([*lines, ""])
            lines = []
    yield "\n".join([*lines, ""])
