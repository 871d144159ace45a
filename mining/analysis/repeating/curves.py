"""The share who have come back after so many days, when the end of the data cuts some waits short.

This is the estimate of Kaplan and Meier (1958). On each day, those who come back are set against all who are
still waiting and still in sight, so that someone who first bought last week does not count as lost.
"""

from dataclasses import dataclass
from numbers import Integral
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.analysis.chance.intervals import share_interval
from mining.analysis.overview.days import NO_DAY, Numbers
from mining.core.sparse import Ints
from mining.errors import InputError
from mining.measures import Floats

_MONTH, _YEAR = 30, 365
_ROUNDING = 1e-9


class Waits(NamedTuple):
    """For each wait: the `days` that it lasted, whether it `ended` in a return, and the days `in_sight`."""

    days: Numbers
    ended: NDArray[np.bool_]
    in_sight: Numbers
    within: int

    @classmethod
    def of(cls, first: Numbers, second: Numbers, last: int, within: int | None) -> Self:
        """From a first day to a second, if there is one. No wait is followed for more than `within` days."""
        in_sight = last - first
        within = _usual_limit(in_sight) if within is None else _checked(within)
        np.minimum(in_sight, min(within, np.iinfo(np.int32).max), out=in_sight)
        ended = (second != NO_DAY) & (second <= first + in_sight)
        return cls(np.where(ended, second - first, in_sight), ended, in_sight, within)

    def take(self, places: NDArray[np.integer | np.bool_]) -> Self:
        return type(self)(self.days[places], self.ended[places], self.in_sight[places], self.within)

    @property
    def whole(self) -> NDArray[np.bool_]:
        """Which waits began early enough to be followed for all of `within`."""
        return self.in_sight == self.within


@dataclass(frozen=True, eq=False)
class Curves:
    """`steps` has a row for each `group` and `day` with returns, with the share `back` by then."""

    steps: pl.DataFrame
    sizes: Ints
    followed: Ints

    @classmethod
    def of(cls, waits: Waits, groups: Ints | None = None, n_groups: int = 1) -> Self:
        """A curve for each group of waits, or else one for all."""
        groups = np.zeros(len(waits.days), np.int32) if groups is None else groups
        sizes = np.bincount(groups, minlength=n_groups)
        # Sorted, each group's waits stand by length, and a day's returns before those who go out of sight.
        keys = groups.astype(np.int64) << 32
        keys |= waits.days << 1 | ~waits.ended
        keys.sort()
        ended = np.flatnonzero(keys & 1 == 0)
        keys = keys[ended]
        firsts = np.flatnonzero(np.diff(keys, prepend=-1))
        group, day = keys[firsts] >> 32, (keys[firsts] & 0xFFFFFFFF) >> 1
        returns, waiting = np.diff(firsts, append=len(keys)), sizes.cumsum()[group] - ended[firsts]
        left = waiting - returns
        steps = pl.DataFrame(
            {
                "group": group,
                "day": day,
                "returns": returns,
                "back": left / waiting,
                "noise": returns / (waiting * np.maximum(left, 1)),
            }
        ).set_sorted("group")
        steps = steps.with_columns(back=1 - pl.col("back").cum_prod().over("group"))
        return cls(steps, sizes, np.bincount(groups[waits.whole], minlength=n_groups))

    def summary(self) -> pl.DataFrame:
        """A row per group, with its `returns` so far and the `followed` waits that were in sight throughout.

        `repeat_rate` has 95% limits, and `median_days` is when half of those who come back have done so.
        """
        back = pl.col("back")
        reached = self.steps.group_by("group").agg(
            pl.col("returns", "noise").sum(),
            repeat_rate=back.last(),
            median_days=pl.col("day").filter(back >= back.last() / 2 - _ROUNDING).first(),
        )
        groups = pl.DataFrame({"group": np.arange(len(self.sizes)), "followed": self.followed})
        table = groups.join(reached, on="group", how="left", maintain_order="left")
        table = table.with_columns(pl.col("returns", "noise", "repeat_rate").fill_null(0))
        rate, noise = table["repeat_rate"].to_numpy(), table["noise"].to_numpy()
        # Greenwood's variance, as the number of whole waits that would give it. At 0 and 1 it says nothing.
        with np.errstate(all="ignore"):
            trials = np.where((rate > 0) & (rate < 1), rate / ((1 - rate) * noise), self.followed)
            low, high = share_interval(rate * trials, trials)
        rates = {"repeat_rate": np.where(self.sizes > 0, rate, np.nan)}
        rates |= {"repeat_rate_low": low, "repeat_rate_high": high}
        return table.select("returns", *pl.DataFrame(rates).fill_nan(None), "median_days", "followed")

    def back_by(self, groups: Ints, days: Ints) -> Floats:
        """The share of each of these groups that is back after each of these days."""
        group, day, back = (self.steps[name].to_numpy() for name in ("group", "day", "back"))
        reached = np.searchsorted(group << 32 | day, groups.astype(np.int64) << 32 | days, side="right")
        return np.where(np.append(-1, group)[reached] == groups, np.append(0.0, back)[reached], 0.0)


def _usual_limit(in_sight: Numbers) -> int:
    """As long as half of the waits can be followed: up to a year, and in whole months once there are two."""
    days = int(np.quantile(in_sight, 0.5, method="higher")) if len(in_sight) else 0
    if days >= _YEAR:
        return _YEAR
    return days - days % _MONTH if days >= 2 * _MONTH else days or int(in_sight.max(initial=1))


def _checked(within: object) -> int:
    if not isinstance(within, Integral) or isinstance(within, bool) or within < 1:
        raise InputError(f"within cannot be {within!r:.40}. Write whole days, as in within=90.", "within")
    return int(within)
