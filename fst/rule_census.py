"""How many rules there are of every length, in memory linear in the stream.

The trie of all rules is quadratic in the length of a sentence. Its sorted suffixes say as much:
each brings one new rule for every length past what it shares with the suffix before it.
"""

from typing import NamedTuple

import numpy as np

from .arrays import Ints, Longs
from .compiled.jit import kernel
from .rules import GAP, RuleTrie, run_lengths


class Census(NamedTuple):
    attested: dict[int, int]  # length -> distinct rules, for every length that has one
    longest_repeated: int  # every longer rule is seen once


def take_census(trie: RuleTrie, labels: Ints) -> Census:
    """Count the rules of a stream: from its trie as far as that goes, then by sorting."""
    runs = run_lengths(labels)
    long_runs = runs[runs > trie.longest]
    labels = labels[np.repeat(runs > trie.longest, runs + 1)]
    shared = _shared_with_previous(labels, _suffix_ranks(labels))
    occurrences = _at_least(_at_least(np.bincount(long_runs, minlength=1)))
    distinct = occurrences - _at_least(np.bincount(shared, minlength=len(occurrences)))

    counts = np.diff(trie.first_of_length).tolist() + distinct[trie.longest + 1 :].tolist()
    repeated = [
        k for k, rules in enumerate(trie.levels(), 1) if (trie.occurrences[rules] > 1).any()
    ]
    return Census(
        {length: count for length, count in enumerate(counts) if length and count},
        max([int(shared.max(initial=0)), *repeated]),
    )


def _at_least(histogram: Longs) -> Longs:
    return np.cumsum(histogram[::-1], dtype=np.int64)[::-1]


def _suffix_ranks(labels: Ints) -> Longs:
    """Sort the suffixes by prefix doubling. Each GAP counts as a label of its own."""
    size = len(labels)
    gaps = labels == GAP
    ranks: Longs = np.cumsum(gaps) - 1
    tied = np.flatnonzero(~gaps)
    ranks[tied] = gaps.sum()
    keys, sorted_on = labels[tied].astype(np.int64), 1
    while len(tied):
        order = np.argsort(keys)
        tied = _split_ties(tied[order], keys[order], ranks)
        # Suffixes that are still tied have met no GAP, so they cannot run off the end.
        keys = ranks[tied] * size + ranks[tied + sorted_on]
        sorted_on *= 2
    return ranks


@kernel
def _split_ties(suffixes: Longs, keys: Longs, ranks: Longs) -> Longs:
    """Rank suffixes that come sorted by rank, then key. Return those that are still tied."""
    tied = np.zeros(len(suffixes), np.bool_)
    old_rank, group_start, rank = -1, 0, 0
    for i, suffix in enumerate(suffixes):
        if ranks[suffix] != old_rank:
            old_rank, group_start = ranks[suffix], i
        if i and keys[i] == keys[i - 1]:
            tied[i] = tied[i - 1] = True
        else:
            rank = old_rank + i - group_start
        ranks[suffix] = rank
    return suffixes[tied]


@kernel
def _shared_with_previous(labels: Ints, ranks: Longs) -> Ints:
    """Kasai's algorithm: how many labels each suffix shares with the one sorted before it."""
    suffixes = np.empty(len(labels), np.int32)
    for start, rank in enumerate(ranks):
        suffixes[rank] = start
    shared = np.zeros(len(labels), np.int32)
    length = 0
    for start, rank in enumerate(ranks):
        other = suffixes[rank - 1]
        while labels[start + length] != GAP and labels[start + length] == labels[other + length]:
            length += 1
        shared[start] = length
        length = max(length - 1, 0)
    return shared
