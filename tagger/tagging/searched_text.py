"""An input's sentences as the search sees them, for those who show its lattices."""

from collections.abc import Iterable, Iterator

from ..core.batch import Batch
from ..core.sentence import Sentence
from ..corpus.format import Source
from ..corpus.limits import check_sentence
from ..corpus.passages import Excerpt
from ..corpus.raw import has_passages, read_passages, scan, split_passages
from ..corpus.reading import parse
from ..corpus.registry import RAW_FORMATS
from .pipeline import Pipeline


def searched_sentences(
    pipeline: Pipeline, pieces: Iterable[str], source: Source
) -> Iterator[Sentence]:
    """The sentences of a settled source, less the tokens of raw text that tagging looks past.

    A sentence that held only such tokens is left empty, so that the others keep their numbers.
    """
    if source.format not in RAW_FORMATS:
        yield from filter(None, parse(pieces, source))
        return
    if has_passages(source):
        excerpts = (split_passages(each, source) for each in read_passages(pieces, source))
    else:
        stretches = (each for each in scan(pieces, source) if len(each.starts))
        excerpts = (Excerpt(Batch.of_text(each), source) for each in stretches)
    for excerpt in excerpts:
        prepared = pipeline.prepare(excerpt.batch)
        if prepared.skipped is None:
            sentences = list(filter(None, excerpt.sentences()))
        else:
            sentences = prepared.searched.sentences()
        yield from (check_sentence(sentence, source) for sentence in sentences)
