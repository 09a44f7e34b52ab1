"""Training sentences as flat arrays: their edges, each edge's features, and its gold label.

Every sentence is there as its chain of gold words. One with an ambiguous token is there again as
raw text would give it, rival readings included, or the search would never learn to choose.
"""

# Kernel source: compiled code reads what is defined here.

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, Ints, Longs, offsets_of

from ..core.batch import Batch
from ..core.hashing import Keys
from ..lexicon.attributes import Dictionaries, attributes_of
from ..lexicon.templates import READING_GROUP, Templates
from ..segmentation.contractions import Contractions, fold
from ..segmentation.word_graph import ReadingsOf, WordGraph, build_graph
from .feature_index import FeatureIndex
from .gold import GoldSentence

RIVAL = -1
"""The label of a word of a wrong reading. The last row of `allowed`, its own, is empty."""

_LONGEST_EXAMPLE = 256


class Examples(NamedTuple):
    first_edge: Ints
    source: Ints
    target: Ints
    label: Ints
    features: Ints  # for each edge and template
    tag_templates: int  # how many of the templates weigh tags; the others weigh readings
    allowed: Flags


class _Graph(NamedTuple):
    words: WordGraph
    labels: Ints


def build_examples(
    folds: Sequence[Sequence[GoldSentence]],
    treebank_folds: Sequence[Sequence[GoldSentence]],
    dictionaries: Iterator[Dictionaries],
    contractions: Contractions,
    templates: Templates,
    allowed: Flags,
) -> tuple[Examples, Keys, Longs]:
    """The examples, and the key and count of each of their features.

    `treebank_folds` holds those sentences of `folds` whose corpus marks multiword tokens.
    """
    readings_of = cache(contractions.readings_of)
    branchings = [_branchings(sentences, readings_of) for sentences in treebank_folds]
    graphs = list(zip(map(_chains, folds), branchings, strict=True))
    edges = [graph.words.edges for graph in chain.from_iterable(graphs)]
    features = np.empty((sum(len(e.source) for e in edges), len(templates.seed)), np.int32)
    index, done = FeatureIndex(templates), 0
    for of_fold, fold_dictionaries in zip(graphs, dictionaries, strict=True):
        for words, labels in of_fold:
            attributes = attributes_of(words.forms, fold_dictionaries)
            index.number(attributes, words.edges.window, features[done : done + len(labels)])
            done += len(labels)
    examples = Examples(
        offsets_of(np.concatenate([np.diff(e.first_edge) for e in edges])),
        np.concatenate([e.source for e in edges]),
        np.concatenate([e.target for e in edges]),
        np.concatenate([graph.labels for graph in chain.from_iterable(graphs)]),
        features,
        int(templates.first_of_group[READING_GROUP]),
        np.vstack((allowed, np.zeros_like(allowed[0]))),
    )
    return examples, *index.thin_out(features)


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


def _reading_number(token: str, words: list[str], readings_of: ReadingsOf) -> int:
    """Which of a token's readings has these words; RIVAL if none has."""
    readings = readings_of(token)
    if not readings:
        return 0 if len(words) == 1 else RIVAL
    splits = [list(map(fold, reading.words)) for reading in readings]
    split = list(map(fold, words))
    return splits.index(split) if split in splits else RIVAL
