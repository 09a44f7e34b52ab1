"""JSON objects that have a text. Each comes back whole, with its tagged sentences added.

holds_records     tells records from sentences that are already split
read_records      gives their texts
with_sentences    writes them back
sentence_values   reads the sentences that were added
"""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np

from ...core.columns import Column, Slices, gather
from ...core.placement import Document
from ..passages import Excerpt
from ..source import Source
from .columns import is_prose, is_text_name, is_text_title, text_candidates
from .dialect import SAMPLE_ROWS
from .records import Fields, Record, Records, columns_of, read_texts
from .values import encode_json, json_values

_SENTENCES_KEY = "sentences"
_SENTENCE_KEYS = frozenset(
    ("text_key", "text_column", "text", "leading", "values", "words", "multiwords", "spans")
)
_log = logging.getLogger("tagchain")


def holds_records(values: list[Any], source: Source) -> bool:
    """Whether the first values of a file are records whose text is to be split.

    Where no model will tag them, records that have been tagged count as their sentences.
    """
    if (source.text_key or source.text_column) and not source.needs_tags:
        return True
    objects = [value for value in values if isinstance(value, dict)]
    if (source.needs_tags or not source.segmenter) and any(map(_added_sentences, objects)):
        return False
    return 2 * sum(map(_is_sentence, objects)) < len(values)


def _is_sentence(fields: Fields) -> bool:
    """Whether `words` lists the words of the text, and not its keywords or their times."""
    if not isinstance(words := fields.get("words"), list):
        return False
    texts = [
        v for k, v in fields.items() if isinstance(v, str) and (is_text_title(k) or is_prose(v))
    ]
    if not texts or any(isinstance(word, dict) and "form" in word for word in words):
        return True
    size = sum(len(word) for word in words if isinstance(word, str))
    return any(abs(len("".join(text.split())) - size) <= 0.2 * size + 2 for text in texts)


def read_records(pieces: Iterable[str], source: Source) -> Iterator[Records]:
    """The texts of JSON lines, of an array, or of the records that a file's one object wraps."""
    records = (each and _record(*each, source) for each in json_values(pieces, source))
    start = [*islice(filter(None, records), 1), *islice(records, 1)]
    if len(start) == 1 and start[0]:
        line, (items, source) = start[0].line, _unwrapped(start[0].fields, source)
        start = [Record(fields, line) for fields in items] or start
    yield from read_texts(chain(start, records), source)


def _record(line: int, value: object, written: str, source: Source) -> Record:
    if isinstance(value, dict):
        return Record(value, line, written)
    if isinstance(value, str):
        return Record({"text": value}, line)
    raise source.error(line, 'is not a JSON object, such as {"id": 1, "text": "Il dort."}')


def _unwrapped(fields: Fields, source: Source) -> tuple[list[Fields], Source]:
    """The records inside an object that has no text of its own, and the source for their keys."""
    chosen, values = source.text_column + source.text_key, list(fields.values())
    own = [key for key, value in fields.items() if isinstance(value, str)]
    if any(key in chosen if chosen else is_text_title(key) for key in own):
        return [], source
    if values[1:] and all(isinstance(v, dict) and v.keys() == values[0].keys() for v in values):
        # These are the two ways in which pandas writes a frame: by column, and by row.
        if all(map(str.isdecimal, values[0])) or any(map(is_text_name, fields)):
            return [{key: cells[row] for key, cells in fields.items()} for row in values[0]], source
        if not any(key.partition(".")[0] in fields for key in chosen):
            return [{"id": key} | value for key, value in fields.items()], source
    found = []
    for path, items in _lists_of_objects(fields):
        keys = tuple(key.removeprefix(f"{path}.") for key in chosen)
        columns = columns_of(Record(item, 0) for item in items[:SAMPLE_ROWS])
        if set(keys) <= columns.keys() if keys else text_candidates(columns):
            found.append((path, items, keys))
    if len(found) != 1:
        return [], source
    path, items, keys = found[0]
    _log.info(f"{source.name}: the records are those under {path!r}; the rest is left out.")
    return items, replace(source, text_column=(), text_key=keys)


