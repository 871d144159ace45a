"""The threads that all jobs share. They start on first use, so a process may fork until then."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

import polars as pl

from mining.errors import InputError

R = TypeVar("R")

_MOST_JOBS = 64  # Past this many at once, a job waits for its first thread.

_first_user = cache(os.getpid)


def claim_threads() -> None:
    """Call before work that may use threads. In a forked child, Polars would wait for them for ever."""
    if _first_user() != os.getpid():
        raise InputError(
            "This process was forked from one that had used basketlens, and its threads did not come along. "
            "Start processes by spawn instead: multiprocessing.get_context('spawn')."
        )


def pool_size() -> int:
    claim_threads()  # Asking Polars for the size of its pool starts that pool.
    stated = os.environ.get("BASKETLENS_THREADS") or str(pl.thread_pool_size())
    if not stated.strip().isdecimal() or int(stated) < 1:
        raise InputError(f"BASKETLENS_THREADS must be a whole number of 1 or more, not {stated!r}.")
    return int(stated)


class Pool:
    """Threads, of which `size` are shared out among the jobs.

    A running task cannot be set aside, and one can last minutes. So a job with no task running gets a thread
    even when all shares are taken, and the operating system divides the cores until the others give way.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        # Each thread keeps memory of its own, so the spare ones start only when they are needed.
        self._usual, self._spare = (ThreadPoolExecutor(most, "basketlens") for most in (size, _MOST_JOBS))
        self._running: set[object] = set()

    def room(self, own: int) -> int:
        """How many more tasks a job may start, if it has `own` running."""
        return max(self.size - len(self._running), 0 if own else 1)

    def submit(self, work: Callable[[Any], R], task: Any) -> Future[R]:
        self._running.add(token := object())

        def perform() -> R:
            try:
                return work(task)
            finally:
                self._running.remove(token)

        return (self._usual if len(self._running) <= self.size else self._spare).submit(perform)


@cache
def shared_pool() -> Pool:
    return Pool(pool_size())
