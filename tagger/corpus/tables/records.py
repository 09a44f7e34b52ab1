"""Rows of a table and JSON objects, each with a text to be tagged and other fields to be kept."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from html import escape
from typing import Any, NamedTuple

import numpy as np

from tagchain.fst.arrays import Longs

from ...core.batch import Batch
from ...core.columns import Column
from ...core.placement import Document, Placement
from ...core.raw_text import RawText
from ..passages import PARAGRAPH_BREAK, Passages, sentence_starts
from ..source import Source
from .values import as_text

_UNWRITABLE = re.compile("[\0\ud800-\udfff]")
_NOT_ON_A_LINE = re.compile("[\0-\x1f\x85\u2028\u2029\ud800-\udfff]+")
_FIELD_WEIGHT = 10


class Record(NamedTuple):
    fields: dict[str, Any]  # the text among them
    text_name: str
    line: int
    written: str = ""  # its line of JSON, if it has one

    @property
    def others(self) -> dict[str, Any]:
        return {name: value for name, value in self.fields.items() if name != self.text_name}


@dataclass
class Records(Passages):
    """Offsets count from the start of each record's own text."""

    records: list[Record]
    places: Longs  # where the text of each starts
    first_number: int  # of the first record, counted from 1
    name_prefix: str  # for those that have no id

    def record_of_sentence(self, raw: RawText) -> Longs:
        return np.searchsorted(self.places, sentence_starts(raw), "right") - 1

    def offsets(self, raw: RawText) -> tuple[Longs, Longs]:
        shifts = np.repeat(self.places[self.record_of_sentence(raw)], np.diff(raw.first_token))
        return raw.starts - shifts, raw.ends - shifts

    def lines(self, raw: RawText) -> list[int]:
        return [self.records[at].line for at in self.record_of_sentence(raw).tolist()]

    def documents(self, raw: RawText) -> list[str]:
        return [self._documents[at].name for at in self.record_of_sentence(raw).tolist()]

    def placement(self, batch: Batch) -> Placement:
        """The white space at the two ends of a record's text is not shown."""
        raw = batch.raw
        assert raw
        placement, of_sentence = Placement.of_raw(raw), self.record_of_sentence(raw)
        firsts = np.flatnonzero(np.diff(of_sentence, prepend=-1))
        spaces = Column([*placement.spaces.values, " "], placement.spaces.rows)
        if len(firsts):
            spaces.rows[np.append(raw.first_token[firsts[1:]], 0) - 1] = len(spaces.values) - 1
        for sentence, record in zip(firsts.tolist(), of_sentence[firsts].tolist(), strict=True):
            placement.leading[sentence] = ""
            placement.documents[sentence] = self._documents[record]
        starts, ends = self.offsets(raw)
        return placement._replace(starts=starts, ends=ends, spaces=spaces)

    def markup(self, raw: RawText) -> list[tuple[int, int, str]]:
        """Each record is a <doc>, as CWB and Sketch Engine expect."""
        of_sentence, sizes, tags = self.record_of_sentence(raw), np.diff(raw.first_token), []
        records, firsts, counts = np.unique(of_sentence, return_index=True, return_counts=True)
        for record, first, last in np.transpose((records, firsts, firsts + counts - 1)).tolist():
            name, metadata = self._documents[record]
            fields = {_attribute_name(key): value for key, value in (metadata or {}).items()}
            pairs = "".join(
                f' {key}="{escape(_NOT_ON_A_LINE.sub(" ", as_text(value)))}"'
                for key, value in ({"id": ""} | fields | {"id": name}).items()
            )
            tags += [(first, 0, f"<doc{pairs}>"), (last, int(sizes[last]), "</doc>")]
        return tags

    def other_fields(self) -> list[dict[str, Any]]:
        """The fields of each record but its text, or else its number as `row`."""
        numbered = enumerate(self.records, self.first_number)
        return [record.others or {"row": number} for number, record in numbered]

    @cached_property
    def _documents(self) -> list[Document]:
        numbered = enumerate(self.records, self.first_number)
        return [Document.of_fields(each.others, f"{self.name_prefix}{n}") for n, each in numbered]


@lru_cache(maxsize=256)
def _attribute_name(key: str) -> str:
    return re.sub(r"^(?![^\W\d])|\W", "_", key)


def gather_records(records: Iterable[Record | None], source: Source) -> Iterator[Records]:
    """Portions of bounded size. None stands for a pause of the input, and ends a portion."""
    held: list[Record] = []
    texts: list[str] = []
    size, number = 0, 1

    def portion() -> Records:
        nonlocal held, texts, size, number
        sizes = np.fromiter(map(len, texts), np.int64, len(texts)) + len(PARAGRAPH_BREAK)
        prefix = f"{source.document}:" if source.document else ""
        made = Records(PARAGRAPH_BREAK.join(texts), held, np.cumsum(sizes) - sizes, number, prefix)
        held, texts, size, number = [], [], 0, number + len(held)
        return made

    for record in records:
        if record:
            held.append(record)
            texts.append(_text_of(record, source))
            size += max(len(texts[-1]) + _FIELD_WEIGHT * len(record.fields), len(record.written))
        if held and (size > source.portion or not record):
            yield portion()
    if held:
        yield portion()


def _text_of(record: Record, source: Source) -> str:
    value = record.fields.get(record.text_name)
    if isinstance(value, list | dict | bytes):
        problem = f"{record.text_name!r} holds a {type(value).__name__}, where a text is needed"
        raise source.error(record.line, problem)
    text = as_text(value)
    if not text.isprintable() and (character := _UNWRITABLE.search(text)):
        problem = f"the text holds U+{ord(character[0]):04X}, which is no character; remove it"
        raise source.error(record.line, problem)
    return text
