"""What the rules of one corpus, chained, generate of another. Both use the same labels."""

import numpy as np

from .acceptor import find_label
from .arrays import Ints, Longs
from .compiled.jit import kernel, subroutine
from .rules import GAP, ROOT, RuleTrie

ABSENT = -1
ANY_LENGTH = np.iinfo(np.int32).max


def count_covered(source: RuleTrie, target: RuleTrie) -> Longs:
    """`result[q, p]`: how many q-rules of `target` are chains of p-rules of `source`, for p <= q.

    `source` must be counted to the greatest p that will be read.
    """
    by_longest = _count_by_longest_chain(source, source.first_children(), target)
    return np.cumsum(by_longest[:, ::-1], axis=1)[:, ::-1]


def longest_accepting(trie: RuleTrie, labels: Ints) -> Ints:
    """For each run that a GAP ends, the greatest n at which strict chaining accepts it.

    A run that is itself a rule is accepted at ANY_LENGTH, and one with an unknown label at 0.
    """
    return _longest_accepting(trie, trie.first_children(), labels)


@subroutine
def _child(trie: RuleTrie, first_children: Ints, rule: int, label: int) -> int:
    return find_label(trie.label, first_children[rule], first_children[rule + 1], label)


@kernel
def _count_by_longest_chain(source: RuleTrie, first_children: Ints, target: RuleTrie) -> Longs:
    lengths = len(target.first_of_length) - 1
    counts = np.zeros((lengths, lengths), np.int64)
    twin = np.full(len(target.label), ABSENT, np.int32)  # the same rule in `source`
    twin[ROOT] = ROOT
    longest_chain = np.full(len(target.label), lengths, np.int16)
    for q in range(1, lengths):
        for rule in range(target.first_of_length[q], target.first_of_length[q + 1]):
            prefix, suffix = target.parent[rule], target.suffix[rule]
            if twin[prefix] != ABSENT:
                twin[rule] = _child(source, first_children, twin[prefix], target.label[rule])
            if twin[rule] == ABSENT:
                longest_chain[rule] = min(q - 1, longest_chain[prefix], longest_chain[suffix])
            counts[q, min(q, longest_chain[rule])] += 1
    return counts


@kernel
def _longest_accepting(trie: RuleTrie, first_children: Ints, labels: Ints) -> Ints:
    longest = np.full((labels == GAP).sum(), ANY_LENGTH, np.int32)
    run, rule, matched = 0, ROOT, 0
    for label in labels:
        if label == GAP:
            run, rule, matched = run + 1, ROOT, 0
            continue
        child = _child(trie, first_children, rule, label)
        failed = child == ABSENT
        while child == ABSENT and rule != ROOT:
            rule, matched = trie.suffix[rule], matched - 1
            child = _child(trie, first_children, rule, label)
        if child != ABSENT:
            rule, matched = child, matched + 1
        if failed:
            longest[run] = min(longest[run], matched)
    return longest
