"""Tag one input on several cores. Workers split, tag and format; the parent keeps the order."""

import multiprocessing
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain

from ..corpus.passages import Excerpt, Passages
from ..corpus.raw import has_passages, read_passages, split_passages
from ..corpus.registry import find_format
from ..corpus.source import Source
from ..corpus.writing import Output, Part, count_sentences
from .blocks import Block, can_cut, first_block
from .job import Job
from .pool import held, worker_pool

Rest = tuple[Iterator[str], Source] | None
"""What is left of an input, to be tagged in one process."""

_LONGEST_BLOCK = 4_000_000


class _Numbering:
    """Workers count their sentences in turn, so that the parent need not renumber any."""

    def __init__(self) -> None:
        self._changed = multiprocessing.Condition()
        self._turn, self._sentences = (multiprocessing.RawValue("q", 0) for _ in range(2))

    def take(self, turn: int, sentences: int, before: int | None) -> int:
        """Wait for that turn, and return how many sentences precede it, unless that is given."""
        with self._changed:
            self._changed.wait_for(lambda: self._turn.value == turn)
            before = self._sentences.value if before is None else before
            self._turn.value, self._sentences.value = turn + 1, before + sentences
            self._changed.notify_all()
        return before


class Workers:
    """Hands out the parts of an input, and writes the results in the same order."""

    def __init__(self, pool: Executor, size: int, output: Output) -> None:
        self._pool, self._backlog, self._output = pool, 2 * size, output
        self._pending: deque[Future[list[Part]]] = deque()
        self._turns, self._name = 0, ""

    def tag(self, pieces: Iterator[str], source: Source, name: str) -> Rest:
        """Tag as much of an input as can be divided. `name` is for a table to show."""
        self._name, rest = name, None
        if has_passages(source):
            for passages in read_passages(self._noticing_pauses(pieces), source):
                self._submit(passages, source)
                self._write_until(self._backlog)
        else:
            rest = self._tag_blocks(pieces, source) if can_cut(source) else (pieces, source)
        self._write_until(0)
        return rest

    def _tag_blocks(self, pieces: Iterator[str], source: Source) -> Rest:
        size = source.portion * find_format(str(source.format)).bulk
        text, tried = "", 0
        for piece in pieces:
            text += piece
            # Where no cut was found, the search is made again only once the text has doubled.
            if piece and len(text) < max(size, 2 * tried):
                continue
            tried = len(text)
            while block := first_block(text, source, paused=not piece):
                self._submit(block, replace(source, ends_input=False))
                text, source, tried = text[block.end :], block.following(source), 0
                if piece:
                    break
            self._write_until(self._backlog if piece else 0)
            if len(text) > _LONGEST_BLOCK and tried:
                return chain([text], pieces), source
        if not self._pending:
            return iter([text]), source
        self._submit(Block(text, len(text)), source)
        return None

    def _noticing_pauses(self, pieces: Iterator[str]) -> Iterator[str]:
        for piece in pieces:
            yield piece
            if not piece:
                self._write_until(0)

    def _submit(self, work: Block | Passages, source: Source) -> None:
        before = None if self._pending else self._output.sentences
        portable = replace(source, segmenter=None)
        self._pending.append(self._pool.submit(_tag, work, portable, self._turns, before))
        self._turns += 1

    def _write_until(self, left: int) -> None:
        while len(self._pending) > left:
            for part in self._pending.popleft().result():
                self._output.add(part, self._name)


@contextmanager
def open_workers(job: Job, size: int, output: Output) -> Iterator[Workers]:
    """That many processes, which tag for the output. None starts before it is needed."""
    with worker_pool((job, _Numbering()), size) as pool:
        yield Workers(pool, size, output)


def _tag(work: Block | Passages, source: Source, turn: int, before: int | None) -> list[Part]:
    job, numbering = held()
    # The parent has chosen the size of the work, so it is read as one batch.
    source = replace(source, segmenter=job.tagger.pipeline.segmenter, portion=2 * _LONGEST_BLOCK)
    excerpts: list[Excerpt] = []
    try:
        excerpts = (
            work.excerpts(source) if isinstance(work, Block) else [split_passages(work, source)]
        )
    finally:  # later turns must not wait for one that has failed
        before = numbering.take(turn, sum(count_sentences(each.batch) for each in excerpts), before)
    parts = []
    for excerpt in excerpts:
        content, sentences = job.render(excerpt, before)
        parts.append(
            Part(bytes(content) if isinstance(content, memoryview) else content, sentences)
        )
        before += sentences
    return parts
