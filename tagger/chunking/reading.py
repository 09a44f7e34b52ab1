"""Opening a file that may hold chunks."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..core.sentence import Sentence
from ..corpus.format import Source
from ..corpus.reading import open_source, read
from ..files import PathLike


def read_chunked(path: PathLike, **settings: Any) -> Iterator[Sentence]:
    return read(path, **settings, chunks=True)


def open_chunked(path: PathLike, source: Source) -> tuple[Iterator[str], Source]:
    return open_source(path, replace(source, chunks=True))
