"""One part's sales in the period over what the controls lead one to expect, and how sure that ratio is."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from mining.analysis.chance import levels
from mining.analysis.chance.wandering import History, reach
from mining.analysis.effects.controls import Arm, Trial
from mining.core.sparse import Ints
from mining.measures import Floats

# How much a rate wanders is learnt from at most so many ordinary weeks, the nearest ones.
_MOST_WEEKS = 104
# This share of the usual rate is added to each week's, or a week out of stock would outweigh all the others.
_FLOOR = 0.5


class Contrast(NamedTuple):
    """The limits are those of `change`, at 95%. Whatever the controls hold too little to give is NaN."""

    observed: float
    expected: float
    # Half a purchase, which is added to both sides so that a period with no sale has limits too.
    spare: float = 0.0
    reach: float = np.nan

    @property
    def change(self) -> float:
        return self.observed / self.expected if self.expected else np.nan

    @property
    def limits(self) -> tuple[float, float]:
        if np.isnan(self.reach):
            return np.nan, np.nan
        centre = (self.observed + self.spare) / (self.expected + self.spare)
        return min(centre * np.exp(-self.reach), self.change), max(centre * np.exp(self.reach), self.change)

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
    weeks, arms = _ordinary_weeks(trial), [treated, *others]
    if len(weeks) < levels.LEAST_WEEKS or treated.control_purchases < levels.LEAST_COMPARED:
        return found
    signs = np.array([1, -1][: len(arms)])
    logs, noises = np.array([series.weekly(weeks) for series in arms]).transpose(1, 0, 2)
    noise = sum(series.noise for series in arms)
    if customers is not None:
        pulls = (np.bincount(customers[one.arm.baskets], one.pulls, customers.max() + 1) for one in arms)
        noise = max(noise, float(np.sum((signs @ np.array(list(pulls))) ** 2)))
    distance = reach(History(weeks, signs @ logs, noises.sum(axis=0)), *_week_weights(trial.treated), noise)
    return found._replace(spare=treated.clump / 2, reach=distance)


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

    def weekly(self, weeks: Ints) -> tuple[Floats, Floats]:
        """The log rate of the ordinary days in each of these weeks, and its variance from counting."""
        arm = self.arm
        used = arm.ordinary & np.isin(arm.calendar.weeks, weeks)
        places = np.searchsorted(weeks, arm.calendar.weeks[used])
        lumps, traffic = (
            np.bincount(places, figure[used]) for figure in (self.daily / self.clump, arm.traffic)
        )
        usual = traffic * lumps.sum() / traffic.sum()
        # The half purchase is shared out by traffic, or a week with few baskets would seem to sell well.
        rates = (lumps + 0.5 * traffic / traffic.mean()) / traffic
        floor = _FLOOR * self.expected / self.clump / (arm.weights @ arm.traffic)
        return (1 + _FLOOR) * np.log(rates + floor), 1 / (
            usual + 0.5 * np.minimum(traffic / traffic.mean(), 1)
        )


def _ordinary_weeks(trial: Trial) -> Ints:
    """The weeks in which every arm had ordinary trade."""
    calendar = trial.calendar
    weeks = np.unique(calendar.weeks[np.all([arm.ordinary for arm in trial.arms], axis=0)])
    return np.sort(weeks[np.argsort(np.abs(weeks), kind="stable")[:_MOST_WEEKS]])


def _week_weights(arm: Arm) -> tuple[Ints, Floats]:
    """Each week's share of the period, less its share of the control."""
    shares = (arm.calendar.period - arm.weights) * arm.traffic / (arm.weights @ arm.traffic)
    weeks, places = np.unique(arm.calendar.weeks[shares != 0], return_inverse=True)
    return weeks, np.bincount(places, shares[shares != 0]).astype(np.float64)
