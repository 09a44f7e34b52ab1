"""Writing CoNLL-U. What was read comes back, and raw text keeps its spacing and offsets."""

import re
from functools import lru_cache

from ...core.sentence import EMPTY, EXTRA_COLUMNS, FIELDS, Sentence
from ..format import Layout, interleave
from ..passages import Document
from .jsonl import as_text, other_keys

_UNWRITABLE = re.compile("[\0\ud800-\udfff]")
_IDS = [str(number) for number in range(1, 1000)]
# UDPipe's escapes. Other white space is written \uXXXX, as the UD treebanks write it.
_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": "\\\\"}


def word_ids(count: int) -> list[str]:
    return _IDS[:count] if count <= len(_IDS) else [str(n) for n in range(1, count + 1)]


def render(sentence: Sentence, number: str, layout: Layout) -> str:
    lines = _comments(sentence, number)
    if not sentence.forms:
        return "".join(f"{line}\n" for line in sentence.comments or ())
    columns = sentence.columns
    blank = [EMPTY] * len(sentence.forms)
    fields = [columns.get(name, blank) for name in FIELDS]
    if "upos" not in columns and "xpos" not in columns:
        fields[2] = columns.get("tag", blank)
    range_fields = sentence.range_fields
    if sentence.starts is not None:
        fields[-1], range_fields = _spacing_by_word(sentence)
    for name in EXTRA_COLUMNS:
        if name in columns:
            pairs = zip(fields[-1], columns[name], strict=True)
            fields[-1] = [with_item(misc, name.capitalize(), value) for misc, value in pairs]
    rows = list(map("\t".join, zip(word_ids(len(blank)), sentence.forms, *fields, strict=True)))
    for first, end, form in sentence.multiwords:
        rest = "\t".join(range_fields.get(first) or [EMPTY] * len(FIELDS))
        rows[first] = f"{first + 1}-{end}\t{form}\t{rest}\n{rows[first]}"
    return "\n".join(lines + interleave(rows, sentence.empty_nodes)) + "\n\n"


def opening_comments(
    text: str, number: str, starts_paragraph: bool, document: Document | None
) -> list[str]:
    """The comment lines of a sentence that was not read from CoNLL-U."""
    lines = [f"# sent_id = {number}", f"# text = {_on_one_line(text)}"]
    if starts_paragraph:
        lines.insert(0, "# newpar")
    if not document:
        return lines
    fields = ((name, as_text(value).strip()) for name, value in (document.metadata or {}).items())
    metadata = [_on_one_line(f"# meta::{name} = {value}") for name, value in fields if value]
    naming = [f"# newdoc id = {_on_one_line(document.name)}"] if document.name else []
    return [*naming, *metadata, *lines]


def _on_one_line(text: str) -> str:
    if text.isprintable():
        return text
    text = _UNWRITABLE.sub("\ufffd", text).replace("\t", " ")
    return " ".join(filter(None, map(str.strip, text.splitlines())))


def _comments(sentence: Sentence, number: str) -> list[str]:
    lines = sentence.comments
    if lines is None:
        document = Document(sentence.document, sentence.metadata) if sentence.document else None
        if not document and (keys := other_keys(sentence)):
            document = Document.of_fields(keys, "")
        text = sentence.text or _spelt(sentence)
        lines = opening_comments(text, number, sentence.starts_paragraph, document)
    for name, value in sentence.values.items():
        lines = [line for line in lines if not line.startswith(f"# {name} = ")]
        lines.append(f"# {name} = {value}")
    return lines


def _spelt(sentence: Sentence) -> str:
    tokens = zip(sentence.token_ranges(), sentence.spaced(), strict=True)
    return "".join([token.form + " " * is_spaced for token, is_spaced in tokens]).rstrip(" ")


def _spacing_by_word(sentence: Sentence) -> tuple[list[str], dict[int, list[str]]]:
    """MISC for the words, and the fields of the range lines, which hold it for their words."""
    spaces = sentence.spaces or [" "] * len(sentence.starts or ())
    tokens = zip(map(space_item, spaces), sentence.starts or (), sentence.ends or (), strict=True)
    misc = [f"{space}TokenRange={start}:{end}" for space, start, end in tokens]
    if sentence.leading:
        misc[0] = with_item(misc[0], "SpacesBefore", escape_space(sentence.leading))
    range_fields = {}
    for first, end, _ in sentence.multiwords:
        range_fields[first] = [*[EMPTY] * (len(FIELDS) - 1), misc[first]]
        misc[first : first + 1] = [EMPTY] * (end - first)
    return misc, range_fields


@lru_cache(maxsize=256)
def space_item(space: str) -> str:
    if space == " ":
        return ""
    return f"SpacesAfter={escape_space(space)}|" if space else "SpaceAfter=No|"


def escape_space(space: str) -> str:
    return "".join(_ESCAPES.get(c) or (f"\\u{ord(c):04X}" if c.isspace() else c) for c in space)


def with_item(misc: str, key: str, value: str) -> str:
    items = [item for item in misc.split("|") if item != EMPTY and not item.startswith(f"{key}=")]
    if value != EMPTY:
        items.append(f"{key}={value.replace('|', _ESCAPES['|'])}")
    return "|".join(items) or EMPTY
