"""Lattices that weigh each spelling of a word, and obey what the user says of the tags."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, count, pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, Floats, Ints, Longs, offsets_of, ranges_of
from tagchain.fst.constraint import MOST_WIDENED_ARCS, Constraint, Product
from tagchain.fst.lattice import Lattices, Pruning

from ..core.batch import Batch, batched
from ..core.normalisation import normalise
from ..lexicon.restriction import Restriction
from ..segmentation.words.word_graph import (
    NO_FORM,
    OWN,
    Edges,
    Reading,
    WordGraph,
    graph_of_readings,
)
from .decoder import Decoder, Decoding
from .matching import Entry

if TYPE_CHECKING:
    from .user_dictionary import UserDictionary

_ARCS_WIDENED_AT_ONCE = 2_000_000


class Respellings(NamedTuple):
    """The further spellings that tokens may have, sorted by token."""

    token: Longs
    form: Ints
    cost: Floats


class Spelt(NamedTuple):
    """A batch, and how its forms are looked up. A form is listed once for each of its spellings."""

    batch: Batch
    spellings: list[str]  # for each form
    readings: Mapping[int, Sequence[Reading]]  # of the forms that may be several words
    categories: Mapping[int, str] = {}  # the UPOS of the forms that can have only one
    others: Respellings | None = None


@dataclass(frozen=True)
class SteeredGraph:
    """A word graph, and the entry that each edge obeys. Entry 0 leaves it free."""

    graph: WordGraph
    entry_of_edge: Ints
    entries: list[Entry]
    others: Respellings | None = None  # only of tokens that are one word

    def picked(self, edges: Ints, first_edge: Ints) -> "SteeredGraph":
        """The graph with only those edges, which may repeat."""
        columns = (column[edges] for column in self.graph.edges[1:])
        graph = self.graph._replace(edges=Edges(first_edge, *columns))
        return replace(self, graph=graph, entry_of_edge=self.entry_of_edge[edges])

    def lattices(self, decoder: Decoder, pruning: Pruning | None = None) -> Lattices:
        """Return the weighted tags of each edge. A tag costs what its cheapest spelling does."""
        lattices = self._lattices(decoder, pruning)
        if not self.others:
            return lattices
        edges, respelt, rows = _respelt(self.graph, None, self.others)
        further = replace(self, graph=respelt, entry_of_edge=self.entry_of_edge[edges])
        added = further._lattices(decoder, pruning)
        of_arc = added.arc_edges()
        width = (pruning or decoder.model.search.pruning).width
        costs = added.cost + self.others.cost[rows[of_arc]]
        return _with_arcs(lattices, edges[of_arc], added.label, costs, width)

    def _lattices(self, decoder: Decoder, pruning: Pruning | None) -> Lattices:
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
        if max(map(len, entries)) == 1:
            only = np.array(entries, np.int32)[self.entry_of_edge, 0]
            return decoder.lattices(self.graph, pruning, Restriction(only, allowed))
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
        edges = copied[apart.arc_edges()]
        return _with_arcs(self.graph.empty_lattices(0), edges, apart.label, apart.cost, tag_count)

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


def _respelt(
    graph: WordGraph, edges: Ints | None, others: Respellings
) -> tuple[Longs, WordGraph, Longs]:
    """A copy of an edge for each further spelling: its place, the copy, and its row in `others`.

    The places count among `edges`, or among all the graph's if there are none.
    """
    tokens = graph.edges.token if edges is None else graph.edges.token[edges]
    places = np.searchsorted(tokens, others.token.astype(np.int32)).clip(max=len(tokens) - 1)
    rows = (tokens[places] == others.token).nonzero()[0]
    places = places[rows]
    chosen = places if edges is None else edges[places]
    copies = Edges(offsets_of([len(places)]), *(column[chosen] for column in graph.edges[1:]))
    copies.window[:, OWN] = others.form[rows]
    # The graph gets only the forms that it needs, since scoring looks each one up.
    used = np.unique(np.append(NO_FORM, copies.window))
    copies.window[:] = np.searchsorted(used, copies.window) - 1
    forms, spellings = (
        [each[n] for n in used[1:].tolist()] for each in (graph.forms, graph.looked_up)
    )
    return places, WordGraph(forms, copies, spellings), rows


def _with_arcs(
    lattices: Lattices, edges: Ints | Longs, labels: Ints, costs: Floats, width: int
) -> Lattices:
    """With further arcs. An edge keeps its cheapest for each label, and grows only to `width`."""
    changed = np.unique(edges).astype(np.int32)
    sizes, old = np.diff(lattices.first_arc), ranges_of(lattices.first_arc, changed)[1]
    edges = np.concatenate((np.repeat(changed, sizes[changed]), edges), dtype=np.int64)
    labels, costs = np.append(lattices.label[old], labels), np.append(lattices.cost[old], costs)
    order = np.lexsort((costs, edges))
    pairs = edges[order] << 32 | labels[order]
    arcs = order[np.sort(np.unique(pairs, return_index=True)[1])]
    ranks = np.arange(len(arcs)) - np.searchsorted(edges[arcs], edges[arcs])
    arcs = arcs[ranks < np.maximum(width, sizes[edges[arcs]])]
    sizes[changed] = 0
    places = offsets_of(sizes)[edges[arcs]]
    return lattices._replace(
        first_arc=offsets_of(sizes + np.bincount(edges[arcs], minlength=len(sizes))),
        label=np.insert(np.delete(lattices.label, old), places, labels[arcs]),
        cost=np.insert(np.delete(lattices.cost, old), places, costs[arcs]),
    )


def spelt_words(others: Respellings, decoder: Decoder, decoding: Decoding) -> Ints:
    """Return the form of each word of the paths, in the spelling that its tag costs least in."""
    graph, edges = decoding.graph, decoding.path_edges()
    words = graph.edge_forms()[edges]
    places, respelt, rows = _respelt(graph, edges, others)
    tags, model = decoding.path_labels(edges)[places], decoder.model
    free = Restriction.none(respelt, len(model.tagset))
    lattices = decoder.lattices(respelt, model.search.pruning, free)
    of_arc = lattices.arc_edges()
    chosen = decoding.lattices.cost[decoding.paths.arc[edges[places]]][of_arc]
    costs = lattices.cost + others.cost[rows[of_arc]]
    won = of_arc[(lattices.label == tags[of_arc]) & (costs <= chosen)][::-1]
    words[places[won]] = others.form[rows[won]]
    return words


def steer(
    spelt: Spelt, decoder: Decoder, keep_tags: bool, dictionary: "UserDictionary | None"
) -> SteeredGraph:
    """Return the word graph of a batch. A token of which the user has said anything is one word."""
    batch, model = spelt.batch, decoder.model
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
    if spelt.categories:
        of_form, entries_by_upos = np.zeros(len(batch.forms), np.int32), {}
        for upos in set(spelt.categories.values()):
            tags = tuple(n for n, tag in enumerate(model.tagset.tags) if tag.upos == upos)
            entries_by_upos[upos] = numbers[(tags,) if tags else ()]
        of_form[list(spelt.categories)] = [entries_by_upos[u] for u in spelt.categories.values()]
        of_token = np.where(of_token > 0, of_token, of_form[batch.tokens])
    graph = _graph(spelt, whole if dictionary or keep_tags else None)
    is_free = len(numbers) == 1
    of_edge = np.zeros_like(graph.edges.token) if is_free else of_token[graph.edges.token]
    if dictionary:
        in_contraction = (np.bincount(graph.edges.token) > 1)[graph.edges.token]
        words = (graph.forms[form] for form in graph.edge_forms()[in_contraction].tolist())
        of_edge[in_contraction] = [numbers[dictionary.entries.get(normalise(w), ())] for w in words]
    if others := spelt.others:
        bounds = np.array([others.token, others.token + 1], np.int32)
        is_word = np.diff(np.searchsorted(graph.edges.token, bounds), axis=0)[0] == 1
        others = Respellings(*(column[is_word] for column in others)) if is_word.any() else None
    return SteeredGraph(graph, of_edge, list(numbers), others)


def _graph(spelt: Spelt, whole: Flags | None) -> WordGraph:
    batch = spelt.batch
    graph = graph_of_readings(batch, spelt.readings, whole)
    if batch.raw and len(batch.raw.rivals) and batch.splittable.any() and not batch.raw.fixed:
        from ..segmentation.unspaced.rival_spans import with_rivals

        fixed = ~np.repeat(batch.splittable, np.diff(batch.first_token))
        return with_rivals(graph, batch, fixed if whole is None else fixed | whole)
    return graph


def _agreed(given: tuple[int, ...], listed: Entry) -> Entry:
    """The dictionary completes a given tag, and gives way where they disagree."""
    if not given:
        return listed
    shared = (tuple(sorted(set(given) & set(choice))) for choice in listed)
    return tuple(filter(None, shared)) or (given,)
