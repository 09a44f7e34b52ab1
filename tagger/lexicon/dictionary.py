"""What a corpus or plain text says of each form, boiled down to a few keys."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, pairwise, product
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, Ints, offsets_of

from ..core.hashing import ABSENT, NO_KEY, Keys, Strings, code_points, key_table, look_up_each
from ..storage.section import Fields, Section

TRAITS = (
    "all",
    "coarse",
    "usual",
    "first",
    "fine#2",
    "fine#3",
    "fine#4",
    "main",
    "other#2",
    "other#3",
)
Profile = tuple[str, ...]
"""One string for each trait; an empty one is absent."""

Category = tuple[str, str]
"""A coarse category and a fine one. The fine one is empty where only the coarse one is known."""

COMMON = 3
"""The frequency of a form that was met at least ten times."""

_UNKNOWN: Profile = ("?",) * 3 + ("",) * (len(TRAITS) - 3)


def profile_of(counts: Mapping[Category, int]) -> Profile:
    """Sum up how often a form had each category."""
    coarse_counts: dict[str, int] = {}
    for (coarse, _), count in counts.items():
        coarse_counts[coarse] = coarse_counts.get(coarse, 0) + count
    coarse_ranks = sorted(coarse_counts, key=lambda coarse: (-coarse_counts[coarse], coarse))
    ranks = sorted((-count, fine) for (_, fine), count in counts.items() if fine)
    fine_ranks = [fine for _, fine in ranks]
    total = sum(coarse_counts.values())
    frequency = (total > 1) + (total > 3) + (total > 9)
    share = coarse_counts[coarse_ranks[0]] / total
    dominance = (share > 0.7) + (share > 0.9) + (share == 1)
    return (
        "\t" + "\t".join(sorted(fine_ranks)),
        "\t".join(sorted(coarse_ranks)),
        _usual(coarse_ranks[0], frequency, dominance),
        *[*fine_ranks, "", "", "", ""][:4],
        *[*coarse_ranks, "", ""][:3],
    )


def _usual(coarse: str, frequency: int, dominance: int) -> str:
    return f"{coarse}\t{frequency}{dominance}"


def usual_keys(coarse_names: Iterable[str], frequency: int) -> Keys:
    """Return the values of the trait `usual` that mark a form of that frequency, from 0 to 3."""
    cases = product(coarse_names, [frequency], range(4))
    return Strings.of([_usual(*case) for case in cases]).keys()


def trait_keys(profiles: Iterable[Profile]) -> Keys:
    """A row for each profile, and a last one for unknown forms."""
    values = [value for profile in (*profiles, _UNKNOWN) for value in profile]
    keys = np.where(list(map(bool, values)), Strings.of(values).keys(), NO_KEY)
    return keys.reshape(-1, len(TRAITS))


class DictionaryTable(NamedTuple):
    """From a form's key to its row of `traits`. The last row, ABSENT, is that of unknown forms."""

    rows: Keys
    traits: Keys


@dataclass(frozen=True)
class Dictionary:
    text: str  # the forms, end to end: half a million separate strings would be slow to load
    bounds: Ints
    rows: Ints
    traits: Keys

    @classmethod
    def of(cls, profiles: Mapping[str, Profile]) -> "Dictionary":
        forms = sorted(profiles)
        numbers: dict[Profile, int] = {}
        rows = [numbers.setdefault(profiles[form], len(numbers)) for form in forms]
        bounds = offsets_of(list(map(len, forms)))
        return cls("".join(forms), bounds, np.array(rows, np.int32), trait_keys(numbers))

    def __len__(self) -> int:
        return len(self.rows)

    def forms(self) -> list[str]:
        return [self.text[start:end] for start, end in pairwise(self.bounds.tolist())]

    def holds(self, forms: Sequence[str]) -> Flags:
        return look_up_each(self.table.rows, Strings.of(forms).keys()) > ABSENT

    def extended(self, other: "Dictionary") -> "Dictionary":
        """With those forms of another that this one lacks."""
        new = ~self.holds(other.forms())
        forms = list(compress(other.forms(), new))
        return Dictionary(
            self.text + "".join(forms),
            np.append(self.bounds, self.bounds[-1] + offsets_of(list(map(len, forms)))[1:]),
            np.append(self.rows, other.rows[new] + np.int32(len(self.traits) - 1)),
            np.vstack((self.traits[:-1], other.traits)),
        )

    def frequencies(self, coarse_names: Collection[str]) -> Ints:
        """For each form, 0 if it was met once, 1 up to three times, 2 up to nine, and else 3."""
        usual, found = self.traits[:, TRAITS.index("usual")], np.zeros(len(self.traits), np.int32)
        for frequency in range(1, COMMON + 1):
            found[np.isin(usual, usual_keys(coarse_names, frequency))] = frequency
        return found[self.rows]

    def describe(self, forms: list[str], lower: list[str]) -> dict[str, Keys]:
        """As `Ambiguities.describe`, for a model whose outside lexicon is not a transducer."""
        exact, common = (
            look_up_each(self.table.rows, Strings.of(s).keys()) for s in (forms, lower)
        )
        traits = self.traits[np.where(exact == ABSENT, common, exact)].T
        return {"all": traits, "lower": self.traits[common, TRAITS.index("coarse")][None]}

    @cached_property
    def table(self) -> DictionaryTable:
        keys = Strings(code_points(self.text), self.bounds).keys()
        return DictionaryTable(key_table(keys, self.rows), self.traits)

    def to_fields(self) -> Fields:
        lengths = np.diff(self.bounds)
        return {"text": self.text, "lengths": lengths, "rows": self.rows, "traits": self.traits}

    @classmethod
    def from_section(cls, section: Section) -> "Dictionary":
        text = section.value("text", str)
        traits = section.array("traits", np.uint64, None, len(TRAITS))
        section.require(len(traits), "traits")
        rows = section.indices("rows", np.int32, len(traits))
        return cls(text, section.offsets("lengths", len(text), len(rows)), rows, traits)
