"""One output stream, whose sentences are numbered in order wherever they were tagged."""

from itertools import count, repeat
from typing import BinaryIO

from ..core.batch import Batch
from ..corpus.format import Source
from .job import Job

# Stands for a number that is not known yet. Input that holds this character is refused.
_NUMBER = b"\0"


def unnumbered(job: Job, batch: Batch, source: Source) -> list[bytes]:
    """The output of each sentence. One that has words starts with an extra mark."""
    texts = job.process(batch, source, repeat(_NUMBER.decode()))
    has_words = (batch.first_token[1:] > batch.first_token[:-1]).tolist()
    return [_NUMBER * marked + text for marked, text in zip(has_words, texts, strict=True)]


class Output:
    def __init__(self, file: BinaryIO, job: Job, *, live: bool) -> None:
        """A `live` output is flushed after every addition, for whoever reads it meanwhile."""
        self._file = file
        self.job = job
        self._live = live
        self._numbers = map(str, count(1))

    def add(self, data: bytes) -> None:
        self._file.write(data)
        if self._live:
            self._file.flush()

    def add_batch(self, batch: Batch, source: Source) -> None:
        self.add(b"".join(self.job.process(batch, source, self._numbers)))

    def add_unnumbered(self, sentences: list[bytes]) -> None:
        self.add(b"".join(map(self._numbered, sentences)))

    def _numbered(self, sentence: bytes) -> bytes:
        if not sentence.startswith(_NUMBER):
            return sentence
        return sentence[1:].replace(_NUMBER, next(self._numbers).encode())
