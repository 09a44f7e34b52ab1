"""What the morphological dictionary says of a form, as attributes for the linear lexicon."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count
from operator import ne

import numpy as np

from tagchain.fst.arrays import Ints

from ..core.hashing import Key, Keys
from ..morphology.morphology import Morphology
from ..morphology.transducer import UNLISTED
from ..storage.section import Fields, Section, component
from .dictionary import TRAITS, profile_of, trait_keys

_COARSE = TRAITS.index("coarse")


@dataclass(frozen=True, eq=False)
class Ambiguities:
    """Ambiguity classes that differ only in their lemmas share a row of `traits`."""

    morphology: Morphology
    rows: Ints  # for each ambiguity class
    traits: Keys  # the last row is that of unlisted forms

    @classmethod
    def of(cls, morphology: Morphology) -> "Ambiguities":
        rows, sets = category_sets(morphology)
        names = [category[:2] for category in morphology.categories]
        profiles = [profile_of({names[number]: 1 for number in found}) for found in sets]
        return cls(morphology, rows, trait_keys(profiles))

    def __len__(self) -> int:
        return len(self.morphology)

    def describe(self, forms: list[str], lower: list[str]) -> dict[str, Keys]:
        """Return the attributes of normalised forms, each run of them by the name of its first.

        `lower` has the forms in lower case. A form with a capital is taken for the common word if
        there is one, as it may open a sentence. What its own spelling is listed as makes a further
        attribute.
        """
        exact, classes = self._classes(forms, lower)
        readings = self.readings(forms, lower, classes)
        unlisted = (classes == UNLISTED).nonzero()[0].tolist()
        may_lack_accents = self.morphology.may_lack_accents
        if lacking := [n for n in unlisted if forms[n] != lower[n] and may_lack_accents(forms[n])]:
            classes[lacking] = self.morphology.classes_of([forms[n] for n in lacking])
        return {
            "all": self.traits[self._rows[classes]].T,
            "exact": self.traits[self._rows[exact], _COARSE][None],
            "readings": (readings_key(readings) * (readings != UNLISTED))[None],
        }

    def readings(self, forms: list[str], lower: list[str], classes: Ints | None = None) -> Ints:
        """Return the row that holds all that each form can be, or UNLISTED if none is sure to.

        A word in capitals may be an acronym, or stand for several words with different accents.
        """
        if classes is None:
            classes = self._classes(forms, lower)[1]
        rows = self._rows[classes]
        rows[list(compress(count(), map(str.isupper, forms)))] = UNLISTED
        return rows

    @cached_property
    def _rows(self) -> Ints:
        return np.append(self.rows, np.int32(UNLISTED))

    def _classes(self, forms: list[str], lower: list[str]) -> tuple[Ints, Ints]:
        """The class of each form's own spelling; and that of its lower case, if it has one."""
        cased = list(compress(count(), map(ne, forms, lower)))
        found = self.morphology.transducer.look_up(forms + [lower[place] for place in cased])
        exact, common = found[: len(forms)], found[len(forms) :]
        classes = exact.copy()
        if cased:
            classes[cased] = np.where(common == UNLISTED, exact[cased], common)
        return exact, classes

    def to_fields(self) -> Fields:
        return component("ambiguities", 1, {"rows": self.rows, "traits": self.traits})

    @classmethod
    def from_section(cls, section: Section, morphology: Morphology) -> "Ambiguities":
        section.kind(ambiguities=1)
        traits = section.array("traits", np.uint64, None, len(TRAITS))
        section.require(len(traits), "traits")
        classes = len(morphology.first_analysis) - 1
        return cls(morphology, section.indices("rows", np.int32, len(traits), classes), traits)


def category_sets(morphology: Morphology) -> tuple[Ints, list[tuple[int, ...]]]:
    """The row of each ambiguity class, and the numbers of the categories of each row."""
    sets: dict[tuple[int, ...], int] = {}
    classes = map(morphology.categories_of, range(len(morphology.first_analysis) - 1))
    return np.array([sets.setdefault(found, len(sets)) for found in classes], np.int32), list(sets)


def readings_key(rows: Ints) -> Keys:
    """The value of the attribute `outside.readings`. Lower keys stand for no word."""
    return (rows + 2).astype(Key)
