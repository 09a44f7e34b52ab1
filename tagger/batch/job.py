"""What is done to every sentence of a run. A job is sent whole to other processes."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, count, repeat
from typing import TYPE_CHECKING, NamedTuple

from ..core.batch import Batch
from ..core.sentence import Sentence
from ..corpus.format import Layout, Source
from ..corpus.passages import Excerpt
from ..corpus.reading import open_source
from ..corpus.registry import OUTPUT_FORMATS, RECORD_FORMATS, TABLE_FORMATS, find_format
from ..errors import InputError
from ..files import PathLike

if TYPE_CHECKING:
    from ..corpus.tables.word_table import Words
    from ..tagger import Tagger

_COLUMN_FORMATS = ("vertical", "treetagger")
_JSON_FORMATS = ("jsonl", "json")
_FORMATS_WITH_VALUES = ("conllu", *_JSON_FORMATS, *_COLUMN_FORMATS, *TABLE_FORMATS)
_PROBABILITY_WEIGHT = 4


class Rendered(NamedTuple):
    """Output in pieces, and which of them are sentences that take a number."""

    texts: list[bytes]
    numbered: list[bool]


@dataclass(frozen=True)
class Job:
    """A tagger, and how its inputs are read and its output is written.

    With `expand` left as None, contractions are split in raw text and in nothing else.
    With `n_best`, a sentence is written once for each of its best tag sequences.
    """

    tagger: "Tagger"
    source: Source = field(default_factory=Source)
    output_format: str = "conllu"
    layout: Layout = field(default_factory=Layout)
    expand: bool | None = None
    n_best: int | None = None
    # The output's name may suit another format for some inputs, as .xml does for EASy.
    formats_by_input: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self._shows_probabilities and self.output_format not in _FORMATS_WITH_VALUES:
            raise InputError(
                f"{self.output_format} output has no room for probabilities or costs; "
                "choose --output-format conllu, vertical, jsonl or csv"
            )

    @property
    def _shows_probabilities(self) -> bool:
        return bool(
            self.n_best
            or self.tagger.pipeline.confidence
            or self.tagger.pipeline.alternatives is not None
        )

    @property
    def _is_plain(self) -> bool:
        """Whether the output has only what the model itself predicts of each word."""
        return not (
            self._shows_probabilities
            or self.tagger.pipeline.constraint
            or self.tagger.pipeline.keep_tags
        )

    @property
    def copies(self) -> int:
        """How many times more memory a word may take, and so how many times smaller a batch is."""
        return 1 if self._is_plain else _PROBABILITY_WEIGHT * (self.n_best or 1)

    def open(self, path: PathLike) -> tuple[Iterator[str], Source]:
        portion = self.source.portion // self.copies
        return open_source(
            path, replace(self.source, segmenter=self.tagger.pipeline.segmenter, portion=portion)
        )

    def suited_to(self, source: Source) -> "Job":
        format = self.formats_by_input.get(str(source.format), self.output_format)
        return replace(self, output_format=format)

    def annotates_in_place(self, source: Source) -> bool:
        return source.format == self.output_format == "xml"

    def render(self, excerpt: Excerpt, numbers: Iterator[str]) -> Rendered:
        """Tag, and give the output as text. Each sentence that has words takes a number."""
        writer, source = find_format(self.output_format, OUTPUT_FORMATS), excerpt.source
        if self.annotates_in_place(source):
            from ..corpus.markup.tei import annotate

            return Rendered([annotate(self._tagged(excerpt))], [False])
        if self.output_format in _JSON_FORMATS and source.format in RECORD_FORMATS:
            from ..corpus.annotated.jsonl import as_items
            from ..corpus.tables.json_records import render_records

            lines = render_records(excerpt, self._ranked(excerpt))
            text = as_items(lines) if self.output_format == "json" else lines
            return Rendered([text.encode()], [False])
        if excerpt.batch.raw and writer.render_text and self._is_plain:
            excerpt = self._tagged(excerpt)
            if "chunk" not in excerpt.batch.columns:
                texts = writer.render_text(excerpt, numbers) if len(excerpt.batch) else []
                return Rendered(texts, [True] * len(texts))
            ranked = [[sentence] for sentence in excerpt.sentences()]
        else:
            ranked = self._ranked(excerpt)
        assert writer.render
        texts, layout = [], repeat(self._layout(source))
        for copies in ranked:
            ranks = _rank_numbers(next(numbers) if copies[0] else "")
            texts.append("".join(map(writer.render, copies, ranks, layout)).encode())
        return Rendered(texts, [bool(copies[0]) for copies in ranked])

    def tabulate(self, excerpt: Excerpt) -> "Words":
        """Tag, and give the output as rows of a table."""
        from ..corpus.tables.word_table import Words

        if excerpt.batch.raw and not self.n_best:
            return Words.of_excerpt(self._tagged(excerpt))
        return Words.of_sentences(self._ranked(excerpt)).of_records(excerpt)

    def _tagged(self, excerpt: Excerpt) -> Excerpt:
        batch = excerpt.batch
        return excerpt._replace(batch=self.tagger.pipeline.run(batch)) if len(batch) else excerpt

    def _ranked(self, excerpt: Excerpt) -> list[list[Sentence]]:
        """The tagged copies of each sentence: one, unless the n best are asked for."""
        if self.n_best:
            batch = excerpt.batch
            if batch.raw:
                batch = Batch.of_sentences(
                    excerpt.sentences(), bool(batch.splittable.any()), batch.name
                )
            ranked = self.tagger.pipeline.run_ranked(batch, self.n_best)
        else:
            ranked = [[sentence] for sentence in self._tagged(excerpt).sentences()]
        if self.tagger.pipeline.constraint and self.output_format in _COLUMN_FORMATS:
            for sentence in chain.from_iterable(ranked):  # so that all rows have the same columns
                sentence.values = {"constraint": "met"} | sentence.values
        return ranked

    def _layout(self, source: Source) -> Layout:
        """A vertical file keeps its columns, and gains a tag column."""
        layout = self.layout
        if source.markup or source.format in ("xml", "html", *RECORD_FORMATS):
            layout = replace(layout, escaped=True)
        if source.format == self.output_format == "vertical" and not layout.columns:
            layout = replace(layout, columns=tuple(dict.fromkeys((*(source.columns or ()), "tag"))))
        return layout


def _rank_numbers(number: str) -> Iterator[str]:
    return chain([number], (f"{number}-{rank}" for rank in count(2)))
