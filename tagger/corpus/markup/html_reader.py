"""Reading HTML, and text with loose tags in it, with Python's own HTML parser."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from html.parser import HTMLParser
from typing import NamedTuple

from ...defaults import MAX_LINE_CHARACTERS
from ..format import Source
from .elements import HTML, OTHER, Role
from .prose import MAX_DEPTH, Prose
from .stretch import MarkedPassages

Attributes = list[tuple[str, str | None]]

_REFERENCE = re.compile(r"(&#[0-9]{1,8};?|&#[xX][0-9a-fA-F]{1,8};?|&[a-zA-Z][a-zA-Z0-9]{1,31};?)")
_VOID = re.compile("area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr|[lpc]b")
# The open elements that a start tag ends, since their end tags may be left out.
_ENDED_BY = {
    "li": ("li",),
    "dt": ("dt", "dd"),
    "dd": ("dt", "dd"),
    "td": ("td", "th"),
    "th": ("td", "th"),
    "tr": ("td", "th", "tr"),
    "option": ("option",),
    "rt": ("rt", "rp"),
    "rp": ("rt", "rp"),
    "body": ("head",),
}


class _Event(NamedTuple):
    """A tag or a text. Its markup runs from its `offset` to that of the next event."""

    offset: int
    kind: str
    name: str
    attributes: Attributes


class HtmlReader(HTMLParser):
    """Hands what it is given to a `Prose`, with the end tags that a browser would supply."""

    def __init__(self, prose: Prose, source: Source, offset: int = 0) -> None:
        super().__init__()
        self._prose, self._source = prose, source
        self._events = [_Event(offset, "other", "", [])]
        self._open: list[str] = []
        self.held = ""  # the input from the first event that is not dealt with
        self._held_offset = self._line_offset = offset
        self._line = 1

    def handle_starttag(self, tag: str, attrs: Attributes) -> None:
        self._note("start", tag, attrs)

    def handle_startendtag(self, tag: str, attrs: Attributes) -> None:
        self._note("empty", tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        self._note("end", tag, [])

    def handle_data(self, data: str) -> None:
        self._note("text", "", [])

    def handle_comment(self, data: str) -> None:
        self._note("other", "", [])

    def handle_decl(self, decl: str) -> None:
        self._note("other", "", [])

    def handle_pi(self, data: str) -> None:
        self._note("other", "", [])

    def parse_html_declaration(self, i: int) -> int:
        """To a browser, `<![` opens a comment. Some versions of Python raise an error there."""
        if self.rawdata.startswith("<![", i):
            return self.parse_bogus_comment(i)
        return super().parse_html_declaration(i)

    def _note(self, kind: str, name: str, attributes: Attributes) -> None:
        line, column = self.getpos()
        for _ in range(line - self._line):
            searched = max(self._line_offset - self._held_offset, 0)
            self._line_offset = self._held_offset + self.held.index("\n", searched) + 1
        self._line = line
        self._events.append(_Event(self._line_offset + column, kind, name, attributes))

    def add(self, text: str, last: bool = False) -> None:
        self.held += text
        self.feed(text)
        unfinished = self.rawdata
        if last and unfinished:
            self._note("text", "", [])
        events, start = self._events, 0
        ends = [event.offset - self._held_offset for event in events[1:]] + [len(self.held)] * last
        for event, end in zip(events, ends, strict=False):
            self._pass_on(event, self.held[start:end])
            start = end
        self._events, self.held = events[-1:], self.held[start:]
        self._held_offset += start
        is_endless = len(self.held) > MAX_LINE_CHARACTERS
        if is_endless or (last and (unfinished.startswith("<!--") or self.cdata_elem)):
            opening = f"<{self.cdata_elem}>" if self.cdata_elem else unfinished[:20]
            problem = f"{opening!r} is not closed; close it, or use --no-markup"
            raise self._source.error(self.getpos()[0], problem)
        if last:
            self._close(0, "")

    def _pass_on(self, event: _Event, written: str) -> None:
        offset, kind, name, attributes = event
        if kind == "text":
            self._pass_text(written, offset)
        elif kind == "other":
            self._prose.other(written, joined=self._prose.is_skipping)
        elif kind != "end":
            self._close_implied(name)
            self._prose.start(name, dict(attributes), written)
            if kind == "empty" or _VOID.fullmatch(name) or len(self._open) >= MAX_DEPTH // 2:
                self._prose.end("")
            else:
                self._open.append(name)
        elif name in self._open:
            self._close(len(self._open) - 1 - self._open[::-1].index(name), written)
        else:
            self._prose.start(name, {}, "")
            self._prose.end(written)

    def _pass_text(self, written: str, offset: int) -> None:
        for part in filter(None, _REFERENCE.split(written)):
            text = unescape(part) if part[0] == "&" else part
            # A reference without its semicolon may be followed by letters of the word.
            rest = text[1:] if text != part and part.endswith(text[1:]) else ""
            for said, spelt in (text.removesuffix(rest), part.removesuffix(rest)), (rest, rest):
                if spelt:
                    self._prose.text(said, spelt, offset, len(spelt))
                    offset += len(spelt)

    def _close_implied(self, name: str) -> None:
        if HTML.roles.get(name) is not Role.BLOCK and name not in _ENDED_BY:
            return
        ended = (*_ENDED_BY.get(name, ()), *("p",) * (name not in ("rt", "rp", "button", "select")))
        for depth in reversed(range(len(self._open))):
            if self._open[depth] in ended:
                self._close(depth, "")
            elif (
                self._prose.vocabulary.roles.get(self._open[depth], Role.INLINE) is not Role.INLINE
            ):
                return

    def _close(self, depth: int, written: str) -> None:
        while len(self._open) > depth:
            self._open.pop()
            self._prose.end(written if len(self._open) == depth else "")


def read_html(pieces: Iterable[str], source: Source) -> Iterator[MarkedPassages]:
    """In any format but `html`, TEI's elements are known too, and a blank line ends a sentence."""
    prose = Prose(source, HTML if source.format == "html" else OTHER._replace(others=Role.INLINE))
    reader, waiting = HtmlReader(prose, source), ""
    for piece in pieces:
        waiting += piece
        # The parser reads an unfinished tag again from its start, so a long one is fed ever more.
        if 2 * len(waiting) >= len(reader.held):
            reader.add(waiting)
            waiting = ""
            yield from prose.portions()
    reader.add(waiting, last=True)
    yield from prose.finish()
