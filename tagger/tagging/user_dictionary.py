"""A user's dictionary: these words take these tags and lemmas, with no retraining."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints

from ..core.batch import Batch
from ..core.columns import Column, pairs_of
from ..core.normalisation import composed, normalise
from ..core.sentence import EMPTY
from ..core.tag_columns import tag_name
from ..core.tagset import OPEN, UPOS_TAGS, Tag, Tagset
from ..errors import InputError
from ..files import PathLike
from ..morphology.word_list import read_word_list
from .matching import Choice, Entry, tags_named


class _Row(NamedTuple):
    place: str  # for messages
    word: str
    cells: Sequence[str]  # the tags
    lemma: str | None  # None if no header says where it is, so that a cell may be it
    is_spaced: bool = False  # whether spaces part its cells


@dataclass(frozen=True, eq=False)
class UserDictionary:
    """The tags that words may take, and their lemmas. Its keys are normalised words."""

    entries: dict[str, Entry]
    lemmas: dict[str, list[tuple[Choice, str]]] = field(default_factory=dict)

    def entries_of(self, batch: Batch) -> tuple[list[Entry], Ints]:
        """The entries that a batch needs, and the number of the entry of each token."""
        keys, of_token = self._keys(batch.forms, batch.tokens, batch.first_token)
        return [self.entries.get(key, ()) for key in keys], of_token

    def with_lemmas(self, columns: dict[str, Column], batch: Batch) -> dict[str, Column]:
        """The columns of a tagged batch, with the dictionary's lemmas written over the model's."""
        if not self.lemmas:
            return columns
        keys, of_word = self._keys(batch.forms, batch.words, batch.word_bounds)
        places = np.flatnonzero(np.array([key in self.lemmas for key in keys], np.bool_)[of_word])
        words, tags, of_place = pairs_of(of_word[places], columns["tag"].rows[places])
        own = [
            next((lemma for choice, lemma in self.lemmas[keys[word]] if tag in choice), "")
            for word, tag in zip(words.tolist(), tags.tolist(), strict=True)
        ]
        is_given = np.array(list(map(bool, own)), np.bool_)[of_place]
        values, rows = columns.get("lemma", Column([""], np.zeros(len(of_word), np.int32)))
        rows = rows.copy()
        rows[places[is_given]] = len(values) + of_place[is_given]
        return columns | {"lemma": Column([*values, *(lemma or EMPTY for lemma in own)], rows)}

    def _keys(self, forms: list[str], words: Ints, bounds: Ints) -> tuple[list[str], Ints]:
        """Keys to look up, and that of each word. A first word is also tried in lower case."""
        plain = list(map(normalise, forms))
        opening = [key if key in self.entries else key[:1].lower() + key[1:] for key in plain]
        is_word = np.array([any(map(str.isalnum, form)) for form in plain], np.bool_)
        places = np.append(np.flatnonzero(is_word[words]), len(words))
        firsts = places[np.searchsorted(places, bounds[:-1])]
        of_word = words.copy()
        of_word[firsts[firsts < bounds[1:]]] += len(plain)
        return plain + opening, of_word


def read_dictionary(
    source: PathLike | Mapping[str, str | Iterable[str]], tagset: Tagset
) -> UserDictionary:
    """Read a UTF-8 table or a mapping that gives each word its tags, and perhaps a lemma.

    The rows of one word add up. Raises InputError, with the line, for a tag that the model lacks.
    """
    if isinstance(source, Mapping):
        rows: Iterable[_Row] = (
            _Row(f"the dictionary's word {word!r}", word, _listed(cells), None)
            for word, cells in source.items()
        )
    elif isinstance(source, str | os.PathLike):
        rows = _rows(source, tagset)
    else:
        raise InputError(f"a dictionary is a file or a mapping, not {type(source).__name__}")
    named = cache(partial(tags_named, tagset=tagset))
    dictionary = UserDictionary({})
    for row in rows:
        try:
            choices, lemma = _understood(row, named, tagset)
        except InputError as error:
            raise InputError(f"{row.place}: {error}") from None
        word = normalise(" ".join(row.word.split()))
        dictionary.entries[word] = tuple(dict.fromkeys(dictionary.entries.get(word, ()) + choices))
        if lemma not in ("", EMPTY):
            dictionary.lemmas.setdefault(word, []).extend((choice, lemma) for choice in choices)
    return dictionary


def _listed(cells: str | Iterable[str]) -> list[str]:
    return [cells] if isinstance(cells, str) else list(cells)


def _understood(row: _Row, named: Callable[[str], Choice], tagset: Tagset) -> tuple[Entry, str]:
    """The tags and the lemma of a row. A cell may hold several tags, with spaces between."""
    cells, lemma = list(filter(None, row.cells)), row.lemma
    choices: list[Choice] = []
    for cell in cells:
        try:
            choices += [
                named(name) for name in ([cell] if cell in tagset.numbers else cell.split())
            ]
        except InputError:
            if lemma is not None or not _may_be_lemma(cell, row, tagset):
                raise
            if row.is_spaced and not (choices or _are_akin(cell, row.word)):
                raise InputError(
                    f"{cell!r} may be a lemma or the rest of the word; put tabs between the cells"
                ) from None
            lemma = cell
    if lemma and len(cells) == 1 and not choices:
        choices = [tuple(range(len(tagset)))]
    if not (row.word.strip() and choices):
        raise InputError("an entry is a word and its tags, and perhaps a lemma, with tabs between")
    return tuple(choices), composed(" ".join((lemma or "").split()))


def _may_be_lemma(cell: str, row: _Row, tagset: Tagset) -> bool:
    """A misspelled tag must not pass for a lemma. A cell alone must also resemble its word."""
    is_like_tag = "=" in cell or "|" in cell or cell.isupper() or cell.upper() in UPOS_TAGS
    if len(list(filter(None, row.cells))) == 1:
        return _are_akin(cell, row.word) and not is_like_tag
    if cell == EMPTY or _are_akin(cell, row.word):
        return True
    return not (is_like_tag or any(name.islower() for name in tagset.names))


def _are_akin(lemma: str, word: str) -> bool:
    return lemma[:2].lower() == word[:2].lower()


def _rows(path: PathLike, tagset: Tagset) -> Iterator[_Row]:
    table = read_word_list(path)
    for line, cells in zip(table.lines, table.rows, strict=True):
        place = f"{table.name}, line {line}"
        if not table.roles:
            word, *rest = cells if len(cells) > 1 else cells[0].split()
            yield _Row(place, word, rest, None, table.is_spaced or len(cells) == 1)
            continue
        pairs = list(zip_longest(table.roles, cells))
        given = {role: cell for role, cell in pairs if cell}
        # Cells past the end of the header are further tags.
        tags = [cell for role, cell in pairs if role in ("tag", None) and cell]
        parts = [given.get(name, EMPTY) for name in Tag._fields if name in tagset.columns]
        if name := tag_name(parts if "upos" in given else [*tags[:1], *parts]):
            tags[: "upos" not in given] = [name]
        lemma = given.get("lemma", "")
        yield _Row(place, given.get("form", ""), tags or [OPEN] * bool(lemma), lemma)
