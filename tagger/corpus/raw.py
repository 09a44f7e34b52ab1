"""Raw text: running prose (`text`), or a sentence a line (`lines`)."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pkgutil import resolve_name

from ..core.batch import sentences_of
from ..core.raw_text import RawText
from ..core.sentence import Sentence
from ..errors import InputError
from .format import Format, Source
from .markup import MarkedText
from .registry import DEFAULT_SPLITTER

_MARKUP_NAME = re.compile(r"\.(xml|x?html?|sgml|tei)(\.gz)?$", re.IGNORECASE)
_DECLARATION = re.compile(r"\s*<(\?xml|!doctype)\b", re.IGNORECASE)
_OPENING = re.compile(r"<([^\W\d][\w:.-]*+)[\s>]")
_CLOSING = re.compile(r"</([\w:.-]++)\s*>")


def _settle(head: str, source: Source) -> Source:
    if source.markup is not None:
        return source
    paired = not set(_OPENING.findall(head)).isdisjoint(_CLOSING.findall(head))
    declared = _MARKUP_NAME.search(source.name) or _DECLARATION.match(head)
    markup = bool(declared or (paired and head.lstrip().startswith("<")))
    if paired and not markup:
        message = f"{source.name}: its <tags> are read as text; --markup passes them through."
        logging.getLogger("tagchain").info(message)
    return replace(source, markup=markup)


def _parse(pieces: Iterable[str], source: Source) -> Iterator[Sentence]:
    if not source.markup:
        return sentences_of(scan(pieces, source))
    marked = MarkedText(source)
    return marked.restore(sentences_of(scan(marked.strip(pieces), source)))


def scan(pieces: Iterable[str], source: Source) -> Iterator[RawText]:
    """Split a text that holds no markup."""
    segmenter = source.segmenter or resolve_name(DEFAULT_SPLITTER)()
    lines = source.format == "lines"
    try:
        yield from segmenter.scan(pieces, lines=lines, offset=source.offset, line=source.first_line)
    except InputError as error:
        if str(error).startswith(source.name):
            raise
        raise InputError(f"{source.name}, {error}") from None


TEXT = LINES = Format(_parse, settle=_settle)
