"""One object that carries progress, cancelling and the budget through all long work."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

T = TypeVar("T")
R = TypeVar("R")

BUDGET = 20_000_000
WORKERS = int(os.environ.get("BASKETLENS_THREADS") or pl.thread_pool_size())
_HEARTBEAT_SECONDS = 0.1
_pool = ThreadPoolExecutor(WORKERS, thread_name_prefix="basketlens")


class Cancelled(Exception):
    """The job was stopped before it had a result."""


@dataclass(eq=False)
class Job:
    """Limits and watches one piece of work.

    `on_progress(stage, share)` is called on the caller's own thread, about ten times a second while
    workers run. If it raises, the job is cancelled and the exception passes on to the caller.
    """

    budget: int = BUDGET
    on_progress: Callable[[str, float], None] | None = None
    threads: int = WORKERS
    # Kernels poll this with `jit.stopped`.
    stop: NDArray[np.int64] = field(default_factory=lambda: np.zeros(1, np.int64), repr=False)

    def cancel(self) -> None:
        """Stop the work, from any thread. The call that is doing it raises `Cancelled`."""
        self.stop[0] = 1

    def report(self, stage: str, share: float = 0.0) -> None:
        """Tell the caller how far the work has come, and give them the chance to stop it."""
        if self.on_progress:
            self.on_progress(stage, share)
        if self.stop[0]:
            raise Cancelled

    def map(self, stage: str, work: Callable[[T], R], tasks: Iterable[T]) -> list[R]:
        """Run `work` on each task in the shared pool, and return the results in the tasks' order.

        A job queues only `threads` tasks at a time, so jobs take turns and none starves the others.
        `work` must not wait on the pool itself.
        """
        todo = list(tasks)
        unqueued = iter(todo)
        futures: list[Future[R]] = []
        running: set[Future[R]] = set()
        self.report(stage)
        try:
            while running or len(futures) < len(todo):
                for task in islice(unqueued, self.threads - len(running)):
                    futures.append(_pool.submit(work, task))
                    running.add(futures[-1])
                done, running = wait(running, _HEARTBEAT_SECONDS, FIRST_COMPLETED)
                for future in done:
                    future.result()
                self.report(stage, (len(futures) - len(running)) / len(todo))
        except BaseException:
            self.cancel()
            raise
        return [future.result() for future in futures]

    def run(self, stage: str, work: Callable[[], R]) -> R:
        """Run one call in the shared pool, reporting progress while it lasts."""
        return self.map(stage, lambda _: work(), [None])[0]
