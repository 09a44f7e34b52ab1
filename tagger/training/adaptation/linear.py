"""Go on training a linear lexicon and its rules, from the weights that they have."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tagchain.fst.arrays import Ints, offsets_of
from tagchain.fst.rules import GAP
from tagchain.fst.weighted_rules import WeightedRules

from ...lexicon.attributes import Dictionaries
from ...lexicon.linear import LinearLexicon
from ...lexicon.parts import Parts
from ...lexicon.weight_table import Weights
from ...model.model import Model
from ...progress import Progress
from ..data.dictionaries import TrainingDictionary, folds_of
from ..data.gold import Gold, GoldSentence, Labeller
from ..data.penalties import PENALTY_TEMPLATES, with_exceptions
from ..learning.examples import Fold
from ..learning.knowledge import FoldMaker
from ..learning.learner import Learning
from ..learning.recipe import Recipe
from ..learning.trainable_rules import TrainableTagRules
from .new_tags import widened_lexicon, widened_rules
from .rehearsal import rehearsal

RECIPE = Recipe(
    passes=5, averaged_passes=3, rate=0.05, rule_rate=0.03, dropout=0.3, smallest_weight=0.02
)
_REHEARSED_SHARE = 2
"""The words of the rehearsal, for each word of the corrections."""
_FEWEST_WORDS, _MOST_REPEATS = 1000, 30
"""Fewer corrections are repeated, so that they can stand against a rehearsal of some size."""
_NEW_TAG_COST = 2.0
"""At first a new tag loses to its kin by this much, so that it wins only where it is taught to."""


def adapted_linear(
    model: Model, gold: Gold, kin: Ints, forbidden: Ints, seed: int, progress: Progress
) -> tuple[LinearLexicon, WeightedRules]:
    """The model's lexicon and rules after further passes over `gold`.

    `gold` has the model's tags, and then a new one for each old tag in `kin`, which it resembles.
    `forbidden` has a row for each pair of tags that may not meet.
    """
    assert isinstance(model.lexicon, LinearLexicon)
    assert isinstance(model.rules, WeightedRules)
    start = widened_lexicon(model.lexicon, kin)
    labeller = Labeller(gold.tagset.kind, gold.labels)
    size = sum(len(labels) for _, labels in gold.sentences)
    words = _REHEARSED_SHARE * max(size, _FEWEST_WORDS)
    rehearsed = rehearsal(model, start.dictionaries.seen, words, labeller, seed)
    gold = replace(gold, labels=labeller.labels)
    trie, own_costs = widened_rules(model.rules, kin, np.vstack((_pairs_in(gold), forbidden)))
    own_costs[1 + len(model.tagset) : 1 + len(gold.tagset)] += _NEW_TAG_COST
    rules = TrainableTagRules(trie, forbidden, RECIPE)
    rules.costs.own[:] = own_costs / RECIPE.final_scale(len(gold.tagset))
    repeated = gold.sentences * min(_FEWEST_WORDS // size, _MOST_REPEATS)
    knowledge = _AdaptedKnowledge(start, gold, repeated + rehearsed, seed)
    learning = Learning(gold, rules, model.contractions, knowledge, True, RECIPE, start)
    for _ in learning.passes(seed, progress):
        pass
    lexicon, costs = learning.result()
    return lexicon, rules.result(costs)


def _pairs_in(gold: Gold) -> Ints:
    """The successions of two labels, marks included."""
    tags, end = gold.certain_tags(gold.sentences), len(gold.tagset)
    bounds = offsets_of([len(labels) for _, labels in gold.sentences])
    pairs = np.column_stack(
        (np.insert(tags, bounds[:-1], end + 1), np.insert(tags, bounds[1:], end))
    )
    return np.compress((pairs != GAP).all(axis=1), pairs, axis=0)


class _AdaptedKnowledge:
    """A trained lexicon's dictionaries, which gain the forms that only the corrections have."""

    def __init__(
        self, start: LinearLexicon, gold: Gold, copies: list[GoldSentence], seed: int
    ) -> None:
        self._start, self._gold, self._copies, self._seed = start, gold, copies, seed
        self._training = [TrainingDictionary(gold, lower_case=lower) for lower in (False, True)]

    def templates(self, context: bool) -> list[str]:
        return [name for name in self._start.templates if name not in PENALTY_TEMPLATES]

    def lexicon(self, templates: list[str], parts: Parts, weights: Weights) -> LinearLexicon:
        weights = self._start.weights.updated(weights)
        lexicon = replace(self._start, dictionaries=self._dictionaries([]), weights=weights)
        return with_exceptions(lexicon, self._gold)

    def folds(self, context: bool) -> Iterator[Fold]:
        gold = self._gold
        maker = FoldMaker(gold, self._start.columns, self._seed)
        for own in filter(None, folds_of(gold.corpora)):
            yield maker.fold(own, [], [], self._dictionaries(own))
        yield maker.fold(gold.sentences, [], self._copies, self._dictionaries([]))

    def _dictionaries(self, left_out: list[GoldSentence]) -> Dictionaries:
        old = self._start.dictionaries
        seen, folded = (dictionary.without(left_out) for dictionary in self._training)
        return old._replace(seen=old.seen.extended(seen), folded=old.folded.extended(folded))
