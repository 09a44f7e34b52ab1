"""Rules with begin and end marks, and the costs that make them an acceptor."""

from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints, offsets_of
from .rules import GAP, RuleTrie, count_rules

FORBIDDEN_COST = 1000.0
"""Of a pair of tags that may not follow each other. It is finite, so that a sentence still gets a
path if its lattice, or the tags that a user gave, leave no other."""
NO_PAIRS = np.empty((0, 2), np.int32)
_DISCOUNT = 0.9
_PRIOR, _PRIOR_GROWTH, _LONGEST_GROWING = 10.0, 2.5, 3
"""In occurrences. The prior grows by that factor with each of a history's first labels."""


class WeightedRules(NamedTuple):
    """The labels are the tags, then the end mark, then the begin mark. Each is a rule."""

    trie: RuleTrie
    cost: Floats  # of a rule's last label, when this is the longest rule that matches
    failure_cost: Floats  # of leaving a rule for its suffix, when no child matches

    @property
    def end_mark(self) -> int:
        return int(self.trie.first_of_length[2]) - 3

    @property
    def begin_mark(self) -> int:
        return self.end_mark + 1


def count_marked_rules(
    tags: Ints, lengths: Ints, tag_count: int, longest: int, pairs: Ints = NO_PAIRS
) -> RuleTrie:
    """The rules of consecutive sentences of the given lengths. A tag may be a GAP.

    Each row of `pairs` is made a rule too, as if it had been seen once more.
    """
    bounds = offsets_of(lengths + 3)
    stream = np.full(bounds[-1], GAP, np.int32)
    stream[np.arange(len(tags)) + 3 * np.repeat(np.arange(len(lengths)), lengths) + 1] = tags
    stream[bounds[:-1]] = tag_count + 1
    stream[bounds[1:] - 2] = tag_count
    unseen = np.setdiff1d(np.arange(tag_count), tags)
    alone = np.column_stack((unseen, np.full_like(unseen, GAP))).ravel()
    added = np.insert(pairs, 2, GAP, axis=1).ravel()
    return count_rules(np.concatenate((stream, alone, added), dtype=np.int32), longest)


def frequent_rules(trie: RuleTrie, min_count: int, most_states: int | None = None) -> RuleTrie:
    """All rules of one or two labels, and the longer ones seen `min_count` times.

    The count is raised as far as needed for their acceptor to have at most `most_states`.
    """
    is_long = trie.lengths() > 2
    if most_states is not None:
        frequent = np.flatnonzero(is_long & (trie.occurrences >= min_count))
        commonest_child = np.zeros(len(is_long), np.int32)
        np.maximum.at(commonest_child, trie.parent[frequent], trie.occurrences[frequent])
        counts = np.sort(commonest_child[commonest_child > 0])[::-1]
        spare_states = max(0, most_states - int(trie.first_of_length[2]))
        min_count = int(counts[spare_states]) + 1 if spare_states < len(counts) else min_count
    return trie.restricted(~is_long | (trie.occurrences >= min_count))


def forbidding(rules: WeightedRules, pairs: Ints, cost: float = FORBIDDEN_COST) -> WeightedRules:
    """With a cost added to each rule that ends in one of the pairs, which must be rules."""
    trie, size = rules.trie, rules.begin_mark + 1
    endings = trie.label[trie.parent].astype(np.int64) * size + trie.label
    crossing = np.isin(endings, pairs @ (size, 1))
    return rules._replace(cost=(rules.cost + crossing * cost).astype(np.float32))


def summed_over_suffixes(trie: RuleTrie, own_cost: Floats) -> WeightedRules:
    """Where a rule matches, so do all its suffixes: its arc carries their costs too."""
    cost = own_cost.astype(np.float32)
    for rules in trie.levels()[1:]:
        cost[rules] += cost[trie.suffix[rules]]
    return WeightedRules(trie, cost, np.zeros_like(cost))


def smoothed_by_counts(trie: RuleTrie) -> WeightedRules:
    """-log P(label | history), by interpolated absolute discounting written as back-off.

    P(t | h) = (c(h, t) - d + (θ + d * types(h)) * P(t | shorter h)) / (c(h) + θ), where the first
    term is 0 for an unseen t. The prior θ keeps a history that was seldom seen from being trusted.
    """
    size = len(trie.parent)
    occurrences = trie.occurrences.astype(np.float64)
    unigrams, *longer = trie.levels()
    occurrences[unigrams.stop - 1] = 0  # the begin mark is never predicted
    types = np.bincount(trie.parent[1:], minlength=size)
    mass = np.bincount(trie.parent[1:], occurrences[1:], size)
    prior = _PRIOR * _PRIOR_GROWTH ** np.minimum(trie.lengths(), _LONGEST_GROWING)
    back_off = (prior + _DISCOUNT * types) / (mass + prior)

    probability = np.ones(size)
    probability[unigrams] = np.maximum(occurrences[unigrams], 1) / mass[0]
    for rules in longer:
        history = trie.parent[rules]
        own = (occurrences[rules] - _DISCOUNT) / (mass[history] + prior[history])
        probability[rules] = own + back_off[history] * probability[trie.suffix[rules]]
    cost, failure_cost = (-np.log(value).astype(np.float32) for value in (probability, back_off))
    return WeightedRules(trie, cost, failure_cost)
