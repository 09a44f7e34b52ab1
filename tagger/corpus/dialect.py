"""Tables as editors and spreadsheets save them, brought back to cells separated by tabs."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from tagchain.corpus.format import Source

_QUOTED_CELL = re.compile(r'(?<![^\t])"((?:[^"\t]|"")*+)"(?![^\t])')
_STRUCTURE = re.compile(r"<[/!?]?[^\W\d][^\t]*>|<!--[^\t]*-->")
_SAMPLE_LINES = 1000


def is_structure(line: str) -> bool:
    """Whether a line is an XML tag. One with a tab is a word, whatever it looks like."""
    return _STRUCTURE.fullmatch(line) is not None


def first_lines(head: str) -> list[str]:
    return re.split(r"\r\n?|\n", head, maxsplit=_SAMPLE_LINES)[:_SAMPLE_LINES]


def table_separator(lines: list[str]) -> str | None:
    """The tab, unless nearly every row has another separator. None stands for spaces."""
    rows = [row for line in lines if (row := line.strip()) and not is_structure(row)]
    rows = [row for row in rows if row[0] != "#"] or rows
    if any("\t" in row for row in rows):
        return "\t"
    for separator in (";", ",", " "):
        if sum(separator in row for row in rows) > 0.8 * len(rows):
            return separator.strip() or None
    return "\t"


def settle_dialect(head: str, source: Source) -> Source:
    lines = first_lines(head)
    cells = [cell for line in lines for cell in line.split("\t")]
    # A spreadsheet fills empty rows with tabs and never leaves a quotation mark bare.
    padded = any(line and not line.strip("\t") for line in lines)
    all_quoted = all(cell[0] == '"' for cell in cells if cell and not cell.isdigit())
    quoted = (padded or all_quoted or '""""' in cells) and '"' not in cells
    return replace(source, separator=table_separator(lines), quoted=quoted)


def table_lines(pieces: Iterable[str], source: Source) -> Iterator[tuple[int, str]]:
    """Numbered lines, with tabs between cells and no blanks at the end."""
    plain = source.separator == "\t" and not source.quoted
    for number, line in source.lines(pieces):
        if number != source.header_line:
            # A byte-order mark is left in the middle when files are joined end to end.
            line = line.rstrip(" \t").lstrip(" \ufeff")
            yield number, line if plain else _with_tabs(line, number, source)


def _with_tabs(line: str, number: int, source: Source) -> str:
    if source.separator == "\t":
        return _QUOTED_CELL.sub(lambda cell: cell[1].replace('""', '"'), line).rstrip("\t")
    if is_structure(line) or (source.format == "conllu" and line.startswith("#")):
        return line
    if source.separator is None:
        return re.sub("[ \t]+", "\t", line)
    try:
        cells = next(csv.reader([line], delimiter=source.separator, strict=True), [])
    except csv.Error as error:
        raise source.error(number, f"is not valid CSV ({error}); save it with tabs") from None
    return "\t".join(cells).rstrip(" \t")
