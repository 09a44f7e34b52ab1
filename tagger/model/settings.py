"""What a user chooses for training."""

from dataclasses import dataclass
from operator import index

from .. import defaults
from ..errors import InputError


@dataclass(frozen=True)
class Settings:
    n: int = defaults.RULE_LENGTH
    context: bool = True
    weights: str = defaults.WEIGHTINGS[0]
    min_count: int = defaults.MIN_COUNT
    seed: int = defaults.SEED

    def __post_init__(self) -> None:
        # A grid search hands over numpy's integers, which a model file could not record.
        for name in ("n", "min_count", "seed"):
            object.__setattr__(self, name, index(getattr(self, name)))
        object.__setattr__(self, "context", bool(self.context) and self.weights == "learned")
        if not 1 <= self.n <= defaults.MAX_RULE_LENGTH:
            raise InputError(f"n must be from 1 to {defaults.MAX_RULE_LENGTH}, not {self.n}")
        if self.weights not in defaults.WEIGHTINGS:
            choices = ", ".join(defaults.WEIGHTINGS)
            raise InputError(f"weights must be one of {choices}, not {self.weights!r}")
        if self.min_count < 1 or self.seed < 0:
            raise InputError("min_count must be at least 1, and seed at least 0")
