"""What is done to every sentence of a run. A job is sent whole to other processes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count, repeat
from typing import TYPE_CHECKING

from ..core.batch import Batch
from ..core.raw_text import RawText
from ..core.sentence import Sentence
from ..corpus.format import Layout, Source
from ..corpus.raw import scan
from ..corpus.reading import open_source, parse
from ..corpus.registry import OUTPUT_FORMATS, RAW_FORMATS, find_format
from ..errors import InputError
from ..files import PathLike

if TYPE_CHECKING:
    from ..tagger import Tagger

Part = Sentence | RawText
"""What a reader gives: a sentence, or many at once if they are raw text."""

_COLUMN_FORMATS = ("vertical", "treetagger")
_FORMATS_WITH_VALUES = ("conllu", "jsonl", *_COLUMN_FORMATS)


@dataclass(frozen=True)
class Job:
    """With `expand` left as None, contractions are split in raw text and in nothing else.

    With `n_best`, a sentence is written once for each of its best tag sequences.
    """

    tagger: "Tagger"
    source: Source = field(default_factory=Source)
    output_format: str = "conllu"
    layout: Layout = field(default_factory=Layout)
    expand: bool | None = None
    n_best: int | None = None

    def __post_init__(self) -> None:
        if self._shows_probabilities and self.output_format not in _FORMATS_WITH_VALUES:
            raise InputError(
                f"{self.output_format} output has no room for probabilities or costs; "
                "choose --output-format conllu, vertical or jsonl"
            )

    @property
    def _shows_probabilities(self) -> bool:
        return bool(self.n_best or self.tagger.confidence or self.tagger.alternatives is not None)

    @property
    def copies(self) -> int:
        """How many times larger the output may be, and so how many times smaller a batch."""
        return self.n_best or 1

    def open(self, path: PathLike) -> tuple[Iterator[str], Source]:
        return open_source(path, replace(self.source, segmenter=self.tagger.model.segmenter))

    def read(self, pieces: Iterable[str], source: Source) -> Iterator[Part]:
        """The parts of an input, to be gathered into batches."""
        steered = self.tagger.constraint or self.tagger.keep_tags
        plain = not (source.markup or steered or self._shows_probabilities)
        return (
            scan(pieces, source)
            if source.format in RAW_FORMATS and plain
            else parse(pieces, source)
        )

    def batch(self, parts: Sequence[Part], source: Source) -> Batch:
        """Consecutive parts as one batch. Raw text shows the name `source.document`."""
        expand = source.format in RAW_FORMATS if self.expand is None else self.expand
        if stretches := [part for part in parts if isinstance(part, RawText)]:
            return Batch.of_text(RawText.joined(stretches), expand, source.name, source.document)
        sentences = [part for part in parts if isinstance(part, Sentence)]
        return Batch.of_sentences(sentences, expand, source.name)

    def process(self, batch: Batch, source: Source, numbers: Iterator[str]) -> list[bytes]:
        """Tag a batch, and give the output of each sentence. One with words takes a number."""
        writer, layout = find_format(self.output_format, OUTPUT_FORMATS), self._layout(source)
        if batch.raw and writer.render_text:
            return writer.render_text(self.tagger.run(batch), numbers)
        if self.tagger.constraint and self.output_format in _COLUMN_FORMATS:
            for sentence in batch.origins or ():
                sentence.values["constraint"] = "met"  # so that all rows have the same columns
        if self.n_best:
            ranked = self.tagger.run_ranked(batch, self.n_best)
        else:
            ranked = [[sentence] for sentence in self.tagger.run(batch).sentences()]
        assert writer.render
        texts = (
            map(
                writer.render,
                copies,
                _rank_numbers(next(numbers) if copies[0] else ""),
                repeat(layout),
            )
            for copies in ranked
        )
        return ["".join(text).encode() for text in texts]

    def _layout(self, source: Source) -> Layout:
        """A vertical file keeps its columns and its own way of escaping, and gains a tag column."""
        layout = self.layout
        if source.markup:
            layout = replace(layout, escaped=source.format != "vertical")
        if source.format == self.output_format == "vertical" and not layout.columns:
            layout = replace(layout, columns=tuple(dict.fromkeys((*(source.columns or ()), "tag"))))
        return layout


def _rank_numbers(number: str) -> Iterator[str]:
    return chain([number], (f"{number}-{rank}" for rank in count(2)))
