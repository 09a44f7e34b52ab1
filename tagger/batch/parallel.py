"""Tag one input on several cores. Workers read, tag and write blocks; the parent keeps order."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from dataclasses import replace
from itertools import chain

from ..corpus.format import Source
from .blocks import Block, can_cut, first_block
from .output import Output, unnumbered
from .pool import held_job

BLOCK_CHARACTERS = 250_000
# Small batches are slow. These formats spend more characters on a word, or less memory.
_BULK = {"conllu": 6, "jsonl": 12, "vertical": 2, "treetagger": 2, "text": 3, "lines": 3}
_LONGEST_BLOCK = 8_000_000


def tag_blocks(
    pieces: Iterator[str], source: Source, output: Output, pool: Executor, jobs: int
) -> tuple[Iterator[str], Source]:
    """Tag as much as can be cut into blocks, and return the rest, to be tagged in one process."""
    if not can_cut(source):
        return pieces, source
    pending: deque[Future[list[bytes]]] = deque()

    def submit(block: Block) -> None:
        portable = block._replace(source=replace(block.source, segmenter=None))
        pending.append(pool.submit(_tag_block, portable))

    def write_until(left: int) -> None:
        while len(pending) > left:
            output.add_unnumbered(pending.popleft().result())

    size = BLOCK_CHARACTERS * _BULK.get(str(source.format), 1) // output.job.copies
    text = ""
    for piece in pieces:
        text += piece
        if piece and len(text) < size:
            continue
        while block := first_block(text, source, paused=not piece):
            submit(block)
            text, source = text[block.end :], block.following()
            if piece:
                break
        write_until(2 * jobs if piece else 0)
        if len(text) > _LONGEST_BLOCK:
            break
    else:
        if pending:
            submit(Block(text, len(text), source))
            text = ""
    write_until(0)
    return chain([text], pieces), source


def _tag_block(block: Block) -> list[bytes]:
    job = held_job()
    source = replace(block.source, segmenter=job.tagger.model.segmenter)
    return unnumbered(job, block._replace(source=source).batch(job), source)
