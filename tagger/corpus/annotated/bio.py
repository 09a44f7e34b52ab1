"""BIO columns, as in CoNLL-2000: a form a line, its tag and any others, and last its label."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np

from tagchain.fst.arrays import Longs

from ...core.batch import Batch
from ...core.columns import Column, Field, Slices, gather
from ...core.placement import Placement
from ...core.sentence import EMPTY
from ...core.span_labels import LABEL, OUTSIDE, chunks_in
from ...core.spans import are_span_labels
from ..format import Format, Layout
from ..source import Source
from ..tables.columns import column_name
from ..tables.dialect import settle_dialect, table_lines
from .lines import Lines, Table, line_reader, stripped

_IN_MISC = re.compile(r"(?<![^|])Chunk=([^|]+)")
_GIVEN = re.compile(r"upos|xpos|column\d+")


def _settle(head: str, source: Source) -> Source:
    source = settle_dialect(head, source)
    rows = (row for row in table_lines([head], source) if row[1])
    number, line = next(rows, (0, ""))
    titles = line.split("\t")
    is_header = column_name(titles[0]) == "form" and not LABEL.fullmatch(titles[-1].strip())
    width = len((next(rows, (0, line))[1] if is_header else line).split("\t"))
    further = (f"column{at}" for at in range(3, width))
    names = ("form", "tag", *further, "chunk") if width > 2 else ("form", "chunk")
    return replace(source, header_line=number if is_header else 0, columns=names)


def _read(lines: Lines, source: Source) -> tuple[Batch, int]:
    table = Table(lines, source)
    rows = np.flatnonzero(~table.is_blank)
    names = source.columns or _settle(lines.text, source).columns or ()
    bounds, taken = table.paragraphs(rows, source.ends_input)
    rows = rows[: bounds[-1]]
    given = dict(zip(names, map(stripped, table.cells(rows, len(names))), strict=True))
    forms, widths = given.pop("form"), table.widths(rows)
    is_right = (widths == len(names)) & given["chunk"].test(LABEL.fullmatch) & forms.test(bool)
    for row in np.flatnonzero(~is_right)[:1].tolist():
        label = given["chunk"].values[given["chunk"].rows[row]]
        problem = f"ends in {label[:20]!r}, which is no label; write O, B-NAME or I-NAME"
        if widths[row] != len(names) or LABEL.fullmatch(label):
            problem = (
                f"has {widths[row]} of {len(names)} columns; give a form, any tag, and a label"
            )
        raise source.error(source.first_line + rows[row], problem)
    given = {"tag": Column.filled(EMPTY, len(rows))} | given
    given = {name: column.map(lambda cell: cell or EMPTY) for name, column in given.items()}
    placement = Placement.of_lines((rows[bounds[:-1]] + source.first_line).tolist(), len(rows))
    return Batch.of_input(forms, bounds, given, placement, bool(source.expand)), taken


def _labels(batch: Batch) -> Column:
    """One label for each token: that of its first word, from `chunk` or else MISC."""
    labels = batch.column("misc").map(lambda items: (_IN_MISC.findall(items) or [OUTSIDE])[0])
    if given := batch.columns.get("chunk"):
        labels = labels.put(has_label := given.test(bool), given.take(has_label))
    return labels.take(batch.first_word[:-1])


def chunks_of(batch: Batch) -> tuple[Column, Longs, Longs]:
    """The name, the first token and the last token of each chunk of a finished batch."""
    labels, bounds = _labels(batch).cells(), pairwise(batch.first_token.tolist())
    chunks = [
        (name, start + first, start + end - 1)
        for start, stop in bounds
        for name, first, end in chunks_in(labels[start:stop])
    ]
    firsts, lasts = np.array([chunk[1:] for chunk in chunks], np.int64).reshape(-1, 2).T
    return Column.of(chunk[0] for chunk in chunks), firsts, lasts


def _write(batch: Batch, ids: Slices, layout: Layout) -> Slices:
    tags = batch.column("tag")
    if are_span_labels(tags.values[row] for row in np.unique(tags.rows).tolist()):
        # A span model's labels keep their scheme, after the columns that its input had.
        given = [batch.column(name) for name in batch.columns if _GIVEN.fullmatch(name)]
        bounds, table = batch.word_bounds, [Column(batch.forms, batch.words), *given, tags]
    else:
        tags = batch.column("upos", "tag", "xpos")
        is_tagged = np.repeat(
            batch.in_sentences(tags.test(EMPTY.__ne__)), np.diff(batch.first_token)
        )
        tags = batch.by_token(tags).put(~is_tagged, Column.filled(EMPTY, 1))
        bounds, table = batch.first_token, [Column(batch.forms, batch.tokens), tags, _labels(batch)]
    cells: list[Field] = [part for column in table for part in ("\t", column)]
    lines = gather(*cells[1:], "\n").grouped(bounds)
    return gather(lines, Column.where(np.diff(bounds) > 0, "\n"))


BIO = Format(line_reader(_read), write=_write, settle=_settle, boundary=r"\S\r?\n\r?\n")
