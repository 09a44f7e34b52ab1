"""Training sentences as flat arrays: their edges, each edge's features, and its gold label.

Every sentence is there as its chain of gold words. One with an ambiguous token is there again as
raw text would give it, wrong readings included, or the search would never learn to choose. So is
every sentence of a language without spaces, with the spans that the character model proposes.
"""

# Kernel source: compiled code reads what is defined here.

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, pairwise, repeat
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints, Longs, offsets_of, ranges_of
from tagchain.fst.rules import GAP

from ...core.batch import Batch
from ...core.hashing import Keys
from ...defaults import SEED
from ...lexicon.templates import Templates
from ...segmentation.samples import UNSPACED_SHARE, samples_of, touching_share
from ...segmentation.words.contractions import Contractions, fold
from ...segmentation.words.word_graph import (
    NO_FORM,
    READING,
    Edges,
    ReadingsOf,
    WordGraph,
    build_graph,
)
from ..data.dictionaries import Fold
from ..data.gold import GoldSentence
from .feature_index import FeatureIndex

WRONG_READING = 0
"""The label of a word that the gold reading lacks. The gold labels are numbered after it."""

_LONGEST_EXAMPLE = 256
_SILVER_SENTENCES_AT_ONCE = 300
_FIXED_FROM_COUNT, _FIXED_FROM_SHARE, _ONE_LEARNED_IN = 10, 0.99, 8


class Examples(NamedTuple):
    """Sentences as graphs whose edges are words, in the form that compiled training reads."""

    first_edge: Ints  # for each sentence. The other fields have a row for each edge
    source: Ints
    target: Ints
    label: Ints
    given: Ints  # GAP, or a tag that the edge has for sure, and is not scored for
    word_class: Ints  # rules may tell the classes apart
    features: Ints  # one for each template


class _Shard(NamedTuple):
    """Examples that have, in place of their features, the windows from which these are found."""

    examples: Examples
    attributes: Keys


_Graph = tuple[WordGraph, Ints]
"""With each edge's gold label, or GAP in a wrong reading."""


