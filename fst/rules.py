"""The trie of attested rules, with their counts and failure links."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .arrays import Flags, Ints, Longs, offsets_of
from .compiled.jit import kernel

ROOT = 0
GAP = -1
"""A label that no rule crosses: the end of a sentence, or a word whose tag is not known."""


class RuleTrie(NamedTuple):
    """One node for each rule, ordered by length, then parent, then label. Node 0 is empty.

    So the children of a node are consecutive, and a rule comes after its prefix and its suffix.
    """

    parent: Ints  # the rule without its last label
    label: Ints  # its last label
    suffix: Ints  # the rule without its first label: the failure link
    occurrences: Ints
    first_of_length: Ints  # rules of length k are first_of_length[k] to first_of_length[k + 1]

    @property
    def longest(self) -> int:
        return len(self.first_of_length) - 2

    def levels(self) -> list[slice]:
        """The rules of length 1, those of length 2, and so on."""
        return [slice(*bounds) for bounds in pairwise(self.first_of_length[1:].tolist())]

    def of_length(self, length: int) -> slice:
        """The rules of one length: none, past the longest that was counted."""
        first, end = self.first_of_length.take([length, length + 1], mode="clip").tolist()
        return slice(first, end)

    def lengths(self) -> Ints:
        sizes = np.diff(self.first_of_length)
        return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)

    def first_children(self) -> Ints:
        """The children of rule r are result[r] to result[r + 1]."""
        return offsets_of(np.bincount(self.parent[1:], minlength=len(self.parent))) + np.int32(1)

    def labels_of(self, rule: int) -> list[int]:
        labels = []
        while rule != ROOT:
            labels.append(int(self.label[rule]))
            rule = int(self.parent[rule])
        return labels[::-1]

    def closure(self, rules: Flags) -> Flags:
        """Those rules, with their prefixes and suffixes, and every rule of one label."""
        closed = rules.copy()
        for level in self.levels()[:0:-1]:
            closed[self.parent[level][closed[level]]] = True
            closed[self.suffix[level][closed[level]]] = True
        closed[: self.first_of_length[2]] = True
        return closed

    def restricted(self, keep: np.ndarray) -> "RuleTrie":
        """The trie of the kept rules, which must include their own prefixes and suffixes."""
        renumbered = offsets_of(keep)
        return RuleTrie(
            renumbered[self.parent[keep]],
            self.label[keep],
            renumbered[self.suffix[keep]],
            self.occurrences[keep],
            renumbered[self.first_of_length],
        )


def trie_of(rules: Ints, label_count: int) -> tuple[RuleTrie, Ints]:
    """The trie of some rules, of every stretch of them and of each single label.

    Each row of `rules` is a rule, followed by GAPs. Also returns the node of each row.
    The trie's occurrences are left at zero.
    """
    parents: list[Longs]
    parents, labels = [np.zeros(1 + label_count, np.int64)], [np.arange(GAP, label_count)]
    suffixes, nodes = parents.copy(), rules.astype(np.int64) + 1  # the node at each start
    found, size = nodes[:, 0].copy(), 1 + label_count
    for length in range(2, rules.shape[1] + 1):
        rows, starts = np.nonzero(rules[:, length - 1 :] != GAP)
        keys = nodes[rows, starts] * label_count + rules[rows, starts + length - 1]
        keys, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
        parents.append(keys // label_count)
        labels.append(keys % label_count)
        suffixes.append(nodes[rows[firsts], starts[firsts] + 1])
        nodes[rows, starts] = size + numbers
        found[rows[starts == 0]] = size + numbers[starts == 0]
        size += len(keys)
    parent, label, suffix = (
        np.concatenate(c).astype(np.int32) for c in (parents, labels, suffixes)
    )
    bounds = offsets_of([1, label_count, *map(len, parents[1:])])
    return RuleTrie(parent, label, suffix, np.zeros(size, np.int32), bounds), found.astype(np.int32)


def run_lengths(labels: Ints) -> Longs:
    """How many labels lie between each GAP and the one before it."""
    return np.diff(np.flatnonzero(labels == GAP), prepend=-1) - 1


def count_occurrences(labels: Ints, longest: int) -> int:
    """How many rules `count_rules` would find if none were seen twice."""
    runs = run_lengths(labels)
    capped = np.minimum(runs, longest)
    return int((capped * runs - capped * (capped - 1) // 2).sum())


def count_rules(labels: Ints, longest: int) -> RuleTrie:
    """Every succession of up to `longest` labels in a stream that ends with a GAP."""
    buckets = offsets_of(np.bincount(labels[labels != GAP]))
    capacity = 1 + count_occurrences(labels, longest)  # pages never written take no memory
    parent, label, suffix, occurrences = (np.zeros(capacity, np.int32) for _ in range(4))
    trie = RuleTrie(parent, label, suffix, occurrences, np.ones(longest + 2, np.int32))
    label[ROOT], occurrences[ROOT], trie.first_of_length[0] = GAP, buckets[-1], ROOT

    rule_at = np.zeros(len(labels), np.int32)
    seen = np.zeros((len(labels), 2), np.int32)
    seen[:, 0] = np.arange(len(labels))
    spare = np.empty_like(seen)
    for length in range(1, longest + 1):
        ends = _prepend_labels(labels, seen, buckets, spare)
        seen = seen[: _number_rules(trie, length, spare, buckets, ends, rule_at, seen)]
    size = trie.first_of_length[-1]
    return RuleTrie(parent[:size], label[:size], suffix[:size], occurrences[:size], trie[-1])


@kernel
def _prepend_labels(labels: Ints, seen: Ints, buckets: Ints, longer: Ints) -> Ints:
    """One pass of a radix sort: file each occurrence under the label that comes before it.

    A row of `seen` is a start and the rule there, in the trie's order. A row of `longer` is the
    start before and that same rule, now a suffix. Returns where each label's bucket ends.
    """
    ends = buckets[:-1].copy()
    for row in range(len(seen)):
        start = seen[row, 0] - 1
        label = labels[start]  # before the first comes the last, a GAP
        if label != GAP:
            longer[ends[label], 0], longer[ends[label], 1] = start, seen[row, 1]
            ends[label] += 1
    return ends


@kernel
def _number_rules(
    trie: RuleTrie, length: int, longer: Ints, buckets: Ints, ends: Ints, rule_at: Ints, seen: Ints
) -> int:
    """Add the rules of one length, and bring `rule_at` (by start) and `seen` up to date."""
    rule, rows = trie.first_of_length[length] - 1, 0
    for first_label in range(len(ends)):
        previous_suffix = -1
        for row in range(buckets[first_label], ends[first_label]):
            start, suffix = longer[row, 0], longer[row, 1]
            if suffix != previous_suffix:
                rule, previous_suffix = rule + 1, suffix
                trie.parent[rule], trie.suffix[rule] = rule_at[start], suffix
                trie.label[rule] = first_label if suffix == ROOT else trie.label[suffix]
            trie.occurrences[rule] += 1
            rule_at[start] = rule
            seen[rows, 0], seen[rows, 1] = start, rule
            rows += 1
    trie.first_of_length[length + 1] = rule + 1
    return rows
