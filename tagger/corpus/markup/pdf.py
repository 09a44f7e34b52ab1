"""Reading the text layer of a PDF with pdfminer, which groups its lines into paragraphs."""

import logging
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, tee
from statistics import median_high
from typing import Any, NamedTuple

from ...errors import InputError
from ..binary import as_damaged, open_binary, require
from ..format import Format
from ..passages import PARAGRAPH_BREAK
from ..raw import read_raw
from ..source import Source
from .stretch import TracedPassages, untraced

_PAGE_END = "\f"
_MARGIN = 0.12  # of a page's height, at the top and at the bottom
_PAGE_NUMBER = re.compile(r"\W*(?:\d+(?:\W+\d+)?|[ivxlc]+)\W*")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\f": " "})
_BULLET = re.compile(r"(?m)^[•◦▪\uf000-\uf0ff]\s*")
_NO_CHARACTER = re.compile(r"\(cid:\d+\)|[\x00-\x08]")
_log = logging.getLogger("tagchain")


class _Line(NamedTuple):
    text: str
    size: int  # of its type
    height: int  # on the page, if it is in the top or bottom margin

    @property
    def pattern(self) -> tuple[str, int]:
        """What a running head has in common with those of other pages."""
        return re.sub(r"\d+", "", self.text).strip(), self.height


_Page = list[list[_Line]]
"""The lines of each paragraph."""


def read_pdf(pieces: Iterable[str], source: Source) -> Iterator[TracedPassages]:
    """The text without running heads and page numbers. Pages are numbered as lines would be.

    Raises InputError for a file that is damaged, encrypted, or only a picture of its text.
    """
    require("pdfminer", "a PDF", "pdf")
    from pdfminer.pdfdocument import PDFEncryptionError

    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    with open_binary(source) as file, as_damaged(source, "a PDF"):
        try:
            yield from untraced(_joined(_without_heads(_pages(file, source))), _PAGE_END, source)
        except PDFEncryptionError:
            cure = "save a copy of it without its password"
            raise InputError(f"{source.name} is encrypted; {cure}") from None


def _pages(file: Any, source: Source) -> Iterator[_Page]:
    from pdfminer.high_level import extract_pages
    from pdfminer.layout import LAParams

    pictures, has_text = [], False
    for number, page in enumerate(extract_pages(file, laparams=LAParams(all_texts=True)), 1):
        paragraphs = list(_paragraphs(page, page.height))
        has_text = has_text or bool(paragraphs)
        if not paragraphs and len(page):
            pictures.append(number)
        yield paragraphs
    cure = "add a text layer with an OCR program, such as ocrmypdf"
    if not has_text:
        raise InputError(f"{source.name} has no text that can be read, as if scanned; {cure}")
    if pictures:
        pages = f"{len(pictures):,} of its pages, from page {pictures[0]}"
        _log.warning(f"{source.name} has no text on {pages}; if they are scanned, {cure}.")


def _paragraphs(container: Any, height: float) -> Iterator[list[_Line]]:
    from pdfminer.layout import LTFigure, LTTextBox

    for box in container:
        if isinstance(box, LTFigure):
            yield from _paragraphs(box, height)
        elif isinstance(box, LTTextBox):
            lines = []
            for line in box:
                text = _NO_CHARACTER.sub("\ufffd", line.get_text().translate(_LIGATURES))
                is_in_margin = line.y1 < _MARGIN * height or line.y0 > (1 - _MARGIN) * height
                if text.replace("\ufffd", "").strip():
                    place = round(line.y1) if is_in_margin else 0
                    lines.append(_Line(" ".join(text.split()), round(line.height), place))
            if lines:
                yield lines


def _without_heads(pages: Iterator[_Page]) -> Iterator[_Page]:
    """Without the lines of a margin that are a number, or come again within two pages."""
    copies = tee(chain([[], []], pages, [[], []]), 5)
    windows = zip(*(islice(each, n, None) for n, each in enumerate(copies)), strict=False)
    for *before, page, next_page, later_page in windows:
        near = {line.pattern for lines in chain(*before, next_page, later_page) for line in lines}
        heads = {
            line
            for line in chain(*page)
            if line.height and (line.pattern in near or _PAGE_NUMBER.fullmatch(line.text))
        }
        yield [kept for lines in page if (kept := [line for line in lines if line not in heads])]


def _joined(pages: Iterator[_Page]) -> Iterator[str]:
    """Texts that each end a paragraph.

    A page's last paragraph runs on into the next page's first, if their type is of one size. What
    follows it in smaller type is taken for footnotes, and is put after it.
    """
    held, notes, size, breaks = "", list[str](), 0, ""
    for page in pages:
        texts = [_BULLET.sub("\n", "\n".join(line.text for line in lines)) for lines in page]
        sizes = [max(lines, key=lambda line: len(line.text)).size for lines in page]
        usual = median_high([line.size for line in chain(*page)] or [0])
        last = max((n for n, each in enumerate(sizes) if each >= usual), default=len(page))
        for number, text in enumerate(texts[: last + 1]):
            if held and (number or sizes[0] != size):
                yield from (each + PARAGRAPH_BREAK for each in (held, *notes))
                held, notes = "", []
            held += ("\n" if held else "") + breaks + text
            size, breaks = sizes[number], ""
        notes += texts[last + 1 :]
        breaks += _PAGE_END
    yield PARAGRAPH_BREAK.join([held, *notes])


PDF = Format(read_raw, passages=read_pdf)
