"""What is done to every sentence of a run. A job is sent whole to other processes."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ..corpus.format import Layout
from ..corpus.passages import Excerpt
from ..corpus.reading import open_source
from ..corpus.registry import RECORD_FORMATS, TABLE_FORMATS
from ..corpus.source import Source
from ..corpus.writing import COLUMN_FORMATS, JSON_FORMATS, Part, Ranks, only_rank, render_part
from ..errors import InputError
from ..files import PathLike

if TYPE_CHECKING:
    from ..tagger import Tagger
    from ..treetagger.conversion import Conversion

_FORMATS_WITH_VALUES = ("conllu", *JSON_FORMATS, *COLUMN_FORMATS, *TABLE_FORMATS)
_FORMATS_OF_UPOS = ("xml", "bio")  # which have room for one tag, and would show that one
_PROBABILITY_WEIGHT = 4


@dataclass(frozen=True)
class Job:
    """A tagger, and how its inputs are read and its output is written.

    With `n_best`, a sentence is written once for each of its best tag sequences.
    """

    tagger: "Tagger"
    source: Source = field(default_factory=Source)
    output_format: str = "conllu"
    layout: Layout = field(default_factory=Layout)
    n_best: int | None = None
    # The output's name may suit another format for some inputs, as .xml does for EASy.
    formats_by_input: dict[str, str] = field(default_factory=dict)
    conversion: "Conversion | None" = None  # gives other tags than the model's
    id_prefix: str = ""  # starts each sentence's id

    def __post_init__(self) -> None:
        if self._shows_probabilities and self.output_format not in _FORMATS_WITH_VALUES:
            raise InputError(
                f"{self.output_format} output has no room for probabilities or costs; "
                "choose --output-format conllu, vertical, jsonl or csv"
            )
        if self.conversion and (self.n_best or self.tagger.pipeline.alternatives is not None):
            raise InputError("--n-best and --alternatives show the model's own tags; drop --tags")

    @property
    def _shows_probabilities(self) -> bool:
        pipeline = self.tagger.pipeline
        return bool(self.n_best or pipeline.confidence or pipeline.alternatives is not None)

    def open(self, path: PathLike) -> tuple[Iterator[str], Source]:
        """The text of an input, and how to read it. Raises InputError if it cannot be read."""
        pipeline, portion = self.tagger.pipeline, self.source.portion
        if self._shows_probabilities or pipeline.constraint or pipeline.keep_tags:
            portion //= _PROBABILITY_WEIGHT * (self.n_best or 1)  # a word takes more memory
        source = replace(self.source, segmenter=pipeline.segmenter, portion=portion)
        if self.conversion and self.conversion.keeps_contractions and source.expand is None:
            source = replace(source, expand=True)
        return open_source(path, source)

    def suited_to(self, source: Source) -> "Job":
        """The job with the output format that suits that input."""
        format = self.formats_by_input.get(str(source.format), self.output_format)
        return replace(self, output_format=format)

    def render(self, excerpt: Excerpt, before: int) -> Part:
        """Tag the excerpt, and give its output, with sentences numbered on from `before`."""
        layout = self._layout(excerpt.source)
        return render_part(
            self._tagged(excerpt), self.output_format, layout, before, self.id_prefix
        )

    def _tagged(self, excerpt: Excerpt) -> Ranks:
        batch, pipeline = excerpt.batch, self.tagger.pipeline
        if not len(batch):
            return only_rank(excerpt)
        if pipeline.constraint and self.output_format in COLUMN_FORMATS:
            batch = replace(batch, values=batch.values | {"constraint": ["met"] * len(batch)})
        if not self.n_best:
            return only_rank(self._converted(excerpt._replace(batch=pipeline.run(batch))))
        ranks = pipeline.run_ranked(batch, self.n_best)
        return [(excerpt._replace(batch=tagged), has_rank) for tagged, has_rank in ranks]

    def _converted(self, excerpt: Excerpt) -> Excerpt:
        if not self.conversion:
            return excerpt
        excerpt = excerpt.finished(markup=self.output_format in COLUMN_FORMATS)
        batch = self.conversion.apply(excerpt.batch)
        if self.output_format in _FORMATS_OF_UPOS:
            columns = {
                name: c for name, c in batch.columns.items() if name not in ("upos", "feats")
            }
            batch = replace(batch, columns=columns)
        return excerpt._replace(batch=batch)

    def _layout(self, source: Source) -> Layout:
        """A vertical file keeps its columns, and gains a tag column."""
        layout = self.layout
        if source.markup or source.format in ("xml", "html", *RECORD_FORMATS):
            layout = replace(layout, escaped=True)
        if source.format == self.output_format == "vertical" and not layout.columns:
            layout = replace(layout, columns=tuple(dict.fromkeys((*(source.columns or ()), "tag"))))
        return layout
