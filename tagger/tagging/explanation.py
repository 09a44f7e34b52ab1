"""Why each word of a sentence got its tag."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Doubles, Ints, Longs, offsets_of
from tagchain.fst.lattice import Lattices
from tagchain.fst.ranking import arc_margins, rival_stretches
from tagchain.fst.trellis import END, Trellis

from ..core.batch import Batch
from ..model.rule_book import Rule, RuleBook
from .confidence import Posterior, composers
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
    decided_by: Rule | None = None  # the rule that adds most to that, if more than the lexicon


class Explanation(NamedTuple):
    words: list[ExplainedWord]
    last_rule: Rule | None  # the longest that ends with the sentence
    cost: float
    confidence: float


def explain(pipeline: Pipeline, batch: Batch) -> Explanation:
    """Search a batch of one sentence without a beam, and say why each word got its tag."""
    pipeline = replace(pipeline, exact=True)
    decoder, decoding = pipeline.decoder, pipeline.decode(batch)
    posterior = pipeline.posterior(decoding)
    graph, path = decoding.graph, decoding.path_edges()
    [composer] = composers(decoder, decoding, exact=True).values()
    trellis, size = composer.trellis(0)
    margins = arc_margins(trellis, size, len(decoding.lattices.label))
    edges = np.unique(posterior.word_of_edge, return_index=True)[1].tolist()
    forms = [graph.forms[form] for form in graph.edge_forms()[edges].tolist()]
    candidates = _candidates(decoding.lattices, margins, posterior)
    words = list(map(ExplainedWord, forms, posterior.guessed[edges].tolist(), candidates))

    book, arcs = decoder.rule_book, decoding.paths.arc[path]
    marked = np.append(composer.lattices.label[arcs], np.int32(book.end_mark))
    longest = book.longest(book.matches(marked, offsets_of([len(marked)])), len(marked))
    *rules, last_rule = (book[rule] if rule >= 0 else None for rule in longest.tolist())
    rivals = _rival_arcs(arcs, graph.edges.token, decoding.lattices, margins, posterior)
    stretches = list(rival_stretches(trellis, size, rivals[rivals >= 0]))
    deciding = iter(_deciding_rules(book, trellis, composer.lattices, stretches))
    chosen = zip(posterior.word_of_edge[path].tolist(), arcs, rules, rivals.tolist(), strict=True)
    for number, arc, rule, rival in chosen:
        words[number] = words[number]._replace(
            tag=posterior.names[decoding.lattices.label[arc]],
            rule=rule,
            margin=float(margins[rival]) if rival >= 0 else np.inf,
            decided_by=next(deciding) if rival >= 0 else None,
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
    """For each arc of the path, the best that gives its word another tag or reading, or -1."""
    edges = lattices.arc_edges()
    words, tokens = posterior.word_of_edge[edges], token_of_edge[edges]
    lost = ~np.isin(words, words[path])
    order = np.lexsort((margins, tokens))
    order = order[np.isfinite(margins[order])]
    bounds = np.searchsorted(tokens[order], np.arange(tokens.max(initial=0) + 2))
    rivals = np.full(len(path), -1)
    for place, arc in enumerate(path.tolist()):
        near = order[bounds[tokens[arc]] : bounds[tokens[arc] + 1]]
        other_tag = (words[near] == words[arc]) & (lattices.label[near] != lattices.label[arc])
        rivals[place] = next(iter(near[lost[near] | other_tag]), -1)
    return rivals


def _deciding_rules(
    book: RuleBook, trellis: Trellis, symbols: Lattices, stretches: list[tuple[Longs, Longs]]
) -> list[Rule | None]:
    """For each stretch of the best path and its rival, the rule that sets them furthest apart."""
    if not stretches:
        return []
    sizes = np.array([(len(best), len(rival)) for best, rival in stretches])
    transitions = np.concatenate([part for pair in stretches for part in pair])
    signs = np.repeat(np.tile([-1, 1], len(sizes)), sizes.ravel())
    owners = np.repeat(np.arange(len(sizes)), sizes.sum(axis=1))
    arcs = trellis.arc[transitions]
    labels = np.where(arcs == END, np.int32(book.end_mark), symbols.label[arcs])
    leads = np.bincount(owners, signs * np.where(arcs == END, 0, symbols.cost[arcs])).clip(min=0)
    place, rule = book.matches_from(trellis.state[trellis.origin[transitions]], labels)
    keys, key_of_match = np.unique(owners[place] * len(book.cost) + rule, return_inverse=True)
    gains = np.bincount(key_of_match, signs[place] * book.cost[rule])
    deciding = [-1] * len(sizes)
    for key, gain in zip(keys.tolist(), gains.tolist(), strict=True):
        owner = key // len(book.cost)
        if gain > leads[owner]:
            leads[owner], deciding[owner] = gain, key % len(book.cost)
    return [book[rule] if rule >= 0 else None for rule in deciding]
