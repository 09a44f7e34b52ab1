"""Prose taken out of a larger document, and the way back to its places there.

Passages         paragraphs of markup, or cells of a table, as one text to be split and tagged
Excerpt          a batch, with the part of an input that it came from
reader_of        makes a reader of a parser that yields a sentence at a time
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from tagchain.fst.arrays import Longs

from ..core.batch import Batch
from ..core.placement import Document, Insertions, Placement
from ..core.raw_text import RawText
from ..core.sentence import Sentence
from .limits import check_sentence
from .source import Source

PARAGRAPH_BREAK = "\n\n"
CHARACTERS_PER_WORD = 6
_OBJECT_WEIGHT = 4  # how many times more memory a word takes in a `Sentence`


@dataclass
class Passages(ABC):
    """A blank line in `text` parts one passage from the next. It can be sent to another process."""

    text: str

    def adjusted(self, raw: RawText, source: Source) -> RawText:
        """The split text, with any tokens and sentences that the document itself gives."""
        return raw

    @abstractmethod
    def offsets(self, raw: RawText) -> tuple[Longs, Longs]:
        """Where each token starts and ends in the input."""

    @abstractmethod
    def lines(self, raw: RawText) -> list[int]:
        """The line of the input on which each sentence starts."""

    @abstractmethod
    def placement(self, batch: Batch) -> Placement:
        """Where the sentences of a batch of this text stand in the input."""

    def markup(self, raw: RawText) -> list[tuple[int, int, str]]:
        """The XML tags in order, each after its sentence and the token there that it precedes."""
        return []

    def with_annotation(self, batch: Batch) -> Batch:
        """The untagged batch with any words and columns that the document itself gives."""
        return batch


class Excerpt(NamedTuple):
    """Consecutive sentences of one input, before or after tagging."""

    batch: Batch
    source: Source
    passages: Passages | None = None

    @classmethod
    def of_input(cls, batch: Batch, source: Source) -> "Excerpt":
        """For input that is already split. Its first sentence shows the source's `document`."""
        placement = batch.placed._replace(ends_document=source.ends_input)
        if source.document and len(batch.tokens):
            first = int((batch.first_token > 0).argmax()) - 1
            name, metadata = placement.documents.get(first, Document(""))
            placement.documents[first] = Document(name or source.document, metadata)
        return cls(replace(batch, name=source.name, placement=placement), source)

    def lines(self) -> list[int]:
        """The line of the input, or the row of a sheet, on which each sentence starts."""
        raw = self.batch.raw
        return self.passages.lines(raw) if self.passages and raw else self.batch.lines()

    def offsets(self) -> tuple[Longs, Longs] | None:
        """Where each token of raw text starts and ends: in its file, or in its cell of a table."""
        if not (raw := self.batch.raw):
            return None
        if self.passages:
            return self.passages.offsets(raw)
        return raw.starts + raw.offset, raw.ends + raw.offset

    def finished(self, markup: bool = False) -> "Excerpt":
        """With the batch as writers take it. The tags of a document are found only on request."""
        batch, source, passages = self
        if batch.is_finished or not (raw := batch.raw):
            return self._replace(batch=batch.finished())
        if passages:
            tags = Insertions.of(passages.markup(raw) if markup else ())
            placement = passages.placement(batch)._replace(lines=passages.lines(raw), markup=tags)
        else:
            placement = Placement.of_raw(raw, source.document)
            placement = placement._replace(ends_document=source.ends_input)
        return self._replace(batch=batch.finished(placement))

    def sentences(self) -> list[Sentence]:
        """The sentences as objects. A last one with no words may carry the markup that is left."""
        return self.finished(markup=True).batch.sentences()


def reader_of(
    parse: Callable[[Iterable[str], Source], Iterator[Sentence | None]],
) -> Callable[[Iterable[str], Source], Iterator[Excerpt]]:
    """A format's `read`, from a parser that yields sentences, and None where its input pauses."""

    def read(pieces: Iterable[str], source: Source) -> Iterator[Excerpt]:
        group: list[Sentence] = []
        size = 0
        for sentence in chain(parse(pieces, source), [None]):
            if group and (sentence is None or size * CHARACTERS_PER_WORD > source.portion):
                batch = Batch.of_sentences(group, bool(source.expand))
                yield Excerpt.of_input(batch, source)
                group, size, source = [], 0, replace(source, document="")
            if sentence is not None:
                group.append(check_sentence(sentence, source))
                size += _OBJECT_WEIGHT * (len(sentence) + 1)

    return read


def sentence_starts(raw: RawText) -> Longs:
    return raw.starts[raw.first_token[:-1]]
