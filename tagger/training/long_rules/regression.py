"""Logistic regression from the histories that end at a verb to its bundle of features.

The label of an example is the set of bundles that the dictionary allows its form. A form that is
in no doubt has one; the others still tell what the verb is not, and that is how rules learn
imperatives, which seldom have a form of their own.
"""

from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Doubles, Flags, Floats, Ints, Longs
from tagchain.fst.compiled.jit import inner_kernel, subroutine

ABSENT = -1
_RATES = (0.3, 0.3, 0.15)
"""AdaGrad's, for each pass."""
_FIRST_SQUARES = 0.5
_DECAY = 0.5
_TRUST_IN_FORMS = 0.35
"""The power to which P(label | bundle) is raised. It makes `dis -moi` an imperative, since an
indicative would often have had a telling form there. At 1, any context that favours regular verbs
would seem to favour imperatives."""
_NORMALISATION = 0.3
"""The weight of a penalty that keeps the probabilities summing to 1 with no division. An acceptor
can only add, and a cost that all of a verb's readings shared would change its part of speech."""


class Examples(NamedTuple):
    histories: Ints  # a row for each example: the numbers of those that match, or ABSENT
    projection: Ints  # for each column of those rows
    parts: Ints  # for each projection and bundle: the columns of weights to sum, or ABSENT
    label: Ints  # for each example
    allowed: Flags  # for each label and bundle
    competing: Flags  # likewise: those among which the probability is shared


class Fit(NamedTuple):
    """A row for each history, and a column for each part of an outcome of its projection."""

    weights: Floats
    squares: Floats  # of the gradients, summed

    def saliences(self) -> Floats:
        """For each history, roughly how much the likelihood would lose without it."""
        saliences: Floats = ((self.squares - _FIRST_SQUARES) * self.weights**2).sum(axis=1)
        return saliences


class _Pass(NamedTuple):
    rate: float
    decay: Doubles  # for each history
    emissions: Doubles  # for each label and bundle
    expected: Doubles  # likewise: how many examples this pass has found, and one more if allowed
    by_part: Floats  # room for one example
    by_bundle: Doubles


def fit(examples: Examples, occurrences: Longs, seed: int) -> Fit:
    """Return the weights of histories that occur so often, by stochastic gradient ascent."""
    shape = len(occurrences), int(examples.parts.max()) + 1
    fitted = Fit(np.zeros(shape, np.float32), np.full(shape, _FIRST_SQUARES, np.float32))
    decay, random = _DECAY / np.maximum(occurrences, 1), np.random.default_rng(seed)
    room = (
        np.empty((len(examples.parts), shape[1]), np.float32),
        np.empty(examples.allowed.shape[1]),
    )
    emissions = examples.allowed.astype(np.float64)
    for rate in _RATES:
        order = random.permutation(len(examples.label))
        shuffled = examples._replace(
            histories=examples.histories[order], label=examples.label[order]
        )
        this = _Pass(rate, decay, emissions, examples.allowed.astype(np.float64), *room)
        _one_pass(shuffled, fitted, this)
        emissions = (this.expected / this.expected.sum(axis=0).clip(1)) ** _TRUST_IN_FORMS
    return fitted


def scores(examples: Examples, weights: Floats) -> Doubles:
    """Return the log-probability of each bundle, in a row for each example."""
    padded = np.pad(weights, (0, 1))  # for ABSENT
    total = np.zeros((len(examples.histories), examples.parts.shape[1]))
    for projection, parts in enumerate(examples.parts):
        columns = examples.histories.T[examples.projection == projection]
        total += np.add.reduce([padded[histories] for histories in columns])[:, parts].sum(axis=2)
    return total


def likeliest(examples: Examples, weights: Floats) -> Longs:
    """Return, for each example, the best of the bundles that its label allows."""
    allowed = examples.allowed[examples.label]
    bundles: Longs = allowed.argmax(axis=1)
    doubtful = np.flatnonzero(allowed.sum(axis=1) > 1)
    found = scores(examples._replace(histories=examples.histories[doubtful]), weights)
    bundles[doubtful] = np.where(allowed[doubtful], found, -np.inf).argmax(axis=1)
    return bundles


@inner_kernel
def _one_pass(examples: Examples, fitted: Fit, this: _Pass) -> None:
    weights, squares, by_part = fitted.weights, fitted.squares, this.by_part
    for example in range(len(examples.label)):
        histories = examples.histories[example]
        _clear(by_part)
        for column in range(len(histories)):
            if histories[column] != ABSENT:
                for at in range(weights.shape[1]):
                    by_part[examples.projection[column], at] += weights[histories[column], at]
        _to_gradient(examples, examples.label[example], this)
        for column in range(len(histories)):
            history = histories[column]
            if history == ABSENT:
                continue
            for at in range(weights.shape[1]):
                gradient = by_part[examples.projection[column], at]
                if gradient != 0:
                    gradient -= this.decay[history] * weights[history, at]
                    squares[history, at] += gradient * gradient
                    weights[history, at] += this.rate * gradient / np.sqrt(squares[history, at])


@subroutine
def _to_gradient(examples: Examples, label: int, this: _Pass) -> None:
    """Replace the score of each projection's parts by the gradient with respect to it."""
    by_part, by_bundle = this.by_part, this.by_bundle
    total = likelihood = 1e-300
    for bundle in range(len(by_bundle)):
        if examples.competing[label, bundle]:
            score = 0.0
            for projection in range(len(by_part)):
                for at in range(examples.parts.shape[2]):
                    part = examples.parts[projection, bundle, at]
                    score += by_part[projection, part] if part != ABSENT else 0
            by_bundle[bundle] = np.exp(score)
            total += by_bundle[bundle]
            likelihood += by_bundle[bundle] * this.emissions[label, bundle]
    _clear(by_part)
    pull = (1 + 2 * _NORMALISATION * np.log(total)) / total
    for bundle in range(len(by_bundle)):
        if examples.competing[label, bundle]:
            posterior = by_bundle[bundle] * this.emissions[label, bundle] / likelihood
            this.expected[label, bundle] += posterior
            gradient = posterior - by_bundle[bundle] * pull
            for projection in range(len(by_part)):
                for at in range(examples.parts.shape[2]):
                    if examples.parts[projection, bundle, at] != ABSENT:
                        by_part[projection, examples.parts[projection, bundle, at]] += gradient


@subroutine
def _clear(table: Floats) -> None:
    for row in range(table.shape[0]):
        for column in range(table.shape[1]):
            table[row, column] = 0
