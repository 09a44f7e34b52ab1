"""Checks on what is read and written: its size, and the characters that XML can hold."""

import re
from collections.abc import Iterable

from ..core.sentence import Sentence
from ..defaults import MAX_LINE_CHARACTERS, MAX_SENTENCE_WORDS, MAX_WORD_CHARACTERS
from ..errors import InputError
from .source import Source

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def too_long(source: Source, line: int) -> InputError:
    return source.error(
        line,
        f"this sentence passes the limit of {MAX_SENTENCE_WORDS:,} words; mark the sentences' ends",
    )


def check_sentence(sentence: Sentence, source: Source) -> Sentence:
    """The same sentence. Raises InputError if it is too long, or has an empty or endless word."""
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


def check_for_xml(text: str, line: int) -> None:
    """Raises InputError if the text of the sentence at that line cannot be written as XML."""
    if character := _NOT_IN_XML.search(text):
        raise InputError(
            f"the sentence at line {line} holds U+{ord(character[0]):04X}, which XML cannot; "
            "remove it, or choose another --output-format"
        )


def whole_text(pieces: Iterable[str], source: Source) -> str:
    """All the text, for a format that is no stream. Raises InputError if it is too long."""
    held, size = [], 0
    for piece in pieces:
        held.append(piece)
        if (size := size + len(piece)) > MAX_LINE_CHARACTERS:
            limit = f"the limit of {MAX_LINE_CHARACTERS:,} characters"
            raise InputError(f"{source.name} is read whole, and passes {limit}; divide it")
    return "".join(held)
