"""What each rule length achieves on held-out sentences.

run_trial   trains one model and measures it, as a Trial
Result      the trials of one length, over all folds and seeds
contrast    sets one Result against that of the baseline, sentence by sentence
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby
from math import ceil
from statistics import fmean
from time import process_time
from timeit import repeat
from typing import NamedTuple

import numpy as np

from tagchain.core.batch import Batch, batched
from tagchain.corpus.tagged import Corpus
from tagchain.fst.arrays import Flags, Longs, offsets_of
from tagchain.model.settings import Settings
from tagchain.progress import Progress, silent
from tagchain.tagger import Tagger
from tagchain.training.data.silver import Silver
from tagchain.training.data.sources import Sources, corpus_of
from tagchain.training.learning.recipe import Recipe
from tagchain.training.trainer import train_model

from ..in_definition.loading import CorpusSentence
from ..in_definition.stream import TaggedSentence
from ..in_use.accuracy import Tally, evaluate
from ..statistics import Difference, paired_bootstrap
from .fired import LISTED, Fired, FiredRule, rules_fired
from .splits import Fold, Split

MEASURES = ("word", "sentence", "unknown")
_COUNTED = (*MEASURES, "span")


class Trial(NamedTuple):
    counts: dict[str, Longs]  # by measure: for each sentence, (right, in all)
    tags: list[list[str]]
    attested: list[int]  # the rules of each length from 1 to n
    fired: Fired
    states: int
    arcs: int
    training_seconds: float
    tagging_seconds: float
    chained_lengths: Counter[int]  # for strict weights, the sentences tagged at each length
    silver_words: int


def warm_up(fold: Fold, settings: Settings) -> None:
    """Load or compile the kernels, so that the first length's times do not include that."""
    _trained([s for s in fold.train if any(tag for _, tag in s)][:2], settings, (), silent)


def run_trial(
    fold: Fold, settings: Settings, silver: Sequence[Silver], progress: Progress
) -> Trial:
    """Train a model on the fold's training sentences, and measure it on the others."""
    started = process_time()
    tagger = _trained(fold.train, settings, silver, progress)
    training_seconds = process_time() - started

    held_out = _corpora_of(fold.test, "the held-out text")[0]
    by_sentence = [counts for gold in held_out for counts in evaluate(tagger, gold).by_sentence]
    sentences = [sentence for gold in held_out for sentence in gold.sentences]
    forms = [sentence.forms for sentence in sentences]
    # A span model reads further columns and moves its labels among them, so it is given copies.
    copies = (replace(sentence, columns=dict(sentence.columns)) for sentence in sentences)
    pipeline = tagger.pipeline
    batches = [pipeline.prepare(Batch.of_sentences(group)) for group in batched(copies)]
    decodings = [pipeline.search(pipeline.score(prepared)) for prepared in batches]
    tagged = [pairs for b in map(pipeline.with_tags, batches, decodings) for pairs in b.pairs()]
    timings = repeat(lambda: tagger.tag_sents(forms), timer=process_time, repeat=3, number=1)

    chained = np.concatenate([decoding.chained_length for decoding in decodings])
    acceptor = tagger.pipeline.decoder.cascade().acceptor
    return Trial(
        {name: np.array([counts.get(name, (0, 0)) for counts in by_sentence]) for name in _COUNTED},
        [[tag for _, tag in pairs] for pairs in tagged],
        tagger.model.attested,
        rules_fired(pipeline.decoder, forms, decodings),
        acceptor.state_count,
        len(acceptor.label) - 1,
        training_seconds,
        min(timings),
        Counter(chained.tolist() if settings.weights == "strict" else ()),
        sum(origin.size for origin in tagger.model.origins if origin.role.startswith("silver")),
    )


def _trained(
    sentences: Sequence[TaggedSentence],
    settings: Settings,
    silver: Sequence[Silver],
    progress: Progress,
) -> Tagger:
    """As `train` would make it, less the second tagger of a model with context."""
    corpora, kind = _corpora_of(sentences, "the training text")
    recipe = Recipe(finite_state=False)
    return Tagger.of(train_model(corpora, kind, settings, Sources(silver=silver), progress, recipe))


