"""Tables that keep their raw values: formatted for reading, exact in CSV."""

import csv
import io
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

MISSING = "–"
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


class Column(NamedTuple):
    """A column with a `show` function holds numbers. One without holds text."""

    title: str
    show: Callable[[Any], str] | None = None


class Table(NamedTuple):
    name: str  # of its CSV file, less the extension
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[object]]

    def shown_rows(self) -> list[list[str]]:
        shows = [column.show or str for column in self.columns]
        return [
            [MISSING if cell is None else show(cell) for show, cell in zip(shows, row, strict=True)]
            for row in self.rows
        ]

    def csv(self) -> bytes:
        """Raw values, with the byte-order mark by which spreadsheets know UTF-8."""
        text = io.StringIO()
        titles = [column.title for column in self.columns]
        # Quoting all text keeps it in one cell even where the separator is taken to be ";".
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows([_inert(cell) for cell in row] for row in (titles, *self.rows))
        return text.getvalue().encode("utf-8-sig", "replace")


def _inert(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets the quote that makes it text."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
