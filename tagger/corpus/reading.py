"""Sentences from a file in any format, one at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from ..core.sentence import Sentence
from ..errors import InputError
from ..files import PathLike, display_name, read_pieces
from .detection import detect
from .registry import BINARY_FORMATS, INPUT_FORMATS, find_format, format_of_name
from .source import Source, Splitter

_HEAD_CHARACTERS = 1 << 15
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
    skip: Sequence[str] = (),
    chunks: bool = False,
) -> Iterator[Sentence]:
    """Read a file, gzipped or not, or "-" for standard input. No sentence is empty.

    `columns` names those of a vertical file, and `sentence_ends` ("marks" or "punctuation") says
    where its sentences end. `markup` says whether raw text holds XML, and `segmenter` splits it.
    With `needs_tags`, a file is refused unless it is clear where its tags are.

    `text_column` and `text_key` say where the text of a table or of JSON objects is, and `skip`
    names elements that hold no prose. With `chunks`, inline and BIO text is known under any name.
    Raises InputError, with the file and line, for a file that cannot be read so.
    """
    names = tuple(columns) if columns else None
    source = Source(format, encoding, names, sentence_ends, markup, segmenter, needs_tags)
    source = replace(source, text_column=_names(text_column), text_key=_names(text_key))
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
        if source.needs_tags:
            raise InputError(
                f"{source.name}: a tagged corpus is not read from {named}; save it as .tsv"
            )
        return iter(()), replace(source, format=named)
    pieces = read_pieces(path, source.encoding)
    start: list[str] = []
    head = ""
    for piece in pieces:
        start.append(piece)
        head += piece
        if len(head) >= _HEAD_CHARACTERS or (not piece and _TELLING_LINE.search(head)):
            break
    sample = head[:_HEAD_CHARACTERS]
    if len(sample) == _HEAD_CHARACTERS:
        sample = sample.rpartition("\n")[0] or sample
    source = detect(sample, source)
    settle = find_format(str(source.format), INPUT_FORMATS).settle
    return chain(start, pieces), settle(sample, source) if settle else source


def parse(pieces: Iterable[str], source: Source) -> Iterator[Sentence]:
    """The sentences of a settled source. One that only carries markup has no words."""
    return find_format(str(source.format), INPUT_FORMATS).parse(pieces, source)
