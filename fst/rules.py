"""The trie of attested rules, with their counts and failure links."""

from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints, offsets_of
from tagchain.fst.jit import kernel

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


def count_rules(labels: Ints, longest: int) -> RuleTrie:
    """Every succession of up to `longest` labels in a stream that ends with a GAP."""
    starts = np.flatnonzero(labels != GAP).astype(np.int32)
    rule_at = np.zeros(len(labels), np.int32)
    first_of_length = [0, 1]
    levels = [tuple(np.array([value], np.int32) for value in (ROOT, GAP, ROOT, len(starts)))]
    by_label = np.argsort(labels, kind="stable").astype(np.int32)[len(labels) - len(starts) :]
    for length in range(1, longest + 1):
        level = _extend_rules(labels, by_label, rule_at, length, *first_of_length[-2:])
        levels.append(level)
        first_of_length.append(first_of_length[-1] + len(level[0]))
    parent, label, suffix, occurrences = map(np.concatenate, zip(*levels, strict=True))
    return RuleTrie(parent, label, suffix, occurrences, np.array(first_of_length, np.int32))


@kernel
def _extend_rules(
    labels: Ints, by_label: Ints, rule_at: Ints, length: int, first_parent: int, first_rule: int
) -> tuple[Ints, Ints, Ints, Ints]:
    """Number the rules of one length by a counting sort on their prefixes.

    `rule_at[i]` is the rule one label shorter that starts at i, or GAP; it is brought up to date.
    """
    ends = np.zeros(first_rule - first_parent + 1, np.int32)
    for last in by_label:
        start = last - length + 1
        if start >= 0 and rule_at[start] != GAP:
            ends[rule_at[start] - first_parent + 1] += 1
    for prefix in range(1, len(ends)):
        ends[prefix] += ends[prefix - 1]
    starts = np.empty(ends[-1], np.int32)
    for last in by_label:
        start = last - length + 1
        if start >= 0 and rule_at[start] != GAP:
            starts[ends[rule_at[start] - first_parent]] = start
            ends[rule_at[start] - first_parent] += 1

    shorter = rule_at.copy()
    rule_at[:] = GAP
    fields = np.zeros((4, len(starts)), np.int32)
    parent, label, suffix, occurrences = fields[0], fields[1], fields[2], fields[3]
    rule = -1
    for start in starts:
        last_label = labels[start + length - 1]
        if rule < 0 or parent[rule] != shorter[start] or label[rule] != last_label:
            rule += 1
            parent[rule], label[rule], suffix[rule] = shorter[start], last_label, shorter[start + 1]
        occurrences[rule] += 1
        rule_at[start] = first_rule + rule
    size = rule + 1
    return (
        parent[:size].copy(),
        label[:size].copy(),
        suffix[:size].copy(),
        occurrences[:size].copy(),
    )
