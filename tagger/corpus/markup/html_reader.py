"""Reading HTML as a browser does, and text that has loose tags in it."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from ...core.hashing import code_points
from ..format import Format
from ..limits import whole_text
from ..raw import read_raw
from ..source import Source
from .elements import HTML, LOOSE, Vocabulary
from .prose import Reader
from .stretch import MarkedPassages, Trace

Part = tuple[str, int, int]
"""Some markup, and the span of the file that it stands for."""

_WHITE = " \t\n\r\f"
_MARK = "\udbff"  # half a character, which neither a file nor a reference can give
_BEFORE_TEXT = re.compile(rf">[{_WHITE}]*+(?=[^<]|<[^a-zA-Z/!?])")
_TEXT = re.compile(r"(?:[^<>]++|<(?![a-zA-Z/!?]))*+>?")
_TAG = re.compile(r"(<!--.*?-->|<[^>]*+>)", re.DOTALL)
_MARKED = re.compile(rf"{_MARK}([0-9]+);")
_RAW_TEXT = "script, style, iframe, noscript, noembed, noframes"
_LAST_OPENING = re.compile(
    rf"(?is:.*)(<!--|<(?i:{_RAW_TEXT.replace(', ', '|')}|title|textarea)\b)|(?s:.*)(<.{{0,20}})"
)


def read_html(pieces: Iterable[str], source: Source) -> Iterator[MarkedPassages]:
    """The prose of an HTML page, which is held whole, or of text that is said to hold markup.

    In such text TEI's elements are known too, and a blank line ends a sentence.
    Raises InputError for a comment or script that is never closed.
    """
    if source.format != "html":
        return Reader(source, LOOSE, is_loose=True).portions(pieces)
    text = whole_text(pieces, source)
    return read_parts(html_parts(text, 0, len(text), source), text, source, HTML)


def html_parts(file: str, start: int, end: int, source: Source) -> list[Part]:
    """A span of HTML with every element closed where the standard's tree building closes it.

    The parser keeps no offsets for text, so each text is given to it with its offset in front.
    """
    import turbohtml

    text = ">" + file[start:end]
    marked = _BEFORE_TEXT.sub(lambda gap: f"{gap[0]}{_MARK}{start + gap.end() - 1};", text)
    options = {"positions": False, "scripting": True, "allow_declarative_shadow_roots": False}
    tree = turbohtml.parse(f"{marked[1:]}<!--{_MARK}-->", **options)  # type: ignore[arg-type]
    items = _TAG.split(tree.remove(_RAW_TEXT).serialize())
    if f"<!--{_MARK}-->" not in items and (opening := _LAST_OPENING.match(text)):
        line = file.count("\n", 0, start + opening.start(opening.lastindex or 0)) + 1
        problem = f"{opening[1] or opening[2]!r} is not closed; close it, or use --no-markup"
        raise source.error(line, problem)
    parts: list[Part] = []
    markup: list[str] = []
    for item in items:
        if _MARK not in item:
            markup.append(item)
        elif item[0] == "<":
            markup.append("" if item == f"<!--{_MARK}-->" else _MARKED.sub("", item))
        else:
            lead, *texts = _MARKED.split(item)
            markup.append(lead)
            for offset, parsed in zip(map(int, texts[::2]), texts[1::2], strict=True):
                run = match[0].rstrip(_WHITE) if (match := _TEXT.match(file, offset, end)) else ""
                parts += ("".join(markup), offset, offset), (run, offset, offset + len(run))
                markup = [parsed[len(parsed.rstrip(_WHITE)) :]]
    return [*parts, ("".join(markup), end, end)]


def read_parts(
    parts: list[Part], file: str, source: Source, vocabulary: Vocabulary
) -> Iterator[MarkedPassages]:
    """The prose of markup that was made from a file, with its offsets and lines in that file."""
    texts, starts, ends = zip(*parts, ("", len(file), len(file)), strict=True)
    bounds = np.cumsum(np.fromiter(map(len, ("", *texts)), np.int64))
    whole = Trace(bounds[:-1], bounds[1:], np.array(starts), np.array(ends))
    line_ends = np.flatnonzero(code_points(file) == ord("\n"))
    for portion in Reader(source, vocabulary, is_loose=True).portions(["".join(texts)]):
        own = portion.traces[-1]
        first, last = whole.spans_of(own.origin_starts + portion.start, own.origin_ends)
        trace = Trace(*(column[first[0] : last[0] + 1] for column in whole))
        before, until = np.searchsorted(line_ends, (trace[2].min(), trace[3].max()))
        portion.traces.append(trace)
        portion.first_line, portion.line_ends = int(before) + 1, line_ends[before:until]
        yield portion


HTML_FORMAT = Format(read_raw, passages=read_html)
