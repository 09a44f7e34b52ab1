"""Tagged batches to a file, in any format.

render_part   makes the part of an output that one batch gives; any process can do that
Output        puts the parts in a file, between its header and its footer
write         does both for sentences
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from gzip import GzipFile
from io import BytesIO
from itertools import chain, pairwise
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags

from ..core.batch import Batch, batched
from ..core.chunks import has_chunks
from ..core.columns import Column, Field, Slices, gather
from ..core.sentence import Sentence
from ..errors import InputError
from ..files import PathLike, data_output
from .format import Layout, is_cwb_name
from .passages import Excerpt
from .registry import (
    BINARY_FORMATS,
    OUTPUT_FORMATS,
    RECORD_FORMATS,
    TABLE_FORMATS,
    find_format,
    format_of_name,
)
from .source import Source

if TYPE_CHECKING:
    from .tables.word_table import Words, WordTable

COLUMN_FORMATS = ("vertical", "treetagger")
JSON_FORMATS = ("jsonl", "json")
Ranks = Sequence[tuple[Excerpt, Flags]]
"""An excerpt as tagged by its best paths, and any next best, with the sentences that have one."""

# Programs would misread CoNLL-U under these names.
_FOREIGN_NAME = re.compile(
    r"\.(x?html?|md|markdown|xls[mb]?|od[st]|docx?|rtf|pdf|ya?ml|conllup|spacy|feather|arrow"
    r"|sqlite3?|db|pkl|pickle|rds|sav|dta|zip|tar|bz2|xz|zst|7z)(\.gz)?$|\.(xlsx|parquet)\.gz$",
    re.IGNORECASE,
)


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


def is_in_place(source: Source, format: str) -> bool:
    """Whether the output is the input itself, with annotation added."""
    return source.format == format == "xml"


def only_rank(excerpt: Excerpt) -> Ranks:
    """The ranks of an excerpt that is written once."""
    return [(excerpt, np.ones(len(excerpt.batch), np.bool_))]


def count_sentences(batch: Batch) -> int:
    """The number of those that have words, and so are numbered."""
    return int(np.count_nonzero(np.diff(batch.first_token)))


class Part(NamedTuple):
    """What one batch adds to an output: text or the rows of a table, and how many sentences."""

    content: "bytes | memoryview | Words"
    sentences: int


def render_part(ranks: Ranks, format: str, layout: Layout, before: int, prefix: str = "") -> Part:
    """The output of an excerpt, whose sentences are numbered on from `before`, after `prefix`.

    Raises InputError if the format cannot hold it.
    """
    (best, _), *others = [(each.finished(format in COLUMN_FORMATS), has) for each, has in ranks]
    ranks = [(best, ranks[0][1])]
    for rank, (excerpt, has_rank) in enumerate(others, 2):
        batch = replace(excerpt.batch, placement=excerpt.batch.placed.repeated(rank))
        ranks.append((excerpt._replace(batch=batch), has_rank))
    count = count_sentences(best.batch)
    if format in TABLE_FORMATS:
        from .tables.word_table import Words

        return Part(Words.of_ranks(ranks), count)
    if is_in_place(best.source, format):
        from .markup.tei import annotate

        return Part(annotate(best), count)
    if format in JSON_FORMATS and best.source.format in RECORD_FORMATS:
        return Part(_records(ranks, format), count)
    return Part(_text(ranks, format, layout, before, prefix), count)


def _records(ranks: Ranks, format: str) -> memoryview:
    """The input's records in JSON, each with the objects of its sentences."""
    from .annotated.jsonl import sentence_objects
    from .tables.json_records import with_sentences

    texts = [sentence_objects(excerpt.batch, shows_documents=False) for excerpt, _ in ranks]
    lines = with_sentences(ranks[0][0], _interleaved(texts, ranks, ", "))
    return (gather(",\n", lines) if format == "json" else gather(lines, "\n")).joined()


def _text(
    ranks: Ranks, format: str, layout: Layout, before: int, prefix: str
) -> bytes | memoryview:
    writer, best = find_format(format, OUTPUT_FORMATS), ranks[0][0].batch
    assert writer.write
    numbers, texts = before + np.cumsum(np.diff(best.first_token) > 0), []
    for rank, (excerpt, _) in enumerate(ranks, 1):
        ids = gather(prefix, numbers, f"-{rank}" if rank > 1 else "")
        texts.append(writer.write(excerpt.batch, ids, layout))
    text = _interleaved(texts, ranks).joined()
    last = best.placed.markup.take(best.placed.markup.sentences == len(best)).lines
    if format in COLUMN_FORMATS and len(last.rows):
        return b"".join((text, gather(last, "\n").joined()))
    return text


def _interleaved(texts: list[Slices], ranks: Ranks, separator: str = "") -> Slices:
    """For each sentence, its texts of all the ranks that it has."""
    fields: list[Field] = []
    for text, (_, has_rank) in zip(texts[1:], ranks[1:], strict=True):
        kept = text._replace(ends=np.where(has_rank, text.ends, text.starts))
        fields += Column.where(has_rank, separator), kept
    return gather(texts[0], *fields) if fields else texts[0]


class Output:
    """One output, to which parts are added in order. `open_output` makes one."""

    def __init__(self, file: BinaryIO, table: "WordTable | None" = None) -> None:
        self.sentences = 0
        self.opening: Callable[[bytes], bytes] | None = None
        self._file, self._table = file, table

    def add(self, part: Part, file_name: str = "") -> None:
        """Write the part. A table shows the name of its input, if one is given."""
        content, self.sentences = part.content, self.sentences + part.sentences
        if not isinstance(content, bytes | memoryview):
            assert self._table
            self._table.add_words(content.of_file(file_name) if file_name else content)
            return
        if content and self.opening:
            content, self.opening = self.opening(bytes(content)), None
        self._file.write(content)
        # Someone may be reading meanwhile, but flushing would change the bytes of a gzip file.
        if not isinstance(self._file, GzipFile):
            self._file.flush()


@contextmanager
def open_output(file: BinaryIO, format: str, in_place: bool = False) -> Iterator[Output]:
    """An output in that format, which is completed when the block ends without an error."""
    if format in TABLE_FORMATS:
        from .tables.word_table import WordTable

        with WordTable(format) as table:
            yield Output(file, table)
            table.finish(file)
        return
    writer, output = find_format(format, OUTPUT_FORMATS), Output(file)
    if not in_place:
        output.add(Part(writer.header.encode(), 0))
        output.opening = writer.opening
    yield output
    if not in_place:
        output.add(Part(writer.footer.encode(), 0))


def render(
    sentences: Iterable[Sentence], format: str = "conllu", layout: Layout | None = None
) -> str:
    """The text of a whole file. Raises InputError if the format cannot hold the sentences."""
    if format in BINARY_FORMATS:
        raise InputError(f"{format} is not text; use `write`")
    _write(sentences, file := BytesIO(), format, layout or Layout())
    return file.getvalue().decode()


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
    with data_output(path) as file:
        _write(sentences, file, chosen, layout or Layout(cwb=is_cwb_name(path)))


def _write(sentences: Iterable[Sentence], file: BinaryIO, format: str, layout: Layout) -> None:
    with open_output(file, format) as output:
        for group, following in pairwise(chain(batched(sentences), [[]])):
            source = Source(ends_input=not following or following[0].starts_document)
            ranks = only_rank(Excerpt.of_input(Batch.of_sentences(group), source))
            output.add(render_part(ranks, format, layout, output.sentences))
