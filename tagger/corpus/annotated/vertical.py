"""Reading a word a line, in columns, between the structure lines of CWB and Sketch Engine."""

import re
from dataclasses import replace
from html import escape, unescape

import numpy as np

from tagchain.fst.arrays import Flags, Ints, Longs

from ...core.batch import Batch
from ...core.columns import Column
from ...core.placement import Document, Insertions, Placement
from ...core.sentence import EMPTY, NO_SPACE
from ..format import Format
from ..source import Source
from ..tables.dialect import TREETAGGER_NO_LEMMA, is_structure
from .lines import Lines, Table, line_reader, stripped
from .vertical_columns import GLUE, settle_vertical
from .vertical_writer import write_treetagger, write_vertical

BREAK = re.compile(r"</?(s|p|head|doc|text|div)[\s>]")
"""The tags at which a sentence ends."""
_DOCUMENT = re.compile(r"<(doc|text)[\s>]")
FINAL = frozenset(".!?…؟。！？।") | {"..."}
CLOSING = frozenset("»”’)]") | {"''"} | FINAL
# What CWB's `cwb-encode -x` decodes, and numbers. `&region` in an address is none of these.
_REFERENCE = re.compile(r"&(?:amp|lt|gt|quot|apos|#[0-9]{2,7}|#x[0-9a-fA-F]{2,6});")
_SPECIAL = re.compile("[&<>]")


def _read(lines: Lines, source: Source) -> tuple[Batch, int]:
    names, table = source.columns or ("form",), Table(lines, source)
    is_gap, is_row, tag_lines, tags = _kinds_of_line(table, source)
    rows = np.flatnonzero(is_row)
    columns = dict(zip(names, map(stripped, table.cells(rows, len(names))), strict=True))
    _check_rows(table, rows, columns["form"], source)
    is_glued = np.isin(rows - 1, tag_lines[tags.test(GLUE.__eq__)])

    # Where the next sentence starts, for each row that ends one: at the first break after it.
    breaks, closes = tags.test(BREAK.match), tags.test(lambda tag: tag[1] == "/")
    break_lines = np.concatenate((np.flatnonzero(is_gap), tag_lines[breaks]))
    restarts = np.full(len(lines) + 1, -1)
    restarts[break_lines] = break_lines + np.append(is_gap[is_gap], closes[breaks])
    break_lines = np.append(np.sort(break_lines), len(lines))
    first_break, following = (
        break_lines[np.searchsorted(break_lines, rows)],
        np.append(rows, len(lines))[1:],
    )
    cuts = np.where(first_break < following, restarts[first_break], -1)
    starts = _unmarked_starts(columns, np.append(True, cuts >= 0)[:-1], is_glued, source)
    cuts[starts - 1] = rows[starts]
    if source.ends_input and len(rows) and cuts[-1] < 0:
        cuts[-1] = len(lines)
    bounds = np.append(0, np.flatnonzero(cuts >= 0) + 1).astype(np.int32)
    cuts = cuts[cuts >= 0]
    taken = len(lines) if source.ends_input else int(cuts.max(initial=0))
    sentence_lines = (rows[bounds[:-1]] + source.first_line).tolist()

    tags, tag_lines = tags.take(tag_lines < taken), tag_lines[tag_lines < taken]
    of_tag = np.searchsorted(cuts, tag_lines, "right")
    markup = Insertions(of_tag, np.searchsorted(rows, tag_lines) - bounds[of_tag], tags)
    if len(of_tag) and of_tag[-1] == len(cuts):  # they follow the last sentence
        bounds, sentence_lines = np.append(bounds, bounds[-1]), [*sentence_lines, 0]
    if bounds[-1] < len(rows):
        columns = {name: column.take(np.arange(bounds[-1])) for name, column in columns.items()}
    placement = Placement.of_lines(sentence_lines, int(bounds[-1]))._replace(
        markup=markup,
        documents=dict.fromkeys(of_tag[tags.test(_DOCUMENT.match)].tolist(), Document("")),
    )
    return _batch(columns, bounds, placement, source), taken


