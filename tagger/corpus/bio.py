"""BIO columns, as in CoNLL-2000: a form a line, its tag, and last its chunk label."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..core.chunks import LABEL, token_forms, token_labels, token_tags
from ..core.sentence import EMPTY, Sentence
from ..defaults import MAX_SENTENCE_WORDS
from .dialect import settle_dialect, table_lines
from .format import Format, Layout, Source
from .limits import too_long
from .vertical_columns import column_name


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
            sentence = Sentence([], {"tag": [], "chunk": []}, line=number)
        sentence.forms.append(cells[0])
        sentence.columns["tag"].append((cells[1] if width > 2 else "") or EMPTY)
        sentence.columns["chunk"].append(cells[-1])
        if len(sentence) > MAX_SENTENCE_WORDS:
            raise too_long(source, sentence.line)
    if sentence.forms:
        yield sentence


def _render(sentence: Sentence, number: str, layout: Layout) -> str:
    rows = zip(token_forms(sentence), token_tags(sentence), token_labels(sentence), strict=True)
    return "\n".join(map("\t".join, rows)) + "\n\n" if sentence.forms else ""


BIO = Format(_parse, _render, settle=_settle, boundary=r"\S\r?\n\r?\n")
