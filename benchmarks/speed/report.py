"""The results as Markdown and as JSON."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from itertools import groupby
from pathlib import Path
from typing import Any

from benchmarks.speed.bench import CACHED, Result
from benchmarks.speed.systems import System
from benchmarks.speed.targets import Target

METHOD = """\
Each system runs in its own process, on one thread. Accuracy is on the treebank's `test` split,
with gold words. Speed is one batch call on a freshly loaded model, strings in and strings out.
Start-up is the import, loading the model and one sentence. Peak memory is the tagging process's,
with its input and output lists. Times are CPU time, except for `--jobs` and the one sentence, which
go by the clock. The systems tag in turn, five times or for 20 seconds each, and the median run is
shown. † marks a training time kept with the cached model, which may come from an earlier run."""

_RESULT_HEADINGS = (
    *("System", "Accuracy", "Words/s", "Words timed"),
    *("Start-up", "Training", "Model", "Peak memory"),
)


def markdown(results: Sequence[Result], targets: Sequence[Target], systems: list[System]) -> str:
    parts = [f"Measured on {machine()}.", METHOD]
    ordered = sorted(results, key=lambda result: (result.task, result.text))
    for (task, text), group in groupby(ordered, lambda result: (result.task, result.text)):
        parts += [f"### {task}, timed on {text}", _table(_RESULT_HEADINGS, map(_result_row, group))]
    if targets:
        headings = ("Measure", "Measured", "Target", "Met", "From")
        parts += ["### Targets", _table(headings, map(_target_row, targets))]
    if systems:
        headings = ("System", "Version", "Settings; the rest are its defaults")
        parts += ["### Systems", _table(headings, map(_system_row, systems))]
    return "\n\n".join(parts)


def as_json(
    results: Sequence[Result], targets: Sequence[Target], systems: list[System]
) -> dict[str, Any]:
    return {
        "machine": machine(),
        "systems": {
            system.name: {"version": version(system.distribution), "settings": system.settings}
            for system in systems
        },
        "results": [
            result._asdict()
            | {
                "system": result.system.name,
                "task": result.task._asdict(),
                "training": result.training
                and result.training._asdict() | {"cached": _is_cached(result)},
                "tagging": result.tagging._asdict()
                | {"words_per_second": result.tagging.words_per_second},
            }
            for result in results
        ],
        "targets": [target._asdict() | {"met": target.met} for target in targets],
    }


def machine() -> str:
    details = Path("/proc/cpuinfo")
    named = details.exists() and re.search(r"model name\s*: (.*)", details.read_text())
    processor = named[1] if named else platform.machine()
    python = f"Python {platform.python_version()}"
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}, {python}"


def _is_cached(result: Result) -> bool:
    return (result.system, result.task) in CACHED


def _result_row(result: Result) -> Sequence[str]:
    return (
        result.system.name,
        f"{result.accuracy:.2%}",
        f"{round(result.tagging.words_per_second, -2):,.0f}",
        f"{result.tagging.words:,}",
        f"{result.tagging.start_up_seconds:.2f} s",
        f"{result.training.seconds:.1f} s" + " †" * _is_cached(result) if result.training else "",
        f"{result.model_bytes / 1e6:.1f} MB",
        f"{result.tagging.peak_bytes / 1e6:.0f} MB",
    )


def _target_row(target: Target) -> Sequence[str]:
    return (
        target.what,
        f"{target.measured:.3g}{target.unit}",
        f"{target.relation} {target.bound:g}{target.unit}",
        "yes" if target.met else "**no**",
        target.detail,
    )


def _system_row(system: System) -> Sequence[str]:
    settings = ", ".join(f"{name} `{value}`" for name, value in system.settings.items())
    return system.name, version(system.distribution), settings


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
