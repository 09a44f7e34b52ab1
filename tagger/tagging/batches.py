"""Cut a stream of sentences into batches."""

from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

BATCH_WORDS = 200_000
LARGE_BATCH_WORDS = 2_000_000
"""For where a word takes few bytes. Each distinct form is described once in a batch."""

Item = TypeVar("Item", bound=Sized)


def batched(sentences: Iterable[Item], words: int = BATCH_WORDS) -> Iterator[list[Item]]:
    batch: list[Item] = []
    size = 0
    for sentence in sentences:
        batch.append(sentence)
        size += len(sentence) + 1
        if size >= words:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
