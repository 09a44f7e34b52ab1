"""Weighted rules over projections, and the one deterministic acceptor that holds them all."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .acceptor import STEP, Acceptor, find_label
from .arrays import Flags, Floats, Ints, Longs, ranges_of
from .compiled.jit import inner_kernel, subroutine
from .projections import NO_TERM, RUN, Alphabet, Memory
from .weighted_rules import FORBIDDEN_COST

COST_UNIT = 1 / 128


class ProjectedRules(NamedTuple):
    """A rule is a history and the term that follows it. A step costs the sum of those that match.

    The rules of a history are consecutive, and sorted by their last term.
    """

    alphabet: Alphabet
    class_names: list[str]  # of the classes of words
    memory: Memory
    first_remembered: Ints  # for each state
    remembered: Ints  # histories
    kind: Ints  # for each history: RUN, SKELETON or ANCHORED
    first_term: Ints  # for each history
    term: Ints
    first_rule: Ints  # for each history
    outcome: Ints  # for each rule, its last term
    cost: NDArray[np.int16]  # in COST_UNIT
    occurrences: Ints
    forbidden: Ints  # rows of a tag or mark, and one that may not follow it

    def histories(self) -> Ints:
        """The history of each rule."""
        return np.repeat(np.arange(len(self.kind), dtype=np.int32), np.diff(self.first_rule))

    def lengths(self) -> Ints:
        return np.diff(self.first_term)[self.histories()] + np.int32(1)

    def projections(self) -> Longs:
        """For each rule, its place in PROJECTIONS: the skeleton, or else its finest term's."""
        finest = np.zeros(len(self.kind), np.int32)
        owners = np.repeat(np.arange(len(self.kind)), np.diff(self.first_term))
        np.maximum.at(finest, owners, self.term)
        histories, alphabet = self.histories(), self.alphabet
        bounds = [alphabet.first_tag_term, alphabet.first_word_term]
        grain = np.searchsorted(bounds, np.maximum(finest[histories], self.outcome), side="right")
        return np.where(self.kind[histories] == RUN, grain, len(bounds) + 1)

    def matching(self, states: Ints, labels: Ints) -> tuple[Longs, Longs]:
        """Every rule that matches a step from a state: the index of the step, and the rule."""
        steps, places = ranges_of(self.first_remembered, states)
        terms = self.alphabet.term_count
        keys = np.append(self.histories().astype(np.int64) * terms + self.outcome, NO_TERM * terms)
        views = self.alphabet.views()[labels[steps]]
        wanted = self.remembered[places, None].astype(np.int64) * terms + views
        found = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        rows, columns = np.nonzero((keys[found] == wanted) & (views != NO_TERM))
        return steps[rows], found[rows, columns]


def compile_projected(rules: ProjectedRules, forbidden_cost: float = FORBIDDEN_COST) -> Acceptor:
    """The acceptor of every sequence of symbols, with every step in its table."""
    alphabet, memory = rules.alphabet, rules.memory
    states, labels = len(memory.parent), alphabet.size + 2
    table, pasts = np.zeros((states, labels), STEP), memory.pasts()
    roots = np.zeros(alphabet.term_count, np.int32)
    shallow = np.flatnonzero(memory.parent == 0)[1:]
    roots[memory.term[shallow]] = shallow
    views = alphabet.views()
    of_symbols = roots[alphabet.first_tag_term :]
    first_state = np.where(of_symbols > 0, of_symbols, roots[views[:-2, 0]])
    tree = _Tree(memory.first_children(), memory.term, first_state)
    terms = alphabet.coarse_terms(), alphabet.skipped_terms()
    _fill_targets(table["arc"], tree, pasts, *terms, np.empty(pasts.shape[1], np.int32))
    # Whole units often tie, and another decoder might then choose the other path. These last
    # bits settle that, and leave sums exact in single precision.
    tie_breaks = (np.arange(labels) * 157 % 256 / 256).astype(np.float32)
    sums = np.zeros(alphabet.term_count + 1, np.float32)
    weights = rules.first_remembered, rules.remembered, rules.first_rule, rules.outcome, rules.cost
    _fill_costs(table["cost"], *weights, views.clip(max=len(sums) - 1), tie_breaks, sums)
    if len(rules.forbidden):
        table["cost"][_forbidden_steps(rules, pasts[:, 0])] += forbidden_cost
    return Acceptor(
        start=int(roots[alphabet.first_tag_term - 1]),
        first_arc=np.append(0, np.full(states, labels)).astype(np.int32),
        failure=np.zeros(states, np.int32),
        failure_cost=np.zeros(states, np.float32),
        final_cost=table["cost"][:, -2].copy(),
        label=np.arange(labels, dtype=np.int32),
        target=np.arange(states, dtype=np.int32),  # so a step's arc is the state that it reaches
        cost=table["cost"][0].copy(),
        table=table,
    )


def _forbidden_steps(rules: ProjectedRules, last_terms: Ints) -> Flags:
    alphabet, tag_count = rules.alphabet, len(rules.alphabet.coarse)
    pairs = np.zeros((tag_count + 2, tag_count + 2), np.bool_)
    pairs[tuple(rules.forbidden.T)] = True
    tags = np.append(alphabet.tags(), [tag_count, tag_count + 1])
    # Nothing follows the end mark, so its row serves for the states that know no tag.
    of_term = np.concatenate(([tag_count] * (alphabet.first_tag_term - 1), tags[-1:], tags[:-1]))
    pairs[tag_count] = False
    steps: Flags = pairs[of_term[last_terms.clip(max=alphabet.term_count)]][:, tags]
    return steps


class _Tree(NamedTuple):
    first_child: Ints
    term: Ints
    first_state: Ints  # for each symbol, the state that remembers it alone


@inner_kernel
def _fill_targets(
    targets: Ints, tree: _Tree, pasts: Ints, coarse: Ints, skipped: Flags, skeleton: Ints
) -> None:
    for state in range(len(targets)):
        last, size = pasts[state, 0], 0
        for term in pasts[state, 1:]:
            if term != NO_TERM and not skipped[term]:
                skeleton[size] = coarse[term]
                size += 1
        first = int(size > 0 and skeleton[0] == coarse[last])
        for label in range(len(tree.first_state)):
            target = tree.first_state[label]
            child = 0
            if last != NO_TERM:
                child = _child(tree, target, last) or _child(tree, target, coarse[last])
            older = first
            while child:
                target = child
                child = _child(tree, target, skeleton[older]) if older < size else 0
                older += 1
            targets[state, label] = target


@subroutine
def _child(tree: _Tree, state: int, term: int) -> int:
    """The child that adds this term, or 0."""
    return max(0, find_label(tree.term, tree.first_child[state], tree.first_child[state + 1], term))


@inner_kernel
def _fill_costs(
    costs: Floats,
    first_remembered: Ints,
    remembered: Ints,
    first_rule: Ints,
    outcome: Ints,
    cost: NDArray[np.int16],
    views: Ints,
    tie_breaks: Floats,
    sums: Floats,
) -> None:
    for state in range(len(costs)):
        for term in range(len(sums)):
            sums[term] = 0
        for history in remembered[first_remembered[state] : first_remembered[state + 1]]:
            for rule in range(first_rule[history], first_rule[history + 1]):
                sums[outcome[rule]] += cost[rule]
        for label in range(len(views)):
            units = sums[views[label, 0]] + sums[views[label, 1]] + sums[views[label, 2]]
            costs[state, label] = (units + tie_breaks[label]) * COST_UNIT
