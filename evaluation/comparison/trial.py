"""One training, and all that is measured of it on the held-out sentences."""

from collections import Counter
from dataclasses import asdict, replace
from time import process_time
from timeit import repeat
from typing import NamedTuple

import numpy as np

from tagchain.evaluation.comparison.fired import FiredRule, longest_fired
from tagchain.evaluation.comparison.splits import Fold
from tagchain.evaluation.in_use.accuracy import evaluate
from tagchain.fst.arrays import Longs
from tagchain.model.settings import Settings
from tagchain.progress import Progress
from tagchain.tagging.tagger import Tagger
from tagchain.training.sources import corpus_of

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
