"""An input as batches of bounded size, each with its place in the input."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from ..corpus.passages import Excerpt
from ..corpus.reading import open_source
from ..corpus.registry import INPUT_FORMATS, find_format
from ..corpus.source import Source
from ..files import PathLike

if TYPE_CHECKING:
    from ..tagger import Tagger


def read_excerpts(
    path: PathLike, source: Source | None = None, tagger: "Tagger | None" = None
) -> Iterator[Excerpt]:
    """The file's sentences, a batch at a time. Raises InputError for one that cannot be read."""
    source = source or Source()
    pieces, source = open_source(
        path, replace(source, segmenter=tagger.pipeline.segmenter) if tagger else source
    )
    has_text = False
    for excerpt in excerpts_of(pieces, source):
        if len(excerpt.batch.tokens):
            has_text = True
            yield excerpt._replace(batch=tagger.pipeline.run(excerpt.batch)) if tagger else excerpt
    if not has_text:
        report_no_text(source)


def report_no_text(source: Source) -> None:
    """Log that an input gave no word, since an empty result would hide a wrong reading."""
    logging.getLogger("tagchain").warning(f"{source.name} holds no text.")


def excerpts_of(pieces: Iterable[str], source: Source) -> Iterator[Excerpt]:
    """The untagged batches of an input that is open. One may hold nothing but markup."""
    read = find_format(str(source.format), INPUT_FORMATS).read
    assert read
    return read(pieces, source)
