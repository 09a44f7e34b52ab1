"""Tag one input on several cores. Workers split, tag and format; the parent keeps the order."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from ..corpus.format import Source
from ..corpus.passages import Passages
from ..corpus.raw import has_passages, read_passages
from .blocks import Block, can_cut, first_block
from .job import Rendered
from .output import Output, unnumbered
from .pool import held_job
from .reading import excerpt_of, noticing_pauses

if TYPE_CHECKING:
    from ..corpus.tables.word_table import Words

BLOCK_CHARACTERS = 250_000
# Small batches are slow. These formats spend more characters on a word, or less memory.
_BULK = {"conllu": 6, "jsonl": 12, "vertical": 2, "treetagger": 2, "text": 3, "lines": 3}
_LONGEST_BLOCK = 4_000_000


class _Queue:
    """The work that has been handed out, whose results are written in the same order."""

    def __init__(self, output: Output, pool: Executor) -> None:
        self.output, self.pool = output, pool
        self.pending: deque[tuple[Future[Rendered | Words], Source]] = deque()

    def submit(self, work: Block | Passages, source: Source) -> None:
        portable = replace(source, segmenter=None)
        self.pending.append((self.pool.submit(_tag, work, portable), source))

    def write_until(self, left: int) -> None:
        while len(self.pending) > left:
            future, source = self.pending.popleft()
            self.output.add_unnumbered(future.result(), source)


def tag_in_workers(
    pieces: Iterator[str], source: Source, output: Output, pool: Executor, jobs: int
) -> tuple[Iterator[str], Source] | None:
    """Tag as much as can be divided, and return any rest, to be tagged in one process."""
    queue = _Queue(output, pool)
    if has_passages(source):
        for passages in read_passages(
            noticing_pauses(pieces, lambda: queue.write_until(0)), source
        ):
            queue.submit(passages, source)
            queue.write_until(2 * jobs)
        rest = None
    else:
        rest = _tag_blocks(pieces, source, queue, jobs) if can_cut(source) else (pieces, source)
    queue.write_until(0)
    return rest


def _tag_blocks(
    pieces: Iterator[str], source: Source, queue: _Queue, jobs: int
) -> tuple[Iterator[str], Source] | None:
    size = BLOCK_CHARACTERS * _BULK.get(str(source.format), 1) // queue.output.job.copies
    text, tried = "", 0
    for piece in pieces:
        text += piece
        # Where no cut was found, the search is made again only once the text has doubled.
        if piece and len(text) < max(size, 2 * tried):
            continue
        tried = len(text)
        while block := first_block(text, source, paused=not piece):
            queue.submit(block, source)
            text, source, tried = text[block.end :], block.following(source), 0
            if piece:
                break
        queue.write_until(2 * jobs if piece else 0)
        if len(text) > _LONGEST_BLOCK and tried:
            return chain([text], pieces), source
    if not queue.pending:
        return iter([text]), source
    queue.submit(Block(text, len(text)), source)
    return None


def _tag(work: Block | Passages, source: Source) -> "Rendered | Words":
    job = held_job()
    source = replace(source, segmenter=job.tagger.pipeline.segmenter)
    parts = work.parts(source) if isinstance(work, Block) else [work]
    return unnumbered(job, excerpt_of(parts, source, job.expand))
