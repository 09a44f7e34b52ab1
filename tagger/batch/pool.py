"""Worker processes that each hold the job."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager

from ..errors import TagchainError
from .job import Job

_job: Job


def held_job() -> Job:
    return _job


@contextmanager
def worker_pool(job: Job, size: int) -> Iterator[ProcessPoolExecutor]:
    """No process starts before the first task."""
    pool = ProcessPoolExecutor(size, initializer=_start, initargs=(job,))
    try:
        yield pool
    except BrokenProcessPool:
        raise TagchainError("a worker was killed; if memory ran out, use fewer --jobs") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(job: Job) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
