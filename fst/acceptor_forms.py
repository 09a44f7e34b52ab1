"""The forms in which rules go to OpenFst, all free of epsilons and of negative cycles."""

from math import ceil
from typing import NamedTuple

import numpy as np

from .acceptor import Acceptor
from .arrays import Ints, offsets_of, ranges_of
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
        least = acceptor.cost[acceptor.label < acceptor.tag_count].min(initial=0)
        return cls(ceil(-least), ceil(-acceptor.final_cost.min(initial=0)))

    def taken_off(self, words_to_tags: Automaton) -> Automaton:
        return words_to_tags.raised(-self.arc_cost, -self.final_cost)


def expanded_form(acceptor: Acceptor) -> Automaton:
    """Deterministic, and exact under plain composition."""
    return Automaton(acceptor.start, acceptor.final_cost, expanded_arcs(acceptor))


def failure_form(acceptor: Acceptor) -> Automaton:
    """Exact under a phi matcher whose label follows the last tag's. Final costs are complete."""
    first_arc = acceptor.first_arc
    states = np.arange(acceptor.state_count, dtype=np.int32)
    owners = np.repeat(states, np.diff(first_arc))
    own = np.flatnonzero(acceptor.label[first_arc[0] :] < acceptor.tag_count)
    arcs = own + first_arc[0]
    failing = states[1:][np.isfinite(acceptor.failure_cost[1:])]
    labels = np.append(acceptor.label[arcs], np.full_like(failing, acceptor.tag_count)) + 1
    costs = np.append(acceptor.cost[arcs], acceptor.failure_cost[failing])
    targets = np.append(acceptor.target[arcs], acceptor.failure[failing])
    all_arcs = Arcs(np.append(owners[own], failing), labels, labels, costs, targets)
    return Automaton(acceptor.start, acceptor.final_cost, all_arcs)


def over_symbols(form: Automaton, terms: Ints, outputs: Ints, shift: Shift) -> Automaton:
    """A form that reads symbols in place of their `terms`, writes their `outputs`, and is shifted.

    The label of failure then follows the last symbol's.
    """
    phi = len(terms)
    terms, outputs = np.append(terms, terms.max() + 1), np.append(outputs, np.int32(phi))
    order = np.argsort(terms, kind="stable").astype(np.int32)
    arcs, places = ranges_of(offsets_of(np.bincount(terms)), form.arcs.input - 1)
    read = order[places]
    cost = form.arcs.cost[arcs] + np.where(read < phi, np.float32(shift.arc_cost), np.float32(0))
    copies = Arcs(form.arcs.source[arcs], read + 1, outputs[read] + 1, cost, form.arcs.target[arcs])
    return Automaton(form.start, form.final_cost + np.float32(shift.final_cost), copies)


def united(first: Automaton, second: Automaton) -> Automaton:
    """The union of two forms that read different labels, of which only the second may fail.

    It is as deterministic as they are. The empty sequence has its cost in the first.
    """
    parts, offset = [], 1
    for start, final_cost, arcs in (first, second):
        moved = arcs._replace(source=arcs.source + offset, target=arcs.target + offset)
        opening = Arcs._make(column[arcs.source == start] for column in moved)
        parts += [moved, opening._replace(source=np.zeros_like(opening.source))]
        offset += len(final_cost)
    final_costs = first.final_cost[[first.start]], first.final_cost, second.final_cost
    return Automaton(0, np.concatenate(final_costs), Arcs.joined(parts))


def simulating_form(trie: RuleTrie) -> Automaton:
    """Unweighted and deterministic: the sequences that the longest rules chain into."""
    state_count = int(trie.first_of_length[trie.longest])
    rules = np.arange(1, len(trie.label), dtype=np.int32)
    targets = np.where(rules < state_count, rules, trie.suffix[rules])
    labels = trie.label[rules] + 1
    arcs = Arcs(trie.parent[rules], labels, labels, np.zeros(len(rules), np.float32), targets)
    return Automaton(ROOT, np.zeros(state_count, np.float32), arcs)
