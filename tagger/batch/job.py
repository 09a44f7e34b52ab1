"""What is done to every sentence of a run. A job is sent whole to other processes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from tagchain.corpus.format import Layout, Source
from tagchain.corpus.formats import OUTPUT_FORMATS, find_format
from tagchain.corpus.reading import open_source
from tagchain.corpus.sentence import Sentence
from tagchain.files import PathLike

if TYPE_CHECKING:
    from tagchain.tagging.tagger import Tagger

RAW_FORMATS = ("text", "lines")


@dataclass(frozen=True)
class Job:
    """With `expand` left as None, contractions are split in raw text and in nothing else."""

    tagger: "Tagger"
    source: Source = field(default_factory=Source)
    output_format: str = "conllu"
    layout: Layout = field(default_factory=Layout)
    expand: bool | None = None

    def open(self, path: PathLike) -> tuple[Iterator[str], Source]:
        return open_source(path, replace(self.source, segmenter=self.tagger.model.segmenter))

    def process(
        self, sentences: list[Sentence], source: Source, numbers: Iterable[str]
    ) -> list[str]:
        """Tag a batch, and give the output of each sentence."""
        expand = source.format in RAW_FORMATS if self.expand is None else self.expand
        self.tagger.tag_batch([sentence for sentence in sentences if sentence.forms], expand=expand)
        render = find_format(self.output_format, OUTPUT_FORMATS).render
        assert render
        layout = self._layout(source)
        numbers = iter(numbers)
        return [render(s, next(numbers) if s.forms else "", layout) for s in sentences]

    def _layout(self, source: Source) -> Layout:
        """A vertical file keeps its columns and its own way of escaping, and gains a tag column."""
        layout = self.layout
        if source.markup:
            layout = replace(layout, escaped=source.format != "vertical")
        if source.format == self.output_format == "vertical" and not layout.columns:
            layout = replace(layout, columns=tuple(dict.fromkeys((*(source.columns or ()), "tag"))))
        return layout
