"""mlxtend's Apriori and FP-Growth, as a second opinion.

Raschka, "MLxtend" (Journal of Open Source Software, 2018). mlxtend cannot be interrupted and does not bound
its memory, so it runs in a child process that is killed when the job stops or the memory runs out. The child
is a plain script: `multiprocessing` would import the user's main module a second time.
"""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from mining.algorithms import eclat
from mining.algorithms.kernels.output import Patterns, take_spare
from mining.algorithms.kernels.problem import Problem
from mining.core.job import Job
from mining.core.pool import pool_size
from mining.core.rows import Rows
from mining.errors import InputError

MOST_BYTES = 4 * 10**9
_IDLE_BYTES = 400 * 10**6
_WATCH_SECONDS = 0.02


class _Child:
    def __init__(self) -> None:
        self.process = psutil.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("reference_child.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )

    @property
    def bytes(self) -> int:
        try:
            return self.process.memory_info().rss
        except psutil.NoSuchProcess:
            return 0

    def ask(self, request: tuple[Any, ...], most_bytes: int, job: Job) -> Any:
        """The child's answer, or None if it was killed or ran out of memory."""
        answered = threading.Event()

        def watch() -> None:
            while not answered.wait(_WATCH_SECONDS):
                if job.stop[0] or self.bytes > most_bytes:
                    with suppress(psutil.NoSuchProcess):
                        self.process.kill()
                        self.process.wait()
                    return

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            pickle.dump(request, self.process.stdin)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            return None
        finally:
            answered.set()
            watcher.join()

    def close(self) -> None:
        """The child ends with its input."""
        self.process.communicate()


# Starting a child takes about a second, so one that has stayed small waits here for the next job.
_idle: list[_Child] = []


def mine_apriori(problem: Problem, job: Job) -> Patterns:
    return _mine("apriori", problem, job)


def mine_fpgrowth(problem: Problem, job: Job) -> Patterns:
    return _mine("fpgrowth", problem, job)


def _mine(name: str, problem: Problem, job: Job) -> Patterns:
    # ECLAT tells in a moment whether the result is within the budget; mlxtend would take minutes.
    eclat.mine_adaptively(problem, job)
    if not len(problem.ids):
        return Patterns(Rows.from_lists([]), np.empty(0, np.int64))
    rows, limits = problem.rows, problem.limits
    # mlxtend tries every length up to the maximum, whether or not an itemset can be that long.
    longest = limits.max_length if limits.max_length < rows.sizes.max() else None
    request = (name, rows.starts, rows.ids, len(problem.ids), limits.min_count, longest)
    # The pool runs one child for each thread, so together they leave half of the free memory.
    most_bytes = min(MOST_BYTES, psutil.virtual_memory().available // (2 * pool_size()))
    answer = job.run(f"Mining with mlxtend's {name}", lambda: _ask(request, most_bytes, job))
    if answer is None:
        raise InputError(
            f"mlxtend's {name} could not finish within {most_bytes / 1e9:.1f} GB of memory. "
            "Raise the minimum support, or choose another algorithm.",
            "algorithm",
        )
    if isinstance(answer, str):
        raise RuntimeError(f"mlxtend failed:\n{answer}")
    sizes, items, counts = answer
    return Patterns(Rows.from_sizes(sizes, items), counts)


def _ask(request: tuple[Any, ...], most_bytes: int, job: Job) -> Any:
    while (child := take_spare(_idle, _Child)).process.poll() is not None:
        child.close()
    answer = child.ask(request, most_bytes, job)
    if answer is not None and child.bytes < _IDLE_BYTES:
        _idle.append(child)
    else:
        child.close()
    return answer
