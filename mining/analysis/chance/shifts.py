"""Whether a share differs between two slices, which may overlap.

Counts come as [group, pattern]. Group 0 is in the first slice alone, 1 in the second alone, and 2 in both.
"""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import rel_entr

from mining.analysis.chance.clumping import Clumping
from mining.analysis.chance.intervals import differ_p, ratio_interval
from mining.analysis.chance.levels import p_cutoff
from mining.measures import Floats, confidence, divide

Counts = NDArray[np.int64]


def by_slice(by_group: NDArray[Any]) -> NDArray[Any]:
    """The figures of the first slice, of the second, and of their overlap."""
    return np.array([by_group[0] + by_group[2], by_group[1] + by_group[2], by_group[2]])


def tested_sides(groups: NDArray[np.int32]) -> NDArray[np.int32]:
    """For each basket, the side that it stands on in the test, or -1. Figures are compared as in `_test`."""
    alone = np.bincount(groups, minlength=2)[:2] > 0
    return np.where(groups == 2, -1 if alone.all() else alone.argmin(), groups).astype(np.int32)


def shifts(
    hits: Counts, trials: Counts, clumping: Clumping, level: float, trend: Floats | None = None
) -> pl.DataFrame:
    """Each pattern's share in both slices, with its test and its `surprise`.

    That is how far it moved beyond `trend`, or else beyond the patterns as a whole, as larger baskets do.
    `level` is the share of false changes that is put up with.
    """
    trials = np.broadcast_to(trials, hits.shape)
    counts, among = by_slice(hits), by_slice(trials)
    shares = confidence(a=among[:2], ab=counts[:2])
    change = divide(counts[0] * among[1], counts[1] * among[0])
    low, high = ratio_interval(counts, among, clumping.widening)
    p_values = _test(hits, trials, change, clumping)
    trend = divide(*np.nansum(shares, axis=1) + 1e-9) if trend is None else trend
    columns = {
        f"{side}_{name}": figures[at]
        for at, side in enumerate(["first", "second"])
        for name, figures in [("count", counts), ("baskets", among), ("share", shares)]
    }
    columns |= {"change": change, "change_low": low, "change_high": high, "p_value": p_values}
    columns["significant"] = p_values <= p_cutoff(p_values, len(change), level)
    columns["surprise"] = _surprise(counts[:2], among[:2], trend, change > 1)
    return pl.DataFrame(columns)


def _test(hits: Counts, trials: Counts, change: Floats, clumping: Clumping) -> Floats:
    """Test the baskets that tell the slices apart. A slice inside the other has only the overlap."""
    own = trials[:2] > 0
    first, second = np.where(own, hits[:2], hits[2])
    of_first, of_second = np.where(own, trials[:2], trials[2])
    agrees = np.sign(first * of_second - second * of_first) == np.sign(change - 1)
    return np.where(agrees, differ_p(first, of_first, second, of_second, clumping), 1.0)


def _surprise(counts: Counts, among: Counts, trend: Floats, rose: NDArray[np.bool_]) -> Floats:
    """The deviance from the trend, negative for a pattern that lags behind it."""
    weights = np.array([among[0] * trend, among[1]])
    expected = np.nan_to_num(divide(weights, weights.sum(axis=0))) * counts.sum(axis=0)
    deviance = rel_entr(counts, expected).sum(axis=0)
    return np.where((counts[0] > expected[0]) == rose, deviance, -deviance)
