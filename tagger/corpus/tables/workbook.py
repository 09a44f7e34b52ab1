"""Writing an XLSX workbook of one sheet, by column.

openpyxl makes an object for each cell, which takes thirty times as long as the tagging does.
Here a distinct value is spelt once. No cell is ever a formula.
"""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from html import escape
from typing import IO, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from ...errors import InputError
from ..annotated.jsonl import as_text

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELLS = 40_000_000
"""More might need the extension of ZIP for large files, which some spreadsheets do not read."""
MAX_CELL_CHARACTERS = 32_767
LARGEST_EXACT = 10**15
"""A spreadsheet keeps fifteen digits of a number."""

_DAY_ZERO, _FIRST_DAY = datetime(1899, 12, 30), datetime(1900, 3, 1)
# The format spells what XML cannot hold as _x001B_, so text that looks like that is escaped too.
_TO_ESCAPE = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)"
)

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_MEDIA = "application/vnd.openxmlformats-"
_SHEET_MEDIA = f"{_MEDIA}officedocument.spreadsheetml"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_PARTS = {
    "worksheet": "worksheets/sheet1.xml",
    "sharedStrings": "sharedStrings.xml",
    "styles": "styles.xml",
}


def _relationships(targets: dict[str, str]) -> str:
    items = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{items}</Relationships>'


_FIXED_FILES = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    f'<Default Extension="rels" ContentType="{_MEDIA}package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/>'
    + "".join(
        f'<Override PartName="/xl/{name}" ContentType="{_SHEET_MEDIA}.{kind}+xml"/>'
        for kind, name in ({"sheet.main": "workbook.xml"} | _PARTS).items()
    )
    + "</Types>",
    "_rels/.rels": _relationships({"officeDocument": "xl/workbook.xml"}),
    "xl/_rels/workbook.xml.rels": _relationships(_PARTS),
    "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATIONS}">'
    '<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>',
    # Style 1 shows a date, and style 2 a date and time.
    "xl/styles.xml": f"<styleSheet {_MAIN}>"
    '<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
    '<cellXfs count="3">'
    + "".join(
        f'<xf numFmtId="{format}" fontId="0" fillId="0" borderId="0" xfId="0" '
        'applyNumberFormat="1"/>'
        for format in (0, 14, 22)
    )
    + '</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/>'
    "</cellStyles></styleSheet>",
}


class Sheet:
    """Spells cells, and takes rows that are made of them: `<row>`, cells, `</row>`."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.strings: dict[str, int] = {}

    def write(self, rows: Iterable[bytes]) -> None:
        for part in rows:
            self._file.write(part)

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
        return f'<c t="s"><v>{self.strings.setdefault(text, len(self.strings))}</v></c>'


@contextmanager
def open_workbook(file: BinaryIO) -> Iterator[Sheet]:
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as package:
        for name, content in _FIXED_FILES.items():
            with package.open(name, "w") as part:
                part.write(f"{_DECLARATION}{content}".encode())
        with package.open(f"xl/{_PARTS['worksheet']}", "w") as part:
            part.write(f"{_DECLARATION}<worksheet {_MAIN}><sheetData>".encode())
            yield (sheet := Sheet(part))
            part.write(b"</sheetData></worksheet>")
        with package.open(f"xl/{_PARTS['sharedStrings']}", "w") as part:
            items = "".join(map(_shared_string, sheet.strings))
            part.write(f"{_DECLARATION}<sst {_MAIN}>{items}</sst>".encode())


def _shared_string(text: str) -> str:
    text = _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text, quote=False))
    return '<si><t xml:space="preserve">' + text.replace("\r", "&#13;") + "</t></si>"
