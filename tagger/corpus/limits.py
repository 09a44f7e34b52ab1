"""The checks that every sentence passes on its way in."""

from collections.abc import Iterable

from ..core.sentence import Sentence
from ..defaults import MAX_LINE_CHARACTERS, MAX_SENTENCE_WORDS, MAX_WORD_CHARACTERS
from ..errors import InputError
from .format import Source


def too_long(source: Source, line: int) -> InputError:
    return source.error(
        line,
        f"this sentence passes the limit of {MAX_SENTENCE_WORDS:,} words; mark the sentences' ends",
    )


def check_sentence(sentence: Sentence, source: Source) -> Sentence:
    forms = sentence.forms
    if len(forms) > MAX_SENTENCE_WORDS:
        raise too_long(source, sentence.line)
    if not all(forms):
        place = forms.index("") + 1
        raise source.error(sentence.line, f"word {place} of this sentence is empty; remove it")
    if len("".join(forms)) > MAX_WORD_CHARACTERS < len(longest := max(forms, key=len)):
        raise source.error(
            sentence.line,
            f"the word that starts {longest[:20]!r} passes the limit of "
            f"{MAX_WORD_CHARACTERS:,} characters; remove or split it",
        )
    return sentence


def whole_text(pieces: Iterable[str], source: Source) -> str:
    """For a format that cannot be read as a stream."""
    held, size = [], 0
    for piece in pieces:
        held.append(piece)
        if (size := size + len(piece)) > MAX_LINE_CHARACTERS:
            limit = f"the limit of {MAX_LINE_CHARACTERS:,} characters"
            raise InputError(f"{source.name} is read whole, and passes {limit}; divide it")
    return "".join(held)
