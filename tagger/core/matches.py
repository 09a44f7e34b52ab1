"""Precision, recall and F1 from three counts."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple


class Matches(NamedTuple):
    """A ratio with nothing to count is 0. `aligned` counts the words that both sides have."""

    correct: int
    gold: int
    system: int
    aligned: int | None = None

    @classmethod
    def between(cls, gold: Iterable[Hashable], system: Iterable[Hashable]) -> "Matches":
        """An item is correct if gold has an equal one."""
        expected, found = Counter(gold), Counter(system)
        return cls((expected & found).total(), expected.total(), found.total())

    @property
    def precision(self) -> float:
        return self.correct / max(self.system, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(self.gold + self.system, 1)

    def as_dict(self) -> dict[str, float]:
        scores = {"precision": self.precision, "recall": self.recall, "f1": self.f1}
        if self.aligned is not None:
            scores["aligned_accuracy"] = self.correct / max(self.aligned, 1)
        return scores | {name: count for name, count in self._asdict().items() if count is not None}
