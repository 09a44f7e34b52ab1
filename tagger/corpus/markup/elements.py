"""What each element of TEI, of HTML and of other XML does to the prose that it stands in."""

from collections.abc import Mapping
from enum import IntEnum, auto
from typing import NamedTuple


class Role(IntEnum):
    INLINE = auto()  # does nothing, so it may stand inside a word
    BLOCK = auto()  # ends a sentence
    VERSE = auto()  # a line that a sentence may run out of, but that no <s> may hold
    LINE_BREAK = auto()  # parts words, unless it has break="no"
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
    is_html: bool = False  # so that attributes may hide an element, and only TEI's have a prefix


ORIGINAL_READINGS = {"sic": "corr", "orig": "reg", "abbr": "expan", "am": "ex"}
"""In a `choice`, each key gives way to its value, the editor's reading, unless that is skipped."""

WHOLE_WORDS = frozenset(
    """a addname author bibl date forename genname geogname mentioned name namelink orgname
    persname placename pubplace publisher q quote ref rolename rs said surname term title""".split()  # noqa: SIM905
)
"""Inline elements that hold whole words. Where two of them touch, their words do not."""


def _roles(**names: str) -> dict[str, Role]:
    return {name: Role[role] for role, listed in names.items() for name in listed.lower().split()}


_TEI_STRUCTURE = _roles(
    BLOCK="""TEI teiCorpus text front body back group floatingText div div1 div2 div3 div4 div5
        div6 div7 p ab head lg sp spGrp speaker u list item label headLabel headItem table row cell
        titlePage titlePart docTitle docAuthor docEdition docImprint byline dateline argument
        epigraph opener closer salute signed trailer postscript imprimatur castList castGroup
        castItem set prologue epilogue performance listBibl addrLine entry sense def caption""",
    VERSE="l line",
    LINE_BREAK="lb pb cb gb",
    GAP="space caesura pause ptr graphic",
    ASIDE="note stage figure",
    SKIP="teiHeader fw del surplus",
    CHOICE="choice app rdgGrp",
    GROUP="subst",
    SENTENCE="s",
    WORD="w pc",
)
# These names may well hold prose in another vocabulary.
_TEI_WITHOUT_PROSE = _roles(
    SKIP="""facsimile standOff xenoData fsdDecl fs desc figDesc formula code eg egXML index
        metamark interp interpGrp span spanGrp linkGrp wit witDetail binaryObject math svg
        listPerson listPlace listOrg listEvent listWit biblStruct biblFull msDesc timeline""",
    GAP="gap",
)
_HTML_STRUCTURE = _roles(
    BLOCK="""html head title body address article aside blockquote button caption center dd
        details dialog dir div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header
        hgroup hr legend li main menu nav ol optgroup option p pre section select summary table
        tbody td textarea tfoot th thead tr ul""",
    LINE_BREAK="br",
    GAP="img input",
    SKIP="script style template noscript iframe svg math rt rp",
)
_PHRASES = _roles(
    INLINE="""a abbr add b cite corr em emph ex expan font foreign hi i mark orig q reg seg sic
        small span strong sub sup supplied unclear""",
    BLOCK="doc",
)

TEI = Vocabulary(_TEI_STRUCTURE | _TEI_WITHOUT_PROSE, Role.INLINE)
HTML = Vocabulary(_HTML_STRUCTURE, Role.INLINE, is_html=True)
OTHER = Vocabulary(_HTML_STRUCTURE | _TEI_STRUCTURE | _PHRASES, Role.UNKNOWN, True)
LOOSE = OTHER._replace(others=Role.INLINE)


def vocabulary_of(root: str) -> Vocabulary:
    """The vocabulary of an XML document, given the local name of its root in lower case."""
    return {"tei": TEI, "tei.2": TEI, "teicorpus": TEI, "html": HTML}.get(root, OTHER)


def local_name(name: str) -> str:
    """A name without its prefix, in lower case."""
    return name.rpartition(":")[2].lower()
