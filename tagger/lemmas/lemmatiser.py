"""The part of a model that gives each tagged word its lemma."""

from functools import lru_cache
from typing import Any, NamedTuple

from ..core.batch import Batch
from ..core.columns import Column, pairs_of
from ..storage.section import Fields, Section, component
from .guesser import Guesser
from .tables import Table, read_table, table_fields

_REMEMBERED_GUESSES = 1 << 14
_LONGEST_REMEMBERED = 40


class Tables(NamedTuple):
    """Maps by tag. A category, the first part of a tag, stands in for tags that lack an entry."""

    words: Table  # a category has only the forms that `pool_categories` would get wrong
    suffixes: Table
    casings: Table


def category_of(tag: str) -> str:
    return tag.partition("|")[0]


def speaks_for_category(tag: str) -> bool:
    """What a misspelling stood for says nothing of the same form where it is meant."""
    return "Typo=Yes" not in tag


def pool_categories(words: Table) -> Table:
    """The words of each category: those of its tags, and over them its own."""
    pooled: Table = {}
    for tag in sorted(filter(speaks_for_category, words), reverse=True):
        pooled.setdefault(category_of(tag), {}).update(words[tag])
    return pooled


class Lemmatiser:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        pooled = pool_categories(tables.words)
        self._words = tables.words | pooled
        self._lemmas = {category: set(words.values()) for category, words in pooled.items()}
        self._guessers = {tag: self._guesser(tag) for tag in self._words}
        self._remembered = lru_cache(_REMEMBERED_GUESSES)(self._guess)

    def __reduce__(self) -> tuple[Any, ...]:
        return Lemmatiser, (self._tables,)

    def column(self, batch: Batch) -> Column:
        """The lemmas of a tagged batch, each found once for its form and tag."""
        tags = batch.columns["tag"]
        forms, numbers, of_word = pairs_of(batch.words, tags.rows)
        cells = Column(batch.forms, forms).cells(), Column(tags.values, numbers).cells()
        return Column(self.lemmatise(*cells), of_word)

    def lemmatise(self, forms: list[str], tags: list[str]) -> list[str]:
        """The lemma of each form under its tag."""
        words = {tag: self._words.get(tag, {}) for tag in set(tags)}
        remembered, guess = self._remembered, self._guess
        return [
            words[tag].get(form)
            or (remembered if len(form) <= _LONGEST_REMEMBERED else guess)(form, tag)
            for form, tag in zip(forms, tags, strict=True)
        ]

    def _guess(self, form: str, tag: str) -> str:
        return (self._guessers.get(tag) or self._guesser(tag)).lemma(form) or form

    def _guesser(self, tag: str) -> Guesser:
        category, suffixes = category_of(tag), self._tables.suffixes
        return Guesser(
            self._words.get(tag, {}),
            self._words.get(category, {}),
            self._lemmas.get(category, ()),
            suffixes.get(tag, suffixes.get(category, {})),
            self._tables.casings.get(category, {}),
        )

    def to_fields(self) -> Fields:
        return component(
            "suffixes",
            1,
            {name: table_fields(table) for name, table in self._tables._asdict().items()},
        )

    @classmethod
    def from_section(cls, section: Section) -> "Lemmatiser":
        section.kind(suffixes=1)
        return cls(Tables(*(read_table(section.section(name)) for name in Tables._fields)))
