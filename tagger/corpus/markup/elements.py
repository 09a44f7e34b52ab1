"""What each element of TEI, of HTML and of other XML does to the prose that it stands in."""

import re
from collections.abc import Callable, Mapping
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from .tree import Smalls, Tree

_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)


class Role(IntEnum):
    INLINE = auto()  # does nothing, so it may stand inside a word
    BLOCK = auto()  # ends a sentence
    OPENING = auto()  # starts a sentence, which may run out of it
    VERSE = auto()  # a line that a sentence may run out of, but that no <s> may hold
    LINE_BREAK = auto()  # parts words, unless it has break="no"
    SPACE = auto()  # parts words
    GAP = auto()  # parts words where they would touch
    ASIDE = auto()  # is prose apart, read after its paragraph
    SKIP = auto()  # holds no prose
    CHOICE = auto()  # holds readings, of which one is taken
    GROUP = auto()  # holds only elements, so its white space means nothing
    SENTENCE = auto()
    WORD = auto()
    UNKNOWN = auto()  # is inline among text, and a block among other elements


class Vocabulary(NamedTuple):
    roles: Mapping[str, Role]  # by local name, in lower case
    others: Role
    blank_lines_count: bool = False  # whether a blank line ends a sentence, as in plain text
    adjust: Callable[[Tree, Smalls], None] | None = None  # changes roles that a name cannot settle
    holders: tuple[str, ...] = ()  # if there are any, the only elements whose text is prose
    hyphen: str = ""  # an empty element that stands for one
    text_attribute: str = ""  # whose values are the prose


ORIGINAL_READINGS = {"sic": "corr", "orig": "reg", "abbr": "expan", "am": "ex"}
"""In a `choice`, each key gives way to its value, the editor's reading, unless that is skipped."""

WHOLE_WORDS = frozenset(
    """a addname author bibl date forename genname geogname mentioned name namelink orgname
    persname placename pubplace publisher q quote ref rolename rs said surname term title""".split()  # noqa: SIM905
)
"""Inline elements that hold whole words. Where two of them touch, their words do not."""


VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())  # noqa: SIM905
"""The elements of HTML that have no end tag."""


def roles_of(**names: str) -> dict[str, Role]:
    """The role of each element, from a list of elements for each role."""
    return {name: Role[role] for role, listed in names.items() for name in listed.lower().split()}


_TEI_STRUCTURE = roles_of(
    BLOCK="""TEI teiCorpus text front body back group floatingText div div1 div2 div3 div4 div5
        div6 div7 p ab head lg sp spGrp speaker u list item label headLabel headItem table row cell
        titlePage titlePart docTitle docAuthor docEdition docImprint byline dateline argument
        epigraph opener closer salute signed trailer postscript imprimatur castList castGroup
        castItem set prologue epilogue performance listBibl addrLine entry sense def caption""",
    VERSE="l line",
    LINE_BREAK="lb pb cb gb",
    GAP="space caesura pause ptr graphic",
    ASIDE="note stage figure",
    SKIP="teiHeader fw del surplus rt",
    CHOICE="choice app rdgGrp",
    GROUP="subst",
    SENTENCE="s",
    WORD="w pc",
)
# These names may well mean something else in another vocabulary.
_TEI_ALONE = roles_of(
    SKIP="""facsimile standOff xenoData fsdDecl fs desc figDesc formula code eg egXML index
        metamark interp interpGrp span spanGrp linkGrp wit witDetail binaryObject math svg
        listPerson listPlace listOrg listEvent listWit biblStruct biblFull msDesc timeline""",
    GAP="gap",
    ASIDE="sourceDoc",
    BLOCK="zone",
)
_HTML_STRUCTURE = roles_of(
    BLOCK="""html head title body address article aside blockquote button caption center dd
        details dialog dir div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header
        hgroup hr legend li main menu nav ol optgroup option p pre section select summary table
        tbody td textarea tfoot th thead tr ul""",
    LINE_BREAK="br",
    GAP="img input",
    SKIP="script style template noscript iframe svg math rt rp",
)
_PHRASES = roles_of(
    INLINE="""a abbr add b cite corr em emph ex expan font foreign hi i mark orig q reg seg sic
        small span strong sub sup supplied unclear""",
    BLOCK="doc",
)


