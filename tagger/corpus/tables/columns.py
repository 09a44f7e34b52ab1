"""What the columns of a table hold, as their titles and their cells show.

column_name, word_header   the parts that columns play in a corpus, a lexicon or a dictionary
table_start                where a table of texts starts, and whether it has a header
choose_texts               which columns, or which keys of JSON objects, hold the text
holds_text                 whether a table has texts on its rows, rather than words
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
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
_TEXT_TITLE = re.compile(
    r"(?i)\s*(\S*[._-])?(texte?|comment(aire)?|review|answer|r[eé]s?ponse|avis|body|content"
    r"|message|tweet|feedback|sentence|utterance|opinion|transcript|verbatim)s?\s*"
)
_OTHER_TITLE = re.compile(
    r"(?i)\s*(name|nom|author|auteur|speaker|user|respondent|date|time|title|titre|label|"
    r"category|source|lang(uage)?|rating|score|question|description|notes?)\s*"
)
# What Qualtrics and SurveyMonkey put in the rows between the header and the answers.
_SURVEY_TITLE = re.compile(r'\{"ImportId":.*|Open-Ended Response')
# Three words; two and a final stop; or several letters of a script that has no spaces.
_PROSE = re.compile(
    r"[^\W\d]\S*+\s+\S+\s+\S*[^\W\d]|\S\s+\S.*[.!?…]$|\w{2}[。！？，、]"
    r"|[\u3041-\u309f\u4e00-\u9fff][\u3041-\u9fff]{5}|[\u0e00-\u0eff\u1780-\u17ff]{14}"
)
_WORDS = re.compile(r"\W*[^\W\d_]++(?![\w@]|://)")
_JUDGED_CELLS = 100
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


@lru_cache(maxsize=1024)
def is_text_title(name: str) -> bool:
    """Whether a title is one that columns of text usually have, such as `comment`."""
    return _TEXT_TITLE.fullmatch(name[-100:]) is not None


def is_prose(cell: object) -> bool:
    return isinstance(cell, str) and _PROSE.search(cell.strip()[:200]) is not None


def holds_prose(cells: Iterable[object]) -> bool:
    return _share(is_prose, cells) >= 0.4


def _holds_words(cells: Iterable[object]) -> bool:
    return _share(lambda cell: isinstance(cell, str) and _WORDS.match(cell), cells) > 0.5


def _share(holds: Callable[[Any], object], cells: Iterable[object]) -> float:
    """The share of the filled cells of which something is true, judged from an even sample."""
    filled = [cell for cell in cells if cell is not None and cell != ""]
    sample = filled[:: len(filled) // _JUDGED_CELLS + 1]
    return sum(map(bool, map(holds, sample))) / max(len(sample), 1)


def _has_space(cell: object) -> bool:
    return " " in as_text(cell).strip()


def _is_number(cell: object) -> bool:
    return _NUMBER.fullmatch(as_text(cell).strip()) is not None


def _folded(title: object) -> str:
    return as_text(title).strip().casefold()


def names_text(cells: Sequence[Any], source: Source) -> bool:
    """Whether a row has a title that the user asked for, or else the title `text`."""
    if not (chosen := source.text_column or source.text_key):
        return any(map(is_text_name, cells))
    return not set(map(_folded, chosen)).isdisjoint(map(_folded, cells))


def names_id(cells: Sequence[Any]) -> bool:
    """Whether a row has a title such as `id` or `user_id`."""
    names = (as_text(cell).strip() for cell in cells if not is_prose(cell))
    return id_key(tuple(name for name in names if not re.search(r"\d", name))) is not None


def holds_text(rows: Rows, source: Source) -> bool:
    """Whether the first rows of a table hold texts, where a corpus would have a word on each."""
    if not rows:
        return False
    at, names = word_header(rows) or (0, [column_name(as_text(title)) for title in rows[0]])
    body = rows[at + 1 :] or rows
    columns = [list(map(as_text, cells)) for cells in zip_longest(rows[at], *body)]
    columns = [cells[1:] for cells in columns]
    named, has_prose = dict(zip(names, columns, strict=False)), any(map(holds_prose, columns))
    if "form" in named:
        has_tags = not TAG_COLUMNS.isdisjoint(names)
        if "sentence_id" in named and not holds_prose(named["sentence_id"]):
            return _share(_has_space, named["form"]) > 0.5
        is_corpus = has_tags and not any(map(is_text_name, rows[at]))
        if _share(_has_space, named["form"]) >= (0.6 if is_corpus else 0.2):
            return True
        if has_tags:
            is_labelled = {"text", "label"} <= set(map(_folded, rows[at]))
            return (has_prose or is_labelled) and not source.needs_tags
        # The first row is a header, unless a corpus starts with "word" or "text" and its tag.
        tags = list(map(as_text, rows[at][1:]))
        is_header = looks_like_tags(tags) < 1 and as_text(rows[at][-1]) not in columns[-1]
        return has_prose or (is_header and bool(tags or is_text_name(rows[at][0])))
    if has_prose or (source.needs_tags and not names_id(rows[0][:1])):
        return has_prose
    (words, *others), is_titled = columns, any(is_text_title(as_text(t)) for t in rows[0][1:])
    if any(_share(_has_space, cells) > 0.2 for cells in others or columns):
        return True
    if not others or len(rows) < 3:
        return bool(others) and source.separator != "\t" and not looks_like_tags(others[0])
    if any(looks_like_tags(cells) > 0.5 for cells in others) and not is_titled:
        return False
    # Running words repeat, or have punctuation among them. Ids and names do neither.
    are_words = len(set(words)) < len(words) or not all(re.search(r"\w", cell) for cell in words)
    if not are_words or all(map(str.isdecimal, words)) or is_titled:
        return True
    return source.separator != "\t" and all(2 * len(set(cells)) >= len(cells) for cells in others)


def table_start(rows: Rows, source: Source) -> tuple[int, int | None]:
    """The first row after any title, and how many rows of header start there, or None in doubt."""
    if source.has_header is False:
        return 0, 0
    filled = [sum(not is_blank(cell) for cell in cells) for cells in rows]
    naming = [at for at, cells in enumerate(rows) if names_text(cells, source)]
    for at in (at for at in naming if at < TITLE_ROWS):
        # Rows of data may hold the word "text" too, but then a row as wide stands above them.
        may_be_data = any(_is_number(cell) or is_prose(cell) for cell in rows[at])
        may_be_data = may_be_data or any(rows[other] != rows[at] for other in naming)
        if not (may_be_data and max(filled[:at], default=0) >= filled[at]):
            return at, _header_rows(rows[at:])
    is_wide = 2 * sum(count > 1 for count in filled) >= len(filled)
    at = next((at for at, count in enumerate(filled[:TITLE_ROWS]) if is_wide and count > 1), 0)
    if rows[at + 2 :] and _names_groups(rows[at], rows[at + 1]):
        at += 1
    is_header = (
        source.has_header or _header_rows(rows[at:]) > 1 or _is_header(rows[at], rows[at + 1 :])
    )
    if is_header is None:
        return at, 0 if source.text_column else None
    return at, _header_rows(rows[at:]) if is_header else 0


def _names_groups(cells: Sequence[Any], below: Sequence[Any]) -> bool:
    """Whether a row only has headings for groups of the titles below it."""
    is_data = any(_is_number(cell) or is_prose(cell) for cell in (*cells, *below))
    upper, lower = (any(is_text_title(as_text(c)) for c in row) for row in (cells, below))
    return lower and any(map(is_blank, cells)) and not (upper or is_data)


def _header_rows(rows: Rows) -> int:
    """Survey programs put the titles again under the header, in other words, and then codes."""
    plain = [[re.sub(r"[\W_]", "", _folded(cell)) for cell in cells] for cells in rows[:3]]
    count = 1
    for at, cells in enumerate(rows[1:3], 1):
        pairs = zip(plain[0], plain[at], rows[0], cells, strict=False)
        echoes = sum(a == b != "" and _has_space(y) > _has_space(x) for a, b, x, y in pairs)
        if (echoes and at == 1) or any(_SURVEY_TITLE.fullmatch(as_text(cell)) for cell in cells):
            count = at + 1
    return count


def _is_header(titles: Sequence[Any], body: Rows) -> bool | None:
    """Whether the first row holds titles, or None if it might as well be a short text."""
    if len(titles) > 1 and names_id(titles) and not any(map(names_id, body[:1])):
        return True
    pairs = zip(map(as_text, titles), zip_longest(*body), strict=False)
    columns = [(title, cells) for title, cells in pairs if title.strip()]
    if not columns or any(
        title in cells and cells.count(title) > body.count(titles) for title, cells in columns
    ):
        return False
    if any(is_text_title(title) or _OTHER_TITLE.fullmatch(title) for title, _ in columns):
        return True
    if any(map(_is_number, titles)):
        return False
    if any(_share(_is_number, cells) > 0.5 for _, cells in columns):
        return True
    for title, cells in columns:
        if title.endswith(("?", ":")) and _share(lambda c: as_text(c).endswith("?"), cells) < 0.2:
            return None
        if (is_prose(title) or title.endswith((".", "!"))) and holds_prose(cells):
            return False
    # Names such as `free_text` or `Q1` are no answers, unless the answers are written so too.
    are_names = all(re.fullmatch(r"[a-z]\w*|\w*[\d_]\w*", title.strip()) for title, _ in columns)
    has_capitals = (_share(lambda c: as_text(c)[0].isupper(), cells) > 0.5 for _, cells in columns)
    return True if are_names and any(has_capitals) else None


def text_candidates(columns: Mapping[str, Sequence[object]]) -> list[str]:
    """The columns that may hold the text: any named `text`, or else by their titles and cells."""
    if named := list(filter(is_text_name, columns)):
        return named
    return [
        name
        for name, cells in columns.items()
        if holds_prose(cells) or (is_text_title(name) and _holds_words(cells))
    ]


def choose_texts(
    columns: Mapping[str, Sequence[object]], chosen: Sequence[str], option: str, name: str
) -> list[str]:
    """The columns that are `chosen`, or else the only one that may hold the text, given samples.

    Raises InputError, which names the input and the `option`, if there is no such one.
    """
    worded = [title for title, cells in columns.items() if _holds_words(cells)]
    if chosen:
        titles = {_folded(title): title for title in columns}
        found = [each if each in columns else titles.get(_folded(each), "") for each in chosen]
        if all(found):
            return list(dict.fromkeys(found))
        problem, found = f"has no {chosen[found.index('')]!r}", []
    else:
        found = text_candidates(columns) or [title for title in worded if not names_id([title])]
        if len(found) == 1 or len(columns) == 1:
            return found or list(columns)
        problem = "does not show where its text is"
    if not columns:
        raise InputError(f"{name} has no field that could hold a text")
    names = ", ".join(repr(title[:60]) for title in (found or worded or list(columns))[:12])
    raise InputError(f"{name} {problem}; choose among {names} with {option}")
