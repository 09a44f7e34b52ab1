"""Sentences to a file or a string, in any format."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from ..core.batch import batched
from ..core.chunks import has_chunks
from ..core.sentence import Sentence
from ..errors import InputError
from ..files import PathLike, data_output
from .format import Layout
from .registry import OUTPUT_FORMATS, TABLE_FORMATS, find_format, format_of_name

# Programs would misread CoNLL-U under these names.
_FOREIGN_NAME = re.compile(
    r"\.(x?html?|md|markdown|xls[mb]?|od[st]|docx?|rtf|pdf|ya?ml|conllup|spacy|feather|arrow"
    r"|sqlite3?|db|pkl|pickle|rds|sav|dta|zip|tar|bz2|xz|zst|7z)(\.gz)?$|\.(xlsx|parquet)\.gz$",
    re.IGNORECASE,
)
_CWB_NAME = re.compile(r"\.(vrt|vert)(\.gz)?$", re.IGNORECASE)


def output_format(path: PathLike, format: str | None = None, default: str = "conllu") -> str:
    """The format asked for, or else the one that the name suggests, or else the default.

    Raises InputError if nothing is asked for and the name suggests a format that is not written.
    """
    if not format and (foreign := _FOREIGN_NAME.search(str(path))):
        raise InputError(
            f"{path}: tagchain does not write {foreign[0]} files; name it .conllu, .json, .jsonl, "
            ".xml, .csv, .xlsx or .parquet, or choose an --output-format"
        )
    return format or format_of_name(str(path), OUTPUT_FORMATS) or default


def is_cwb_name(path: PathLike) -> bool:
    """Whether it names a vertical file that is escaped as XML is, and marks glued tokens."""
    return _CWB_NAME.search(str(path)) is not None


def render(
    sentences: Iterable[Sentence], format: str = "conllu", layout: Layout | None = None
) -> Iterator[str]:
    """The text of a whole file, a sentence at a time."""
    writer = find_format(format, OUTPUT_FORMATS)
    if not writer.render:
        raise InputError(f"{format} is written a file at a time; use `write`")
    layout, render_one = layout or Layout(), writer.render
    yield writer.header
    texts = (render_one(each, str(number), layout) for number, each in enumerate(sentences, 1))
    rest = filter(None, chain(texts, [writer.footer]))
    first = next(rest, "")
    yield writer.opening(first.encode()).decode() if writer.opening else first
    yield from rest


def write(
    sentences: Iterable[Sentence],
    path: PathLike,
    format: str | None = None,
    layout: Layout | None = None,
) -> None:
    """Write UTF-8, gzipped if the name says so, whole or not at all. "-" is standard output.

    The name .xml gives EASy for sentences that have chunks, and TEI for others.
    """
    chosen, sentences = output_format(path, format), iter(sentences)
    if chosen == "xml" and not format and (first := next(sentences, None)) is not None:
        chosen, sentences = "easy" if has_chunks(first) else chosen, chain([first], sentences)
    layout = layout or Layout(cwb=is_cwb_name(path))
    with data_output(path) as file:
        if chosen not in TABLE_FORMATS:
            file.writelines(map(str.encode, render(sentences, chosen, layout)))
            return
        from .tables.word_table import Words, WordTable

        with WordTable(chosen) as table:
            for group in batched(sentences):
                table.add_words(Words.of_sentences([[sentence] for sentence in group]))
            table.finish(file)
