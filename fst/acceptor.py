"""The deterministic acceptor of weighted rules, with failure arcs, in the tropical semiring."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Ints
from .compiled.jit import inner_kernel, kernel, subroutine
from .weighted_rules import WeightedRules

TABLE_CELLS = 1 << 19
STEP = np.dtype([("cost", np.float32), ("arc", np.int32)])  # side by side, for one cache miss


class Acceptor(NamedTuple):
    """A state is a rule that longer rules extend, and arc i reads the last label of rule i.

    State 0 is the empty rule and has an arc for every label. The first states, which are the
    shortest rules and the most visited, also have every step ready in a table.
    """

    start: int
    first_arc: Ints
    failure: Ints
    failure_cost: Floats
    final_cost: Floats
    label: Ints
    target: Ints
    cost: Floats
    table: NDArray[Any]  # of STEP, for each state and label

    @property
    def state_count(self) -> int:
        return len(self.failure)

    @property
    def tag_count(self) -> int:
        return int(self.table.shape[1]) - 2


@subroutine
def find_label(labels: Ints, low: int, end: int, label: int) -> int:
    """The place of a label in the sorted `labels[low:end]`, or -1."""
    high = end
    while low < high:
        middle = (low + high) >> 1
        if labels[middle] < label:
            low = middle + 1
        else:
            high = middle
    return low if low < end and labels[low] == label else -1


@subroutine
def step(acceptor: Acceptor, state: int, label: int) -> tuple[float, int]:
    """The cost of reading a label, failures included, and the arc that reads it."""
    cost = np.float32(0)
    while state >= len(acceptor.table):
        first, end = acceptor.first_arc[state], acceptor.first_arc[state + 1]
        arc = find_label(acceptor.label, first, end, label)
        if arc >= 0:
            return cost + acceptor.cost[arc], arc
        cost += acceptor.failure_cost[state]
        state = acceptor.failure[state]
    ready = acceptor.table[np.uint32(state), np.uint32(label)]
    return cost + ready["cost"], ready["arc"]


@kernel
def steps(acceptor: Acceptor, states: Ints, labels: Ints) -> tuple[Floats, Ints]:
    """`step` for each pair of a state and a label."""
    costs, arcs = np.empty(len(states), np.float32), np.empty(len(states), np.int32)
    for index in range(len(states)):
        costs[index], arcs[index] = step(acceptor, states[index], labels[index])
    return costs, arcs


@kernel
def walk(acceptor: Acceptor, labels: Ints, bounds: Ints) -> Ints:
    """The arc, and so the longest rule, taken at each label of consecutive sequences."""
    arcs = np.empty(len(labels), np.int32)
    for sequence in range(len(bounds) - 1):
        state = acceptor.start
        for position in range(bounds[sequence], bounds[sequence + 1]):
            arcs[position] = step(acceptor, state, labels[position])[1]
            state = acceptor.target[arcs[position]]
    return arcs


def compile_acceptor(rules: WeightedRules, table_cells: int = TABLE_CELLS) -> Acceptor:
    """The acceptor of every sequence of tags."""
    trie = rules.trie
    first_child = trie.first_children()
    is_state = first_child[1:] > first_child[:-1]
    histories = np.flatnonzero(is_state)
    target = np.cumsum(is_state, dtype=np.int32) - np.int32(1)
    for level in trie.levels():
        target[level] = np.where(is_state[level], target[level], target[trie.suffix[level]])

    label_count = rules.begin_mark + 1
    shape = (min(len(histories), max(1, table_cells // label_count)), label_count)
    acceptor = Acceptor(
        start=int(target[1 + rules.begin_mark]),
        first_arc=first_child[np.append(histories, len(is_state))],
        failure=target[trie.suffix[histories]],
        failure_cost=rules.failure_cost[histories],
        final_cost=np.zeros(len(histories), np.float32),
        label=trie.label,
        target=target,
        cost=rules.cost,
        table=np.zeros(shape, STEP),
    )
    _fill_table(acceptor)
    states = np.arange(len(histories), dtype=np.int32)
    acceptor.final_cost[:] = steps(acceptor, states, np.full_like(states, rules.end_mark))[0]
    return acceptor


def strictly_chained(acceptor: Acceptor, rules: WeightedRules, length: int) -> Acceptor:
    """The same costs, but only for sequences whose every stretch of up to `length` tags is a rule.

    The rules must be all those attested. The marks weigh, but never forbid: so a state may fail
    only by dropping the begin mark, or down to `length` - 1 tags, and final costs stay.
    """
    trie = rules.trie
    may_fail = trie.label == rules.begin_mark
    for level in trie.levels()[1:]:
        may_fail[level] = may_fail[trie.parent[level]]
    may_fail |= trie.lengths() >= length
    histories = trie.parent[acceptor.first_arc[:-1]]
    strict = acceptor._replace(
        failure_cost=np.where(may_fail[histories], acceptor.failure_cost, np.float32(np.inf)),
        table=np.zeros_like(acceptor.table),
    )
    _fill_table(strict)
    return strict


@inner_kernel
def _fill_table(acceptor: Acceptor) -> None:
    for state, row in enumerate(acceptor.table):
        if state > 0:
            shorter = acceptor.table[acceptor.failure[state]]
            for label in range(len(row)):
                row[label]["arc"] = shorter[label]["arc"]
                row[label]["cost"] = acceptor.failure_cost[state] + shorter[label]["cost"]
        for arc in range(acceptor.first_arc[state], acceptor.first_arc[state + 1]):
            ready = row[acceptor.label[arc]]
            ready["arc"], ready["cost"] = arc, acceptor.cost[arc]
