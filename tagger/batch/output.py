"""One output stream, whose sentences are numbered in order wherever they were tagged."""

from itertools import count, repeat
from typing import BinaryIO

from tagchain.batch.job import Job
from tagchain.corpus.format import Source
from tagchain.corpus.sentence import Sentence

# Stands for a number that is not known yet. Input that holds this character is refused.
_NUMBER = b"\0"


def unnumbered(job: Job, sentences: list[Sentence], source: Source) -> list[bytes]:
    """The output of each sentence. One that has words starts with an extra mark."""
    texts = job.process(sentences, source, repeat(_NUMBER.decode()))
    pairs = zip(sentences, texts, strict=True)
    return [_NUMBER * bool(sentence.forms) + text.encode() for sentence, text in pairs]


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

    def add_sentences(self, sentences: list[Sentence], source: Source) -> None:
        self.add("".join(self.job.process(sentences, source, self._numbers)).encode())

    def add_unnumbered(self, sentences: list[bytes]) -> None:
        self.add(b"".join(map(self._numbered, sentences)))

    def _numbered(self, sentence: bytes) -> bytes:
        if not sentence.startswith(_NUMBER):
            return sentence
        return sentence[1:].replace(_NUMBER, next(self._numbers).encode())
