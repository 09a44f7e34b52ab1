"""Reading a word a line, in columns, between the structure lines of CWB and Sketch Engine."""

import re
from collections.abc import Iterable, Iterator
from html import unescape

from ..core.sentence import Sentence
from ..defaults import MAX_SENTENCE_WORDS
from .dialect import is_structure, table_lines
from .format import Format, Source
from .limits import too_long
from .vertical_columns import settle_vertical
from .vertical_writer import render_treetagger, render_vertical

_BREAK = re.compile(r"</?(s|p|head|doc|text|div)[\s>]")
_DOCUMENT = re.compile(r"<(doc|text)[\s>]")
_FINAL = frozenset(".!?…؟。！？।") | {"..."}
_CLOSING = frozenset("»”’)]") | {"''"} | _FINAL
_GLUE = "<g/>"


def _parse(pieces: Iterable[str], source: Source) -> Iterator[Sentence]:
    by_punctuation = source.sentence_ends == "punctuation"
    form_at = (source.columns or ("form",)).index("form")
    tabs = len(source.columns or ("form",)) - 1
    rows: list[str] = []
    markup: list[tuple[int, str]] = []
    first = 0
    after_final = False

    def finish() -> Sentence:
        nonlocal rows, markup, after_final
        sentence = _sentence(rows, markup, first, source)
        rows, markup, after_final = [], [], False
        return sentence

    for number, line in table_lines(pieces, source):
        if not line:
            if rows:
                yield finish()
        elif line[0] == "<" and is_structure(line):
            closes = line[1] == "/"
            if rows and not closes and _BREAK.match(line):
                yield finish()
            markup.append((len(rows), line))
            if (rows and closes and _BREAK.match(line)) or len(markup) > MAX_SENTENCE_WORDS:
                yield finish()
        else:
            if line.count("\t") != tabs:
                raise source.error(number, _wrong_width(line, tabs + 1))
            if by_punctuation:
                form = line.split("\t")[form_at]
                if after_final and form not in _CLOSING and markup[-1:] != [(len(rows), _GLUE)]:
                    yield finish()
                after_final = form in _FINAL or (after_final and not form[:1].isalnum())
            if not rows:
                first = number
            rows.append(line)
            if len(rows) > MAX_SENTENCE_WORDS:
                raise too_long(source, first)
    if rows or markup:
        yield finish()


def _wrong_width(line: str, width: int) -> str:
    found = line.count("\t") + 1
    return (
        f"has {found} column{'s' * (found > 1)} where {width} are expected; remove a title or "
        "note, put one tab between columns and _ for a missing value, or see --input-format"
    )


def _sentence(
    rows: list[str], markup: list[tuple[int, str]], line: int, source: Source
) -> Sentence:
    names = source.columns or ("form",)
    table = "\t".join(rows)
    cells = table.split("\t") if rows else []
    if " " in table:
        cells = [cell.strip(" ") for cell in cells]
    if source.format == "treetagger" and "&" in table:
        cells = list(map(unescape, cells))
    columns = {name: cells[at :: len(names)] for at, name in enumerate(names)}
    forms = columns.pop("form")
    if not all(forms):
        row = forms.index("")
        line += row + sum(0 < before <= row for before, _ in markup)
        raise source.error(line, "has no word; write one, or remove the line")
    if not all(cells):
        columns = {name: [cell or "_" for cell in column] for name, column in columns.items()}
    starts_document = any(_DOCUMENT.match(tag) for _, tag in markup)
    return Sentence(forms, columns, line=line, markup=markup, starts_document=starts_document)


_BOUNDARY = r"[^>\s]\r?\n(</[sp]>)?\r?\n"
VERTICAL = Format(_parse, render_vertical, settle=settle_vertical, boundary=_BOUNDARY)
TREETAGGER = Format(_parse, render_treetagger, settle=settle_vertical, boundary=_BOUNDARY)
