"""Rules over projections, against sums over every path that use no acceptor."""

from functools import cache
from itertools import groupby, product

import numpy as np
import pytest
from toy_language import TRAINING, tagged_sentences, toy_tagger

from tagchain import Tagger
from tagchain.core.batch import Batch
from tagchain.core.spans import impossible_pairs
from tagchain.fst.projected_rules import COST_UNIT
from tagchain.fst.projections import ANCHORED, NO_TERM, RUN, Alphabet, grow_memory

SENTENCES = [[word for word, _ in s][:4] for s in tagged_sentences(8, seed=5)]


@cache
def tagger():
    """Its tags have features, so that every projection has rules."""
    categories = {"DET": "DET", "NOUN": "NOUN", "VERB": "VERB"}
    sentences = [
        [(w, f"{categories.get(tag, 'ADV')}|Size={len(w) % 2}") for w, tag in s] for s in TRAINING
    ]
    return Tagger.train(sentences, 5, min_count=1).using(context=False, exact=True)


def whole_past(alphabet, labels):
    """The last two symbols, and the skeleton before them, from the latest back."""
    begin, coarse = alphabet.first_tag_term - 1, alphabet.coarse_terms()
    terms = [begin, *(alphabet.first_tag_term + label for label in labels)]
    kept = [coarse[term] for term in terms[:-1] if not alphabet.skipped_terms()[term]]
    skeleton = [term for term, _ in groupby(kept)]
    if len(terms) > 1 and not alphabet.skipped_terms()[terms[-2]]:
        skeleton.pop()
    return terms[:-3:-1] + skeleton[::-1]


def matches(alphabet, kind, history, labels):
    """Whether a history is true of a path, by the definition of its projection."""
    views = alphabet.views()[[alphabet.size + 1, *labels]].tolist()
    if kind == RUN:
        last = views[len(views) - len(history) :]
        return len(history) <= len(views) and all(map(list.__contains__, last, history))
    if kind == ANCHORED:
        *history, anchor = history
        if anchor not in views.pop():
            return False
    kept = (terms[0] for terms in views if not alphabet.skipped_terms()[terms[0]])
    return [term for term, _ in groupby(kept)][-len(history) :] == history


def cost_of(rules, labels):
    """Walks the tree of states by its definition, and sums the rules one by one."""
    alphabet, coarse, total = rules.alphabet, rules.alphabet.coarse_terms(), 0
    children = {pair: at for at, pair in enumerate(zip(*rules.memory, strict=True)) if at}
    known = []
    for place, label in enumerate([*labels, alphabet.size]):
        past, state, depth = whole_past(alphabet, labels[:place]), 0, 0
        # A state knows no more than the one before it knew, and the symbol that led from it.
        if place:
            past[1] = known[0]
            older = [coarse[term] for term in known[1:] if not alphabet.skipped_terms()[term]]
            past = past[: 2 + len(older) - (older[:1] == [coarse[known[0]]])]
        known = []
        while depth < len(past):
            term = past[depth] if (state, past[depth]) in children else coarse[past[depth]]
            if (state, term) not in children:
                break
            state, depth, known = children[state, term], depth + 1, [*known, term]
        for history in rules.remembered[slice(*rules.first_remembered[state : state + 2])]:
            terms = rules.term[slice(*rules.first_term[history : history + 2])].tolist()
            assert matches(alphabet, rules.kind[history], terms, labels[:place])
            own = slice(*rules.first_rule[history : history + 2])
            total += rules.cost[own][np.isin(rules.outcome[own], alphabet.views()[label])].sum()
        total += label * 157 % 256 / 256
    return total * COST_UNIT


@cache
def every_path(words):
    decoding = tagger().decode([words])
    lattice = tagger().decoder.over_symbols(decoding.graph, decoding.lattices)
    names, costs = tagger().model.tagset.names, {}
    for arcs in map(list, product(*map(range, lattice.first_arc, lattice.first_arc[1:]))):
        tags = tuple(names[tag] for tag in decoding.lattices.label[arcs])
        costs[tags] = lattice.cost[arcs].sum() + cost_of(tagger().model.rules, lattice.label[arcs])
    return dict(sorted(costs.items(), key=lambda item: item[1]))


def test_every_projection_has_rules():
    assert set(tagger().decoder.rule_book.projection.tolist()) == {0, 1, 2, 3}
    assert tagger().decoder.rule_book.length.max() == 5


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


def test_explain_names_the_rule_that_reaches_across_a_clause():
    def sentence(opener, size):
        middle = [("the", "DET"), ("net", "NOUN"), ("of", "ADP"), ("Ys", "PROPN")][:size]
        return [opener[:2], *middle, ("link", opener[2])]

    openers = ("if", "SCONJ", "VERB"), ("oh", "INTJ", "X")
    trained = Tagger.train([sentence(o, size) for o in openers for size in (3, 4)] * 30)
    words = ["if", "the", "net", "of", "Ys", "link"]
    last = trained.using(context=False).explain(words).words[-1]
    assert last.tag == "VERB" and last.decided_by.projection == "skeleton"
    assert "SCONJ" in last.decided_by.tags


def test_the_memory_keeps_to_its_budget():
    random = np.random.default_rng(0)
    nothing = np.empty(0, np.int32)
    alphabet = Alphabet(np.arange(5, dtype=np.int32), np.arange(5) == 0, nothing, nothing)
    labels = np.insert(random.integers(5, size=20_000), np.arange(0, 20_000, 10), 6)
    sizes = [len(grow_memory(alphabet, labels, 12, 2, most, False)[1]) for most in (200, 10**6)]
    assert 100 < sizes[0] <= 200 < sizes[1]
    pasts = grow_memory(alphabet, labels, 2, 2, 200, False)[0].pasts()
    assert (pasts[:, 1] == NO_TERM).all()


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
        for decoding, _ in each.ranked(each.search(batch), 200):
            labels = [len(names), *decoding.path_labels(decoding.path_edges()), len(names)]
            assert not impossible[labels[:-1], labels[1:]].any()
