"""Chunking whole files, a batch of sentences at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from ..core.batch import batched
from ..core.sentence import Sentence
from ..corpus.format import Source
from ..corpus.reading import open_source, parse
from ..corpus.registry import RAW_FORMATS
from ..files import PathLike
from .chunker import Chunker


def chunk_files(
    chunker: Chunker, paths: Sequence[PathLike], source: Source, *, retag: bool = False
) -> tuple[str, Iterator[Sentence]]:
    """The format of the first file, and the chunked sentences of them all."""
    opened = (open_source(path, replace(source, chunks=True)) for path in paths)
    first = next(opened)

    def sentences() -> Iterator[Sentence]:
        for pieces, settled in chain([first], opened):
            if is_raw := settled.format in RAW_FORMATS:
                settled = replace(settled, segmenter=chunker.tagger.pipeline.segmenter)
            for batch in batched(filter(None, parse(pieces, settled))):
                if is_raw:
                    chunker.tagger.tag_batch(batch, expand=True)
                if len(paths) > 1:
                    _forget_easy_ids(batch, settled)
                yield from chunker.chunk(batch, retag=retag and not is_raw)

    return str(first[1].format), sentences()


def _forget_easy_ids(sentences: list[Sentence], source: Source) -> None:
    """Each file numbers its sentences from E1, so one document cannot keep their ids."""
    if source.format == "easy":
        for sentence in sentences:
            sentence.comments = None
