"""The deterministic acceptor of weighted rules, with failure arcs, in the tropical semiring."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Ints, offsets_of
from .compiled.jit import inner_kernel, kernel, subroutine
from .rules import trie_of
from .weighted_rules import WeightedRules

TABLE_CELLS = 1 << 19
NO_ROW = -1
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
    row: Ints  # for each state, where its steps start in the table; NO_ROW if they are not there
    table: NDArray[Any]  # of STEP
    tag_count: int  # the labels that come before the two marks

    @classmethod
    def of_table(
        cls, start: int, table: NDArray[Any], target: Ints, final_cost: Floats
    ) -> "Acceptor":
        """An acceptor that never fails, as `table` has a STEP for each state and label."""
        (states, labels), no_arcs = table.shape, np.empty(0, np.int32)
        row, failure = np.arange(states, dtype=np.int32) * labels, np.zeros(states, np.int32)
        cells, no_costs = table.ravel(), final_cost[:0]
        return cls(
            start,
            no_arcs,
            failure,
            no_costs,
            final_cost,
            no_arcs,
            target,
            no_costs,
            row,
            cells,
            labels,
        )

    @property
    def state_count(self) -> int:
        return len(self.failure)

    def depths(self) -> Ints:
        """For each state, how many failures lead from it to state 0: the length of its rule."""
        depths, states = np.zeros(self.state_count, np.int32), np.arange(1, self.state_count)
        shorter = states.astype(np.int32)
        while len(states):
            depths[states] += 1
            shorter = self.failure[shorter]
            states, shorter = states[shorter > 0], shorter[shorter > 0]
        return depths


@subroutine
def find_label(labels: Ints, low: int, end: int, label: int) -> int:
    """The place of a label in the sorted `labels[low:end]`, or -1."""
    if low + label < end and labels[low + label] == label:  # as where a state has every label
        return low + label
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
    while acceptor.row[np.uint32(state)] == NO_ROW:
        first, end = acceptor.first_arc[state], acceptor.first_arc[state + 1]
        arc = find_label(acceptor.label, first, end, label)
        if arc >= 0:
            return cost + acceptor.cost[arc], arc
        cost += acceptor.failure_cost[state]
        state = acceptor.failure[state]
    ready = acceptor.table[np.uint32(acceptor.row[np.uint32(state)] + label)]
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


def compile_acceptor(
    rules: WeightedRules, table_cells: int = TABLE_CELLS, leads_to: Ints | None = None
) -> Acceptor:
    """The acceptor of every sequence of labels.

    An arc leads to the state of its rule, or of that rule's longest suffix that is a state. With
    `leads_to`, it leads to the state of the rule given there instead.
    """
    trie = rules.trie
    first_child = trie.first_children()
    is_state = first_child[1:] > first_child[:-1]
    histories = np.flatnonzero(is_state)
    target = np.cumsum(is_state, dtype=np.int32) - np.int32(1)
    for level in trie.levels():
        target[level] = np.where(is_state[level], target[level], target[trie.suffix[level]])

    failure = target[trie.suffix[histories]]
    if leads_to is not None:
        target = target[leads_to]

    label_count = rules.begin_mark + 1
    tabled = min(len(histories), max(1, table_cells // label_count))
    row = np.full(len(histories), NO_ROW, np.int32)
    row[:tabled] = np.arange(tabled) * label_count
    acceptor = Acceptor(
        start=int(target[1 + rules.begin_mark]),
        first_arc=first_child[np.append(histories, len(is_state))],
        failure=failure,
        failure_cost=rules.failure_cost[histories],
        final_cost=np.zeros(len(histories), np.float32),
        label=trie.label,
        target=target,
        cost=rules.cost,
        row=row,
        table=np.zeros(tabled * label_count, STEP),
        tag_count=rules.end_mark,
    )
    _fill_table(acceptor)
    states = np.arange(len(histories), dtype=np.int32)
    acceptor.final_cost[:] = steps(acceptor, states, np.full_like(states, rules.end_mark))[0]
    return acceptor


def free_acceptor(tag_count: int) -> Acceptor:
    """The acceptor of one state, in which every sequence of labels costs nothing."""
    trie = trie_of(np.empty((0, 1), np.int32), tag_count + 2)[0]
    return compile_acceptor(WeightedRules(trie, *np.zeros((2, len(trie.label)), np.float32)))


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


def disjoint_union(acceptors: Sequence[Acceptor]) -> Acceptor:
    """The acceptors side by side, the states and arcs of each numbered after the one before's.

    It has the start and the tag count of the first.
    """
    if len(acceptors) == 1:
        return acceptors[0]
    sizes = np.array([(a.state_count, len(a.label), len(a.table)) for a in acceptors], np.int32)
    parts = []
    for each, (states, arcs, cells) in zip(acceptors, sizes.cumsum(0) - sizes, strict=True):
        table = each.table.copy()
        table["arc"] += arcs
        parts.append(
            each._replace(
                first_arc=each.first_arc[:-1] + np.int32(arcs),
                failure=each.failure + np.int32(states),
                target=each.target + np.int32(states),
                row=np.where(each.row == NO_ROW, each.row, each.row + np.int32(cells)),
                table=table,
            )
        )
    arrays: dict[str, Any] = {
        name: np.concatenate([getattr(part, name) for part in parts])
        for name in Acceptor._fields[1:-1]
    }
    # A state's arcs end where the next state's start, which for the next acceptor's state 0 is one
    # arc too far. That is its empty rule, whose label is made to sort last and match nothing.
    arrays["label"][offsets_of(sizes[:, 1])[1:-1]] = np.iinfo(np.int32).max
    arrays["first_arc"] = np.append(arrays["first_arc"], np.int32(len(arrays["label"])))
    return acceptors[0]._replace(**arrays)


@inner_kernel
def _fill_table(acceptor: Acceptor) -> None:
    table, labels = acceptor.table, acceptor.tag_count + 2
    for state in range(len(table) // labels):
        row, shorter = acceptor.row[state], acceptor.row[acceptor.failure[state]]
        for label in range(labels if state else 0):
            ready, fallback = table[row + label], table[shorter + label]
            ready["arc"] = fallback["arc"]
            ready["cost"] = acceptor.failure_cost[state] + fallback["cost"]
        for arc in range(acceptor.first_arc[state], acceptor.first_arc[state + 1]):
            ready = table[row + acceptor.label[arc]]
            ready["arc"], ready["cost"] = arc, acceptor.cost[arc]
