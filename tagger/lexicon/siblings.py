"""Sibling tags: readings of one verb form that only the long rules can tell apart.

A treebank has few subjunctives that look like indicatives, and labels many of them wrongly, so a
lexicon learns that there are none. After scoring, each tag therefore shares its cost with its
siblings, and all of them reach the search.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Floats, Ints, offsets_of
from tagchain.fst.compiled.jit import inner_kernel, subroutine
from tagchain.fst.lattice import Lattices

from ..morphology.morphology import Morphology
from ..storage.section import Fields, Section, component
from .restriction import Restriction

NO_SIBLINGS = 0


class SiblingSets(NamedTuple):
    """Sets of pairs of tags. In each pair, the sibling costs at most `gap` more than the source."""

    first: Ints  # for each set; NO_SIBLINGS is empty
    source: Ints
    sibling: Ints
    gap: Floats

    @classmethod
    def of(cls, sets: Sequence[Sequence[tuple[int, int, float]]]) -> "SiblingSets":
        """Pack sets of (source, sibling, gap), the first of which must be empty."""
        source, sibling, gap = np.array([pair for each in sets for pair in each]).reshape(-1, 3).T
        first = offsets_of(list(map(len, sets)))
        return cls(first, source.astype(np.int32), sibling.astype(np.int32), gap.astype(np.float32))


@dataclass(frozen=True, eq=False)
class Siblings:
    """The siblings that a model's dictionary gives each form."""

    features: list[str]  # those that the long rules decide
    set_of_class: Ints  # for each ambiguity class of the dictionary
    sets: SiblingSets

    def sets_of(self, forms: Sequence[str], morphology: Morphology) -> list[int]:
        """Return the number of each form's set, which is NO_SIBLINGS for an unlisted form."""
        classes = morphology.classes_of(forms, "lower")
        sets: list[int] = np.where(classes < 0, NO_SIBLINGS, self.set_of_class[classes]).tolist()
        return sets

    def levelled(self, lattices: Lattices, set_of_edge: Ints, restriction: Restriction) -> Lattices:
        """Return the lattices with those siblings of their tags that the restriction allows."""
        added = np.diff(self.sets.first).clip(max=restriction.allowed.shape[1])
        room = len(lattices.label) + int(added[set_of_edge].sum())
        levelled = lattices._replace(
            first_arc=np.zeros_like(lattices.first_arc),
            label=np.empty(room, np.int32),
            cost=np.empty(room, np.float32),
        )
        _level(lattices, self.sets, set_of_edge, restriction, levelled)
        return levelled.trimmed()

    def to_fields(self) -> Fields:
        first, source, sibling, gap = self.sets
        pairs = {"pair_counts": np.diff(first), "source": source, "sibling": sibling, "gap": gap}
        return component(
            "siblings", 1, {"features": self.features, "set_of_class": self.set_of_class} | pairs
        )

    @classmethod
    def from_section(cls, section: Section, tag_count: int, morphology: Morphology) -> "Siblings":
        """Raises ModelError for fields that `to_fields` cannot have given."""
        section.kind(siblings=1)
        source = section.indices("source", np.int32, tag_count)
        sibling = section.indices("sibling", np.int32, tag_count, len(source))
        first = section.offsets("pair_counts", len(source))
        section.require(len(first) > 1 and np.diff(first).max() <= tag_count**2, "pair_counts")
        classes = len(morphology.first_analysis) - 1
        section.require(classes, "set_of_class")
        return cls(
            section.strings("features"),
            section.indices("set_of_class", np.int32, len(first) - 1, classes),
            SiblingSets(first, source, sibling, section.array("gap", np.float32, len(source))),
        )


@inner_kernel
def _level(
    lattices: Lattices,
    sets: SiblingSets,
    set_of_edge: Ints,
    restriction: Restriction,
    levelled: Lattices,
) -> None:
    end = 0
    for edge in range(len(set_of_edge)):
        first, own = end, set_of_edge[edge]
        for arc in range(lattices.first_arc[edge], lattices.first_arc[edge + 1]):
            levelled.label[end], levelled.cost[end] = lattices.label[arc], lattices.cost[arc]
            end += 1
        if own != NO_SIBLINGS:
            for arc in range(lattices.first_arc[edge], lattices.first_arc[edge + 1]):
                for pair in range(sets.first[own], sets.first[own + 1]):
                    tag = sets.sibling[pair]
                    is_allowed = restriction.allowed[restriction.of_edge[edge], tag]
                    if sets.source[pair] == lattices.label[arc] and is_allowed:
                        end = _offer(levelled, first, end, tag, lattices.cost[arc] + sets.gap[pair])
        levelled.first_arc[edge + 1] = end


@subroutine
def _offer(lattices: Lattices, first: int, end: int, tag: int, cost: float) -> int:
    """Add an arc to the last edge, or lower its cost, keeping their order. Returns their end."""
    arc = first
    while arc < end and lattices.label[arc] != tag:
        arc += 1
    if arc == end:
        end += 1
    elif lattices.cost[arc] <= cost:
        return end
    while arc > first and lattices.cost[arc - 1] > cost:
        lattices.label[arc], lattices.cost[arc] = lattices.label[arc - 1], lattices.cost[arc - 1]
        arc -= 1
    lattices.label[arc], lattices.cost[arc] = tag, cost
    return end
