"""A list of rules as the learner sees it: acceptors of no cost, and one vector of costs."""

import numpy as np

from tagchain.fst.arrays import Floats, Ints
from tagchain.fst.rules import RuleTrie
from tagchain.fst.trellis import RuleCosts
from tagchain.fst.weighted_rules import forbidding, summed_over_suffixes

from ...model.rule_book import joined_suffixes
from ...model.rules import Rules, cascade_of
from .recipe import Recipe

_FORBIDDEN_IN_TRAINING = 8.0
"""Enough to keep such paths out of the gradient, without making it overflow."""
_COST_UNIT = 1 / 1024


def unweighted(trie: RuleTrie) -> Rules:
    """Return rules over whole tags that cost nothing."""
    return Rules.over_tags(summed_over_suffixes(trie, np.zeros(len(trie.label), np.float32)))


class TrainableRules:
    """Of each of the rules, only the trie and the projection count. `costs.own` starts at zero."""

    def __init__(self, rules: list[Rules], forbidden: Ints, recipe: Recipe) -> None:
        """`forbidden` has a row for each pair of the first one's labels that no path may cross.

        The acceptors may have only one alphabet that tells words apart.
        """
        self._rules, self._forbidden, self._dropout = rules, forbidden, recipe.rule_dropout
        suffixes = joined_suffixes(rules)
        dropout = np.array([0, recipe.rule_dropout * (1 << 32)], np.uint64)
        self.costs = RuleCosts(np.zeros(len(suffixes), np.float32), suffixes, dropout)
        self.cascade = cascade_of(self._weighted(self.costs.own, _FORBIDDEN_IN_TRAINING))
        lengths = np.concatenate([each.weighted.trie.lengths() for each in rules])
        rates = recipe.rule_rate * recipe.rule_decay ** np.maximum(lengths - 2, 0)
        self.rates: Floats = rates.astype(np.float32)
        self._alphabet = max((each.alphabet for each in rules), key=lambda a: len(a.classes))
        uses = [each.alphabet is self._alphabet for each in rules]
        classes = np.outer(np.arange(len(self._alphabet.classes)), uses)
        self.class_rows: Ints = (classes + self.cascade.first_row).astype(np.int32)

    def classes_of(self, forms: list[str]) -> Ints:
        """Return the row of `class_rows` for each form."""
        return np.array(self._alphabet.classes_of(forms), np.int32)

    def result(self, costs: Floats) -> list[Rules]:
        """Return the rules with those learned costs."""
        return self._weighted(np.round(costs * (1 - self._dropout) / _COST_UNIT) * _COST_UNIT)

    def _weighted(self, costs: Floats, *forbidden_cost: float) -> list[Rules]:
        tries = [each.weighted.trie for each in self._rules]
        parts = np.split(costs, np.cumsum([len(trie.label) for trie in tries])[:-1])
        first, *others = map(summed_over_suffixes, tries, parts)
        weighted = [forbidding(first, self._forbidden, *forbidden_cost), *others]
        return [r._replace(weighted=w) for r, w in zip(self._rules, weighted, strict=True)]
