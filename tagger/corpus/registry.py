"""The registry of formats. A format's module is imported only when it is used."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from ..errors import InputError

if TYPE_CHECKING:
    from .format import Format


class Entry(NamedTuple):
    """Where a `Format` lives, the file names that suggest it, and what it can do."""

    home: str
    suffixes: tuple[str, ...] = ()
    reads: bool = True
    writes: bool = True


FORMATS = {
    "text": Entry("tagchain.corpus.raw:TEXT", (".txt", ".text", ".md"), writes=False),
    "lines": Entry("tagchain.corpus.raw:LINES", (".lines",), writes=False),
    "tokens": Entry("tagchain.corpus.one_line:TOKENS", (".tok", ".tokens")),
    "slash": Entry("tagchain.corpus.one_line:SLASH", (".slash", ".pos")),
    "conllu": Entry("tagchain.corpus.conllu:CONLLU", (".conllu",)),
    "vertical": Entry("tagchain.corpus.vertical:VERTICAL", (".tsv", ".vert", ".vrt", ".csv")),
    "treetagger": Entry("tagchain.corpus.vertical:TREETAGGER", (".tt",)),
    "jsonl": Entry("tagchain.corpus.jsonl:JSONL", (".jsonl", ".ndjson")),
    "easy": Entry("tagchain.corpus.easy:EASY", (".xml",)),
    "inline": Entry("tagchain.corpus.inline:INLINE", (".inline",)),
    "bio": Entry("tagchain.corpus.bio:BIO", (".bio", ".iob")),
}
RAW_FORMATS = ("text", "lines")
DEFAULT_SPLITTER = "tagchain.segmentation.segmenter:Segmenter.default"
"""Makes the `Splitter` of raw text that is read without a model."""
INPUT_FORMATS = tuple(name for name, entry in FORMATS.items() if entry.reads)
OUTPUT_FORMATS = tuple(name for name, entry in FORMATS.items() if entry.writes)


def find_format(name: str, among: tuple[str, ...] = tuple(FORMATS)) -> "Format":
    if name not in among:
        raise InputError(f"the format must be one of {', '.join(among)}, not {name!r}")
    found: Format = resolve_name(FORMATS[name].home)
    return found


def format_of_name(file_name: str, among: tuple[str, ...] = tuple(FORMATS)) -> str | None:
    plain = file_name.lower().removesuffix(".gz")
    return next((name for name in among if plain.endswith(FORMATS[name].suffixes)), None)
