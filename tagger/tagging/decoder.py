"""From lattices to their shortest paths."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tagchain.fst.acceptor import Acceptor, compile_acceptor, strictly_chained
from tagchain.fst.arrays import Ints
from tagchain.fst.lattice import Lattices
from tagchain.fst.openfst import OpenFstSearch
from tagchain.fst.projected_rules import ProjectedRules, compile_projected
from tagchain.fst.search import NO_ARC, Paths, find_shortest_paths
from tagchain.fst.weighted_rules import FORBIDDEN_COST, WeightedRules

from ..core.vocabulary import Vocabulary
from ..lexicon.table import TableLexicon
from ..model.model import Model
from ..model.rule_book import RuleBook
from ..segmentation.words.word_graph import WordGraph


class Decoding(NamedTuple):
    graph: WordGraph
    lattices: Lattices
    paths: Paths
    chained_length: Ints  # for each sentence, the length of the rules that its path must chain
    steered: Ints | None = None  # for each edge: not 0 if the user restricted its tags
    unmet: Sequence[int] = ()  # the sentences that are tagged without the user's constraint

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

    def __init__(self, model: Model, whole: "Decoder | None" = None) -> None:
        """`whole` is the decoder of the model with context, if this model is a part of one."""
        self.model, self._whole = model, whole
        self.vocabulary = Vocabulary()
        self._strict_acceptors: dict[int, Acceptor] = {}
        self._openfst_searches: dict[int, OpenFstSearch] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return (Decoder.seeing, (self._whole, False)) if self._whole else (Decoder, (self.model,))

    def seeing(self, context: bool) -> "Decoder":
        """The decoder of the whole model, or that of its tagger without context."""
        if context:
            return self._whole or self
        return self._without_context if self.model.settings.context else self

    @cached_property
    def _without_context(self) -> "Decoder":
        return Decoder(self.model.without_context(), self)

    @cached_property
    def rule_book(self) -> RuleBook:
        return RuleBook(self.model.rules, self.model.tagset, self.acceptor())

    @cached_property
    def _lenient_acceptor(self) -> Acceptor:
        rules = self.model.rules
        if isinstance(rules, ProjectedRules):
            return compile_projected(rules)
        return compile_acceptor(rules)

    @cached_property
    def _forbids(self) -> bool:
        rules = self.model.rules
        if isinstance(rules, ProjectedRules):
            return len(rules.forbidden) > 0
        return bool(rules.cost.max() > FORBIDDEN_COST / 2)

    @property
    def chained_lengths(self) -> range:
        """The lengths of rules to chain in turn until one leaves a path. 1 forbids nothing."""
        settings = self.model.settings
        return range(settings.n if settings.weights == "strict" else 1, 0, -1)

    def acceptor(self, chained_length: int = 1) -> Acceptor:
        if chained_length == 1:
            return self._lenient_acceptor
        if chained_length not in self._strict_acceptors:
            assert isinstance(self.model.rules, WeightedRules)
            strict = strictly_chained(self._lenient_acceptor, self.model.rules, chained_length)
            self._strict_acceptors[chained_length] = strict
        return self._strict_acceptors[chained_length]

    def symbols(self, forms: list[str], words: Ints, tags: Ints) -> Ints:
        """The label by which the acceptor reads each tag. `words` are indices into `forms`."""
        rules, lexicon = self.model.rules, self.model.lexicon
        if not (isinstance(rules, ProjectedRules) and isinstance(lexicon, TableLexicon)):
            return tags
        table = rules.alphabet.symbols(len(rules.class_names))
        entries = lexicon.entries_of(forms, self.vocabulary)
        rows = lexicon.word_class[entries] * np.int32(table.shape[1])
        symbols: Ints = table.take(rows.take(words) + tags)
        return symbols

    def over_symbols(self, graph: WordGraph, lattices: Lattices) -> Lattices:
        """The same arcs, labelled as the acceptor reads them."""
        if not isinstance(self.model.rules, ProjectedRules):
            return lattices
        words = np.repeat(graph.edge_forms(), np.diff(lattices.first_arc))
        return lattices._replace(label=self.symbols(graph.looked_up, words, lattices.label))

    def search(self, graph: WordGraph, lattices: Lattices, engine: str, exact: bool) -> Decoding:
        """The shortest path of each sentence, under the longest chaining that leaves one."""
        paths, symbols = Paths.none_yet(lattices), self.over_symbols(graph, lattices)
        lengths = np.zeros(lattices.sentence_count, np.int32)
        for length in self.chained_lengths:
            pending = np.isinf(paths.cost)
            if not pending.any():
                break
            lengths[pending] = length
            if engine == "openfst":
                self._openfst(length).find_shortest_paths(symbols, paths)
                continue
            # Where rules forbid, a beam could drop the only path.
            beam = np.inf if exact or length > 1 else self.model.search.beam
            find_shortest_paths(symbols, self.acceptor(length), beam, paths)
            if self._forbids and beam < np.inf:
                # The beam may have left only paths that cross a forbidden pair of labels.
                crossing = paths.cost > FORBIDDEN_COST / 2
                paths.cost[crossing] = np.inf
                paths.arc[np.repeat(crossing, np.diff(lattices.first_edge))] = NO_ARC
                find_shortest_paths(symbols, self.acceptor(length), np.inf, paths)
        return Decoding(graph, lattices, paths, lengths)

    def _openfst(self, chained_length: int) -> OpenFstSearch:
        if chained_length not in self._openfst_searches:
            self._openfst_searches[chained_length] = OpenFstSearch(self.acceptor(chained_length))
        return self._openfst_searches[chained_length]
