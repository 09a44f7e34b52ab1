"""Which format a file is in. Its name sets the default, and its first lines must agree."""

import logging
import re
from dataclasses import replace

from ..errors import InputError
from ..files import STANDARD_STREAM
from .registry import BINARY_FORMATS, INPUT_FORMATS, RAW_FORMATS, RECORD_FORMATS, format_of_name
from .source import Source
from .tables.columns import holds_text, looks_like_tags, names_text
from .tables.dialect import first_lines, is_structure, sample_rows, settle_dialect

_CONLLU_ROW = re.compile(
    r'^ *"?1(-\d+)?"?(\t[^\t\n]*){9}|^1(-\d+)?( +\S+){5} +(\d+|_)( +\S+){2} +(_|\S+=\S+) *$'
    r"|^# ?(sent_id|global\.columns) = ",
    re.MULTILINE,
)
_JSON_OBJECT = re.compile(r'\s*\{\s*"[^"\n]*"\s*:')
_JSON_ARRAY = re.compile(r"\s*\[" + _JSON_OBJECT.pattern)
_EASY_START = re.compile(r"<DOCUMENT\b[^<>]*>\s*<E\b")
_SLASHED = re.compile(r".+/[^/]+")
_NOT_SLASHED = re.compile(r"://|</[\w:.-]++>|/>")
_INLINE_CHUNK = re.compile(r"<([GNPV][NPVAR]|ADJP|ADVP)>[^<\n]*</\1>")
_BIO_ROW = re.compile(r'[\t ,;]"?(O|[BIESLU]-\S+?)"?$')
_XML_START = re.compile(r"\s*<(\?xml\b|!DOCTYPE\s+(?!(?i:html))|(\w+:)?(TEI|teiCorpus)[\s>.])")
_HTML_START = re.compile(r"\s*<(!doctype\s+)?html\b", re.IGNORECASE)
_OPENING = re.compile(r"<([^\W\d][\w:.-]*+)[\s>]")
_CLOSING = re.compile(r"</([\w:.-]++)\s*>")
_ANY_TAG = re.compile(r"""</[\w:.-]++\s*>|<\w[\w:.-]*+(\s+[\w:-]+=["']|\s*/>)|<br>""")
_UNMISTAKABLE = ("conllu", "jsonl", "easy")
_UNTAGGED = ("text", "lines", "tokens")
_log = logging.getLogger("tagchain")


def detect(head: str, source: Source) -> Source:
    """The source with its format, and with whether raw text holds markup, if they are not given."""
    named = format_of_name(source.name, INPUT_FORMATS)
    format = source.format or _chunk_format(head, named, source)
    format = format or _document_format(head, named, source) or _corpus_format(head, named, source)
    is_untagged = format in (*RAW_FORMATS, "tokens") and format not in ("xml", "records")
    if source.needs_tags and is_untagged and head.strip() and not source.format:
        raise no_corpus(replace(source, format=format))
    if format in ("xml", "html", "markdown") and source.markup is False:
        format = "text"
    elif format in ("text", "lines"):
        return _with_markup(head, named, replace(source, format=format))
    return replace(source, format=format)


def _with_markup(head: str, named: str | None, source: Source) -> Source:
    """A file that is named as plain text is never taken for markup, which could hide words."""
    if source.markup is False:
        return source
    is_plain = named in ("text", "lines") and not source.markup
    if source.format == "text" and not is_plain and not (source.markup and named == "xml"):
        if _XML_START.match(head) or (named == "xml" and not source.markup):
            return replace(source, format="xml")
        if _HTML_START.match(head) or named == "html":
            return replace(source, format="html")
    declared = named in ("xml", "html") or ".sgml" in source.name.lower() or _XML_START.match(head)
    markup = bool(source.markup or (not is_plain and (declared or _is_fragment(head))))
    if not markup and _ANY_TAG.search(head):
        _log.warning(f"{source.name}: its <tags> are read as words; --markup sets them aside.")
    return replace(source, markup=markup)


def _is_fragment(head: str) -> bool:
    """Whether it starts with an element that no loose text follows, and closes some element."""
    first = _OPENING.match(head := head.lstrip())
    if not first or set(_OPENING.findall(head)).isdisjoint(_CLOSING.findall(head)):
        return False
    return head.partition(f"</{first[1]}>")[2].lstrip()[:1] in ("", "<")


def _chunk_format(head: str, named: str | None, source: Source) -> str | None:
    """Unless chunks are expected, only a table that would be refused as vertical is BIO."""
    if source.columns or not (source.chunks or source.needs_tags or named in (None, "text")):
        return None
    rows = [row for line in first_lines(head) if (row := line.rstrip(" \t,;"))]
    labels = [label[1] for row in rows if (label := _BIO_ROW.search(row[-80:]))]
    seen = None
    if set(labels) - {"O"} and len(labels) >= 0.9 * (len(rows) - 1):
        is_wide = (
            _BIO_ROW.search(rows[0]) and len(sample_rows(head, settle_dialect(head, source))[0]) > 2
        )
        seen = "bio" if source.chunks or (is_wide and len(rows) > 1) else None
    elif source.chunks and not head.lstrip().startswith(("<?xml", "# ", "{")):
        seen = "inline" if _INLINE_CHUNK.search(head) else None
    if seen and seen != named:
        _log.info(f"{source.name}: reading it as {seen}.")
    return seen


