"""Training sentences as flat arrays: their edges, each edge's features, and its gold label.

Every sentence is there as its chain of gold words. One with an ambiguous token is there again as
raw text would give it, rival readings included, or the search would never learn to choose. So is
every sentence of a language without spaces, with the spans that the character model proposes.
"""

# Kernel source: compiled code reads what is defined here.

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, pairwise, repeat
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, Ints, Longs, offsets_of, ranges_of
from tagchain.fst.rules import GAP

from ...core.batch import Batch
from ...core.hashing import Keys
from ...defaults import SEED
from ...lexicon.templates import READING_GROUP, Templates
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
from ..data.gold import GoldSentence, only_tags
from ..data.settled import settled_tags
from .feature_index import FeatureIndex

RIVAL = -1
"""The label of a word of a wrong reading. The last row of `allowed`, its own, is empty."""

_LONGEST_EXAMPLE = 256
_SILVER_SENTENCES_AT_ONCE = 300


class Examples(NamedTuple):
    first_edge: Ints
    source: Ints
    target: Ints
    label: Ints
    given: Ints  # for each edge: GAP, or a tag that it has for sure, and is not scored for
    features: Ints  # for each edge and template
    tag_templates: int  # how many of the templates weigh tags; the others weigh readings
    allowed: Flags
    word_class: Ints  # for each edge; rules may tell the classes apart


class _Graph(NamedTuple):
    words: WordGraph
    labels: Ints


class _Shard(NamedTuple):
    graph: _Graph
    attributes: Keys
    word_class: Ints


class _SilverShard(NamedTuple):
    """Only what training reads of a shard, as there may be millions of edges."""

    first_edge: Ints
    source: Ints
    target: Ints
    label: Ints
    given: Ints
    window: Ints
    attributes: Keys
    word_class: Ints


class Fold(NamedTuple):
    """Sentences whose words are looked up in the same dictionaries."""

    gold: Sequence[GoldSentence]
    silver: Sequence[GoldSentence]
    with_tokens: Callable[[GoldSentence], bool]  # whether its corpus marks multiword tokens
    attributes_of: Callable[[list[str]], Keys]


