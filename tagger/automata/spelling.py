"""How words and tags are spelled as OpenFst symbols."""

import hashlib
import re
from urllib.parse import quote

EPSILON, PHI = "<eps>", "<phi>"

_UNSAFE = re.compile(r"[\s\x00-\x1f\x7f]|%(?=[0-9A-Fa-f]{2})|^<(?=(eps|phi|unk|unk:.*)>\Z)", re.S)
# OpenFst stops reading a text file, without a word, at a line of 8,096 bytes.
_LONGEST_SYMBOL_BYTES = 2000


def symbol_of(text: str) -> str:
    """The text itself, with percent escapes where OpenFst would split it or take it for our own.

    `urllib.parse.unquote` is the reverse, except that a very long text ends in its digest.
    """
    symbol = _UNSAFE.sub(lambda match: quote(match[0]), text)
    if len(symbol.encode()) > _LONGEST_SYMBOL_BYTES:
        return f"{symbol[:100]}...{hashlib.sha256(symbol.encode()).hexdigest()}"
    return symbol
