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


# Of two formats that share a suffix, the first is taken unless the file shows otherwise.
FORMATS = {
    "text": Entry("raw:TEXT", (".txt", ".text"), writes=False),
    "lines": Entry("raw:LINES", (".lines",), writes=False),
    "xml": Entry("markup.tei:XML", (".xml", ".tei", ".xhtml")),
    "html": Entry("markup.html_reader:HTML_FORMAT", (".html", ".htm"), writes=False),
    "markdown": Entry("markup.markdown_reader:MARKDOWN", (".md", ".markdown"), writes=False),
    "alto": Entry("markup.xml_reader:ALTO_FORMAT", writes=False),
    "page": Entry("markup.xml_reader:PAGE_FORMAT", writes=False),
    "feed": Entry("markup.xml_reader:FEED_FORMAT", (".rss", ".atom"), writes=False),
    "subtitles": Entry("markup.subtitles:SUBTITLES", (".srt", ".vtt"), writes=False),
    "docx": Entry("markup.office:DOCX", (".docx", ".docm"), writes=False),
    "odt": Entry("markup.office:ODT", (".odt",), writes=False),
    "epub": Entry("markup.office:EPUB", (".epub",), writes=False),
    "pdf": Entry("markup.pdf:PDF", (".pdf",), writes=False),
    "table": Entry("documents:TABLE", writes=False),
    "records": Entry("documents:RECORDS", (".json",), writes=False),
    "xlsx": Entry("documents:XLSX", (".xlsx", ".xlsm")),
    "parquet": Entry("documents:PARQUET", (".parquet",)),
    "csv": Entry("documents:DELIMITED", (".csv",), reads=False),
    "tokens": Entry("annotated.one_line:TOKENS", (".tok", ".tokens")),
    "slash": Entry("annotated.one_line:SLASH", (".slash", ".pos")),
    "conllu": Entry("annotated.conllu:CONLLU", (".conllu", ".conllup")),
    "vertical": Entry("annotated.vertical:VERTICAL", (".tsv", ".vert", ".vrt", ".csv")),
    "tsv": Entry("documents:DELIMITED", (".tsv",), reads=False),
    "treetagger": Entry("annotated.vertical:TREETAGGER", (".tt",)),
    "jsonl": Entry("annotated.jsonl:JSONL", (".jsonl", ".ndjson")),
    "json": Entry("annotated.jsonl:JSON", (".json",)),
    "easy": Entry("annotated.easy:EASY", (".xml",)),
    "inline": Entry("annotated.inline:INLINE", (".inline",)),
    "bio": Entry("annotated.bio:BIO", (".bio", ".iob")),
}
RECORD_FORMATS = ("table", "records", "xlsx", "parquet")
_OFFICE_FORMATS = ("docx", "odt", "epub", "pdf")
_MARKUP_FORMATS = ("xml", "html", "markdown", "alto", "page", "feed", "subtitles")
RAW_FORMATS = ("text", "lines", *_MARKUP_FORMATS, *_OFFICE_FORMATS, *RECORD_FORMATS)
"""The formats whose text has to be split into tokens."""
TABLE_FORMATS = ("csv", "tsv", "xlsx", "parquet")
"""The formats that are written as a table with a row for each word."""
BINARY_FORMATS = ("xlsx", "parquet", *_OFFICE_FORMATS)
DEFAULT_SPLITTER = "tagchain.segmentation.segmenter:Segmenter.default"
"""Makes the `Splitter` of raw text that is read without a model."""
INPUT_FORMATS = tuple(name for name, entry in FORMATS.items() if entry.reads)
OUTPUT_FORMATS = tuple(name for name, entry in FORMATS.items() if entry.writes)


def find_format(name: str, among: tuple[str, ...] = tuple(FORMATS)) -> "Format":
    if name not in among:
        raise InputError(f"the format must be one of {', '.join(among)}, not {name!r}")
    found: Format = resolve_name(f"tagchain.corpus.{FORMATS[name].home}")
    return found


def format_of_name(file_name: str, among: tuple[str, ...] = tuple(FORMATS)) -> str | None:
    plain = file_name.lower().removesuffix(".gz")
    return next((name for name in among if plain.endswith(FORMATS[name].suffixes)), None)
