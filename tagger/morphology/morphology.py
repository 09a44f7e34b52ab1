"""The morphological dictionary of a model: from a form to its categories and lemmas.

Morphology.of            compiles lexicons
Morphology.classes_of    the ambiguity class of each form, by one spelling
Morphology.matches       every listed spelling that each form may stand for
Morphology.readings_of   the categories of each form, over all those spellings
Morphology.analyses      the categories and lemmas of one form
"""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints, offsets_of

from ..core.normalisation import composed, normalise, normalised
from ..core.tagset import UPOS_TAGS, Tag
from ..storage.section import Fields, Section, component
from .transducer import UNLISTED, Transducer

LONGEST_FORM = 200

Edit = tuple[int, str]
"""From a form to its lemma: how many letters to cut from the end, and what to add."""
NO_LEMMA: Edit = (LONGEST_FORM + 1, "")
Match = tuple[str, int]
"""A listed spelling, and its class."""

_MOST_SPELLINGS = 16


class Category(NamedTuple):
    """What an entry says of a form, apart from its lemma."""

    coarse: str
    fine: str  # with all that the lexicon says of the morphology
    tag: Tag | None = None  # only from a lexicon in UPOS and FEATS; it may be partial

    @classmethod
    def of_tag(cls, tag: Tag) -> "Category":
        return cls(tag.upos, tag.name, tag)


class Analysis(NamedTuple):
    form: str  # as it is listed
    category: Category
    lemma: str  # empty if the lexicon gives none


class Readings(NamedTuple):
    """Sets of categories, as their sorted numbers, and the set of each form. Set 0 is empty."""

    sets: list[tuple[int, ...]]
    of_form: Ints


def shared_length(form: str, lemma: str) -> int:
    """The length of their common start."""
    length = min(len(form), len(lemma))
    while not form.startswith(lemma[:length]):
        length -= 1
    return length


def edit_between(form: str, lemma: str) -> Edit:
    if not lemma:
        return NO_LEMMA
    shared = shared_length(form, lemma)
    return len(form) - shared, lemma[shared:]


def edited(form: str, edit: Edit) -> str:
    return form[: max(len(form) - edit[0], 0)] + edit[1]


