"""From lattices to their shortest paths."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from tagchain.fst.acceptor import Acceptor, free_acceptor, strictly_chained
from tagchain.fst.arrays import Ints
from tagchain.fst.cascade import Cascade, Composition
from tagchain.fst.lattice import Lattices, Pruning
from tagchain.fst.openfst import OpenFstSearch
from tagchain.fst.search import NO_ARC, Paths, find_shortest_paths
from tagchain.fst.weighted_rules import FORBIDDEN_COST

from ..core.vocabulary import Vocabulary
from ..lexicon.restriction import Restriction
from ..model.model import Model
from ..model.rule_book import RuleBook
from ..model.rules import Alphabet, cascade_of
from ..segmentation.words.word_graph import OWN, Edges, WordGraph
from ..spelling.choice import Chooser

WITHOUT_FIRST = 0
"""In place of a chained length: leave out the first acceptor, which OpenFst is to apply."""


class Decoding(NamedTuple):
    graph: WordGraph
    lattices: Lattices
    paths: Paths
    chained_length: Ints  # for each sentence, the length of the rules that its path must chain
    steered: Ints | None = None  # for each edge: not 0 if the user restricted its tags
    unmet: Sequence[int] = ()  # the sentences that are tagged without the user's constraint

    def sentence(self, index: int) -> "Decoding":
        """One sentence as a batch of its own. Its graph keeps no edge's neighbours."""
        graph, lattices, own = self.graph, self.lattices.sentence(index), slice(index, index + 1)
        span = slice(*self.lattices.first_edge[index : index + 2])
        edges = Edges(lattices.first_edge, *(column[span] for column in graph.edges[1:]))
        window = np.zeros_like(edges.window)
        kept, window[:, OWN] = np.unique(edges.window[:, OWN], return_inverse=True)
        forms, spellings = ([each[at] for at in kept] for each in (graph.forms, graph.looked_up))
        tokens = edges.token - edges.token.min(initial=np.iinfo(np.int32).max)
        arcs = self.paths.arc[span]
        arcs = np.where(arcs == NO_ARC, arcs, arcs - self.lattices.first_arc[span.start])
        return Decoding(
            WordGraph(forms, edges._replace(window=window, token=tokens), spellings),
            lattices,
            Paths(arcs, self.paths.cost[own]),
            self.chained_length[own],
            None if self.steered is None else self.steered[span],
        )

    def path_edges(self) -> Ints:
        """The edges of all the paths, sentence after sentence and word after word."""
        return np.flatnonzero(self.paths.arc != NO_ARC).astype(np.int32)

    def path_labels(self, path_edges: Ints) -> Ints:
        return self.lattices.label[self.paths.arc[path_edges]]

    def path_bounds(self, path_edges: Ints) -> Ints:
        """Where each sentence starts among the path edges, and then where the last one ends."""
        return np.searchsorted(path_edges, self.lattices.first_edge).astype(np.int32)


