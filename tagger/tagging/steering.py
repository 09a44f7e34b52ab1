"""Lattices that obey a user's given tags, dictionary and constraint."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import chain, count, pairwise
from typing import TYPE_CHECKING

import numpy as np

from tagchain.fst.arrays import Flags, Ints, offsets_of
from tagchain.fst.constraint import MOST_WIDENED_ARCS, Constraint, Product
from tagchain.fst.lattice import Lattices, Pruning

from ..core.batch import Batch, batched
from ..core.normalisation import normalise
from ..lexicon.restriction import Restriction
from ..segmentation.words.word_graph import Edges, ReadingsOf, WordGraph, build_graph
from .decoder import Decoder
from .matching import Entry

if TYPE_CHECKING:
    from .user_dictionary import UserDictionary

_ARCS_WIDENED_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class SteeredGraph:
    """A word graph, and the entry that each edge obeys. Entry 0 leaves it free."""

    graph: WordGraph
    entry_of_edge: Ints
    entries: list[Entry]

    def picked(self, edges: Ints, first_edge: Ints) -> "SteeredGraph":
        """The graph with only those edges, which may repeat."""
        columns = (column[edges] for column in self.graph.edges[1:])
        graph = self.graph._replace(edges=Edges(first_edge, *columns))
        return SteeredGraph(graph, self.entry_of_edge[edges], self.entries)

    def lattices(self, decoder: Decoder, pruning: Pruning | None = None) -> Lattices:
        """An edge is scored once for each choice of its entry, so that pruning drops none."""
        model = decoder.model
        tag_count, pruning = len(model.tagset), pruning or model.search.pruning
        if len(self.entries) == 1:
            free = Restriction.none(self.graph, tag_count)
            return decoder.lattices(self.graph, pruning, free)
        rows = defaultdict(count(1).__next__, {tuple(range(tag_count)): 0})
        entries = [[rows[choice] for choice in entry] or [0] for entry in self.entries]
        allowed = np.zeros((len(rows), tag_count), np.bool_)
        for choice, row in rows.items():
            allowed[row, list(choice)] = True
        first_row = offsets_of(list(map(len, entries)))
        sizes = np.diff(first_row)[self.entry_of_edge]
        copied, first_copy = (
            np.repeat(np.arange(len(sizes), dtype=np.int32), sizes),
            offsets_of(sizes),
        )
        places = np.arange(len(copied)) + (first_row[self.entry_of_edge] - first_copy[:-1])[copied]
        restriction = Restriction(np.concatenate(entries, dtype=np.int32)[places], allowed)
        copies = self.picked(copied, first_copy[self.graph.edges.first_edge]).graph
        apart = decoder.lattices(copies, pruning, restriction)
        if len(copied) == len(sizes):
            return apart
        edges = copied[apart.arc_edges()]
        arcs = np.unique(edges.astype(np.int64) * tag_count + apart.label, return_index=True)[1]
        arcs = arcs[np.lexsort((apart.cost[arcs], edges[arcs]))]
        return self.graph.empty_lattices(0)._replace(
            first_arc=offsets_of(np.bincount(edges[arcs])),
            label=apart.label[arcs],
            cost=apart.cost[arcs],
        )

    def constrained(
        self, decoder: Decoder, constraint: Constraint
    ) -> tuple["SteeredGraph", Lattices, list[int]]:
        """The graph and lattices of the product, and the sentences that no widening lets in.

        Those keep their own lattice.
        """
        lattices, tag_count = self.lattices(decoder), len(decoder.model.tagset)
        spans = [range(*bounds) for bounds in pairwise(lattices.first_edge.tolist())]
        found = {n: constraint.product(lattices.sentence(n)) for n, s in enumerate(spans) if s}
        blocked = [number for number, product in found.items() if not product]
        numbers = iter(blocked)
        for group in batched((spans[n] for n in blocked), _ARCS_WIDENED_AT_ONCE // tag_count):
            edges = np.fromiter(chain.from_iterable(group), np.int32)
            every_tag = Pruning(min(tag_count, max(1, MOST_WIDENED_ARCS // len(edges))), np.inf)
            wide = self.picked(edges, offsets_of(list(map(len, group)))).lattices(
                decoder, every_tag
            )
            for index in range(len(group)):
                found[next(numbers)] = constraint.widened_product(
                    wide.sentence(index), decoder.model.search.pruning
                )
        products = [
            found.get(n) or Product(lattices.sentence(n), np.arange(len(span), dtype=np.int32))
            for n, span in enumerate(spans)
        ]
        whole = Product.joined(products, lattices.first_edge)
        unmet = [number for number in blocked if not found[number]]
        return self.picked(whole.origin, whole.lattices.first_edge), whole.lattices, unmet


def steer(
    batch: Batch, decoder: Decoder, keep_tags: bool, dictionary: "UserDictionary | None"
) -> SteeredGraph:
    """The word graph of a batch. A token of which the user has said anything is one word."""
    model, readings_of = decoder.model, None
    if batch.splittable.any():
        readings = decoder.vocabulary.values(model.contractions.readings_of_each, batch.forms)
        readings_of = dict(zip(batch.forms, readings, strict=True)).__getitem__
    if not (keep_tags or dictionary):
        graph = _graph(batch, readings_of, np.zeros(len(batch.tokens), np.bool_))
        return SteeredGraph(graph, np.zeros(len(graph.edges.token), np.int32), [()])
    numbers: defaultdict[Entry, int] = defaultdict(count(1).__next__, {(): 0})
    of_token = np.zeros(len(batch.tokens), np.int32)
    if dictionary:
        entries, rows = dictionary.entries_of(batch)
        of_token = np.array([numbers[entry] for entry in entries], np.int32)[rows]
    whole = of_token > 0
    if keep_tags:
        from .given import read_given

        listed, agreed = list(numbers), cache(_agreed)
        for token, given in enumerate(read_given(batch, model.tagset)):
            if given:
                of_token[token] = numbers[agreed(given.choice, listed[of_token[token]])]
                whole[token] = True
    graph = _graph(batch, readings_of, whole)
    of_edge = of_token[graph.edges.token]
    if dictionary:
        in_contraction = (np.bincount(graph.edges.token) > 1)[graph.edges.token]
        words = (graph.forms[form] for form in graph.edge_forms()[in_contraction].tolist())
        of_edge[in_contraction] = [numbers[dictionary.entries.get(normalise(w), ())] for w in words]
    return SteeredGraph(graph, of_edge, list(numbers))


def _graph(batch: Batch, readings_of: ReadingsOf | None, whole: Flags) -> WordGraph:
    graph = build_graph(batch, readings_of, whole)
    if readings_of and batch.raw and len(batch.raw.rivals) and not batch.raw.fixed:
        from ..segmentation.unspaced.rival_spans import with_rivals

        fixed = whole | ~np.repeat(batch.splittable, np.diff(batch.first_token))
        return with_rivals(graph, batch, fixed)
    return graph


def _agreed(given: tuple[int, ...], listed: Entry) -> Entry:
    """The dictionary completes a given tag, and gives way where they disagree."""
    if not given:
        return listed
    shared = (tuple(sorted(set(given) & set(choice))) for choice in listed)
    return tuple(filter(None, shared)) or (given,)
