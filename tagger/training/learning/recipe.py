"""The settings of learning: one set for all languages, tuned on development splits."""

# Kernel source: compiled code reads what is defined here.

from math import log
from typing import NamedTuple

from tagchain.fst.lattice import Pruning
from tagchain.fst.trellis import Beam

from ...model.search_settings import SearchSettings
from ...model.settings import Settings

_SEARCH = SearchSettings.default(Settings())


class Recipe(NamedTuple):
    passes: int = 12
    averaged_passes: int = 6  # the last ones, whose weights are averaged into the model
    silver_passes: int = 4  # spread over the passes, each of which ends with the gold
    rate: float = 0.08
    rule_rate: float = 0.15
    rule_decay: float = 0.6  # the rate of a rule of length k is scaled by this to the k - 2
    rule_dropout: float = 0.0
    first_alone: float = 0.0  # the share of sentences on which only the first acceptor is applied
    damping: float = 0.1  # added to AdaGrad's sum of squares
    dropout: float = 0.4
    joint_dropout: float = 0.0  # the share of words scored with no joint feature, as sure ones are
    margin: float = 2.0  # taken off the right tag's score, so that it learns to win by a margin
    lexicon_share: float = 0.2  # of the gradient, from the lexicon alone: so that it prunes well
    pruning: Pruning = Pruning(width=8, margin=6.5)
    beam: Beam = Beam(width=16, margin=5.0)
    negligible: float = 0.005  # a smaller gradient is not applied
    rescored: float = 0.3  # the share of the words that needed no step which a pass scores again
    evicting: float = 0.05  # a smaller one takes no slot from another part, in a row that is full
    smallest_weight: float = 0.06  # a smaller weight is left out of the model
    most_weights: int = 3_000_000  # beyond these, those that change the fewest scores go too
    most_states: int = 0  # of the acceptor over whole tags, if not 0; its rarest rules then go
    scale: float = 0.72  # of the final weights, which the margin leaves too sure of themselves
    scale_slope: float = 0.03  # the more so with many tags, as pruning hides more competitors
    sure_margin: float = _SEARCH.pruning.sure_margin  # with which the model with context tags
    finite_state: bool = True  # whether a model with context also gets a tagger without
    long_rules: bool = True  # whether plain text and a dictionary teach it long rules
    candidates: bool = True  # whether plain text shows the candidate tags of its commonest forms

    def final_scale(self, tag_count: int) -> float:
        return self.scale - self.scale_slope * log(tag_count)

    def with_silver(self, share: float, parts_per_tag: float) -> "Recipe":
        """For training in which that share of the words is silver.

        A step moves each part of a tag, so with many parts it is too long for a teacher's errors.
        """
        shorter = parts_per_tag ** (-share / 2)
        return self._replace(
            rate=self.rate * shorter, smallest_weight=self.smallest_weight * shorter
        )

    def on_silver(self) -> "Recipe":
        """For the steps on silver text, which has words enough not to need small gradients."""
        return self._replace(dropout=0.25, negligible=0.04)

    def without_context(self) -> "Recipe":
        """For the smaller lexicon of the finite-state tagger, which needs fewer passes."""
        return self._replace(
            passes=min(self.passes, 10),
            averaged_passes=min(self.averaged_passes, 5),
            silver_passes=min(self.silver_passes, 3),
            dropout=0.4,
            lexicon_share=0.07,
            rule_rate=0.18,
            rule_decay=0.5,
            rule_dropout=0.3,
            first_alone=0.1,
        )
