"""The stretches of a projected text that end, or start, at its verbs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, Ints, Longs

from .projections import Reading
from .regression import ABSENT

BEGIN = "<s>"
_NO_TERM = 0


class Projected(NamedTuple):
    """A stream of words, less those that a projection drops."""

    names: list[str]  # of the terms
    terms: Ints
    places: Longs  # in the stream

    @classmethod
    def of(cls, stream: Ints, readings: Sequence[Reading]) -> "Projected":
        """Project a stream, given the reading of each word, as a cascade does along a path."""
        numbers = {"": _NO_TERM, BEGIN: 1}
        # A boundary holds a term of its own, so that nothing is taken across it.
        every = [*readings, Reading(BEGIN, BEGIN)]
        term, held = (
            np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int32)
            for names in ([each.term for each in every], [each.held for each in every])
        )
        takes = np.array([each.takes for each in every])
        terms, events = term[stream], np.flatnonzero((takes | (held != _NO_TERM))[stream])
        taken = events[:-1][takes[stream[events[1:]]] & (held[stream[events[:-1]]] != _NO_TERM)]
        terms[taken] = held[stream[taken]]
        places = np.flatnonzero(terms)
        return cls(list(numbers), terms[places], places)

    def relabelled(self, places: Longs, outcomes: list[str], chosen: Longs) -> "Projected":
        """Return it with the `chosen` outcome at each place whose term is an outcome."""
        names = list(dict.fromkeys((*self.names, *outcomes)))
        at = np.searchsorted(self.places, places).clip(max=len(self.places) - 1)
        own = (self.places[at] == places) & np.isin(names, outcomes)[self.terms[at]]
        terms = self.terms.copy()
        terms[at[own]] = np.array(list(map(names.index, outcomes)))[chosen[own]]
        return Projected(names, terms, self.places)

    def beside(self, verbs: Longs, step: int, longest: int, reach: int, stops: Flags) -> Ints:
        """Return a row of terms for each verb, from the nearest outwards, in one direction.

        A row ends at the reach, at the sentence's bound, and before any term that `stops` flags.
        """
        rows = np.zeros((len(verbs), longest), np.int32)
        at = np.searchsorted(self.places, verbs)
        going = (step < 0) | (
            self.places[at] == verbs
        )  # a rule that looks ahead starts at its verb
        for column in rows.T:
            at = (at + step).clip(0, len(self.places) - 1)
            terms = self.terms[at]
            going &= (np.abs(self.places[at] - verbs) < reach) & ~stops[terms]
            column[going] = terms[going]
            going &= terms != self.names.index(BEGIN)
        return rows


class Histories(NamedTuple):
    """The distinct beginnings of some rows of terms, and those that each row has."""

    terms: list[tuple[str, ...]]  # the nearest to the verb first
    matches: Ints  # a column for each length from 0


def common_histories(rows: Ints, names: list[str], counted: Flags, least: int) -> Histories:
    """Return the histories that start at least `least` of the `counted` rows."""
    terms: list[tuple[str, ...]] = [()]
    columns = [np.zeros(len(rows), np.int32)]
    for column in rows.T:
        going = np.flatnonzero((columns[-1] != ABSENT) & (column != _NO_TERM))
        longer = columns[-1][going].astype(np.int64) * len(names) + column[going]
        keys, key_of_row = np.unique(longer, return_inverse=True)
        common = np.bincount(key_of_row[counted[going]], minlength=len(keys)) >= least
        columns.append(np.full(len(rows), ABSENT, np.int32))
        columns[-1][going] = np.where(common, len(terms) + np.cumsum(common) - 1, ABSENT)[
            key_of_row
        ]
        pairs = (divmod(key, len(names)) for key in keys[common].tolist())
        terms += [(*terms[shorter], names[term]) for shorter, term in pairs]
    return Histories(terms, np.column_stack(columns))
