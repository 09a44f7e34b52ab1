"""Every tag sequence of a sentence's lattice, costed from the model's rules with no acceptor."""

import itertools
from functools import cache

import numpy as np
from toy_language import tagged_sentences, toy_tagger

SENTENCES = [[word for word, _ in s][:5] for s in tagged_sentences(12, seed=3)]
TAGGER = toy_tagger(context=True)


@cache
def _rule_costs():
    rules = TAGGER.model.rules[0].weighted
    return {tuple(rules.trie.labels_of(n)): float(cost) for n, cost in enumerate(rules.cost)}


def rules_cost(labels):
    """At each label, the cost that the longest rule ending there carries."""
    rules, costs = TAGGER.model.rules[0].weighted, _rule_costs()
    marked = (rules.begin_mark, *labels, rules.end_mark)
    return sum(
        next(costs[marked[start:end]] for start in range(end) if marked[start:end] in costs)
        for end in range(2, len(marked) + 1)
    )


def sequences(words, lattice=None):
    """A map from tags to their cost, the cheapest first."""
    lattice = lattice or TAGGER.decode([words]).lattices
    names, found = TAGGER.model.tagset.names, {}
    for arcs in itertools.product(*map(range, lattice.first_arc, lattice.first_arc[1:])):
        labels = lattice.label[list(arcs)].tolist()
        cost = float(lattice.cost[list(arcs)].sum()) + rules_cost(labels)
        found[tuple(names[label] for label in labels)] = cost
    return dict(sorted(found.items(), key=lambda item: item[1]))


def probabilities(costs):
    weights = np.exp(-np.array(list(costs.values())))
    return dict(zip(costs, weights / weights.sum(), strict=True))


def tags_of(pairs):
    return tuple(tag for _, tag in pairs)
