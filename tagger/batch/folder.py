"""Tag many files into a folder, one output each. A rerun skips what is done."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import as_completed
from pathlib import Path

from ..corpus.registry import FORMATS
from ..errors import InputError
from ..files import PathLike, remove_partial_files
from ..progress import Progress, silent
from .job import Job
from .pool import held_job, worker_pool
from .tasks import Task, plan_tasks, record_tasks

_log = logging.getLogger("tagchain")


def tag_into_folder(
    job: Job,
    paths: Sequence[PathLike],
    folder: PathLike,
    *,
    settings: str,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> None:
    """`settings` identifies the model and options, so that a folder never mixes two runs'."""
    folder = Path(folder).absolute()
    suffixes = FORMATS[job.output_format].suffixes
    tasks = plan_tasks(paths, folder, suffixes[0] if suffixes else f".{job.output_format}")
    record_tasks(tasks, folder, settings)
    due = [task for task in tasks if not task.is_done()]
    for parent in {task.output.parent for task in due}:
        parent.mkdir(parents=True, exist_ok=True)
    if scheduler:
        from .cluster import run_on_cluster

        results = run_on_cluster(job, due, scheduler)
    else:
        results = _run_here(job, due, jobs)
    failures = 0
    for done, problem in enumerate(results, 1):
        progress("Files", done, len(due))
        if problem:
            failures += 1
            _log.error(problem)
    names = defaultdict(set)
    for task in tasks:
        names[task.output.parent].add(task.output.name)
    for parent in names:
        remove_partial_files(parent, names[parent])
    _log.info(f"Files tagged: {len(due) - failures:,}; already done: {len(tasks) - len(due):,}.")
    if failures:
        raise InputError(f"{failures:,} of {len(tasks):,} files failed; mend them and run again")


def _run_here(job: Job, tasks: list[Task], jobs: int) -> Iterator[str | None]:
    if jobs == 1:
        yield from (task.run(job) for task in tasks)
        return
    with worker_pool(job, jobs) as pool:
        for future in as_completed([pool.submit(_run_held, task) for task in tasks]):
            yield future.result()


def _run_held(task: Task) -> str | None:
    return task.run(held_job())
