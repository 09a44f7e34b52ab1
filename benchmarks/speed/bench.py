"""One run of the benchmark: its data, and its results, each measured when first needed."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed import measurements
from benchmarks.speed.cache import cached_training
from benchmarks.speed.measurements import Tagging, Training
from benchmarks.speed.processes import in_fresh_process, median_runs
from benchmarks.speed.systems import (
    CRFSUITE,
    NLTK,
    PRETRAINED,
    SPACY,
    TEACHER,
    UDPIPE,
    UDPIPE_PIPELINE,
    System,
)
from benchmarks.speed.texts import Data

log = logging.getLogger("benchmarks")


class Task(NamedTuple):
    corpus: str
    tagset: str

    def __str__(self) -> str:
        return f"{self.corpus} {self.tagset.upper()}"


ENGLISH = Task("en_ewt", "upos")
FRENCH = Task("fr_sequoia", "upos+feats")

TEXTS = {
    "Brown": ("brown/train.txt.gz", "brown/dev.txt.gz", "brown/test.txt.gz"),
    "French GSD": ("fr_gsd/train.tsv.gz", "fr_gsd/dev.conllu.gz", "fr_gsd/test.conllu.gz"),
}

# No target compares against these trainings' times, so an earlier run's will do.
CACHED = ((UDPIPE, ENGLISH), (UDPIPE_PIPELINE, ENGLISH), (NLTK, ENGLISH), (CRFSUITE, FRENCH))
# The whole text would take minutes for these, so they tag its first words.
PREFIX_WORDS = 200_000
PREFIXED = {
    (UDPIPE.name, ENGLISH): PREFIX_WORDS,
    (NLTK.name, ENGLISH): PREFIX_WORDS,
    (CRFSUITE.name, FRENCH): PREFIX_WORDS,
    (SPACY.name, ENGLISH): PREFIX_WORDS // 2,
    (TEACHER.name, ENGLISH): PREFIX_WORDS // 20,
}


class Result(NamedTuple):
    system: System
    task: Task
    text: str
    accuracy: float
    model_bytes: int
    training: Training | None
    tagging: Tagging


@dataclass
class Bench:
    corpora: Path
    scratch: Path
    limit: int | None = None
    results: dict[tuple[str, Task, str], Result] = field(default_factory=dict)
    systems: dict[str, System] = field(default_factory=dict)
    _models: dict[tuple[str, Task], tuple[Path, Training | None]] = field(default_factory=dict)

    def data(self, *names: str, tagset: str | None = None, limit: int | None = None) -> Data:
        paths = tuple(self.corpora / name for name in names)
        return Data(paths, tagset, min(filter(None, (limit, self.limit)), default=None))

    def trained(self, system: System, task: Task) -> tuple[Path, Training | None]:
        if (system.name, task) not in self._models:
            self.systems[system.name] = system
            self._models[system.name, task] = self._train(system, task)
        return self._models[system.name, task]

    def measured(self, systems: Sequence[System], task: Task, text: str = "Brown") -> list[Result]:
        due = [system for system in systems if (system.name, task, text) not in self.results]
        # Scoring comes first, so that whatever is compiled on first use is not timed.
        accuracies = [self._accuracy(system, task) for system in due]
        runs = median_runs([self._tagging(s, task, text) for s in due], attrgetter("seconds"))
        for system, accuracy, tagging in zip(due, accuracies, runs, strict=True):
            model, training = self.trained(system, task)
            size = sum(f.stat().st_size for f in (model, *model.rglob("*")) if f.is_file())
            result = Result(system, task, text, accuracy, size, training, tagging)
            self.results[system.name, task, text] = result
        return [self.results[system.name, task, text] for system in systems]

    def _train(self, system: System, task: Task) -> tuple[Path, Training | None]:
        if system in PRETRAINED:
            return in_fresh_process(measurements.locate, system), None
        data = self.data(f"{task.corpus}/train.conllu.gz", tagset=task.tagset)
        whole = system == UDPIPE_PIPELINE
        timed = measurements.time_pipeline_training if whole else measurements.time_training

        def train(model: Path) -> Training:
            log.info("Training %s on %s", system.name, task)
            return in_fresh_process(timed, system, data, model)

        if (system, task) in CACHED and not self.limit:
            return cached_training(system, data, train)
        model = self.scratch / f"{len(self._models)}.model"
        return model, train(model)

    def _tagging(self, system: System, task: Task, text: str) -> Callable[[], Tagging]:
        words = self.data(*TEXTS[text], limit=PREFIXED.get((system.name, task)))
        model = self.trained(system, task)[0]
        return partial(in_fresh_process, measurements.time_tagging, system, model, words)

    def _accuracy(self, system: System, task: Task) -> float:
        test = self.data(f"{task.corpus}/test.conllu.gz", tagset=task.tagset)
        return in_fresh_process(measurements.accuracy, system, self.trained(system, task)[0], test)
