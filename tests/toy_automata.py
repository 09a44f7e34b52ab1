"""Random toy rules and lattices, with their costs worked out from the definitions."""

import itertools
from collections import Counter

import numpy as np

from tagchain.fst.cascade import DROPPED
from tagchain.fst.lattice import Lattices
from tagchain.fst.weighted_rules import count_marked_rules, frequent_rules, summed_over_suffixes


def random_corpus(random, tags):
    return [random.integers(tags, size=random.integers(1, 8)).tolist() for _ in range(25)]


def marked_trie(corpus, tags, n):
    lengths = np.array(list(map(len, corpus)), np.int32)
    return count_marked_rules(np.concatenate(corpus, dtype=np.int32), lengths, tags, n)


def successions(sequences, n):
    return Counter(
        tuple(sequence[start:end])
        for sequence in sequences
        for start in range(len(sequence))
        for end in range(start + 1, min(start + n, len(sequence)) + 1)
    )


def random_rules(random, tags, n):
    """Weighted rules, and a function that sums every rule found in a marked sequence."""
    trie = frequent_rules(marked_trie(random_corpus(random, tags), tags, n), min_count=2)
    own = random.normal(size=len(trie.parent)).astype(np.float32)
    own[[0, tags + 2]] = 0  # the empty rule and the begin mark alone are never read
    costs = {tuple(trie.labels_of(rule)): float(cost) for rule, cost in enumerate(own)}

    def cost_of(sequence):
        found = successions([[tags + 1, *sequence, tags]], n)
        return sum(costs.get(rule, 0) * count for rule, count in found.items())

    return summed_over_suffixes(trie, own), cost_of


def random_lattice(random, tags):
    """Any acyclic shape: a chain, with edges that skip nodes or run side by side."""
    last = int(random.integers(0, 6))
    edges = [(node, node + 1) for node in range(last)]
    edges += [tuple(sorted(random.choice(last + 1, 2, replace=False))) for _ in range(last // 2)]
    edges.sort(key=lambda edge: edge[1])
    labels = [random.permutation(tags)[: random.integers(1, 4)] for _ in edges]
    first_arc = np.cumsum([0, *map(len, labels)], dtype=np.int32)
    return Lattices(
        np.array([0, len(edges)], np.int32),
        np.array([source for source, _ in edges], np.int32),
        np.array([target for _, target in edges], np.int32),
        first_arc,
        np.array(list(itertools.chain(*labels)), np.int32),
        random.uniform(0, 3, first_arc[-1]).astype(np.float32),
    )


def all_paths(lattice, node=0):
    """Every path from a node to the last, as a list of arcs."""
    if node == lattice.target.max(initial=0):
        yield []
    for edge in np.flatnonzero(lattice.source == node):
        for arc in range(lattice.first_arc[edge], lattice.first_arc[edge + 1]):
            for rest in all_paths(lattice, lattice.target[edge]):
                yield [arc, *rest]


def path_cost(lattice, arcs, cost_of):
    return float(lattice.cost[arcs].sum()) + cost_of(lattice.label[arcs].tolist())


def projected_cost(projection, costs, symbols, end_mark):
    """The sum of every rule that matches a projection of the symbols, within its reach."""
    outcome, term, held, takes, reach, _ = projection
    terms, total = [(-1, end_mark + 1)], 0
    for place, symbol in enumerate([*symbols, None]):
        paid = end_mark if symbol is None else outcome[symbol]
        near = [label for at, label in terms if place - at < reach]
        total += sum(costs.get((*near[start:], paid), 0) for start in range(len(near) + 1))
        if symbol is not None:
            settling = (
                s for s in symbols[place + 1 :] if takes[s] or max(outcome[s], held[s]) >= 0
            )
            is_taken = held[symbol] != DROPPED and takes[[*settling][:1]].any()
            label = held[symbol] if is_taken else term[symbol]
            terms += [(place, label)] if label != DROPPED else []
    return total
