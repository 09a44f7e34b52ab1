"""Reading XML, TEI above all, with expat. It fetches nothing, and entities may not multiply."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from html import escape
from html.entities import name2codepoint
from typing import NoReturn
from xml.parsers import expat
from xml.sax.saxutils import quoteattr

from ..defaults import MAX_LINE_CHARACTERS
from .elements import HTML, OTHER, local_name, vocabulary_of
from .format import Source
from .markup import MarkedPassages
from .prose import Prose

TEI_NAMESPACE = "http://www.tei-c.org/ns/1.0"

# Entities may add this much, and then this many times the size of the file.
_FREE_EXPANSION, _MOST_EXPANSION = 1_000_000, 10
_EVENT_WEIGHT = 4
_DECLARED_ENCODING = re.compile(r"""\A(<\?xml\s[^>]*\bencoding\s*=\s*["'])(?!(?i:utf-8))[^"']*""")
_SPECIAL = re.compile(r"([&<>\r])")


_Event = tuple[int, str, str, dict[str, str] | None]
"""A byte index, a kind, a name or text, and any attributes.

It is written in the bytes from its index to the next one's, unless an entity holds it.
"""


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.prose = Prose(source, OTHER)
        self.events: list[_Event] = []
        self.held = b""  # the input from the first event that is not dealt with
        self.held_index = self.offset = 0
        self.allowance = _FREE_EXPANSION
        self.latest_index = -1
        self.has_root = self.in_cdata = self.after_empty_tag = False
        self.parser = parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler = partial(self.note, "start")
        parser.EndElementHandler = partial(self.note, "end")
        parser.CharacterDataHandler = partial(self.note, "text")
        parser.StartCdataSectionHandler = partial(self.note, "cdata", "")
        parser.EndCdataSectionHandler = partial(self.note, "cdata", "")
        parser.DefaultHandlerExpand = partial(self.note, "other")
        parser.SkippedEntityHandler = self.undeclared_entity
        parser.ExternalEntityRefHandler = self.external_entity

    def note(self, kind: str, value: str, attributes: dict[str, str] | None = None) -> None:
        self.events.append((self.parser.CurrentByteIndex, kind, value, attributes))
        self.allowance -= len(value) + _EVENT_WEIGHT
        if self.allowance < 0:
            self.fail(f"its entities make it over {_MOST_EXPANSION} times as long; spell them out")

    def undeclared_entity(self, name: str, is_parameter: bool) -> None:
        """One of a DTD that is not fetched. The usual ones, such as &eacute;, are known."""
        if is_parameter:
            self.note("other", f"%{name};")
        elif name in name2codepoint:
            self.note("text", chr(name2codepoint[name]))
        else:
            self.fail(f"&{name}; is not declared here, and no DTD is fetched; write its text")

    def external_entity(self, name: str, base: object, file: object, public: object) -> NoReturn:
        self.fail(f"&{name}; stands for {file}, and nothing is fetched; put its text in its place")

    def fail(self, problem: str) -> NoReturn:
        raise self.source.error(self.parser.CurrentLineNumber, problem)

    def feed(self, data: bytes, last: bool = False) -> None:
        self.held += data
        self.allowance += _MOST_EXPANSION * len(data)
        try:
            self.parser.Parse(data, last)
        except expat.ExpatError as error:
            cure = "mend it, or read it leniently with --input-format text --markup"
            problem = f"is not well-formed XML ({expat.ErrorString(error.code)}); {cure}"
            raise self.source.error(error.lineno, problem) from None
        held, start, events = self.held, 0, self.events
        ends = [event[0] - self.held_index for event in events[1:]] + [len(held)] * last
        for event, end in zip(events, ends, strict=False):
            written = held[start:end].decode()
            if held.startswith(b"&", start) and not self.in_cdata:
                self.pass_reference(event, written, held[start : held.find(b";", start) + 1])
            else:
                self.pass_on(event, written)
            self.offset, self.latest_index = self.offset + len(written), event[0]
            start = end
        self.events, self.held, self.held_index = events[-1:], held[start:], self.held_index + start
        if len(self.held) > MAX_LINE_CHARACTERS:
            self.fail(f"a tag or comment passes the limit of {MAX_LINE_CHARACTERS:,} characters")

    def pass_on(self, event: _Event, written: str) -> None:
        _, kind, value, attributes = event
        prose, self.after_empty_tag = self.prose, False
        if kind == "text":
            is_as_written = not self.in_cdata and (written == value or written[:1] == "\r")
            if is_as_written or prose.is_skipping:
                prose.text(value, written, self.offset, len(written))
            else:
                self.spell_out(value, None)
        elif kind == "start":
            self.after_empty_tag = written.endswith("/>")
            prose.start(
                value, attributes or {}, written if self.has_root else self.root(event, written)
            )
        elif kind == "end":
            prose.end(written)
        elif kind == "cdata":
            # No tag can be added inside a CDATA section, so its prose is escaped instead.
            self.in_cdata = not self.in_cdata
            prose.other(written * prose.is_skipping, joined=True)
        elif not self.offset:
            prose.other(_DECLARED_ENCODING.sub(r"\1UTF-8", written))
        else:
            prose.other(written, joined=not self.has_root or prose.is_skipping)

    def pass_reference(self, event: _Event, written: str, reference: bytes) -> None:
        """A reference to one character stays. Any other is spelt out, to take tags inside it."""
        _, kind, value, attributes = event
        is_alone = bool(written) and event[0] != self.latest_index
        if kind == "text" and is_alone and len(value) == 1:
            self.prose.text(value, written, self.offset, len(written))
        elif kind == "text":
            self.spell_out(value, len(reference.decode()))
        elif kind == "start":
            pairs = "".join(
                f" {name}={quoteattr(text)}" for name, text in (attributes or {}).items()
            )
            self.prose.start(value, attributes or {}, f"<{value}{pairs}>")
        elif kind == "end":
            self.prose.end(written if self.after_empty_tag else f"</{value}>")
        elif kind == "other":
            self.prose.other(value, joined=self.prose.is_skipping)
        self.after_empty_tag = False

    def spell_out(self, text: str, reference_size: int | None) -> None:
        offset = self.offset
        for part in filter(None, _SPECIAL.split(text)):
            written = "&#13;" if part == "\r" else escape(part, quote=False)
            self.prose.text(part, written, offset, reference_size or len(part))
            offset += 0 if reference_size else len(part)

    def root(self, event: _Event, written: str) -> str:
        """Choose the vocabulary. In XHTML, where <s> means something else, TEI gets a prefix."""
        _, _, name, attributes = event
        self.has_root, prose = True, self.prose
        prose.vocabulary = vocabulary_of(local_name(name))
        prose.prefix = name[: name.find(":") + 1]
        if prose.vocabulary is HTML:
            prose.prefix = "tei:"
            if "xmlns:tei" not in (attributes or ()):
                return written.replace(name, f'{name} xmlns:tei="{TEI_NAMESPACE}"', 1)
        return written


def read_xml(pieces: Iterable[str], source: Source) -> Iterator[MarkedPassages]:
    """Raises InputError, with the line, for XML that is not well-formed or needs another file."""
    reader, is_blank = _Reader(source), True
    waiting = bytearray()
    for piece in pieces:
        is_blank = is_blank and not piece.strip()
        waiting += piece.encode()
        # Expat reads an unfinished tag again from its start, so a long one is fed ever more.
        if 2 * len(waiting) >= len(reader.held):
            reader.feed(bytes(waiting))
            waiting.clear()
            yield from reader.prose.portions()
    if not is_blank:
        reader.feed(bytes(waiting), last=True)
        yield from reader.prose.finish()
