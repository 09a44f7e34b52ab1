"""Prose taken out of a larger document, and the way back to its places there.

Passages         paragraphs of markup, or cells of a table, as one text to be split and tagged
Excerpt          a batch, with the part of an input that it came from
Placement        what writers show of where the sentences of raw text stand
with_paragraphs  marks the sentences of plain text that start a paragraph
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from tagchain.fst.arrays import Longs

from ..core.batch import Batch
from ..core.columns import Column
from ..core.raw_text import RawText
from ..core.sentence import Sentence
from .format import Source

PARAGRAPH_BREAK = "\n\n"
_ID_KEYS = (
    re.compile(r"(?i)_?id|identifi(er|ant)"),
    re.compile(r"(?i:id[ _-].*|.*[ _-]id)|.*[a-z]I[dD]"),
)
_BLANK_LINE = re.compile(r"(?:\r\n?+|\n)[^\S\r\n]*+[\r\n]")


class Document(NamedTuple):
    name: str
    metadata: dict[str, Any] | None = None

    @classmethod
    def of_fields(cls, fields: dict[str, Any], unnamed: str) -> "Document":
        """A row or record is named by its id, if it has one."""
        key = id_key(tuple(fields))
        name = "" if key is None or fields[key] is None else " ".join(str(fields[key]).split())
        return cls(name or unnamed, {each: value for each, value in fields.items() if each != key})


@lru_cache(maxsize=64)
def id_key(keys: tuple[str, ...]) -> str | None:
    """The title that names an id, such as `id` or else `user_id`."""
    return next((key for pattern in _ID_KEYS for key in keys if pattern.fullmatch(key)), None)


class Placement(NamedTuple):
    starts: Longs  # for each token, in the input
    ends: Longs
    spaces: Column  # after each token
    leading: list[str]  # for each sentence
    starts_paragraph: list[bool]
    documents: dict[int, Document]  # by the sentence that starts each

    @classmethod
    def of_text(cls, batch: Batch, starts_paragraph: bool, document: str) -> "Placement":
        """For plain text. The last two arguments describe its first sentence."""
        raw = batch.raw
        assert raw
        firsts = raw.first_token[1:-1]
        gap_starts, gap_ends = raw.ends[firsts - 1], raw.starts[firsts]
        paragraphs = [starts_paragraph, *[False] * len(firsts)][: len(batch)]
        for gap in np.flatnonzero(gap_ends - gap_starts > 1).tolist():
            paragraphs[gap + 1] = bool(_BLANK_LINE.search(raw.text, gap_starts[gap], gap_ends[gap]))
        documents = {0: Document(document)} if document and len(batch) else {}
        places = raw.starts + raw.offset, raw.ends + raw.offset
        return cls(*places, batch.spaces(), raw.leading_spaces(), paragraphs, documents)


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
    def placement(self, batch: Batch) -> Placement: ...

    def documents(self, raw: RawText) -> list[str]:
        """The name of the record that holds each sentence, or ""."""
        return [""] * len(raw.stops)

    def with_markup(self, sentences: list[Sentence], raw: RawText) -> list[Sentence]:
        """The sentences with the tags between their tokens. One with no words may follow."""
        return sentences


class Excerpt(NamedTuple):
    """Consecutive sentences of one input, before or after tagging."""

    batch: Batch
    source: Source
    passages: Passages | None = None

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

    def documents(self) -> list[str]:
        """The name of the row or record that holds each sentence, or ""."""
        raw = self.batch.raw
        return self.passages.documents(raw) if self.passages and raw else [""] * len(self.batch)

    def placement(self) -> Placement:
        source = self.source
        if self.passages:
            placement = self.passages.placement(self.batch)
        else:
            placement = Placement.of_text(self.batch, source.starts_paragraph, source.document)
        if source.format == "lines":
            return placement._replace(starts_paragraph=[False] * len(self.batch))
        return placement

    def sentences(self) -> list[Sentence]:
        """The sentences as objects. A last one with no words may carry the markup that is left."""
        sentences, raw = self.batch.sentences(), self.batch.raw
        if not raw:
            return sentences
        placement = self.placement()
        for sentence, is_first in zip(sentences, placement.starts_paragraph, strict=True):
            sentence.starts_paragraph = is_first
        for number, document in placement.documents.items():
            sentences[number].starts_document = True
            sentences[number].document, sentences[number].metadata = document
        if not self.passages:
            return sentences
        starts, ends = placement.starts.tolist(), placement.ends.tolist()
        spaces, spans = placement.spaces.cells(), pairwise(raw.first_token.tolist())
        rows = zip(sentences, spans, placement.leading, self.lines(), strict=True)
        for sentence, (first, end), leading, line in rows:
            sentence.starts, sentence.ends = starts[first:end], ends[first:end]
            sentence.spaces, sentence.leading, sentence.line = spaces[first:end], leading, line
        return self.passages.with_markup(sentences, raw)


def sentence_starts(raw: RawText) -> Longs:
    return raw.starts[raw.first_token[:-1]]


def ends_paragraph(text: str) -> bool:
    return bool(_BLANK_LINE.search(text, len(text.rstrip())))


def with_paragraphs(sentences: Iterable[Sentence], first: bool = True) -> Iterator[Sentence]:
    for sentence in sentences:
        sentence.starts_paragraph = first
        first = bool(sentence.spaces and ends_paragraph(sentence.spaces[-1]))
        yield sentence
