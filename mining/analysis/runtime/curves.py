"""Runtime curves: the algorithms timed on a series of ever harder cases, with their results compared."""

import hashlib
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from mining.analysis.runtime.cases import Case, Series
from mining.baskets import Baskets
from mining.core.job import Cancelled, Job
from mining.core.numba_internals import compilations
from mining.errors import InputError, TooManyPatterns
from mining.itemsets import Itemsets, mine_itemsets
from mining.text.words import counted, listed, number

_MOST_REPEATS, _REPEAT_SECONDS = 5, 0.2
_REPORT_SECONDS = 0.25


class Run(NamedTuple):
    """A stopped run's `seconds` are its limit, and a refused one's `note` says why."""

    outcome: Literal["finished", "stopped", "refused"]
    seconds: float | None = None
    itemsets: int | None = None
    digest: str = ""
    note: str = ""


class Agreement(NamedTuple):
    holds: bool
    sentence: str


@dataclass
class Curves:
    """The runs made so far, by algorithm and case number. It holds no baskets, so it is cheap to keep."""

    kind: str = "frequent"
    runs: dict[tuple[str, int], Run] = field(default_factory=dict)

    def missing(self, series: Series, algorithms: Sequence[str], limit: float) -> list[tuple[str, int]]:
        """The runs still to make, quick ones first. A curve ends where it was stopped or refused."""
        todo = []
        for algorithm in algorithms:
            slow = False
            for case in range(len(series.cases)):
                run = self.runs.get((algorithm, case))
                if run is None or (run.outcome == "stopped" and (run.seconds or 0) < limit):
                    todo.append((slow, case, algorithm))
                elif run.outcome == "finished":
                    slow = (run.seconds or 0) > _REPEAT_SECONDS
                else:
                    break
        return [(algorithm, case) for _, case, algorithm in sorted(todo, key=lambda entry: entry[:2])]

    def measure(
        self, series: Series, algorithms: Sequence[str], limit: float, job: Job | None = None
    ) -> Iterator[Run]:
        """Make the missing runs of at most `limit` seconds, and yield each as soon as it is noted."""
        job, cases = job or Job(), series.cases
        while todo := self.missing(series, algorithms, limit):
            algorithm, case = todo[0]
            done = 1 - len(todo) / (len(cases) * len(algorithms))
            report = partial(job.report, f"Timing {algorithm} at {cases[case].name}", done)
            self.runs[algorithm, case] = _best_run(
                cases[case], algorithm, self.kind, limit, job.budget, report
            )
            yield self.runs[algorithm, case]

    def table(self, series: Series, algorithms: Sequence[str]) -> pl.DataFrame:
        """A row for each run of these algorithms."""
        rows = [
            (algorithm, case.x, run.outcome, run.seconds, run.itemsets, run.note)
            for algorithm in algorithms
            for place, case in enumerate(series.cases)
            if (run := self.runs.get((algorithm, place)))
        ]
        schema = {
            "algorithm": str,
            series.column: float,
            "outcome": str,
            "seconds": float,
            "itemsets": int,
            "note": str,
        }
        return pl.DataFrame(rows, schema, orient="row")

    def agreement(self, algorithms: Sequence[str]) -> Agreement | None:
        """Whether the finished runs gave the same itemsets and counts, and a sentence that says so."""
        shared = [runs for runs in self._finished(algorithms).values() if len(runs) > 1]
        if not shared:
            return None
        for runs in shared:
            if len({run.digest for run in runs.values()}) > 1:
                sizes = listed(f"{name} found {run.itemsets:,}" for name, run in runs.items())
                return Agreement(False, f"The results differ, which is a fault in basketlens: {sizes}.")
        names = {name for runs in shared for name in runs}
        return Agreement(
            True,
            f"{'Both' if len(names) == 2 else f'All {len(names)}'} algorithms agree: the same itemsets with "
            f"the same counts, at {counted(len(shared), 'point')} where more than one finished.",
        )

    def spread(self, series: Series, algorithms: Sequence[str]) -> str:
        """The fastest and the slowest at the hardest point that the most algorithms finished."""
        finished = self._finished(algorithms)
        case = max(finished, key=lambda case: (len(finished[case]), case), default=None)
        if case is None or len(finished[case]) < 2:
            return ""
        (best, fastest), *_, (worst, slowest) = sorted(
            (run.seconds or 0, name) for name, run in finished[case].items()
        )
        return (
            f"At {series.cases[case].name}, {fastest} took {duration(best)} and {slowest} "
            f"{duration(worst)}, {number(worst / best)} times as long."
        )

    def shortfalls(self, series: Series, algorithms: Sequence[str]) -> list[str]:
        """Why each curve that ends early does so."""
        return [
            f"{algorithm} was stopped at {series.cases[case].name}, after {duration(run.seconds)}."
            if run.seconds
            else f"{algorithm} gave up at {series.cases[case].name}. {run.note}"
            for (algorithm, case), run in self.runs.items()
            if algorithm in algorithms and run.outcome != "finished"
        ]

    def _finished(self, algorithms: Sequence[str]) -> dict[int, dict[str, Run]]:
        by_case: dict[int, dict[str, Run]] = defaultdict(dict)
        for (algorithm, case), run in self.runs.items():
            if algorithm in algorithms and run.outcome == "finished":
                by_case[case][algorithm] = run
        return by_case


