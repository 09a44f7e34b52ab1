"""Rows of a table and JSON objects, each with a text to be tagged and other fields to be kept."""

import logging
import re
from collections import UserDict
from collections.abc import Generator, ItemsView, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from html import escape, unescape
from html.entities import html5
from itertools import chain, islice, takewhile
from typing import Any, NamedTuple

import numpy as np

from tagchain.fst.arrays import Longs

from ...core.batch import Batch
from ...core.columns import Column
from ...core.placement import Document, Placement
from ...core.raw_text import Mend, RawText, mend_shifts, mended_text
from ..markup.elements import HTML, Role
from ..passages import PARAGRAPH_BREAK, Passages, sentence_starts
from ..source import Source
from .columns import (
    choose_texts,
    holds_prose,
    is_prose,
    is_text_name,
    is_text_title,
    text_candidates,
)
from .dialect import SAMPLE_ROWS
from .values import as_text

Fields = dict[str, Any]

_UNWRITABLE = re.compile("[\0\ud800-\udfff]")
_NOT_ON_A_LINE = re.compile("[\0-\x1f\x85\u2028\u2029\ud800-\udfff]+")
_REFERENCE = r"&(?:amp;)*(?P<name>[A-Za-z]\w{1,31};|#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};)"
_TAG = r"""</?(?P<tag>[A-Za-z][\w:-]*+)(?:[ ]+[\w:-]+=(?:"[^"<\n]*"|'[^'<\n]*'|[^\s<>]+))*+ */?>"""
_SURE_TAG = re.compile(r"</[a-z]\w*>|<br */?>")
_IN_PLACE_OF = {Role.BLOCK: PARAGRAPH_BREAK, Role.LINE_BREAK: "\n", Role.GAP: " "}
_FIELD_WEIGHT = 10
_DEEPEST_PATH = 8
_log = logging.getLogger("tagchain")


class Record(NamedTuple):
    fields: Fields  # its texts among them
    line: int
    written: str = ""  # its JSON, if it was read so


