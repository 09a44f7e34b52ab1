"""What is done to every sentence of a run. A job is sent whole to other processes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, count, repeat
from typing import TYPE_CHECKING

from tagchain.corpus.format import Layout, Source
from tagchain.corpus.formats import OUTPUT_FORMATS, find_format
from tagchain.corpus.reading import open_source
from tagchain.corpus.sentence import Sentence
from tagchain.errors import InputError
from tagchain.files import PathLike

if TYPE_CHECKING:
    from tagchain.tagging.tagger import Tagger

RAW_FORMATS = ("text", "lines")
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
        shows_more = self.n_best or self.tagger.confidence or self.tagger.alternatives is not None
        if shows_more and self.output_format not in _FORMATS_WITH_VALUES:
            raise InputError(
                f"{self.output_format} output has no room for probabilities or costs; "
                "choose --output-format conllu, vertical or jsonl"
            )

    @property
    def copies(self) -> int:
        """How many times larger the output may be, and so how many times smaller a batch."""
        return self.n_best or 1

    def open(self, path: PathLike) -> tuple[Iterator[str], Source]:
        return open_source(path, replace(self.source, segmenter=self.tagger.model.segmenter))

    def process(
        self, sentences: list[Sentence], source: Source, numbers: Iterable[str]
    ) -> list[str]:
        """Tag a batch, and give the output of each sentence."""
        expand = source.format in RAW_FORMATS if self.expand is None else self.expand
        worded = [sentence for sentence in sentences if sentence.forms]
        if self.tagger.constraint and self.output_format in _COLUMN_FORMATS:
            for sentence in worded:
                sentence.values["constraint"] = "met"  # so that all rows have the same columns
        render = find_format(self.output_format, OUTPUT_FORMATS).render
        assert render
        layout = self._layout(source)
        numbers = iter(numbers)
        if not self.n_best:
            self.tagger.tag_batch(worded, expand=expand, name=source.name)
            return [render(s, next(numbers) if s.forms else "", layout) for s in sentences]
        ranked = iter(
            self.tagger.n_best_batch(worded, self.n_best, expand=expand, name=source.name)
        )
        return [
            "".join(map(render, next(ranked), _rank_numbers(next(numbers)), repeat(layout)))
            if sentence.forms
            else render(sentence, "", layout)
            for sentence in sentences
        ]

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
