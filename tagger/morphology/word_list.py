"""Read a table with a word on each row, as a lexicon and a user's dictionary are."""

import re
from typing import NamedTuple

from ..corpus.format import Source
from ..corpus.tables.dialect import settle_dialect, table_lines
from ..errors import InputError
from ..files import PathLike, display_name, read_pieces

_NAMES_OF_ROLES = {
    "form": "form forms word words wordform token term entry inflectedform forme mot ortho graphie",
    "lemma": "lemma lemmas lemme base baseform headword lexeme",
    "tag": "tag tags pos postag partofspeech category cat class wordclass catégorie cgram",
    "upos": "upos upostag",
    "xpos": "xpos xpostag",
    "feats": "feats features morph morphology msd traits morphologie",
}
_ROLE_OF_NAME = {name: role for role, names in _NAMES_OF_ROLES.items() for name in names.split()}
_ENCODING_CURE = re.compile(r"(; if it is text|, or needs)[^;]*--encoding \S+$")
_HEADER_ROWS = 6  # a title may stand above the header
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
    for number, line in table_lines([text], source):
        cells = line.split("\t")
        if " " in line or not line.isascii():
            cells = list(map(str.strip, cells))
        is_comment = line.startswith("# ") and len(cells) == 1
        if any(cells) and not is_comment:
            lines.append(number)
            rows.append(tuple(cells))
    for place, header in enumerate(rows[:_HEADER_ROWS]):
        roles = [_ROLE_OF_NAME.get(re.sub(r"[\W_]", "", cell.lower()), "") for cell in header]
        if "form" in roles and len({*roles} - {""}) > 1:
            # Files that are joined end to end repeat their header.
            kept = [row for row in range(place, len(rows)) if rows[row] != header]
            return WordList(source.name, roles, [lines[n] for n in kept], [rows[n] for n in kept])
    return WordList(source.name, [], lines, rows, source.separator is None)
