"""Reading XML, TEI above all, with expat. It fetches nothing, and entities may not multiply."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from html import escape
from html.entities import name2codepoint
from typing import NoReturn
from xml.parsers import expat
from xml.sax.saxutils import quoteattr

from ...defaults import MAX_LINE_CHARACTERS
from ..format import Source
from .elements import HTML, OTHER, local_name, vocabulary_of
from .prose import Prose, name_in
from .stretch import MarkedPassages

TEI_NAMESPACE = "http://www.tei-c.org/ns/1.0"

# Entities may add this much, and then this many times the size of the file.
_FREE_EXPANSION, _MOST_EXPANSION = 1_000_000, 10
_EVENT_WEIGHT = 4
_DECLARED_ENCODING = re.compile(r"""\A(<\?xml\s[^>]*\bencoding\s*=\s*["'])(?!(?i:utf-8))[^"']*""")
_SPECIAL = re.compile(r"([&<>\r])")

# A tokenised edition has four events for each word, so stretches of plain <s>, <w> and <pc> are
# read by these patterns instead. Expat still checks them.
_SPACE = r"(?:[ \t\n]|\r\n)*+"
_ATTRIBUTES = r'(?: (?!part=|force=|hidden=|style=)[\w:]++="[^"<>&]*+")*+'
_WORD_START = rf"<(?:\w+:)?(?:w|pc){_ATTRIBUTES}>"
_FORM, _WORD_END = r"[^\s<>&]++", r"</(?:\w+:)?(?:w|pc)>"
_SENTENCE_TAG = rf"</?(?:\w+:)?s{_ATTRIBUTES}>"
_ITEM = f"(?:{_WORD_START}{_FORM}{_WORD_END}|{_SENTENCE_TAG})"
_STRETCH = re.compile(f"{_ITEM}((?:{_SPACE}{_ITEM}){{2,}}+)")
_SENTENCE_TAGS = re.compile(f"({_SENTENCE_TAG})")
_WORDS = re.compile(f"({_SPACE})(<[^>]*+>)([^<]++)(<[^>]*+>)")
_LONGEST_PLAIN_TAG = 10_000


_Event = tuple[int, str, str, dict[str, str] | None]
"""A byte index, a kind, a name or text, and any attributes.

Its markup runs from its index to that of the next event, unless it comes from an entity.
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
        parser.SkippedEntityHandler = self.undeclared_entity
        parser.ExternalEntityRefHandler = self.external_entity
        self.handlers = {
            "StartElementHandler": partial(self.note, "start"),
            "EndElementHandler": partial(self.note, "end"),
            "CharacterDataHandler": partial(self.note, "text"),
            "StartCdataSectionHandler": partial(self.note, "cdata", ""),
            "EndCdataSectionHandler": partial(self.note, "cdata", ""),
            "DefaultHandlerExpand": partial(self.note, "other"),
        }
        self.listen(True)

    def listen(self, is_on: bool) -> None:
        for name, handler in self.handlers.items():
            setattr(self.parser, name, handler if is_on else None)

    def note(self, kind: str, value: str, attributes: dict[str, str] | None = None) -> None:
        self.events.append((self.parser.CurrentByteIndex, kind, value, attributes))
        self.allowance -= len(value) + _EVENT_WEIGHT
        if self.allowance < 0:
            self.fail(f"its entities make it over {_MOST_EXPANSION} times as long; spell them out")

    def undeclared_entity(self, name: str, is_parameter: bool) -> None:
        """An entity of a DTD that is not fetched. Those of HTML, such as &eacute;, are known."""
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

    def feed(self, text: str, last: bool = False) -> None:
        done = 0
        for stretch in _STRETCH.finditer(text):
            if len(self.held) > _LONGEST_PLAIN_TAG:
                break
            self.read_events(text[done : stretch.start(1)])
            done = stretch.start(1)
            if self.is_after_tag():
                self.pass_events(whole=True)
                self.read_stretch(stretch[1])
                done = stretch.end()
        self.read_events(text[done:], last)

    def is_after_tag(self) -> bool:
        """Whether expat has read a tag and nothing more, so that it is in no comment or CDATA."""
        is_tag = bool(self.events) and self.events[-1][1] in ("start", "end")
        return is_tag and self.held[:1] == b"<" and self.held.count(b"<") == 1

    def parse(self, data: bytes, last: bool = False) -> None:
        self.allowance += _MOST_EXPANSION * len(data)
        try:
            self.parser.Parse(data, last)
        except expat.ExpatError as error:
            cure = "mend it, or read it leniently with --input-format text --markup"
            problem = f"is not well-formed XML ({expat.ErrorString(error.code)}); {cure}"
            raise self.source.error(error.lineno, problem) from None

    def read_stretch(self, text: str) -> None:
        self.listen(False)
        self.parse(data := text.encode())
        self.listen(True)
        self.held_index += len(data)
        for number, part in enumerate(_SENTENCE_TAGS.split(text)):
            if number % 2 == 0:
                self.prose.words(_WORDS.findall(part), self.offset)
                if space := part[part.rfind(">") + 1 :]:
                    self.prose.text(space, space, self.offset + len(part) - len(space), len(space))
            elif part.startswith("</"):
                self.prose.end(part)
            else:
                self.prose.start(name_in(part), {}, part)
            self.offset += len(part)

    def read_events(self, text: str, last: bool = False) -> None:
        self.held += (data := text.encode())
        self.parse(data, last)
        self.pass_events(whole=last)

    def pass_events(self, whole: bool) -> None:
        """The last event waits for the next to show where it ends, unless all is `whole`."""
        held, start, events = self.held, 0, self.events
        ends = [event[0] - self.held_index for event in events[1:]] + [len(held)] * whole
        for event, end in zip(events, ends, strict=False):
            written = held[start:end].decode()
            if held.startswith(b"&", start) and not self.in_cdata:
                self.pass_reference(event, written, held[start : held.find(b";", start) + 1])
            else:
                self.pass_on(event, written)
            self.offset, self.latest_index = self.offset + len(written), event[0]
            start = end
        self.events = [] if whole else events[-1:]
        self.held, self.held_index = held[start:], self.held_index + start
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
    waiting = ""
    for piece in pieces:
        is_blank = is_blank and not piece.strip()
        waiting += piece
        # Expat reads an unfinished tag again from its start, so a long one is fed ever more.
        if 2 * len(waiting) >= len(reader.held):
            reader.feed(waiting)
            waiting = ""
            yield from reader.prose.portions()
    if not is_blank:
        reader.feed(waiting, last=True)
        yield from reader.prose.finish()