@dataclass
class Records(Passages):
    """The texts of some records. Offsets count from the start of each text, as it was written."""

    records: list[Record]
    first_number: int  # of the first record, counted from 1
    name_prefix: str  # for those that have no id
    label: str  # the field that tells the texts of one record apart
    text_name: str
    # For each text. A record has at least one, which may be empty.
    owners: Longs
    places: Longs  # where it starts, before the mends
    beside: dict[int, Fields]  # the other fields, where they are not just all but `text_name`
    mends: Sequence[Mend] = ()
    typed: Any = None  # the records as an Arrow table, if they came from one

    def text_of_sentence(self, raw: RawText) -> Longs:
        """The number of the text that holds each sentence."""
        return np.searchsorted(self.places, self._unmended(sentence_starts(raw)), "right") - 1

    def record_of_sentence(self, raw: RawText) -> Longs:
        """The number, in `records`, of the one that holds each sentence."""
        return self.owners[self.text_of_sentence(raw)]

    def offsets(self, raw: RawText) -> tuple[Longs, Longs]:
        shifts = np.repeat(self.places[self.text_of_sentence(raw)], np.diff(raw.first_token))
        return self._unmended(raw.starts) - shifts, self._unmended(raw.ends, True) - shifts

    def _unmended(self, places: Longs, are_ends: bool = False) -> Longs:
        if not self.mends:
            return places
        shifts = mend_shifts(self.mends)
        starts, ends = np.array([mend[:2] for mend in self.mends]).T
        if are_ends:
            return places + shifts[np.searchsorted(starts - shifts[:-1], places)]
        return places + shifts[np.searchsorted(ends - shifts[1:], places, "right")]

    def lines(self, raw: RawText) -> list[int]:
        return [self.records[at].line for at in self.record_of_sentence(raw).tolist()]

    def placement(self, batch: Batch) -> Placement:
        """The white space at the two ends of a record's text is not shown."""
        raw = batch.raw
        assert raw
        placement, of_sentence = Placement.of_raw(raw), self.text_of_sentence(raw)
        firsts = np.flatnonzero(np.diff(of_sentence, prepend=-1))
        spaces = Column([*placement.spaces.values, " "], placement.spaces.rows)
        if len(firsts):
            spaces.rows[np.append(raw.first_token[firsts[1:]], 0) - 1] = len(spaces.values) - 1
        for sentence in firsts.tolist():
            placement.leading[sentence] = ""
        documents: Any = _Documents(self, firsts, of_sentence[firsts])
        starts, ends = self.offsets(raw)
        return placement._replace(starts=starts, ends=ends, spaces=spaces, documents=documents)

    def markup(self, raw: RawText) -> list[tuple[int, int, str]]:
        """Each record is a <doc>, as CWB and Sketch Engine expect."""
        of_sentence, sizes, tags = self.text_of_sentence(raw), np.diff(raw.first_token), []
        records, firsts, counts = np.unique(of_sentence, return_index=True, return_counts=True)
        for record, first, last in np.transpose((records, firsts, firsts + counts - 1)).tolist():
            name, metadata = self.named[record]
            fields = {_attribute_name(key): value for key, value in (metadata or {}).items()}
            pairs = "".join(
                f' {key}="{escape(_NOT_ON_A_LINE.sub(" ", as_text(value)))}"'
                for key, value in ({"id": ""} | fields | {"id": name}).items()
            )
            tags += [(first, 0, f"<doc{pairs}>"), (last, int(sizes[last]), "</doc>")]
        return tags

    def other_fields(self) -> list[Fields]:
        """For each text, the other fields of its record, or else the record's number as `row`."""
        pairs = zip(self._others, (self.owners + self.first_number).tolist(), strict=True)
        return [
            others if len(others) > (self.label in others) else {"row": number} | others
            for others, number in pairs
        ]

    @cached_property
    def _others(self) -> list[Fields]:
        others = []
        for text, owner in enumerate(self.owners.tolist()):
            if (fields := self.beside.get(text)) is None:
                fields = self.records[owner].fields.copy()
                del fields[self.text_name]
            others.append(fields)
        return others

    @cached_property
    def named(self) -> list[Document]:
        """The name and the metadata of each text."""
        numbers = (self.owners + self.first_number).tolist()
        names = [f"{self.name_prefix}{number}" for number in numbers]
        documents = list(map(Document.of_fields, self._others, names))
        for text, fields in self.beside.items():
            if self.label in fields:
                name, metadata = documents[text]
                documents[text] = Document(f"{name}:{fields[self.label]}", metadata)
        return documents


class _Documents(UserDict[int, Document]):
    """By the sentence that starts each. Tables and JSON never show them, so they are made late."""

    def __init__(self, records: Records, sentences: Longs, texts: Longs) -> None:
        self._records, self._sentences, self._texts = records, sentences, texts

    @cached_property
    def data(self) -> dict[int, Document]:  # type: ignore[override]
        documents = map(self._records.named.__getitem__, self._texts.tolist())
        return dict(zip(self._sentences.tolist(), documents, strict=True))

    def items(self) -> ItemsView[int, Document]:
        return self.data.items()


@lru_cache(maxsize=256)
def _attribute_name(key: str) -> str:
    return re.sub(r"^(?![^\W\d])|\W", "_", key)


