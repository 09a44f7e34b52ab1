"""Writing an XLSX workbook of one sheet. No cell is ever a formula.

XlsxWriter makes the workbook and its styles. Handing it each cell would take fifty times as long
as tagging does, so the rows are gathered from columns, and take the place of its sheet's data.
"""

import math
import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from html import escape
from io import BytesIO
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from ...errors import InputError
from .values import as_text

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELLS = 40_000_000
"""More might need the extension of ZIP for large files, which some spreadsheets do not read."""
MAX_CELL_CHARACTERS = 32_767
LARGEST_EXACT = 10**15
"""A spreadsheet keeps fifteen digits of a number."""

_DAY_ZERO, _FIRST_DAY = datetime(1899, 12, 30), datetime(1900, 3, 1)
# The format spells what XML cannot hold as _x001B_, so text that looks like that is escaped too.
_TO_ESCAPE = re.compile(r"[\0-\b\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_SHEET, _STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"


class Sheet:
    """Spells cells, and writes rows that are made of them: `<row>`, cells, `</row>`."""

    def __init__(self) -> None:
        self._strings: dict[str, int] = {}

    def cell(self, value: object) -> str:
        """The XML of a cell. Raises InputError for a text that is too long."""
        if value is None or value == "":
            return "<c/>"
        if isinstance(value, bool):
            return f'<c t="b"><v>{value:d}</v></c>'
        if isinstance(value, int | float) and abs(value) < LARGEST_EXACT and math.isfinite(value):
            return f"<c><v>{value}</v></c>"
        if isinstance(value, date) and not getattr(value, "tzinfo", None):
            moment = value if isinstance(value, datetime) else datetime.combine(value, time())
            if moment >= _FIRST_DAY:
                style, days = 1 + (moment.time() != time()), (moment - _DAY_ZERO) / timedelta(1)
                return f'<c s="{style}"><v>{days}</v></c>'
        if len(text := as_text(value)) > MAX_CELL_CHARACTERS:
            raise InputError(
                f"a cell of a worksheet holds {MAX_CELL_CHARACTERS:,} characters at most, and the "
                f"one that starts {text[:20]!r} has more; write .csv or .parquet instead"
            )
        return f'<c t="s"><v>{self._strings.setdefault(text, len(self._strings))}</v></c>'

    def write(self, file: BinaryIO, rows: Iterable[bytes | memoryview]) -> None:
        """Write the whole workbook."""
        with _frame() as frame, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as package:
            for name in sorted(frame.namelist(), key=_STRINGS.__eq__):
                text = re.sub(rb'<dimension.*?>| count="2" uniqueCount="1"', b"", frame.read(name))
                with package.open(name, "w") as part:
                    if name in (_SHEET, _STRINGS):
                        before, text = re.split(rb"<row .*</row>|<si>.*</si>", text)
                        part.write(before)
                        for data in rows if name == _SHEET else [self._shared_strings()]:
                            part.write(data)
                    part.write(text)

    def _shared_strings(self) -> bytes:
        def item(text: str) -> str:
            text = _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text, False))
            return '<si><t xml:space="preserve">' + text.replace("\r", "&#13;") + "</t></si>"

        return "".join(map(item, self._strings)).encode()


def _frame() -> ZipFile:
    """A workbook whose style 1 shows a date, and style 2 a date and time."""
    import xlsxwriter

    with xlsxwriter.Workbook(data := BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same input, the same bytes
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for row, style in enumerate(("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss")):
            sheet.write_string(row, 0, "date", book.add_format({"num_format": style}))
    return ZipFile(data)
