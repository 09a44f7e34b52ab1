"""The rule trie, and the costs that the three weightings give to a sequence."""

import itertools
import math

import numpy as np
import pytest
from toy_automata import marked_trie, random_corpus, successions

from tagchain.fst.acceptor import compile_acceptor, steps, strictly_chained
from tagchain.fst.weighted_rules import smoothed_by_counts, summed_over_suffixes

TAGS = 5
END_MARK, BEGIN_MARK = TAGS, TAGS + 1


def cost_in(acceptor, sequence):
    state, total = acceptor.start, 0.0
    for label in sequence:
        (cost,), (arc,) = steps(acceptor, np.array([state], np.int32), np.array([label], np.int32))
        state, total = acceptor.target[arc], total + cost
    return total + acceptor.final_cost[state]


@pytest.mark.parametrize("n", [1, 2, 3, 6, 32])
def test_the_trie_holds_each_succession_with_its_count_and_suffix(n):
    corpus = random_corpus(np.random.default_rng(n), TAGS)
    trie = marked_trie(corpus, TAGS, n)
    rules = [tuple(trie.labels_of(rule)) for rule in range(len(trie.parent))]
    expected = successions([[BEGIN_MARK, *tags, END_MARK] for tags in corpus], n)
    assert dict(zip(rules[1:], trie.occurrences[1:], strict=True)) == expected
    assert [rules[suffix] for suffix in trie.suffix] == [rule[1:] for rule in rules]


def test_a_learned_cost_is_the_sum_of_every_rule_that_matches():
    det, noun, end, begin = range(4)
    trie = marked_trie([[det, noun]], 2, 3)
    weights = {(noun,): 1, (det, noun): 20, (begin, det, noun): 300, (noun, end): 4000}
    own = [weights.get(tuple(trie.labels_of(rule)), 0) for rule in range(len(trie.parent))]
    acceptor = compile_acceptor(summed_over_suffixes(trie, np.array(own, np.float32)))
    assert cost_in(acceptor, [det, noun]) == 1 + 20 + 300 + 4000
    assert cost_in(acceptor, [noun, det, noun]) == 1 + (1 + 20) + 4000
    assert cost_in(acceptor, [det, noun, det]) == 1 + 20 + 300


@pytest.mark.parametrize("n", [1, 2, 3, 5])
def test_count_weights_follow_their_formula_and_sum_to_one(n):
    corpus = random_corpus(np.random.default_rng(n), TAGS)
    counts = successions([[BEGIN_MARK, *tags, END_MARK] for tags in corpus], n)
    outcomes = range(END_MARK + 1)

    def probability(tag, history):
        seen = [counts[(*history, other)] for other in outcomes]
        if not history:
            return seen[tag] / sum(seen)
        prior = 10 * 2.5 ** min(len(history), 3)
        shorter = (prior + 0.9 * np.count_nonzero(seen)) * probability(tag, history[1:])
        return (max(seen[tag] - 0.9, 0) + shorter) / (sum(seen) + prior)

    acceptor = compile_acceptor(smoothed_by_counts(marked_trie(corpus, TAGS, n)), table_cells=20)
    for sequence in random_corpus(np.random.default_rng(100), TAGS) + corpus:
        labels = [BEGIN_MARK, *sequence, END_MARK]
        expected = sum(
            -math.log(probability(labels[at], labels[max(0, at - n + 1) : at]))
            for at in range(1, len(labels))
        )
        assert cost_in(acceptor, sequence) == pytest.approx(expected, abs=1e-3)
    for state in range(acceptor.state_count):
        costs, _ = steps(acceptor, np.full(len(outcomes), state, np.int32), np.int32(outcomes))
        assert np.exp(-costs).sum() == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(("n", "length"), [(2, 2), (3, 3), (3, 2), (5, 5), (5, 3), (12, 4)])
def test_strict_chaining_keeps_the_costs_and_accepts_only_chains_of_rules(n, length):
    corpus = random_corpus(np.random.default_rng(n), TAGS)[:12]
    rules = smoothed_by_counts(marked_trie(corpus, TAGS, n))
    lenient = compile_acceptor(rules, table_cells=50)
    strict = strictly_chained(lenient, rules, length)
    attested = successions(corpus, length)
    short = (s for size in range(1, 5) for s in itertools.product(range(TAGS), repeat=size))
    for sequence in itertools.chain(short, corpus):
        is_chain = successions([sequence], length).keys() <= attested.keys()
        assert cost_in(strict, sequence) == (cost_in(lenient, sequence) if is_chain else math.inf)
