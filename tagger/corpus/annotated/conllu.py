"""Reading CoNLL-U (https://universaldependencies.org/format.html)."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from ...core.sentence import EMPTY, FIELDS, Multiword, Sentence
from ...defaults import MAX_SENTENCE_WORDS
from ..format import Format, Source
from ..limits import too_long
from ..tables.dialect import first_lines, settle_dialect, table_lines
from .conllu_writer import render, with_item, word_ids

if TYPE_CHECKING:
    from ..passages import Excerpt

_WIDTH = 2 + len(FIELDS)
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")
_HEADER = re.compile(r'"?id"?[\t ,;]+"?form\b', re.IGNORECASE)
_TEXT = re.compile(r"#\s*text\s*=\s*(.*)")
_GLOBAL_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")
_STANDARD = ("ID", "FORM", *map(str.upper, FIELDS))
_NEW_DOCUMENT = ("# newdoc", "#newdoc")


def _settle(head: str, source: Source) -> Source:
    numbered = enumerate(first_lines(head)[:5], 1)
    header = next((number for number, line in numbered if _HEADER.match(line)), 0)
    declared = _GLOBAL_COLUMNS.match(head.lstrip())
    columns = tuple(declared[1].split()) if declared else _STANDARD
    if "FORM" not in columns:
        raise source.error(1, "global.columns has no FORM; name the column of the words so")
    others = None if columns == _STANDARD else columns
    return replace(settle_dialect(head, source), header_line=header, columns=others)


def _in_standard_order(
    lines: Iterable[tuple[int, str]], source: Source
) -> Iterator[tuple[int, str]]:
    """The lines of CoNLL-U Plus as those of CoNLL-U. A further column becomes an item of MISC."""
    names, position = source.columns or _STANDARD, 0
    for number, line in lines:
        position = position if line else 0
        cells = line.split("\t")
        if _GLOBAL_COLUMNS.match(line):
            continue
        if line and (line[0] != "#" or (names[0] != "ID" and len(cells) == len(names) > 1)):
            if len(cells) != len(names):
                problem = f"has {len(cells)} fields where global.columns names {len(names)}"
                raise source.error(number, problem)
            position += 1
            row = {"ID": str(position), "MISC": EMPTY} | dict(zip(names, cells, strict=True))
            for name in (name for name in names if name not in _STANDARD):
                row["MISC"] = with_item(row["MISC"], name, row[name])
            line = "\t".join([row.get(name, EMPTY) for name in _STANDARD])
        yield number, line


def _parse(pieces: Iterable[str], source: Source) -> Iterator[Sentence]:
    comments: list[str] = []
    rows: list[str] = []
    number = 0
    lines = table_lines(pieces, source)
    for number, line in _in_standard_order(lines, source) if source.columns else lines:
        if not line:
            if rows:
                yield _sentence(comments, rows, number - len(rows), source)
                comments, rows = [], []
        elif rows or line[0] != "#":
            rows.append(line)
            if len(rows) > 2 * MAX_SENTENCE_WORDS:
                _sentence(comments, rows, number + 1 - len(rows), source)
                raise too_long(source, number + 1 - len(rows))
        else:
            comments.append(line)
    if rows:
        yield _sentence(comments, rows, number + 1 - len(rows), source)
    elif comments:
        yield Sentence([], comments=comments)


def _sentence(comments: list[str], rows: list[str], line: int, source: Source) -> Sentence:
    sentence = Sentence([], line=line, comments=comments)
    cells = "\t".join(rows).split("\t")
    if len(cells) != _WIDTH * len(rows) or cells[::_WIDTH] != word_ids(len(rows)) or not all(cells):
        cells = _word_cells(rows, sentence, source)
    sentence.forms = cells[1::_WIDTH]
    sentence.columns = {name: cells[at::_WIDTH] for at, name in enumerate(FIELDS, 2)}
    for comment in comments:
        if text := _TEXT.match(comment):
            sentence.text = text[1]
        elif comment.startswith(_NEW_DOCUMENT):
            sentence.starts_document = True
        elif comment.startswith("# newpar"):
            sentence.starts_paragraph = True
    return sentence


def _word_cells(rows: list[str], sentence: Sentence, source: Source) -> list[str]:
    """Check each row, give the sentence its ranges and empty nodes, and return the rest."""
    cells: list[str] = []
    words = covered = 0
    for line, row in enumerate(rows, sentence.line):
        fields = row.split("\t")
        if len(fields) != _WIDTH or not all(fields):
            raise source.error(line, _fault(fields))
        if fields[0] == str(words + 1):
            cells += fields
            words += 1
        elif _EMPTY_NODE.fullmatch(fields[0]):
            sentence.empty_nodes.append((words, row))
        elif span := _RANGE.fullmatch(fields[0]):
            if not covered < int(span[1]) == words + 1 <= int(span[2]):
                raise source.error(line, f"the range {span[0]} does not cover the next words")
            covered = int(span[2])
            sentence.multiwords.append(Multiword(words, covered, fields[1]))
            sentence.range_fields[words] = fields[2:]
        else:
            cure = "; put a blank line between sentences" if fields[0] == "1" else ""
            raise source.error(line, f"has ID {fields[0][:20]!r} where {words + 1} is due{cure}")
    if covered > words or not words:
        raise source.error(line, f"the sentence ends before word {words + 1}; is it cut short?")
    return cells


def _fault(fields: list[str]) -> str:
    if fields[0].startswith("#"):
        return "has a comment inside a sentence; put a blank line before it"
    if len(fields) == _WIDTH:
        name = ("id", "form", *FIELDS)[fields.index("")].upper()
        return f"has an empty {name} field; write _ where there is no value"
    return (
        f"has {len(fields)} field{'s' * (len(fields) > 1)} where CoNLL-U has {_WIDTH}, separated "
        "by tabs; mend the line, or name another format with --input-format"
    )


def _render_text(excerpt: "Excerpt", numbers: Iterable[str]) -> list[bytes]:
    from .conllu_columns import render_text

    return render_text(excerpt, numbers)


CONLLU = Format(
    _parse, render, render_text=_render_text, settle=_settle, boundary=r"\n[0-9][^\n]*\n[ \t]*\r?\n"
)
