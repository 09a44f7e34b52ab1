"""Writing a word a line, with the input's markup, and `<s>` marks that nest properly in it."""

import re
from dataclasses import replace
from html import escape

import numpy as np

from tagchain.fst.arrays import Flags, Longs

from ...core.batch import Batch
from ...core.columns import Column, Field, Slices, at, gather
from ...core.placement import Insertions
from ...core.sentence import EMPTY, EXTRA_COLUMNS, FIELDS, FIGURES
from ...errors import InputError
from ..format import Layout
from ..tables.columns import column_name
from .vertical_columns import GLUE

_ELEMENT = re.compile(r"<(/?)([^\s<>/!?]+)[^<>]*(?<!/)>")
_SPECIAL = re.compile("[&<>]")
_OPTIONAL = (*FIELDS, *EXTRA_COLUMNS)


def write_vertical(batch: Batch, ids: Slices, layout: Layout) -> Slices:
    """A line for each word, with <g/> as in CWB if the layout has sentence marks or says so."""
    return _write(batch, layout, ("form", "tag"), by_token=False)


def write_treetagger(batch: Batch, ids: Slices, layout: Layout) -> Slices:
    """As TreeTagger writes: a contraction keeps one line, its words' values joined by +."""
    layout = replace(layout, sentence_marks=True)
    return _write(batch, layout, ("form", "tag", "lemma"), by_token=True)


def _write(batch: Batch, layout: Layout, usual: tuple[str, ...], by_token: bool) -> Slices:
    names = tuple(map(column_name, layout.columns)) if layout.columns else usual
    extras = [name for name in EXTRA_COLUMNS if name in batch.columns]
    extras += (name for name in batch.values if name in (*FIGURES, "constraint"))
    names += tuple(name for name in extras if name not in names)
    first_row = np.arange(len(batch.tokens) + 1, dtype=np.int32) if by_token else batch.first_word
    bounds, sizes = first_row[batch.first_token], np.diff(batch.first_token)
    columns = [_column(batch, name, by_token) for name in names] if bounds[-1] else []
    is_like_xml = layout.sentence_marks or layout.cwb
    if is_like_xml if layout.escaped is None else layout.escaped:
        columns = [_escaped(column, batch, bounds.tolist()) for column in columns]

    markup = batch.placed.markup.take(batch.placed.markup.sentences < len(batch))
    is_marked = np.isin(np.arange(len(batch)), markup.sentences[markup.lines.test("</s>".__eq__)])
    glue = _glue(batch) if is_like_xml and not by_token else np.empty(0, np.int64)
    opening, closing = "", "\n"
    is_plain = (sizes > 0) & ~is_marked
    if layout.sentence_marks:
        opening, closing = "<s>\n", "</s>\n"
        is_mixed = is_plain[markup.sentences]
        is_plain[markup.sentences[is_mixed]] = False
        markup = _marked(markup, is_mixed, sizes.tolist())
    is_inner = markup.places < sizes[markup.sentences]
    inner, outer = markup.take(is_inner), markup.take(~is_inner)
    tag_rows = first_row[batch.first_token[inner.sentences] + inner.places]
    cells: list[Field] = [part for column in columns for part in ("\t", column)]
    size = int(bounds[-1])
    lines = gather(
        at(tag_rows, size, inner.lines, "\n"),
        at(first_row[glue], size, GLUE, "\n"),
        *cells[1:],
        "\n",
    )
    return gather(
        Column.where(is_plain, opening),
        lines.grouped(bounds),
        at(outer.sentences, len(batch), outer.lines, "\n"),
        Column.where(is_plain, closing),
    )


def _column(batch: Batch, name: str, by_token: bool) -> Column:
    if name == "form":
        return Column(batch.forms, batch.tokens if by_token else batch.words)
    if name in batch.values and name not in batch.columns:
        bounds = batch.first_token if by_token else batch.word_bounds
        values = Column.of(value or EMPTY for value in batch.values[name])
        return values.take(np.repeat(np.arange(len(batch)), np.diff(bounds)))
    if name not in (*_OPTIONAL, "tag", *batch.columns):
        raise InputError(f"there is no column {name!r}; try form, tag, {', '.join(_OPTIONAL[:4])}")
    column = batch.column("tag", "upos", "xpos") if name == "tag" else batch.column(name)
    return batch.by_token(column) if by_token else column


def _escaped(column: Column, batch: Batch, bounds: list[int]) -> Column:
    """The cells as XML has them, each spelt as the input did, if that was otherwise."""
    rows, spelt = [], []
    for number, spellings in batch.placed.spellings.items():
        own = np.arange(bounds[number], bounds[number + 1])
        for row, cell in zip(own.tolist(), column.take(own).cells(), strict=True):
            if cell in spellings:
                rows.append(row)
                spelt.append(spellings[cell])
    if _SPECIAL.search("".join(column.values)):
        column = column.map(lambda cell: escape(cell, quote=False))
    return column.put(np.array(rows), Column.of(spelt)) if rows else column


def _glue(batch: Batch) -> Longs:
    """The tokens that no space precedes, in the sentences that have no <g/> of their own."""
    markup = batch.placed.markup
    tokens = np.flatnonzero(~batch.placed.spaces.test(bool)) + 1
    sentences = np.searchsorted(batch.first_token, tokens - 1, "right") - 1
    has_own = np.isin(sentences, markup.sentences[markup.lines.test(GLUE.__eq__)])
    return tokens[~has_own & (tokens < batch.first_token[sentences + 1])]


def _marked(markup: Insertions, is_chosen: Flags, sizes: list[int]) -> Insertions:
    """The markup, with <s> marks among the chosen tags, which are all those of their sentences."""
    if not is_chosen.any():
        return markup
    chosen = set(markup.sentences[is_chosen].tolist())
    return Insertions.of(
        (number, *tag)
        for number, tags in markup.by_sentence().items()
        for tag in (_with_sentence_marks(tags, sizes[number]) if number in chosen else tags)
    )


def _with_sentence_marks(markup: list[tuple[int, str]], tokens: int) -> list[tuple[int, str]]:
    """Mark the sentence, in several parts if an element starts or ends in its middle only."""
    outer = _outer_tags(markup, tokens)
    bounds = [-1, *outer, len(markup)]
    places = [0, *(markup[index][0] for index in outer), tokens]
    marked: list[tuple[int, str]] = []
    for part in range(len(bounds) - 1):
        inner = markup[bounds[part] + 1 : bounds[part + 1]]
        start, end = places[part : part + 2]
        marked += [(start, "<s>"), *inner, (end, "</s>")] if start < end else inner
        marked += markup[bounds[part + 1] : bounds[part + 1] + 1]
    return marked


def _outer_tags(markup: list[tuple[int, str]], tokens: int) -> list[int]:
    """The tags whose partner is outside the sentence, and the pairs that hold all of it."""
    outer: list[int] = []
    unclosed: list[tuple[int, str]] = []
    for index, (place, tag) in enumerate(markup):
        if not (element := _ELEMENT.fullmatch(tag)):
            continue
        if not element[1]:
            unclosed.append((index, element[2]))
        elif unclosed and unclosed[-1][1] == element[2]:
            opening = unclosed.pop()[0]
            if (markup[opening][0], place) == (0, tokens):
                outer += (opening, index)
        else:
            outer.append(index)
    return sorted(outer + [index for index, _ in unclosed])
