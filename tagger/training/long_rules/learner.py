"""From the examples of a choice in tagged text to the weighted rules that make it."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple, Protocol

import numpy as np

from tagchain.fst.arrays import Doubles, Flags, Floats, Ints, Longs, offsets_of

from .histories import BEGIN, Projected, common_histories
from .projections import FINITE, Definition, Reading, Symbol, parts_of
from .regression import ABSENT, Examples, Fit, fit, likeliest, scores
from .symbols import Symbols

_LEAST_OCCURRENCES = 4
_MOST_NAMED_WORDS = 900
"""In each projection. With the number of histories, it bounds the size of an export."""
_TRIAL_EXAMPLES = 300_000
_LEAST_WEIGHT = 0.02


class Choice(Protocol):
    """A choice among some bundles, of which each projection predicts a part: its outcome."""

    definitions: Sequence[Definition]
    outcomes: list[list[str]]  # for each projection and bundle
    allowed: Flags  # for each label and bundle
    competing: Flags
    most_histories: int

    def labels(self, stream: Ints) -> Ints:
        """Return the label of each word of a stream, or ABSENT where it is no example."""

    def outcome_of(self, projection: int, symbol: Symbol) -> str:
        """Return the outcome that a symbol stands for in a projection, or "" for none."""

    def costs(self, projection: int, is_empty: bool, weights: dict[str, float]) -> dict[str, float]:
        """Return what each outcome costs after a history, given its weights in the regression."""


class Rule(NamedTuple):
    terms: tuple[str, ...]  # in the order of the sentence; the last is the outcome that pays
    cost: float
    occurrences: int  # of its history


class Learned(NamedTuple):
    """The rules over one projection of a choice."""

    choice: Choice
    projection: int
    named: set[str]  # the terms that may name a word
    rules: list[Rule]

    @property
    def definition(self) -> Definition:
        return self.choice.definitions[self.projection]


class _Table(NamedTuple):
    """Examples, and for each history that they number: its projection, its terms and its count."""

    examples: Examples
    projection: Ints
    terms: list[tuple[str, ...]]
    occurrences: Longs

    def restricted(self, keep: Flags) -> "_Table":
        numbers = np.append(np.where(keep, offsets_of(keep)[:-1], ABSENT), ABSENT).astype(np.int32)
        examples = self.examples._replace(histories=numbers[self.examples.histories])
        terms = list(compress(self.terms, keep))
        return _Table(examples, self.projection[keep], terms, self.occurrences[keep])

    def rows(self, chosen: slice) -> Examples:
        examples = self.examples
        return examples._replace(histories=examples.histories[chosen], label=examples.label[chosen])


class Learner:
    """Learns rules that reach `n` words. They never see the word whose reading they choose."""

    def __init__(self, choice: Choice, symbols: Symbols, n: int, seed: int) -> None:
        self._choice, self._symbols, self._n, self._seed = choice, symbols, n, seed
        self._parts = np.array(list(map(_numbered_parts, choice.outcomes)), np.int32)

    def learn(self, stream: Ints) -> list[Learned]:
        """Return the rules of each projection.

        A first fit chooses the words that are worth naming, and corrects the tagger's reading of
        each example, which is in the history of the next. A second chooses the histories, and a
        third weighs those.
        """
        places = np.flatnonzero(self._choice.labels(stream) != ABSENT)
        table = self._table(stream, places, len(places))
        fitted = self._fit(table)
        named, bundles = (
            self._telling_words(table, fitted),
            likeliest(table.examples, fitted.weights),
        )
        table = self._table(stream, places, len(places), named, bundles)
        saliences = self._fit(table).saliences()
        saliences[[not terms for terms in table.terms]] = np.inf
        table = table.restricted(np.argsort(np.argsort(-saliences)) < self._choice.most_histories)
        weights = self._fit(table).weights
        return [
            Learned(self._choice, at, terms, self._rules(at, table, weights))
            for at, terms in enumerate(named)
        ]

    def try_out(self, stream: Ints, held_out: Ints, places: Longs) -> Doubles:
        """Learn from a sample of a stream, and score each bundle at those places of another."""
        trained = np.flatnonzero(self._choice.labels(stream) != ABSENT)
        trained = trained[:: 1 + len(trained) // _TRIAL_EXAMPLES]
        places = np.append(trained, len(stream) + places)
        table = self._table(np.append(stream, held_out), places, len(trained))
        fitted = fit(table.rows(slice(len(trained))), table.occurrences, self._seed)
        return scores(table.rows(slice(len(trained), None)), fitted.weights)

    def _fit(self, table: _Table) -> Fit:
        return fit(table.examples, table.occurrences, self._seed)

    def _table(
        self,
        stream: Ints,
        places: Longs,
        trained: int,
        named: Sequence[set[str]] | None = None,
        bundles: Longs | None = None,
    ) -> _Table:
        """The examples at those places of a stream. Only the first `trained` are counted."""
        choice, counted = self._choice, np.arange(len(places)) < trained
        matches, of_column, of_history, terms = [], [], [], list[tuple[str, ...]]()
        for at, definition in enumerate(choice.definitions):
            projected = Projected.of(stream, self._readings(at, named[at] if named else None))
            if bundles is not None:
                projected = projected.relabelled(places, choice.outcomes[at], bundles)
            ahead, names = definition.looks_ahead, projected.names
            stops = np.isin(names, [BEGIN, FINITE, *choice.outcomes[at]]) & ahead
            rows = projected.beside(places, 1 if ahead else -1, definition.longest, self._n, stops)
            histories = common_histories(rows, names, counted, _LEAST_OCCURRENCES)
            # A rule that looks ahead is paid by a later word, so it needs one.
            own = histories.matches[:, 1:] if ahead else histories.matches
            matches.append(np.where(own == ABSENT, own, own + np.int32(len(terms))))
            of_column += [at] * own.shape[1]
            of_history += [at] * len(histories.terms)
            terms += histories.terms
        examples = Examples(
            np.hstack(matches),
            np.array(of_column, np.int32),
            self._parts,
            choice.labels(stream)[places],
            choice.allowed,
            choice.competing,
        )
        found = examples.histories[:trained]
        occurrences = np.bincount(found[found != ABSENT], minlength=len(terms))
        return _Table(examples, np.array(of_history, np.int32), terms, occurrences)

    def _readings(self, at: int, named: set[str] | None) -> list[Reading]:
        """How one projection reads each word of the text."""
        choice, symbols = self._choice, self._symbols
        read = choice.definitions[at].reading
        distinct = [read(each, choice.outcome_of(at, each), named) for each in symbols.distinct]
        return list(map(distinct.__getitem__, symbols.of_word))

    def _telling_words(self, table: _Table, fitted: Fit) -> list[set[str]]:
        """For each projection, the terms that add most to its histories."""
        totals = [Counter[str]() for _ in self._choice.definitions]
        saliences = fitted.saliences()
        for at, terms, salience in zip(table.projection, table.terms, saliences, strict=True):
            if terms:
                totals[at][terms[-1]] += salience
        return [{term for term, _ in each.most_common(_MOST_NAMED_WORDS)} for each in totals]

    def _rules(self, at: int, table: _Table, weights: Floats) -> list[Rule]:
        rules, ahead = [], self._choice.definitions[at].looks_ahead
        for history in np.flatnonzero((table.projection == at) & (table.occurrences > 0)):
            terms, count = table.terms[history], int(table.occurrences[history])
            sums = np.append(weights[history], 0)[self._parts[at]].sum(axis=1).tolist()
            own = dict(zip(self._choice.outcomes[at], sums, strict=True))
            for outcome, cost in self._choice.costs(at, not terms, own).items():
                if abs(cost) >= _LEAST_WEIGHT:
                    ordered = (outcome, *terms) if ahead else (*reversed(terms), outcome)
                    rules.append(Rule(ordered, cost, count))
        return rules


def _numbered_parts(outcomes: list[str]) -> list[list[int]]:
    numbers = {"": ABSENT}
    return [[numbers.setdefault(p, len(numbers) - 1) for p in parts_of(each)] for each in outcomes]
