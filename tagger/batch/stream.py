"""Tag files into one output, in constant memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from gzip import GzipFile

from ..core.sentence import Sentence
from ..corpus.format import Source
from ..corpus.registry import OUTPUT_FORMATS, find_format
from ..files import PathLike, data_output, refuse_overwriting
from ..progress import Progress, silent
from .job import Job, Part
from .output import Output

BATCH_WORDS = 200_000
_SENTENCE_WEIGHT = 4
"""A word of a `Sentence` takes about this many times the memory of one in raw text."""


def tag_files(
    job: Job,
    paths: Sequence[PathLike],
    destination: PathLike,
    *,
    jobs: int = 1,
    progress: Progress = silent,
) -> None:
    """The output's bytes do not depend on `jobs`, and it appears whole or not at all."""
    refuse_overwriting(destination, paths)
    writer = find_format(job.output_format, OUTPUT_FORMATS)
    with data_output(destination) as file, ExitStack() as stack:
        # Flushing would change the bytes of a gzip file.
        output = Output(file, job, live=not isinstance(file, GzipFile))
        output.add(writer.header.encode())
        if jobs > 1:
            from .parallel import tag_blocks
            from .pool import worker_pool

            pool = stack.enter_context(worker_pool(job, jobs))
        for path in paths:
            pieces, source = job.open(path)
            pieces = _reported(pieces, source, progress)
            if len(paths) > 1:
                source = replace(
                    source, document=" ".join(source.name.encode(errors="replace").decode().split())
                )
            if jobs > 1:
                pieces, source = tag_blocks(pieces, source, output, pool, jobs)
            _tag_here(pieces, source, output)
        output.add(writer.footer.encode())


def _tag_here(pieces: Iterable[str], source: Source, output: Output) -> None:
    job, size = output.job, 0
    parts: list[Part] = []

    def flush() -> None:
        nonlocal parts, size, source
        if size:
            output.add_batch(job.batch(parts, source), source)
            source = replace(source, document="")
        parts, size = [], 0

    for part in job.read(_noticing_pauses(pieces, flush), source):
        # The latest sentence waits, because white space at the end of the input is added to it.
        if (weight := _weight(part)) and size * job.copies >= BATCH_WORDS:
            flush()
        parts.append(part)
        size += weight
    flush()


def _weight(part: Part) -> int:
    if isinstance(part, Sentence):
        return _SENTENCE_WEIGHT * (1 + len(part.forms) + len(part.text or "") // 100)
    return len(part.starts) and len(part.starts) + len(part.text) // 100


def _noticing_pauses(pieces: Iterable[str], on_pause: Callable[[], None]) -> Iterator[str]:
    for piece in pieces:
        yield piece
        if not piece:
            on_pause()


def _reported(pieces: Iterable[str], source: Source, progress: Progress) -> Iterator[str]:
    """The length of a text is not known before its end, so the total is given as 0."""
    done = 0
    for piece in pieces:
        done += len(piece)
        progress(f"{source.name}: {done / 1e6:,.1f} million characters", done, 0)
        yield piece
