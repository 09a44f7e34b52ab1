"""Sentences from a file in any format, one at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, dropwhile, islice, takewhile, tee
from operator import not_
from pathlib import Path

from ..core.sentence import Sentence
from ..errors import InputError
from ..files import PathLike, display_name, read_pieces
from .detection import detect, no_corpus
from .registry import BINARY_FORMATS, INPUT_FORMATS, RECORD_FORMATS, find_format, format_of_name
from .source import Source, Splitter
from .tables.dialect import table_rows
from .tables.json_records import holds_records
from .tables.values import json_values
from .tables.word_reading import as_vertical, word_rows, word_table_dialect

_HEAD_CHARACTERS = 1 << 15
_HEAD_VALUES = 20
_UNREAD_NAME = re.compile(r"\.(pdf|rtf|docx?|od[stp]|epub|pptx?|xlsb?)$", re.IGNORECASE)
# When a pipe pauses, one such line is enough to go on.
_TELLING_LINE = re.compile(r"^(?!#|\s*$|<[^<>]*>\s*$).", re.MULTILINE)


def read(
    path: PathLike,
    format: str | None = None,
    *,
    encoding: str | None = None,
    columns: Sequence[str] | None = None,
    sentence_ends: str | None = None,
    markup: bool | None = None,
    segmenter: Splitter | None = None,
    needs_tags: bool = False,
    text_column: str | Sequence[str] | None = None,
    text_key: str | Sequence[str] | None = None,
    has_header: bool | None = None,
    sheet: str | Sequence[str] | None = None,
    skip: Sequence[str] = (),
    chunks: bool = False,
) -> Iterator[Sentence]:
    """Read a file, gzipped or not, or "-" for standard input. No sentence is empty.

    `columns` names those of a vertical file, and `sentence_ends` ("marks" or "punctuation") says
    where its sentences end. `markup` says whether raw text holds XML, and `segmenter` splits it.
    With `needs_tags`, a file is refused unless it is clear where its tags are.

    `text_column` and `text_key` name the columns of a table, or the keys of JSON objects, that hold
    text. `has_header` says whether a table has a header, and `sheet` names sheets of a workbook.
    `skip` names elements that hold no prose. With `chunks`, inline and BIO text is known under any
    name.

    Raises InputError, with the file and line, for a file that cannot be read so.
    """
    names = tuple(columns) if columns else None
    source = Source(format, encoding, names, sentence_ends, markup, segmenter, needs_tags)
    source = replace(source, text_column=_names(text_column), text_key=_names(text_key))
    source = replace(source, has_header=has_header, sheet=_names(sheet))
    source = replace(source, skip=_names(skip), chunks=chunks)
    yield from filter(None, parse(*open_source(path, source)))


def _names(given: str | Sequence[str] | None) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given or ())


def open_source(path: PathLike, source: Source) -> tuple[Iterator[str], Source]:
    """The text of an input, and `source` with everything settled that its start can tell."""
    source = replace(source, path=path, name=display_name(path))
    named = source.format or format_of_name(source.name)
    if not named and (unread := _UNREAD_NAME.search(source.name)):
        raise InputError(
            f"{source.name}: tagchain does not read {unread[0]} files; save it as .txt, .html, "
            ".csv or .xlsx"
        )
    if named in BINARY_FORMATS:
        source = replace(source, format=named)
        # A pipe cannot be read twice, so there only a command that needs tags looks for words.
        may_be_words = source.needs_tags or (Path(path).is_file() and not source.text_column)
        if named in RECORD_FORMATS and may_be_words and (rows := word_rows(source)):
            return _open_words(as_vertical(rows, source), source)
        if source.needs_tags:
            raise no_corpus(source)
        return iter(()), source
    head, pieces = _with_head(read_pieces(path, source.encoding))
    may_be_words = source.format in (None, "vertical") and not source.text_column
    if may_be_words and (table := word_table_dialect(head, source)):
        return _open_words(as_vertical(table_rows(pieces, table), table), source)
    given, source = source.format, detect(head, source)
    if source.format in ("json", "jsonl", "records") and given != "records":
        pieces, probe = tee(pieces)
        values = dropwhile(not_, json_values(probe, source))
        first = [found[1] for found in takewhile(bool, islice(values, _HEAD_VALUES)) if found]
        if holds_records(first, source):
            source = replace(source, format="records")
            if source.needs_tags:
                raise no_corpus(source)
        elif source.format == "records":
            source = replace(source, format="json")
    settle = find_format(str(source.format), INPUT_FORMATS).settle
    return pieces, settle(head, source) if settle else source


def _open_words(pieces: Iterator[str], source: Source) -> tuple[Iterator[str], Source]:
    """A table with a word on each row is read as the vertical file that it amounts to."""
    head, pieces = _with_head(pieces)
    settle = find_format("vertical").settle
    assert settle
    return pieces, settle(head, replace(source, format="vertical"))


def _with_head(pieces: Iterator[str]) -> tuple[str, Iterator[str]]:
    """The first lines of a text, and still all of its pieces."""
    start, head = [], ""
    for piece in pieces:
        start.append(piece)
        head += piece
        if len(head) >= _HEAD_CHARACTERS:
            head = head[:_HEAD_CHARACTERS].rpartition("\n")[0] or head[:_HEAD_CHARACTERS]
            break
        if not piece and _TELLING_LINE.search(head):
            break
    return head, chain(start, pieces)


def parse(pieces: Iterable[str], source: Source) -> Iterator[Sentence]:
    """The sentences of a settled source. One that only carries markup has no words."""
    return find_format(str(source.format), INPUT_FORMATS).parse(pieces, source)
