"""JSON objects that have a text. Each comes back whole, with its tagged sentences added."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from ...core.columns import Column, Slices, gather
from ..passages import Excerpt
from ..source import Source
from .columns import choose_text
from .dialect import SAMPLE_ROWS
from .records import Record, Records, gather_records
from .values import encode_json, json_values

SENTENCES_KEY = "sentences"


def sample_objects(head: str) -> list[dict[str, Any]]:
    """The objects that the first lines hold whole."""
    objects = []
    for line in head.split("\n", SAMPLE_ROWS)[:SAMPLE_ROWS]:
        with suppress(ValueError, RecursionError):
            objects.append(json.loads(line))
    return [found for found in objects if isinstance(found, dict)]


def read_records(pieces: Iterable[str], source: Source) -> Iterator[Records]:
    """An object a line; or any layout of objects, or an array of them, which is read whole."""
    values = json_values(pieces, source)
    records = (v and Record(_object(v[1], v[0], source), "", v[0], v[2]) for v in values)
    return gather_records(_with_text_name(records, source), source)


def _object(value: object, line: int, source: Source) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise source.error(line, 'is not a JSON object, such as {"id": 1, "text": "Il dort."}')
    return value


def _with_text_name(records: Iterator[Record | None], source: Source) -> Iterator[Record | None]:
    sample: list[Record] = []
    for record in records:
        if record:
            sample.append(record)
        if sample and (not record or len(sample) == SAMPLE_ROWS):
            break
    if not sample:
        return
    keys = dict.fromkeys(key for each in sample for key in each.fields)
    columns: dict[str, Sequence[object]] = {k: [r.fields.get(k) for r in sample] for k in keys}
    name = choose_text(columns, source.text_key or source.text_column, "--text-key", source.name)
    pause = [None] * (len(sample) < SAMPLE_ROWS)
    for record in chain(sample, pause, records):
        yield record and Record(record.fields, name, record.line, record.written)


def with_sentences(excerpt: Excerpt, objects: Slices) -> Slices:
    """The JSON of each record of the excerpt, to which the objects of its sentences are added."""
    records, raw = excerpt.passages, excerpt.batch.raw
    assert isinstance(records, Records) and raw
    record_of_object = records.record_of_sentence(raw)
    is_later = np.diff(record_of_object, prepend=-1) == 0
    bounds = np.searchsorted(record_of_object, np.arange(len(records.records) + 1))
    sentences = gather(Column.where(is_later, ", "), objects).grouped(bounds)
    return gather(Slices.of(list(map(_opened, records.records))), sentences, "]}")


def render_records(excerpt: Excerpt, copies: object) -> str:
    from ..annotated.jsonl import sentence_objects

    lines = with_sentences(excerpt, sentence_objects(excerpt.batch, shows_documents=False))
    return str(gather(lines, "\n").joined(), "utf-8")


def _opened(record: Record) -> str:
    """The record up to its list of sentences. That of an earlier run is replaced."""
    key, fields, text = SENTENCES_KEY, record.fields, record.written
    while key in fields and not _are_sentences(fields[key]):
        key = f"tagged_{key}"
    if key in fields or not text:
        fields = {name: value for name, value in fields.items() if name != key}
        text = encode_json(fields)
    return f'{text[:-1].rstrip()}, "{key}": [' if fields else f'{{"{key}": ['


def _are_sentences(value: object) -> bool:
    return isinstance(value, list) and all(
        isinstance(each, dict) and {"text", "words"} <= each.keys() for each in value
    )
