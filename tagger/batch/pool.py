"""Worker processes that each hold the job."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait
from typing import Any

from ..errors import TagchainError

_held: Any


def held() -> Any:
    """In a worker, what its pool was given."""
    return _held


@contextmanager
def worker_pool(
    shared: object, size: int, interruptible: bool = False
) -> Iterator[ProcessPoolExecutor]:
    """A pool whose workers each hold `shared`. No process starts before the first task.

    After an error, `interruptible` tasks are not waited for. Their results must be small, since
    the pool would wait for ever for the rest of one that was half sent.
    """
    stop, stopper = multiprocessing.Pipe(duplex=False)
    pool = ProcessPoolExecutor(size, initializer=_start, initargs=(shared, stop))
    try:
        yield pool
    except BrokenProcessPool:
        raise TagchainError("a worker was killed; if memory ran out, use fewer --jobs") from None
    except BaseException:
        if interruptible:
            stopper.send(None)
        raise
    finally:
        pool.shutdown(cancel_futures=True)
        stop.close()
        stopper.close()


def _start(shared: object, stop: "Connection[None, None]") -> None:
    global _held
    _held = shared
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, args=(stop,), daemon=True).start()


def _end_with_parent(stop: "Connection[None, None]") -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel, stop])
        os._exit(1)
