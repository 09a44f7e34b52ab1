"""The one reader of delimited tables, as editors and spreadsheets save them.

settle_dialect   finds the separator and the quoting from the start of a file
table_rows       the cells of each row, for tables of texts, lexicons and dictionaries
table_lines      the same rows with tabs between their cells, for corpora
"""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, pairwise
from typing import Any

from ...defaults import MAX_LINE_CHARACTERS
from ...errors import InputError
from ...files import line_groups
from ..source import Source
from .columns import TITLE_ROWS, Rows, is_blank, is_prose, is_text_title, names_id, names_text

Row = tuple[int, Sequence[Any]]
"""The line on which a row starts, and its cells."""

TREETAGGER_NO_LEMMA = frozenset(("<unknown>", "@card@", "@ord@"))
SAMPLE_ROWS = 200

_QUOTED_CELL = re.compile(r'(?<![^\t,;|\r\n])"(?:[^"]|"")*+(?:"(?![^\t,;|\r\n])|\Z)')
_STRUCTURE = re.compile(r"<[/!?]?[^\W\d][^\t]*>|<!--[^\t]*-->")
# Before a space, or in a number such as 1,000, the mark belongs to a text, unless it follows an id.
_BETWEEN_TEXTS = r"^\d+[{0}]|[{0}](?! |$|(?<=\d,)\d\d\d\b)"
_SAMPLE_LINES = 1000


def is_structure(line: str) -> bool:
    """Whether a line is an XML tag. One with a tab is a word, whatever it looks like."""
    return _STRUCTURE.fullmatch(line) is not None


def first_lines(head: str) -> list[str]:
    return re.split(r"\r\n?|\n", head, maxsplit=_SAMPLE_LINES)[:_SAMPLE_LINES]


def settle_dialect(head: str, source: Source) -> Source:
    """The source with the separator, quoting and padding that the start of its text shows."""
    lines = first_lines(head)
    cells = [cell for line in lines for cell in line.split("\t") if cell and not cell.isdigit()]
    # A spreadsheet fills empty rows with tabs and never leaves a quotation mark bare.
    exported = any(line and not line.strip("\t") for line in lines)
    exported |= source.format != "conllu" and '""""' in cells
    all_quoted = sum(cell[0] == '"' for cell in cells) > 0.9 * len(cells)
    quoted = source.format == "table" or all_quoted or (exported and '"' not in cells)
    padded = any(line[-1] in " \t" for line in lines if line and line[0] != "#")
    return replace(source, separator=_separator(head, source), quoted=quoted, padded=padded)


def _separator(head: str, source: Source) -> str | None:
    """The one that gives a header, or else the most rows of one width. None stands for spaces."""
    of_texts = source.format == "table"
    if of_texts:
        head = _QUOTED_CELL.sub(lambda cell: re.sub(r'[\t,;|\r\n"]', "", cell[0]), head)
    rows = [row for line in first_lines(head) if (row := line.strip()) and not is_structure(row)]
    rows = [row for row in rows if row[0] != "#"] or rows
    for at, row in enumerate(rows[:TITLE_ROWS] if of_texts else ()):
        for separator in "\t;,|":
            cells = row.split(separator)
            if (cells[1:] or not at) and names_text(cells, source):
                return separator
            if cells[1:] and (names_id(cells[:1]) or any(map(is_text_title, cells))) and not at:
                return separator
    if sum("\t" in row for row in rows) > 0.2 * len(rows) or not rows:
        return "\t"
    if of_texts and ".tsv" in source.name and is_prose(rows[0]):
        return "\t"
    merits = {}
    for separator in ";,|" if of_texts else ";,":
        mark = re.compile(_BETWEEN_TEXTS.format(separator) if of_texts else separator)
        widths = Counter(filter(None, (len(mark.findall(row)) for row in rows)))
        if widths.total() > (0.49 if of_texts else 0.8) * len(rows):
            merits[separator] = max(widths.values())
    if merits:
        return max(merits, key=merits.__getitem__)
    return None if not of_texts and sum(" " in row for row in rows) > 0.8 * len(rows) else "\t"


def table_rows(pieces: Iterable[str], source: Source) -> Iterator[Row]:
    """The cells of each row, as strings. Raises InputError for quotation marks out of place.

    Only a table of texts may have a line break in a cell: in a corpus, `"` is often a word.
    """
    if source.separator is None or (source.separator == "\t" and not source.quoted):
        for number, line in source.lines(pieces):
            line = line.strip(" \ufeff")
            is_whole = source.separator or _is_kept_whole(line, source)
            yield number, line.split("\t") if is_whole else re.split("[ \t]+", line)
        return
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    groups = line_groups(pieces, source.name, source.first_line, keep_ends=True)
    lines = enumerate(chain.from_iterable(filter(None, groups)), source.first_line)
    taken: list[tuple[int, str]] = []
    again: deque[tuple[int, str]] = deque()
    of_texts = source.format == "table"

    def supply() -> Iterator[str]:
        while (of_texts or not taken) and (line := again.popleft() if again else next(lines, None)):
            taken.append(line)
            text = line[1].lstrip("\ufeff")
            if not of_texts:
                text = text.rstrip("\r\n").strip(" ")
                if source.separator != "\t" and _is_kept_whole(text, source):
                    text = '"' + text.replace('"', '""') + '"'
            yield text

    while True:
        try:
            for cells in csv.reader(supply(), delimiter=source.separator, strict=True):
                if len(taken) > 1 and _are_rows([line for _, line in taken], len(cells), source):
                    raise csv.Error("a quotation mark is closed only in a later row")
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


def _are_rows(lines: list[str], width: int, source: Source) -> bool:
    """Whether the lines that quotation marks make into one row are each a row of their own."""
    rows = [line.split(source.separator) for line in lines if line.strip()]
    if width < 2 or any(len(cells) < width for cells in rows):
        return False
    if source.separator == "\t":
        return True
    # Prose has commas on most lines, so there the ids must run on as well.
    ids = [re.fullmatch(r"(\D{0,9})(\d{1,18})", cells[0]) for cells in rows]
    return all(a and b and (a[1], int(a[2]) + 1) == (b[1], int(b[2])) for a, b in pairwise(ids))


def _is_kept_whole(line: str, source: Source) -> bool:
    return is_structure(line) or (source.format == "conllu" and line.startswith("#"))


def filled_rows(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows that hold something."""
    return (row for row in rows if not all(map(is_blank, row[1])))


def sample_of(rows: Iterable[Row]) -> Rows:
    """The cells of the first rows that hold something, up to any that cannot be read."""
    sample = []
    with suppress(InputError):  # the last row of a file's start may be cut short
        for _, cells in islice(filled_rows(rows), SAMPLE_ROWS):
            sample.append(cells)
    return sample


def sample_rows(head: str, source: Source) -> Rows:
    """The same for the start of a text."""
    return sample_of(table_rows([head], source))


def table_lines(pieces: Iterable[str], source: Source) -> Iterator[tuple[int, str]]:
    """Numbered lines, with tabs between cells and no blanks at the end.

    Blanks that only CoNLL-U comments have are taken to be meant.
    """
    lines = source.lines(pieces)
    if source.separator != "\t" or source.quoted:
        lines = ((number, "\t".join(cells)) for number, cells in table_rows(pieces, source))
    as_written = source.format == "conllu" and not source.padded
    for number, line in lines:
        if as_written and line[:1] == "#":
            yield number, line
        elif number != source.header_line:
            # A byte-order mark is left in the middle when files are joined end to end.
            yield number, line.rstrip(" \t").lstrip(" \ufeff")