def _adjust_tei(tree: Tree, roles: Smalls) -> None:
    """A transcription of the source is read only if there is no text, which would repeat it."""
    roles[tree.children(tree.parents[tree.named("text")], "sourcedoc")] = Role.SKIP


def _adjust_html(tree: Tree, roles: Smalls) -> None:
    """Attributes may hide an element. As <s> means something else, TEI's elements have a prefix."""
    for role, names in (Role.SENTENCE, ["s"]), (Role.WORD, ["w", "pc"]):
        found = tree.named(*names)
        roles[found[tree.written(found).test(lambda tag: tag.startswith("<tei:"))]] = role
    roles[tree.attribute("hidden")[0]] = Role.SKIP
    roles[tree.values("style").test(_NOT_DISPLAYED.search)] = Role.SKIP


def _adjust_alto(tree: Tree, roles: Smalls) -> None:
    """The first block of a page may go on with the last sentence of the page before."""
    blocks = tree.named("textblock")
    blocks = blocks[tree.innermost(roles == Role.SKIP)[blocks] == 0]
    pages = tree.innermost(tree.named("page"))[blocks]
    roles[blocks[np.unique(pages, return_index=True)[1]]] = Role.GROUP


def _adjust_page(tree: Tree, roles: Smalls) -> None:
    """The text may be given for a region, its lines, their words and their glyphs, several times.

    A line's first text is read, or else its words', or else its region's.
    """
    texts, lines = tree.named("textequiv"), tree.named("textline")
    texts = texts[np.isin(texts, tree.parents[tree.named("unicode")])]
    owners, firsts = np.unique(tree.parents[texts], return_index=True)
    roles[np.delete(texts, firsts)] = Role.SKIP
    roles[tree.children(owners, "word")] = Role.SKIP
    filled = tree.innermost(lines)[owners]
    roles[tree.children(tree.parents[filled], "textequiv")] = Role.SKIP
    furniture = ("header", "footer", "page-number", "signature-mark", "catch-word")
    roles[tree.values("type").test(furniture.__contains__)] = Role.SKIP


def _adjust_feed(tree: Tree, roles: Smalls) -> None:
    """A summary is read only if the post's own text is not there."""
    texts = tree.named("encoded", "content")
    is_excerpt = tree.written(texts).test(lambda tag: tag.startswith("<excerpt:"))
    roles[texts[is_excerpt]] = Role.SKIP
    posts = tree.parents[texts[~is_excerpt & (tree.lasts[texts] > texts + 1)]]
    roles[tree.children(posts, "description", "summary")] = Role.SKIP


TEI = Vocabulary(_TEI_STRUCTURE | _TEI_ALONE, Role.INLINE, adjust=_adjust_tei)
HTML = Vocabulary(_HTML_STRUCTURE, Role.INLINE, adjust=_adjust_html)
OTHER = Vocabulary(_HTML_STRUCTURE | _TEI_STRUCTURE | _PHRASES, Role.UNKNOWN, True)
LOOSE = OTHER._replace(others=Role.INLINE)
ALTO = Vocabulary(
    roles_of(
        OPENING="TextBlock",
        VERSE="TextLine",
        SPACE="String",
        SKIP="""Description Styles Tags TopMargin BottomMargin LeftMargin RightMargin Alternative
            Glyph""",
    ),
    Role.GROUP,
    adjust=_adjust_alto,
    holders=("string",),
    hyphen="hyp",
    text_attribute="content",
)
PAGE = Vocabulary(
    roles_of(BLOCK="TextRegion TableCell", VERSE="TextLine", SPACE="Word", SKIP="Glyph"),
    Role.INLINE,
    adjust=_adjust_page,
    holders=("unicode",),
)
FEED = Vocabulary(
    _HTML_STRUCTURE | roles_of(BLOCK="item entry description encoded content", SKIP="image"),
    Role.INLINE,
    blank_lines_count=True,
    adjust=_adjust_feed,
    holders=("title", "description", "encoded", "summary", "content"),
)


def vocabulary_of(root: str) -> Vocabulary:
    """The vocabulary of an XML document, given the local name of its root in lower case."""
    return {"tei": TEI, "tei.2": TEI, "teicorpus": TEI, "html": HTML}.get(root, OTHER)