class TrainingSet:
    """Gold examples keep their features. Those of silver ones are too many, and are found anew."""

    def __init__(
        self,
        folds: Iterable[Fold],
        silver_words: int,
        contractions: Contractions,
        templates: Templates,
        only_tags: Ints,
        classes_of: Callable[[list[str]], Ints],
    ) -> None:
        """`only_tags` has the one tag that each gold label allows, or GAP."""
        self._classes_of = classes_of
        self._only_tags, self._index = only_tags, FeatureIndex(templates, silver_words)
        self._silver: list[_Shard] = []
        gold: list[_Shard] = []
        readings_of = cache(contractions.readings_of)
        for part, spans in _with_spans(folds):
            for sentences, shards in ((part.gold, gold), (part.silver, self._silver)):
                if sentences:
                    with_tokens = list(filter(part.with_tokens, sentences))
                    graphs = [_chains(sentences), _branchings(with_tokens, readings_of)]
                    graphs += spans if shards is gold else []
                    shards += [self._shard(graph, part, shards is not gold) for graph in graphs]
        first_edges, *columns, windows = zip(*(shard.examples for shard in gold), strict=True)
        features = np.empty((sum(map(len, windows)), len(templates.seed)), np.int32)
        stretches = np.split(features, offsets_of(list(map(len, windows)))[1:-1])
        for (examples, attributes), stretch in zip(gold, stretches, strict=True):
            self._index.add_gold(attributes, examples.features, stretch)
        for examples, attributes in self._silver:
            self._index.add_silver(attributes, examples.features[examples.given == GAP])
        self.keys, self.occurrences = self._index.close(features)
        first_edge = offsets_of(np.concatenate(list(map(np.diff, first_edges))))
        self.gold = Examples._make([first_edge, *map(np.concatenate, columns), features])
        bounds = first_edge, *(shard.examples.first_edge for shard in self._silver)
        self.longest = max(int(np.diff(each).max(initial=0)) for each in bounds)

    def silver_pass(self, random: np.random.Generator) -> list[Callable[[], Examples]]:
        """Makers of groups of examples, which together hold all the silver, in a random order."""
        groups = []
        for shard in self._silver:
            order = random.permutation(len(shard.examples.first_edge) - 1)
            parts = np.array_split(order, 1 + len(order) // _SILVER_SENTENCES_AT_ONCE)
            groups += [partial(self._of_silver, shard, part) for part in parts if len(part)]
        return [groups[number] for number in random.permutation(len(groups))]

    def _of_silver(self, shard: _Shard, sentences: Longs) -> Examples:
        owners, edges = ranges_of(shard.examples.first_edge, sentences)
        columns = (column[edges] for column in shard.examples[1:])
        chosen = Examples._make([offsets_of(np.bincount(owners)), *columns])
        features = np.empty((len(edges), self.gold.features.shape[1]), np.int32)
        scored = chosen.given == GAP
        features[scored] = self._index.features(shard.attributes, chosen.features[scored])
        return chosen._replace(features=features)

    def _shard(self, graph: _Graph, part: Fold, is_silver: bool) -> _Shard:
        words, labels = graph
        edges, forms, given = words.edges, words.edge_forms(), np.full_like(labels, GAP)
        if is_silver:
            given = fixed_tags(forms, np.append(self._only_tags, np.int32(GAP))[labels])
            given[(labels == GAP) | (edges.window[:, READING] != NO_FORM)] = GAP
        classes = self._classes_of(words.forms)[forms]
        columns = edges.source, edges.target, labels - np.int32(GAP), given, classes, edges.window
        return _Shard(Examples(edges.first_edge, *columns), part.attributes_of(words.forms))


def fixed_tags(words: Ints, tags: Ints) -> Ints:
    """For each word of silver text, the tag that it is given, or GAP if it is learned from.

    Half of a text's words have a form that always gets the same tag, and so teach nothing.
    `words` are the numbers of their forms, and `tags` has a GAP where a label allows several.
    """
    certain, forms, width = tags != GAP, words.max(initial=0) + 1, tags.max(initial=0) + 1
    keys, counts = np.unique(
        words[certain].astype(np.int64) * width + tags[certain], return_counts=True
    )
    form, tag = np.divmod(keys, width)
    totals = np.bincount(words[certain], minlength=forms)
    fixed = (counts >= _FIXED_FROM_COUNT) & (counts >= _FIXED_FROM_SHARE * totals[form])
    usual = np.full(forms, GAP, np.int32)
    usual[form[fixed]] = tag[fixed]
    given = usual[words]
    given[::_ONE_LEARNED_IN] = GAP
    return given


def _chains(sentences: Sequence[GoldSentence]) -> _Graph:
    """A very long sentence is cut, since the weights move only once for each example."""
    pieces = [
        sentence.forms[start : start + _LONGEST_EXAMPLE]
        for sentence, _ in sentences
        for start in range(0, len(sentence), _LONGEST_EXAMPLE)
    ]
    labels = [label for sentence in sentences for label in sentence.labels]
    return build_graph(Batch.of_words(pieces)), np.array(labels, np.int32)


def _branchings(sentences: Sequence[GoldSentence], readings_of: ReadingsOf) -> _Graph:
    token_lists: list[list[str]] = []
    right_readings: list[int] = []
    first_words: list[int] = []
    labels: list[int] = []
    for sentence, sentence_labels in sentences:
        ranges = sentence.token_ranges()
        if len(sentence) > _LONGEST_EXAMPLE or all(len(readings_of(r.form)) < 2 for r in ranges):
            continue
        right = [
            _reading_number(r.form, sentence.forms[r.first : r.end], readings_of) for r in ranges
        ]
        if GAP not in right:
            token_lists.append([token.form for token in ranges])
            right_readings += right
            first_words += [len(labels) + token.first for token in ranges]
            labels += sentence_labels
    graph = build_graph(Batch.of_words(token_lists, expand=True), readings_of)
    token, reading, position = graph.edges.token, graph.edges.reading, graph.edges.position
    is_right = reading == np.array(right_readings, np.int32)[token]
    words = (np.array(first_words, np.int32)[token] + position)[is_right]
    edge_labels = np.full(len(token), GAP, np.int32)
    edge_labels[is_right] = np.array(labels, np.int32)[words]
    return graph, edge_labels


def _with_spans(folds: Iterable[Fold]) -> Iterator[tuple[Fold, list[_Graph]]]:
    """Each fold, with the graph of its competing spans if its language has no spaces."""
    rest = iter(folds)
    parts = [next(rest)]
    # The bar is low, so that a model never has a character model without having learned from it.
    if touching_share(samples_of([s for s, _ in parts[0].gold])) < UNSPACED_SHARE / 2:
        yield from zip(chain(parts, rest), repeat([]))
        return
    from ...segmentation.unspaced.cutter_training import held_out_cuts
    from ...segmentation.unspaced.rival_spans import graph_with_gold

    parts += rest
    labels_of = {id(sentence): labels for part in parts for sentence, labels in part.gold}
    by_fold = [
        samples_of([s for s, _ in part.gold if len(s) <= _LONGEST_EXAMPLE and not s.multiwords])
        for part in parts
    ]
    samples = list(chain.from_iterable(by_fold))
    (forms, edges, _), words = graph_with_gold(held_out_cuts(samples, SEED), samples)
    labels = [label for sample in samples for label in labels_of[id(sample.sentence)]]
    edge_labels = np.array([*labels, GAP], np.int32)[words]
    bounds = pairwise(offsets_of(list(map(len, by_fold))).tolist())
    for part, (first, end) in zip(parts, bounds, strict=True):
        first_edge = edges.first_edge[first : end + 1]
        own = slice(first_edge[0], first_edge[-1])
        picked = Edges(first_edge - first_edge[0], *(column[own] for column in edges[1:]))
        yield part, [(WordGraph(forms, picked), edge_labels[own])]


def _reading_number(token: str, words: list[str], readings_of: ReadingsOf) -> int:
    """Which of a token's readings has these words; GAP if none has."""
    readings = readings_of(token)
    if not readings:
        return 0 if len(words) == 1 else GAP
    splits = [list(map(fold, reading.words)) for reading in readings]
    split = list(map(fold, words))
    return splits.index(split) if split in splits else GAP