def read_texts(
    records: Iterable[Record | None], source: Source, first_number: int = 1
) -> Generator[Records, None, int]:
    """Find which fields hold the text, and gather it. Returns the number of the next record.

    None stands for a pause of the input. Raises InputError if it is not clear where the text is,
    or if later records contradict what the first ones showed.
    """
    records = iter(records)
    if not (first := next(filter(None, records), None)):
        return first_number
    sample = [first, *filter(None, takewhile(bool, islice(records, SAMPLE_ROWS - 1)))]
    option = "--text-key" if source.format == "records" else "--text-column"
    chosen = source.text_column + source.text_key
    # A text of the record's own comes before, say, the description of its author.
    is_shallow = not chosen and bool(text_candidates(columns_of(sample, is_shallow=True)))
    columns = columns_of(sample, is_shallow)
    advice = option
    if source.format == "table" and not chosen:
        advice += ", or give --input-format vertical if each row is a word"
    if chosen and option == "--text-key" and not columns.keys().isdisjoint(chosen):
        columns = {key: [] for key in chosen} | columns  # the others may come later
    names = choose_texts(columns, chosen, advice, source.name)
    is_guess = not (chosen or is_text_name(names[0]))
    if is_guess:
        _log.info(f"{source.name}: the text is in {names[0]!r}; {option} chooses another.")
    elif not chosen and (
        unread := [n for n in columns if n != names[0] and holds_prose(columns[n])]
    ):
        listed = ", ".join(map(repr, unread[:5]))
        _log.info(f"{source.name}: {names[0]!r} is tagged, and not {listed}; see {option}.")

    lacking, example, has_tags = 0, first, False
    pause = [None] if len(sample) < SAMPLE_ROWS else []
    start = first_number
    for portion in gather_records(chain(sample, pause, records), names, source, first_number):
        if is_guess:
            _check_guess(portion.records, names[0], is_shallow, option, source)
        for record in portion.records if option == "--text-key" else ():
            if names[0] not in record.fields and not any(
                any(_located(record.fields, n)) for n in names
            ):
                lacking, example = lacking + 1, example if lacking else record
        if (
            source.markup is None
            and not has_tags
            and (has_tags := bool(_SURE_TAG.search(portion.text)))
        ):
            _log.warning(f"{source.name}: its <tags> are read as words; --markup sets them aside.")
        first_number += len(portion.records)
        yield portion
    if lacking:
        problem = (
            f"has no {names[0]!r}, which {lacking:,} of the {first_number - start:,} records lack"
        )
        if others := text_candidates(columns_of([example])):
            problem += f"; to tag {others[0]!r} too, give {option} {names[0]} {option} {others[0]}"
            if not chosen and 2 * lacking > first_number - start:
                raise source.error(example.line, problem)
        _log.warning(f"{source.name}, line {example.line}: {problem}.")
    return first_number


def columns_of(records: Iterable[Record], is_shallow: bool = False) -> dict[str, list[Any]]:
    """The values of each field. Those inside objects and lists come under their paths.

    With `is_shallow`, those inside objects are kept only under titles such as `text` or `body`.
    """
    columns: dict[str, list[Any]] = {}

    def add(fields: Fields, prefix: str, depth: int) -> None:
        for key, value in fields.items():
            for item in value if isinstance(value, list) else (value,):
                if isinstance(item, dict):
                    if depth < _DEEPEST_PATH and not (
                        key.endswith("sentences") and "words" in item
                    ):
                        add(item, f"{prefix}{key}.", depth + 1)
                elif not (depth and is_shallow) or is_text_title(key):
                    columns.setdefault(prefix + key, []).append(item)

    for record in records:
        add(record.fields, "", 0)
    return columns


def _check_guess(
    records: list[Record], name: str, is_shallow: bool, option: str, source: Source
) -> None:
    """Raises InputError if another field of these records may be the text as well."""
    for rival in text_candidates(columns_of(records, is_shallow)):
        if rival != name:
            filled = (each for each in records if any(columns_of([each]).get(rival, ())))
            problem = f"has text in {rival!r}, where earlier ones had it in {name!r}"
            cure = f"choose with {option}, which may be repeated"
            raise source.error(next(filled, records[0]).line, f"{problem}; {cure}")


