"""Tag many files into a folder, one output each. A rerun skips what is done."""

import logging
import shutil
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import as_completed
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import InputError
from ..files import PathLike, remove_partial_files
from ..progress import Progress, silent
from .job import Job
from .ledger import RECORD, Ledger
from .pool import held, worker_pool
from .tasks import STAGING, Task, plan_tasks

LOCK = ".tagchain.lock"

Outcomes = Generator[tuple[Task, str | None], None, None]
"""Each task as it ends, with what went wrong."""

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
    """Tag files, and the files of folders, into an output each. Those that are done are skipped.

    `settings` identifies the model and options, so that a folder never mixes two kinds of output.
    Raises InputError if another job has the folder, and at the end if any file has failed.
    """
    folder = Path(folder).absolute()
    tasks = plan_tasks(paths, folder, job.output_format)
    with _locked(folder):
        ledger = Ledger(folder, settings)
        ledger.check(tasks)
        due, done = _sort_out(tasks, ledger)
        if scheduler:
            from .cluster import run_on_cluster

            outcomes = run_on_cluster(job, due, scheduler)
        else:
            outcomes = _run_here(job, due, jobs)
        tagged = 0
        with closing(outcomes):
            for ended, (task, problem) in enumerate(outcomes, 1):
                progress("Files", ended, len(due))
                tagged += _commit(task, problem, ledger)
        ledger.tidy()
    _log.info(f"Files tagged: {tagged:,}; already done: {done:,}.")
    if failures := len(tasks) - done - tagged:
        raise InputError(f"{failures:,} of {len(tasks):,} files failed; mend them and run again")


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Lock the folder, and give it a place for unfinished outputs that is gone in the end."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / LOCK).acquire(timeout=0)
    except Timeout:
        raise InputError(f"another job is writing to {folder}; wait for it to end") from None
    with lock:
        remove_partial_files(folder, [RECORD])
        shutil.rmtree(folder / STAGING, ignore_errors=True)
        try:
            (folder / STAGING).mkdir()
            yield
        finally:
            shutil.rmtree(folder / STAGING, ignore_errors=True)


def _sort_out(tasks: list[Task], ledger: Ledger) -> tuple[list[Task], int]:
    """The tasks to run, and how many are done. Any other is reported."""
    due, done = [], 0
    for task in tasks:
        try:
            if ledger.is_done(task):
                done += 1
            else:
                ledger.refuse_if_edited(task)
                due.append(task)
        except (InputError, OSError) as error:
            _log.error(str(error))
    return due, done


def _commit(task: Task, problem: str | None, ledger: Ledger) -> bool:
    try:
        if not problem:
            ledger.commit(task)
            return True
    except (InputError, OSError) as error:
        problem = str(error)
    _log.error(problem)
    return False


def _run_here(job: Job, tasks: list[Task], jobs: int) -> Outcomes:
    if jobs == 1:
        yield from ((task, task.run(job)) for task in tasks)
        return
    with worker_pool(job, jobs, interruptible=True) as pool:
        futures = {pool.submit(_run_held, task): task for task in tasks}
        for future in as_completed(futures):
            yield futures[future], future.result()


def _run_held(task: Task) -> str | None:
    return task.run(held())
