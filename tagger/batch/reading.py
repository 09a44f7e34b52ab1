"""An input as batches of bounded size, each with its place in the input.

read_excerpts   opens a file in any format, and tags it if it is given a tagger
Gatherer        does the gathering for a stream that is already open
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ..core.batch import BATCH_WORDS, Batch
from ..core.raw_text import RawText
from ..core.sentence import Sentence
from ..corpus.format import Source
from ..corpus.passages import Excerpt, Passages, ends_paragraph
from ..corpus.raw import has_passages, read_passages, scan, split_passages
from ..corpus.reading import open_source, parse
from ..corpus.registry import RAW_FORMATS
from ..files import PathLike

if TYPE_CHECKING:
    from ..tagger import Tagger

Part = Sentence | RawText | Passages
"""What a reader gives: a sentence, or many at once if they are raw text."""

_SENTENCE_WEIGHT = 4
"""A word of a `Sentence` takes about this many times the memory of one in raw text."""


def read_excerpts(
    path: PathLike, source: Source | None = None, tagger: "Tagger | None" = None
) -> Iterator[Excerpt]:
    """The file's sentences, a batch at a time. Raises InputError for one that cannot be read."""
    source = source or Source()
    pieces, source = open_source(
        path, replace(source, segmenter=tagger.pipeline.segmenter) if tagger else source
    )
    for excerpt in Gatherer(source).excerpts(pieces):
        if len(excerpt.batch):
            yield excerpt._replace(batch=tagger.pipeline.run(excerpt.batch)) if tagger else excerpt


def read_parts(pieces: Iterable[str], source: Source) -> Iterator[Part]:
    if has_passages(source):
        return read_passages(pieces, source)
    return scan(pieces, source) if source.format in RAW_FORMATS else parse(pieces, source)


def excerpt_of(parts: Sequence[Part], source: Source, expand: bool | None) -> Excerpt:
    """Consecutive parts as one batch. By default, contractions are split in raw text alone."""
    expand = source.format in RAW_FORMATS if expand is None else expand
    if parts and isinstance(parts[0], Passages):
        return split_passages(parts[0], source, expand)
    if stretches := [part for part in parts if isinstance(part, RawText)]:
        return Excerpt(Batch.of_text(RawText.joined(stretches), expand, source.name), source)
    sentences = [part for part in parts if isinstance(part, Sentence)]
    return Excerpt(Batch.of_sentences(sentences, expand, source.name), source)


class Gatherer:
    """Holds parts until they make a batch, which is `copies` times smaller than usual."""

    def __init__(self, source: Source, expand: bool | None = None, copies: int = 1) -> None:
        self._source, self._expand, self._copies = source, expand, copies
        self._parts: list[Part] = []
        self._size = 0

    def excerpts(self, pieces: Iterable[str]) -> Iterator[Excerpt]:
        for part in read_parts(pieces, self._source):
            if isinstance(part, Passages):
                yield excerpt_of([part], self._source, self._expand)
                continue
            # The latest sentence waits, because white space at the end of the input is added to it.
            if (weight := _weight(part)) and self._size * self._copies >= BATCH_WORDS:
                yield from self.flush()
            self._parts.append(part)
            self._size += weight
        yield from self.flush()

    def flush(self) -> list[Excerpt]:
        """What is held, if anything."""
        parts, size, self._parts, self._size = self._parts, self._size, [], 0
        if not size:
            return []
        excerpt = excerpt_of(parts, self._source, self._expand)
        follows_gap = bool(excerpt.batch.raw and ends_paragraph(excerpt.batch.raw.text))
        self._source = replace(self._source, document="", starts_paragraph=follows_gap)
        return [excerpt]


def _weight(part: Sentence | RawText) -> int:
    if isinstance(part, Sentence):
        return _SENTENCE_WEIGHT * (1 + len(part.forms) + len(part.text or "") // 100)
    return len(part.starts) and len(part.starts) + len(part.text) // 100


def noticing_pauses(pieces: Iterable[str], on_pause: Callable[[], None]) -> Iterator[str]:
    """The same pieces. `on_pause` is called once the reader has dealt with an empty one."""
    for piece in pieces:
        yield piece
        if not piece:
            on_pause()
