"""Sentences as JSON objects with a list of words, one on each line or all in an array."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ...core.sentence import EMPTY, EXTRA_COLUMNS, FIELDS, FIGURES, Multiword, Sentence
from ..format import Format, Layout, Source
from ..limits import whole_text

_SENTENCE_KEYS = ("document", "text", "leading")
_OWN_KEYS = frozenset((*_SENTENCE_KEYS, "values", "words", "multiwords", "spans"))
_MOST_KEYS = 100
_PLACE = ("start", "end", "space")
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,15})(\.[0-9]+)?(e-[0-9]+)?")
_UNWRITABLE = re.compile("[\0\t\n\r\ud800-\udfff]")
# Other programs end lines at the first three, and UTF-8 cannot hold the rest.
_TO_ESCAPE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")
_ENCODE = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=str).encode
_SPACE_OR_COMMA = re.compile(r"[\s,\ufeff]*")
_SHAPE = '{"words": [{"form": "Il", "tag": "PRON"}, ...]} or {"words": ["Il", ...]}'


def encode_json(value: object) -> str:
    """On one line, which UTF-8 can hold."""
    return _TO_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04x}", _ENCODE(value))


def as_text(value: object) -> str:
    """A value as a cell of text shows it. A list or an object is written as JSON."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | dict | bool):
        return encode_json(value)
    is_missing = value is None or (isinstance(value, float) and math.isnan(value))
    return "" if is_missing else str(value)


def other_keys(sentence: Sentence) -> dict[str, Any]:
    """What the object that a sentence was read from holds besides the sentence."""
    return {key: value for key, value in (sentence.record or {}).items() if key not in _OWN_KEYS}


def _render(sentence: Sentence, number: str, layout: Layout) -> str:
    if sentence.record is not None:
        return encode_json(_with_record(sentence, sentence.record)) + "\n"
    return encode_json(sentence_object(sentence)) + "\n" if sentence.forms else ""


def as_items(lines: str) -> str:
    """JSON lines as items of an array, each after a comma. `_opening` drops the first comma."""
    return "".join(f",\n{line}" for line in lines.split("\n")[:-1])


def _render_item(sentence: Sentence, number: str, layout: Layout) -> str:
    return as_items(_render(sentence, number, layout))


def _opening(first: bytes) -> bytes:
    return first.removeprefix(b",")


def _with_record(sentence: Sentence, record: dict[str, Any]) -> dict[str, Any]:
    """Every key comes back, and with its own value unless tagging has changed that."""
    if not sentence.forms:
        return record
    entries = sentence_object(sentence)
    words = entries["words"]
    if len(words) != len(record["words"]):  # contractions have been split
        words = [words[token.first] for token in sentence.token_ranges()]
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


def sentence_object(sentence: Sentence) -> dict[str, Any]:
    columns: dict[str, list[Any]] = {"form": sentence.forms} | sentence.columns
    for name, column in sentence.columns.items():
        if name in ("head", "deprel", "deps", "misc") and column.count(EMPTY) == len(column):
            del columns[name]
        elif name in (*FIGURES, "guessed"):
            columns[name] = [_as_json(name, cell) for cell in column]
    if sentence.starts and sentence.ends and sentence.spaces:
        places: list[list[Any]] = [sentence.starts, sentence.ends, sentence.spaces]
        for name, by_token in zip(_PLACE, places, strict=True):
            columns[name] = list(by_token)
            for first, end, _ in sentence.multiwords:
                columns[name][first : first + 1] *= end - first
    entries = {key: value for key in _SENTENCE_KEYS if (value := getattr(sentence, key))}
    if sentence.values:
        entries["values"] = {name: _as_json(name, cell) for name, cell in sentence.values.items()}
    rows = zip(*columns.values(), strict=True)
    entries["words"] = [dict(zip(columns, row, strict=True)) for row in rows]
    if sentence.multiwords:
        entries["multiwords"] = [multiword._asdict() for multiword in sentence.multiwords]
    if "chunk" in sentence.columns:
        entries["spans"] = [span._asdict() for span in sentence.spans]
    return entries


def _as_json(name: str, cell: str) -> object:
    if name == "guessed":
        return cell != EMPTY
    return json.loads(cell) if name in FIGURES and _NUMBER.fullmatch(cell) else cell


def _as_cell(value: object) -> str:
    if value is None or value is False or value == "":
        return EMPTY
    return "Yes" if value is True else _UNWRITABLE.sub(" ", as_text(value))


def json_line(line: str, number: int, source: Source) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        is_syntax = isinstance(error, json.JSONDecodeError)
        cause = (
            str(error).replace(": line 1", ",").partition(" (char")[0]
            if is_syntax
            else "too long or deep"
        )
        problem = f"is not one JSON object ({cause}); mend it, or see --input-format"
        raise source.error(number, problem) from None


def json_values(pieces: Iterable[str], source: Source) -> Iterator[tuple[int, Any]]:
    """The items of an array, or values one after another in any layout, each with its line."""
    text, decode = whole_text(pieces, source).rstrip(), json.JSONDecoder().raw_decode
    start, stop, line, counted = 0, len(text), 1, 0
    if text.lstrip().startswith("["):
        if not text.endswith("]"):
            raise source.error(text.count("\n") + 1, "the JSON array is not closed; mend it")
        start, stop = text.index("[") + 1, stop - 1
    while (gap := _SPACE_OR_COMMA.match(text, start)) and gap.end() < stop:
        line, counted = line + text.count("\n", counted, gap.end()), gap.end()
        try:
            value, start = decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            problem = f"is not JSON ({getattr(error, 'msg', 'too long or deep')}); mend it"
            raise source.error(getattr(error, "lineno", line), problem) from None
        yield line, value


def _parse_lines(pieces: Iterable[str], source: Source) -> Iterator[Sentence]:
    for number, line in source.lines(pieces):
        if line.strip():
            yield _checked(json_line(line.lstrip("\ufeff"), number, source), number, source)


def _parse_array(pieces: Iterable[str], source: Source) -> Iterator[Sentence]:
    return (_checked(value, line, source) for line, value in json_values(pieces, source))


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


JSONL = Format(_parse_lines, _render, boundary=r"\n")
JSON = Format(_parse_array, _render_item, "[", "\n]\n", opening=_opening)
