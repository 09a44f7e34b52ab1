"""The settings of learning: one set for all languages, tuned on development splits."""

from typing import NamedTuple


class Recipe(NamedTuple):
    passes: int = 12
    averaged_passes: int = 6  # the last ones, whose weights are averaged into the model
    rate: float = 0.15
    rule_rate: float = 0.2
    rule_decay: float = 0.6  # the rate of a rule of length k is scaled by this to the k - 2
    dropout: float = 0.4
    lexicon_share: float = 0.2  # of the gradient, from the lexicon alone: so that it prunes well
    damping: float = 0.1  # added to AdaGrad's sum of squares
    negligible: float = 0.005  # a smaller gradient is not applied
    smallest_weight: float = 0.02  # a smaller weight is left out of the model
    scale: float = 1.0
