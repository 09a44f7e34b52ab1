"""Tables with a word on each row, such as those that `tag` writes, read as vertical files.

word_table_dialect, word_rows   find such a table in a text file, a workbook or a Parquet file
as_vertical                     turns its rows into the lines of a vertical file
"""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from ...core.sentence import EXTRA_COLUMNS, FIELDS
from ...errors import InputError
from ..source import Source
from .columns import Rows, column_name, holds_prose, holds_text, word_header
from .dialect import SAMPLE_ROWS, Row, sample_of, sample_rows, settle_dialect
from .table_reading import parquet_batches, why_no_texts
from .table_writing import unguarded
from .values import as_text
from .workbook import announce_hidden_sheets, read_worksheets

_PIECE_LINES = 2000
_NOT_IN_A_CELL = re.compile("[\0\t\r\n]")
_RESERVED = ("form", "sentence_id", "tag", *FIELDS, *EXTRA_COLUMNS)
_log = logging.getLogger("tagchain")


def _is_ours(titles: Sequence[Any]) -> bool:
    """Whether a header is that of the tables that `tag` writes."""
    return {"sentence", "word", "form"} <= set(map(as_text, titles))


def word_table_dialect(head: str, source: Source) -> Source | None:
    """How to read a CSV or TSV file with such a header, or None if it has another."""
    if not re.search(r'word"?[\t,;].*\bform\b', head[:5000]) or source.columns:
        return None
    table = settle_dialect(head, replace(source, format="table", text_column=("form",)))
    return table if any(map(_is_ours, sample_rows(head, table)[:5])) else None


def word_rows(source: Source) -> Iterator[Row] | None:
    """The rows of a workbook or Parquet file that has a word on each. None if it has texts."""
    if source.format == "parquet":
        batches = parquet_batches(source)
        if (first := next(batches, None)) is None:
            return None
        cells = (zip(*map(_texts, each.columns), strict=True) for each in chain([first], batches))
        rows = enumerate(chain([first.schema.names], chain.from_iterable(cells)))
        sample = list(islice(rows, SAMPLE_ROWS))
        return chain(sample, rows) if _holds_words(sample_of(sample), source) else None
    sheets = read_worksheets(source)
    chosen = [sheet for sheet in sheets if _holds_words(sample_of(sheet.rows()), source)]
    others = [sheet for sheet in sheets if sheet not in chosen and sample_of(sheet.rows())]
    if not chosen or not (source.needs_tags or all(why_no_texts(each, source) for each in others)):
        return None
    announce_hidden_sheets(sheets)
    for sheet in others:
        _log.warning(f"{sheet.name} is left out, since it is no table of words.")
    for sheet in chosen:
        sheet.announce_hidden(with_rows=False)
    # A filter that was left on while tags were corrected must not take words out of sentences.
    return chain.from_iterable(sheet.rows(with_hidden=True) for sheet in chosen)


def _texts(column: Any) -> list[str]:
    """The cells of an Arrow array as text. Arrow spells the common types much faster."""
    if str(column.type) not in ("string", "large_string", "int32", "int64"):
        return list(map(as_text, column.to_pylist()))
    return list(column.cast("string").fill_null("").to_numpy(zero_copy_only=False))


def _holds_words(rows: Rows, source: Source) -> bool:
    if not rows or source.columns or any(map(_is_ours, rows[:5])):
        return bool(rows)
    if word_header(rows) or (source.needs_tags and not holds_prose(chain.from_iterable(rows))):
        return not holds_text(rows, source)
    return False


def as_vertical(rows: Iterator[Row], source: Source) -> Iterator[str]:
    """The text of a vertical file with a line for each row, and tabs between the cells."""
    start = list(islice(rows, SAMPLE_ROWS))
    found = word_header([cells for _, cells in start])
    place, header = (found[0], list(start[found[0]][1])) if found else (0, [])
    table = _strings(chain(start[place:], rows), header, source)
    if _is_ours(header):
        table = _as_written_by_us(table, list(map(as_text, header)))
    lines = chain([""] * place, (_line(cells, source) for cells in table))
    while piece := list(islice(lines, _PIECE_LINES)):
        yield "\n".join([*piece, ""])


def _strings(rows: Iterable[Row], header: list[Any], source: Source) -> Iterator[list[str]]:
    for line, cells in rows:
        if line == 1 and header and list(cells) != header and word_header([cells]):
            raise InputError(f"the sheets of {source.name} differ; give them the same header")
        if source.format == "xlsx":
            cells = [cell if type(cell) is str else as_text(cell) for cell in cells]
        yield list(cells)


def _as_written_by_us(table: Iterable[list[str]], header: list[str]) -> Iterator[list[str]]:
    """The rows under titles that keep the input's columns apart from the annotation.

    Only a new number or rank starts a sentence, so an empty row is put off until then.
    """
    titles, number = header.copy(), header.index("sentence")
    titles[header.index("word")] = "word_number"
    for at, title in enumerate(titles[: min(number, header.index("form"))]):
        if column_name(title) in _RESERVED and title not in ("lemma", "upos", "xpos", "feats"):
            titles[at] = f"input_{title}"
    rank = header.index("rank") if "rank" in header else len(header)
    last, empty_rows = "", 0
    for cells in table:
        if cells == header:
            yield titles
        elif not "".join(cells).strip():
            empty_rows += 1
        else:
            if len(cells) > max(number, rank) and cells[rank]:
                cells[number] += f"-{cells[rank]}"
            if len(cells) > number and cells[number] != last:
                yield from [[]] * empty_rows
                last, empty_rows = cells[number], 0
            yield cells


def _line(cells: list[str], source: Source) -> str:
    text = "\t".join(cells)
    if "'" in text and source.format == "table":
        text = "\t".join(cells := list(map(unguarded, cells)))
    if text.count("\t") >= len(cells) or "\n" in text or "\r" in text or "\0" in text:
        text = "\t".join(_NOT_IN_A_CELL.sub(" ", cell) for cell in cells)
    return text.rstrip("\t")
