"""Fresh processes, and what they cost.

A child's peak memory starts from its parent's, so the parent never holds a corpus or a model.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple, TypeVar

Result = TypeVar("Result")

TAGCHAIN_COMMAND = Path(sys.executable).with_name("tagchain")
ROUNDS = 5
SECONDS_FOR_ROUNDS = 20


class Cost(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    peak_bytes: int


def keep_children_to_one_thread() -> None:
    for library in ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON"):
        os.environ[f"{library}_NUM_THREADS"] = "1"


def in_fresh_process(function: Callable[..., Result], *arguments: object) -> Result:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def run_command(command: Sequence[object], stdin: str = "") -> Cost:
    """Run a command to its end, dropping its standard output."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as messages:
        given.write(stdin.encode())
        given.seek(0)
        started = time.perf_counter()
        child = subprocess.Popen(
            list(map(str, command)), stdin=given, stdout=subprocess.DEVNULL, stderr=messages
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            messages.seek(0)
            raise RuntimeError(f"{child.args} failed:\n{messages.read().decode()}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, _peak_bytes(usage))


def own_peak_bytes() -> int:
    return _peak_bytes(resource.getrusage(resource.RUSAGE_SELF))


def median_runs(
    measures: Sequence[Callable[[], Result]], seconds: Callable[[Result], float]
) -> list[Result]:
    """The middle run of each. They take turns, so that a busy spell slows them all.

    One whose runs are long is steady enough to stop early.
    """
    runs: list[list[Result]] = [[] for _ in measures]
    for _ in range(ROUNDS):
        for measure, done in zip(measures, runs, strict=True):
            if sum(map(seconds, done)) < SECONDS_FOR_ROUNDS:
                done.append(measure())
    return [sorted(done, key=seconds)[(len(done) - 1) // 2] for done in runs]


def _peak_bytes(usage: resource.struct_rusage) -> int:
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
