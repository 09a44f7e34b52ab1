"""One output stream, whose sentences are numbered in order wherever they were tagged."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from gzip import GzipFile
from itertools import count, repeat
from typing import TYPE_CHECKING, BinaryIO, Protocol

from ..corpus.format import Source
from ..corpus.passages import Excerpt
from ..corpus.registry import OUTPUT_FORMATS, TABLE_FORMATS, find_format
from .job import Job, Rendered

if TYPE_CHECKING:
    from ..corpus.tables.word_table import Words, WordTable

# Stands for a number that is not known yet. Input that holds this character is refused.
_NUMBER = b"\0"


class Output(Protocol):
    job: Job

    def add(self, excerpt: Excerpt) -> None:
        """Tag it here, and write it."""

    def add_unnumbered(self, result: "Rendered | Words", source: Source) -> None:
        """Write what `unnumbered` has made in another process."""


def unnumbered(job: Job, excerpt: Excerpt) -> "Rendered | Words":
    if job.output_format in TABLE_FORMATS:
        return job.tabulate(excerpt)
    return job.render(excerpt, repeat(_NUMBER.decode()))


@contextmanager
def open_output(
    file: BinaryIO, job: Job, first: Source, several: bool, prefix: str
) -> Iterator[Output]:
    """`first` is the first input, of one or `several`. `prefix` starts each sentence's number."""
    if job.output_format in TABLE_FORMATS:
        from ..corpus.tables.word_table import WordTable

        with WordTable(job.output_format) as table:
            yield _TableOutput(table, job, several)
            table.finish(file)
    elif job.annotates_in_place(first):
        yield _TextOutput(file, job, prefix)
    else:
        writer = find_format(job.output_format, OUTPUT_FORMATS)
        output = _TextOutput(file, job, prefix)
        output.write(writer.header.encode())
        output.opening = writer.opening
        yield output
        output.write(writer.footer.encode())


class _TextOutput:
    def __init__(self, file: BinaryIO, job: Job, prefix: str) -> None:
        self.job, self._file = job, file
        self.opening: Callable[[bytes], bytes] | None = None
        self._numbers = (f"{prefix}{number}" for number in count(1))

    def write(self, data: bytes) -> None:
        if data and self.opening:
            data, self.opening = self.opening(data), None
        self._file.write(data)
        # Someone may be reading meanwhile, but flushing would change the bytes of a gzip file.
        if not isinstance(self._file, GzipFile):
            self._file.flush()

    def add(self, excerpt: Excerpt) -> None:
        self.write(b"".join(self.job.render(excerpt, self._numbers).texts))

    def add_unnumbered(self, result: "Rendered | Words", source: Source) -> None:
        assert isinstance(result, Rendered)
        self.write(b"".join(map(self._numbered, *result)))

    def _numbered(self, text: bytes, takes_number: bool) -> bytes:
        return text.replace(_NUMBER, next(self._numbers).encode()) if takes_number else text


class _TableOutput:
    def __init__(self, table: "WordTable", job: Job, shows_files: bool) -> None:
        self.job, self._table, self._shows_files = job, table, shows_files

    def add(self, excerpt: Excerpt) -> None:
        self.add_unnumbered(self.job.tabulate(excerpt), excerpt.source)

    def add_unnumbered(self, result: "Rendered | Words", source: Source) -> None:
        assert not isinstance(result, Rendered)
        self._table.add_words(result.of_file(source.name) if self._shows_files else result)
