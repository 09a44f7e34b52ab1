"""What each rule length achieves on held-out sentences.

run_trial   trains one model and measures it, as a Trial
Result      the trials of one length, over all folds and seeds
contrast    sets one Result against that of the baseline, sentence by sentence
"""

import gc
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
from tagchain.fst.arrays import Doubles, Flags, Longs, offsets_of
from tagchain.model.settings import Settings
from tagchain.progress import Progress, silent
from tagchain.tagger import Tagger
from tagchain.training.data.sources import Sources, corpus_of
from tagchain.training.learning.recipe import Recipe
from tagchain.training.trainer import train_model

from ..in_definition.loading import CorpusSentence
from ..in_definition.stream import TaggedSentence
from ..in_use.accuracy import Tally, evaluate
from ..statistics import Difference, paired_bootstrap, ratio
from .features import CORPUS, Errors, HiddenForms, Question, corpus_errors
from .fired import LISTED, Fired, FiredRule, rules_fired
from .splits import Fold, Split

MEASURES = ("word", "sentence", "unknown")
CROSS_ENTROPY = "cross-entropy"
_COUNTED = (*MEASURES, "span")
_LEAST_PROBABILITY = 2.0**-14
"""What a right tag is taken to have if it has less, as one that was pruned has."""
_ASSESSED_WORDS = 20_000


class Trial(NamedTuple):
    counts: dict[str, Longs | Doubles]  # by measure: for each sentence, (right or bits, in all)
    errors: Errors
    tags: list[list[str]]
    attested: list[int]  # the rules of each length from 1 to n
    fired: Fired
    states: int
    arcs: int
    training_seconds: float
    tagging_seconds: float
    chained_lengths: Counter[int]  # for strict weights, the sentences tagged at each length
    silver_words: int


class Protocol(NamedTuple):
    """What every trial of a comparison learns from beside its fold, and what it is asked."""

    sources: Sources
    features: Sequence[str]
    hidden_forms: HiddenForms


def warm_up(fold: Fold, settings: Settings) -> None:
    """Load or compile the kernels, so that the first length's times do not include that."""
    _trained([s for s in fold.train if any(tag for _, tag in s)][:2], settings, Sources(), silent)


def run_trial(fold: Fold, settings: Settings, protocol: Protocol, progress: Progress) -> Trial:
    """Train a model on the fold's training sentences, and measure it on the others."""
    gc.collect()  # a decoder refers to itself, so the last trial's model may still be held
    started = process_time()
    tagger = _trained(fold.train, settings, protocol.sources, progress)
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
    tagged = (pairs for b in map(pipeline.with_tags, batches, decodings) for pairs in b.pairs())
    tags = [[tag for _, tag in pairs] for pairs in tagged]
    timings = repeat(lambda: tagger.tag_sents(forms), timer=process_time, repeat=3, number=1)

    chained = np.concatenate([decoding.chained_length for decoding in decodings])
    acceptor = pipeline.decoder.cascade().acceptor
    counts = {name: np.array([c.get(name, (0, 0)) for c in by_sentence]) for name in _COUNTED}
    return Trial(
        counts | {CROSS_ENTROPY: _surprisals(tagger, fold.test)},
        corpus_errors(fold.test, tags, protocol.features) | protocol.hidden_forms.errors(pipeline),
        tags,
        tagger.model.attested,
        rules_fired(pipeline.decoder, forms, decodings),
        acceptor.state_count,
        len(acceptor.label) - len(tagger.model.rules),
        training_seconds,
        min(timings),
        Counter(chained.tolist() if settings.weights == "strict" else ()),
        sum(origin.size for origin in tagger.model.origins if origin.role.startswith("silver")),
    )


def _trained(
    sentences: Sequence[TaggedSentence], settings: Settings, sources: Sources, progress: Progress
) -> Tagger:
    """As `train` would make it, less the second tagger of a model with context."""
    corpora, kind = _corpora_of(sentences, "the training text")
    recipe = Recipe(finite_state=False)
    return Tagger.of(train_model(corpora, kind, settings, sources, progress, recipe))


