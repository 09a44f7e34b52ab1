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
REPEATS = 3
SECONDS_FOR_REPEATS = 8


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


def median_run(measure: Callable[[], Result], seconds: Callable[[Result], float]) -> Result:
    """The middle one of three runs. A long run is steady enough to stand alone."""
    runs = [measure()]
    if seconds(runs[0]) < SECONDS_FOR_REPEATS:
        runs += [measure() for _ in range(REPEATS - 1)]
    return sorted(runs, key=seconds)[len(runs) // 2]


def _peak_bytes(usage: resource.struct_rusage) -> int:
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
