"""One object that carries progress, cancelling and the budget through all long work."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import islice
from numbers import Integral, Real
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from mining.core.arguments import expect
from mining.core.pool import claim_threads, pool_size, shared_pool
from mining.errors import InputError

T = TypeVar("T")
R = TypeVar("R")
Flag = NDArray[np.int64]

BUDGET = 20_000_000
MOST_PATTERNS = 2**32 - 2  # The rows that a Polars frame can have.
_HEARTBEAT_SECONDS = 0.1


class Cancelled(Exception):
    """The job was stopped before it had a result."""


class _RunningTask(threading.local):
    """On a thread of the pool: the flag of the task's job, and that of the `map` call that it is part of."""

    job_flag: Flag | None = None
    call_flag: Flag | None = None


_task = _RunningTask()


class _StopFlag:
    """`Job.stop`, which kernels poll with `compiling.stopped`.

    Inside a task it is the flag of that `map` call alone. So a failure stops the call's other tasks, and
    leaves the job fit for other calls, later or at the same time.
    """

    def __get__(self, job: "Job | None", _owner: type) -> Any:
        own = vars(job)["stop"] if job else None
        return _task.call_flag if own is _task.job_flag else own

    def __set__(self, job: "Job", flag: Flag | None) -> None:
        vars(job)["stop"] = np.zeros(1, np.int64) if flag is None else flag


@dataclass(eq=False)
class Job:
    """Limits and watches work. One job can serve any number of calls, until it is cancelled.

        budget: The most itemsets or rules that a call may give before it raises `TooManyPatterns`.
        on_progress: Called with the stage and the share done, on the caller's own thread, about ten times a
            second while workers run. If it raises, the work stops and the exception passes on to the caller.
        threads: The most threads to keep busy. Default: BASKETLENS_THREADS, or else one for each core.

    >>> from mining import Baskets, mine_itemsets
    >>> stages = []
    >>> job = Job(budget=100, on_progress=lambda stage, share: stages.append(stage))
    >>> len(mine_itemsets(Baskets.from_lists([["milk", "eggs"]]), job=job)), "Mining itemsets" in stages
    (3, True)
    """

    budget: int = BUDGET
    on_progress: Callable[[str, float], None] | None = None
    threads: int = field(default_factory=pool_size)
    stop: _StopFlag = _StopFlag()

    def __post_init__(self) -> None:
        if not isinstance(self.budget, Real) or not self.budget >= 1:
            raise InputError(f"budget must be a number of 1 or more, not {self.budget!r}.", "budget")
        if not isinstance(self.threads, Integral) or self.threads < 1:
            raise InputError(f"threads must be a whole number of 1 or more, not {self.threads!r}.", "threads")
        if self.on_progress is not None and not callable(self.on_progress):
            raise InputError("on_progress must be a function of a stage and a share.", "on_progress")
        self.budget = int(min(self.budget, MOST_PATTERNS))

    def twin(self, **changes: Any) -> Self:
        """A job that is cancelled along with this one. Its budget may be what is left of one: nothing."""
        twin = copy(self)
        vars(twin).update(changes)
        return twin

    def cancel(self) -> None:
        """Stop the work, from any thread. The call that is doing it raises `Cancelled`."""
        vars(self)["stop"][0] = self.stop[0] = 1

    def report(self, stage: str, share: float = 0.0) -> None:
        """Tell the caller how far the work has come, and give them the chance to stop it."""
        claim_threads()
        if self.on_progress and self.stop is not _task.call_flag:
            self.on_progress(stage, share)
        if self.stop[0]:
            raise Cancelled

    def map(self, stage: str, work: Callable[[T], R], tasks: Iterable[T]) -> list[R]:
        """Run `work` on each task in the shared pool, and return the results in the tasks' order.

        A job runs at most `threads` tasks at a time, fewer while others need the cores, and always one.
        A task must not wait for the pool that it occupies, so there the work is done in place.
        """
        self.report(stage)
        if _task.call_flag is None:
            return self._in_pool(stage, work, list(tasks))
        results, todo = [], list(tasks)
        for task in todo:
            results.append(work(task))
            self.report(stage, len(results) / len(todo))
        return results

    def run(self, stage: str, work: Callable[[], R]) -> R:
        """Run one call in the shared pool, reporting progress while it lasts."""
        return self.map(stage, lambda _: work(), [None])[0]

    def _in_pool(self, stage: str, work: Callable[[T], R], todo: list[T]) -> list[R]:
        unqueued, job_flag, call_flag = iter(todo), self.stop, np.zeros(1, np.int64)
        futures: list[Future[R]] = []
        running: set[Future[R]] = set()
        pool = shared_pool()

        def perform(task: T) -> R:
            _task.job_flag, _task.call_flag = job_flag, call_flag
            if call_flag[0]:
                raise Cancelled
            return work(task)

        try:
            while running or len(futures) < len(todo):
                for task in islice(unqueued, min(self.threads - len(running), pool.room(len(running)))):
                    futures.append(pool.submit(perform, task))
                    running.add(futures[-1])
                done, running = wait(running, _HEARTBEAT_SECONDS, FIRST_COMPLETED)
                for future in done:
                    future.result()
                if call_flag[0]:  # A task has cancelled the job, perhaps through a twin of its own.
                    self.cancel()
                self.report(stage, (len(futures) - len(running)) / len(todo))
        except BaseException:
            call_flag[0] = 1
            raise
        return [future.result() for future in futures]


def job_or_new(given: object, budget: int | None = None) -> Job:
    """A call's own job, or a new one. With a `budget`, a twin that is cancelled along with it."""
    job = Job() if given is None else expect(given, Job, "Write job=Job(...), or leave it out.")
    return job if budget is None else replace(job, budget=budget)
