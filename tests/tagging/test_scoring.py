"""The lexicon's vectorised sums, against plain sums of the model's weights."""

import numpy as np
import pytest
from toy_language import tagged_sentences, toy_tagger

from tagchain import Tagger
from tagchain.core.batch import Batch
from tagchain.core.vocabulary import Vocabulary
from tagchain.fst.lattice import Pruning
from tagchain.lexicon.restriction import Restriction
from tagchain.lexicon.templates import READING_GROUP, compile_templates
from tagchain.lexicon.weight_table import UNIT
from tagchain.segmentation.words.word_graph import NO_FORM, READING, build_graph

WORD = (1 << 64) - 1


def mixed(key, value):
    key = (key ^ value) * 0x9E3779B97F4A7C15 & WORD
    return (key ^ key >> 32) * 0x9E3779B97F4A7C15 & WORD


def plain_costs(lexicon, attributes, window):
    templates, weights = compile_templates(lexicon.templates), lexicon.weights
    parts, reading = np.zeros(lexicon.parts.total), np.zeros(lexicon.parts.total)
    for number, key in enumerate(templates.seed.tolist()):
        terms = zip(templates.attribute[number], templates.place[number], strict=True)
        values = [int(attributes[name, window[at]]) for name, at in terms][: templates.size[number]]
        for value in values:
            key = mixed(key, value)
        key = np.uint64(key >> 20 << 20)
        row = np.searchsorted(weights.keys[:-1], key)
        for_reading = number >= templates.first_of_group[READING_GROUP]
        if all(values) and weights.keys[row] == key:
            span = slice(weights.first[row], weights.first[row + 1])
            (reading if for_reading else parts)[weights.part[span]] += weights.weight[span] * UNIT
    scores = np.add.reduceat(parts[lexicon.parts.part], lexicon.parts.first[:-1])
    return scores.max() - scores - reading[0] * (window[READING] != NO_FORM)


def test_every_arc_costs_the_sum_of_its_features():
    tagger = Tagger.load("fr")
    lexicon, tag_count = tagger.model.lexicon, len(tagger.model.tagset)
    sentences = [["Le", "goût", "des", "glorps", "du", "port", "au", "port"], ["Oui"]]
    graph = build_graph(
        Batch.of_words(sentences, expand=True), tagger.model.contractions.readings_of
    )
    lattices = lexicon.lattices(
        graph, Pruning(tag_count, np.inf), Restriction.none(graph, tag_count), Vocabulary()
    )
    attributes = lexicon.attributes(graph.forms)
    for edge, window in enumerate(graph.edges.window):
        arcs = slice(lattices.first_arc[edge], lattices.first_arc[edge + 1])
        expected = plain_costs(lexicon, attributes, window)
        assert sorted(lattices.label[arcs]) == list(range(tag_count))
        assert lattices.cost[arcs] == pytest.approx(expected[lattices.label[arcs]])


def test_the_size_of_a_batch_changes_no_tag():
    tagger = toy_tagger(context=True)
    sentences = [[], *([word for word, _ in s] for s in tagged_sentences(60, seed=4)), []]
    assert tagger.tag_sents(sentences) == list(map(tagger.tag, sentences))
