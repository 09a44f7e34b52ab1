"""Sentences as JSON objects with a list of words, one on each line or all in an array."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from json.encoder import encode_basestring
from typing import Any

import numpy as np

from ...core.batch import Batch
from ...core.columns import BLANK, Column, Field, Slices, at, gather
from ...core.sentence import EMPTY, EXTRA_COLUMNS, FIELDS, FIGURES, Multiword, Sentence
from ..format import Format, Layout
from ..passages import reader_of
from ..source import Source
from ..tables.json_records import sentence_values
from ..tables.values import as_text, encode_json
from .lines import framed, separators

_BULK = 12
_SENTENCE_KEYS = ("document", "text", "leading")
_MOST_KEYS = 100
_PLACE = ("start", "end", "space")
_SYNTAX = ("head", "deprel", "deps", "misc")
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,15})(\.[0-9]+)?(e-[0-9]+)?")
_UNWRITABLE = re.compile("[\0\t\n\r\ud800-\udfff]")
_SHAPE = '{"words": [{"form": "Il", "tag": "PRON"}, ...]} or {"words": ["Il", ...]}'


def sentence_objects(
    batch: Batch, shows_documents: bool = True, before: str = "", after: str = ""
) -> Slices:
    """The JSON object of each sentence of a finished batch, between those two texts."""
    placement, bounds, names = batch.placed, batch.word_bounds, [""] * len(batch)
    for number, document in placement.documents.items() if shows_documents else ():
        names[number] = document.name
    texts = Column([text or "" for text in batch.texts()], np.arange(len(batch), dtype=np.int32))
    heading = zip(
        _SENTENCE_KEYS, (Column.of(names), texts, Column.of(placement.leading)), strict=True
    )
    opening = [
        before + "{",
        *(field for key, column in heading for field in _member(key, column, after=", ")),
        _values(batch),
        '"words": [',
    ]
    closing = ["]", _multiwords(batch), *_spans(batch), "}", after]
    return framed(bounds, opening, [separators(bounds, ", "), *_words(batch)], closing)


def _member(key: str, column: Column, before: str = "", after: str = "") -> list[Field]:
    """A key and its value, in the rows that have one."""
    column, opening = column.compact(), f"{before}{encode_json(key)}: "
    if key in (*FIGURES, "guessed"):
        encoded = column.map(partial(_figure, key))
    else:
        is_plain = all(map(str.isprintable, column.values))
        encoded = column.map(encode_basestring if is_plain else encode_json)
    if "" not in column.values:
        return [opening, encoded, after]
    pairs = zip(column.values, encoded.values, strict=True)
    return [Column([cell and opening + value + after for cell, value in pairs], column.rows)]


def _figure(key: str, cell: str) -> str:
    if key == "guessed":
        return encode_json(cell != EMPTY)
    return encode_json(json.loads(cell) if _NUMBER.fullmatch(cell) else cell)


def _words(batch: Batch) -> list[Field]:
    placement, sizes = batch.placed, np.diff(batch.word_bounds)
    fields = ["{", *_member("form", Column(batch.forms, batch.words))]
    for name, column in batch.columns.items():
        if name in _SYNTAX:
            is_idle = np.repeat(~batch.in_sentences(column.has_values()), sizes)
            column = column.put(is_idle, Column.filled("", 1))
        fields += _member(name, column, before=", ")
    tokens = np.repeat(np.arange(len(batch.tokens)), np.diff(batch.first_word))
    rows = np.flatnonzero(placement.starts[tokens] != BLANK)
    tokens = tokens[rows]
    place: list[Field] = [
        ', "start": ',
        placement.starts[tokens],
        ', "end": ',
        placement.ends[tokens],
    ]
    place += ', "space": ', placement.spaces.map(encode_json).take(tokens)
    is_raw = len(rows) == len(batch.words)
    return [*fields, *(place if is_raw else [at(rows, len(batch.words), *place)]), "}"]


def _values(batch: Batch) -> Field:
    fields: list[Field] = []
    has_any = np.zeros(len(batch), np.bool_)
    for name, values in batch.values.items():
        is_shown = (column := Column.of(values)).test(bool)
        fields += Column.where(has_any & is_shown, ", "), *_member(name, column)
        has_any |= is_shown
    if not has_any.any():
        return ""
    return at(
        np.flatnonzero(has_any), len(batch), '"values": {', gather(*fields).take(has_any), "}, "
    )


def _multiwords(batch: Batch) -> Field:
    (firsts, ends, forms, _), bounds = batch.placed.multiwords, batch.word_bounds
    groups = np.searchsorted(firsts, bounds).astype(np.int32)
    shifts, rows = np.repeat(bounds[:-1], np.diff(groups)), np.flatnonzero(np.diff(groups))
    place = '{"first": ', firsts - shifts, ', "end": ', ends - shifts
    items = gather(separators(groups, ", "), *place, *_member("form", forms, ", "), "}")
    return at(rows, len(batch), ', "multiwords": [', items.grouped(groups).take(rows), "]")


def _spans(batch: Batch) -> list[Field]:
    if "chunk" not in batch.columns:
        return []
    spans = [
        f', "spans": {encode_json([span._asdict() for span in each.spans])}'
        if "chunk" in each.columns
        else ""
        for each in batch.sentences()[: len(batch)]
    ]
    return [Slices.of(spans)]


def _write(
    batch: Batch, ids: Slices, layout: Layout, before: str = "", after: str = "\n"
) -> Slices:
    records, has_words = batch.placed.records, np.diff(batch.first_token) > 0
    if has_words.all() and not any(records):
        return sentence_objects(batch, before=before, after=after)
    objects = map(json.loads, sentence_objects(batch).cells())
    whole = (_with_record(*pair) for pair in zip(objects, records, strict=True))
    return gather(Slices.of([before + encode_json(each) + after if each else "" for each in whole]))


def _opening(first: bytes) -> bytes:
    """Each item of an array is written after a comma, which the first must lose."""
    return first.removeprefix(b",")


def _with_record(entries: dict[str, Any], record: dict[str, Any] | None) -> dict[str, Any] | None:
    """Every key comes back, and with its own value unless tagging has changed that."""
    if not (words := entries["words"]):
        return record
    if not record:
        return entries
    if len(words) != len(record["words"]):  # contractions have been split
        later = {n for each in entries["multiwords"] for n in range(each["first"] + 1, each["end"])}
        words = [word for number, word in enumerate(words) if number not in later]
    for word, given in zip(words, record["words"], strict=True):
        given = given if isinstance(given, dict) else {}
        for name in [name for name in word if name not in given and word[name] == EMPTY]:
            if name not in (*FIELDS, *EXTRA_COLUMNS, "tag", "form"):
                del word[name]
        for name, value in given.items():
            if name not in word or (name != "form" and _as_cell(word[name]) == _as_cell(value)):
                word[name] = value
    values = record.get("values", {})
    if "values" in entries and isinstance(values, dict):
        made = entries["values"].items()
        entries["values"] = values | {
            k: v for k, v in made if k not in values or _as_cell(v) != _as_cell(values[k])
        }
    kept = (*_SENTENCE_KEYS, *(() if isinstance(values, dict) else ("values",)))
    return record | {
        key: value for key, value in entries.items() if key not in record or key not in kept
    }


def _as_cell(value: object) -> str:
    if value is None or value is False or value == "":
        return EMPTY
    return "Yes" if value is True else _UNWRITABLE.sub(" ", as_text(value))


def _parse(pieces: Iterable[str], source: Source) -> Iterator[Sentence | None]:
    values = sentence_values(pieces, source)
    return (found and _checked(found[1], found[0], source) for found in values)


def _checked(value: Any, line: int, source: Source) -> Sentence:
    try:
        return _sentence(value, line)
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        raise source.error(line, f"is not a sentence such as {_SHAPE}") from None


def _sentence(record: dict[str, Any], line: int) -> Sentence:
    words: list[dict[str, Any]]
    words = [{"form": w} if isinstance(w, str) else w for w in _typed(record["words"], list)]
    sentence = Sentence(_fields([word["form"] for word in words]), line=line, record=record)
    names = _fields(list(dict.fromkeys(name for word in words for name in word)))
    if len(names) > _MOST_KEYS:
        raise ValueError
    for name in names:
        if name not in ("form", *_PLACE):
            sentence.columns[name] = [_as_cell(word.get(name)) for word in words]
    covered = 0
    for entry in record.get("multiwords", ()):
        first, end = _typed(entry["first"], int), _typed(entry["end"], int)
        if not (covered <= first < end <= len(words) and entry["form"]):
            raise ValueError
        sentence.multiwords.append(Multiword(first, end, *_fields([entry["form"]])))
        covered = end
    tokens = [words[token.first] for token in sentence.token_ranges()]
    # These keys may hold something of the user's own, such as times. That only passes through.
    if words and all(type(token.get(key)) is int for token in tokens for key in ("start", "end")):
        sentence.starts = [token["start"] for token in tokens]
        sentence.ends = [token["end"] for token in tokens]
        sentence.spaces = [_text(token.get("space", " ")) for token in tokens]
    sentence.text = _text(record.get("text")) or None
    sentence.leading = _text(record.get("leading"))
    sentence.document = " ".join(_text(record.get("document")).split())
    sentence.starts_document = bool(sentence.document)
    if isinstance(values := record.get("values"), dict):
        sentence.values = {_fields(name): _as_cell(value) for name, value in values.items()}
    return sentence


def _typed(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError
    return value


def _text(value: object) -> str:
    if not isinstance(value, str):
        return ""
    if b"\0" in value.encode():  # which also refuses half of a surrogate pair
        raise ValueError
    return value


def _fields(values: Iterable[str]) -> Any:
    """Strings that fit in a cell of any other format."""
    if _UNWRITABLE.search("".join(values)):
        raise ValueError
    return values


JSONL = Format(reader_of(_parse), write=_write, boundary=r"\n", bulk=_BULK)
JSON = Format(
    reader_of(_parse),
    write=partial(_write, before=",\n", after=""),
    header="[",
    footer="\n]\n",
    opening=_opening,
)
