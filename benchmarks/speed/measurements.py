"""What is timed. Each function is meant to run in a process of its own."""

import gc
import gzip
from itertools import chain
from pathlib import Path
from time import process_time
from typing import NamedTuple

from benchmarks.speed.processes import own_peak_bytes
from benchmarks.speed.systems import System
from benchmarks.speed.texts import Data

REHEARSAL_SENTENCES = 30


class Training(NamedTuple):
    words: int
    seconds: float
    peak_bytes: int


class Tagging(NamedTuple):
    words: int
    seconds: float
    start_up_seconds: float
    peak_bytes: int

    @property
    def words_per_second(self) -> float:
        return self.words / self.seconds


def locate(system: System) -> Path:
    return system.adapter().locate()


def time_training(system: System, data: Data, model: Path) -> Training:
    """From sentences in memory to a saved model, features included."""
    adapter, sentences = system.adapter(), data.tagged()
    adapter.train(sentences[:REHEARSAL_SENTENCES], model)  # loads the code, which is not training
    started = process_time()
    adapter.train(sentences, model)
    return Training(sum(map(len, sentences)), process_time() - started, own_peak_bytes())


def time_tagging(system: System, model: Path, data: Data) -> Tagging:
    """One batch call on a freshly loaded model, strings in and strings out."""
    sentences = data.words()
    started = process_time()
    system.adapter().load(model)(sentences[:1])
    start_up = process_time() - started
    gc.collect()
    tag = system.adapter().load(model)

    started = process_time()
    tagged = tag(sentences)
    seconds = process_time() - started
    if list(map(len, tagged)) != list(map(len, sentences)):
        raise RuntimeError(f"{system.name} did not give one tag for each word")
    return Tagging(sum(map(len, sentences)), seconds, start_up, own_peak_bytes())


def accuracy(system: System, model: Path, data: Data) -> float:
    gold = data.tagged()
    tagged = system.adapter().load(model)([[word for word, _ in sentence] for sentence in gold])
    pairs = zip(chain.from_iterable(tagged), chain.from_iterable(gold), strict=True)
    found = ((guess if isinstance(guess, str) else guess[1], tag) for guess, (_, tag) in pairs)
    right = [
        tag == (guess.split("|")[0] if data.tagset == "upos" else guess) for guess, tag in found
    ]
    return sum(right) / len(right)


def time_pipeline_training(system: System, data: Data, model: Path) -> Training:
    """Like `time_training`, from every column of a CoNLL-U file."""
    sentences = data.words()
    blocks = gzip.decompress(data.paths[0].read_bytes()).decode().split("\n\n")
    started = process_time()
    system.adapter().train_pipeline("\n\n".join(blocks[: len(sentences)]) + "\n\n", model)
    return Training(sum(map(len, sentences)), process_time() - started, own_peak_bytes())


def time_pipeline(system: System, model: Path, text: Path, output: Path) -> float:
    """Seconds from a text file to a CoNLL-U file, start-up left out."""
    process = system.adapter().load_pipeline(model)
    started = process_time()
    output.write_text(process(text.read_text(encoding="utf-8")), encoding="utf-8")
    return process_time() - started
