"""JSON objects that have a text. Each comes back whole, with its tagged sentences added."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

from ...core.sentence import Sentence
from ...files import line_groups
from ..annotated.jsonl import encode_json, json_line, json_values, sentence_object
from ..format import Source
from ..passages import Excerpt
from ..registry import format_of_name
from .records import Record, Records, choose_text, gather_records

SENTENCES_KEY = "sentences"

_SAMPLE_RECORDS = 200


def sample_objects(head: str) -> list[dict[str, Any]]:
    """The objects that the first lines hold whole."""
    objects = []
    for line in head.split("\n", _SAMPLE_RECORDS)[:_SAMPLE_RECORDS]:
        with suppress(ValueError, RecursionError):
            objects.append(json.loads(line))
    return [found for found in objects if isinstance(found, dict)]


def read_records(pieces: Iterable[str], source: Source) -> Iterator[Records]:
    """An object a line; or any layout of objects, or an array of them, which is read whole."""
    pieces, head = iter(pieces), ""
    while not re.search(r"\S[^\r\n]*[\r\n]", head[-100_000:]) and len(head) < source.portion:
        if (piece := next(pieces, None)) is None:
            break
        head += piece
    first_line = head.lstrip().split("\n", 1)[0].strip()
    by_line = first_line[:1] == "{" and (first_line[-1] == "}" or len(first_line) >= source.portion)
    by_line = by_line or (first_line[:1] != "[" and format_of_name(source.name) == "jsonl")
    records = (_by_line if by_line else _whole)(chain([head], pieces), source)
    return gather_records(_with_text_name(records, source), source)


def _by_line(pieces: Iterable[str], source: Source) -> Iterator[Record | None]:
    number = 0
    for lines in line_groups(pieces, source.name):
        if lines is None:
            yield None
        for line in lines or ():
            number += 1
            if line := line.lstrip("\ufeff").strip():
                yield Record(
                    _object(json_line(line, number, source), number, source), "", number, line
                )


def _whole(pieces: Iterable[str], source: Source) -> Iterator[Record | None]:
    for line, value in json_values(pieces, source):
        yield Record(_object(value, line, source), "", line)


def _object(value: object, line: int, source: Source) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise source.error(line, 'is not a JSON object, such as {"id": 1, "text": "Il dort."}')
    return value


def _with_text_name(records: Iterator[Record | None], source: Source) -> Iterator[Record | None]:
    sample: list[Record] = []
    for record in records:
        if record:
            sample.append(record)
        if sample and (not record or len(sample) == _SAMPLE_RECORDS):
            break
    if not sample:
        return
    keys = dict.fromkeys(key for each in sample for key in each.fields)
    columns: dict[str, Sequence[object]] = {k: [r.fields.get(k) for r in sample] for k in keys}
    name = choose_text(columns, source.text_key or source.text_column, "--text-key", source.name)
    pause = [None] * (len(sample) < _SAMPLE_RECORDS)
    for record in chain(sample, pause, records):
        yield record and Record(record.fields, name, record.line, record.written)


def render_records(excerpt: Excerpt, sentences: list[list[Sentence]]) -> str:
    """A line for each record. `sentences` has the copies of each sentence, one for each rank."""
    records, raw = excerpt.passages, excerpt.batch.raw
    assert isinstance(records, Records) and raw
    objects: list[list[dict[str, Any]]] = [[] for _ in records.records]
    for record, copies in zip(records.record_of_sentence(raw).tolist(), sentences, strict=True):
        objects[record] += (sentence_object(replace(each, document="")) for each in copies)
    return "".join(map(_with_sentences, records.records, objects))


def _with_sentences(record: Record, sentences: list[dict[str, Any]]) -> str:
    """An earlier run's sentences are replaced. Any other value of that key is kept."""
    key = SENTENCES_KEY
    while key in record.fields and not _are_sentences(record.fields[key]):
        key = f"tagged_{key}"
    if key in record.fields or not (record.written and record.fields):
        return encode_json(record.fields | {key: sentences}) + "\n"
    # The line is kept as it was written, so that no number is rounded or respelt.
    return f"{record.written[:-1]}, {encode_json({key: sentences})[1:]}\n"


def _are_sentences(value: object) -> bool:
    return isinstance(value, list) and all(
        isinstance(each, dict) and {"text", "words"} <= each.keys() for each in value
    )
