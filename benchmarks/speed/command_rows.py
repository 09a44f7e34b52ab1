"""The rows that measure the `tagchain` command, start-up included."""

import filecmp
import subprocess
import sys
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path
from statistics import median

from benchmarks.speed.bench import ENGLISH, PREFIX_WORDS, TEXTS, Bench
from benchmarks.speed.measurements import time_pipeline
from benchmarks.speed.processes import (
    TAGCHAIN_COMMAND,
    Cost,
    in_fresh_process,
    median_runs,
    run_command,
)
from benchmarks.speed.systems import UDPIPE_PIPELINE
from benchmarks.speed.targets import Target
from benchmarks.speed.texts import write_ever_new_text, write_raw_text

LARGE_FILE_COPIES = 8
SMALLER_INPUT_WORDS = 500_000
START_UP_RUNS = 7
HEAVY_LIBRARIES = {"numba", "pynini", "sklearn", "matplotlib"}


def raw(bench: Bench) -> Iterator[Target]:
    """Raw text to CoNLL-U with the bundled `en`."""
    output = bench.scratch / "raw.conllu"
    model, _ = bench.trained(UDPIPE_PIPELINE, ENGLISH)
    text, their_words = _raw_brown(bench, limit=PREFIX_WORDS // 2)
    theirs = their_words / in_fresh_process(time_pipeline, UDPIPE_PIPELINE, model, text, output)

    text, words = _raw_brown(bench)
    _compile()
    [cost] = median_runs([lambda: _tag(text, "-o", output)], attrgetter("cpu_seconds"))
    ours = words / cost.cpu_seconds
    yield Target(
        "Raw text to CoNLL-U, the whole command's speed, to UDPipe 1's",
        ours / theirs,
        "at least",
        20,
        f"{ours:,.0f} words/s on {words:,} words, and {theirs:,.0f} on the first {their_words:,}",
    )


def jobs(bench: Bench) -> Iterator[Target]:
    """`--jobs 2` on a large file."""
    text, words = _raw_brown(bench, copies=LARGE_FILE_COPIES)
    outputs = {count: bench.scratch / f"jobs-{count}.conllu" for count in (1, 2)}
    _compile()
    one, two = (_tag(text, "--jobs", n, "-o", path).wall_seconds for n, path in outputs.items())
    if not filecmp.cmp(outputs[1], outputs[2], shallow=False):
        raise RuntimeError("one job and two jobs wrote different output")
    for path in outputs.values():
        path.unlink()
    detail = f"{two:.1f} s and {one:.1f} s for {words:,} words; the same bytes"
    yield Target("`--jobs 2` speed, to one job's", one / two, "at least", 1.7, detail)


def start(bench: Bench) -> Iterator[Target]:
    """One sentence, and `--help`."""
    commands = [TAGCHAIN_COMMAND, "tag", "-m", "fr"], [sys.executable, "-c", "import numba"]
    runs = [
        [run_command(command, "Il va au port.\n").wall_seconds for command in commands]
        for _ in range(1 + START_UP_RUNS)
    ]
    ours, numba = map(median, zip(*runs[1:], strict=True))  # the first run may compile
    what = "Time of one sentence through `tagchain tag -m fr`, to `import numba`"
    yield Target(what, ours / numba, "at most", 4, f"{ours:.2f} s and {numba:.2f} s")

    command = [sys.executable, "-X", "importtime", TAGCHAIN_COMMAND, "--help"]
    trace = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    heavy = sorted(HEAVY_LIBRARIES.intersection(trace.split()))
    what = "Of numba, pynini, scikit-learn and matplotlib, imported by `tagchain --help`"
    yield Target(what, len(heavy), "at most", 0, ", ".join(heavy) or "none", "")


def memory(bench: Bench) -> Iterator[Target]:
    """Ten times the input, with ever new words and no blank line."""
    text, size = bench.scratch / "ever-new.txt", bench.limit or SMALLER_INPUT_WORDS
    _compile()
    peaks = []
    for words in (size, 10 * size):
        in_fresh_process(write_ever_new_text, bench.data(*TEXTS["Brown"]), text, words)
        peaks.append(_tag(text).peak_bytes / 1e6)
    small, large = peaks
    detail = f"{large:.0f} MB for {10 * size:,} words and {small:.0f} MB for {size:,}"
    what = "Peak memory on ten times the input, with ever new words"
    yield Target(what, large / small, "at most", 1.2, detail)


def _raw_brown(bench: Bench, limit: int | None = None, copies: int = 1) -> tuple[Path, int]:
    path, data = bench.scratch / "brown.txt", bench.data(*TEXTS["Brown"], limit=limit)
    return path, in_fresh_process(write_raw_text, data, path, copies)


def _tag(text: Path, *options: object) -> Cost:
    return run_command([TAGCHAIN_COMMAND, "tag", "-m", "en", "--input-format=text", text, *options])


def _compile() -> None:
    """Fill numba's cache, so that no measured run pays for compilation."""
    run_command([TAGCHAIN_COMMAND, "tag", "-m", "en"], "It isn't timed. Nor is this.\n")
