"""What the columns of a table hold, as their titles and their cells show.

column_name, word_header   the parts that columns play in a corpus, a lexicon or a dictionary
table_start                where a table of texts starts, and whether it has a header
choose_text                which column, or which key of JSON objects, holds the text
holds_text                 whether a table has texts on its rows, rather than words
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import Any

from ...core.placement import id_key
from ...errors import InputError
from ..source import Source
from .values import as_text

Rows = Sequence[Sequence[Any]]

TAG_COLUMNS = frozenset(("tag", "lemma", "upos", "xpos", "feats"))
TITLE_ROWS = 20
"""How far down a header is looked for, since a title and notes may stand above it."""

_SYNONYMS = {
    "form": "form forms word words wordform token tokens text mot mots forme",
    "tag": "tag tags pos postag partofspeech label category cat étiquette etiquette catégorie",
    "lemma": "lemma lemmas lemme",
    "upos": "upos upostag",
    "xpos": "xpos xpostag",
    "feats": "feats features morph",
    "sentence_id": "sentenceid sentid sentence sentenceno sentencenumber sid phrase",
}
# In a corpus, columns with these titles are the user's own.
_LEXICON_SYNONYMS = {
    "form": "term entry inflectedform ortho graphie",
    "tag": "class wordclass cgram",
    "lemma": "base baseform headword lexeme",
    "feats": "morphology msd traits morphologie",
}
_TEXT_NAME = re.compile(r"\s*texte?\s*", re.IGNORECASE)
_PROSE = re.compile(r"[^\W\d]\S*\s+\S+\s+\S*[^\W\d]|\S\s+\S.*[.!?…]\s*$|\w{2}[。！？，]")
_TAG_START = re.compile(r"[A-Z][A-Z0-9$]|[^\w\s]+$")
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")


@lru_cache(maxsize=256)
def column_name(title: str, in_lexicon: bool = False) -> str:
    """Our name for a column, given any of its usual titles. Any other title is kept."""
    plain = re.sub(r"[\W_]", "", title.lower())
    synonyms = [*_SYNONYMS.items(), *(_LEXICON_SYNONYMS.items() if in_lexicon else ())]
    return next((name for name, words in synonyms if plain in words.split()), title.strip())


def word_header(rows: Rows, in_lexicon: bool = False) -> tuple[int, list[str]] | None:
    """The row that names a column of words and one of their annotation, and our names for them."""
    for at, titles in enumerate(rows[:TITLE_ROWS]):
        own = {as_text(title).strip().lower() for title in titles}
        names = [column_name(as_text(title), in_lexicon) for title in titles]
        if "form" in names and len(_SYNONYMS.keys() & names) > 1:
            # A synonym gives way to our own name, as `word` does to `form` in our own tables.
            pairs = zip(names, (as_text(title).strip().lower() for title in titles), strict=True)
            return at, ["_" if n in own & _SYNONYMS.keys() and n != t else n for n, t in pairs]
    return None


def looks_like_tags(cells: Sequence[str]) -> float:
    """The share of cells that start as most tags do, with two capitals or a mark."""
    return sum(_TAG_START.match(cell) is not None for cell in cells) / max(len(cells), 1)


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def is_text_name(name: object) -> bool:
    return isinstance(name, str) and _TEXT_NAME.fullmatch(name) is not None


def is_prose(cell: object) -> bool:
    """Whether a cell has three words, or two and a final stop."""
    return isinstance(cell, str) and _PROSE.search(cell.strip()[:200]) is not None


def holds_prose(cells: Iterable[object]) -> bool:
    filled = [cell for cell in cells if not is_blank(cell)]
    return 5 * sum(map(is_prose, filled)) >= 2 * len(filled) > 0


def _is_number(cell: object) -> bool:
    return _NUMBER.fullmatch(as_text(cell).strip()) is not None


def names_text(cells: Sequence[Any], source: Source) -> bool:
    """Whether a row has the title that the user asked for, or else the title `text`."""
    if not source.text_column:
        return any(map(is_text_name, cells))
    titles = (as_text(cell).strip().casefold() for cell in cells)
    return source.text_column[0].strip().casefold() in titles


def holds_text(rows: Rows, has_tabs: bool) -> bool:
    """Whether the first rows of a table show running text in a column."""
    columns = list(zip_longest(*rows, fillvalue=""))
    at, names = word_header(rows) or (0, list(map(column_name, rows[0] if rows else ())))
    if "form" in names:
        forms = [cell.strip() for cell in columns[names.index("form")][at + 1 :]]
        is_text = is_text_name(rows[at][names.index("form")]) and TAG_COLUMNS.isdisjoint(names)
        return is_text or 5 * sum(" " in form for form in forms) >= max(len(forms), 1)
    if any(holds_prose(column[len(rows) > 1 :]) for column in columns):
        return True
    if any(5 * sum(" " in c.strip() for c in cells) > len(cells) > 1 for cells in columns[1:]):
        return True
    if len(columns) < 2 or any(looks_like_tags(cells) > 0.5 for cells in columns[1:]):
        return False
    # As a vertical file, it would have its ids tagged, or lose its second column to the new tags.
    if len(rows) > 2 and all(map(str.isdecimal, columns[0][1:])):
        return True
    return not (has_tabs or any(2 * len(set(cells)) < len(cells) for cells in columns[1:]))


def table_start(rows: Rows, source: Source) -> tuple[int, bool]:
    """The first row after any titles, and whether it is a header. In doubt it is kept as data."""
    filled = [sum(not is_blank(cell) for cell in cells) for cells in rows]
    naming = [at for at, cells in enumerate(rows) if names_text(cells, source)]
    for at in (at for at in naming if at < TITLE_ROWS):
        # Rows of data may hold the word "text" too, but then a row as wide stands above them.
        may_be_data = any(_is_number(cell) or is_prose(cell) for cell in rows[at])
        may_be_data = may_be_data or any(rows[other] != rows[at] for other in naming)
        if not (may_be_data and max(filled[:at], default=0) >= filled[at]):
            return at, True
    is_wide = 2 * sum(count > 1 for count in filled) >= len(filled)
    at = next((at for at, count in enumerate(filled[:TITLE_ROWS]) if is_wide and count > 1), 0)
    return at, _is_header(rows[at], rows[at + 1 :])


def _is_header(titles: Sequence[Any], body: Rows) -> bool:
    """Whether a row names an id, stands over numbers, or has no prose over a column of prose."""
    if len(titles) > 1 and _names_id(titles) and not any(map(_names_id, body[:1])):
        return True
    if any(map(_is_number, titles)):
        return False
    columns = list(zip(titles, zip_longest(*body), strict=False))
    if any(2 * sum(map(_is_number, cells)) > len(cells) for _, cells in columns):
        return True
    over_prose = [as_text(title) for title, cells in columns if holds_prose(cells)]
    return bool(columns) and not any(is_prose(t) or t.endswith((".", "!")) for t in over_prose)


def _names_id(cells: Sequence[Any]) -> bool:
    names = (as_text(cell) for cell in cells if not is_prose(cell))
    return id_key(tuple(name for name in names if not re.search(r"\d", name))) is not None


def choose_text(
    columns: Mapping[str, Sequence[object]], chosen: Sequence[str], option: str, name: str
) -> str:
    """The column that is `chosen`, or named text, or alone in holding prose, given samples.

    Raises InputError, which names the input and the `option`, if there is no such one.
    """
    if not chosen:
        found = [column for column in columns if is_text_name(column)]
        found = found or [column for column, cells in columns.items() if holds_prose(cells)]
        found = found or (list(columns) if len(columns) == 1 else [])
    elif chosen[0] in columns:
        return chosen[0]
    else:
        found = [column for column in columns if column.casefold() == chosen[0].strip().casefold()]
    if len(found) == 1:
        return found[0]
    problem = f"has no {chosen[0]!r}" if chosen else "does not show where its text is"
    names = ", ".join(repr(column[:40]) for column in (found or list(columns))[:12])
    raise InputError(f"{name} {problem}; choose among {names} with {option}")