def duration(seconds: float) -> str:
    """A time in the unit that suits it.

    >>> duration(0.00421), duration(12.3)
    ('4.2 ms', '12 s')
    """
    return f"{number(seconds * 1000)} ms" if seconds < 1 else f"{number(seconds)} s"


def _best_run(
    case: Case, algorithm: str, kind: str, limit: float, budget: int, report: Callable[[], None]
) -> Run:
    """The best of a few runs during which nothing was compiled or loaded."""
    _warm_up(algorithm, kind, Job(on_progress=lambda *_: report()))
    mine = partial(mine_itemsets, algorithm=algorithm, kind=kind)
    runs: list[Run] = []
    while len(runs) < _MOST_REPEATS and sum(run.seconds or 0 for run in runs) < _REPEAT_SECONDS:
        with compilations() as compiling:
            run = _run(case, mine, limit, Job(budget, _now_and_then(report)))
        if run.outcome == "stopped":
            report()  # Raises if it was the caller who stopped the run, and not the time limit.
        if compiling:
            continue
        if run.outcome != "finished":
            return run
        runs.append(run)
    return min(runs)


def _run(case: Case, mine: Callable[..., Itemsets], limit: float, job: Job) -> Run:
    """From `Baskets` on which nothing is cached yet, to a full table."""
    baskets, timer = replace(case.baskets()), threading.Timer(limit, job.cancel)
    timer.start()
    try:
        started = time.perf_counter()
        found = mine(baskets, case.thresholds, job=job)
        found.to_polars()
        return Run("finished", time.perf_counter() - started, len(found), _digest(found))
    except Cancelled:
        return Run("stopped", limit)
    except (InputError, TooManyPatterns) as error:
        return Run("refused", note=str(error))
    finally:
        timer.cancel()


def _now_and_then(report: Callable[[], None]) -> Callable[[str, float], None]:
    """Showing progress takes about as long as a quick run, so only a long run shows any."""
    due = time.monotonic() + _REPORT_SECONDS

    def on_progress(_stage: str, _share: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            report()
            due = time.monotonic() + _REPORT_SECONDS

    return on_progress


def _warm_up(algorithm: str, kind: str, job: Job) -> None:
    """Compile the kernels, or start mlxtend's process, on baskets that have both common and rare items."""
    baskets = Baskets.from_lists([["a", "b"]] * 40 + [["a", "b", "c", "d"]] * 2)
    with suppress(InputError):  # The timed run will meet the same refusal, and note it.
        mine_itemsets(baskets, min_count=1, algorithm=algorithm, kind=kind, job=job).to_polars()


def _digest(found: Itemsets) -> str:
    """The same for the same itemsets and counts, whatever the order of the rows and of their items."""
    keys = np.random.default_rng(0).integers(1 << 63, size=len(found.dtype.categories), dtype=np.uint64)
    hashes = np.add.reduceat(keys[found.rows.ids], found.rows.starts[:-1]) + found.counts.astype(np.uint64)
    return hashlib.sha1(np.sort(hashes).data).hexdigest()
