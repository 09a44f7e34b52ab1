"""Choose the sentences of plain text that the teacher will label."""

import heapq
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from ..core.chunks import token_forms
from ..corpus.reading import read
from ..errors import InputError
from ..files import PathLike, display_name
from ..progress import Progress
from ..segmentation.segmenter import Segmenter

Tokens = tuple[str, ...]

_LONGEST_SENTENCE = 120
"""Anything longer is seldom prose, and is slow to label."""


def sample_sentences(
    texts: Sequence[PathLike], words: int | None, segmenter: Segmenter, progress: Progress
) -> Iterator[Tokens]:
    """Sentences from all over each file, without its repeats, until they hold `words` tokens.

    The files give equal shares while they last, so that a large one does not drown a small one's
    genre. A smaller sample is the start of a larger one.
    """
    streams = []
    for number, path in enumerate(texts):
        progress("Reading plain text", number, len(texts))
        sentences = read(path, segmenter=segmenter)
        tokens = (tuple(token_forms(each)) for each in sentences)
        if not (chosen := _shuffled(tokens, words)):
            raise InputError(f"{display_name(path)} holds no sentence to label")
        streams.append(zip(accumulate(map(len, chosen), initial=0), chosen, strict=False))
    total = 0
    for _, sentence in heapq.merge(*streams):
        yield sentence
        total += len(sentence)
        if words is not None and total >= words:
            return


def _shuffled(sentences: Iterable[Tokens], words: int | None) -> list[Tokens]:
    """The sentences in the order of their hashes. Only those within `words` are ever held."""
    heap: list[tuple[int, Tokens]] = []
    held: set[Tokens] = set()
    spellings: dict[str, str] = {}
    size = 0
    for sentence in sentences:
        if len(sentence) <= _LONGEST_SENTENCE and sentence not in held:
            sentence = tuple(map(spellings.setdefault, sentence, sentence))
            heapq.heappush(heap, (zlib.crc32(" ".join(sentence).encode()), sentence))
            held.add(sentence)
            size += len(sentence)
            while words is not None and size - len(heap[0][1]) >= words:
                _, dropped = heapq.heappop(heap)
                held.remove(dropped)
                size -= len(dropped)
    return [sentence for _, sentence in sorted(heap, reverse=True)]
