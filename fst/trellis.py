"""One sentence's lattice ∘ acceptors, written out, and sums over its paths in the log semiring."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import Doubles, Floats, Ints
from .cascade import (
    Cascade,
    Composition,
    Pairs,
    final_cost,
    find_pair,
    move_others,
    read_first,
    read_others,
)
from .compiled.jit import inner_kernel, subroutine

END = -1
"""The lattice arc of a transition that reads the end mark."""

FULL = -1


class Trellis(NamedTuple):
    """The workspace of a composition.

    Pair 0 is the start. Transitions are in topological order, and the last ones read the end mark
    into the one final pair.
    """

    pairs: Pairs
    forward: Doubles  # for each pair: the log-sum of the costs of all ways to it
    visits: Doubles  # for each pair: the probability of passing through it
    origin: Ints  # for each transition
    destination: Ints
    arc: Ints  # of the lattice
    rule: Ints  # for each transition and acceptor: the arc that it pays for, or 0
    cost: Doubles
    probability: Doubles
    first_of_node: Ints

    @classmethod
    def with_capacity(cls, transitions: int, nodes: int, cascade: Cascade) -> "Trellis":
        origin, destination, arc = np.empty((3, transitions + 1), np.int32)
        rule = np.empty((transitions + 1, len(cascade.window)), np.int32)
        forward, visits, cost, probability = np.empty((4, transitions + 1))
        pairs, by_node = Pairs.with_capacity(transitions, cascade), np.empty(nodes + 2, np.int32)
        return cls(
            pairs, forward, visits, origin, destination, arc, rule, cost, probability, by_node
        )


class Beam(NamedTuple):
    """A node is left from at most `width` pairs, none more than `margin` above the best."""

    width: int
    margin: float


class RuleCosts(NamedTuple):
    """Costs still being learned. A transition pays them for its rules and their suffixes."""

    own: Floats
    suffix: Ints  # for each rule; 0 after one of a single label
    dropout: NDArray[np.uint64]  # a random multiplier, and the share of 2 ** 32 that is left out


EXACT = Beam(np.iinfo(np.int32).max, np.inf)
NO_RULE_COSTS = RuleCosts(np.empty(0, np.float32), np.empty(0, np.int32), np.zeros(2, np.uint64))


def composed(composition: Composition) -> tuple[Trellis, int]:
    """The exact trellis of a batch of one sentence, and the number of its transitions."""
    lattice = composition.lattices
    capacity, nodes = 16 * len(lattice.label) + 16, len(lattice.source) + 1
    while True:
        trellis = Trellis.with_capacity(capacity, nodes, composition.cascade)
        size = compose(trellis, composition, 0, NO_RULE_COSTS, EXACT)
        if size != FULL:
            return trellis, size
        capacity *= 4


@inner_kernel
def compose(
    trellis: Trellis, composition: Composition, sentence: int, learned: RuleCosts, beam: Beam
) -> int:
    """Compose and sum forward. Returns the number of transitions (0 with no path), or FULL."""
    lattices, cascade, pairs = composition.lattices, composition.cascade, trellis.pairs
    trellis.forward[0], trellis.first_of_node[0], trellis.first_of_node[1] = 0.0, 0, 1
    last_edge = lattices.first_edge[sentence + 1]
    node = size = ending = row = 0
    # One turn more than there are edges, for the end mark.
    for edge in range(lattices.first_edge[sentence], last_edge + 1):
        if edge < last_edge:
            source, target = lattices.source[edge], lattices.target[edge]
            first_arc, end_arc = lattices.first_arc[edge], lattices.first_arc[edge + 1]
            row = composition.row[composition.word[edge], 0]
        else:
            source, target, first_arc, end_arc, ending = node, node + 1, END, END + 1, size
        with_others = edge < last_edge and composition.active[edge] != 0
        if target != node:
            node = target
            trellis.first_of_node[node + 1] = trellis.first_of_node[node]
        ceiling, left = _ceiling(trellis, source, beam), beam.width
        for pair in range(trellis.first_of_node[source], trellis.first_of_node[source + 1]):
            if trellis.forward[pair] > ceiling or left == 0:
                continue
            left -= 1
            if size + end_arc - first_arc >= len(trellis.arc):
                return FULL
            for arc in range(first_arc, end_arc):
                rules, spare = trellis.rule[size], trellis.first_of_node[node + 1]
                if arc == END:
                    cost, state = final_cost(cascade, pairs, pair, rules), 0
                else:
                    tag = lattices.label[arc]
                    rule_cost, rules[0] = read_first(cascade, pairs.state[pair], row, tag)
                    cost = float(rule_cost + lattices.cost[arc])
                    state = cascade.acceptor.target[rules[0]]
                    for number in range(1, len(rules)):
                        rules[number] = 0
                    if with_others:
                        cost += read_others(composition, pairs, pair, edge, tag, rules)
                        move_others(composition, pairs, pair, edge, tag, spare)
                if cost < np.inf:
                    trellis.origin[size], trellis.arc[size] = pair, arc
                    trellis.cost[size] = cost
                    if len(learned.suffix):
                        trellis.cost[size] += _learned_cost(learned, rules)
                    _arrive(trellis, size, node, state, with_others)
                    size += 1
    return size if size > ending else 0


@inner_kernel
def weigh_transitions(trellis: Trellis, size: int) -> None:
    """Give each transition the probability that a path takes it. There must be a path."""
    final = trellis.destination[size - 1]
    for pair in range(final):
        trellis.visits[pair] = 0.0
    trellis.visits[final] = 1.0
    for transition in range(size - 1, -1, -1):
        origin, destination = trellis.origin[transition], trellis.destination[transition]
        excess = trellis.forward[origin] + trellis.cost[transition] - trellis.forward[destination]
        trellis.probability[transition] = trellis.visits[destination] * np.exp(-excess)
        trellis.visits[origin] += trellis.probability[transition]


@subroutine
def _learned_cost(learned: RuleCosts, rules: Ints) -> float:
    cost = np.float32(0)
    for longest in rules:
        rule = longest
        while rule > 0:
            cost += learned.own[rule] * is_kept(learned, rule)
            rule = learned.suffix[rule]
    return float(cost)


@subroutine
def is_kept(learned: RuleCosts, rule: int) -> bool:
    """False if dropout leaves a rule out."""
    return bool((np.uint64(rule) * learned.dropout[0]) >> np.uint64(32) >= learned.dropout[1])


@subroutine
def _arrive(trellis: Trellis, transition: int, node: int, state: int, with_others: bool) -> None:
    cost = trellis.forward[trellis.origin[transition]] + trellis.cost[transition]
    spare = trellis.first_of_node[node + 1]
    pair = find_pair(trellis.pairs, trellis.first_of_node[node], spare, state, with_others)
    if pair == spare:
        trellis.first_of_node[node + 1] += 1
        trellis.forward[pair] = cost
    else:
        other = trellis.forward[pair]
        trellis.forward[pair] = min(cost, other) - np.log(1.0 + np.exp(-abs(cost - other)))
    trellis.destination[transition] = pair


@subroutine
def _ceiling(trellis: Trellis, node: int, beam: Beam) -> float:
    """The highest forward cost that the beam keeps: its margin, narrowed until its width holds."""
    first, end = trellis.first_of_node[node], trellis.first_of_node[node + 1]
    best, margin = np.inf, beam.margin
    for pair in range(first, end):
        best = min(best, trellis.forward[pair])
    kept = end - first
    while kept > beam.width and margin > 1e-3:
        margin *= 0.8
        kept = 0
        for pair in range(first, end):
            kept += trellis.forward[pair] <= best + margin
    return best + margin
