"""Composition and shortest path, fused, in the tropical semiring."""

from typing import NamedTuple

import numpy as np

from .acceptor import Acceptor, step
from .arrays import Doubles, Ints
from .compiled.jit import inner_kernel, subroutine
from .lattice import Lattices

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
        workspace = _Hypotheses(state, previous, edge, arc, np.empty(capacity), *by_node, of_state)
        sentence = _search_from(sentence, lattices, acceptor, beam, workspace, paths)
        capacity *= 4


@inner_kernel
def _search_from(
    first: int,
    lattices: Lattices,
    acceptor: Acceptor,
    beam: float,
    workspace: _Hypotheses,
    paths: Paths,
) -> int:
    """Search each sentence in turn. Returns the first for which there was not enough room."""
    for sentence in range(first, len(paths.cost)):
        if paths.cost[sentence] < np.inf:
            continue
        workspace.state[0], workspace.cost[0], workspace.best_of_node[0] = acceptor.start, 0.0, 0.0
        workspace.first_of_node[0], workspace.first_of_node[1] = 0, 1
        node = 0
        for edge in range(lattices.first_edge[sentence], lattices.first_edge[sentence + 1]):
            if lattices.target[edge] != node:
                node = lattices.target[edge]
                workspace.first_of_node[node + 1] = workspace.first_of_node[node]
                workspace.best_of_node[node] = np.inf
            if not _cross_edge(edge, lattices, acceptor, beam, workspace):
                return sentence
        best = 0
        for last in range(workspace.first_of_node[node], workspace.first_of_node[node + 1]):
            cost = workspace.cost[last] + acceptor.final_cost[workspace.state[last]]
            if cost < paths.cost[sentence]:
                best, paths.cost[sentence] = last, cost
        while best > 0:
            paths.arc[workspace.edge[best]] = workspace.arc[best]
            best = workspace.previous[best]
    return len(paths.cost)


@subroutine
def _cross_edge(
    edge: int, lattices: Lattices, acceptor: Acceptor, beam: float, workspace: _Hypotheses
) -> bool:
    source, node = lattices.source[edge], lattices.target[edge]
    first, end = workspace.first_of_node[node], workspace.first_of_node[node + 1]
    best = workspace.best_of_node[node]
    for previous in range(workspace.first_of_node[source], workspace.first_of_node[source + 1]):
        behind = workspace.cost[previous] - workspace.best_of_node[source]
        if behind > beam:
            continue
        cheapest = lattices.first_arc[edge]
        for arc in range(cheapest, lattices.first_arc[edge + 1]):
            if behind + lattices.cost[arc] - lattices.cost[cheapest] > beam:
                break
            rule_cost, rule = step(acceptor, workspace.state[previous], lattices.label[arc])
            cost = workspace.cost[previous] + lattices.cost[arc] + rule_cost
            if not cost < best + beam:
                continue
            best = min(best, cost)
            state = acceptor.target[rule]
            slot = workspace.of_state[state]
            if not (first <= slot < end and workspace.state[slot] == state):
                if end == len(workspace.state):
                    return False
                slot = workspace.of_state[state] = end
                end += 1
            elif cost >= workspace.cost[slot]:
                continue
            workspace.state[slot], workspace.cost[slot] = state, cost
            workspace.previous[slot], workspace.edge[slot], workspace.arc[slot] = (
                previous,
                edge,
                arc,
            )
    workspace.first_of_node[node + 1], workspace.best_of_node[node] = end, best
    return True
