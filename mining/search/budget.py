"""The threshold to suggest when a result passes the budget."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from mining.algorithms.kernels.output import Overflow
from mining.core.job import Job
from mining.errors import TooManyPatterns

# Past this budget, trials take long enough to settle for a result that nearly fills it, or for a count that
# is close above one that does not fit.
_EXACT_BUDGET, _NEARLY, _CLOSE = 200_000, 0.7, 0.05
_BUDGET_STEP, _GUESSES = 12, 4

SizeAt = Callable[[int, Job], int]


class NoCountFits(TooManyPatterns):
    """Every minimum count gives either too much or, from `min_count` on, nothing."""

    def __str__(self) -> str:
        return (
            f"These settings give more than {self.budget:,} {self.what}, and a minimum count of "
            f"{self.min_count:,} gives none. Set a maximum length, or leave out some items."
        )


def too_many(size_at: SizeAt, low: int, high: int, what: str, job: Job) -> TooManyPatterns:
    """The error for a count of `low`. It names one that was seen to fit, up to `high`, which gives nothing.

    `size_at(count, job)` is the size of the result, or raises `Overflow`. Smaller budgets are settled first:
    their trials are cheap, and point to where the few dear ones should go.
    """
    budgets = [job.budget]
    while budgets[0] > _EXACT_BUDGET:
        budgets.insert(0, budgets[0] // _BUDGET_STEP)
    sizes = {high: 0}
    for step, budget in enumerate(budgets):

        def report(_stage: str, _share: float, done: float = step / len(budgets)) -> None:
            job.report("Finding a threshold that fits", done)

        # A trial that ends a little past the budget tells more than one that is cut off there.
        trial = replace(job, budget=budget * 3 // 2, on_progress=report)
        enough = 0.3 if budget < job.budget else _NEARLY if step else math.inf
        high = _close_in(size_at, trial, sizes, low, budget, enough)
    return (TooManyPatterns if sizes[high] else NoCountFits)(high, job.budget, what)


def _close_in(
    size_at: SizeAt, trial: Job, sizes: dict[int, int], low: int, budget: int, enough: float
) -> int:
    """The lowest count that fits, or one that fills `enough` of the budget. Trials are noted in `sizes`."""
    high = min(count for count, size in sizes.items() if size <= budget)
    low = max([low, *(count for count in sizes if count < high)])
    aim, trials, count = budget * (1 + min(enough, 1)) / 2, 0, high
    slack = _CLOSE if enough < 1 else 0
    while high - low > max(slack * low, 1) and sizes[high] < enough * budget:
        # Halve the range after a trial that told nothing, and by turns once guesses are slow to close in.
        guess = _guess(sizes, aim) if count in sizes and (trials < _GUESSES or trials % 2) else 0
        count = round(math.exp(guess)) if math.log(low) < guess < math.log(high) else math.isqrt(low * high)
        count, trials = min(max(count, low + 1), high - 1), trials + 1
        with suppress(Overflow):
            sizes[count] = size_at(count, trial)
        low, high = (low, count) if sizes.get(count, math.inf) <= budget else (count, high)
    return high


def _guess(sizes: dict[int, int], aim: float) -> float:
    """The logarithm of the count at which a power law through the two nearest trials reaches `aim`, or 0."""
    points = [(math.log(size / aim), math.log(count)) for count, size in sizes.items() if size]
    if len(points) < 2:
        return 0
    (y0, x0), (y1, x1) = sorted(points, key=lambda point: abs(point[0]))[:2]
    return x0 - y0 * (x1 - x0) / (y1 - y0) if y0 != y1 else 0
