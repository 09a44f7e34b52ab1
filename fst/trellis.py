"""One sentence's lattice ∘ acceptor, written out, and sums over its paths in the log semiring."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .acceptor import Acceptor, step
from .arrays import Doubles, Floats, Ints
from .compiled.jit import inner_kernel, subroutine
from .lattice import Lattices

END = -1
"""The lattice arc of a transition that reads the end mark."""

FULL = -1


class Trellis(NamedTuple):
    """The workspace of a composition. A pair joins a lattice node and an acceptor state.

    Pair 0 is the start. Transitions are in topological order, and the last ones read the end mark
    into the one final pair.
    """

    state: Ints  # for each pair
    forward: Doubles  # for each pair: the log-sum of the costs of all ways to it
    visits: Doubles  # for each pair: the probability of passing through it
    origin: Ints  # for each transition
    destination: Ints
    arc: Ints  # of the lattice
    rule: Ints  # the arc of the acceptor
    cost: Doubles
    probability: Doubles
    first_of_node: Ints
    of_state: Ints  # a hint, trusted only if it points into the current node at the same state

    @classmethod
    def with_capacity(cls, transitions: int, nodes: int, acceptor: Acceptor) -> "Trellis":
        state, origin, destination, arc, rule = np.empty((5, transitions + 1), np.int32)
        forward, visits, cost, probability = np.empty((4, transitions + 1))
        indexes = np.empty(nodes + 2, np.int32), np.empty(acceptor.state_count, np.int32)
        return cls(
            state, forward, visits, origin, destination, arc, rule, cost, probability, *indexes
        )


class Beam(NamedTuple):
    """A node is left from at most `width` pairs, none more than `margin` above the best."""

    width: int
    margin: float


class RuleCosts(NamedTuple):
    """Costs still being learned, which a transition pays beside the acceptor's.

    Over whole tags, it pays for its rule and all that rule's suffixes. Over projections, it pays
    for each history of its state followed by each view of its label.
    """

    own: Floats
    suffix: Ints  # for each rule over whole tags
    first_history: Ints  # for each state of an acceptor over projections
    history: Ints  # rows of where a history's costs start in `own`, and how many terms have one
    views: Ints  # for each label
    dropout: NDArray[np.uint64]  # a random multiplier, and the share of 2 ** 32 that is left out


EXACT = Beam(np.iinfo(np.int32).max, np.inf)
NO_RULE_COSTS = RuleCosts(
    np.empty(0, np.float32),
    np.empty(0, np.int32),
    np.empty(0, np.int32),
    np.empty((0, 2), np.int32),
    np.empty((0, 3), np.int32),
    np.zeros(2, np.uint64),
)


def composed(lattice: Lattices, acceptor: Acceptor) -> tuple[Trellis, int]:
    """The exact trellis of a batch of one sentence, and the number of its transitions."""
    capacity, nodes = 16 * len(lattice.label) + 16, len(lattice.source) + 1
    while True:
        trellis = Trellis.with_capacity(capacity, nodes, acceptor)
        size = compose(trellis, lattice, 0, acceptor, NO_RULE_COSTS, EXACT)
        if size != FULL:
            return trellis, size
        capacity *= 4


@inner_kernel
def compose(
    trellis: Trellis,
    lattices: Lattices,
    sentence: int,
    acceptor: Acceptor,
    learned: RuleCosts,
    beam: Beam,
) -> int:
    """Compose and sum forward. Returns the number of transitions (0 with no path), or FULL."""
    trellis.state[0], trellis.forward[0] = acceptor.start, 0.0
    trellis.first_of_node[0], trellis.first_of_node[1] = 0, 1
    last_edge = lattices.first_edge[sentence + 1]
    node = size = ending = 0
    # One turn more than there are edges, for the end mark.
    for edge in range(lattices.first_edge[sentence], last_edge + 1):
        if edge < last_edge:
            source, target = lattices.source[edge], lattices.target[edge]
            first_arc, end_arc = lattices.first_arc[edge], lattices.first_arc[edge + 1]
        else:
            source, target, first_arc, end_arc, ending = node, node + 1, END, END + 1, size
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
                before = trellis.state[pair]
                label = acceptor.table.shape[1] - 2 if arc == END else lattices.label[arc]
                rule_cost, rule = step(acceptor, before, label)
                if arc == END:
                    cost, state = float(acceptor.final_cost[before]), 0
                else:
                    cost, state = float(rule_cost + lattices.cost[arc]), acceptor.target[rule]
                if cost < np.inf:
                    trellis.origin[size], trellis.arc[size], trellis.rule[size] = pair, arc, rule
                    trellis.cost[size] = cost + _learned_cost(learned, rule, before, label)
                    _arrive(trellis, size, node, state)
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
def _learned_cost(learned: RuleCosts, rule: int, state: int, label: int) -> float:
    cost = np.float32(0)
    while 0 < rule < len(learned.suffix):
        cost += learned.own[rule]
        rule = learned.suffix[rule]
    if len(learned.first_history):
        for place in range(learned.first_history[state], learned.first_history[state + 1]):
            first, width = kept_history(learned, place)
            for view in range(3):
                if learned.views[label, view] < width:
                    cost += learned.own[np.uint32(first + learned.views[label, view])]
    return float(cost)


@subroutine
def kept_history(learned: RuleCosts, place: int) -> tuple[int, int]:
    """Where a history's costs start, and how many they are: none if dropout leaves it out."""
    first, width = learned.history[np.uint32(place), 0], learned.history[np.uint32(place), 1]
    draw = (np.uint64(first + 1) * learned.dropout[0]) >> np.uint64(32)
    return first, width * (draw >= learned.dropout[1])


@subroutine
def _arrive(trellis: Trellis, transition: int, node: int, state: int) -> None:
    cost = trellis.forward[trellis.origin[transition]] + trellis.cost[transition]
    pair, end = trellis.of_state[state], trellis.first_of_node[node + 1]
    if trellis.first_of_node[node] <= pair < end and trellis.state[pair] == state:
        other = trellis.forward[pair]
        trellis.forward[pair] = min(cost, other) - np.log(1.0 + np.exp(-abs(cost - other)))
    else:
        pair = trellis.of_state[state] = end
        trellis.first_of_node[node + 1] += 1
        trellis.state[pair], trellis.forward[pair] = state, cost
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
