"""How many successions chained rules simulate: paths are counted, never listed.

The rules of length p are the arcs of an automaton whose states are the rules of length p - 1.
An arc leads from a rule's prefix to its suffix, and a path of k arcs spells p + k - 1 labels.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import Ints, Longs
from .compiled.jit import inner_kernel
from .rules import RuleTrie


class PathCounts(NamedTuple):
    """For each state, an integer of any size, as digits in base 2^bits, the lowest first."""

    digits: list[Longs]
    bits: int

    def total(self) -> int:
        sums = map(_sum_in_halves, self.digits)
        return sum(((high << 32) + low) << (i * self.bits) for i, (high, low) in enumerate(sums))

    def of(self, states: Ints | slice) -> NDArray[np.object_]:
        """The counts of some states, as Python integers."""
        parts = [d[states].astype(object) << (i * self.bits) for i, d in enumerate(self.digits)]
        return np.asarray(sum(parts), np.object_)


def chaining_arcs(trie: RuleTrie, p: int) -> tuple[Ints, Ints]:
    """The source and target of each rule of length p. States are numbered from 0."""
    rules, first_state = trie.of_length(p), np.int32(trie.of_length(p - 1).start)
    return trie.parent[rules] - first_state, trie.suffix[rules] - first_state


def paths_from_states(trie: RuleTrie, p: int) -> Iterator[PathCounts]:
    """How many paths of 0, 1, 2... arcs leave each state, without end."""
    sources, targets = chaining_arcs(trie, p)
    states = len(trie.label[trie.of_length(p - 1)])
    # No state has more arcs than there are labels, so a step cannot overflow a digit.
    bits = 62 - len(trie.label[trie.of_length(1)]).bit_length()
    digits = [np.ones(states, np.int64)]
    while True:
        yield PathCounts(digits, bits)
        shorter, digits = digits, [np.zeros(states, np.int64) for _ in digits]
        for before, after in zip(shorter, digits, strict=True):
            _prepend_arc(sources.view(np.uint32), targets.view(np.uint32), before, after)
        if digits[-1].max(initial=0) >> (bits - 1):
            digits.append(np.zeros(states, np.int64))
        for low, high in pairwise(digits):
            _carry(low, high, bits)


def count_simulated(trie: RuleTrie, p: int, longest: int) -> dict[int, int]:
    """For each q from p + 1 to `longest`, how many successions of q labels the p-rules chain."""
    by_length = zip(range(p - 1, longest + 1), paths_from_states(trie, p), strict=False)
    return {q: paths.total() for q, paths in by_length if q > p}


@inner_kernel
def _prepend_arc(
    sources: NDArray[np.uint32], targets: NDArray[np.uint32], before: Longs, after: Longs
) -> None:
    for arc in range(len(sources)):
        after[sources[arc]] += before[targets[arc]]


@inner_kernel
def _carry(low: Longs, high: Longs, bits: int) -> None:
    for state in range(len(low)):
        high[state] += low[state] >> bits
        low[state] &= (1 << bits) - 1


@inner_kernel
def _sum_in_halves(digits: Longs) -> tuple[int, int]:
    high = low = 0
    for state in range(len(digits)):
        high += digits[state] >> 32
        low += digits[state] & 0xFFFFFFFF
    return high, low
