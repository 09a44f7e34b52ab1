"""The part of a model that gives each tagged word its lemma.

The first of these to have an answer gives it: a user's corrections, the context, the treebank,
the dictionary, and a guess from the ending.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints

from ..core.batch import Batch
from ..core.columns import Column, pairs_of
from ..core.normalisation import normalise
from ..core.sentence import EMPTY
from ..morphology.morphology import Match, Morphology, edited
from ..morphology.transducer import UNLISTED
from ..storage.section import Fields, Section, component
from .context import (
    REACH,
    Choices,
    Word,
    choices_to_fields,
    features_in,
    features_of,
    read_choices,
)
from .guesser import Guesser
from .mapping import Mapping, Ranker
from .tables import Table, category_of, read_table, table_fields

TaggedWord = tuple[str, str | None, str]
"""A form, the name of its tag or None, and its lemma or EMPTY."""

_VERBATIM = re.compile(r"[#@]\w|\w+://|www\.|[\w.+-]+@\w")  # hashtags, mentions and addresses
_NO_WORDS: dict[str, str] = {}


class Tables(NamedTuple):
    """Maps by tag, and by category."""

    words: Table  # a category has only the forms that `pool_categories` would get wrong
    suffixes: Table
    casings: Table


def speaks_for_category(tag: str) -> bool:
    """What a misspelling stood for says nothing of the same form where it is meant."""
    return "Typo=Yes" not in tag


def pool_categories(words: Table) -> Table:
    """The words of each category: those of its tags, and over them its own."""
    pooled: Table = {}
    for tag in sorted(filter(speaks_for_category, words), reverse=True):
        pooled.setdefault(category_of(tag), {}).update(words[tag])
    return pooled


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
    keeps_spelling: bool = True  # of hashtags, addresses and ligatures, which format 1 did not

    def __reduce__(self) -> tuple[Any, ...]:
        parts = self.tables, self.mapping, self.choices, self.corrections, self.keeps_spelling
        return Lemmatiser, parts

    def column(self, batch: Batch, morphology: Morphology | None = None) -> Column:
        """The lemmas of a tagged batch, each found once for its form and tag."""
        tags = batch.columns["tag"]
        forms, numbers, of_word = pairs_of(batch.words, tags.rows)
        pairs = Column(batch.forms, forms).cells(), Column(tags.values, numbers).cells()
        lemmas = self.lemmatise(*pairs, morphology)
        doubtful = {tag for _, tag in self.choices}
        choices = {
            pair: choice
            for pair, (form, tag) in enumerate(zip(*pairs, strict=True) if doubtful else ())
            if tag in doubtful
            and (choice := self.choices.get((normalise(form).lower(), tag)))
            and lemmas[pair] in choice.lemmas
        }
        if choices:
            is_open = np.zeros(len(lemmas), np.bool_)
            is_open[list(choices)] = True
            places = np.flatnonzero(is_open[of_word]).astype(np.int32)
            # Words with the same neighbours share one decision.
            keys = np.column_stack((of_word[places], _neighbours(batch, of_word, places)))
            distinct, of_place = np.unique(keys, axis=0, return_inverse=True)
            plain = {n: (normalise(pairs[0][n]).lower(), pairs[1][n]) for n in np.unique(distinct)}
            of_word[places] = len(lemmas) + of_place.reshape(-1)
            for pair, before, *after in distinct.tolist():
                following = [plain[other] for other in after if other >= 0]
                features = features_of(plain[before][0] if before >= 0 else "", following)
                lemmas.append(choices[pair].lemma(features))
        return Column(lemmas, of_word)

    def lemmatise(
        self, forms: Sequence[str], tags: Sequence[str], morphology: Morphology | None = None
    ) -> list[str]:
        """The lemma of each form under its tag, with no context. It is never empty."""
        known = {tag: self._words.get(tag, _NO_WORDS) for tag in set(tags)}
        lemmas = [known[tag].get(form, "") for form, tag in zip(forms, tags, strict=True)]
        if self.corrections:
            lemmas = [
                self._corrected(form, tag) or lemma
                for form, tag, lemma in zip(forms, tags, lemmas, strict=True)
            ]
        missing = [place for place, lemma in enumerate(lemmas) if not lemma]
        found = self._unseen([forms[n] for n in missing], [tags[n] for n in missing], morphology)
        for place, lemma in zip(missing, found, strict=True):
            lemma = lemma or forms[place]
            if self.keeps_spelling and "œ" in forms[place]:
                lemma = lemma.replace("oe", "œ")
            lemmas[place] = lemma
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
                if lemma := self.corrections.get(name, _NO_WORDS).get(spelling):
                    return lemma
        return ""

    def _unseen(
        self, forms: list[str], tags: list[str], morphology: Morphology | None
    ) -> list[str]:
        """The lemmas of forms that the treebank does not have, so spelled, under these tags."""
        ranker = self._ranker(morphology) if morphology and forms else None
        found = ranker.morphology.matches(forms) if ranker else [[]] * len(forms)
        lemmas: list[str] = []
        guesses: dict[int, list[str]] = {}
        for form, tag, matches in zip(forms, tags, found, strict=True):
            key = normalise(form)
            if self.keeps_spelling and not key.isalpha() and _VERBATIM.match(key):
                lemmas.append(form)
                continue
            listed = ranker.lemmas(key, tag, matches) if ranker else []
            lemma = self._attested(key, tag, matches, listed)
            if not lemma and listed:
                lemma = listed[0]
            elif not lemma:
                guesses[len(lemmas)] = self._guesser(tag).candidates(key.lower())
            elif ranker and lemma == key.lower() != key and ranker.capitals(tag, key) == "keep":
                lemma = key
            lemmas.append(lemma)
        classes: dict[str, int] = {}
        if ranker:
            words = list({word for candidates in guesses.values() for word in candidates})
            classes = dict(zip(words, ranker.morphology.transducer.look_up(words).tolist()))  # noqa: B905
        for place, candidates in guesses.items():
            form, tag = forms[place], tags[place]
            key = normalise(form)
            best = self._best_guess(candidates, tag, ranker, classes)
            if ranker and found[place] and best != key.lower() and classes[best] == UNLISTED:
                # The tag is probably wrong, and a real word is better than an invented one.
                spelling, number = found[place][0]
                lemmas[place] = edited(spelling, ranker.morphology.members(number)[0][1])
            lemmas[place] = lemmas[place] or self._guesser(tag).spelled(form, key, best)
        return lemmas

    def _attested(self, key: str, tag: str, matches: list[Match], listed: list[str]) -> str:
        """The treebank's lemma for another spelling of the form, or another tag of its category.

        Another tag gives way if the dictionary has its lemma and a more fitting one.
        """
        own, pooled = self._words.get(tag, _NO_WORDS), self._pooled.get(category_of(tag), _NO_WORDS)
        others = [spelling for spelling, _ in matches] if listed else [key.capitalize()]
        for spelling in (key, key.lower(), *others):
            if spelling in own:
                return own[spelling]
            if spelling in pooled:
                return "" if pooled[spelling] in listed else pooled[spelling]
        return ""

    def _best_guess(
        self, candidates: list[str], tag: str, ranker: Ranker | None, classes: dict[str, int]
    ) -> str:
        """The first candidate that is known as a lemma of this kind of word, or else the first."""
        if len(candidates) > 1:
            attested = self._lemmas(category_of(tag))
            for word in candidates:
                number = classes.get(word, UNLISTED)
                edits = ranker.edits(tag, number) if ranker and number != UNLISTED else ()
                if word in attested or any(edit == (0, "") for edit, _ in edits):
                    return word
        return candidates[0]

    @cached_property
    def _pooled(self) -> Table:
        return pool_categories(self.tables.words)

    @cached_property
    def _words(self) -> Table:
        return self.tables.words | self._pooled

    @cached_property
    def _remembered(self) -> "_Remembered":
        return _Remembered({}, {}, [])

    def _lemmas(self, category: str) -> Counter[str]:
        """How many forms each lemma of a category has in the treebank."""
        lemmas = self._remembered.lemmas
        if category not in lemmas:
            lemmas[category] = Counter(self._pooled.get(category, _NO_WORDS).values())
        return lemmas[category]

    def _guesser(self, tag: str) -> Guesser:
        guessers = self._remembered.guessers
        if tag not in guessers:
            category, (_, suffixes, casings) = category_of(tag), self.tables
            own = suffixes.get(tag, suffixes.get(category, {}))
            guessers[tag] = Guesser(own, casings.get(category, {}))
        return guessers[tag]

    def _ranker(self, morphology: Morphology) -> Ranker:
        for ranker in self._remembered.rankers:
            if ranker.morphology is morphology:
                return ranker
        ranker = Ranker(self.mapping, morphology, lambda name, lemma: self._lemmas(name)[lemma])
        self._remembered.rankers[:] = [ranker]
        return ranker

    def to_fields(self) -> Fields:
        tables = self.tables._asdict() | {"corrections": self.corrections}
        fields: Fields = {name: table_fields(table) for name, table in tables.items()}
        fields["mapping"] = self.mapping.to_fields()
        fields["choices"] = choices_to_fields(self.choices)
        return component("suffixes", 2, fields | {"keeps_spelling": self.keeps_spelling})

    @classmethod
    def from_section(cls, section: Section) -> "Lemmatiser":
        section.kind(suffixes=2)
        tables = Tables(*(read_table(section.section(name)) for name in Tables._fields))
        if section.value("version", int) == 1:
            return cls(tables, keeps_spelling=False)
        return cls(
            tables,
            Mapping.from_section(section.section("mapping")),
            read_choices(section.sections("choices")),
            read_table(section.section("corrections")),
            section.value("keeps_spelling", bool),
        )


class _Remembered(NamedTuple):
    """What is worked out only when a tag or a dictionary first needs it."""

    guessers: dict[str, Guesser]
    lemmas: dict[str, Counter[str]]
    rankers: list[Ranker]


def _neighbours(batch: Batch, of_word: Ints, places: Ints) -> Ints:
    """For each place, `of_word` of the word before and of those after; -1 outside the sentence."""
    bounds = batch.word_bounds
    sentences = np.searchsorted(bounds, places, side="right")[:, None]
    around = places[:, None] + np.array([-1, *range(1, REACH + 1)])
    inside = (around >= bounds[sentences - 1]) & (around < bounds[sentences])
    return np.where(inside, of_word[around * inside], -1).astype(np.int32)
