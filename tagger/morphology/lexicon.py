"""Read a lexicon of forms, categories and lemmas, whatever the order of its columns.

read_lexicon   reads Lefff, UniMorph, a TreeTagger lexicon, or any table with a form on each row
Lexicon        its entries
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import repeat, zip_longest
from typing import NamedTuple

from ..core.sentence import EMPTY
from ..core.tagset import OPEN, UPOS_TAGS, Tag
from ..corpus.tables.dialect import TREETAGGER_NO_LEMMA
from ..errors import InputError
from ..files import PathLike
from .morphology import LONGEST_FORM, Category
from .word_list import WordList, read_word_list

_Cells = Sequence[str]
_FEATURE = r"[A-Z][\w\[\]]*=[\w,]+"
_FEATS = re.compile(rf"_?|(?:{_FEATURE}\|)*(?:{_FEATURE}|\*)")
_NUMBER = re.compile(r"[-+]?[\d.,]*(?:[eE][-+]?\d+)?")
_COARSE = re.compile(r".[^;:|]*")
_NO_LEMMA = TREETAGGER_NO_LEMMA | {"", EMPTY, "-"}
_SAMPLE_ROWS = 2000
_LEAST_LEMMA_SHARE = 0.3
_FEW_CODES, _MOST_CODES = 30, 1000


class Lexicon(NamedTuple):
    """Entries in the order of their file. A lemma is empty where none is given."""

    forms: Sequence[str]
    categories: Sequence[Category]
    lemmas: Sequence[str]

    @classmethod
    def of(cls, entries: Iterable[tuple[str, Category, str]]) -> "Lexicon":
        """From triples of form, category and lemma, of which there is at least one."""
        return cls(*zip(*entries, strict=True))


def read_lexicon(path: PathLike) -> Lexicon:
    """Read a UTF-8 table, which may be gzipped. A header names its columns, or else content does.

    Raises InputError, with the line, for a file that is no lexicon.
    """
    table = read_word_list(path)
    if not table.rows:
        raise InputError(f"{table.name} holds no lexicon entry")
    if not table.roles:
        table = _one_entry_a_row(table)
    columns: list[_Cells] = list(zip_longest(*table.rows, fillvalue=""))
    columns += [[""] * len(table.rows)] * (max(2, len(table.roles)) - len(columns))
    roles = table.roles or _roles_by_content(columns, table.name)
    named = dict(reversed(list(zip(roles, columns, strict=False))))
    forms, lemmas = named["form"], named.get("lemma", [""] * len(table.rows))
    takes_codes = "feats" not in table.roles  # or a remark would pass for an XPOS
    others = [
        cells
        for role, cells in zip_longest(roles, columns)
        if role not in ("form", "lemma") and (role or (takes_codes and _holds_codes(cells)))
    ]
    if not (others or "lemma" in named):
        others = columns[1:2]
    _check(table, forms, others[0] if others else lemmas)
    pairs = zip(forms, lemmas, strict=True)
    lemmas = ["" if lemma in _NO_LEMMA and lemma != form else lemma for form, lemma in pairs]
    return Lexicon(forms, _categories(others or [(EMPTY,) * len(forms)]), lemmas)


def _check(table: WordList, forms: _Cells, categories: _Cells) -> None:
    for line, form, category in zip(table.lines, forms, categories, strict=True):
        if not (form and category):
            problem = "a lexicon line needs a form, a tab and a category"
            raise InputError.at(table.name, line, problem)
        if len(form) > LONGEST_FORM:
            problem = f"the form is longer than the limit of {LONGEST_FORM} characters"
            raise InputError.at(table.name, line, problem)


def _one_entry_a_row(table: WordList) -> WordList:
    """TreeTagger follows a form with several pairs of tag and lemma, split by any white space."""
    sample = [(row[0], " ".join(row[1:]).split()) for row in _sample(table.rows)]
    paired = [(form, rest) for form, rest in sample if rest and len(rest) % 2 == 0]
    if len(paired) < 0.98 * len(sample) or all(len(row) == 3 for row in table.rows):
        return table
    tags = {tag for _, rest in paired for tag in rest[::2]}
    firsts = [(form, rest[1]) for form, rest in paired]
    later = [(form, lemma) for form, rest in paired for lemma in rest[3::2]]
    if not all(_are_lemmas(pairs, tags) for pairs in (firsts, later) if pairs):
        return table
    lines: list[int] = []
    rows: list[tuple[str, ...]] = []
    for line, (form, *cells) in zip(table.lines, table.rows, strict=True):
        rest = " ".join(cells).split()
        if not rest or len(rest) % 2:
            problem = "a TreeTagger lexicon line needs a form, and then a lemma after each tag"
            raise InputError.at(table.name, line, problem)
        lines += [line] * (len(rest) // 2)
        rows += zip(repeat(form), rest[::2], rest[1::2])
    return WordList(table.name, ["form", "tag", "lemma"], lines, rows)


def _are_lemmas(pairs: list[tuple[str, str]], tags: set[str]) -> bool:
    given = [(form, lemma) for form, lemma in pairs if lemma != "-"]
    return not given or _kinship(p for p in given if p[1] not in tags) >= _LEAST_LEMMA_SHARE


def _sample(rows: Sequence[_Cells]) -> Sequence[_Cells]:
    return rows[:: len(rows) // _SAMPLE_ROWS + 1]


def _kinship(pairs: Iterable[tuple[str, str]]) -> float:
    """The share of the distinct second words that look like the first word of their pair."""
    firsts = {second: first for first, second in pairs if second not in _NO_LEMMA}
    akin = (
        first == second
        or (first[:1] == second[0] and len({*first} & {*second}) > 1)
        or (len(second) > 2 and second[:3] in first)
        for second, first in firsts.items()
    )
    return sum(akin) / max(len(firsts), 1)


def _roles_by_content(columns: list[_Cells], name: str) -> list[str]:
    """The first column holds words. So does any that resembles it, and one of the two is lemmas."""
    step = len(columns[0]) // _SAMPLE_ROWS + 1
    first, *rest = (cells[::step] for cells in columns)
    shares = [_kinship(zip(first, cells, strict=True)) for cells in rest]
    roles = ["form"] + [""] * len(rest)
    if max(shares) >= _LEAST_LEMMA_SHARE:
        other = 1 + shares.index(max(shares))
        firsts, others = len(set(columns[0])), len(set(columns[other]))
        is_unimorph = other == 1 and len(rest) > 1 and any(";" in cell for cell in rest[1])
        lemma_first = firsts <= others if is_unimorph else 1.3 * firsts + _FEW_CODES < others
        # A longer word may be the form of `walk`, or the lemma of `parle`.
        longer = [len(b) > len(a) for a, b in zip(first, rest[0], strict=True) if a != b]
        is_unclear = other == 1 and firsts <= others and sum(longer) > 0.7 * len(longer)
        if is_unclear and len(rest) > 1 and not (lemma_first or is_unimorph):
            raise InputError(
                f"{name} does not show whether its forms or its lemmas come first; give it a "
                "header, such as form, lemma, tag or lemma, form, tag"
            )
        roles[0], roles[other] = ("lemma", "form") if lemma_first else ("form", "lemma")
    free = [n for n, role in enumerate(roles) if not role and not _are(_NUMBER, rest[n - 1])]
    for number in free:
        if number == free[0] or _are(_FEATS, rest[number - 1]):
            roles[number] = "tag"
    return roles


def _are(pattern: re.Pattern[str], cells: Iterable[str]) -> bool:
    return all(map(pattern.fullmatch, cells))


def _holds_codes(cells: _Cells) -> bool:
    """Few values refine the category. Frequencies, glosses and pronunciations are left aside."""
    values = set(cells)
    most = min(_MOST_CODES, max(_FEW_CODES, len(cells) // 10))
    return len(values) <= most and not _are(_NUMBER, values)


def _categories(columns: Sequence[_Cells]) -> list[Category]:
    rows = list(zip(*columns, strict=True))
    distinct = list(set(rows))
    tag_of = _tag_reader([set(cells) for cells in zip(*distinct, strict=True)])

    @cache
    def category(row: tuple[str, ...]) -> Category:
        if tag_of:
            return Category.of_tag(tag_of(row))
        coarse = _COARSE.match(row[0])
        return Category(coarse[0] if coarse else row[0], " ".join(filter(None, row)))

    return list(map(category, rows))


def _tag_reader(values: list[set[str]]) -> Callable[[tuple[str, ...]], Tag] | None:
    """How a row gives its tag, if the columns with these values hold UPOS and FEATS."""
    universal = [n for n, cells in enumerate(values) if cells <= UPOS_TAGS]
    with_features = [n for n, cells in enumerate(values) if any("=" in cell for cell in cells)]
    if not with_features:
        return None
    feats = with_features[0]
    if all(cell.partition("|")[0] in UPOS_TAGS for cell in values[feats]):
        return lambda row: _in_order(Tag.parse(row[feats]))
    if not (universal and _are(_FEATS, values[feats])):
        return None
    upos = universal[0]
    xpos = [n for n in range(len(values)) if n not in (upos, feats)][:1]
    return lambda row: _in_order(
        Tag(row[upos], (xpos and row[xpos[0]]) or EMPTY, row[feats] or EMPTY)
    )


def _in_order(tag: Tag) -> Tag:
    """The tag with its features sorted as treebanks sort them."""
    features = sorted(tag.feats.split("|"), key=lambda feature: (feature == OPEN, feature.lower()))
    return tag._replace(feats="|".join(features))
