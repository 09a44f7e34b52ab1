"""An acceptor over a projection as a few small automata, exact under OpenFst's plain composition.

    paths ∘ projection ∘ window ∘ rules

gives each path of symbols its cost in that acceptor. Without failure arcs, every state would need
an arc for every term. So the projection spells a term in a few digits, and a state shares with its
failure all the digits after which they go the same way.
"""

from itertools import combinations
from math import ceil
from typing import NamedTuple

import numpy as np

from .acceptor import Acceptor, steps
from .arrays import Ints, Longs
from .cascade import DROPPED, Projection
from .openfst import Arcs, Automaton

_MOST_DIGITS = 4
_FEW_ARCS = 40_000
"""More digits slow every composition down, which is not worth it to save on a file this small."""
_FREE, _TAKEN, _NOT_TAKEN = range(3)
"""A projection guesses whether a held term will be taken, and the guess is checked later."""


class _Code(NamedTuple):
    """The labels are epsilon, the outcomes, the digits, and then those that a window deals in."""

    outcomes: Ints  # in order. DROPPED is one, unless the acceptor skips
    terms: Ints  # in order
    digits: int

    @property
    def base(self) -> int:
        return max(1, ceil(len(self.terms) ** (1 / self.digits) - 1e-9))

    @property
    def first_digit(self) -> int:
        return 1 + len(self.outcomes)

    @property
    def skipped(self) -> int:
        """The label that ends a word without a term. The next one ends a word with a term."""
        return self.first_digit + self.base

    def left(self, count: int) -> int:
        """The label which says that only so many of the latest terms are still in reach."""
        return self.skipped + 2 + count

    def spelled(self, outcome: int, term: int, skips: bool) -> tuple[int, ...]:
        """The labels of one word."""
        labels = (
            [] if skips and outcome == DROPPED else [1 + int(self.outcomes.searchsorted(outcome))]
        )
        if term != DROPPED:
            number = int(self.terms.searchsorted(term))
            powers = (self.base**place for place in reversed(range(self.digits)))
            labels += [self.first_digit + number // power % self.base for power in powers]
        return (*labels, self.skipped + (term != DROPPED)) if skips else tuple(labels)


def factored(acceptor: Acceptor, projection: Projection, skips: bool) -> dict[str, Automaton]:
    """Return the automata by name, in the order of composition. The first reads symbol i as i + 1.

    `skips` says whether the acceptor does, as `projection` may be of only some of its symbols.
    Only then is there a window.
    """
    outcomes = np.unique(projection.outcome)
    terms = np.setdiff1d(np.append(projection.term, projection.held), [DROPPED])
    outcomes = outcomes[outcomes != DROPPED] if skips else outcomes
    codes = [_Code(outcomes, terms, digits) for digits in range(1, _MOST_DIGITS + 1)]
    own = _own_terms(acceptor, terms)
    nodes = [_nodes(acceptor, code, own, skips) for code in codes]
    sizes = [code.base * sum(map(len, each)) for code, each in zip(codes, nodes, strict=True)]
    best = next(at for at, size in enumerate(sizes) if size <= max(_FEW_ARCS, 1.25 * min(sizes)))
    forms = {"projection": _projection(projection, codes[best], skips)}
    if skips:
        forms["window"] = _window(codes[best], projection.reach, int(acceptor.depths().max()))
    return forms | {"rules": _rules(acceptor, codes[best], nodes[best], skips)}


def relabelling(outputs: Ints) -> Automaton:
    """Return the transducer of one state that writes `outputs[i]` for the label i + 1."""
    inputs = np.arange(1, len(outputs) + 1)
    return Automaton(0, np.zeros(1, np.float32), _arcs(0, inputs, outputs, 0, 0))


def _arcs(*columns: object) -> Arcs:
    """From columns of any shapes that broadcast together."""
    source, read, written, cost, target = (c.ravel() for c in np.broadcast_arrays(*columns))  # type: ignore[arg-type]
    source, read, written, target = np.array((source, read, written, target), np.int32)
    return Arcs(source, read, written, cost.astype(np.float32), target)


def _projection(projection: Projection, code: _Code, skips: bool) -> Automaton:
    """Unambiguous. Symbols share the states that write the ends of their spellings."""
    guesses = (_FREE, _TAKEN, _NOT_TAKEN) if (projection.held != DROPPED).any() else (_FREE,)
    # A symbol that settles a guess is read from one state, shared by the guesses that allow it.
    settling = {0: len(guesses), 1: len(guesses) + 1} if len(guesses) > 1 else {0: _FREE, 1: _FREE}
    states: dict[tuple[tuple[int, ...], int], int] = {
        ((), state): state for state in range(max(settling.values()) + 1)
    }
    arcs: list[tuple[int, int, int, int, int]] = []
    if len(guesses) > 1:
        allowed = (_FREE, 0), (_FREE, 1), (_NOT_TAKEN, 0), (_TAKEN, 1)
        arcs += [(guess, 0, 0, 0, settling[takes]) for guess, takes in allowed]

    def writing(labels: tuple[int, ...], then: int) -> int:
        if (labels, then) not in states:
            rest = writing(labels[1:], then)
            arcs.append((states.setdefault((labels, then), len(states)), 0, labels[0], 0, rest))
        return states[labels, then]

    for symbol, (outcome, term, held, takes) in enumerate(projection.columns().tolist(), 1):
        if held != DROPPED:
            ways = [(settling[takes], held, _TAKEN), (settling[takes], term, _NOT_TAKEN)]
        elif takes or outcome != DROPPED:
            ways = [(settling[takes], term, _FREE)]
        else:
            ways = [(guess, term, guess) for guess in guesses]
        for source, chosen, then in ways:
            first, *rest = code.spelled(outcome, chosen, skips)
            arcs.append((source, symbol, first, 0, writing(tuple(rest), then)))
    final_cost = np.full(len(states), np.inf, np.float32)
    final_cost[[guess for guess in guesses if guess != _TAKEN]] = 0
    return Automaton(_FREE, final_cost, _arcs(*np.array(arcs).reshape(-1, 5).T))


def _window(code: _Code, reach: int, depth: int) -> Automaton:
    """A state is how far back the latest terms are, for as many as a rule can have."""
    ages = [each for size in range(depth + 1) for each in combinations(range(1, reach), size)]
    states = {each: state for state, each in enumerate(ages)}
    ends = []
    for state, before in enumerate(ages):
        for has_term in (0, 1):
            older = (*([1] if has_term else []), *(age + 1 for age in before))[:depth]
            near = tuple(age for age in older if age < reach)
            written = 0 if near == older else code.left(len(near))
            ends.append((state, code.skipped + has_term, written, 0, states[near]))
    every, passed = np.arange(len(ages))[:, None], np.arange(1, code.skipped)
    arcs = Arcs.joined([_arcs(every, passed, passed, 0, every), _arcs(*np.array(ends).T)])
    return Automaton(states.get((1,), 0), np.zeros(len(ages), np.float32), arcs)


def _own_terms(acceptor: Acceptor, terms: Ints) -> tuple[Longs, Longs]:
    """Each state and number of a term that leads elsewhere than from the state's failure."""
    owners = np.repeat(np.arange(acceptor.state_count), np.diff(acceptor.first_arc))
    arcs = acceptor.first_arc[0] + np.arange(len(owners))
    is_term = np.isin(acceptor.label[arcs], terms)
    owners, arcs = owners[is_term], arcs[is_term]
    otherwise = steps(acceptor, acceptor.failure[owners], acceptor.label[arcs])[1]
    own = (owners == 0) | (acceptor.target[arcs] != acceptor.target[otherwise])
    return owners[own], terms.searchsorted(acceptor.label[arcs[own]])


def _nodes(acceptor: Acceptor, code: _Code, own: tuple[Longs, Longs], skips: bool) -> list[Longs]:
    """For each count of digits read, the nodes: a state times base ** count, plus those digits."""
    keys = own[0] * code.base**code.digits + own[1]
    nodes = [np.unique(keys // code.base**unread) for unread in range(code.digits, 0, -1)]
    return [np.arange(acceptor.state_count), *nodes[1:]] if skips else nodes


def _rules(acceptor: Acceptor, code: _Code, nodes: list[Longs], skips: bool) -> Automaton:
    """Deterministic. The acceptor's states come first, and are its first nodes too if it skips."""
    count, base = acceptor.state_count, code.base
    firsts = np.cumsum([0 if skips else count, *map(len, nodes)])

    def node_of(level: int, states: Longs, digits: Longs) -> Longs:
        """The node of each state, or else of the first of its failures that has one."""
        states, found, waiting = states.copy(), np.zeros_like(states), np.arange(len(states))
        while len(waiting):
            keys = states[waiting] * base**level + digits[waiting]
            found[waiting] = nodes[level].searchsorted(keys).clip(max=len(nodes[level]) - 1)
            waiting = waiting[nodes[level][found[waiting]] != keys]
            states[waiting] = acceptor.failure[states[waiting]]
        return found + int(firsts[level])

    parts, every = [], np.arange(count)
    for level, keys in enumerate(nodes):
        sources, digit = np.divmod(np.arange(len(keys) * base), base)
        states, digits = np.divmod(keys[sources] * base + digit, base ** (level + 1))
        used = digits * base ** (code.digits - level - 1) < len(code.terms)
        sources, digit, states, digits = (each[used] for each in (sources, digit, states, digits))
        if level + 1 < code.digits:
            targets = node_of(level + 1, states, digits)
        else:
            arcs = steps(acceptor, states.astype(np.int32), code.terms[digits])[1]
            targets = acceptor.target[arcs].astype(np.int64)
        label = code.first_digit + digit
        parts.append(_arcs(firsts[level] + sources, label, label, 0, targets))

    states, number = np.divmod(np.arange(count * len(code.outcomes)), max(len(code.outcomes), 1))
    outcome = code.outcomes[number]
    costs = steps(acceptor, states.astype(np.int32), outcome.clip(min=0))[0] * (outcome != DROPPED)
    parts.append(_arcs(states, number + 1, number + 1, costs, node_of(0, every, 0 * every)[states]))

    depths, shorter = acceptor.depths(), every
    for left in reversed(range(depths.max() if skips else 0)):
        shorter = np.where(depths[shorter] > left, acceptor.failure[shorter], shorter)
        parts.append(_arcs(every, code.left(left), code.left(left), 0, shorter))
    final_cost = np.full(firsts[-1], np.inf, np.float32)
    final_cost[:count] = 0 if skips else acceptor.final_cost
    return Automaton(acceptor.start, final_cost, Arcs.joined(parts))
