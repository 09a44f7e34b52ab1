"""Find a pattern's leftmost longest matches, in time linear in the text.

The pattern becomes a position automaton (Glushkov's), with a state for each word that it
mentions. Two deterministic automata then run over each sentence, as a bimachine. The first goes
from right to left, and gives each word the positions from which a match can still be completed.
The second goes from left to right through those alone, so it never has to back up.

A set of positions is an integer, with a bit for each. Deterministic states are built when met.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial, reduce
from itertools import accumulate, compress, count
from operator import attrgetter, or_
from typing import NamedTuple

from ..errors import InputError
from .attributes import feature_name
from .pattern import Comparison, Concatenation, Condition, Node, Pattern, Repetition, Union

MAX_POSITIONS = 1000
_REMEMBERED_VALUES = 1 << 16
_REMEMBERED_ARCS = 1 << 16
_SENTENCE_END = 1
"""Bit 0 of a word's symbol, and of a set of positions, says that the word ends its sentence."""
_OUTSIDE, _FIRST, _INSIDE = range(3)
_MATCH = re.compile(b"%c%c*" % (_FIRST, _INSIDE))


class _Fragment(NamedTuple):
    """Part of a pattern: where it may start and end, and whether it may match no word."""

    first: int = 0
    last: int = 0
    optional: bool = True


class _Positions:
    def __init__(self, root: Node) -> None:
        self.conditions: dict[int, Condition] = {}  # by the bit of the position
        self.follow: dict[int, int] = {}
        self.first, self.last, _ = self._add(root)

    def _add(self, node: Node) -> _Fragment:
        match node:
            case Concatenation(items):
                return reduce(self._join, map(self._add, items))
            case Union(choices):
                firsts, lasts, optional = zip(*map(self._add, choices), strict=True)
                return _Fragment(reduce(or_, firsts), reduce(or_, lasts), any(optional))
            case Repetition(item, least, most):
                whole = _Fragment()
                for done in range(most or max(least, 1)):
                    copy = self._add(item)
                    whole = self._join(
                        whole, copy._replace(optional=copy.optional or done >= least)
                    )
                if most is None:
                    self._join(copy, copy)
                return whole
        if len(self.conditions) == MAX_POSITIONS:
            raise InputError(
                f"the pattern has more than {MAX_POSITIONS:,} words once its repetitions are "
                "written out; use * or +, or put alternatives in one regular expression"
            )
        position = 2 << len(self.conditions)
        self.conditions[position], self.follow[position] = node, 0
        return _Fragment(position, position, optional=False)

    def _join(self, left: _Fragment, right: _Fragment) -> _Fragment:
        for position in _members(left.last):
            self.follow[position] |= right.first
        return _Fragment(
            left.first | right.first * left.optional,
            right.last | left.last * right.optional,
            left.optional and right.optional,
        )


def _members(positions: int) -> Iterator[int]:
    while positions:
        yield (lowest := positions & -positions)
        positions ^= lowest


Step = Callable[[int, int], tuple[int, int]]
"""From a state's positions and a symbol, the next state's positions and its output."""


class _State(dict[int, "_State"]):
    """Maps a symbol to the next state, so that `accumulate` runs the automaton at C's speed."""

    __slots__ = ("automaton", "output", "positions")

    def __init__(self, automaton: "_LazyAutomaton", positions: int, output: int) -> None:
        self.automaton, self.positions, self.output = automaton, positions, output

    def __missing__(self, symbol: int) -> "_State":
        self[symbol] = self.automaton.target(self, symbol)
        return self[symbol]


class _LazyAutomaton:
    def __init__(self, step: Step) -> None:
        self._step, self._arcs = step, 0
        self._states: dict[tuple[int, int], _State] = {}
        self._start = _State(self, 0, 0)

    def outputs(self, symbols: list[int]) -> list[int]:
        """The output of the state that each symbol leads to, reading from the last symbol."""
        states = accumulate(reversed(symbols), dict.__getitem__, initial=self._start)
        return list(map(attrgetter("output"), states))[1:]

    def target(self, source: _State, symbol: int) -> _State:
        self._arcs += 1
        if self._arcs > _REMEMBERED_ARCS:  # some patterns have exponentially many states
            for state in (self._start, *self._states.values()):
                state.clear()
            self._states, self._arcs = {}, 0
        key = self._step(source.positions, symbol)
        return self._states.setdefault(key, _State(self, *key))


class _Symbols(dict[str, int]):
    """For a value of one attribute, a bit above bit 0 for each comparison that accepts it."""

    def __init__(self, attribute: str, comparisons: list[Comparison]) -> None:
        self._is_feature = feature_name(attribute) is not None
        self._tests = [(2 << at, c) for at, c in enumerate(comparisons) if c.attribute == attribute]

    def __missing__(self, value: str) -> int:
        if len(self) == _REMEMBERED_VALUES:
            self.clear()
        symbol = 0
        # A feature with several values, such as PronType=Int,Rel, is matched by any of them too.
        for part in (value, *value.split(",")) if self._is_feature else (value,):
            for bit, comparison in self._tests:
                symbol |= bit * comparison.accepts(part)
        self[value] = symbol
        return symbol


class Matcher:
    """Raises InputError for a pattern of more than MAX_POSITIONS words."""

    def __init__(self, pattern: Pattern) -> None:
        self._positions = _Positions(pattern.root)
        attributes = {comparison.attribute for comparison in pattern.comparisons}
        self._symbols = {name: _Symbols(name, pattern.comparisons) for name in attributes}
        self._fitting = lru_cache(_REMEMBERED_VALUES)(self._fitting_positions)
        self._backward = _LazyAutomaton(self._step_backward)
        self._forward = _LazyAutomaton(self._step_forward)

    def matches(
        self, values: Mapping[str, list[str]], bounds: Sequence[int]
    ) -> tuple[list[int], list[int]]:
        """The first word of each match, and the word after its last. No match is empty.

        `values` has each attribute's value for each word. `bounds` has the first word of each
        sentence, and then the number of words.
        """
        by_attribute = [map(each.__getitem__, values[name]) for name, each in self._symbols.items()]
        symbols = (
            list(reduce(partial(map, or_), by_attribute)) if by_attribute else [0] * bounds[-1]
        )
        for end in filter(None, bounds):
            symbols[end - 1] |= _SENTENCE_END
        marks = bytes(self._forward.outputs(self._backward.outputs(symbols)))
        if _INSIDE not in marks:  # as for a word list, where every word is a match
            return list(compress(count(), marks)), list(compress(count(1), marks))
        found = list(_MATCH.finditer(marks))
        return list(map(re.Match.start, found)), list(map(re.Match.end, found))

    def _fitting_positions(self, symbol: int) -> list[int]:
        conditions = self._positions.conditions.items()
        return [position for position, condition in conditions if condition.holds(symbol >> 1)]

    def _step_backward(self, ahead: int, symbol: int) -> tuple[int, int]:
        last, follow = self._positions.last, self._positions.follow
        ahead = 0 if symbol & _SENTENCE_END else ahead
        live = sum(p for p in self._fitting(symbol) if p & last or follow[p] & ahead)
        return live, live | symbol & _SENTENCE_END

    def _step_forward(self, current: int, live: int) -> tuple[int, int]:
        current = 0 if current & _SENTENCE_END else current
        reached = reduce(or_, map(self._positions.follow.__getitem__, _members(current)), 0)
        for positions, mark in (reached, _INSIDE), (self._positions.first, _FIRST):
            if positions & live:
                return live & (positions | _SENTENCE_END), mark
        return 0, _OUTSIDE
