"""Composition and shortest path, fused, in the tropical semiring."""

from typing import NamedTuple

import numpy as np

from .arrays import Doubles, Ints
from .cascade import Composition, Pairs, final_cost, find_pair, move_others, read_first, read_others
from .compiled.jit import inner_kernel, subroutine
from .lattice import Lattices

NO_ARC = -1
_PATIENCE = 8.0
"""How much wider the beam is while a later word may yet pay for an earlier one's tag."""


class Paths(NamedTuple):
    """At most one path through each lattice of a batch."""

    arc: Ints  # for each edge; NO_ARC for an edge off the path
    cost: Doubles  # for each sentence; infinite where there is no path

    @classmethod
    def none_yet(cls, lattices: Lattices) -> "Paths":
        arcs = np.full(len(lattices.source), NO_ARC, np.int32)
        return cls(arcs, np.full(lattices.sentence_count, np.inf))


class _Hypotheses(NamedTuple):
    """The best way to reach each pair of a lattice node and a state of the acceptors."""

    pairs: Pairs
    previous: Ints
    edge: Ints
    arc: Ints
    cost: Doubles
    first_of_node: Ints
    best_of_node: Doubles
    rules: Ints  # for each acceptor, the last arc taken, which a search does not need


def find_shortest_paths(composition: Composition, beam: float, paths: Paths) -> None:
    """Fill in the shortest path through the composition for each sentence that has none yet.

    States more than `beam` above the best of their node are dropped, and so are the arcs whose own
    cost would put them there; an infinite beam is exact. Of equal paths, the first found wins.
    """
    lattices, cascade = composition.lattices, composition.cascade
    nodes = int(lattices.target.max(initial=0)) + 2
    capacity, sentence = 16 * nodes, 0
    while sentence < lattices.sentence_count:
        pairs = Pairs.with_capacity(capacity, cascade)
        previous, edge, arc = np.empty((3, capacity), np.int32)
        by_node, rules = (np.empty(nodes, np.int32), np.empty(nodes)), np.empty_like(cascade.window)
        workspace = _Hypotheses(pairs, previous, edge, arc, np.empty(capacity), *by_node, rules)
        sentence = _search_from(sentence, composition, beam, workspace, paths)
        capacity *= 4


@inner_kernel
def _search_from(
    first: int, composition: Composition, beam: float, workspace: _Hypotheses, paths: Paths
) -> int:
    """Search each sentence in turn. Returns the first for which there was not enough room."""
    lattices, cascade = composition.lattices, composition.cascade
    for sentence in range(first, len(paths.cost)):
        if paths.cost[sentence] < np.inf:
            continue
        workspace.cost[0], workspace.best_of_node[0] = 0.0, 0.0
        workspace.first_of_node[0], workspace.first_of_node[1] = 0, 1
        node = 0
        for edge in range(lattices.first_edge[sentence], lattices.first_edge[sentence + 1]):
            if lattices.target[edge] != node:
                node = lattices.target[edge]
                workspace.first_of_node[node + 1] = workspace.first_of_node[node]
                workspace.best_of_node[node] = np.inf
            # Inlined twice, so that where the first acceptor is alone, nothing slows it down.
            if composition.active[edge]:
                has_room = _cross_edge(edge, composition, beam, workspace, True)
            else:
                has_room = _cross_edge(edge, composition, beam, workspace, False)
            if not has_room:
                return sentence
        best = 0
        for last in range(workspace.first_of_node[node], workspace.first_of_node[node + 1]):
            cost = workspace.cost[last] + final_cost(
                cascade, workspace.pairs, last, workspace.rules[:0]
            )
            if cost < paths.cost[sentence]:
                best, paths.cost[sentence] = last, cost
        while best > 0:
            paths.arc[workspace.edge[best]] = workspace.arc[best]
            best = workspace.previous[best]
    return len(paths.cost)


@subroutine
def _cross_edge(
    edge: int, composition: Composition, beam: float, workspace: _Hypotheses, with_others: bool
) -> bool:
    lattices, cascade, pairs = composition.lattices, composition.cascade, workspace.pairs
    source, node = lattices.source[edge], lattices.target[edge]
    first, end = workspace.first_of_node[node], workspace.first_of_node[node + 1]
    best = workspace.best_of_node[node]
    row = composition.row[composition.word[edge], 0]
    if composition.active[edge] & cascade.looking_ahead:
        beam += _PATIENCE
    for previous in range(workspace.first_of_node[source], workspace.first_of_node[source + 1]):
        behind = workspace.cost[previous] - workspace.best_of_node[source]
        if behind > beam:
            continue
        cheapest = lattices.first_arc[edge]
        for arc in range(cheapest, lattices.first_arc[edge + 1]):
            if behind + lattices.cost[arc] - lattices.cost[cheapest] > beam:
                break
            if end == len(workspace.cost):
                return False
            tag = lattices.label[arc]
            rule_cost, rule = read_first(cascade, pairs.state[previous], row, tag)
            cost = workspace.cost[previous] + lattices.cost[arc] + rule_cost
            if with_others:
                cost += read_others(composition, pairs, previous, edge, tag, workspace.rules)
            if not cost < best + beam:
                continue
            best = min(best, cost)
            if with_others:
                move_others(composition, pairs, previous, edge, tag, end)
            pair = find_pair(pairs, first, end, cascade.acceptor.target[rule], with_others)
            if pair == end:
                end += 1
            elif cost >= workspace.cost[pair]:
                continue
            workspace.cost[pair], workspace.previous[pair] = cost, previous
            workspace.edge[pair], workspace.arc[pair] = edge, arc
    workspace.first_of_node[node + 1], workspace.best_of_node[node] = end, best
    return True
