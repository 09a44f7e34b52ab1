"""The rows that measure the Python interface: `tag_sents` and training."""

from collections.abc import Iterator

from benchmarks.speed.bench import ENGLISH, FRENCH, TEXTS, Bench, Task
from benchmarks.speed.measurements import time_training
from benchmarks.speed.processes import in_fresh_process
from benchmarks.speed.systems import (
    BUNDLED,
    CRFSUITE,
    FINITE_STATE,
    NLTK,
    RUSTLING,
    SPACY,
    TAGCHAIN,
    TEACHER,
    UDPIPE,
    System,
)
from benchmarks.speed.targets import Target


def table(bench: Bench) -> Iterator[Target]:
    """The quickly trained systems on en_ewt UPOS, and the figure."""
    bench.measured((BUNDLED, TAGCHAIN, FINITE_STATE, CRFSUITE, RUSTLING, NLTK, SPACY), ENGLISH)
    yield from ()


def teacher(bench: Bench) -> Iterator[Target]:
    """The transformer that taught `en`, added to the table."""
    bench.measured((TEACHER,), ENGLISH)
    yield from ()


def udpipe(bench: Bench) -> Iterator[Target]:
    """UDPipe 1, added to the table."""
    bench.measured((UDPIPE,), ENGLISH)
    yield from ()


def upos(bench: Bench) -> Iterator[Target]:
    """`tag_sents` on en_ewt UPOS."""
    bench.measured((BUNDLED, TAGCHAIN, FINITE_STATE, CRFSUITE, RUSTLING), ENGLISH)
    yield _faster_than(bench, RUSTLING, ENGLISH, "Brown", 3.5, BUNDLED)
    yield _faster_than(bench, CRFSUITE, ENGLISH, "Brown", 6)
    yield _faster_than(bench, RUSTLING, ENGLISH, "Brown", 2)
    yield _faster_than(bench, RUSTLING, ENGLISH, "Brown", 5, FINITE_STATE)


def feats(bench: Bench) -> Iterator[Target]:
    """`tag_sents` on Sequoia UPOS+FEATS."""
    # Brown is the longer text, but to a French model nearly all its words are unknown.
    for text in TEXTS:
        yield _faster_than(bench, CRFSUITE, FRENCH, text, 15)


def training(bench: Bench) -> Iterator[Target]:
    """Training time on en_ewt UPOS."""
    ours, theirs = (bench.trained(system, ENGLISH)[1].seconds for system in (TAGCHAIN, CRFSUITE))
    what = f"Training time, {ENGLISH}, to {CRFSUITE.name}'s"
    yield Target(what, ours / theirs, "at most", 1, f"{ours:.1f} s and {theirs:.1f} s")


def brown(bench: Bench) -> Iterator[Target]:
    """Training time and memory on Brown, with its 443 tags."""
    data, model = bench.data("brown/train.txt.gz"), bench.scratch / "brown.model"
    tenth = in_fresh_process(time_training, TAGCHAIN, data._replace(every=10), model)
    whole = in_fresh_process(time_training, TAGCHAIN, data, model)
    yield Target(
        "Training time, Brown, to that on every tenth sentence",
        whole.seconds / tenth.seconds,
        "at most",
        15,
        f"{whole.seconds:.1f} s and {tenth.seconds:.1f} s",
    )
    gigabytes = whole.peak_bytes / 1e9
    yield Target("Training memory, Brown", gigabytes, "under", 3, f"{whole.words:,} words", " GB")


def _faster_than(
    bench: Bench, peer: System, task: Task, text: str, bound: float, system: System = TAGCHAIN
) -> Target:
    results = bench.measured((system, peer), task, text)
    ours, theirs = (result.tagging.words_per_second for result in results)
    what = f"`tag_sents` speed of {system.name}, {task}, on {text}, to {peer.name}'s"
    return Target(what, ours / theirs, "at least", bound, f"{ours:,.0f} and {theirs:,.0f} words/s")
