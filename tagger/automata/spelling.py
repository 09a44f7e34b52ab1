"""How words and tags are spelled as OpenFst symbols. Exports carry a copy of this file."""

import hashlib
import re
from collections.abc import Container
from urllib.parse import quote

EPSILON, PHI, UNKNOWN = "<eps>", "<phi>", "<unk>"

_UNSAFE = re.compile(r"[\s\x00-\x1f\x7f]|%(?=[0-9A-Fa-f]{2})|^<(?=(eps|phi|unk|unk:.*)>\Z)")
# OpenFst stops reading a text file, without a word, at a line of 8,096 bytes.
_LONGEST_SYMBOL_BYTES = 2000
_LONGEST_SUFFIX = 3


def symbol_of(text: str) -> str:
    """The text itself, with percent escapes where OpenFst would split it or take it for our own.

    `urllib.parse.unquote` is the reverse, except that a very long text ends in its digest.
    """
    symbol = _UNSAFE.sub(lambda match: quote(match[0]), text)
    if len(symbol.encode()) > _LONGEST_SYMBOL_BYTES:
        return f"{symbol[:100]}...{hashlib.sha256(symbol.encode()).hexdigest()}"
    return symbol


def unknown_classes(form: str) -> list[str]:
    """The symbols that may stand for an unknown normalised form, the most telling first."""
    if any(map(str.isdigit, form)):
        shape = "0x" if any(map(str.isalpha, form)) else "0"
    elif not any(map(str.isalpha, form)):
        shape = "-"
    else:
        shape = "XX" if form.isupper() else "Xx" if form[0].isupper() else "x"
    suffixes = [form[-size:].lower() for size in range(min(_LONGEST_SUFFIX, len(form) - 1), 0, -1)]
    by_suffix = [f"<unk:{shape}:{suffix}>" for suffix in suffixes if suffix.isalpha()]
    return [*by_suffix, f"<unk:{shape}>", UNKNOWN]


def nearest_symbol(symbols: Container[str], word: str, normalised: str) -> str | None:
    """That of the word as typed, normalised or in lower case; failing these, of its class."""
    spellings = map(symbol_of, (word, normalised, normalised.lower()))
    candidates = (*spellings, *unknown_classes(normalised), UNKNOWN.upper())
    return next((symbol for symbol in candidates if symbol in symbols), None)
