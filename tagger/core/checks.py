"""Refuse sentences and words that cannot be tagged, however they reached the library."""

from collections.abc import Sequence

from ..defaults import MAX_SENTENCE_WORDS, MAX_WORD_CHARACTERS
from ..errors import InputError


def check_sentences(sentences: Sequence[Sequence[str]]) -> None:
    if str in set(map(type, sentences)):
        raise InputError("a sentence must be a list of words, not a string; `annotate` takes text")
    if (longest := max(map(len, sentences), default=0)) > MAX_SENTENCE_WORDS:
        raise InputError(
            f"a sentence of {longest:,} words is past the limit of {MAX_SENTENCE_WORDS:,}"
        )


def check_forms(forms: Sequence[str]) -> None:
    if strangers := [kind for kind in set(map(type, forms)) if not issubclass(kind, str)]:
        raise InputError(f"a word must be a string, not a {strangers[0].__name__}")
    if not all(forms):
        raise InputError("a word is empty; leave it out of its sentence")
    if (longest := max(map(len, forms), default=0)) > MAX_WORD_CHARACTERS:
        raise InputError(
            f"a word of {longest:,} characters is past the limit of {MAX_WORD_CHARACTERS:,}"
        )
