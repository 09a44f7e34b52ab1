"""Why each word of a sentence got its tag."""

from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from tagchain.fst.acceptor import walk
from tagchain.fst.arrays import offsets_of
from tagchain.fst.composer import Composer
from tagchain.fst.ranking import arc_margins

from ..core.batch import Batch
from .confidence import Posterior
from .decoder import Decoder, Decoding
from .pipeline import Pipeline

END_MARK, BEGIN_MARK = "</s>", "<s>"


class Candidate(NamedTuple):
    tag: str
    cost: float  # in the lexicon, with any weight from a constraint
    probability: float
    margin: float  # what the best path with this tag costs over the best of all


class FiredRule(NamedTuple):
    tags: list[str]
    occurrences: int  # in training


class ExplainedWord(NamedTuple):
    """A word of a reading that lost has no tag, rule or margin."""

    form: str
    guessed: bool
    candidates: list[Candidate]  # the best first
    tag: str | None = None
    rule: FiredRule | None = None  # the longest that ends here
    margin: float | None = None  # to the best other tag or reading; infinite if there is none


class Explanation(NamedTuple):
    words: list[ExplainedWord]
    last_rule: FiredRule  # the longest that ends with the sentence
    cost: float
    confidence: float


def explain(pipeline: Pipeline, batch: Batch) -> Explanation:
    """Search a batch of one sentence without a beam, and say why each word got its tag."""
    pipeline = replace(pipeline, exact=True)
    decoder, decoding = pipeline.decoder, pipeline.search(batch)
    posterior = pipeline.posterior(decoding)
    graph, path = decoding.graph, decoding.path_edges()
    candidates = _candidates(decoder, decoding, posterior)
    edges = np.unique(posterior.word_of_edge, return_index=True)[1].tolist()
    forms = [graph.forms[form] for form in graph.edge_forms()[edges].tolist()]
    words = list(map(ExplainedWord, forms, posterior.guessed[edges].tolist(), candidates))
    labels = decoding.path_labels(path).tolist()
    *rules, last_rule = _fired_rules(decoder, labels)
    chosen = dict(
        zip(posterior.word_of_edge[path].tolist(), zip(labels, rules, strict=True), strict=True)
    )
    tokens = graph.edges.token[edges].tolist()
    for _, group in groupby(range(len(words)), tokens.__getitem__):
        numbers = list(group)
        rivals = [other for n in numbers if n not in chosen for other in candidates[n]]
        for number in filter(chosen.__contains__, numbers):
            tag, rule = posterior.names[chosen[number][0]], chosen[number][1]
            others = [*rivals, *(other for other in candidates[number] if other.tag != tag)]
            margin = min((other.margin for other in others), default=np.inf)
            words[number] = words[number]._replace(tag=tag, rule=rule, margin=margin)
    confidence = float(posterior.of_sentences(decoding.paths)[0])
    return Explanation(words, last_rule, float(decoding.paths.cost[0]), confidence)


def _candidates(
    decoder: Decoder, decoding: Decoding, posterior: Posterior
) -> list[list[Candidate]]:
    lattices = decoding.lattices
    composer = Composer(lattices, decoder.acceptor(int(decoding.chained_length[0])), exact=True)
    costs, margins = np.full((2, len(posterior.label)), np.inf)
    np.minimum.at(costs, posterior.candidate_of_arc, lattices.cost)
    of_arcs = arc_margins(*composer.trellis(0), len(lattices.label))
    np.minimum.at(margins, posterior.candidate_of_arc, of_arcs)
    tags = map(posterior.names.__getitem__, posterior.label.tolist())
    every = list(
        map(Candidate, tags, costs.tolist(), posterior.probability.tolist(), margins.tolist())
    )
    bounds = posterior.first_candidate.tolist()
    return [sorted(every[span], key=lambda c: c.margin) for span in map(slice, bounds, bounds[1:])]


def _fired_rules(decoder: Decoder, labels: list[int]) -> list[FiredRule]:
    rules, names = decoder.model.rules, [*decoder.model.tagset.names, END_MARK, BEGIN_MARK]
    marked = np.array([*labels, rules.end_mark], np.int32)
    return [
        FiredRule([names[n] for n in rules.trie.labels_of(rule)], int(rules.trie.occurrences[rule]))
        for rule in walk(decoder.acceptor(), marked, offsets_of([len(marked)])).tolist()
    ]
