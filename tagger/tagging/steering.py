"""Lattices that obey a user's given tags, dictionary and constraint."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, count, pairwise

import numpy as np

from tagchain.fst.arrays import Ints, offsets_of
from tagchain.fst.constraint import MOST_WIDENED_ARCS, Constraint, Product
from tagchain.fst.lattice import Lattices, Pruning
from tagchain.lexicon.checks import check_forms
from tagchain.lexicon.word_graph import Edges, Reading, Restriction, WordGraph, build_graph
from tagchain.normalisation import normalise
from tagchain.tagging.batches import batched
from tagchain.tagging.decoder import PRUNING, Decoder
from tagchain.tagging.given import Given
from tagchain.tagging.user_dictionary import Entry, UserDictionary

_ARCS_WIDENED_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class SteeredGraph:
    """A word graph, and the entry that each edge obeys. Entry 0 leaves it free."""

    graph: WordGraph
    entry_of_edge: Ints
    entries: list[Entry]

    def picked(self, edges: Ints, first_edge: Ints) -> "SteeredGraph":
        """With those edges only, which may repeat."""
        columns = (column[edges] for column in self.graph.edges[1:])
        graph = self.graph._replace(edges=Edges(first_edge, *columns))
        return SteeredGraph(graph, self.entry_of_edge[edges], self.entries)

    def lattices(self, decoder: Decoder, pruning: Pruning = PRUNING) -> Lattices:
        """An edge is scored once for each choice of its entry, so that pruning drops none."""
        tag_count = len(decoder.model.tagset)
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
        apart = decoder.lattices(copies, restriction, pruning)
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
                found[next(numbers)] = constraint.widened_product(wide.sentence(index), PRUNING)
        products = [
            found.get(n) or Product(lattices.sentence(n), np.arange(len(span), dtype=np.int32))
            for n, span in enumerate(spans)
        ]
        whole = Product.joined(products, lattices.first_edge)
        unmet = [number for number in blocked if not found[number]]
        return self.picked(whole.origin, whole.lattices.first_edge), whole.lattices, unmet


def steer(
    sentences: Sequence[Sequence[str]],
    decoder: Decoder,
    given: Sequence[Sequence[Given | None]] | None,
    dictionary: UserDictionary | None,
    expand: bool,
) -> SteeredGraph:
    """A token of which the user has said anything is one word, even with `expand`."""
    tokens = list(chain.from_iterable(sentences))
    check_forms(tokens)
    said = list(chain.from_iterable(given)) if given else [None] * len(tokens)
    listed: list[Entry] = [()] * len(tokens)
    if dictionary:
        listed = list(chain.from_iterable(map(dictionary.entries_of, sentences)))
    if expand:
        whole = [bool(word or entry) for word, entry in zip(said, listed, strict=True)]
        graph = _graph_keeping_whole(sentences, whole, decoder)
    else:
        graph = build_graph(sentences)
    numbers: defaultdict[Entry, int] = defaultdict(count(1).__next__, {(): 0})
    agreed = cache(_agreed)
    pairs = zip(said, listed, strict=True)
    entries = (agreed(word.choice, entry) if word else entry for word, entry in pairs)
    of_edge = np.fromiter(map(numbers.__getitem__, entries), np.int32)[graph.edges.token]
    if expand and dictionary:
        in_contraction = (np.bincount(graph.edges.token) > 1)[graph.edges.token]
        words = (graph.forms[form] for form in graph.edge_forms()[in_contraction].tolist())
        of_edge[in_contraction] = [numbers[dictionary.entries.get(normalise(w), ())] for w in words]
    return SteeredGraph(graph, of_edge, list(numbers))


def _agreed(given: tuple[int, ...], listed: Entry) -> Entry:
    """The dictionary completes a given tag, and gives way where they disagree."""
    if not given:
        return listed
    shared = (tuple(sorted(set(given) & set(choice))) for choice in listed)
    return tuple(filter(None, shared)) or (given,)


def _graph_keeping_whole(
    sentences: Sequence[Sequence[str]], whole: list[bool], decoder: Decoder
) -> WordGraph:
    """Readings go by spelling, so a token that must stay whole is given an alias that has one."""
    readings_of = cache(decoder.model.contractions.readings_of)
    aliases: dict[str, list[Reading]] = {}

    def alias(token: str) -> str:
        name = f"\t\t{token}"
        aliases[name] = [Reading(name, (token,))]
        return name

    stays = iter(whole)
    renamed = [[alias(t) if next(stays) and readings_of(t) else t for t in s] for s in sentences]
    return build_graph(renamed, lambda token: aliases.get(token) or readings_of(token))
