"""Reading and writing XLSX workbooks. No cell that is written is ever a formula.

calamine reads the cells. It does not tell which are hidden or how they are formatted, so that is
looked up in the sheet's XML.

XlsxWriter makes a workbook and its styles. Handing it each cell would take fifty times as long
as tagging does, so the rows are gathered from columns, and take the place of its sheet's data.
"""

import logging
import math
import re
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from html import escape, unescape
from io import BytesIO
from typing import Any, BinaryIO
from xml.etree import ElementTree
from zipfile import ZIP_DEFLATED, ZipFile

from ...errors import InputError
from ..binary import as_damaged, check_unpacked_size, open_binary
from ..source import Source
from .dialect import Row
from .values import as_float, as_text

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


_HIDDEN = re.compile(rb"""(?:hidden=["'](?:1|true)| (?:width|ht)=["']0["'])""")
_ROW_OR_COLUMNS = re.compile(rb"<(?:\w+:)?(row|col) ([^<>]*)")
_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3})\d+"[^<>/]*>(?!</)')
_FORMULA = (
    rb'<c r="([A-Z]+)(\d+)"(?![^<>]*"str")[^<>]*><f[^<>]*>([^<]+)</f>(?:<v ?/>|<v>%b</v>)?</c>'
)
_log = logging.getLogger("tagchain")


def read_worksheets(source: Source) -> list["Worksheet"]:
    """The sheets that the source names, or else those that are not hidden.

    Raises InputError for a damaged workbook, one past a limit, and a name that no sheet has.
    """
    from python_calamine import CalamineWorkbook

    with open_binary(source) as file, as_damaged(source, "an Excel workbook"), ZipFile(file) as zip:
        check_unpacked_size(source, sum(part.file_size for part in zip.infolist()))
        links = ElementTree.fromstring(zip.read("xl/_rels/workbook.xml.rels"))
        targets = {link.get("Id"): link.get("Target", "") for link in links}
        index = zip.read("xl/workbook.xml")
        entries = {
            e.attrib["name"]: e for e in ElementTree.fromstring(index).iterfind(".//{*}sheet")
        }
        if unknown := set(source.sheet) - entries.keys():
            names = ", ".join(map(repr, entries))
            raise InputError(f"{source.name} has no sheet {min(unknown)!r}; --sheet takes {names}")
        file.seek(0)
        book, sheets = CalamineWorkbook.from_filelike(file), []
        # Libraries that compute no formula save 0 as its result, and ask for it to be computed.
        formula = re.compile(_FORMULA % (b"0?" if b"fullCalcOnLoad" in index else b""))
        for title, entry in entries.items():
            if source.sheet and title not in source.sheet:
                continue
            target = next(targets[id] for key, id in entry.items() if key.endswith("}id"))
            xml = zip.read(target[1:] if target[0] == "/" else f"xl/{target}")
            sheet = Worksheet(title, f"{source.name}, sheet {title}")
            sheet.is_hidden = not source.sheet and entry.get("state", "visible") != "visible"
            if not sheet.is_hidden:
                sheet.load(book, xml, formula, _padded_styles(zip))
            sheets.append(sheet)
    return sheets


def announce_hidden_sheets(sheets: list["Worksheet"]) -> None:
    """Warn of each sheet that is left out because it is hidden."""
    for sheet in sheets:
        if sheet.is_hidden:
            _log.warning(f"{sheet.name} is hidden, and so is left out.")


