"""The part of a model that gives each tagged word its lemma."""

import unicodedata
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import compress, count
from operator import not_
from typing import Any, NamedTuple

from tagchain.lemmas.tables import Table, read_table, table_fields
from tagchain.model.section import Fields, Section
from tagchain.normalisation import normalise

LONGEST_SUFFIX = 7
LONGEST_RIVAL = 5
CASINGS: dict[str, Callable[[str], str]] = {"keep": str, "lower": str.lower, "title": str.title}
_REMEMBERED_GUESSES = 1 << 14
_LONGEST_REMEMBERED = 40


class Tables(NamedTuple):
    """Keys are normalised. A category is the first part of a tag."""

    words: Table  # by category: the lemma of a form that has only one
    homographs: Table  # by tag and by category: the lemma of any other form
    suffixes: Table  # by tag and by category: what replaces a suffix
    rivals: Table  # by tag and by category: other replacements, separated by spaces
    casings: Table  # by category: the casing of the lemma, for each shape of form


def category_of(tag: str) -> str:
    return tag.partition("|")[0]


def shape_of(form: str) -> str:
    if form.islower():
        return "lower"
    return "upper" if form.isupper() else "title" if form[1:].islower() else "mixed"


class Lemmatiser:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._remembered = lru_cache(_REMEMBERED_GUESSES)(self._lemma)

    def __reduce__(self) -> tuple[Any, ...]:
        return Lemmatiser, (self._tables,)

    def lemmatise(self, forms: list[str], tags: list[str]) -> list[str]:
        """The lemma of each form under its tag."""
        words = {tag: self._tables.words.get(category_of(tag), {}) for tag in set(tags)}
        lemmas: list[Any] = list(map(dict.get, map(words.__getitem__, tags), forms))
        remembered = self._remembered
        for index in compress(count(), map(not_, lemmas)):
            form = forms[index]
            find = remembered if len(form) <= _LONGEST_REMEMBERED else self._lemma
            lemmas[index] = find(form, tags[index]) or form
        return lemmas

    def _lemma(self, form: str, tag: str) -> str:
        category, key = category_of(tag), normalise(form)
        if lemma := self._known(key, tag, category):
            return lemma
        lower = key.lower()
        casing = self._tables.casings.get(category, {}).get(shape_of(key), "keep")
        for variant in (lower, key.capitalize()):
            if variant != key and (lemma := self._known(variant, tag, category)):
                return lemma
        rewritten = self._rewrite(lower, tag if tag in self._tables.suffixes else category)
        own = unicodedata.normalize("NFC", form)
        return CASINGS.get(casing, str)(_transfer(lower, rewritten, own, key))

    def _known(self, key: str, tag: str, category: str) -> str | None:
        words, homographs = self._tables.words, self._tables.homographs
        return (
            words.get(category, {}).get(key)
            or homographs.get(tag, {}).get(key)
            or homographs.get(category, {}).get(key)
        )

    def _rewrite(self, word: str, tag: str) -> str:
        """By the longest suffix, unless that gives an unheard-of lemma and a rival does not."""
        suffixes, rivals = self._tables.suffixes.get(tag, {}), self._tables.rivals.get(tag, {})
        guess = word
        for cut in range(max(1, len(word) - LONGEST_SUFFIX), len(word) + 1):
            if word[cut:] in suffixes:
                guess = word[:cut] + suffixes[word[cut:]]
                break
        lemmas = self._lemmas.get(category_of(tag), ())
        if guess not in lemmas:
            for cut in range(max(2, len(word) - LONGEST_RIVAL), len(word) + 1):
                if word[cut:] in rivals:
                    for ending in rivals[word[cut:]].split(" "):
                        if word[:cut] + ending in lemmas:
                            return word[:cut] + ending
        return guess

    @cached_property
    def _lemmas(self) -> dict[str, set[str]]:
        return {category: set(words.values()) for category, words in self._tables.words.items()}

    def to_fields(self) -> Fields:
        return {name: table_fields(table) for name, table in self._tables._asdict().items()}

    @classmethod
    def from_section(cls, section: Section) -> "Lemmatiser":
        return cls(Tables(*(read_table(section.section(name)) for name in Tables._fields)))


def shared_length(form: str, lemma: str) -> int:
    length = min(len(form), len(lemma))
    while not form.startswith(lemma[:length]):
        length -= 1
    return length


def _transfer(word: str, lemma: str, *spellings: str) -> str:
    """Change the end of the first spelling that allows it as `word` changes into `lemma`."""
    stem = shared_length(word, lemma)
    for spelling in spellings:
        if spelling.lower().endswith(word[stem:]):
            return spelling[: len(spelling) - len(word) + stem] + lemma[stem:]
    return lemma