def _surprisals(tagger: Tagger, gold: Sequence[TaggedSentence]) -> Doubles:
    """For each sentence: -log2 of each right tag's probability, summed, and the number of tags."""
    rows = np.zeros((len(gold), 2))
    if tagger.model.spans:  # its tags are not the corpus's labels
        return rows
    assessed = (
        assessment
        for group in batched(gold, _ASSESSED_WORDS)
        for assessment in tagger.assess_sents([[word for word, _ in each] for each in group])
    )
    for row, sentence, assessment in zip(rows, gold, assessed, strict=True):
        pairs = zip(sentence, assessment.words, strict=True)
        shares = [word.probabilities.get(tag, 0) for (_, tag), word in pairs if tag]
        row[:] = -np.log2(np.maximum(shares, _LEAST_PROBABILITY)).sum(), len(shares)
    return rows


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

    def counts(self, measure: str) -> Doubles:
        """For each seed, then each held-out sentence, (right, in all)."""
        return np.array([np.concatenate([t.counts[measure] for t in ts]) for ts in self.trials])

    def accuracy(self, measure: str = "word", among: Flags | None = None) -> float | None:
        """Of "word", "sentence", "unknown" or "span" (F1), on all sentences or those flagged."""
        counts = self.counts(measure) if among is None else self.counts(measure)[:, among]
        return Tally(*counts.sum(axis=(0, 1)).tolist()).accuracy

    @property
    def cross_entropy(self) -> float | None:
        """Bits for each word: the mean of -log2 P(its right tag | the sentence). None for spans."""
        return ratio(self.counts(CROSS_ENTROPY).sum(axis=(0, 1)))

    @property
    def questions(self) -> list[Question]:
        return list(self.trials[0][0].errors)

    def error_counts(self, question: Question) -> Doubles:
        """For each seed, then each sentence or block of hidden forms, (wrong, in all)."""
        by_seed = [[trial.errors[question] for trial in trials] for trials in self.trials]
        if question.on == CORPUS:
            return np.array(list(map(np.concatenate, by_seed)), np.float64)
        means: Doubles = np.mean(by_seed, axis=1)  # every fold has the same hidden forms
        return means

    def errors(self, question: Question) -> tuple[float, int]:
        """The number of errors on a feature, and the number of cases."""
        wrong, cases = self.error_counts(question).sum(axis=1).mean(axis=0).tolist()
        return wrong, round(cases)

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
    span: Gain | None  # in F1, if the tags mark spans
    cross_entropy: Gain | None  # in bits, so below zero is better
    errors: dict[Question, Gain]  # in the share of errors, likewise


def contrast(baseline: Result, result: Result, split: Split, seed: int) -> Contrast:
    """Set a result against the baseline's, by resampling the units of the held-out text."""
    unit_starts = offsets_of(split.unit_sizes)[:-1]

    def gain_between(before: Doubles, after: Doubles, by_sentence: bool = True) -> Gain:
        by_unit = [counts.sum(axis=0) for counts in (before, after)]
        if by_sentence:
            by_unit = [np.add.reduceat(counts, unit_starts) for counts in by_unit]
        bootstrap = paired_bootstrap(by_unit[0], by_unit[1], seed=seed)
        sums = np.array([before, after]).sum(axis=2)
        by_seed = np.diff(sums[..., 0] / sums[..., 1], axis=0)[0]
        return Gain(bootstrap, by_seed.tolist())

    def gain(measure: str) -> Gain:
        return gain_between(baseline.counts(measure), result.counts(measure))

    moved = (result.counts("sentence") - baseline.counts("sentence"))[0, :, 0]
    rows = list(zip(split.sentences, baseline.tags, result.tags, strict=True))
    fixed, broken = (
        [_changed(at + 1, *rows[at]) for at in np.flatnonzero(moved == way).tolist()]
        for way in (1, -1)
    )
    span = None if result.accuracy("span") is None else gain("span")
    bits = None if result.cross_entropy is None else gain(CROSS_ENTROPY)
    errors = {
        each: gain_between(
            baseline.error_counts(each), result.error_counts(each), each.on == CORPUS
        )
        for each in result.questions
    }
    word, sentence = gain("word"), gain("sentence")
    return Contrast(result.n, baseline.n, word, sentence, fixed, broken, span, bits, errors)


def _changed(
    number: int, gold: TaggedSentence, before: Sequence[str], after: Sequence[str]
) -> ChangedSentence:
    words = [word for word, _ in gold]
    rows = map(Change, range(len(words)), words, before, after)
    return ChangedSentence(number, words, [row for row in rows if row.before != row.after])
