"""Composition and shortest path, fused, in the tropical semiring."""

from typing import NamedTuple

import numpy as np

from tagchain.fst.acceptor import Acceptor, step
from tagchain.fst.arrays import Doubles, Ints
from tagchain.fst.jit import inner_kernel, subroutine
from tagchain.fst.lattice import Lattices

NO_ARC = -1


class Paths(NamedTuple):
    """At most one path through each lattice of a batch."""

    arc: Ints  # for each edge; NO_ARC for an edge off the path
    cost: Doubles  # for each sentence; infinite where there is no path

    @classmethod
    def none_yet(cls, lattices: Lattices) -> "Paths":
        arcs = np.full(len(lattices.source), NO_ARC, np.int32)
        return cls(arcs, np.full(lattices.sentence_count, np.inf))


class _Hypotheses(NamedTuple):
    """The best way to reach each pair of a lattice node and an acceptor state."""

    state: Ints
    previous: Ints
    edge: Ints
    arc: Ints
    cost: Doubles
    first_of_node: Ints
    best_of_node: Doubles
    of_state: Ints  # a hint, trusted only if it points into the current node at the same state


def find_shortest_paths(lattices: Lattices, acceptor: Acceptor, beam: float, paths: Paths) -> None:
    """Fill in the shortest path through lattice ∘ acceptor of each sentence that has none yet.

    States more than `beam` above the best of their node are dropped, and so are the arcs whose own
    cost would put them there; an infinite beam is exact. Of equal paths, the first found wins.
    """
    nodes = int(lattices.target.max(initial=0)) + 2
    capacity, sentence = 16 * nodes, 0
    while sentence < lattices.sentence_count:
        state, previous, edge, arc = np.empty((4, capacity), np.int32)
        by_node = np.empty(nodes, np.int32), np.empty(nodes)
        of_state = np.empty(acceptor.state_count, np.int32)
        room = _Hypotheses(state, previous, edge, arc, np.empty(capacity), *by_node, of_state)
        sentence = _search_from(sentence, lattices, acceptor, beam, room, paths)
        capacity *= 4


@inner_kernel
def _search_from(
    first: int, lattices: Lattices, acceptor: Acceptor, beam: float, room: _Hypotheses, paths: Paths
) -> int:
    """Search each sentence in turn. Returns the first for which there was not enough room."""
    for sentence in range(first, len(paths.cost)):
        if paths.cost[sentence] < np.inf:
            continue
        room.state[0], room.cost[0], room.best_of_node[0] = acceptor.start, 0.0, 0.0
        room.first_of_node[0], room.first_of_node[1] = 0, 1
        node = 0
        for edge in range(lattices.first_edge[sentence], lattices.first_edge[sentence + 1]):
            if lattices.target[edge] != node:
                node = lattices.target[edge]
                room.first_of_node[node + 1] = room.first_of_node[node]
                room.best_of_node[node] = np.inf
            if not _cross_edge(edge, lattices, acceptor, beam, room):
                return sentence
        best = 0
        for last in range(room.first_of_node[node], room.first_of_node[node + 1]):
            cost = room.cost[last] + acceptor.final_cost[room.state[last]]
            if cost < paths.cost[sentence]:
                best, paths.cost[sentence] = last, cost
        while best > 0:
            paths.arc[room.edge[best]] = room.arc[best]
            best = room.previous[best]
    return len(paths.cost)


@subroutine
def _cross_edge(
    edge: int, lattices: Lattices, acceptor: Acceptor, beam: float, room: _Hypotheses
) -> bool:
    source, node = lattices.source[edge], lattices.target[edge]
    first, end = room.first_of_node[node], room.first_of_node[node + 1]
    best = room.best_of_node[node]
    for previous in range(room.first_of_node[source], room.first_of_node[source + 1]):
        behind = room.cost[previous] - room.best_of_node[source]
        if behind > beam:
            continue
        cheapest = lattices.first_arc[edge]
        for arc in range(cheapest, lattices.first_arc[edge + 1]):
            if behind + lattices.cost[arc] - lattices.cost[cheapest] > beam:
                break
            rule_cost, rule = step(acceptor, room.state[previous], lattices.label[arc])
            cost = room.cost[previous] + lattices.cost[arc] + rule_cost
            if not cost < best + beam:
                continue
            best = min(best, cost)
            state = acceptor.target[rule]
            slot = room.of_state[state]
            if not (first <= slot < end and room.state[slot] == state):
                if end == len(room.state):
                    return False
                slot = room.of_state[state] = end
                end += 1
            elif cost >= room.cost[slot]:
                continue
            room.state[slot], room.cost[slot] = state, cost
            room.previous[slot], room.edge[slot], room.arc[slot] = previous, edge, arc
    room.first_of_node[node + 1], room.best_of_node[node] = end, best
    return True
