"""Tables as editors and spreadsheets save them, brought back to cells separated by tabs."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..format import Source

TREETAGGER_NO_LEMMA = frozenset(("<unknown>", "@card@", "@ord@"))

_QUOTED_CELL = re.compile(r'(?<![^\t])"((?:[^"\t]|"")*+)"(?![^\t])')
_STRUCTURE = re.compile(r"<[/!?]?[^\W\d][^\t]*>|<!--[^\t]*-->")
_TAG_START = re.compile(r"[A-Z][A-Z0-9$]|[^\w\s]+$")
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
    for separator, share in ("\t", 0.2), (";", 0.8), (",", 0.8), (" ", 0.8):
        if sum(separator in row for row in rows) > share * len(rows):
            return None if separator == " " else separator
    return "\t"


def looks_like_tags(cells: Sequence[str]) -> float:
    """The share of cells that start as most tags do, with two capitals or a mark."""
    return sum(_TAG_START.match(cell) is not None for cell in cells) / max(len(cells), 1)


def settle_dialect(head: str, source: Source) -> Source:
    lines = first_lines(head)
    cells = [cell for line in lines for cell in line.split("\t") if cell and not cell.isdigit()]
    # A spreadsheet fills empty rows with tabs and never leaves a quotation mark bare.
    exported = any(line and not line.strip("\t") for line in lines)
    exported |= source.format != "conllu" and '""""' in cells
    all_quoted = sum(cell[0] == '"' for cell in cells) > 0.9 * len(cells)
    quoted = all_quoted or (exported and '"' not in cells)
    padded = any(line[-1] in " \t" for line in lines if line and line[0] != "#")
    return replace(source, separator=table_separator(lines), quoted=quoted, padded=padded)


def table_lines(pieces: Iterable[str], source: Source) -> Iterator[tuple[int, str]]:
    """Numbered lines, with tabs between cells and no blanks at the end.

    Blanks that only CoNLL-U comments have are taken to be meant.
    """
    plain = source.separator == "\t" and not source.quoted
    as_written = source.format == "conllu" and not source.padded
    for number, line in source.lines(pieces):
        if as_written and line[:1] == "#":
            yield number, line
        elif number != source.header_line:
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
