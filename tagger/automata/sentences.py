"""The sentences whose lattices are exported, read and decoded as `tagchain tag` does it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ..core.batch import Batch, batched
from ..core.sentence import Sentence
from ..corpus.format import Source
from ..corpus.reading import open_source
from ..corpus.registry import RAW_FORMATS
from ..files import PathLike
from ..tagging.decoder import Decoding
from ..tagging.pipeline import Pipeline
from ..tagging.searched_text import searched_sentences


class Tokens(list[str]):
    """A sentence whose contractions are yet to be split, so that its lattice may branch."""


class _WithColumns(list[str]):
    """The words of a sentence whose further columns the model reads too."""

    def __init__(self, sentence: Sentence) -> None:
        super().__init__(sentence.forms)
        self.sentence = sentence


def read_sentences(
    tagger: Pipeline, path: PathLike, source: Source, expand: bool | None = None
) -> Iterator[list[str]]:
    """A file's sentences. With `expand` left as None, only those of raw text branch."""
    pieces, source = open_source(path, replace(source, segmenter=tagger.segmenter))
    expand = source.format in RAW_FORMATS if expand is None else expand
    for sentence in searched_sentences(tagger, pieces, source):
        if expand and sentence.holds_tokens():
            yield Tokens(sentence.forms)
        else:
            yield _WithColumns(sentence) if tagger.model.lexicon.columns else sentence.forms


def decoded(tagger: Pipeline, sentences: Iterable[Sequence[str]]) -> Iterator[Decoding]:
    """Batch after batch, in the order given, searched without a beam."""
    exact = replace(tagger, exact=True)
    for kind, group in groupby(sentences, type):
        for batch in batched(group):
            whole = [each.sentence for each in batch if isinstance(each, _WithColumns)]
            yield exact.decode(
                Batch.of_sentences(whole) if whole else Batch.of_words(batch, kind is Tokens)
            )
