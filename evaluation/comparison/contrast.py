"""One rule length against the baseline's, sentence by sentence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagchain.evaluation.comparison.result import Result
from tagchain.evaluation.comparison.splits import Split
from tagchain.evaluation.in_definition.stream import TaggedSentence
from tagchain.evaluation.statistics import Difference, paired_bootstrap
from tagchain.fst.arrays import offsets_of


class Gain(NamedTuple):
    bootstrap: Difference  # of the mean over seeds
    by_seed: list[float]

    @property
    def beyond_noise(self) -> bool:
        """Neither the choice of held-out text nor that of a seed would turn it round."""
        same_sign = all(gain * self.bootstrap.difference > 0 for gain in self.by_seed)
        return self.bootstrap.significant and same_sign


class Change(NamedTuple):
    position: int  # from 0
    word: str
    before: str
    after: str


class ChangedSentence(NamedTuple):
    number: int  # among the held-out sentences, from 1
    words: list[str]
    changes: list[Change]


class Contrast(NamedTuple):
    n: int
    baseline: int
    word: Gain
    sentence: Gain
    fixed: list[ChangedSentence]  # wholly right at n, and not at the baseline
    broken: list[ChangedSentence]


def contrast(baseline: Result, result: Result, split: Split, seed: int) -> Contrast:
    unit_starts = offsets_of(split.unit_sizes)[:-1]

    def gain(measure: str) -> Gain:
        before, after = baseline.counts(measure), result.counts(measure)
        by_unit = [np.add.reduceat(counts.sum(axis=0), unit_starts) for counts in (before, after)]
        bootstrap = paired_bootstrap(by_unit[0], by_unit[1], seed=seed)
        by_seed = (after - before)[..., 0].sum(axis=1) / before[..., 1].sum(axis=1)
        return Gain(bootstrap, by_seed.tolist())

    moved = (result.counts("sentence") - baseline.counts("sentence"))[0, :, 0]
    rows = list(zip(split.sentences, baseline.tags, result.tags, strict=True))
    fixed, broken = (
        [_changed(at + 1, *rows[at]) for at in np.flatnonzero(moved == way).tolist()]
        for way in (1, -1)
    )
    return Contrast(result.n, baseline.n, gain("word"), gain("sentence"), fixed, broken)


def _changed(
    number: int, gold: TaggedSentence, before: Sequence[str], after: Sequence[str]
) -> ChangedSentence:
    words = [word for word, _ in gold]
    rows = map(Change, range(len(words)), words, before, after)
    return ChangedSentence(number, words, [row for row in rows if row.before != row.after])
