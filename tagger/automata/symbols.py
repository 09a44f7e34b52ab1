"""OpenFst's symbols and symbol tables. Tag i has the label i + 1, since 0 is epsilon.

symbol_of                    spells a word or a tag as a symbol
tag_symbols, symbol_table    make tables
symbols_text, read_symbols   write and read them as text
"""

import hashlib
import re
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote

from ..core.pynini_support import require_pynini
from ..core.tagset import Tagset
from ..errors import InputError
from ..files import PathLike, display_name, open_text

SymbolTable = Any
"""A `pynini.SymbolTable`."""

EPSILON, PHI = "<eps>", "<phi>"

_UNSAFE = re.compile(r"[\s\x00-\x1f\x7f]|%(?=[0-9A-Fa-f]{2})|^<(?=(eps|phi|unk|unk:.*)>\Z)", re.S)
# OpenFst stops reading a text file, without a word, at a line of 8,096 bytes.
_LONGEST_SYMBOL_BYTES = 2000
_ENTRY = re.compile(r"[ \t]*([^ \t]+)[ \t]+([0-9]{1,10})[ \t]*")
_LARGEST_LABEL = 2**31 - 1


def symbol_of(text: str) -> str:
    """The text itself, with percent escapes where OpenFst would split it or take it for our own.

    `urllib.parse.unquote` is the reverse, except that a very long text ends in its digest.
    """
    symbol = _UNSAFE.sub(lambda match: quote(match[0]), text)
    if len(symbol.encode()) > _LONGEST_SYMBOL_BYTES:
        return f"{symbol[:100]}...{hashlib.sha256(symbol.encode()).hexdigest()}"
    return symbol


def tag_symbols(tagset: Tagset, others: Iterable[str] = (), *, phi: bool = False) -> SymbolTable:
    """The tags, then other symbols that rules read, and then with `phi` that of failure arcs."""
    labels = numbered(map(symbol_of, tagset.names))
    for symbol in (*map(symbol_of, others), *[PHI] * phi):
        while symbol in labels:  # a tag may be spelled like anything
            symbol += "'"
        labels[symbol] = len(labels)
    return symbol_table("tags", labels)


def numbered(symbols: Iterable[str]) -> dict[str, int]:
    """Epsilon, then each distinct symbol in turn."""
    return {symbol: label for label, symbol in enumerate(dict.fromkeys((EPSILON, *symbols)))}


def symbol_table(name: str, labels: Mapping[str, int]) -> SymbolTable:
    table = require_pynini().SymbolTable(name)
    for symbol, label in labels.items():
        table.add_symbol(symbol, label)
    return table


def symbols_text(table: SymbolTable) -> str:
    return "".join(f"{symbol}\t{label}\n" for label, symbol in table)


def read_symbols(path: PathLike, encoding: str = "utf-8") -> dict[str, int]:
    """The labels of a symbol table in OpenFst's text format. Raises InputError for a bad line."""
    name = display_name(path)
    labels: dict[str, int] = {}
    taken: set[int] = set()
    for number, line in enumerate(open_text(path, encoding), 1):
        if not line.strip():
            continue
        entry = _ENTRY.fullmatch(line)
        if not entry or int(entry[2]) > _LARGEST_LABEL:
            problem = "is not a symbol and its number, as in `chat 12`; write a word's space as %20"
            raise InputError.at(name, number, problem)
        symbol, label = entry[1], int(entry[2])
        if symbol in labels or label in taken:
            repeated = f"the symbol {symbol}" if symbol in labels else f"the number {label}"
            raise InputError.at(name, number, f"repeats {repeated}; each must be given once")
        if label == 0 and not re.match(r"\W|_|ε|eps(ilon)?$", symbol, re.IGNORECASE):
            problem = f"gives {symbol} the number 0, which is epsilon; number the words from 1"
            raise InputError.at(name, number, problem)
        labels[symbol] = label
        taken.add(label)
    if not taken - {0}:
        raise InputError(f"{name} holds no word; each line needs a symbol and its number")
    return labels
