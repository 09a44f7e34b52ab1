"""Learn the linear lexicon and the costs of the rules together, pass after pass."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from tagchain.fst.arrays import Floats, Longs, offsets_of

from ...core.hashing import restored, shortened
from ...lexicon.linear import LinearLexicon
from ...lexicon.parts import Parts, parts_of
from ...lexicon.templates import compile_templates
from ...lexicon.weight_table import UNIT, Weights
from ...progress import Progress
from ...segmentation.words.contractions import Contractions
from ..data.gold import Gold
from .crf import Learner, Workspace, train_on
from .examples import Fold, TrainingSet
from .recipe import Recipe
from .trainable_rules import TrainableProjectedRules, TrainableTagRules
from .weights import allocate_rows, start_from

_SENTENCES_AT_ONCE = 500
_WEIGHTS_AT_ONCE = 1 << 22
_SHORTEST_PASS = 200
"""A corpus of fewer sentences is repeated, or its weights would not have time to grow."""


class Knowledge(Protocol):
    """What words are looked up in, in training and afterwards."""

    def templates(self, context: bool) -> list[str]: ...

    def folds(self, context: bool) -> Iterator[Fold]: ...

    def lexicon(self, templates: list[str], parts: Parts, weights: Weights) -> LinearLexicon: ...


class Learning:
    """Iterate over `passes`, and call `result` after any of them."""

    def __init__(
        self,
        gold: Gold,
        rules: TrainableTagRules | TrainableProjectedRules,
        contractions: Contractions,
        knowledge: Knowledge,
        context: bool,
        recipe: Recipe,
        start: LinearLexicon | None = None,
    ) -> None:
        """The lexicon's weights begin as those of `start`, or else at zero."""
        self._scale = recipe.final_scale(len(gold.tagset))
        self._stage = "Training" if context else "Training without context"
        self._knowledge, self._templates = knowledge, knowledge.templates(context)
        silver_words = sum(len(each.labels) for corpus in gold.silver for each in corpus)
        templates = compile_templates(self._templates)
        self._examples = TrainingSet(
            knowledge.folds(context),
            silver_words,
            contractions,
            templates,
            gold.allowed,
            rules.classes_of,
        )
        self._keys = restored(shortened(self._examples.keys))
        parts = start.parts if start else parts_of(gold.tagset)
        gold_words = sum(len(each.labels) for each in gold.sentences)
        share = silver_words / (silver_words + gold_words)
        self._recipe = recipe.with_silver(share, len(parts.part) / len(gold.tagset))
        if start:
            given = start.weights.of_keys(self._keys)
            rows = start_from(given, self._scale, self._examples.occurrences, parts)
        else:
            rows = allocate_rows(self._examples.occurrences, parts)
        self._learner = Learner(
            recipe=self._recipe,
            parts=parts,
            rows=rows,
            acceptor=rules.acceptor,
            rules=rules.costs,
            rule_rate=rules.rates,
            rule_squares=np.zeros_like(rules.rates),
            symbols=rules.symbols,
            random=np.zeros(1, np.uint64),
        )
        self._mean_weights = np.zeros_like(self._learner.rows.weight)
        self._mean_costs = np.zeros_like(self._learner.rules.own)

    def passes(self, seed: int, progress: Progress) -> Iterator[int]:
        """Yields the number of each pass when it is done."""
        random, recipe, learner = np.random.default_rng(seed), self._recipe, self._learner
        learner.random[0] = random.integers(1 << 63)
        gold, on_silver = self._examples.gold, learner._replace(recipe=recipe.on_silver())
        workspace = Workspace.for_training(gold, self._examples.longest, learner)
        silver = [
            g for _ in range(recipe.silver_passes) for g in self._examples.silver_pass(random)
        ]
        examples = np.arange(len(gold.first_edge) - 1, dtype=np.int32)
        examples = np.tile(examples, -(-_SHORTEST_PASS // len(examples)))
        size = len(examples)
        for done in range(recipe.passes):
            first, end = (len(silver) * at // recipe.passes for at in (done, done + 1))
            for number in range(first, end):
                progress(f"{self._stage} on silver text", number, len(silver))
                group = silver[number]()
                order = np.arange(len(group.first_edge) - 1, dtype=np.int32)
                train_on(order, group, on_silver, workspace)
            order = random.permutation(examples)
            for start in range(0, size, _SENTENCES_AT_ONCE):
                progress(self._stage, done * size + start, recipe.passes * size)
                train_on(order[start : start + _SENTENCES_AT_ONCE], gold, learner, workspace)
            averaged = max(1, done + 1 - (recipe.passes - recipe.averaged_passes))
            _take_into_mean(self._mean_weights, learner.rows.weight, averaged)
            _take_into_mean(self._mean_costs, learner.rules.own, averaged)
            yield done + 1

    def result(self) -> tuple[LinearLexicon, Floats]:
        """The lexicon, and the costs from which the trainable rules make their own result."""
        rows, scale = self._learner.rows, self._scale
        slots = self._kept_slots()
        features = np.searchsorted(rows.first, slots, side="right") - 1
        keys = self._keys[features]
        order = np.argsort(keys, kind="stable")
        slots = slots[order]
        kept_keys, sizes = np.unique(keys[order], return_counts=True)
        units = np.round(self._mean_weights[slots] * (scale / UNIT)).astype(np.int16)
        weights = Weights(kept_keys, offsets_of(sizes), rows.part[slots], units)
        lexicon = self._knowledge.lexicon(self._templates, self._learner.parts, weights)
        return lexicon, self._mean_costs * np.float32(scale)

    def _kept_slots(self) -> Longs:
        """Those of the large weights, a stretch at a time, as all of them would fill gigabytes."""
        kept, recipe = np.empty(0, np.int64), self._recipe
        for start in range(0, len(self._mean_weights), _WEIGHTS_AT_ONCE):
            stretch = np.abs(self._mean_weights[start : start + _WEIGHTS_AT_ONCE])
            kept = np.append(kept, start + np.flatnonzero(stretch >= recipe.smallest_weight))
            if len(kept) > 2 * recipe.most_weights:
                kept = self._most_telling(kept)
        return self._most_telling(kept) if len(kept) > recipe.most_weights else kept

    def _most_telling(self, slots: Longs) -> Longs:
        """As many of them as a model may have: those whose weights change the most scores."""
        features = np.searchsorted(self._learner.rows.first, slots, side="right") - 1
        passes = self._recipe.passes, self._recipe.silver_passes
        uses = self._examples.occurrences[features] @ passes
        effects = np.abs(self._mean_weights[slots]) * uses**0.4
        return slots[np.sort(np.argsort(-effects, kind="stable")[: self._recipe.most_weights])]


def _take_into_mean(mean: np.ndarray, latest: np.ndarray, count: int) -> None:
    """In place, as the weights of a large corpus fill hundreds of megabytes."""
    mean *= count - 1
    mean += latest
    mean /= count
