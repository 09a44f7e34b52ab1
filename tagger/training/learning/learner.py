"""Learn the linear lexicon and the costs of the rules together, pass after pass."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from tagchain.fst.arrays import Floats, Longs, offsets_of
from tagchain.fst.rules import GAP

from ...core.hashing import restored, shortened
from ...lexicon.linear import LinearLexicon
from ...lexicon.templates import JOINT_GROUP, READING_GROUP, compile_templates
from ...lexicon.weight_table import UNIT, Weights
from ...progress import Progress
from ...segmentation.words.contractions import Contractions
from ..data.dictionaries import Fold
from ..data.gold import Gold
from ..data.penalties import PENALTY_TEMPLATES
from .crf import Learner, Workspace, train_on
from .examples import TrainingSet
from .recipe import Recipe
from .trainable_rules import TrainableRules
from .weights import PartTrie, allocate_rows

_SENTENCES_AT_ONCE = 500
_WEIGHTS_AT_ONCE = 1 << 22
_SHORTEST_PASS = 200
"""A corpus of fewer sentences is repeated, or its weights would not have time to grow."""


class Learning:
    """Iterate over `passes`, and call `result` after any of them."""

    def __init__(
        self,
        gold: Gold,
        folds: Iterable[Fold],
        contractions: Contractions,
        lexicon: LinearLexicon,
        rules: TrainableRules,
        recipe: Recipe,
    ) -> None:
        """Start from the templates, parts and weights of `lexicon`, which may have no weight."""
        self._lexicon, self._scale = lexicon, recipe.final_scale(len(gold.tagset))
        learned = [name for name in lexicon.templates if name not in PENALTY_TEMPLATES]
        templates, parts = compile_templates(learned), lexicon.parts
        silver_words = sum(len(each.labels) for corpus in gold.silver for each in corpus)
        gold_words = sum(len(each.labels) for each in gold.sentences)
        self._examples = TrainingSet(
            folds, silver_words, contractions, templates, gold.only_tags, rules.classes_of
        )
        self._keys = restored(shortened(self._examples.keys))
        share = silver_words / (silver_words + gold_words)
        self._recipe = recipe.with_silver(share, len(parts.part) / len(gold.tagset))
        start = lexicon.weights.of_keys(self._keys)
        self._learner = Learner(
            recipe=self._recipe,
            first_allowed=offsets_of([0, *gold.allowed.sum(axis=1)]),
            allowed=np.nonzero(gold.allowed)[1].astype(np.int32),
            word_templates=int(templates.first_of_group[JOINT_GROUP]),
            tag_templates=int(templates.first_of_group[READING_GROUP]),
            parts=parts,
            trie=PartTrie.of(parts),
            rows=allocate_rows(self._examples.occurrences, parts, start, self._scale),
            cascade=rules.cascade,
            rules=rules.costs,
            rule_rate=rules.rates,
            rule_squares=np.zeros_like(rules.rates),
            class_rows=rules.class_rows,
            random=np.zeros(1, np.uint64),
        )
        self._mean_costs = np.zeros_like(rules.costs.own)

    def passes(self, seed: int, progress: Progress, stage: str = "Training") -> Iterator[int]:
        """Yields the number of each pass when it is done."""
        random, recipe, learner = np.random.default_rng(seed), self._recipe, self._learner
        learner.random[0] = random.integers(1 << 63)
        gold, on_silver = self._examples.gold, learner._replace(recipe=recipe.on_silver())
        workspace = Workspace.for_training(gold.features.shape[1], self._examples.longest, learner)
        silver = [
            g for _ in range(recipe.silver_passes) for g in self._examples.silver_pass(random)
        ]
        examples = np.arange(len(gold.first_edge) - 1, dtype=np.int32)
        examples = np.tile(examples, -(-_SHORTEST_PASS // len(examples)))
        size = len(examples)
        for done in range(recipe.passes):
            first, end = (len(silver) * at // recipe.passes for at in (done, done + 1))
            for number in range(first, end):
                progress(f"{stage} on silver text", number, len(silver))
                group = silver[number]()
                order = np.arange(len(group.first_edge) - 1, dtype=np.int32)
                train_on(order, group, on_silver, workspace)
            order = random.permutation(examples)
            gold.given[random.random(len(gold.given)) < recipe.rescored] = GAP
            for start in range(0, size, _SENTENCES_AT_ONCE):
                progress(stage, done * size + start, recipe.passes * size)
                train_on(order[start : start + _SENTENCES_AT_ONCE], gold, learner, workspace)
            averaged = max(1, done + 1 - (recipe.passes - recipe.averaged_passes))
            _take_into_mean(learner.rows.mean, learner.rows.weight, averaged)
            _take_into_mean(self._mean_costs, learner.rules.own, averaged)
            yield done + 1

    def result(self) -> tuple[LinearLexicon, Floats]:
        """The lexicon, and the costs from which the trainable rules make their own result."""
        rows, slots = self._learner.rows, self._kept_slots()
        features, parts = rows.parts_in(slots, self._learner.parts.total)
        order = np.argsort(self._keys[features], kind="stable")
        keys, sizes = np.unique(self._keys[features], return_counts=True)
        units = np.round(rows.mean[slots[order]] * (self._scale / UNIT)).astype(np.int16)
        learned = Weights(keys, offsets_of(sizes), parts[order], units)
        lexicon = replace(self._lexicon, weights=self._lexicon.weights.updated(learned))
        return lexicon, self._mean_costs * np.float32(self._scale)

    def _kept_slots(self) -> Longs:
        """The slots of the large weights. If they are too many, of those that matter most."""
        kept, recipe, rows = np.empty(0, np.int64), self._recipe, self._learner.rows
        uses = (self._examples.occurrences @ (recipe.passes, recipe.silver_passes)) ** 0.4
        for start in range(0, len(rows.mean), _WEIGHTS_AT_ONCE):
            stretch = np.abs(rows.mean[start : start + _WEIGHTS_AT_ONCE])
            kept = np.append(kept, start + np.flatnonzero(stretch >= recipe.smallest_weight))
            if (excess := len(kept) - recipe.most_weights) > 0:
                features = np.searchsorted(rows.first, kept, side="right") - 1
                effects = np.abs(rows.mean[kept]) * uses[features]
                kept = np.delete(kept, np.argpartition(effects, excess - 1)[:excess])
        return kept


def _take_into_mean(mean: np.ndarray, latest: np.ndarray, count: int) -> None:
    """In place, as the weights of a large corpus fill hundreds of megabytes."""
    mean *= count - 1
    mean += latest
    mean /= count