class TrainingSet:
    """Gold examples keep their features. Those of silver ones are too many, and are found anew."""

    def __init__(
        self,
        folds: Iterable[Fold],
        silver_words: int,
        contractions: Contractions,
        templates: Templates,
        allowed: Flags,
        classes_of: Callable[[list[str]], Ints] | None = None,
    ) -> None:
        self._classes_of = classes_of or (lambda forms: np.zeros(len(forms), np.int32))
        self._readings_of = cache(contractions.readings_of)
        self._templates, self._index = templates, FeatureIndex(templates, silver_words)
        self._allowed = np.vstack((allowed, np.zeros_like(allowed[0])))
        self._silver: list[_SilverShard] = []
        gold: list[_Shard] = []
        for part, spans in _with_spans(folds):
            gold += self._shards(part.gold, part, spans)
            if part.silver:
                self._silver += map(self._silver_shard, self._shards(part.silver, part, []))
        sizes = offsets_of([len(shard.graph.labels) for shard in gold])
        features = np.empty((sizes[-1], len(templates.seed)), np.int32)
        for (graph, attributes, _), start, end in zip(gold, sizes, sizes[1:], strict=False):
            self._index.number(attributes, graph.words.edges.window, features[start:end])
        for shard in self._silver:
            self._index.admit(shard.attributes, shard.window[shard.given == GAP])
        self.keys, self.occurrences = self._index.thin_out(features)
        edges = [shard.graph.words.edges for shard in gold]
        self.gold = self._examples(
            np.concatenate([np.diff(e.first_edge) for e in edges]),
            np.concatenate([e.source for e in edges]),
            np.concatenate([e.target for e in edges]),
            np.concatenate([shard.graph.labels for shard in gold]),
            np.full(len(features), GAP, np.int32),
            features,
            np.concatenate([shard.word_class for shard in gold]),
        )
        bounds = self.gold.first_edge, *(shard.first_edge for shard in self._silver)
        self.longest = max(int(np.diff(each).max(initial=0)) for each in bounds)

    def silver_pass(self, random: np.random.Generator) -> list[Callable[[], Examples]]:
        """Makers of groups of examples, which together hold all the silver, in a random order."""
        groups = []
        for shard in self._silver:
            order = random.permutation(len(shard.first_edge) - 1)
            parts = np.array_split(order, 1 + len(order) // _SILVER_SENTENCES_AT_ONCE)
            groups += [partial(self._of_silver, shard, part) for part in parts if len(part)]
        return [groups[number] for number in random.permutation(len(groups))]

    def _silver_shard(self, shard: _Shard) -> _SilverShard:
        (words, labels), attributes, word_class = shard
        first_edge, source, target, window, *_ = words.edges
        given = settled_tags(words.edge_forms(), only_tags(self._allowed)[labels])
        given[(labels == RIVAL) | (window[:, READING] != NO_FORM)] = GAP
        edges = first_edge, source, target, labels, given, window
        return _SilverShard(*edges, attributes, word_class)

    def _of_silver(self, shard: _SilverShard, sentences: Longs) -> Examples:
        owners, chosen = ranges_of(shard.first_edge, sentences)
        scored = shard.given[chosen] == GAP
        features = np.empty((len(chosen), len(self._templates.seed)), np.int32)
        features[scored] = self._index.features(shard.attributes, shard.window[chosen[scored]])
        columns = (each[chosen] for each in (shard.source, shard.target, shard.label, shard.given))
        return self._examples(np.bincount(owners), *columns, features, shard.word_class[chosen])

    def _examples(self, lengths: Ints | Longs, *columns: Ints) -> Examples:
        source, target, labels, given, features, classes = columns
        tag_templates = int(self._templates.first_of_group[READING_GROUP])
        edges = offsets_of(lengths), source, target, labels, given
        return Examples(*edges, features, tag_templates, self._allowed, classes)

    def _shards(
        self, sentences: Sequence[GoldSentence], fold: Fold, spans: list[_Graph]
    ) -> list[_Shard]:
        with_tokens = list(filter(fold.with_tokens, sentences))
        graphs = _chains(sentences), _branchings(with_tokens, self._readings_of), *spans
        return [
            _Shard(
                graph,
                fold.attributes_of(graph.words.forms),
                self._classes_of(graph.words.forms)[graph.words.edge_forms()],
            )
            for graph in graphs
        ]


def _chains(sentences: Sequence[GoldSentence]) -> _Graph:
    """A very long sentence is cut, since the weights move only once for each example."""
    pieces = [
        sentence.forms[start : start + _LONGEST_EXAMPLE]
        for sentence, _ in sentences
        for start in range(0, len(sentence), _LONGEST_EXAMPLE)
    ]
    labels = [label for sentence in sentences for label in sentence.labels]
    return _Graph(build_graph(Batch.of_words(pieces)), np.array(labels, np.int32))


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
        if RIVAL not in right:
            token_lists.append([token.form for token in ranges])
            right_readings += right
            first_words += [len(labels) + token.first for token in ranges]
            labels += sentence_labels
    graph = build_graph(Batch.of_words(token_lists, expand=True), readings_of)
    token, reading, position = graph.edges.token, graph.edges.reading, graph.edges.position
    is_right = reading == np.array(right_readings, np.int32)[token]
    words = (np.array(first_words, np.int32)[token] + position)[is_right]
    edge_labels = np.full(len(token), RIVAL, np.int32)
    edge_labels[is_right] = np.array(labels, np.int32)[words]
    return _Graph(graph, edge_labels)


def _with_spans(folds: Iterable[Fold]) -> Iterator[tuple[Fold, list[_Graph]]]:
    """Each fold, with the graph of its rival spans if its language has no spaces."""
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
    edge_labels = np.array([*labels, RIVAL], np.int32)[words]
    bounds = pairwise(offsets_of(list(map(len, by_fold))).tolist())
    for part, (first, end) in zip(parts, bounds, strict=True):
        first_edge = edges.first_edge[first : end + 1]
        own = slice(first_edge[0], first_edge[-1])
        picked = Edges(first_edge - first_edge[0], *(column[own] for column in edges[1:]))
        yield part, [_Graph(WordGraph(forms, picked), edge_labels[own])]


def _reading_number(token: str, words: list[str], readings_of: ReadingsOf) -> int:
    """Which of a token's readings has these words; RIVAL if none has."""
    readings = readings_of(token)
    if not readings:
        return 0 if len(words) == 1 else RIVAL
    splits = [list(map(fold, reading.words)) for reading in readings]
    split = list(map(fold, words))
    return splits.index(split) if split in splits else RIVAL
