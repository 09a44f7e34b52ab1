"""Reading XML, TEI above all. Expat checks it. Nothing is fetched, and entities are bounded."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from html.entities import name2codepoint
from itertools import chain
from typing import NoReturn
from xml.parsers import expat

import numpy as np

from tagchain.fst.arrays import Flags

from ...defaults import MAX_LINE_CHARACTERS
from ..format import Format
from ..raw import read_raw
from ..source import Source
from .elements import ALTO, FEED, HTML, LOOSE, PAGE, Vocabulary, vocabulary_of
from .prose import Reader, Replacements
from .stretch import MarkedPassages, Trace, TracedPassages
from .tree import CDATA, REFERENCE, START, Tree, local_name

TEI_NAMESPACE = "http://www.tei-c.org/ns/1.0"

# Entities may add this much, and then this many times the size of the file.
_FREE_EXPANSION, _MOST_EXPANSION = 1_000_000, 10
_TOO_LONG = f"its entities make it over {_MOST_EXPANSION} times as long; spell them out"
_DEEPEST_ENTITY = 50
_DECLARED_ENCODING = re.compile(r"""<\?xml\s[^>]*\bencoding\s*=\s*["']((?!(?i:utf-8))[^"']*)""")
_ROOT = re.compile(r"(?s:<\?.*?\?>|<!--.*?-->|<[!][^<>]*|[^<]+)*+<(?:[\w.-]+:)?([\w.-]+)")
_FORMATS = {"alto": "alto", "PcGts": "page", "rss": "feed", "feed": "feed"}  # by their root
_SPECIAL = re.compile(r"[&<>]")
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


class _Document:
    """Passes a document through expat, and notes its root and its entities."""

    def __init__(self, source: Source) -> None:
        self.source, self.root = source, ""
        self.entities: dict[str, str] = {}  # by reference
        self._spellings: dict[str, str] = {}
        self._allowance, self._lacks_prefix, self._is_first_portion = _FREE_EXPANSION, False, True
        self._parser = parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler = self._note_root
        parser.EntityDeclHandler = self._note_entity
        parser.SkippedEntityHandler = self._undeclared_entity
        parser.ExternalEntityRefHandler = self._external_entity

    def checked(self, pieces: Iterable[str]) -> Iterator[str]:
        """The same text, once expat has seen it. Nothing is given before the root is known."""
        held: list[str] = []
        waiting, fed, is_blank = bytearray(), 0, True
        for piece in pieces:
            held.append(piece)
            waiting += piece.encode()
            is_blank = is_blank and not piece.strip()
            if not self.root and fed > MAX_LINE_CHARACTERS:
                self._fail(f"no element starts in the first {MAX_LINE_CHARACTERS:,} characters")
            # Expat reads an unfinished tag again from its start, so a long one is fed ever more.
            if len(waiting) >= fed - self._parser.CurrentByteIndex:
                fed += len(waiting)
                self._parse(waiting, last=False)
                waiting = bytearray()
                if self.root:
                    yield from held
                    held = []
        if not is_blank:
            self._parse(waiting, last=True)
            yield from held

    def _parse(self, data: bytearray, last: bool) -> None:
        self._allowance += _MOST_EXPANSION * len(data)
        try:
            self._parser.Parse(data, last)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            cure = "mend it, or read it leniently with --input-format text --markup"
            problem = f"is not well-formed XML ({cause}); {cure}"
            raise self.source.error(
                error.lineno, _TOO_LONG if "amplification" in cause else problem
            ) from None

    def _note_root(self, name: str, attributes: dict[str, str]) -> None:
        self.root, self._parser.StartElementHandler = name, None
        self._lacks_prefix = local_name(name) == "html" and "xmlns:tei" not in attributes

    def _note_entity(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value is not None and not is_parameter:
            self.entities.setdefault(f"&{name};", value)

    def _undeclared_entity(self, name: str, is_parameter: bool) -> None:
        """An entity of a DTD that is not fetched. Those of HTML, such as &eacute;, are known."""
        if not is_parameter and name not in name2codepoint:
            self._fail(f"&{name}; is not declared here, and no DTD is fetched; write its text")

    def _external_entity(self, name: str, base: object, file: object, public: object) -> NoReturn:
        self._fail(f"&{name}; stands for {file}, and nothing is fetched; put its text in its place")

    def _fail(self, problem: str) -> NoReturn:
        raise self.source.error(self._parser.CurrentLineNumber, problem)

    def spell_out(self, tree: Tree, is_read: Flags) -> Replacements:
        """No tag can be added inside an entity or a CDATA section, so these give way to their text.

        The declaration is made to name UTF-8, and XHTML's root gains the prefix of TEI's elements.
        """
        changes = self._spelt_out(tree, is_read, depth=0)
        if self._is_first_portion and (declared := _DECLARED_ENCODING.match(tree.text)):
            changes.append((*declared.span(1), "UTF-8"))
        if self._lacks_prefix and len(roots := np.flatnonzero(tree.kinds == START)[1:2]):
            at, self._lacks_prefix = int(tree.starts[roots[0]]) + len(f"<{self.root}"), False
            changes.append((at, at, f' xmlns:tei="{TEI_NAMESPACE}"'))
        self._is_first_portion = False
        return sorted(changes)

    def _spelt_out(self, tree: Tree, is_read: Flags, depth: int) -> Replacements:
        changes: Replacements = []
        items = np.flatnonzero(is_read & (tree.kinds >= (REFERENCE if self.entities else CDATA)))
        for start, end in zip(tree.starts[items].tolist(), tree.ends[items].tolist(), strict=True):
            if tree.text[start] == "<":
                specials = _SPECIAL.finditer(tree.text, start + len("<![CDATA["), end - len("]]>"))
                changes.append((start, start + len("<![CDATA["), ""))
                changes += [(*special.span(), _ESCAPES[special[0]]) for special in specials]
                changes.append((end - len("]]>"), end, ""))
            elif len(self.entities.get(reference := tree.text[start:end], " ")) != 1:
                changes.append((start, end, self._spelling(reference, depth)))
        return changes

    def _spelling(self, reference: str, depth: int) -> str:
        if depth > _DEEPEST_ENTITY:
            self._fail(f"its entities nest more than {_DEEPEST_ENTITY} deep; spell them out")
        if reference not in self._spellings:
            tree = Tree.of(self.entities[reference])
            changes = self._spelt_out(tree, np.ones(len(tree.kinds), np.bool_), depth + 1)
            self._spellings[reference] = Trace.of_replacements(tree.text, changes)[0]
        self._allowance -= len(self._spellings[reference])
        if self._allowance < 0:
            self._fail(_TOO_LONG)
        return self._spellings[reference]


def read_xml(
    pieces: Iterable[str], source: Source, vocabulary: Vocabulary | None = None
) -> Iterator[MarkedPassages]:
    """The prose of an XML document, whose root chooses the vocabulary unless one is given.

    Raises InputError, with the line, for XML that is not well-formed or needs another file.
    """
    document = _Document(source)
    checked = document.checked(pieces)
    first, root = next(checked, ""), document.root
    vocabulary = vocabulary or vocabulary_of(local_name(root))
    # In XHTML, where <s> means something else, TEI's elements have a prefix.
    prefix = "tei:" if vocabulary is HTML else root[: root.find(":") + 1]
    reader = Reader(source, vocabulary, False, prefix, document.entities, document.spell_out)
    yield from reader.portions(chain([first], checked))


def settle_xml(head: str, source: Source) -> Source:
    """The source, with a format of its own if its root is that of ALTO, of PAGE or of a feed."""
    root = _ROOT.match(head)
    if root and root[1] == "feed" and "www.w3.org/2005/Atom" not in head:
        return source
    return replace(source, format=_FORMATS.get(root[1] if root else "", source.format))


def read_feed(pieces: Iterable[str], source: Source) -> Iterator[TracedPassages]:
    """The posts of an RSS or Atom feed, or of WordPress's export. Their text is itself HTML."""
    for posts in read_xml(pieces, source, FEED):
        reader = Reader(replace(source, document=posts.document), LOOSE, is_loose=True)
        for portion in reader.portions([posts.text]):
            traces = portion.traces + posts.traces
            yield TracedPassages(
                portion.text, traces, posts.first_line, posts.line_ends, portion.document
            )


ALTO_FORMAT = Format(read_raw, passages=partial(read_xml, vocabulary=ALTO))
PAGE_FORMAT = Format(read_raw, passages=partial(read_xml, vocabulary=PAGE))
FEED_FORMAT = Format(read_raw, passages=read_feed)
