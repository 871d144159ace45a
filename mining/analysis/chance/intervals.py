"""95% intervals for shares and their ratios, and the test that shares differ.

An interval is NaN with no baskets to judge by.
"""

from typing import Any

import numpy as np
from scipy.special import rel_entr

from mining.analysis.chance.clumping import Clumping
from mining.analysis.chance.levels import FALSE_SHARE, Z, bonferroni
from mining.measures import Floats, divide


def share_interval(hits: Any, trials: Any) -> tuple[Floats, Floats]:
    """Wilson's interval, which stays sound for few baskets and for shares near 0 or 1.

    >>> [round(float(end), 4) for end in share_interval(81, 263)]
    [0.2553, 0.3662]
    """
    share = divide(hits, trials)
    centre = (hits + Z**2 / 2) / (trials + Z**2)
    reach = Z * np.sqrt(hits * (1 - share) + Z**2 / 4) / (trials + Z**2)
    return np.clip(centre - reach, 0, share), np.clip(centre + reach, share, 1)


def ratio_interval(hits: Floats, trials: Floats, widening: Any = 1) -> tuple[Floats, Floats]:
    """The interval of one share over another, on the log scale, with half a basket added to each count.

    The rows of `hits` and `trials` are the first sample, the second, and what the two have in common.
    They count for `widening` times fewer baskets.
    """
    ratio = divide(hits[0] * trials[1], hits[1] * trials[0])
    hits, trials = hits / widening, trials / widening
    (first, second), (of_first, of_second) = hits[:2] + 0.5, trials[:2] + 0.5
    # The delta method. Without an overlap it is Katz's 1/a - 1/m + 1/b - 1/n.
    shared = hits[2] * (1 / (first * of_second) + 1 / (second * of_first) - 1 / (first * second))
    variance = (
        1 / first
        - 1 / of_first
        + 1 / second
        - 1 / of_second
        + 2 * (shared - trials[2] / (of_first * of_second))
    )
    centre, reach = first * of_second / (second * of_first), np.exp(Z * np.sqrt(np.maximum(variance, 0)))
    low, high = np.minimum(centre / reach, ratio), np.maximum(centre * reach, ratio)
    # With no hit on one side that is far too wide. The exact limit, given the other side's hits, is simple.
    with np.errstate(all="ignore"):
        most = np.expm1(-np.log(FALSE_SHARE / 2) / hits[1::-1]) * trials[1::-1] / trials[:2]
        return (
            np.where(hits[1] == 0, np.maximum(low, 1 / most[1]), low),
            np.where(hits[0] == 0, np.minimum(high, most[0]), high),
        )


def lift_interval(
    counts: Floats, n: Floats, of_confidence: Floats, of_right: Floats
) -> tuple[Floats, Floats]:
    """Lift is the right side's share among the left side's baskets, over its share among all `n`.

    `counts` are those of the left, the right and both. Each of the two shares has its own widening. That of
    the second counts by its part in the variance, which is all of it for a rule that nearly always holds.
    """
    left, right, both = counts
    a, b, ab, total = left + 0.5, right + 0.5, both + 0.5, n + 0.5
    variance = 1 / ab - 1 / a - 1 / b + 2 * ab / (a * b) - 1 / total
    part = np.clip((1 / b - 1 / total) / np.maximum(variance, 1e-12), 0, 1)
    widening = of_confidence + part * np.maximum(of_right - of_confidence, 0)
    return ratio_interval(np.array([both, right, both]), np.array([left, n, left]), widening)


def differ_p(
    hits: Any, trials: Any, other_hits: Any, other_trials: Any, clumping: Clumping | None = None
) -> Floats:
    """The test that two shares differ. The largest p-value counts: by baskets, by customers or by days.

    By baskets it is Fisher's exact test: twice the tail on the side where the first share lies.
    """
    from mining.core.fisher import upper_tail  # It brings in scipy.stats, which is slow to import.

    n, total = trials + other_trials, hits + other_hits
    higher = hits * other_trials >= other_hits * trials
    tables = np.array(
        [n, np.where(higher, trials, other_trials), total, np.where(higher, hits, other_hits)], float
    )
    testable = (trials > 0) & (other_trials > 0) & (total > 0) & (total < n)
    p_values = np.ones(len(total))
    p_values[testable] = np.minimum(2 * upper_tail(*tables.compress(testable, axis=1)), 1)
    if clumping is None:
        return p_values
    share = total / np.maximum(n, 1)
    deviance = sum(
        rel_entr(some, of * share) + rel_entr(of - some, of * (1 - share))
        for some, of in [(hits, trials), (other_hits, other_trials)]
    )
    return np.maximum(p_values, clumping.p_value(2 * np.maximum(deviance, 0)))


def groups_apart(hits: Any, trials: Any, clumping: Clumping, most: int) -> list[int]:
    """The groups whose share differs most, set aside in turn, or one peak would make the rest look low."""
    apart: list[int] = []
    hits, trials, tests = hits.copy(), trials.copy(), np.count_nonzero(trials)
    while len(apart) < most:
        p_values = differ_p(hits, trials, hits.sum() - hits, trials.sum() - trials, clumping)
        if p_values.min() > bonferroni(tests):
            break
        apart.append(int(p_values.argmin()))
        hits[apart] = trials[apart] = 0
    return apart
