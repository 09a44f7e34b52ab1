"""A trained list of acceptors: every use of it sees the costs that its rules define."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from toy_automata import projected_cost
from toy_language import TRAINING, tagged_sentences, toy_tagger

from tagchain import Tagger
from tagchain.core.batch import Batch
from tagchain.core.spans import impossible_pairs

SENTENCES = [[word for word, _ in s][:4] for s in tagged_sentences(8, seed=5)]


@cache
def tagger():
    """Its tags have features, so that every projection has rules."""
    categories = {"DET": "DET", "NOUN": "NOUN", "VERB": "VERB"}
    sentences = [
        [(w, f"{categories.get(tag, 'ADV')}|Size={len(w) % 2}") for w, tag in s] for s in TRAINING
    ]
    return Tagger.train(sentences, 5, min_count=1).using(context=False, exact=True)


@cache
def own_costs(number):
    rules = tagger().model.rules[number]
    trie, costs = rules.weighted.trie, rules.own_costs().tolist()
    return {tuple(trie.labels_of(rule)): cost for rule, cost in enumerate(costs)}


@cache
def every_path(words):
    model, lattice = tagger().model, tagger().decode([words]).lattices
    costs, stand_ins = {}, model.lexicon.stand_ins(list(words))
    for arcs in map(list, product(*map(range, lattice.first_arc, lattice.first_arc[1:]))):
        tags, cost = lattice.label[arcs], lattice.cost[arcs].sum()
        for number, rules in enumerate(model.rules):
            table, classes = (
                rules.alphabet.symbols(len(model.tagset)),
                rules.alphabet.classes_of(stand_ins),
            )
            symbols, end = table[classes, tags].tolist(), rules.weighted.end_mark
            cost += projected_cost(rules.projection, own_costs(number), symbols, end)
        costs[tuple(model.tagset.names[tag] for tag in tags)] = cost
    return dict(sorted(costs.items(), key=lambda item: item[1]))


def test_every_acceptor_has_rules():
    assert len(tagger().model.rules) == 5
    assert all(np.abs(rules.weighted.cost).max() > 0.1 for rules in tagger().model.rules)


@pytest.mark.parametrize("words", list(map(tuple, SENTENCES)), ids=" ".join)
def test_engines_confidence_n_best_and_explain_agree_with_brute_force(words):
    costs = every_path(words)
    best, lowest = next(iter(costs.items()))
    assert tuple(tag for _, tag in tagger().tag(words)) == best
    ranked = tagger().n_best(words, 5)
    assert [r.cost for r in ranked] == pytest.approx(list(costs.values())[:5], abs=1e-3)
    weights = {tags: np.exp(lowest - cost) for tags, cost in costs.items()}
    for place, word in enumerate(tagger().assess(words).words):
        share = sum(weight for tags, weight in weights.items() if tags[place] == word.tag)
        assert word.confidence == pytest.approx(share / sum(weights.values()), abs=1e-4)
    for place, word in enumerate(tagger().explain(words).words):
        others = [cost for tags, cost in costs.items() if tags[place] != word.tag]
        assert word.margin == pytest.approx(min(others, default=np.inf) - lowest, abs=1e-3)
    pytest.importorskip("pynini")
    assert tagger().using(engine="openfst").tag(words) == tagger().tag(words)


def test_a_rule_reaches_n_words_and_explain_names_its_words():
    def sentence(opener, size):
        return [opener[:2], *[("very", "ADV")] * size, ("old", "ADJ"), ("link", opener[2])]

    openers = ("if", "SCONJ", "VERB"), ("oh", "INTJ", "X")
    training = [sentence(opener, size) for opener in openers for size in range(4)] * 20
    far = [[word for word, _ in sentence(opener, 6)] for opener in openers]
    short, long = (Tagger.train(training, n, context=False) for n in (8, 9))
    assert [pairs[-1][1] for pairs in long.tag_sents(far)] == ["VERB", "X"]
    assert len({pairs[-1][1] for pairs in short.tag_sents(far)}) == 1
    rule = long.explain(far[0]).words[-1].decided_by
    assert rule.projection == "skeleton" and (rule.words[0], rule.words[-1]) == ("if", "link")


def test_the_tagger_without_context_is_saved_and_is_the_one_that_no_context_trains(tmp_path):
    toy_tagger(context=True).save(tmp_path / "model")
    alone = Tagger.load(tmp_path / "model").using(context=False)
    costs = [each.decode(SENTENCES).paths.cost.tolist() for each in (alone, toy_tagger())]
    assert costs[0] == costs[1]
    assert alone.using(context=True).model.settings.context


@pytest.mark.parametrize("weights", ["learned", "counts"])
def test_no_path_crosses_a_forbidden_pair(weights):
    named = [("see", "O"), ("New", "B-LOC"), ("York", "E-LOC"), ("and", "O"), ("York", "S-LOC")]
    whole = Tagger.train([named, [("New", "O"), ("see", "O")]] * 3, 3, weights=weights)
    names = whole.model.tagset.names
    impossible = impossible_pairs(names)
    for each in (whole, whole.using(context=False)):
        batch = Batch.of_words([["York", "New", "zorg", "York", "New"]])
        for decoding, _ in each.pipeline.ranked(each.pipeline.decode(batch), 200):
            labels = [len(names), *decoding.path_labels(decoding.path_edges()), len(names)]
            assert not impossible[labels[:-1], labels[1:]].any()