@dataclass(frozen=True, eq=False)
class Morphology:
    """Forms with the same categories and lemma edits share a numbered ambiguity class.

    A class lists its analyses in the order of the lexicons. Forms are normalised, both when they
    are compiled and when they are looked up, so that `œ` finds `oe` and `’` finds `'`.
    """

    transducer: Transducer
    size: int  # the number of forms
    categories: list[Category]
    edits: list[Edit]
    first_analysis: Ints  # for each class, and then the number of analyses
    category: Ints  # of each analysis
    edit: Ints
    _arcs: dict[int, dict[str, int]] = field(default_factory=dict, repr=False)

    @classmethod
    def of(
        cls, lexicons: Iterable[tuple[Sequence[str], Sequence[Category], Sequence[str]]]
    ) -> "Morphology":
        """Compile lexicons, each of forms, categories and lemmas, into one dictionary."""
        analyses: dict[tuple[Category, Edit], int] = {}
        of_form: dict[str, tuple[int, ...]] = {}
        for lexicon in lexicons:
            last = None
            for written, category, lemma in zip(*lexicon, strict=True):
                if (written, lemma) != last:
                    form, last = normalise(written), (written, lemma)
                    edit = edit_between(form, composed(lemma))
                number = analyses.setdefault((category, edit), len(analyses))
                if number not in (known := of_form.get(form, ())):
                    of_form[form] = (*known, number)
        classes: dict[tuple[int, ...], int] = {}
        numbers = {form: classes.setdefault(found, len(classes)) for form, found in of_form.items()}
        categories: dict[Category, int] = {}
        edits: dict[Edit, int] = {}
        pairs = [
            (categories.setdefault(category, len(categories)), edits.setdefault(edit, len(edits)))
            for category, edit in analyses
        ]
        members = np.array([number for found in classes for number in found], np.int32)
        category_of, edit_of = np.array(pairs, np.int32).reshape(-1, 2)[members].T.copy()
        bounds = offsets_of(list(map(len, classes)))
        transducer = Transducer.of(numbers)
        return cls(transducer, len(numbers), [*categories], [*edits], bounds, category_of, edit_of)

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[Analysis]:
        """Every entry, sorted by form."""
        for form, number in self.transducer:
            for category, edit in self.classes[number]:
                yield Analysis(form, self.categories[category], edited(form, edit))

    @cached_property
    def classes(self) -> list[list[tuple[int, Edit]]]:
        """For each class, the number of the category and the edit of each of its analyses."""
        edits = map(self.edits.__getitem__, self.edit.tolist())
        pairs = list(zip(self.category.tolist(), edits, strict=True))
        return [pairs[start:end] for start, end in pairwise(self.first_analysis.tolist())]

    def members(self, number: int) -> list[tuple[int, Edit]]:
        """One item of `classes`, without the cost of making them all."""
        span = slice(self.first_analysis[number], self.first_analysis[number + 1])
        edits = map(self.edits.__getitem__, self.edit[span].tolist())
        return list(zip(self.category[span].tolist(), edits, strict=True))

    def categories_of(self, number: int) -> tuple[int, ...]:
        """The sorted numbers of the categories of a class. UNLISTED has none."""
        if number == UNLISTED:
            return ()
        span = slice(self.first_analysis[number], self.first_analysis[number + 1])
        return tuple(sorted(set(self.category[span].tolist())))

    def classes_of(
        self, forms: Sequence[str], spelling: Literal["exact", "lower", "nearest"] = "nearest"
    ) -> Ints:
        """The class of each form, or UNLISTED.

        It is that of the form as it is spelled, that of its lower case, or that of the first of
        its `matches`.
        """
        if spelling == "nearest":
            firsts = [found[0][1] if found else UNLISTED for found in self.matches(forms)]
            return np.array(firsts, np.int32)
        keys = normalised(forms)
        return self.transducer.look_up(
            [key.lower() for key in keys] if spelling == "lower" else keys
        )

    def matches(self, forms: Sequence[str]) -> list[list[Match]]:
        """For each form, the listed spellings that it may stand for.

        A capital stands for either case of its letter, with any accent if it has none: `ELEVE`
        finds `élève` and `élevé`. The exact spelling comes first, and then the lower-case one.
        """
        return self.matches_of_keys(normalised(forms))

    def matches_of_keys(self, keys: Sequence[str]) -> list[list[Match]]:
        """As `matches`, for forms that are already normalised."""
        exact = zip(keys, self.transducer.look_up(keys).tolist(), strict=True)
        found = [[] if match[1] == UNLISTED else [match] for match in exact]
        others = [
            (place, spelling)
            for place, key in enumerate(keys)
            if not key.islower() and len(key) <= LONGEST_FORM
            for spelling in self._other_spellings(key)
        ]
        numbers = self.transducer.look_up([spelling for _, spelling in others]).tolist()
        for (place, spelling), number in zip(others, numbers, strict=True):
            if number != UNLISTED:
                found[place].append((spelling, number))
        return found

    def readings_of(self, forms: Sequence[str]) -> Readings:
        """All the categories that each form has under any of its `matches`."""
        groups: dict[tuple[int, ...], int] = {}
        of_form = [
            groups.setdefault(tuple([number for _, number in found]), len(groups))
            for found in self.matches(forms)
        ]
        sets: dict[tuple[int, ...], int] = {(): 0}
        unions = ({c for number in group for c in self.categories_of(number)} for group in groups)
        of_group = [sets.setdefault(tuple(sorted(union)), len(sets)) for union in unions]
        return Readings(list(sets), np.array(of_group, np.int32)[of_form])

    def may_lack_accents(self, form: str) -> bool:
        """A quick test that `matches` might find more than the form and its lower case."""
        return form.isupper() or form[:1] in self._capitals_of_accented_initials

    @cached_property
    def _capitals_of_accented_initials(self) -> set[str]:
        initials = self._arcs_of(self.transducer.start)
        parts = (unicodedata.normalize("NFD", letter.upper()) for letter in initials)
        return {capital[0] for capital in parts if len(capital) > 1}

    def analyses(self, form: str) -> list[Analysis]:
        """What is listed under each of the form's `matches`."""
        return [
            Analysis(spelling, self.categories[category], edited(spelling, edit))
            for spelling, number in self.matches([form])[0]
            for category, edit in self.members(number)
        ]

    @cached_property
    def _letters_of_capital(self) -> dict[str, list[str]]:
        """The letters of the alphabet that each capital may stand for, the plainest first."""
        letters: dict[str, list[str]] = {}
        for letter in self.transducer.alphabet:
            capital = letter.upper()
            if capital.isupper():
                for key in dict.fromkeys((capital, unicodedata.normalize("NFD", capital)[0])):
                    letters.setdefault(key, []).append(letter)
        return letters

    def _other_spellings(self, key: str) -> list[str]:
        """The other spellings that a form with capitals may stand for, listed or not."""
        if (rest := key[1:]) == rest.lower():
            initials = self._other_initials.get(key[:1]) or {key[:1].lower()} - {key[:1]}
            return [initial + rest for initial in initials]
        # There are too many combinations to try, so follow only those that have a path.
        paths = [("", self.transducer.start)]
        for written in key:
            paths = [
                (spelling + letter, arcs[letter])
                for spelling, state in paths[:_MOST_SPELLINGS]
                for arcs in (self._arcs_of(state),)
                for letter in self._letters_of_capital.get(written, written)
                if letter in arcs
            ]
        spellings = dict.fromkeys((key.lower(), *(spelling for spelling, _ in paths)))
        return [other for other in spellings if other != key]

    @cached_property
    def _other_initials(self) -> dict[str, list[str]]:
        """For a capital, its small letter, and the others for it that begin a listed form."""
        initials = self._arcs_of(self.transducer.start)
        return {
            capital: [
                capital.lower(),
                *(each for each in letters if each in initials and each not in own),
            ]
            for capital, letters in self._letters_of_capital.items()
            for own in [(capital, capital.lower())]
        }

    def _arcs_of(self, state: int) -> dict[str, int]:
        if state not in self._arcs:
            self._arcs[state] = self.transducer.arcs(state)
        return self._arcs[state]

    def to_fields(self) -> Fields:
        fields = {
            "transducer": self.transducer.to_fields(),
            "size": self.size,
            "coarse": [category.coarse for category in self.categories],
            "fine": [category.fine for category in self.categories],
            "tags": ["\t".join(category.tag or ()) for category in self.categories],
            "cuts": np.array([cut for cut, _ in self.edits], np.int32),
            "endings": [ending for _, ending in self.edits],
            "analyses": np.diff(self.first_analysis),
            "category": self.category,
            "edit": self.edit,
        }
        return component("morphology", 1, fields)

    @classmethod
    def from_section(cls, section: Section) -> "Morphology":
        """Raises ModelError for fields that `to_fields` cannot have given."""
        section.kind(morphology=1)
        coarse = section.strings("coarse")
        fine = section.strings("fine", len(coarse))
        tags = [tag.split("\t") if tag else [] for tag in section.strings("tags", len(coarse))]
        section.require(all(len(t) == 3 and t[0] in UPOS_TAGS for t in tags if t), "tags")
        endings = section.strings("endings")
        section.require(not set("".join(endings)) & set("\t\r\n"), "endings")
        cuts = section.array("cuts", np.int32, len(endings))
        section.require((cuts >= 0).all(), "cuts")
        category = section.indices("category", np.int32, len(coarse))
        first_analysis = section.offsets("analyses", len(category))
        section.require(0 <= section.value("size", int) < 1 << 31, "size")
        return cls(
            Transducer.from_section(section.section("transducer"), len(first_analysis) - 1),
            section.value("size", int),
            list(map(Category, coarse, fine, (Tag(*tag) if tag else None for tag in tags))),
            list(zip(cuts.tolist(), endings, strict=True)),
            first_analysis,
            category,
            section.indices("edit", np.int32, len(endings), len(category)),
        )
