"""What one rule length achieved, over all folds and seeds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np

from tagchain.evaluation.comparison.fired import LISTED, FiredRule
from tagchain.evaluation.comparison.trial import Trial
from tagchain.evaluation.in_use.accuracy import Tally
from tagchain.fst.arrays import Flags, Longs


class RulesOfLength(NamedTuple):
    length: int
    attested: int
    weighted: int
    used: int


@dataclass(frozen=True)
class Result:
    """Accuracies, sizes and times are means. Examples and fallbacks are the first seed's."""

    n: int
    trials: Sequence[Sequence[Trial]]  # by seed, then fold

    def counts(self, measure: str) -> Longs:
        """For each seed, then each held-out sentence, (right, in all)."""
        return np.array([np.concatenate([t.counts[measure] for t in ts]) for ts in self.trials])

    def accuracy(self, measure: str = "word", among: Flags | None = None) -> float | None:
        """Of "word", "sentence" or "unknown", on all held-out sentences or those flagged."""
        counts = self.counts(measure) if among is None else self.counts(measure)[:, among]
        return Tally(*counts.sum(axis=(0, 1)).tolist()).accuracy

    def mean(self, field: str) -> float:
        return fmean(getattr(trial, field) for trials in self.trials for trial in trials)

    @property
    def words_per_second(self) -> float | None:
        seconds = self.mean("tagging_seconds") * len(self.trials[0])
        return sum(map(len, self.tags)) / seconds if seconds else None

    @property
    def rules(self) -> list[RulesOfLength]:
        # Rounded up, so that a rule used in one trial of many is not shown as none.
        means = np.ceil(np.mean([t.rules for trials in self.trials for t in trials], axis=0))
        return [RulesOfLength(k, *row) for k, row in enumerate(means.astype(int).tolist(), 1)]

    @property
    def tags(self) -> list[list[str]]:
        return [tags for trial in self.trials[0] for tags in trial.tags]

    @property
    def longest_fired(self) -> list[FiredRule]:
        fired = [rule for trial in self.trials[0] for rule in trial.fired]
        fired.sort(key=lambda rule: (-len(rule.tags), -rule.times))
        firsts: dict[tuple[str, ...], FiredRule] = {}
        for rule in fired:
            firsts.setdefault(tuple(rule.tags), rule)
        return list(firsts.values())[:LISTED]

    @property
    def chained_lengths(self) -> dict[int, int]:
        total = sum((trial.chained_lengths for trial in self.trials[0]), Counter())
        return dict(sorted(total.items(), reverse=True))

    @property
    def fallback_share(self) -> float | None:
        """The share of sentences with no path of strictly chained n-rules. None unless strict."""
        sentences = sum(self.chained_lengths.values())
        return 1 - self.chained_lengths.get(self.n, 0) / sentences if sentences else None
