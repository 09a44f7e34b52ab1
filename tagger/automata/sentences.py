"""The sentences whose lattices are exported, read and decoded as `tagchain tag` does it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ..core.batch import Batch, batched
from ..corpus.format import Source
from ..corpus.reading import open_source, parse
from ..corpus.registry import RAW_FORMATS
from ..files import PathLike
from ..tagging.decoder import Decoding
from ..tagging.pipeline import Pipeline


class Tokens(list[str]):
    """A sentence whose contractions are yet to be split, so that its lattice may branch."""


def read_sentences(
    tagger: Pipeline, path: PathLike, source: Source, expand: bool | None = None
) -> Iterator[list[str]]:
    """With `expand` left as None, contractions are split in raw text and in nothing else."""
    pieces, source = open_source(path, replace(source, segmenter=tagger.segmenter))
    expand = source.format in RAW_FORMATS if expand is None else expand
    for sentence in filter(None, parse(pieces, source)):
        yield Tokens(sentence.forms) if expand and sentence.holds_tokens() else sentence.forms


def decoded(tagger: Pipeline, sentences: Iterable[Sequence[str]]) -> Iterator[Decoding]:
    """Batch after batch, in the order given, searched without a beam."""
    exact = replace(tagger, exact=True)
    for are_tokens, group in groupby(sentences, lambda sentence: isinstance(sentence, Tokens)):
        for batch in batched(group):
            yield exact.search(Batch.of_words(batch, are_tokens))
