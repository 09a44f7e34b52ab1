"""Read a table with a word on each row, as a lexicon and a user's dictionary are."""

import re
from typing import NamedTuple

from ..corpus.source import Source
from ..corpus.tables.columns import TAG_COLUMNS, word_header
from ..corpus.tables.dialect import settle_dialect, table_rows
from ..errors import InputError
from ..files import PathLike, display_name, read_pieces

_ENCODING_CURE = re.compile(r"(; if it is text|, or needs)[^;]*--encoding \S+$")
_SAMPLE_CHARACTERS = 1 << 16


class WordList(NamedTuple):
    """The rows that hold something, with no blank cell at the end and no blank around a cell."""

    name: str  # for messages
    roles: list[str]  # of each column, as the header names it, or ""; empty without a header
    lines: list[int]
    rows: list[tuple[str, ...]]
    is_spaced: bool = False  # whether spaces part the cells of a table with no header


def read_word_list(path: PathLike) -> WordList:
    """Read UTF-8 text with tabs, commas, semicolons or spaces between its cells.

    Raises InputError if it is not such a file.
    """
    try:
        text = "".join(read_pieces(path, "utf-8"))
    except InputError as error:
        # The usual cure does not apply, since that option is the main input's alone.
        raise InputError(_ENCODING_CURE.sub("; save it as UTF-8", str(error))) from None
    source = settle_dialect(text[:_SAMPLE_CHARACTERS], Source(name=display_name(path)))
    if source.separator is None and "\t" in text:
        source = Source(name=source.name)
    lines, rows = [], []
    for number, written in table_rows([text], source):
        cells = tuple("\t".join(map(str.strip, written)).rstrip("\t").split("\t"))
        if any(cells) and not (len(cells) == 1 and cells[0].startswith("# ")):
            lines.append(number)
            rows.append(cells)
    if header := word_header(rows, in_lexicon=True):
        place, names = header
        roles = [name if name in ("form", *TAG_COLUMNS) else "" for name in names]
        # Files that are joined end to end repeat their header.
        kept = [row for row in range(place, len(rows)) if rows[row] != rows[place]]
        return WordList(source.name, roles, [lines[n] for n in kept], [rows[n] for n in kept])
    return WordList(source.name, [], lines, rows, source.separator is None)
