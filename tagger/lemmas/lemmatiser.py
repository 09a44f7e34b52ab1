"""The part of a model that gives each tagged word its lemma.

The first of these to have an answer gives it: a user's corrections, the context, the treebank,
the dictionary, and a guess from the ending.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import compress, count, repeat
from typing import Any, cast

import numpy as np

from ..core.batch import Batch
from ..core.columns import Column, pairs_of
from ..core.normalisation import normalise
from ..core.sentence import EMPTY
from ..core.vocabulary import Vocabulary
from ..morphology.morphology import Morphology
from ..storage.section import Fields, Section, component
from .context import (
    REACH,
    Choice,
    Choices,
    Word,
    choices_to_fields,
    features_in,
    features_of,
    read_choices,
)
from .finder import Finder, Tables, speaks_for_category
from .mapping import Mapping
from .tables import Table, category_of, read_table, table_fields

TaggedWord = tuple[str, str | None, str]
"""A form, the name of its tag or None, and its lemma or EMPTY."""


def plain_sentences(sentences: Iterable[Sequence[TaggedWord]]) -> list[list[Word]]:
    """The sentences that have a lemma, with normalised forms. A word with no tag has no lemma."""
    plain: dict[TaggedWord, Word] = {}

    def cleaned(word: TaggedWord) -> Word:
        form, tag, lemma = word
        lemma = " ".join(lemma.split()) if tag and "\t" not in form else ""
        if not any(map(str.isalnum, lemma)):
            lemma = normalise(lemma)  # or `...` might get the lemma `…`
        plain[word] = normalise(form), tag or "", "" if lemma == EMPTY else lemma
        return plain[word]

    rows = ([plain.get(word) or cleaned(word) for word in sentence] for sentence in sentences)
    return [row for row in rows if any(lemma for _, _, lemma in row)]


@dataclass(frozen=True, eq=False)
class Lemmatiser:
    tables: Tables
    mapping: Mapping = field(default_factory=Mapping.empty)
    choices: Choices = field(default_factory=dict)
    corrections: Table = field(default_factory=dict)
    _finders: list[Finder] = field(default_factory=list, init=False, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Lemmatiser, (self.tables, self.mapping, self.choices, self.corrections)

    def column(self, batch: Batch, morphology: Morphology, vocabulary: Vocabulary) -> Column:
        """Return the lemmas of a tagged batch. `vocabulary` keeps those of each form and tag."""
        tags = batch.columns["tag"]
        forms, numbers, of_word = pairs_of(batch.words, tags.rows)
        found = vocabulary.values(
            self._lemmas_or_choices, batch.forms, forms, numbers, tags.values, morphology
        )
        doubtful = compress(count(), map(isinstance, found, repeat(Choice)))
        choices = {pair: cast(Choice, found[pair]) for pair in doubtful}
        lemmas = cast(list[str], found)
        if choices:
            is_open = np.zeros(len(lemmas), np.bool_)
            is_open[list(choices)] = True
            places = np.flatnonzero(is_open[of_word])
            bounds = batch.word_bounds
            ends = np.searchsorted(bounds, places, side="right")
            around = places[:, None] + np.array([-1, 0, *range(1, REACH + 1)])
            inside = (around >= bounds[ends - 1, None]) & (around < bounds[ends, None])
            windows = np.where(inside, of_word[around * inside], -1).tolist()

            @cache
            def plain(pair: int) -> tuple[str, str]:
                return normalise(batch.forms[forms[pair]]).lower(), tags.values[numbers[pair]]

            of_word[places] = len(lemmas) + np.arange(len(places))
            for before, pair, *after in windows:
                following = [plain(other) for other in after if other >= 0]
                features = features_of(plain(before)[0] if before >= 0 else "", following)
                lemmas.append(choices[pair].lemma(features))
            for pair, choice in choices.items():
                lemmas[pair] = choice.lemmas[0]
        return Column(lemmas, of_word)

    def _lemmas_or_choices(
        self, forms: list[str], numbers: list[int], names: Sequence[str], morphology: Morphology
    ) -> list[str | Choice]:
        """For each form and tag, its lemma, or the choice that its context must make."""
        tags = list(map(names.__getitem__, numbers))
        found: list[str | Choice] = [*self.lemmatise(forms, tags, morphology)]
        for place in compress(count(), map(self._doubtful_tags.__contains__, tags)):
            choice = self.choices.get((normalise(forms[place]).lower(), tags[place]))
            if choice and found[place] in choice.lemmas:
                found[place] = choice
        return found

    @cached_property
    def _doubtful_tags(self) -> set[str]:
        return {tag for _, tag in self.choices}

    def lemmatise(
        self, forms: Sequence[str], tags: Sequence[str], morphology: Morphology | None = None
    ) -> list[str]:
        """The lemma of each form under its tag, with no context. It is never empty."""
        finder = self._finder(morphology or None)
        lemmas = finder.lemmas(forms, tags)
        if self.corrections:
            words = zip(forms, tags, lemmas, strict=True)
            return [self._corrected(form, tag) or lemma for form, tag, lemma in words]
        return lemmas

    def with_examples(
        self, sentences: Iterable[Sequence[TaggedWord]], morphology: Morphology | None = None
    ) -> "Lemmatiser":
        """A lemmatiser that gives the lemmas of these sentences wherever it gave others.

        A correction holds for the form under any tag of the same category. Where context
        chooses between lemmas, it holds only between the same two words.
        """
        choices = dict(self.choices)
        tallies: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for sentence in plain_sentences(sentences):
            for place, (form, tag, lemma) in enumerate(sentence):
                choice = choices.get((form.lower(), tag))
                if choice and lemma in choice.lemmas:
                    if choice.lemma(features := features_in(sentence, place)) != lemma:
                        choices[form.lower(), tag] = choice.corrected(features, lemma)
                elif lemma:
                    tallies[form, tag][lemma] += 1
        wanted = {pair: tally.most_common(1)[0][0] for pair, tally in tallies.items()}
        given = self.lemmatise([form for form, _ in wanted], [tag for _, tag in wanted], morphology)
        corrections = {tag: dict(entries) for tag, entries in self.corrections.items()}
        changed = set()
        for ((form, tag), lemma), old in zip(wanted.items(), given, strict=True):
            if lemma != old:
                changed.add(form.lower())
                if speaks_for_category(tag):
                    corrections.setdefault(category_of(tag), {})[form] = lemma
        for (form, tag), lemma in wanted.items():
            if form.lower() in changed:
                corrections.setdefault(tag, {})[form] = lemma
        return replace(self, choices=choices, corrections=corrections)

    def _corrected(self, form: str, tag: str) -> str:
        key = normalise(form)
        for spelling in (key, key.lower()):
            for name in (tag, category_of(tag)):
                if lemma := self.corrections.get(name, {}).get(spelling):
                    return lemma
        return ""

    def _finder(self, morphology: Morphology | None) -> Finder:
        """The finder for a dictionary. The latest is kept, with all that it has worked out."""
        for finder in self._finders:
            if finder.morphology is morphology:
                return finder
        finder = Finder(self.tables, self.mapping, morphology)
        self._finders[:] = [finder]
        return finder

    def to_fields(self) -> Fields:
        tables = self.tables._asdict() | {"corrections": self.corrections}
        fields: Fields = {name: table_fields(table) for name, table in tables.items()}
        fields["mapping"] = self.mapping.to_fields()
        fields["choices"] = choices_to_fields(self.choices)
        return component("suffixes", 2, fields)

    @classmethod
    def from_section(cls, section: Section) -> "Lemmatiser":
        section.kind(suffixes=2)
        tables = Tables(*(read_table(section.section(name)) for name in Tables._fields))
        if section.value("version", int) == 1:
            return cls(tables)
        return cls(
            tables,
            Mapping.from_section(section.section("mapping")),
            read_choices(section.sections("choices")),
            read_table(section.section("corrections")),
        )
