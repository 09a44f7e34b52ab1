"""Opening a file that may hold chunks, whose start tells more than its name does."""

import logging
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from ..core.sentence import Sentence
from ..corpus.detection import detect_format
from ..corpus.dialect import first_lines
from ..corpus.format import Source
from ..corpus.reading import open_source, parse
from ..corpus.registry import find_format, format_of_name
from ..files import STANDARD_STREAM, PathLike, read_pieces

_HEAD_CHARACTERS = 1 << 15
_DECLARED_ENCODING = re.compile(r"""<\?xml[^<>]*\sencoding\s*=\s*["'](?!(?i:utf-16))([\w.:-]+)""")
_INLINE_CHUNK = re.compile(r"<([GNPV][NPVAR]|ADJP|ADVP)>[^<\n]*</\1>")
_BIO_ROW = re.compile(r'[\t ,;]"?(O|[BI]-\S+?)"?$')


def read_chunked(path: PathLike, **settings: Any) -> Iterator[Sentence]:
    """Like `corpus.reading.read`; it also knows inline and BIO text under any name."""
    yield from filter(None, parse(*open_chunked(path, Source(**settings))))


def open_chunked(path: PathLike, source: Source) -> tuple[Iterator[str], Source]:
    if source.encoding == Source.encoding and (declared := _DECLARED_ENCODING.match(_start(path))):
        source = replace(source, encoding=declared[1])
    if source.format:
        return open_source(path, source)
    pieces, opened = open_source(path, replace(source, format="tokens"))
    head = ""
    while len(head) <= _HEAD_CHARACTERS and (piece := next(pieces, None)) is not None:
        head += piece
    sample = head[:_HEAD_CHARACTERS].rpartition("\n")[0] if head[_HEAD_CHARACTERS:] else head
    source = replace(source, name=opened.name)
    seen = None if source.columns else _chunk_format(sample)
    if seen and seen != format_of_name(source.name):
        logging.getLogger("tagchain").info(f"{source.name}: reading it as {seen}.")
    source = replace(source, format=seen or detect_format(sample, source))
    settle = find_format(str(source.format)).settle
    return chain([head], pieces), settle(sample, source) if settle else source


def _start(path: PathLike) -> str:
    """The first bytes, as far as they are ASCII, if they can be seen without using them up."""
    if path == STANDARD_STREAM:
        peek = getattr(sys.stdin.buffer, "peek", None)
        return str(peek(200).decode("latin-1")) if peek else ""
    return next(read_pieces(path, "x-user-defined"), "") if Path(path).is_file() else ""


def _chunk_format(sample: str) -> str | None:
    rows = [row for line in first_lines(sample) if (row := line.rstrip(" \t,;"))]
    labels = [label[1] for row in rows if (label := _BIO_ROW.search(row[-80:]))]
    if set(labels) - {"O"} and len(labels) >= 0.9 * (len(rows) - 1):
        return "bio"
    is_other = sample.lstrip().startswith(("<?xml", "# ", "{"))
    return "inline" if _INLINE_CHUNK.search(sample) and not is_other else None
