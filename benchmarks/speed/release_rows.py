"""The rows that measure this checkout against the last release, taken from git."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from operator import attrgetter
from pathlib import Path

from benchmarks.speed.bench import Bench
from benchmarks.speed.processes import median_runs, run_command
from benchmarks.speed.targets import Target
from benchmarks.speed.texts import write_novels

RELEASE = "bc73ad5"
COMMAND = "from tagchain.cli.main import main; main()"
TIMED_CALLS = """
import sys, time
from tagchain import Tagger
lines = open(sys.argv[2], encoding="utf-8")
first, *texts = [line.strip() for line in lines if 11 <= len(line.split()) <= 13][:2001]
tagger = Tagger.load(sys.argv[1])
tagger.annotate(first)
started = time.process_time()
for text in texts:
    tagger.annotate(text)
print((time.process_time() - started) / len(texts))
"""


def release(bench: Bench) -> Iterator[Target]:
    """Raw text to CoNLL-U, and `annotate` on short texts, against the last release."""
    pythons = _pythons(bench.scratch)
    for name in ("en", "fr"):
        text = bench.scratch / f"novels-{name}.txt"
        words = write_novels(bench.corpora / f"raw_{name}", text, bench.limit)
        commands = [[*python, COMMAND, "tag", "-m", name] for python in pythons]
        for command in commands:
            run_command(command, "It isn't timed, as it compiles. Nor is this.\n")
        arguments = text, "-o", bench.scratch / "release.conllu"
        measures = [partial(run_command, [*command, *arguments]) for command in commands]
        old, new = (cost.cpu_seconds for cost in median_runs(measures, attrgetter("cpu_seconds")))
        what = f"Raw text to CoNLL-U with `{name}`, the whole command's speed, to the release's"
        detail = f"{new:.1f} s and {old:.1f} s for {words:,} words between spaces"
        yield Target(what, old / new, "at least", 2.5, detail)

        calls = [partial(_printed, [*python, TIMED_CALLS, name, text]) for python in pythons]
        old, new = median_runs(calls, float)
        what = f"`annotate` with `{name}` on ever new texts of a dozen words, to the release's"
        yield Target(what, old / new, "at least", 4, f"{1e3 * new:.2f} ms and {1e3 * old:.2f} ms")


def compiling(bench: Bench) -> Iterator[Target]:
    """The first run, which compiles, against that of the last release."""
    seconds = []
    for python in _pythons(bench.scratch):
        with tempfile.TemporaryDirectory() as cache:
            command = ["env", f"NUMBA_CACHE_DIR={cache}", *python, COMMAND, "tag", "-m", "fr"]
            first, second = (run_command(command, "Il va au port.\n") for _ in range(2))
        seconds.append(first.cpu_seconds - second.cpu_seconds)
    old, new = seconds
    what = "Time that the first run spends compiling, to the release's"
    yield Target(what, new / old, "at most", 0.5, f"{new:.1f} s and {old:.1f} s")


def _printed(command: list[object]) -> float:
    return float(subprocess.run(list(map(str, command)), capture_output=True, check=True).stdout)


def _pythons(scratch: Path) -> tuple[list[str], list[str]]:
    """The commands that run a program with the release, and with this checkout."""
    archive, folder = scratch / "release.tar", scratch / "release"
    if not folder.exists():
        root = Path(__file__).parents[2]
        run_command(["git", "-C", root, "archive", "--prefix=release/", "-o", archive, RELEASE])
        install = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", folder]
        run_command([*install, archive])
    python = [sys.executable, "-P", "-c"]
    return ["env", f"PYTHONPATH={folder}", *python], python
