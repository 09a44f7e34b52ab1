"""A sentence a line, as a JSON object with a list of words. What is written reads back."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ..core.sentence import EMPTY, Multiword, Sentence
from .format import Format, Layout, Source

_SENTENCE_KEYS = ("document", "text", "leading")
_MOST_KEYS = 100
_PLACE = ("start", "end", "space")
_FIGURES = ("confidence", "sentence_confidence", "rank", "cost")
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,15})(\.[0-9]+)?(e-[0-9]+)?")
_UNWRITABLE = re.compile("[\0\t\n\r\ud800-\udfff]")
_ENCODE = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_SHAPE = '{"words": [{"form": "Il", "tag": "PRON"}, ...]} or {"words": ["Il", ...]}'


def _render(sentence: Sentence, number: str, layout: Layout) -> str:
    if not sentence.forms:
        return ""
    columns: dict[str, list[Any]] = {"form": sentence.forms} | sentence.columns
    for name, column in sentence.columns.items():
        if name in ("head", "deprel", "deps", "misc") and column.count(EMPTY) == len(column):
            del columns[name]
        elif name in (*_FIGURES, "guessed"):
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
    return (
        _ENCODE(entries)
        .replace("\u2028", "\\u2028")
        .replace("\u2029", "\\u2029")
        .replace("\x85", "\\u0085")
        + "\n"
    )


def _as_json(name: str, cell: str) -> object:
    if name == "guessed":
        return cell != EMPTY
    return json.loads(cell) if name in _FIGURES and _NUMBER.fullmatch(cell) else cell


def _as_cell(value: object) -> str:
    if value is None or value is False or value == "":
        return EMPTY
    return "Yes" if value is True else str(value)


def _parse(pieces: Iterable[str], source: Source) -> Iterator[Sentence]:
    for number, line in source.lines(pieces):
        if not line.strip():
            continue
        try:
            yield _sentence(json.loads(line.lstrip("\ufeff")), number)
        except json.JSONDecodeError as error:
            problem = f"is not one JSON object ({error.msg}, column {error.colno})"
            raise source.error(number, f"{problem}; mend it, or see --input-format") from None
        except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
            raise source.error(number, f"is not a sentence such as {_SHAPE}") from None


def _sentence(record: dict[str, Any], line: int) -> Sentence:
    words = [{"form": w} if isinstance(w, str) else w for w in _typed(record["words"], list)]
    sentence = Sentence(_fields([word["form"] for word in words]), line=line)
    names = _fields(list(dict.fromkeys(name for word in words for name in word)))
    if len(names) > _MOST_KEYS:
        raise ValueError
    for name in names:
        if name not in ("form", *_PLACE):
            sentence.columns[name] = _fields([_as_cell(word.get(name)) for word in words])
    covered = 0
    for entry in record.get("multiwords", ()):
        first, end = _typed(entry["first"], int), _typed(entry["end"], int)
        if not (covered <= first < end <= len(words) and entry["form"]):
            raise ValueError
        sentence.multiwords.append(Multiword(first, end, *_fields([entry["form"]])))
        covered = end
    if words and "start" in words[0]:
        tokens = [words[token.first] for token in sentence.token_ranges()]
        sentence.starts = [_typed(token["start"], int) for token in tokens]
        sentence.ends = [_typed(token["end"], int) for token in tokens]
        sentence.spaces = [_text(token.get("space", " ")) for token in tokens]
    sentence.text = _text(record.get("text") or "") or None
    sentence.leading = _text(record.get("leading", ""))
    sentence.document = _fields([record.get("document", "")])[0]
    sentence.starts_document = bool(sentence.document)
    values = record.get("values", {}).items()
    sentence.values = dict(_fields((name, _as_cell(value))) for name, value in values)
    return sentence


def _typed(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError
    return value


def _text(value: str) -> str:
    if b"\0" in value.encode():  # which also refuses half of a surrogate pair
        raise ValueError
    return value


def _fields(values: Iterable[str]) -> Any:
    """Strings that fit in a cell of any other format."""
    if _UNWRITABLE.search("".join(values)):
        raise ValueError
    return values


JSONL = Format(_parse, _render, boundary=r"\n")
