"""Why each word of a sentence got its tag."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Doubles, Ints, Longs
from tagchain.fst.cascade import words_remembered
from tagchain.fst.composer import Composer
from tagchain.fst.lattice import Lattices
from tagchain.fst.ranking import arc_margins, best_transitions, rival_stretches
from tagchain.fst.trellis import END

from ..core.batch import Batch
from ..model.rule_book import BEGIN_MARK, END_MARK, Rule, RuleBook
from .confidence import Posterior, composers
from .decoder import Decoding
from .pipeline import Pipeline


class Candidate(NamedTuple):
    tag: str
    cost: float  # in the lexicon, with any weight from a constraint
    probability: float
    margin: float  # what the best path with this tag costs over the best of all


class ExplainedWord(NamedTuple):
    """A word of a reading that lost has no tag, rule or margin."""

    form: str
    guessed: bool
    candidates: list[Candidate]  # the best first
    tag: str | None = None
    rule: Rule | None = None  # the longest that ends here
    margin: float | None = None  # to the best other tag or reading; infinite if there is none
    decided_by: Rule | None = (
        None  # the rule that did most against a rival, if more than the lexicon
    )


class Explanation(NamedTuple):
    words: list[ExplainedWord]
    last_rule: Rule | None  # the longest that ends with the sentence
    cost: float
    confidence: float


def explain(pipeline: Pipeline, batch: Batch) -> Explanation:
    """Search a batch of one sentence without a beam, and say why each word got its tag."""
    exact = replace(pipeline, exact=True)
    return explain_decoding(exact, exact.decode(batch))


def explain_decoding(pipeline: Pipeline, decoding: Decoding) -> Explanation:
    """Say why each word got its tag, in the one sentence that an exact pipeline has decoded."""
    decoder, posterior = pipeline.decoder, pipeline.posterior(decoding)
    graph, path = decoding.graph, decoding.path_edges()
    [composer] = composers(decoder, decoding, exact=True).values()
    arc_forms = graph.edge_forms()[decoding.lattices.arc_edges()].tolist()
    reader = _RuleReader(
        decoder.rule_book, composer, [*(graph.forms[f] for f in arc_forms), END_MARK]
    )
    trellis, size = reader.trellis, reader.size
    margins = arc_margins(trellis, size, len(decoding.lattices.label))
    edges = np.unique(posterior.word_of_edge, return_index=True)[1].tolist()
    forms = [graph.forms[form] for form in graph.edge_forms()[edges].tolist()]
    candidates = _candidates(decoding.lattices, margins, posterior)
    words = list(map(ExplainedWord, forms, posterior.guessed[edges].tolist(), candidates))

    arcs = decoding.paths.arc[path]
    best = np.array([*reader.along(0, [*arcs.tolist(), END])])
    *rules, last_rule = reader.longest(best)
    rivals, challengers = _rival_arcs(
        arcs, graph.edges.token, decoding.lattices, margins, posterior
    )
    places, edge_of_arc = np.flatnonzero(rivals >= 0).tolist(), decoding.lattices.arc_edges()
    cheapest, deciding = best_transitions(trellis, size), {}
    for place, stretch in zip(
        places, rival_stretches(trellis, size, challengers[places]), strict=True
    ):
        deciding[place] = reader.deciding(cheapest, *stretch)
        if not deciding[place] and edge_of_arc[challengers[place]] == path[place]:
            # The best path through a rival may dodge the rule, by changing another word too.
            deciding[place] = reader.deciding_alone(best, place, challengers[place])
    chosen = zip(posterior.word_of_edge[path].tolist(), arcs, rules, rivals.tolist(), strict=True)
    for place, (number, arc, rule, rival) in enumerate(chosen):
        words[number] = words[number]._replace(
            tag=posterior.names[decoding.lattices.label[arc]],
            rule=rule,
            margin=float(margins[rival]) if rival >= 0 else np.inf,
            decided_by=deciding.get(place),
        )
    confidence = float(posterior.of_sentences(decoding.paths)[0])
    return Explanation(words, last_rule, float(decoding.paths.cost[0]), confidence)


def _candidates(
    lattices: Lattices, arc_margins: Doubles, posterior: Posterior
) -> list[list[Candidate]]:
    costs, margins = np.full((2, len(posterior.label)), np.inf)
    np.minimum.at(costs, posterior.candidate_of_arc, lattices.cost)
    np.minimum.at(margins, posterior.candidate_of_arc, arc_margins)
    tags = map(posterior.names.__getitem__, posterior.label.tolist())
    every = list(
        map(Candidate, tags, costs.tolist(), posterior.probability.tolist(), margins.tolist())
    )
    bounds = posterior.first_candidate.tolist()
    return [sorted(every[span], key=lambda c: c.margin) for span in map(slice, bounds, bounds[1:])]


def _rival_arcs(
    path: Ints, token_of_edge: Ints, lattices: Lattices, margins: Doubles, posterior: Posterior
) -> Longs:
    """For each arc of the path, the best that gives its word another tag or reading, or -1.

    A second row has the best of those that the lexicon likes as well, or else the same again.
    """
    edges = lattices.arc_edges()
    words, tokens = posterior.word_of_edge[edges], token_of_edge[edges]
    lost = ~np.isin(words, words[path])
    order = np.lexsort((margins, tokens))
    order = order[np.isfinite(margins[order])]
    bounds = np.searchsorted(tokens[order], np.arange(tokens.max(initial=0) + 2))
    rivals = np.full((2, len(path)), -1)
    for place, arc in enumerate(path.tolist()):
        near = order[bounds[tokens[arc]] : bounds[tokens[arc] + 1]]
        other_tag = (words[near] == words[arc]) & (lattices.label[near] != lattices.label[arc])
        near = near[lost[near] | other_tag]
        if len(near):
            rivals[:, place] = near[0], near[(lattices.cost[near] <= lattices.cost[arc]).argmax()]
    return rivals


class _RuleReader:
    """Finds the rules on paths through one sentence's trellis, and the words that they match."""

    def __init__(self, book: RuleBook, composer: Composer, forms: list[str]) -> None:
        """`forms` has the word of each arc of the lattice, and last the end mark."""
        self.book, self.composition, self.forms = book, composer.composition, forms
        self.trellis, self.size = trellis, size = composer.trellis(0)
        self._keys = trellis.origin[:size].astype(np.int64) * len(forms) + trellis.arc[:size]
        self._order = np.argsort(self._keys)

    def along(self, pair: int, arcs: Iterable[int]) -> Iterator[int]:
        """The transitions that take those arcs from a pair, for as far as there are any."""
        for arc in arcs:
            key = int(pair) * len(self.forms) + int(arc)
            found = self._order[self._keys.searchsorted(key, sorter=self._order) % self.size]
            if self._keys[found] != key:
                return
            yield int(found)
            pair = self.trellis.destination[found]

    def deciding_alone(self, best: Longs, place: int, arc: int) -> Rule | None:
        """As `deciding`, for the rival that differs from the best path by that one arc."""
        arcs, rival = chain([arc], (self.trellis.arc[each] for each in best[place + 1 :])), []
        for at, transition in enumerate(self.along(self.trellis.origin[best[place]], arcs), place):
            rival.append(transition)
            if self.trellis.destination[transition] == self.trellis.destination[best[at]]:
                return self.deciding(best, slice(place, at + 1), np.array(rival))
        return None

    def longest(self, path: Longs) -> list[Rule | None]:
        """The longest rule that ends at each transition of a path."""
        rules = self.book.longest(self.book.matches(self.trellis.rule[path]), len(path)).tolist()
        return [self._rule(rule, path, at) if rule >= 0 else None for at, rule in enumerate(rules)]

    def deciding(self, best: Longs, stretch: slice, rival: Longs) -> Rule | None:
        """The rule that sets a stretch of the best path furthest ahead of its rival.

        The rules of an acceptor that skips words speak together: if they weigh more than any single
        rule, the strongest of them is named. Returns None if the lexicon weighs more still.
        """
        book, own = self.book, best[stretch]
        transitions, signs = np.append(own, rival), np.repeat([-1, 1], (len(own), len(rival)))
        arcs = self.trellis.arc[transitions]
        lead = max(0, signs[arcs != END] @ self.composition.lattices.cost[arcs[arcs != END]])
        places, rules = book.matches(self.trellis.rule[transitions])
        distinct, firsts, of_match = np.unique(rules, return_index=True, return_inverse=True)
        gains = np.bincount(of_match, signs[places] * book.cost[rules])
        owners, skips = book.projection[distinct], self.composition.cascade.window != 0
        weights = np.where(skips[owners], np.bincount(owners, gains)[owners], gains)
        # A rule of one term holds everywhere, and so says nothing of this sentence.
        telling = (gains > 0) & (book.length[distinct] > 1)
        winner = np.lexsort((gains, telling, weights))[-1]
        if weights[winner] <= lead:
            return None
        at, before = places[firsts[winner]], best[: stretch.start]
        if at < len(own):
            return self._rule(distinct[winner], best, len(before) + at)
        return self._rule(distinct[winner], np.append(before, rival), len(before) + at - len(own))

    def _rule(self, number: int, path: Longs, end: int) -> Rule:
        """A rule with the words that it matches, when it ends at that place of a path."""
        rule, trellis = self.book[number], self.trellis
        distances = list(range(1, len(rule.tags)))
        if rule.skips and distances:
            step = trellis.origin[path[end]], trellis.arc[path[end]], self.book.projection[number]
            distances = words_remembered(self.composition, trellis.pairs, *step)[: len(distances)]
        places = [end - distance for distance in (*distances[::-1], 0)]
        words = [self.forms[trellis.arc[path[at]]] if at >= 0 else BEGIN_MARK for at in places]
        return rule._replace(words=words)