def _kinds_of_line(table: Table, source: Source) -> tuple[Flags, Flags, Longs, Column]:
    """Which lines part sentences as a blank one does, and which are words; and the XML tags."""
    is_gap = table.is_blank.copy()
    if header := source.header.encode():
        alike = np.flatnonzero(table.lines.ends - table.lines.starts == len(header))
        is_gap[alike] = table.lines.take(alike).column().test(source.header.__eq__)
    tag_lines = np.flatnonzero(table.first_bytes == ord("<"))
    tags = table.lines.take(tag_lines).column()
    is_tag = tags.test(is_structure)
    is_row = ~is_gap
    is_row[tag_lines[is_tag]] = False
    names = source.columns or ()
    if "sentence_id" in names:  # in the table that we write, a row that had no text has no word
        rows = np.flatnonzero(is_row)
        first = table.cells(rows, min(names.index("sentence_id"), names.index("form")) + 1)[-1]
        is_row[rows] = first.starts < table.lines.ends[rows]
    kept = Column.of(tags.take(is_tag).cells()) if not is_tag.all() else tags
    return is_gap, is_row, tag_lines[is_tag], kept


def _check_rows(table: Table, rows: Longs, forms: Column, source: Source) -> None:
    names, widths = source.columns or ("form",), table.widths(rows)
    # Beside a sentence's id, empty last cells may have been cut off.
    is_wrong = widths > len(names) if "sentence_id" in names else widths != len(names)
    for row in np.flatnonzero(is_wrong | ~forms.test(bool))[:1].tolist():
        problem = "has no word; write one, or remove the line"
        if is_wrong[row]:
            problem = _wrong_width(widths[row], len(names))
        raise source.error(source.first_line + rows[row], problem)


def _unmarked_starts(
    columns: dict[str, Column], is_first: Flags, is_glued: Flags, source: Source
) -> Longs:
    """The rows that start a sentence by a new id, or by following final punctuation."""
    is_marked, is_first = is_first, is_first.copy()
    if ids := columns.get("sentence_id"):
        given = np.flatnonzero(ids.test(bool))  # it may be on a sentence's first row alone
        is_first[given[np.diff(ids.rows[given], prepend=-1) != 0]] = True
    if source.sentence_ends == "punctuation":
        forms, row = columns["form"], 0
        belongs = forms.test(CLOSING.__contains__) | is_glued
        is_word = forms.test(lambda form: form[:1].isalnum())
        for final in np.flatnonzero(forms.test(FINAL.__contains__)).tolist():
            row = max(row, final + 1)
            while row < len(is_first) and belongs[row] and not (is_word[row] or is_first[row]):
                row += 1
            if row < len(is_first) and not belongs[row]:
                is_first[row] = True
    return np.flatnonzero(is_first & ~is_marked)


def _batch(columns: dict[str, Column], bounds: Ints, placement: Placement, source: Source) -> Batch:
    spellings: dict[int, dict[str, str]] = {}
    for name, column in columns.items():
        is_xml = source.markup or source.format == "treetagger"
        if is_xml and _SPECIAL.search("".join(column.values)):
            rows = np.flatnonzero(column.test(lambda cell: escape(_decoded(cell), False) != cell))
            sentences = np.searchsorted(bounds, rows, "right") - 1
            for number, cell in zip(sentences.tolist(), column.take(rows).cells(), strict=True):
                spellings.setdefault(number, {})[_decoded(cell)] = cell
            column = column.map(_decoded).distinct()
        blank = {"", *TREETAGGER_NO_LEMMA} if name == "lemma" else {""}
        columns[name] = column._replace(values=[EMPTY if v in blank else v for v in column.values])
    forms, glue = (
        columns.pop("form"),
        placement.markup.take(placement.markup.lines.test(GLUE.__eq__)),
    )
    if len(glue.places) and "misc" not in columns:
        misc = Column.where(
            np.repeat(np.isin(np.arange(len(bounds) - 1), glue.sentences), np.diff(bounds)), EMPTY
        )
        rows = (bounds[glue.sentences] + glue.places - 1)[glue.places > 0]
        columns["misc"] = misc.put(rows, Column.filled(NO_SPACE, 1))
    placement = placement._replace(spellings=spellings)
    return Batch.of_input(forms, bounds, columns, placement, bool(source.expand))


def _wrong_width(found: int, width: int) -> str:
    count = f"{found} columns" if found > 1 else "1 column"
    return (
        f"has {count} where {width} are expected; remove a title or "
        "note, put one tab between columns and _ for a missing value, or see --input-format"
    )


def _decoded(cell: str) -> str:
    return _REFERENCE.sub(_character, cell) if "&" in cell else cell


def _character(reference: re.Match[str]) -> str:
    character = unescape(reference[0])
    return character if character.isprintable() and character.strip() else reference[0]


_BOUNDARY = r"[^>\s]\r?\n(</[sp]>)?\r?\n"
_BULK = 2
VERTICAL = Format(
    line_reader(_read, _BULK),
    write=write_vertical,
    settle=settle_vertical,
    boundary=_BOUNDARY,
    bulk=_BULK,
)
TREETAGGER = replace(VERTICAL, write=write_treetagger)
