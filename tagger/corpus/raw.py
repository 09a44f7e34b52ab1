"""Raw text: running prose (`text`), a sentence a line (`lines`), or the prose of a document."""

from collections.abc import Iterable, Iterator
from pkgutil import resolve_name

from ..core.batch import Batch, sentences_of
from ..core.raw_text import RawText
from ..core.sentence import Sentence
from ..errors import InputError
from .format import Format, Source
from .passages import PARAGRAPH_BREAK, Excerpt, Passages, with_paragraphs
from .registry import DEFAULT_SPLITTER, RAW_FORMATS, find_format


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


def split_passages(passages: Passages, source: Source, expand: bool = True) -> Excerpt:
    raw = RawText.joined(list(_scan_plain([passages.text], source)))
    return Excerpt(
        Batch.of_text(passages.adjusted(raw, source), expand, source.name), source, passages
    )


def parse_raw(pieces: Iterable[str], source: Source) -> Iterator[Sentence]:
    if has_passages(source):
        excerpts = (split_passages(each, source) for each in read_passages(pieces, source))
        return (sentence for excerpt in excerpts for sentence in excerpt.sentences())
    sentences = sentences_of(_scan_plain(pieces, source))
    return with_paragraphs(sentences) if source.format == "text" else sentences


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


TEXT = LINES = Format(parse_raw)
