"""Which format a file is in. Its name sets the default, and its first lines must agree."""

import logging
import re

from ..errors import InputError
from .dialect import first_lines, looks_like_tags, table_separator
from .format import Source
from .registry import INPUT_FORMATS, format_of_name

_CONLLU_ROW = re.compile(
    r'^ *"?1(-\d+)?"?(\t[^\t\n]*){9}|^1(-\d+)?( +\S+){5} +(\d+|_)( +\S+){2} +(_|\S+=\S+) *$'
    r"|^# ?(sent_id|global\.columns) = ",
    re.MULTILINE,
)
_JSON_OBJECT = re.compile(r'\s*\{\s*"[^"\n]*"\s*:')
_EASY_START = re.compile(r"<DOCUMENT\b[^<>]*>\s*<E\b")
_SLASHED = re.compile(r".+/[^/]+")
_UNMISTAKABLE = ("conllu", "jsonl", "easy")
_UNTAGGED = ("text", "lines", "tokens")


def detect_format(head: str, source: Source) -> str:
    named = format_of_name(source.name, INPUT_FORMATS)
    seen = _resemblance(head)
    if named == "easy" and seen != "easy" and "<DOCUMENT" not in head:
        named = "text"
    if seen in _UNMISTAKABLE and seen in INPUT_FORMATS:
        if seen != named:
            logging.getLogger("tagchain").info(f"{source.name}: reading it as {seen}.")
        return seen
    if named not in (None, *_UNTAGGED):
        if seen and {named, seen} == {"slash", "vertical"}:
            return _take_or_refuse(seen, named, source)
        return named
    if source.columns:
        return "vertical"
    if seen:
        return _take_or_refuse(seen, named or "text", source)
    if source.needs_tags and head.strip():
        raise InputError(
            f"{source.name} does not look like a tagged corpus; if it is one, name its format "
            "with --input-format conllu, vertical or slash"
        )
    return named or "text"


def _take_or_refuse(seen: str, named: str, source: Source) -> str:
    if source.needs_tags and named in _UNTAGGED:
        return seen
    raise InputError(
        f"{source.name} would be read as {named} but looks like {seen}; "
        f"choose with --input-format {seen} or --input-format {named}"
    )


def _resemblance(head: str) -> str | None:
    lines = first_lines(head)
    if _JSON_OBJECT.match(head):
        return "jsonl"
    if _EASY_START.search(head):
        return "easy"
    if _CONLLU_ROW.search("\n".join(line[:2000] for line in lines)):
        return "conllu"
    rows = [line.strip() for line in lines if line.strip()]
    if any(_has_tag_column(rows, separator) for separator in ("\t", table_separator(rows))):
        return "vertical"
    items = [item for item in " ".join(rows).split() if "://" not in item]
    slashed = [item for item in items if _SLASHED.fullmatch(item[-100:])]
    lettered = any(item.rpartition("/")[2][0].isalpha() for item in slashed)
    return "slash" if len(slashed) > 1 and lettered and len(slashed) > 0.8 * len(items) else None


def _has_tag_column(rows: list[str], separator: str | None) -> bool:
    """Whether the rows are single words followed by something that repeats or is in capitals."""
    table = [row.split(separator) for row in rows if not (row[0] == "<" and row[-1] == ">")]
    regular = [cells for cells in table if len(cells) > 1 and " " not in cells[0].strip()]
    if len(regular) < max(2, 0.9 * len(table)):
        return False
    if separator == "\t":
        return sum(" " in cells[-1].strip() for cells in regular) < 0.5 * len(regular)
    width = len(regular[-1])
    regular = [cells for cells in regular if len(cells) == width]
    if width > 6 or len(regular) < 0.9 * len(table):
        return False
    words, *others = zip(*regular, strict=True)
    return any(
        (looks_like_tags(column) > 0.8 > looks_like_tags(words))
        or (len(words) >= 50 and len(set(column)) < 0.4 * len(set(words)))
        for column in others
    )
