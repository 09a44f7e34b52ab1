"""Refuse sentences and words that cannot be tagged, however they reached the library."""

from collections.abc import Collection, Sequence

from ..defaults import MAX_SENTENCE_WORDS, MAX_WORD_CHARACTERS
from ..errors import InputError


def check_sentence_type(kind: type) -> None:
    if issubclass(kind, str):
        raise InputError("a sentence must be a list of words, not a string; `annotate` takes text")
    if issubclass(kind, bytes) or not issubclass(kind, Collection):
        raise InputError(f"a sentence must be a list of words, not {kind.__name__}")


def check_text(text: object) -> None:
    if not isinstance(text, str):
        cure = "; decode it first" if isinstance(text, bytes) else ""
        raise InputError(f"a text must be a string, not {type(text).__name__}{cure}")


def check_pairs(sentence: Sequence[tuple[str, str | None]]) -> None:
    """Refuse all but pairs. A two-letter word would otherwise pass for a word and its tag."""
    check_sentence_type(type(sentence))
    for pair in sentence:
        is_pair = isinstance(pair, Collection) and not isinstance(pair, str) and len(pair) == 2
        if not (is_pair and isinstance(pair[1], str | None)):
            raise InputError(f"a tagged word is a pair, as in ('fish', 'NOUN'), not {pair!r:.40}")


def check_sentences(sentences: Sequence[Sequence[str]]) -> None:
    for kind in set(map(type, sentences)):
        check_sentence_type(kind)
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
