"""The constituents of EASy, and those that a sentence holds."""

from ..core.chunks import token_labels
from ..core.sentence import Sentence
from ..core.span_labels import Chunk, chunks_in

CONSTITUENTS = ("GN", "GP", "NV", "GA", "GR", "PV")


def chunks_of(sentence: Sentence) -> list[Chunk]:
    """The sentence's chunks, over its written forms (`sentence.tokens`)."""
    return chunks_in(token_labels(sentence))
