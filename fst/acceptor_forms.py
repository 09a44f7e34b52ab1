"""The forms in which rules go to OpenFst, all free of epsilons and of negative cycles."""

from math import ceil
from typing import NamedTuple

import numpy as np

from .acceptor import Acceptor
from .openfst import Arcs, Automaton, expanded_arcs
from .rules import ROOT, RuleTrie


class Shift(NamedTuple):
    """What is added to the rules' costs so that none is negative, and taken off the lexicon's.

    On a negative cycle, OpenFst's minimisation and pushing succeed, and give wrong costs.
    """

    arc_cost: int
    final_cost: int

    @classmethod
    def of(cls, acceptor: Acceptor) -> "Shift":
        own = acceptor.cost[acceptor.label < acceptor.tag_count].min(initial=0)
        least = min(own, acceptor.table["cost"][:, :-2].min())
        return cls(ceil(-least), ceil(-acceptor.final_cost.min(initial=0)))

    def taken_off(self, words_to_tags: Automaton) -> Automaton:
        return words_to_tags.raised(-self.arc_cost, -self.final_cost)


def expanded_form(acceptor: Acceptor) -> Automaton:
    """Deterministic, and exact under plain composition."""
    expanded = Automaton(acceptor.start, acceptor.final_cost, expanded_arcs(acceptor))
    return expanded.raised(*Shift.of(acceptor))


def failure_form(acceptor: Acceptor) -> Automaton:
    """Exact under a phi matcher whose label follows the last tag's. Final costs are complete."""
    shift, first_arc = Shift.of(acceptor), acceptor.first_arc
    states = np.arange(acceptor.state_count, dtype=np.int32)
    owners = np.repeat(states, np.diff(first_arc))
    own = np.flatnonzero(acceptor.label[first_arc[0] :] < acceptor.tag_count)
    arcs = own + first_arc[0]
    failing = states[1:][np.isfinite(acceptor.failure_cost[1:])]
    labels = np.append(acceptor.label[arcs], np.full_like(failing, acceptor.tag_count)) + 1
    costs = np.append(acceptor.cost[arcs] + shift.arc_cost, acceptor.failure_cost[failing])
    targets = np.append(acceptor.target[arcs], acceptor.failure[failing])
    all_arcs = Arcs(np.append(owners[own], failing), labels, labels, costs, targets)
    return Automaton(acceptor.start, acceptor.final_cost + shift.final_cost, all_arcs)


def simulating_form(trie: RuleTrie) -> Automaton:
    """Unweighted and deterministic: the sequences that the longest rules chain into."""
    state_count = int(trie.first_of_length[trie.longest])
    rules = np.arange(1, len(trie.label), dtype=np.int32)
    targets = np.where(rules < state_count, rules, trie.suffix[rules])
    labels = trie.label[rules] + 1
    arcs = Arcs(trie.parent[rules], labels, labels, np.zeros(len(rules), np.float32), targets)
    return Automaton(ROOT, np.zeros(state_count, np.float32), arcs)
