"""What each rule length achieves on held-out sentences.

run_trial   trains one model and measures it, as a Trial
Result      the trials of one length, over all folds and seeds
contrast    sets one Result against that of the baseline, sentence by sentence
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from statistics import fmean
from time import process_time
from timeit import repeat
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, Longs, offsets_of
from tagchain.model.settings import Settings
from tagchain.progress import Progress
from tagchain.tagger import Tagger
from tagchain.training.sources import corpus_of

from ..in_definition.stream import TaggedSentence
from ..in_use.accuracy import Tally, evaluate
from ..statistics import Difference, paired_bootstrap
from .fired import LISTED, FiredRule, longest_fired
from .splits import Fold, Split

MEASURES = ("word", "sentence", "unknown")


class Trial(NamedTuple):
    counts: dict[str, Longs]  # by measure: for each sentence, (right, in all)
    tags: list[list[str]]
    rules: Longs  # for each length from 1 to n, (attested, weighted, used)
    fired: list[FiredRule]
    states: int
    arcs: int
    training_seconds: float
    tagging_seconds: float
    chained_lengths: Counter[int]  # for strict weights, the sentences tagged at each length


def warm_up(fold: Fold, settings: Settings) -> None:
    """Load or compile the kernels, so that the first length's times do not include that."""
    Tagger.train([s for s in fold.train if any(tag for _, tag in s)][:2], **asdict(settings))


def run_trial(fold: Fold, settings: Settings, progress: Progress) -> Trial:
    started = process_time()
    tagger = Tagger.train(fold.train, **asdict(settings), progress=progress)
    training_seconds = process_time() - started

    gold = replace(corpus_of(fold.test), name="the held-out text")
    by_sentence = evaluate(tagger, gold).by_sentence
    forms = [sentence.forms for sentence in gold.sentences]
    tagged = tagger.tag_sents(forms)
    timings = repeat(lambda: tagger.tag_sents(forms), timer=process_time, repeat=3, number=1)

    tags = [[tag for _, tag in pairs] for pairs in tagged]
    in_use = zip(tagger.model.rule_table(), tagger.rules_used(tags).distinct, strict=True)
    return Trial(
        {name: np.array([counts.get(name, (0, 0)) for counts in by_sentence]) for name in MEASURES},
        tags,
        np.array([(row.attested, row.weighted, used) for row, used in in_use]),
        longest_fired(tagger, tagged),
        tagger.decoder.acceptor().state_count,
        len(tagger.decoder.acceptor().label) - 1,
        training_seconds,
        min(timings),
        Counter(tagger.chained_lengths(forms) if settings.weights == "strict" else ()),
    )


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
