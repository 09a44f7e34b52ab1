"""Raw text: running prose (`text`), or a sentence a line (`lines`)."""

from collections.abc import Iterable, Iterator

from tagchain.corpus.format import Format, Source
from tagchain.corpus.sentence import Sentence


def _parse(pieces: Iterable[str], source: Source) -> Iterator[Sentence]:
    from tagchain.segmentation.segmenter import Segmenter

    segmenter = source.segmenter or Segmenter.default()
    return segmenter.segment(pieces, lines=source.format == "lines")


TEXT = Format(_parse)
LINES = Format(_parse)