def _lists_of_objects(fields: Fields, prefix: str = "") -> Iterator[tuple[str, list[Fields]]]:
    for key, value in fields.items():
        if isinstance(value, dict) and prefix.count(".") < 3:
            yield from _lists_of_objects(value, f"{prefix}{key}.")
        elif isinstance(value, list) and all(isinstance(item, dict) for item in value):
            yield prefix + key, value


def with_sentences(excerpt: Excerpt, objects: Slices) -> Slices:
    """The JSON of each record of the excerpt, to which the objects of its sentences are added."""
    records, raw = excerpt.passages, excerpt.batch.raw
    assert isinstance(records, Records) and raw
    texts, label = records.text_of_sentence(raw), records.label
    owners = records.owners[texts]
    # The object's own brace gives way to one that names its text, where a record has several.
    openings = ["{"] * len(records.owners)
    for text, others in records.beside.items():
        if label in others:
            openings[text] = f'{{"{label}": {encode_json(others[label])}, '
    commas = Column.where(np.diff(owners, prepend=-1) == 0, ", ")
    bounds = np.searchsorted(owners, np.arange(len(records.records) + 1))
    sentences = gather(
        commas, Column.of(openings).take(texts), objects._replace(starts=objects.starts + 1)
    )
    opened = list(map(_opened, records.records, np.diff(bounds).tolist()))
    return gather(Slices.of(opened), sentences.grouped(bounds), "]}")


def _opened(record: Record, sentences: int) -> str:
    """The record up to its list of sentences. That of an earlier run is replaced."""
    key, (fields, _, text) = _SENTENCES_KEY, record
    while key in fields and not (_are_untouched(fields[key]) and (fields[key] or not sentences)):
        key = f"tagged_{key}"
    if key in fields or not text:
        fields = {name: value for name, value in fields.items() if name != key}
        text = encode_json(fields)
    return f'{text[:-1].rstrip()}, "{key}": [' if fields else f'{{"{key}": ['


def _are_sentences(value: Any) -> bool:
    try:
        return isinstance(value, list) and all(each["words"][0]["form"] for each in value)
    except (TypeError, LookupError):
        return False


def _are_untouched(value: Any) -> bool:
    """Whether it is a list of sentences to which the user has added no key."""
    return _are_sentences(value) and all(each.keys() <= _SENTENCE_KEYS for each in value)


def _added_sentences(fields: Fields) -> list[Fields]:
    key, found = _SENTENCES_KEY, list[Fields]()
    while key in fields:
        key, found = f"tagged_{key}", fields[key] if _are_sentences(fields[key]) else found
    return found


def sentence_values(pieces: Iterable[str], source: Source) -> Iterator[tuple[int, Any] | None]:
    """Each value after its line. A tagged record gives its sentences, with its other fields.

    None stands for a pause. Raises InputError for a record that has not been tagged.
    """
    number = source.first_line - 1
    for found in json_values(pieces, source):
        if not found:
            yield None
            continue
        number, (line, value, _) = number + 1, found
        if not (isinstance(value, dict) and _SENTENCES_KEY in value):
            yield line, value
        elif sentences := _added_sentences(value):
            text = str(sentences[0].get("text", "\0"))
            others = {
                key: each
                for key, each in value.items()
                if key not in _SENTENCE_KEYS
                and key != "document"
                and each is not sentences
                and not (isinstance(each, str) and text in each)
            }
            yield (
                line,
                others | {"document": Document.of_fields(value, str(number)).name} | sentences[0],
            )
            yield from ((line, others | each) for each in sentences[1:])
        elif _is_sentence(value):
            yield line, value
        elif not any(each == [] for key, each in value.items() if key.endswith(_SENTENCES_KEY)):
            raise source.error(line, "has no tagged sentences; tag the file first")
