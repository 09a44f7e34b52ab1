"""Reading a word a line, in columns, between the structure lines of CWB and Sketch Engine."""

import re
from collections.abc import Iterable, Iterator
from html import unescape

from ...core.sentence import EMPTY, NO_SPACE, Sentence
from ...defaults import MAX_SENTENCE_WORDS
from ..format import Format, Source
from ..limits import too_long
from ..tables.dialect import TREETAGGER_NO_LEMMA, is_structure, table_lines
from .vertical_columns import GLUE, settle_vertical
from .vertical_writer import render_treetagger, render_vertical

_BREAK = re.compile(r"</?(s|p|head|doc|text|div)[\s>]")
_DOCUMENT = re.compile(r"<(doc|text)[\s>]")
_FINAL = frozenset(".!?…؟。！？।") | {"..."}
_CLOSING = frozenset("»”’)]") | {"''"} | _FINAL
# What CWB's `cwb-encode -x` decodes, and numbers. `&region` in an address is none of these.
_REFERENCE = re.compile(r"&(?:amp|lt|gt|quot|apos|#[0-9]{2,7}|#x[0-9a-fA-F]{2,6});")
_SPECIAL = re.compile("[&<>]")


def _parse(pieces: Iterable[str], source: Source) -> Iterator[Sentence]:
    by_punctuation = source.sentence_ends == "punctuation"
    form_at = (source.columns or ("form",)).index("form")
    id_at = {name: at for at, name in enumerate(source.columns or ())}.get("sentence_id")
    sentence_id = ""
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
        if not line or line == source.header:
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
            if id_at is not None:
                # The id may be on a sentence's first row alone. Empty last cells were cut off.
                line += "\t" * max(tabs - line.count("\t"), 0)
                cells = line.split("\t")
                if not "".join(cells[min(id_at, form_at) :]).strip():
                    continue  # in the table that we write, a row that had no text
                if (given := cells[id_at].strip()) and given != sentence_id and rows:
                    yield finish()
                sentence_id = given or sentence_id
            if line.count("\t") != tabs:
                raise source.error(number, _wrong_width(line, tabs + 1))
            if by_punctuation:
                form = line.split("\t")[form_at]
                if after_final and form not in _CLOSING and markup[-1:] != [(len(rows), GLUE)]:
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
    spellings = None
    if (source.markup or source.format == "treetagger") and _SPECIAL.search(table):
        written, cells = cells, [_REFERENCE.sub(_character, cell) for cell in cells]
        pairs = zip(cells, written, strict=True)
        spellings = {cell: spelt for cell, spelt in pairs if _SPECIAL.search(spelt)}
    columns = {name: cells[at :: len(names)] for at, name in enumerate(names)}
    forms = columns.pop("form")
    if not all(forms):
        row = forms.index("")
        line += row + sum(0 < before <= row for before, _ in markup)
        raise source.error(line, "has no word; write one, or remove the line")
    if not all(cells):
        columns = {name: [cell or "_" for cell in column] for name, column in columns.items()}
    if "lemma" in columns and not TREETAGGER_NO_LEMMA.isdisjoint(lemmas := columns["lemma"]):
        columns["lemma"] = [EMPTY if lemma in TREETAGGER_NO_LEMMA else lemma for lemma in lemmas]
    if glued := {before - 1 for before, tag in markup if tag == GLUE}:
        columns.setdefault("misc", [NO_SPACE if at in glued else EMPTY for at in range(len(forms))])
    sentence = Sentence(forms, columns, line=line, markup=markup, spellings=spellings)
    sentence.starts_document = any(_DOCUMENT.match(tag) for _, tag in markup)
    return sentence


def _character(reference: re.Match[str]) -> str:
    character = unescape(reference[0])
    return character if character.isprintable() and character.strip() else reference[0]


_BOUNDARY = r"[^>\s]\r?\n(</[sp]>)?\r?\n"
VERTICAL = Format(_parse, render_vertical, settle=settle_vertical, boundary=_BOUNDARY)
TREETAGGER = Format(_parse, render_treetagger, settle=settle_vertical, boundary=_BOUNDARY)
