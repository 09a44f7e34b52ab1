"""Run a folder's tasks on a Dask cluster whose workers see the same files."""

from collections.abc import Generator
from typing import Any
from uuid import uuid4

from ..errors import TagchainError
from .job import Job
from .tasks import Task

try:
    import distributed
except ImportError:
    raise TagchainError("--scheduler needs Dask: pip install distributed") from None

_dask: Any = distributed  # much of it has no type annotations


class _JobHolder(distributed.WorkerPlugin):
    """The scheduler gives a plugin once to each worker, including those that join later."""

    def __init__(self, job: Job) -> None:
        self.job = job


def run_on_cluster(
    job: Job, tasks: list[Task], address: str
) -> Generator[tuple[Task, str | None], None, None]:
    """Each task as it ends, with any problem. Those of a lost worker are run again."""
    if not tasks:
        return
    try:
        client = _dask.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TagchainError(f"no Dask scheduler answers at {address} ({error})") from None
    name = f"tagchain-{uuid4().hex}"
    with client:
        try:
            client.register_plugin(_JobHolder(job), name=name)
            futures = [client.submit(_run, name, task, pure=False) for task in tasks]
            waiting = dict(zip(futures, tasks, strict=True))
            for future in _dask.as_completed(futures, loop=client.loop):
                yield waiting[future], _outcome(future, waiting[future])
        except ImportError as error:
            raise TagchainError(
                f"install this tagchain on the scheduler and on every worker ({error})"
            ) from None
        finally:
            if client.status == "running":
                client.unregister_worker_plugin(name)


def _run(name: str, task: Task) -> str | None:
    return task.run(_dask.get_worker().plugins[name].job)


def _outcome(future: Any, task: Task) -> str | None:
    if future.cancelled():
        return f"{task.input}: the scheduler dropped this file"
    try:
        problem: str | None = future.result()
    except distributed.KilledWorker:
        return f"{task.input}: every worker that took this file died"
    if not problem and not task.staged.exists():
        return f"{task.output} cannot be seen from here; workers must share this file system"
    return problem
