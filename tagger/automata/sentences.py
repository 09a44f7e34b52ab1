"""The sentences whose lattices are exported, read and decoded as `tagchain tag` does it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from tagchain.batch.job import RAW_FORMATS, Job
from tagchain.corpus.format import Source
from tagchain.corpus.reading import parse
from tagchain.files import PathLike
from tagchain.tagging.batches import batched
from tagchain.tagging.decoder import Decoding
from tagchain.tagging.filling import holds_tokens
from tagchain.tagging.tagger import Tagger


class Tokens(list[str]):
    """A sentence whose contractions are yet to be split, so that its lattice may branch."""


def read_sentences(
    tagger: Tagger, path: PathLike, source: Source, expand: bool | None = None
) -> Iterator[list[str]]:
    """With `expand` left as None, contractions are split in raw text and in nothing else."""
    pieces, source = Job(tagger, source).open(path)
    expand = source.format in RAW_FORMATS if expand is None else expand
    for sentence in filter(None, parse(pieces, source)):
        yield Tokens(sentence.forms) if expand and holds_tokens(sentence) else sentence.forms


def decoded(tagger: Tagger, sentences: Iterable[Sequence[str]]) -> Iterator[Decoding]:
    """Batch after batch, in the order given, searched without a beam."""
    exact = tagger.using(exact=True)
    for are_tokens, group in groupby(sentences, lambda sentence: isinstance(sentence, Tokens)):
        for batch in batched(group):
            yield exact.decode(batch, expand=are_tokens)
