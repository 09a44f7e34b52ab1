"""The forms in which rules go to OpenFst, all free of epsilons and of negative cycles."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from .acceptor import Acceptor, steps
from .arrays import Ints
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


def expanded_form(acceptor: Acceptor, shift: Shift) -> Automaton:
    """Deterministic, and exact under plain composition."""
    expanded = Automaton(acceptor.start, acceptor.final_cost, expanded_arcs(acceptor))
    return expanded.raised(*shift)


def failure_form(acceptor: Acceptor, shift: Shift) -> Automaton:
    """Exact under a phi matcher whose label follows the last tag's. Final costs are complete."""
    first_arc = acceptor.first_arc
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


def differing_form(acceptor: Acceptor, failure: Ints, shift: Shift) -> Automaton:
    """The same for an acceptor that is all table: a state keeps the steps unlike its failure's."""
    table, phi = acceptor.table[:, :-2], acceptor.tag_count
    kept = np.ones((len(table), phi + 1), np.bool_)
    kept[1:, :phi], kept[0, phi] = table[1:] != table[failure[1:]], False
    states, labels = (each.astype(np.int32) for each in np.nonzero(kept))
    own = acceptor.table[states, labels]
    costs = np.where(labels < phi, own["cost"] + np.float32(shift.arc_cost), np.float32(0))
    targets = np.where(labels < phi, acceptor.target[own["arc"]], failure[states])
    arcs = Arcs(states, labels + 1, labels + 1, costs, targets)
    return Automaton(acceptor.start, acceptor.final_cost + shift.final_cost, arcs)


def united(acceptors: Sequence[Acceptor], forms: Sequence[Automaton], shift: Shift) -> Automaton:
    """The deterministic union of some acceptors' forms, each with labels after the one before's.

    The label of failure follows them all, and the empty sequence has the first one's cost.
    """
    phi, parts = sum(acceptor.tag_count for acceptor in acceptors) + 1, []
    first_state, first_label = 1, 0
    for acceptor, (start, _, arcs) in zip(acceptors, forms, strict=True):
        labels = np.arange(acceptor.tag_count, dtype=np.int32)
        costs, taken = steps(acceptor, np.full_like(labels, start), labels)
        read = np.append(labels + 1, arcs.input)
        read = np.where(read > acceptor.tag_count, np.int32(phi), read + first_label)
        sources = np.append(np.zeros_like(labels), arcs.source + first_state)
        targets = np.append(acceptor.target[taken], arcs.target) + first_state
        parts.append((sources, read, np.append(costs + shift.arc_cost, arcs.cost), targets))
        first_state += acceptor.state_count
        first_label += acceptor.tag_count
    sources, read, costs, targets = map(np.concatenate, zip(*parts, strict=True))
    final_costs = [forms[0].final_cost[[forms[0].start]], *(form.final_cost for form in forms)]
    return Automaton(0, np.concatenate(final_costs), Arcs(sources, read, read, costs, targets))


def simulating_form(trie: RuleTrie) -> Automaton:
    """Unweighted and deterministic: the sequences that the longest rules chain into."""
    state_count = int(trie.first_of_length[trie.longest])
    rules = np.arange(1, len(trie.label), dtype=np.int32)
    targets = np.where(rules < state_count, rules, trie.suffix[rules])
    labels = trie.label[rules] + 1
    arcs = Arcs(trie.parent[rules], labels, labels, np.zeros(len(rules), np.float32), targets)
    return Automaton(ROOT, np.zeros(state_count, np.float32), arcs)
