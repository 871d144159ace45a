"""One part's sales in the period over what the controls lead one to expect, and how sure that ratio is."""

from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from mining.analysis.chance import levels
from mining.analysis.chance.wandering import History, reach
from mining.analysis.effects.controls import Arm, Mask, Trial
from mining.core.sparse import Ints
from mining.measures import Floats

# How much a rate wanders is learnt from at most so many ordinary weeks, the nearest ones.
_MOST_WEEKS = 104
# A period of so many weeks tells of that too.
_LONG_PERIOD = 6
# Weeks out of stock show how far a rate may fall by chance, but not how far it may rise. So for the lower
# limit, this share of the usual rate is added to each week's.
_FLOOR = 0.5


class Contrast(NamedTuple):
    """The limits are those of `change`, at 95%. Whatever the controls hold too little to give is NaN."""

    observed: float
    expected: float
    # Half a purchase, which is added to both sides so that a period with no sale has limits too.
    spare: float = 0.0
    # How far the log of the true change may lie on either side.
    below: float = np.nan
    above: float = np.nan

    @property
    def change(self) -> float:
        return self.observed / self.expected if self.expected else np.nan

    @property
    def limits(self) -> tuple[float, float]:
        if np.isnan(self.below):
            return np.nan, np.nan
        centre = (self.observed + self.spare) / (self.expected + self.spare)
        return min(centre * np.exp(-self.below), self.change), max(centre * np.exp(self.above), self.change)

    @property
    def extra(self) -> list[float]:
        """What was sold beyond expectation, and its limits. A gain is part of what was sold."""
        ratios = np.array([self.change, *self.limits])
        return list(self.observed * (1 - 1 / ratios) if self.change > 1 else self.expected * (ratios - 1))


def contrast(trial: Trial, values: Floats, customers: Ints | None) -> Contrast:
    """The interval is left unknown where the controls hold too little to judge by."""
    treated, *others = arms = [_Series(arm, values) for arm in trial.arms]
    others = [series for series in others if series.expected > 0]
    found = Contrast(treated.observed, treated.expected * float(np.prod([one.ratio for one in others])))
    arms, (ordinary, weeks) = [treated, *others], _nearest(trial, trial.calendar.ordinary)
    if weeks < levels.LEAST_WEEKS or treated.control_purchases < levels.LEAST_COMPARED:
        return found
    # A long period has seasons of its own, which the weeks before it may not show.
    period, weeks = _nearest(trial, trial.calendar.period)
    runs = [ordinary, period] if weeks >= _LONG_PERIOD else [ordinary]
    noise = sum(series.noise for series in arms)
    if customers is not None:
        pulls = (np.bincount(customers[one.arm.baskets], one.pulls, customers.max() + 1) for one in arms)
        noise = max(noise, float(np.sum(reduce(np.subtract, pulls) ** 2)))
    below, above = (
        reach([_history(arms, days, floor) for days in runs], *_week_weights(trial.treated), noise)
        for floor in (_FLOOR, 0)
    )
    return found._replace(spare=treated.clump / 2, below=below, above=max(above, below))


class _Series:
    """What the baskets of one arm bought."""

    def __init__(self, arm: Arm, values: Floats) -> None:
        self.arm, self.values, self.daily = arm, values[arm.baskets], arm.daily(values)
        self.observed = float(self.daily[arm.calendar.period].sum())
        self.expected = float(arm.weights @ self.daily)

    @property
    def ratio(self) -> float:
        """The period over its control days. It is never 0, as the other arm is divided by it."""
        return (self.observed + self.clump / 2) / (self.expected + self.clump / 2) if self.expected else 1.0

    @property
    def control_purchases(self) -> int:
        return int(np.count_nonzero(self.values[self.arm.weights[self.arm.day] > 0]))

    @cached_property
    def clump(self) -> float:
        """The variance of a sum over its mean: in what lumps sales come, by basket or, if more, by day."""
        arm, ordinary = self.arm, self.arm.ordinary
        by_basket = self.values[ordinary[arm.day]]
        daily, traffic = self.daily[ordinary], arm.traffic[ordinary]
        fitted, freedom = traffic.astype(np.float64), len(daily) + 1
        for groups in arm.calendar.weekdays, arm.calendar.weeks:
            distinct, places = np.unique(groups[ordinary], return_inverse=True)
            fitted *= (np.bincount(places, daily) / np.maximum(np.bincount(places, fitted), 1e-300))[places]
            freedom -= len(distinct)
        by_day = np.sum((daily - fitted) ** 2) / freedom / daily.mean() if freedom > 0 else 0
        return max(by_basket.var() / by_basket.mean(), by_day, 1e-9)

    @property
    def noise(self) -> float:
        """The variance of the log of `observed / expected`, if days and baskets were all that varied."""
        of_controls = float(self.arm.weights**2 @ self.daily) / self.expected**2
        return self.clump * (1 / (self.observed + self.clump / 2) + of_controls)

    @property
    def pulls(self) -> Floats:
        """How far each basket moves that log. Summed by customer and squared, they give its variance."""
        arm, pulls = self.arm, np.zeros(len(self.values))
        for weights, total, sign in (arm.calendar.period, self.observed, 1), (arm.weights, self.expected, -1):
            if total:
                pulls += sign * weights[arm.day] * (self.values / total - 1 / (weights @ arm.traffic))
        return pulls

    def weekly(self, days: Mask, floor: float) -> tuple[Floats, Floats]:
        """The log rate of these days in each of their weeks, and its variance from counting.

        A `floor` is a share of the rate around the period, which is added to each week's.
        """
        arm = self.arm
        places = np.unique(arm.calendar.weeks[days], return_inverse=True)[1]
        lumps, traffic = (np.bincount(places, one[days]) for one in (self.daily / self.clump, arm.traffic))
        # Half a purchase is shared out by traffic, or a week with few baskets would seem to sell well.
        spare = 0.5 * traffic / traffic.mean()
        level = self.observed if arm.calendar.period[days].all() else self.expected
        rates = (lumps + spare) / traffic + floor * level / self.clump / (arm.weights @ arm.traffic)
        usual = traffic * lumps.sum() / traffic.sum()
        return (1 + floor) * np.log(rates), 1 / (usual + np.minimum(spare, 0.5))


def _history(arms: list[_Series], days: Mask, floor: float) -> History:
    """The first arm's weeks, over those of any second."""
    logs, noises = zip(*(series.weekly(days, floor) for series in arms), strict=True)
    weeks = np.unique(arms[0].arm.calendar.weeks[days])
    return History(weeks, reduce(np.subtract, logs), reduce(np.add, noises))


def _nearest(trial: Trial, days: Mask) -> tuple[Mask, int]:
    """Those of some days on which every arm had trade, in the nearest weeks, and how many weeks."""
    days, weeks = days & np.all([arm.traffic > 0 for arm in trial.arms], axis=0), trial.calendar.weeks
    kept = sorted(set(weeks[days]), key=lambda week: (abs(week), week))[:_MOST_WEEKS]
    return days & np.isin(weeks, kept), len(kept)


def _week_weights(arm: Arm) -> tuple[Ints, Floats]:
    """Each week's share of the period, less its share of the control."""
    shares = (arm.calendar.period - arm.weights) * arm.traffic / (arm.weights @ arm.traffic)
    weeks, places = np.unique(arm.calendar.weeks[shares != 0], return_inverse=True)
    return weeks, np.bincount(places, shares[shares != 0]).astype(np.float64)
