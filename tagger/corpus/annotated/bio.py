"""BIO columns, as in CoNLL-2000: a form a line, its tag and any others, and last its label."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...core.chunks import LABEL, token_forms, token_labels, token_tags
from ...core.sentence import EMPTY, Sentence
from ...core.spans import are_span_labels
from ...defaults import MAX_SENTENCE_WORDS
from ..format import Format, Layout, Source
from ..limits import too_long
from ..tables.dialect import settle_dialect, table_lines
from .vertical_columns import column_name

_GIVEN = re.compile(r"upos|xpos|column\d+")


def _settle(head: str, source: Source) -> Source:
    source = settle_dialect(head, source)
    number, line = next((row for row in table_lines([head], source) if row[1]), (0, ""))
    titles = line.split("\t")
    is_header = column_name(titles[0]) == "form" and not LABEL.fullmatch(titles[-1].strip())
    return replace(source, header_line=number) if is_header else source


def _parse(pieces: Iterable[str], source: Source) -> Iterator[Sentence]:
    sentence, width = Sentence([]), 0
    for number, line in table_lines(pieces, source):
        if not line:
            if sentence.forms:
                yield sentence
            sentence = Sentence([])
            continue
        cells = [cell.strip(" ") for cell in line.split("\t")]
        width = width or max(len(cells), 2)
        if len(cells) != width:
            problem = f"has {len(cells)} of {width} columns; give a form, any tag, and a label"
            raise source.error(number, problem)
        if not LABEL.fullmatch(cells[-1]):
            problem = f"ends in {cells[-1][:20]!r}, which is no label; write O, B-NAME or I-NAME"
            raise source.error(number, problem)
        if not sentence.forms:
            further = {f"column{at}": list[str]() for at in range(3, width)}
            sentence = Sentence([], {"tag": [], **further, "chunk": []}, line=number)
        sentence.forms.append(cells[0])
        values = cells[1:] if width > 2 else [EMPTY, cells[-1]]
        for column, cell in zip(sentence.columns.values(), values, strict=True):
            column.append(cell or EMPTY)
        if len(sentence) > MAX_SENTENCE_WORDS:
            raise too_long(source, sentence.line)
    if sentence.forms:
        yield sentence


def _render(sentence: Sentence, number: str, layout: Layout) -> str:
    if not sentence.forms:
        return ""
    if are_span_labels(labels := sentence.columns.get("tag", [])):
        # A span model's labels keep their scheme, after the columns that its input had.
        given = [cells for name, cells in sentence.columns.items() if _GIVEN.fullmatch(name)]
        table = [sentence.forms, *given, labels]
    else:
        table = [token_forms(sentence), token_tags(sentence), token_labels(sentence)]
    return "\n".join(map("\t".join, zip(*table, strict=True))) + "\n\n"


BIO = Format(_parse, _render, settle=_settle, boundary=r"\S\r?\n\r?\n")
