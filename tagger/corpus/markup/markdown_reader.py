"""Reading Markdown with pulldown-cmark. Blocks of code, images and front matter are not prose."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from typing import Any

import numpy as np
from pyromark import Options, events_with_range

from ..format import Format
from ..limits import whole_text
from ..raw import read_raw
from ..source import Source
from .elements import HTML
from .html_reader import Part, html_parts, read_parts
from .stretch import MarkedPassages

_EXTENSIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_TASKLISTS
)
_FRONT_MATTER = (
    Options.ENABLE_YAML_STYLE_METADATA_BLOCKS | Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
)
_INLINE = frozenset(("Emphasis", "Strong", "Strikethrough", "Link"))
_LEFT_OUT = frozenset(("CodeBlock", "Image", "HtmlBlock"))
_GAPS = {"SoftBreak": "\n", "HardBreak": "\n", "Rule": "<hr/>"}
_SPECIAL = re.compile("[&<]")


def read_markdown(pieces: Iterable[str], source: Source) -> Iterator[MarkedPassages]:
    """The prose of a Markdown file, which is held whole, since a link may be defined anywhere."""
    text = whole_text(pieces, source)
    return read_parts(list(_parts(text, source)), text, source, HTML)


def _parts(text: str, source: Source) -> Iterator[Part]:
    """The file as plain HTML, in which a rule parts each block from the next."""
    left_out = 0
    events, offsets = _events(text)
    for event, span in events:
        start, end = offsets[span["start"]], offsets[span["end"]]
        ((kind, value),) = [(event, "")] if isinstance(event, str) else event.items()
        if kind in ("Start", "End"):
            name = value if isinstance(value, str) else next(iter(value))
            if (kind, name) == ("Start", "HtmlBlock"):
                yield from html_parts(text, start, end, source)
            if name in _LEFT_OUT:
                left_out += 1 if kind == "Start" else -1
            if name not in _INLINE:
                yield "<img/>" if name == "Image" else "<hr/>", start, start
        elif left_out:
            continue
        elif kind == "Text" and "&" not in value and "<" not in value:
            yield value, start, end
        elif kind == "Text":
            yield from _escaped(value, start, end)
        elif kind == "Code":
            mark = end - start - len(text[start:end].lstrip("`"))
            yield "<tei:w>", start, start
            yield from _escaped(text[start + mark : end - mark], start + mark, end - mark)
            yield "</tei:w>", end, end
        elif kind == "InlineHtml":
            yield "\n" if value.lower().startswith("<br") else "", start, start
        else:
            yield _GAPS.get(kind, "<img/>"), start, start


def _escaped(text: str, start: int, end: int) -> Iterator[Part]:
    done = 0
    if end - start == len(text):
        for special in _SPECIAL.finditer(text):
            yield text[done : special.start()], start + done, start + special.start()
            yield escape(special[0]), start + special.start(), start + (done := special.end())
    yield escape(text[done:], quote=False).replace("&gt;", ">"), start + done, end


def _events(text: str) -> tuple[Iterable[Any], memoryview]:
    """The parser's events after any front matter, and the offset of each byte that they count."""
    text, skipped = re.sub("\r(?!\n)", "\n", text), 0
    data = text.encode()
    # The parser would take any text between two rules for metadata, so it is asked once only.
    if text.startswith(("---", "+++")):
        event, span = next(iter(events_with_range(text, options=_FRONT_MATTER)))
        skipped = span["end"] if "MetadataBlock" in str(event) else 0
    offsets = np.append(0, np.cumsum(np.frombuffer(data, np.int8) >= -64))  # of first bytes
    return events_with_range(data[skipped:].decode(), options=_EXTENSIONS), offsets[skipped:].data


MARKDOWN = Format(read_raw, passages=read_markdown)