def _padded_styles(package: ZipFile) -> dict[int, int]:
    """The styles that show the number 7 as 007 or the like, each with its number of digits."""
    if "xl/styles.xml" not in package.namelist():
        return {}
    styles = ElementTree.fromstring(package.read("xl/styles.xml"))
    codes = {e.get("numFmtId"): e.get("formatCode", "") for e in styles.iterfind(".//{*}numFmt")}
    used = (codes.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/*"))
    return {number: len(code) for number, code in enumerate(used) if re.fullmatch("00+", code)}


def _column_number(letters: bytes) -> int:
    """From 0 for A."""
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1


class Worksheet:
    """The cells of one sheet, as a spreadsheet shows them. `name` is for messages."""

    def __init__(self, title: str, name: str) -> None:
        self.title, self.name, self.is_hidden = title, name, False
        self._cells: list[list[Any]] = []
        self._hidden_rows: set[int] = set()
        self._hidden_columns: set[int] = set()

    def load(
        self, book: Any, xml: bytes, formula: re.Pattern[bytes], padded: dict[int, int]
    ) -> None:
        """Take the cells from calamine's `book`, and the rest from the sheet's XML."""
        width = max(map(_column_number, set(_FAR_COLUMN.findall(xml))), default=25) + 1
        last = xml.rfind(b' r="', 0, max(xml.rfind(b"v>"), xml.rfind(b"is>"), 0))
        if width * int(re.sub(rb"\D", b"", xml[last : last + 15].split(b'" ')[0]) or 0) > MAX_CELLS:
            cure = "delete any stray cells far below or beside the table"
            raise InputError(f"{self.name} spans more than {MAX_CELLS:,} cells; {cure}")
        sheet = book.get_sheet_by_name(self.title, load_merged_cells=False)
        self._cells = cells = sheet.to_python(False, preserve_errors=True, empty_as_none=True)
        for letters, row, text in formula.findall(xml) if b"</f>" in xml else ():
            cells += ([] for _ in range(len(cells), min(int(row), MAX_ROWS)))
            found, column = cells[int(row) - 1], _column_number(letters)
            found += [None] * (column + 1 - len(found))
            found[column] = f"={unescape(text.decode())}"
        for style, digits in padded.items():
            for letters, row in re.findall(rb' r="([A-Z]+)(\d+)" s="%d"[^<>/]*><v>' % style, xml):
                found, column = cells[int(row) - 1], _column_number(letters)
                if type(number := _shown(found[column])) is int:
                    found[column] = str(number).zfill(digits)
        may_hide = b"hidden=" in xml or b'width="0"' in xml or b' ht="0"' in xml
        for kind, text in _ROW_OR_COLUMNS.findall(xml) if may_hide else ():
            if _HIDDEN.search(b" " + text):
                numbers = dict(re.findall(rb"""(\w+)=["'](\d+)""", text))
                if kind == b"row":
                    self._hidden_rows.add(int(numbers[b"r"]))
                else:
                    first, end = int(numbers[b"min"]) - 1, min(int(numbers[b"max"]), MAX_COLUMNS)
                    self._hidden_columns.update(range(first, end))

    def rows(self, with_hidden: bool = False) -> Iterator[Row]:
        """The rows after their numbers, without the hidden columns and by default hidden rows."""
        width = max(map(len, self._cells), default=0)
        for number, cells in enumerate(self._cells, 1):
            if with_hidden or number not in self._hidden_rows:
                cells = [c if c is None or type(c) is str else _shown(c) for c in cells]
                cells += [None] * (width - len(cells))
                if self._hidden_columns:
                    cells = [c for at, c in enumerate(cells) if at not in self._hidden_columns]
                yield number, cells

    def announce_hidden(self, with_rows: bool) -> None:
        """Warn of what is hidden and holds something. A column is named by its first cell."""
        hidden = []
        for at in sorted(self._hidden_columns):
            cells = (row[at] for row in self._cells if at < len(row))
            if at < len(self._cells[0]) and (title := next(filter(None, cells), None)):
                hidden.append(f"the column {as_text(title)[:40]!r}")
        rows = [n for n in sorted(self._hidden_rows) if any(map(any, self._cells[n - 1 : n]))]
        if with_rows and rows:
            hidden.append(f"{len(rows):,} of the rows, from row {rows[0]} on")
        if hidden:
            _log.warning(f"{self.name}: what is hidden is left out: {', '.join(hidden)}.")


def _shown(value: Any) -> object:
    if type(value) is float:
        return int(value) if value.is_integer() and abs(value) < LARGEST_EXACT else value
    if type(value) is date:
        return datetime.combine(value, time())
    return getattr(value, "value", value)  # that of an error, such as #N/A


class SheetWriter:
    """Spells cells, and writes rows that are made of them: `<row>`, cells, `</row>`."""

    def __init__(self) -> None:
        self._strings: dict[str, int] = {}

    def cell(self, value: object) -> str:
        """The XML of a cell. Raises InputError for a text that is too long."""
        if type(value) is str and 0 < len(value) <= MAX_CELL_CHARACTERS:
            return f'<c t="s"><v>{self._strings.setdefault(value, len(self._strings))}</v></c>'
        if value is None or value == "":
            return "<c/>"
        if isinstance(value := as_float(value), bool):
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
        return self.cell(text)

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
        def escaped(text: str) -> str:
            text = _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text, False))
            return text.replace("\r", "&#13;")

        texts = (text if text.isalnum() else escaped(text) for text in self._strings)
        return "".join([f'<si><t xml:space="preserve">{text}</t></si>' for text in texts]).encode()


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
