"""What a period is compared with: the nearest ordinary weeks, and the same days in the other stores."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.analysis.chance import levels
from mining.analysis.effects.promotions import Promotions
from mining.baskets import Baskets
from mining.core.sparse import Ints
from mining.errors import InputError
from mining.measures import Floats
from mining.slices import Slice, texts

Mask = NDArray[np.bool_]

# A day is compared with the same weekday in so many ordinary weeks before it, and as many after.
CONTROL_WEEKS = 8


@dataclass(frozen=True, eq=False)
class Calendar:
    """The `days` with trade, in order. Each is in the `period`, or `ordinary`, or of no use."""

    days: NDArray[np.datetime64]
    period: Mask
    ordinary: Mask
    # The days that would be ordinary but for another promotion.
    promoted: Mask

    @cached_property
    def weeks(self) -> Ints:
        """Each day's week, counted from the first day of the period."""
        return self._since_start // 7

    @cached_property
    def weekdays(self) -> Ints:
        return self._since_start % 7

    @property
    def ends(self) -> tuple[date, date]:
        """The period's first and last day with trade."""
        first, last = self.days[self.period][[0, -1]].tolist()
        return first, last

    @property
    def _since_start(self) -> Ints:
        return (self.days - self.days[self.period][0]).astype(np.int64)


@dataclass(frozen=True, eq=False)
class Arm:
    """The `baskets` of some stores, by number, and each one's `day` as a place in the calendar."""

    calendar: Calendar
    baskets: Ints
    day: Ints

    def daily(self, values: Floats) -> Floats:
        """A figure of every basket in the data, summed by day over those of this arm."""
        return np.bincount(self.day, values[self.baskets], len(self.calendar.days)).astype(np.float64)

    @cached_property
    def traffic(self) -> Ints:
        """The baskets of each day."""
        return np.bincount(self.day, minlength=len(self.calendar.days))

    @cached_property
    def ordinary(self) -> Mask:
        return self.calendar.ordinary & (self.traffic > 0)

    @cached_property
    def weights(self) -> Floats:
        """By day: `weights @ daily` is what the period's baskets would buy at the control days' rate."""
        calendar, weights = self.calendar, np.zeros(len(self.traffic))
        for day in np.flatnonzero(calendar.period & (self.traffic > 0)):
            alike, most = self.ordinary & (calendar.weekdays == calendar.weekdays[day]), CONTROL_WEEKS
            if not alike.any():
                alike, most = self.ordinary, 7 * CONTROL_WEEKS
            controls = np.flatnonzero(alike)
            place = np.searchsorted(controls, day)
            nearest = controls[max(place - most, 0) : place + most]
            weights[nearest] += self.traffic[day] / max(self.traffic[nearest].sum(), 1)
        return weights


@dataclass(frozen=True, eq=False)
class Trial:
    """The stores in which something was done, and any `others` that show what would have happened anyway."""

    treated: Arm
    others: Arm | None = None
    other_stores: int = 0

    @classmethod
    def of(cls, baskets: Baskets, slice: Slice, held: Mask, promotions: Promotions | None) -> Self:
        """`held` marks the baskets with one of the items, whose `promotions` are no ordinary times."""
        if not slice.select(baskets).any():
            raise InputError(slice.why_empty(baskets), "during")
        dates = baskets.info["time"].dt.date()
        kept = undated(replace(slice, stores=())).select(baskets) & dates.is_not_null().to_numpy()
        days = dates.filter(kept).unique().sort()
        day = np.searchsorted(days.to_physical().to_numpy(), dates.to_physical().fill_null(0).to_numpy())
        period = dates_of(slice).mask(days.cast(pl.Datetime).to_frame("time"))
        treated = kept & Slice(stores=slice.stores).select(baskets)

        stores = texts(baskets.info, "store") if baskets.has("store") else None
        others = kept & ~treated & (stores.is_not_null().to_numpy() if stores is not None else False)
        if promotions and stores is not None and others.any():
            others &= ~stores.is_in(promotions.stores_during(days, period)).fill_null(False).to_numpy()
        # Stores that hardly sell the items, or were closed in the period, would add nothing but noise.
        usual = _on_sale(day[treated & held], period) & ~period
        control, within = usual[day[others]], period[day[others]]
        due = held[others][control].sum() * within.sum() / max(control.sum(), 1)
        arms = [treated, others] if due >= levels.LEAST_COUNT else [treated]

        promoted = np.zeros(len(days), np.bool_)
        if promotions:
            for arm in arms:
                promoted |= promotions.disturbed(days, None if stores is None else stores.filter(arm))
        calendar = Calendar(days.to_numpy(), period, usual & ~promoted, usual & promoted)
        first, *rest = (Arm(calendar, np.flatnonzero(arm), day[arm]) for arm in arms)
        if not rest or stores is None or not rest[0].weights.any():
            return cls(first)
        return cls(first, rest[0], stores.filter(others).n_unique())

    @property
    def calendar(self) -> Calendar:
        return self.treated.calendar

    @property
    def arms(self) -> list[Arm]:
        return [self.treated, self.others] if self.others else [self.treated]


def dates_of(slice: Slice) -> Slice:
    """The conditions that make a period."""
    return Slice(start=slice.start, end=slice.end, windows=slice.windows, months=slice.months)


def undated(slice: Slice) -> Slice:
    """All the other conditions."""
    return replace(slice, start=None, end=None, windows=(), months=())


def _on_sale(sold: Ints, period: Mask) -> Mask:
    """The days between the first sale and the last, as those before a launch say nothing of the usual rate.

    A slow seller is not gone because it went unsold for a while, so three of its usual gaps are added.
    """
    days, everyday = np.arange(len(period)), np.ones(len(period), np.bool_)
    if len(sold) < levels.LEAST_COMPARED:
        return everyday
    gap = 3 * (np.ptp(sold) + 1) // len(sold)
    on_sale = (days >= sold.min() - gap) & (days <= sold.max() + gap)
    # If the period itself lies outside those days, then selling nothing was usual around it.
    return on_sale if on_sale[period].all() else everyday
