"""The values that cells and JSON objects hold: reading them from JSON, and writing them as text."""

import json
import math
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain
from json.encoder import encode_basestring
from typing import Any

from ...files import line_groups
from ..limits import whole_text
from ..source import Source

# Other programs end lines at the first three, and UTF-8 cannot hold the rest.
_TO_ESCAPE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")
_ENCODE = json.JSONEncoder(ensure_ascii=False, check_circular=False, allow_nan=False).encode
_SPACE_OR_COMMA = re.compile(r"[\s,\ufeff]*")
# No string of JSON holds a line break, so this white space is between values.
_LINE_BREAK = re.compile(r"\n\s*")


class Number(Decimal):
    """A number of JSON, such as 1.10 or 1e400, that a float would spell otherwise."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __str__(self) -> str:
        return self._text

    def __reduce__(self) -> tuple[type["Number"], tuple[str]]:
        return Number, (self._text,)


def _number(text: str) -> float | Number:
    return value if repr(value := float(text)) == text else Number(text)


_DECODE = json.JSONDecoder(parse_float=_number).raw_decode


def as_float(value: object) -> object:
    """A decimal as a float, if that loses no digit. Any other value is returned as it is."""
    is_exact = isinstance(value, Decimal) and Decimal(repr(number := float(value))) == value
    return number if is_exact else value


def encode_json(value: object) -> str:
    """The value as one line of JSON. NaN and infinity become null, and bytes are in Base64."""
    try:
        text = encode_basestring(value) if type(value) is str else _ENCODE(value)
    except (TypeError, ValueError):
        text = _encode_exactly(value)
    return text if text.isascii() else _TO_ESCAPE.sub(lambda c: f"\\u{ord(c[0]):04x}", text)


def _encode_exactly(value: object) -> str:
    if isinstance(value, dict):
        members = (f"{_ENCODE(as_text(k))}: {_encode_exactly(v)}" for k, v in value.items())
        return f"{{{', '.join(members)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_encode_exactly, value))}]"
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return "null"
    if isinstance(value, Decimal):
        return str(value)
    return _ENCODE(value if isinstance(value, int | float) else as_text(value))


def as_text(value: object) -> str:
    """A value as a cell of text shows it. A list or an object is JSON, and bytes are in Base64."""
    if type(value) is int or isinstance(value, str):
        return str(value)
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, (list, dict, bool)):
        return encode_json(value)
    return b64encode(value).decode() if isinstance(value, bytes) else str(value)


def json_values(pieces: Iterable[str], source: Source) -> Iterator[tuple[int, Any, str] | None]:
    """Each value of a JSON file, with its line and its text as written. None marks a pause.

    A file with an object on each line is streamed. An array, or objects that are laid out over
    several lines, are read whole. Raises InputError, with the line, for anything that is not JSON.
    """
    groups, number = line_groups(pieces, source.name, source.first_line), source.first_line
    is_by_line = False
    for lines in groups:
        if lines is None:
            yield None
        for at, line in enumerate(lines or ()):
            if line := line.lstrip("\ufeff").strip():
                if not (is_by_line := is_by_line or line[0] + line[-1] == "{}"):
                    rest = chain((lines or [])[at:], chain.from_iterable(filter(None, groups)))
                    text = whole_text((f"{each}\n" for each in rest), source)
                    yield from _values(text.lstrip("\ufeff").strip(), number, source)
                    return
                try:
                    value, end = _DECODE(line)
                except (ValueError, ArithmeticError, RecursionError):
                    end = 0
                if end == len(line):
                    yield number, value, line
                else:  # several values, or a fault to be named
                    yield from _values(line, number, source)
            number += 1


def _values(text: str, line: int, source: Source) -> Iterator[tuple[int, Any, str]]:
    """The items of an array, or values that follow one another, in a text that starts on `line`."""
    start, stop, first_line = 0, len(text), line
    if text[0] == "[":
        if text[-1] != "]":
            raise source.error(line + text.count("\n"), "the JSON array is not closed; mend it")
        start, stop = 1, stop - 1
    while start < stop and (gap := _SPACE_OR_COMMA.match(text, start)) and gap.end() < stop:
        line += gap[0].count("\n")
        try:
            value, start = _DECODE(text, gap.end())
        except json.JSONDecodeError as error:
            problem = (
                f"is not JSON ({error.msg}, column {error.colno}); mend it, or see --input-format"
            )
            raise source.error(first_line + error.lineno - 1, problem) from None
        except (ValueError, ArithmeticError, RecursionError):
            raise source.error(line, "is nested too deeply, or has an endless number") from None
        written = text[gap.end() : start]
        yield line, value, _LINE_BREAK.sub(" ", written) if "\n" in written else written
        line += written.count("\n")
