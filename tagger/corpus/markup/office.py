"""Reading DOCX, ODT and EPUB, which are ZIP archives of XML.

Comments, deleted and hidden text, and the headers and footers of pages are left out.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from urllib.parse import unquote
from zipfile import ZipFile

import numpy as np
import webencodings

from ...errors import InputError
from ..binary import as_damaged, check_unpacked_size, open_binary
from ..format import Format
from ..limits import whole_text
from ..passages import PARAGRAPH_BREAK
from ..raw import read_raw
from ..source import Source
from .elements import HTML, Role, Vocabulary, roles_of
from .prose import Reader
from .stretch import TracedPassages, untraced
from .tree import Smalls, Tree
from .xml_reader import read_xml

_PIECE_BYTES = 1 << 18
_APPARATUS = re.compile(r"\b(pagebreak|noteref|backlink|toc|landmarks|page-list)(?!\S)")
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # which holds an encrypted DOCX, and is also the old .doc


def _adjust_word(tree: Tree, roles: Smalls) -> None:
    """A run is hidden by a property of its own, unless that is switched off."""
    marks = tree.named("vanish")
    if len(marks):
        marks = marks[~tree.values("val").take(marks).test(("0", "false", "off").__contains__)]
        roles[tree.parents[tree.parents[marks]]] = Role.SKIP


def _adjust_writer(hidden_styles: set[str], tree: Tree, roles: Smalls) -> None:
    """A section may be hidden, and so may the text of a style, which is noted where it is met."""
    is_hidden = tree.values("display").test("none".__eq__)
    properties, sections = tree.named("text-properties"), tree.named("section")
    hiding = tree.parents[properties[is_hidden[properties]]]
    hidden_styles.update(filter(None, tree.values("name").take(hiding).cells()))
    roles[sections[is_hidden[sections]]] = Role.SKIP
    if hidden_styles:
        roles[tree.values("style-name").test(hidden_styles.__contains__)] = Role.SKIP
    roles[tree.children(np.flatnonzero(roles == Role.ASIDE), "title", "desc")] = Role.SKIP


def _adjust_book(tree: Tree, roles: Smalls) -> None:
    """The numbers of pages and of notes are no prose, nor is the table of contents."""
    assert HTML.adjust
    HTML.adjust(tree, roles)
    for attribute in "type", "role":
        roles[tree.values(attribute).test(_APPARATUS.search)] = Role.SKIP


_WORD = Vocabulary(
    roles_of(
        BLOCK="p",
        LINE_BREAK="br cr",
        SPACE="tab ptab",
        GAP="footnoteReference endnoteReference drawing pict object sym",
        ASIDE="txbxContent",
        SKIP="del moveFrom Fallback pPr rt oMath",
    ),
    Role.INLINE,
    adjust=_adjust_word,
    holders=("t",),
    hyphen="nobreakhyphen",
)
_WRITER = Vocabulary(
    roles_of(
        BLOCK="p h",
        LINE_BREAK="line-break",
        SPACE="s tab",
        ASIDE="note frame custom-shape",
        SKIP="""annotation tracked-changes note-citation number ruby-text hidden-text binary-data
            object image script""",
    ),
    Role.INLINE,
    holders=("p", "h"),
)
_BOOK = HTML._replace(roles={**HTML.roles, "head": Role.SKIP}, adjust=_adjust_book)


class _Archive:
    """A ZIP archive, whose members are read as text."""

    def __init__(self, file: ZipFile, source: Source) -> None:
        self._file, self._source = file, source

    def pieces(self, member: str) -> Iterator[str]:
        """Consecutive slices of a member, which is in UTF-8 or UTF-16."""
        with self._file.open(member) as file:
            blocks = iter(partial(file.read, _PIECE_BYTES), b"")
            yield from webencodings.iter_decode(blocks, "utf-8", "strict")[0]

    def tree(self, member: str) -> Tree:
        """The whole of a small member. It is empty if there is no such member."""
        pieces = self.pieces(member) if member in self._file.namelist() else ()
        return Tree.of(whole_text(pieces, self._source))

    def listed(self, member: str, element: str, *attributes: str) -> list[tuple[str, ...]]:
        """Some attributes of each element of that name in a member."""
        tree = self.tree(member)
        columns = (tree.values(name).take(tree.named(element)).cells() for name in attributes)
        return list(zip(*columns, strict=True))

    def prose(self, members: list[str], vocabulary: Vocabulary) -> Iterator[str]:
        """The prose of those members, a portion at a time."""
        if not members:
            raise ValueError("it names no text")
        sizes = [self._file.getinfo(member).file_size for member in members]
        check_unpacked_size(self._source, sum(sizes))
        for member in members:
            source = replace(self._source, name=f"{self._source.name}: {member}")
            if vocabulary is _BOOK:  # which readers show even if it is not well-formed
                portions = Reader(source, vocabulary, is_loose=True).portions(self.pieces(member))
            else:
                portions = read_xml(self.pieces(member), source, vocabulary)
            yield from (portion.text for portion in portions)

    def locked(self) -> InputError:
        """The refusal of an archive whose text is encrypted."""
        cure = "save a copy of it without its protection"
        return InputError(f"{self._source.name} is encrypted; {cure}")


def _beside(member: str, link: str) -> str:
    """The member that a link in another one leads to."""
    path = posixpath.join("/", posixpath.dirname(member), unquote(link))
    return posixpath.normpath(path).lstrip("/")


def _word_prose(archive: _Archive) -> Iterator[str]:
    def related(member: str, *kinds: str) -> list[str]:
        folder, name = posixpath.split(member)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        links = archive.listed(listing, "relationship", "type", "target")
        return [_beside(member, to) for end in kinds for kind, to in links if kind.endswith(end)]

    main = related("", "/officeDocument")[:1]
    notes = related(main[0], "/footnotes", "/endnotes") if main else []
    return archive.prose(main + notes, _WORD)


def _writer_prose(archive: _Archive) -> Iterator[str]:
    if archive.listed("META-INF/manifest.xml", "encryption-data", "checksum"):
        raise archive.locked()
    adjust = partial(_adjust_writer, set())
    styles = archive.tree("styles.xml")
    adjust(styles, np.zeros(len(styles.kinds), np.int8))
    return archive.prose(["content.xml"], _WRITER._replace(adjust=adjust))


def _book_prose(archive: _Archive) -> Iterator[str]:
    chapters = []
    for (package,) in archive.listed("META-INF/container.xml", "rootfile", "full-path")[:1]:
        items = archive.listed(package, "item", "id", "href", "media-type")
        pages = {key: _beside(package, link) for key, link, kind in items if "html" in kind}
        spine = archive.listed(package, "itemref", "idref")
        chapters = [pages[key] for (key,) in spine if key in pages]
    # Many books that are not protected encrypt their fonts.
    encrypted = archive.listed("META-INF/encryption.xml", "cipherreference", "uri")
    if {_beside("", link) for (link,) in encrypted} & set(chapters):
        raise archive.locked()
    return archive.prose(chapters, _BOOK)


def _format(kind: str, prose_of: Callable[[_Archive], Iterator[str]]) -> Format:
    def read(pieces: Iterable[str], source: Source) -> Iterator[TracedPassages]:
        """Raises InputError for an archive that is damaged, encrypted or too large."""
        with open_binary(source) as file, as_damaged(source, kind):
            if file.read(len(_COMPOUND_FILE)) == _COMPOUND_FILE:
                problem = "is encrypted, or is in the old .doc format"
                raise InputError(f"{source.name} {problem}; save it as .docx with no password")
            with ZipFile(file) as archive:
                yield from untraced(prose_of(_Archive(archive, source)), PARAGRAPH_BREAK, source)

    return Format(read_raw, passages=read)


DOCX = _format("a Word document", _word_prose)
ODT = _format("an OpenDocument text", _writer_prose)
EPUB = _format("an EPUB book", _book_prose)
