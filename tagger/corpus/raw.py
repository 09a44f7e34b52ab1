"""Raw text: running prose (`text`), a sentence a line (`lines`), or the prose of a document."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pkgutil import resolve_name

from ..core.batch import Batch
from ..core.raw_text import RawText, gathered
from ..errors import InputError
from .format import Format
from .passages import CHARACTERS_PER_WORD, PARAGRAPH_BREAK, Excerpt, Passages
from .registry import DEFAULT_SPLITTER, RAW_FORMATS, find_format
from .source import Source


def has_passages(source: Source) -> bool:
    """Whether the input's prose must be taken out of markup or records before it is split."""
    if source.format in ("text", "lines"):
        return bool(source.markup)
    return source.format in RAW_FORMATS


def read_passages(pieces: Iterable[str], source: Source) -> Iterator[Passages]:
    """Text that is said to hold markup is read as leniently as HTML is."""
    reader = find_format(str(source.format)).passages or find_format("html").passages
    assert reader
    return reader(pieces, source)


def split_passages(passages: Passages, source: Source) -> Excerpt:
    """The passages as a batch of tokens. Where no model will tag them, they keep their own tags."""
    raw = RawText.joined(list(_scan_plain([passages.text], source)))
    batch = excerpt_of(passages.adjusted(raw, source), source).batch
    if source.needs_tags or source.segmenter is None:
        batch = passages.with_annotation(batch)
    return Excerpt(batch, source, passages)


def excerpt_of(raw: RawText, source: Source) -> Excerpt:
    """The sentences of a stretch of plain text as a batch."""
    expand, lines = source.expand is not False, source.format == "lines"
    return Excerpt(Batch.of_text(raw, expand, source.name, lines), source)


def read_raw(pieces: Iterable[str], source: Source) -> Iterator[Excerpt]:
    """Split raw text, or the prose of a document, into batches of bounded size."""
    if has_passages(source):
        yield from (split_passages(each, source) for each in read_passages(pieces, source))
        return
    is_read = False

    def stretches() -> Iterator[RawText]:
        nonlocal is_read
        yield from _scan_plain(pieces, source)
        is_read = True

    for group in gathered(stretches(), source.portion // CHARACTERS_PER_WORD):
        raw = RawText.joined(group)
        raw = raw._replace(starts_paragraph=raw.starts_paragraph and source.starts_paragraph)
        yield excerpt_of(raw, replace(source, ends_input=is_read and source.ends_input))
        source = replace(source, document="", starts_paragraph=True)


def scan(pieces: Iterable[str], source: Source) -> Iterator[RawText]:
    """Split raw text. The offsets in a document are those of its prose, not of its file."""
    if has_passages(source):
        pieces = (each.text + PARAGRAPH_BREAK for each in read_passages(pieces, source))
    return _scan_plain(pieces, source)


def _scan_plain(pieces: Iterable[str], source: Source) -> Iterator[RawText]:
    segmenter = source.segmenter or resolve_name(DEFAULT_SPLITTER)()
    lines = source.format == "lines"
    try:
        yield from segmenter.scan(pieces, lines=lines, offset=source.offset, line=source.first_line)
    except InputError as error:
        if str(error).startswith(source.name):
            raise
        raise InputError(f"{source.name}, {error}") from None


TEXT = LINES = Format(read_raw)