class Decoder:
    """Holds a model's acceptors, each built when first needed. Safe to share between threads."""

    def __init__(self, model: Model) -> None:
        self.model, self.vocabulary = model, Vocabulary()
        self._acceptors: dict[int, Acceptor] = {}
        self._cascades: dict[int, Cascade] = {}
        self._openfst_searches: dict[int, OpenFstSearch] = {}
        self._classifiers = {
            rules.alphabet: partial(self._classes_in, rules.alphabet)
            for rules in model.rules
            if rules.alphabet.forms
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return Decoder, (self.model,)

    @cached_property
    def without_context(self) -> "Decoder":
        """The decoder of the model's finite-state tagger. Raises ModelError if it has none."""
        return Decoder(self.model.without_context()) if self.model.settings.context else self

    @cached_property
    def rule_book(self) -> RuleBook:
        return RuleBook(self.model.rules, self.model.tagset)

    @cached_property
    def chooser(self) -> Chooser:
        model = self.model
        return Chooser(model.spelling, model.morphology.transducer, model.contractions)

    @cached_property
    def _forbids(self) -> bool:
        return any(each.weighted.cost.max() > FORBIDDEN_COST / 2 for each in self.model.rules)

    @property
    def chained_lengths(self) -> range:
        """The lengths of rules to chain in turn until one leaves a path. 1 forbids nothing."""
        settings = self.model.settings
        return range(settings.n if settings.weights == "strict" else 1, 0, -1)

    def acceptor(self, chained_length: int = 1) -> Acceptor:
        """Return the first acceptor of the model's list, chaining rules of that length."""
        if chained_length not in self._acceptors:
            first = self.model.rules[0]
            self._acceptors[chained_length] = (
                strictly_chained(self.acceptor(), first.weighted, chained_length)
                if chained_length > 1
                else first.acceptor()
            )
        return self._acceptors[chained_length]

    def cascade(self, chained_length: int = 1) -> Cascade:
        """Return all the acceptors. With WITHOUT_FIRST, one of no cost stands in for the first."""
        if chained_length not in self._cascades:
            if chained_length == WITHOUT_FIRST:
                first = free_acceptor(self.model.rules[0].weighted.end_mark)
            else:
                first = self.acceptor(chained_length)
            self._cascades[chained_length] = cascade_of(self.model.rules, first)
        return self._cascades[chained_length]

    def lattices(self, graph: WordGraph, pruning: Pruning, restriction: Restriction) -> Lattices:
        """Return the weighted tags of each edge, with the siblings that long rules choose from."""
        model, vocabulary = self.model, self.vocabulary
        lattices = model.lexicon.lattices(graph, pruning, restriction, vocabulary)
        if not model.siblings:
            return lattices
        sets = vocabulary.numbers(model.siblings.sets_of, graph.looked_up, model.morphology)
        set_of_edge = sets[graph.edge_forms()]
        return model.siblings.levelled(lattices, set_of_edge, restriction)

    def classes(self, forms: list[str]) -> Ints:
        """Return a row for each form, with the class by which each acceptor knows it."""
        found = {
            alphabet: self.vocabulary.numbers(classify, forms)
            for alphabet, classify in self._classifiers.items()
        }
        classes = np.zeros((len(forms), len(self.model.rules)), np.int32)
        for number, rules in enumerate(self.model.rules):
            classes[:, number] = found.get(rules.alphabet, 0)
        return classes

    def _classes_in(self, alphabet: Alphabet, forms: list[str]) -> list[int]:
        return alphabet.classes_of(self.model.lexicon.stand_ins(forms))

    def composition(
        self, graph: WordGraph, lattices: Lattices, chained_length: int = 1
    ) -> Composition:
        """Return the lattices of a graph together with the acceptors of `cascade`."""
        cascade = self.cascade(chained_length)
        if not self._classifiers:
            return Composition.of(lattices, cascade)
        words = np.ascontiguousarray(graph.edge_forms())
        return Composition.of(lattices, cascade, words, self.classes(graph.looked_up))

    def search(self, graph: WordGraph, lattices: Lattices, engine: str, exact: bool) -> Decoding:
        """Return the shortest path of each sentence, under the longest chaining that leaves one."""
        paths, lengths = Paths.none_yet(lattices), np.zeros(lattices.sentence_count, np.int32)
        for length in self.chained_lengths:
            pending = np.isinf(paths.cost)
            if not pending.any():
                break
            lengths[pending] = length
            if engine == "openfst":
                others = self.composition(graph, lattices, WITHOUT_FIRST)
                self._openfst(length).find_shortest_paths(others, paths)
                continue
            # Where rules forbid, a beam could drop the only path.
            beam = np.inf if exact or length > 1 else self.model.search.beam
            composition = self.composition(graph, lattices, length)
            find_shortest_paths(composition, beam, paths)
            if self._forbids and beam < np.inf:
                # The beam may have left only paths that cross a forbidden pair of labels.
                crossing = paths.cost > FORBIDDEN_COST / 2
                paths.cost[crossing] = np.inf
                paths.arc[np.repeat(crossing, np.diff(lattices.first_edge))] = NO_ARC
                find_shortest_paths(composition, np.inf, paths)
        return Decoding(graph, lattices, paths, lengths)

    def _openfst(self, chained_length: int) -> OpenFstSearch:
        if chained_length not in self._openfst_searches:
            self._openfst_searches[chained_length] = OpenFstSearch(self.acceptor(chained_length))
        return self._openfst_searches[chained_length]
