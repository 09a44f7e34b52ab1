"""Lattices: acyclic automata of the words and tags that sentences may have."""

from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints, offsets_of
from .compiled.jit import subroutine


class Lattices(NamedTuple):
    """A batch of sentences. An edge is a word between two nodes; its arcs are its weighted tags.

    Each sentence numbers its nodes from 0 in topological order, and its last node is final.
    Its edges are sorted by target, and an edge's arcs by cost. A sentence may have no edges.
    """

    first_edge: Ints  # for each sentence
    source: Ints
    target: Ints
    first_arc: Ints  # for each edge
    label: Ints
    cost: Floats

    @classmethod
    def of_paths(cls, labels: Ints, lengths: list[int]) -> "Lattices":
        """Lattices of one path each and of no cost, from consecutive sequences of labels."""
        first_edge, first_arc = offsets_of(lengths), np.arange(len(labels) + 1, dtype=np.int32)
        source = first_arc[:-1] - np.repeat(first_edge[:-1], lengths)
        costs = np.zeros(len(labels), np.float32)
        return cls(first_edge, source, source + np.int32(1), first_arc, labels, costs)

    @property
    def sentence_count(self) -> int:
        return len(self.first_edge) - 1

    def sentence(self, index: int) -> "Lattices":
        """One sentence as a batch of its own, its edges and arcs numbered from 0."""
        first, end = self.first_edge[index : index + 2]
        arcs = slice(self.first_arc[first], self.first_arc[end])
        return Lattices(
            np.array([0, end - first], np.int32),
            self.source[first:end],
            self.target[first:end],
            self.first_arc[first : end + 1] - self.first_arc[first],
            self.label[arcs],
            self.cost[arcs],
        )

    def trimmed(self) -> "Lattices":
        """The same lattices, without the unused slots after the last arc."""
        end = self.first_arc[-1]
        return self._replace(label=self.label[:end], cost=self.cost[:end])

    def arc_edges(self) -> Ints:
        return np.repeat(np.arange(len(self.source), dtype=np.int32), np.diff(self.first_arc))


class Pruning(NamedTuple):
    """An edge keeps its `width` best labels, among those within `margin` of the best.

    A lexicon may keep its first, rough scores where the best leads by more than `sure_margin`.
    """

    width: int
    margin: float
    sure_margin: float = np.inf


@subroutine
def offer_arc(lattices: Lattices, edge: int, label: int, cost: float, width: int) -> None:
    """Add an arc to the last edge, which keeps its `width` cheapest. Ties go to lower labels."""
    first, end = lattices.first_arc[edge], lattices.first_arc[edge + 1]
    if end - first < width:
        end += 1
        lattices.first_arc[edge + 1] = end
    elif not _precedes(cost, label, lattices, end - 1):
        return
    arc = end - 1
    while arc > first and _precedes(cost, label, lattices, arc - 1):
        lattices.label[arc], lattices.cost[arc] = lattices.label[arc - 1], lattices.cost[arc - 1]
        arc -= 1
    lattices.label[arc], lattices.cost[arc] = label, cost


@subroutine
def _precedes(cost: float, label: int, lattices: Lattices, arc: int) -> bool:
    other = lattices.cost[np.uint32(arc)]
    return bool((cost < other) | ((cost == other) & (label < lattices.label[np.uint32(arc)])))
