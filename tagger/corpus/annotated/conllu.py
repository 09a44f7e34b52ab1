"""Reading CoNLL-U (https://universaldependencies.org/format.html)."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tagchain.fst.arrays import Ints, Longs, offsets_of

from ...core.batch import Batch
from ...core.columns import Slices, gather
from ...core.placement import Document, Insertions, Multiwords, Placement
from ...core.sentence import EMPTY, FIELDS
from ..format import Format
from ..source import Source
from ..tables.dialect import first_lines, settle_dialect, table_lines
from .conllu_writer import with_item, write
from .lines import Lines, Table, line_reader

_BULK = 8
_WIDTH = 2 + len(FIELDS)
_ID = re.compile(r"([1-9][0-9]{0,8})|([0-9]{1,9})-([0-9]{1,9})|([0-9]+\.[0-9]+)")
_WORD, _RANGE, _EMPTY_NODE, _NO_ID = range(4)
_HEADER = re.compile(r'"?id"?[\t ,;]+"?form\b', re.IGNORECASE)
_TEXT = re.compile(r"(?m)^#[^\S\n]*text[^\S\n]*=[^\S\n]*(.*)")
_GLOBAL_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")
_STANDARD = ("ID", "FORM", *map(str.upper, FIELDS))
_NEW_DOCUMENT = re.compile(r"(?m)^# ?newdoc")


def _settle(head: str, source: Source) -> Source:
    numbered = enumerate(first_lines(head)[:5], 1)
    header = next((number for number, line in numbered if _HEADER.match(line)), 0)
    declared = _GLOBAL_COLUMNS.match(head.lstrip())
    columns = tuple(declared[1].split()) if declared else _STANDARD
    if "FORM" not in columns:
        raise source.error(1, "global.columns has no FORM; name the column of the words so")
    others = None if columns == _STANDARD else columns
    return replace(settle_dialect(head, source), header_line=header, columns=others)


def _in_standard_order(lines: Lines, source: Source) -> Iterator[str]:
    """The lines of CoNLL-U Plus as those of CoNLL-U. A further column becomes an item of MISC."""
    names, position = source.columns or _STANDARD, 0
    clean = dict(table_lines([lines.text], source))
    for number in range(source.first_line, source.first_line + len(lines)):
        line = clean.get(number, "")
        position = position if line else 0
        cells = line.split("\t")
        if _GLOBAL_COLUMNS.match(line):
            line = ""
        elif line and (line[0] != "#" or (names[0] != "ID" and len(cells) == len(names) > 1)):
            if len(cells) != len(names):
                problem = f"has {len(cells)} fields where global.columns names {len(names)}"
                raise source.error(number, problem)
            position += 1
            row = {"ID": str(position), "MISC": EMPTY} | dict(zip(names, cells, strict=True))
            for name in (name for name in names if name not in _STANDARD):
                row["MISC"] = with_item(row["MISC"], name, row[name])
            line = "\t".join([row.get(name, EMPTY) for name in _STANDARD])
        yield line + "\n"


def _read(lines: Lines, source: Source) -> tuple[Batch, int]:
    if source.columns:
        lines = Lines("".join(_in_standard_order(lines, source)))
        source = replace(source, separator="\t", quoted=False, header_line=0)
    table = Table(lines, source)
    is_comment = table.first_bytes == ord("#")
    is_comment[1:] &= table.is_blank[:-1] | is_comment[:-1]  # or else a row, which is refused
    rows = np.flatnonzero(~(table.is_blank | is_comment))
    bounds, taken = table.paragraphs(rows, source.ends_input)
    rows, comments = rows[: bounds[-1]], np.flatnonzero(is_comment[:taken])
    sentence_lines = (rows[bounds[:-1]] + source.first_line).tolist()
    comment_bounds = np.append(0, np.searchsorted(comments, rows[bounds[:-1]]))
    kinds, last_ids = _checked_ids(table, rows, bounds, source)
    if comment_bounds[-1] < len(comments):  # they follow the last sentence
        bounds, comment_bounds = (
            np.append(bounds, bounds[-1]),
            np.append(comment_bounds, len(comments)),
        )
        sentence_lines.append(0)

    words_before = offsets_of(kinds == _WORD)
    words, ranges, nodes = (np.flatnonzero(kinds == kind) for kind in (_WORD, _RANGE, _EMPTY_NODE))
    first_words = words_before[bounds]
    of_range, of_node = (np.searchsorted(bounds, each, "right") - 1 for each in (ranges, nodes))
    _, range_forms, rest = table.cells(rows[ranges], 3)
    multiwords = Multiwords(
        words_before[ranges],
        first_words[of_range] + last_ids[ranges],
        range_forms.column(),
        rest._replace(ends=table.lines.ends[rows[ranges]]).column(),
    )
    tokens = len(words) - int((multiwords.ends - multiwords.firsts - 1).sum())
    node_places = (words_before[nodes] - first_words[of_node]).astype(np.int64)
    placement = Placement.of_lines(sentence_lines, tokens)._replace(
        multiwords=multiwords,
        empty_nodes=Insertions(of_node, node_places, table.lines.take(rows[nodes]).column()),
    )
    placement = _with_comments(
        placement, gather(table.lines.take(comments), "\n").grouped(comment_bounds)
    )
    _, forms, *fields = table.cells(rows[words], _WIDTH)
    given = {name: cells.lazy_column() for name, cells in zip(FIELDS, fields, strict=True)}
    return Batch.of_input(forms.column(), first_words, given, placement, bool(source.expand)), taken


def _with_comments(placement: Placement, comments: Slices) -> Placement:
    blocks = comments.cells()
    numbered = (number for number, block in enumerate(blocks) if "newdoc" in block)
    return placement._replace(
        comments=blocks,
        texts=[found and found[1] for found in map(_TEXT.search, blocks)],
        starts_paragraph=["\n# newpar" in f"\n{block}" for block in blocks],
        documents={n: Document("") for n in numbered if _NEW_DOCUMENT.search(blocks[n])},
    )


def _checked_ids(table: Table, rows: Longs, bounds: Ints, source: Source) -> tuple[Longs, Longs]:
    """The kind of each row, and the last word that its ID names. Raises InputError at a fault."""
    ids = table.cells(rows, 1)[0].column()
    parsed = np.array(list(map(_parsed_id, ids.values)), np.int64).reshape(-1, 3)
    kinds, firsts, lasts = (each[ids.rows] for each in parsed.T)
    before, sizes = offsets_of(kinds == _WORD), np.diff(bounds)
    first_words = np.repeat(before[bounds[:-1]], sizes)
    due = before[:-1] - first_words + 1
    covered = np.maximum.accumulate(np.append(0, np.where(kinds == _RANGE, first_words + lasts, 0)))
    is_wrong = (kinds != _EMPTY_NODE) & (firsts != due)
    is_wrong |= (kinds == _RANGE) & ((lasts < firsts) | (covered[:-1] > before[:-1]))
    is_broken = (table.widths(rows) != _WIDTH) | table.has_empty_cell(rows)
    is_broken |= table.first_bytes[rows] == ord("#")
    is_short = np.zeros(len(rows), np.bool_)
    ends = bounds[1:]
    is_short[ends - 1] = (covered[ends] > before[ends]) | (before[ends] == before[bounds[:-1]])
    for row in np.flatnonzero(is_broken | is_wrong | is_short)[:1].tolist():
        fields = table.line(rows[row]).split("\t")
        if is_broken[row]:
            problem = _fault(fields)
        elif not is_wrong[row]:
            missing = before[row + 1] - first_words[row] + 1
            problem = f"the sentence ends before word {missing}; is it cut short?"
        elif kinds[row] == _RANGE:
            problem = f"the range {fields[0]} does not cover the next words"
        else:
            cure = "; put a blank line between sentences" if fields[0] == "1" else ""
            problem = f"has ID {fields[0][:20]!r} where {due[row]} is due{cure}"
        raise source.error(source.first_line + rows[row], problem)
    return kinds, lasts


def _parsed_id(cell: str) -> tuple[int, int, int]:
    if not (found := _ID.fullmatch(cell)):
        return _NO_ID, 0, 0
    if found[1]:
        return _WORD, int(cell), int(cell)
    return (_RANGE, int(found[2]), int(found[3])) if found[2] else (_EMPTY_NODE, 0, 0)


def _fault(fields: list[str]) -> str:
    if fields[0].startswith("#"):
        return "has a comment inside a sentence; put a blank line before it"
    if len(fields) == _WIDTH:
        name = ("id", "form", *FIELDS)[fields.index("")].upper()
        return f"has an empty {name} field; write _ where there is no value"
    count = f"{len(fields)} fields" if len(fields) > 1 else "1 field"
    return (
        f"has {count} where CoNLL-U has {_WIDTH}, separated "
        "by tabs; mend the line, or name another format with --input-format"
    )


CONLLU = Format(
    line_reader(_read, _BULK),
    write=write,
    settle=_settle,
    boundary=r"\n[0-9][^\n]*\n[ \t]*\r?\n",
    bulk=_BULK,
)