def gather_records(
    records: Iterable[Record | None], names: Sequence[str], source: Source, first_number: int = 1
) -> Iterator[Records]:
    """The texts in those fields, in portions of bounded size. None, a pause, ends a portion."""
    label = "text_key" if source.format == "records" else "text_column"
    prefix, only = f"{source.document}:" if source.document else "", names[0]
    records, is_over = iter(records), False
    while not is_over:
        held: list[Record] = []
        texts: list[str] = []
        owners: list[int] = []
        beside: dict[int, Fields] = {}
        size = 0
        for record in records:
            if not record:
                break
            if type(text := record.fields.get(only)) is str and len(names) == 1:
                texts.append(text)
                owners.append(len(held))
                size += len(text)
            else:
                for text, others in _texts(record, names, label, source):
                    beside[len(texts)] = others
                    texts.append(text)
                    owners.append(len(held))
                    size += len(text) + _FIELD_WEIGHT
            held.append(record)
            size += _FIELD_WEIGHT * len(record.fields) + len(record.written) // 8 + 1
            if size > source.portion:
                break
        else:
            is_over = True
        if held:
            sizes = np.fromiter(map(len, texts), np.int64, len(texts)) + len(PARAGRAPH_BREAK)
            naming = first_number, prefix, label, only
            by_text = np.array(owners), np.cumsum(sizes) - sizes, beside
            yield _mended(Records(PARAGRAPH_BREAK.join(texts), held, *naming, *by_text), source)
            first_number += len(held)


def _texts(
    record: Record, names: Sequence[str], label: str, source: Source
) -> list[tuple[str, Fields]]:
    """The texts of a record, each with the other fields. One that has none gets an empty one."""
    found = []
    for name in names:
        for path, value, fields in _located(record.fields, name):
            if isinstance(value, list | dict | bytes):
                problem = f"{path!r} holds a {type(value).__name__}, where a text is needed"
                if isinstance(value, list):
                    problem += '; in JSON, a list of tokens is read under the key "words"'
                raise source.error(record.line, problem)
            others = {key: value for key, value in fields.items() if key not in names}
            if len(names) > 1 or path != name:
                others[label] = path
            found.append((as_text(value), others))
    rest = {key: value for key, value in record.fields.items() if key not in names}
    return [each for each in found if each[0]] or found[:1] or [("", rest)]


def _located(fields: Fields, path: str, prefix: str = "") -> Iterator[tuple[str, Any, Fields]]:
    """Each value at a path such as `data.text`, with its own path and the fields beside it."""
    key = path if path in fields else path.partition(".")[0]
    if key not in fields:
        return
    value, rest = fields[key], path[len(key) + 1 :]
    others = {prefix + name: each for name, each in fields.items() if name != key}
    items = [(key, value)]
    # A list of paragraphs is so many texts. A list of single words is none.
    if isinstance(value, list) and (rest or not value or any(map(is_prose, value))):
        items = [(f"{key}.{number}", item) for number, item in enumerate(value)]
    for step, item in items:
        if not rest:
            yield step, item, others
        elif isinstance(item, dict):
            for inner, text, beside in _located(item, rest, f"{prefix}{key}."):
                yield f"{step}.{inner}", text, others | beside


def _mended(records: Records, source: Source) -> Records:
    """With character references decoded, and with --markup also without tags."""
    text, mends = records.text, []
    if character := _UNWRITABLE.search(text):
        number = records.owners[np.searchsorted(records.places, character.start(), "right") - 1]
        problem = f"the text holds U+{ord(character[0]):04X}, which is no character; remove it"
        raise source.error(records.records[number].line, problem)
    if source.markup is False:
        return records
    for found in re.finditer(f"{_REFERENCE}|{_TAG}" if source.markup else _REFERENCE, text):
        if not (name := found["name"]):
            mends.append(
                Mend(
                    *found.span(),
                    _IN_PLACE_OF.get(HTML.roles.get(found["tag"].lower(), Role.INLINE), ""),
                )
            )
        elif name in html5 or name[0] == "#":
            mends.append(Mend(*found.span(), unescape(f"&{name}")))
        elif found[0].startswith("&amp;"):
            mends.append(Mend(found.start(), found.start("name"), "&"))
    return replace(records, text=mended_text(text, mends), mends=mends)