def _corpora_of(sentences: Sequence[TaggedSentence], name: str) -> tuple[list[Corpus], str | None]:
    """Sentences that were read from files go back to their corpora, with their kind of tagset."""
    read = [sentence for sentence in sentences if isinstance(sentence, CorpusSentence)]
    if not read or len(read) < len(sentences):
        return [replace(corpus_of(sentences), name=name)], None
    groups = (list(group) for _, group in groupby(read, lambda each: id(each.corpus)))
    corpora = [replace(g[0].corpus, sentences=[each.sentence for each in g]) for g in groups]
    return corpora, read[0].kind


class RulesOfProjection(NamedTuple):
    projection: str
    length: int
    weighted: int
    used: int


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
        """Of "word", "sentence", "unknown" or "span" (F1), on all sentences or those flagged."""
        counts = self.counts(measure) if among is None else self.counts(measure)[:, among]
        return Tally(*counts.sum(axis=(0, 1)).tolist()).accuracy

    def mean(self, field: str) -> float:
        return fmean(getattr(trial, field) for trial in chain(*self.trials))

    @property
    def words_per_second(self) -> float | None:
        seconds = self.mean("tagging_seconds") * len(self.trials[0])
        return sum(map(len, self.tags)) / seconds if seconds else None

    @property
    def rules(self) -> list[RulesOfLength]:
        attested = np.ceil(np.mean([trial.attested for trial in chain(*self.trials)], axis=0))
        rows = np.zeros((self.n, 2), np.int64)
        for _, length, *counts in self.rules_by_projection:
            rows[length - 1] += counts
        table = np.column_stack((range(1, self.n + 1), attested, rows)).astype(int).tolist()
        return list(map(RulesOfLength._make, table))

    @property
    def rules_by_projection(self) -> list[RulesOfProjection]:
        """Means are rounded up, so that a rule used in one trial of many is not shown as none."""
        fired = [trial.fired for trial in chain(*self.trials)]
        return [
            RulesOfProjection(
                *kind,
                ceil(fmean(each.weighted[kind] for each in fired)),
                ceil(fmean(each.used[kind] for each in fired)),
            )
            for kind in dict.fromkeys(chain(*(each.weighted for each in fired)))
        ]

    @property
    def tags(self) -> list[list[str]]:
        return [tags for trial in self.trials[0] for tags in trial.tags]

    @property
    def longest_fired(self) -> list[FiredRule]:
        fired = [rule for trial in self.trials[0] for rule in trial.fired.longest]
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
    span: Gain | None = None  # in F1, if the tags mark spans


def contrast(baseline: Result, result: Result, split: Split, seed: int) -> Contrast:
    unit_starts = offsets_of(split.unit_sizes)[:-1]

    def gain(measure: str) -> Gain:
        before, after = baseline.counts(measure), result.counts(measure)
        by_unit = [np.add.reduceat(counts.sum(axis=0), unit_starts) for counts in (before, after)]
        bootstrap = paired_bootstrap(by_unit[0], by_unit[1], seed=seed)
        sums = np.array([before, after]).sum(axis=2)
        by_seed = np.diff(sums[..., 0] / sums[..., 1], axis=0)[0]
        return Gain(bootstrap, by_seed.tolist())

    moved = (result.counts("sentence") - baseline.counts("sentence"))[0, :, 0]
    rows = list(zip(split.sentences, baseline.tags, result.tags, strict=True))
    fixed, broken = (
        [_changed(at + 1, *rows[at]) for at in np.flatnonzero(moved == way).tolist()]
        for way in (1, -1)
    )
    span = None if result.accuracy("span") is None else gain("span")
    return Contrast(result.n, baseline.n, gain("word"), gain("sentence"), fixed, broken, span)


def _changed(
    number: int, gold: TaggedSentence, before: Sequence[str], after: Sequence[str]
) -> ChangedSentence:
    words = [word for word, _ in gold]
    rows = map(Change, range(len(words)), words, before, after)
    return ChangedSentence(number, words, [row for row in rows if row.before != row.after])