def _document_format(head: str, named: str | None, source: Source) -> str | None:
    """The format of a user's own document, if it is one. Its text may look like a corpus."""
    if source.columns or _EASY_START.search(head) or (named == "xml" and "<DOCUMENT" in head):
        return "easy" if named == "xml" and not source.columns else None
    is_document = named in RAW_FORMATS and named not in ("text", "lines", "xml", "records")
    if is_document or (named == "xml" and head.lstrip()[:1] in ("<", "")):
        return named
    if named is None and (_XML_START.match(head) or _HTML_START.match(head)):
        return "xml" if _XML_START.match(head) else "html"
    if named in (None, "records", "jsonl") and _JSON_ARRAY.match(head):
        return "json"
    if _JSON_OBJECT.match(head):
        return None
    is_table = source.name.lower().removesuffix(".gz").endswith((".csv", ".tsv"))
    is_told = source.text_column or source.has_header is not None
    if is_told and not source.needs_tags and (is_table or source.path == STANDARD_STREAM):
        return "table"
    may_have_header = named is None and re.search("(?i)text", head.partition("\n")[0][:1000])
    if (is_table or may_have_header) and not re.search('(?m)^"?# ?sent_id', head):
        table = settle_dialect(head, replace(source, format="table"))
        rows = [] if any(map(is_structure, head.split("\n", 3)[:3])) else sample_rows(head, table)
        has_header = len(rows) > 1 and len(rows[0]) > 1 and names_text(rows[0], source)
        if (is_table or has_header) and holds_text(rows, table):
            return "table"
    return None


def _corpus_format(head: str, named: str | None, source: Source) -> str:
    seen = _resemblance(head)
    if seen in _UNMISTAKABLE:
        if named == "records" and seen == "jsonl":
            return "json"
        if seen != named:
            _log.info(f"{source.name}: reading it as {seen}.")
        return seen
    if named not in (None, *_UNTAGGED):
        if seen and {named, seen} == {"slash", "vertical"}:
            return _take_or_refuse(seen, named, source)
        return named
    if source.columns:
        return "vertical"
    if seen:
        return _take_or_refuse(seen, named or "text", source)
    return named or "text"


def no_corpus(source: Source) -> InputError:
    """The error, to be raised, for an input that has no tags where they are needed."""
    if source.format in (*RECORD_FORMATS, *BINARY_FORMATS):
        cure = (
            ". If it is a corpus, see --input-format and --columns"
            if source.format == "table"
            else ""
        )
        return InputError(f"{source.name} has texts but no tags; `tagchain tag` adds them{cure}")
    return InputError(
        f"{source.name} does not look like a tagged corpus; if it is one, name its format "
        "with --input-format conllu, vertical or slash"
    )


def _take_or_refuse(seen: str, named: str, source: Source) -> str:
    if source.needs_tags and named in _UNTAGGED:
        return seen
    raise InputError(
        f"{source.name} would be read as {named} but looks like {seen}; "
        f"choose with --input-format {seen} or --input-format {named}"
    )


def _resemblance(head: str) -> str | None:
    lines = first_lines(head)
    if _JSON_OBJECT.match(head):
        return "jsonl"
    if _EASY_START.search(head):
        return "easy"
    if _CONLLU_ROW.search("\n".join(line[:2000] for line in lines)):
        return "conllu"
    rows = [line.strip() for line in lines if line.strip()]
    if any(
        _has_tag_column(rows, each) for each in ("\t", settle_dialect(head, Source()).separator)
    ):
        return "vertical"
    items = [item for item in " ".join(rows).split() if not _NOT_SLASHED.search(item)]
    slashed = [item for item in items if _SLASHED.fullmatch(item[-100:])]
    lettered = any(item.rpartition("/")[2][0].isalpha() for item in slashed)
    return "slash" if len(slashed) > 1 and lettered and len(slashed) > 0.8 * len(items) else None


def _has_tag_column(rows: list[str], separator: str | None) -> bool:
    """Whether the rows are single words followed by something that repeats or is in capitals."""
    table = [row.split(separator) for row in rows if not (row[0] == "<" and row[-1] == ">")]
    regular = [cells for cells in table if len(cells) > 1 and " " not in cells[0].strip()]
    if len(regular) < max(2, 0.9 * len(table)):
        return False
    if separator == "\t":
        return sum(" " in cells[-1].strip() for cells in regular) < 0.5 * len(regular)
    width = len(regular[-1])
    regular = [cells for cells in regular if len(cells) == width]
    if width > 6 or len(regular) < 0.9 * len(table):
        return False
    words, *others = zip(*regular, strict=True)
    return any(
        (looks_like_tags(column) > 0.8 > looks_like_tags(words))
        or (len(words) >= 50 and len(set(column)) < 0.4 * len(set(words)))
        for column in others
    )
