"""How much more a share varies than if baskets were independent, since they come in clumps.

The answer is Kish's design effect: counts divided by it behave like those of independent baskets (Rao and
Scott 1992). It is worked out for customers and for days, and the one that leaves more doubt decides.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import stdtr, stdtrit

from mining.analysis.chance.levels import FALSE_SHARE, SPARE_FREEDOM, Z
from mining.analysis.chance.moments import Moments
from mining.measures import Floats


class Clumping(NamedTuple):
    """`effect` is at least 1, and was estimated from so many `units`. The first axis is the kind of unit."""

    effect: Floats
    units: Floats

    @classmethod
    def none(cls, *shape: int) -> Self:
        """That of independent baskets."""
        return cls(np.ones((1, *shape)), np.full((1, *shape), np.inf))

    @classmethod
    def of_change(cls, ways: Sequence[Moments], patterns: int) -> Self:
        """As [pattern]: for the share in the first of two groups against that in the second."""
        return cls._of_first(ways, patterns, _Sides.change_effect)

    @classmethod
    def of_excess(cls, ways: Sequence[Moments], patterns: int) -> Self:
        """`of_change`, where only a rise counts. Any clumps that explain a rise are there to be seen."""
        return cls._of_first(ways, patterns, lambda sides: np.maximum(sides.seen_effect(), 1))

    @classmethod
    def _of_first(cls, ways: Sequence[Moments], patterns: int, effect: Callable[["_Sides"], Floats]) -> Self:
        if not ways:
            return cls.none(patterns)
        effects = [effect(_Sides(way))[:, 0] for way in ways]
        return cls(np.array(effects), np.array([way.units[:, 0] for way in ways]))

    @classmethod
    def of_groups(cls, ways: Sequence[Moments]) -> tuple[Self, Self]:
        """As [pattern, group]: for each group's own share, and for that against the share in all others."""
        sides, units = list(map(_Sides, ways)), np.array([way.units for way in ways])
        own, change = [one.share_effect() for one in sides], [one.change_effect() for one in sides]
        return cls(np.array(own), units), cls(np.array(change), units)

    def of(self, pattern: Any) -> Self:
        return type(self)(self.effect[:, pattern], self.units[:, pattern])

    def p_value(self, deviance: Floats) -> Floats:
        """The two-sided p-value of a chi-square statistic that took baskets as independent."""
        return 2 * stdtr(self.units + SPARE_FREEDOM, -np.sqrt(deviance / self.effect)).max(axis=0)

    @property
    def widening(self) -> Floats:
        """What to divide counts by, for a 95% interval that takes baskets as independent to be right."""
        distinct, places = np.unique(self.units, return_inverse=True)
        reach = stdtrit(distinct + SPARE_FREEDOM, 1 - FALSE_SHARE / 2) / Z
        return (self.effect * reach[places] ** 2).max(axis=0)


class _Sides:
    """A group and the rest. Figures with a first axis of two have the group first."""

    def __init__(self, moments: Moments) -> None:
        self.moments, ones = moments, np.ones((moments.hits.shape[1], 1))
        self.hits = np.array([moments.hits, moments.hits @ ones - moments.hits])
        self.trials = np.maximum([moments.trials, moments.trials @ ones - moments.trials], 1)
        self.shares = self.hits / self.trials
        self.variances = self.shares * (1 - self.shares)
        # The trials of the unit that a trial lies in, on average.
        self.clumps = np.array([moments.squares(trials=1), moments.squares(rest_trials=1)]) / self.trials
        # Units stray less from their own mean than from the true one, and a single unit not at all.
        self.free = np.round(1 - self.clumps / self.trials, 9)
        self.strays = np.array(
            [moments.squares(1, -self.shares[0]), moments.squares(0, 0, 1, -self.shares[1])]
        )

    @cached_property
    def likeness(self) -> Floats:
        """The correlation between two baskets of one unit, from both sides together."""
        independent = self.variances * self.trials * self.free
        excess, most = (self.strays - independent).sum(axis=0), (independent * (self.clumps - 1)).sum(axis=0)
        return np.clip(_ratio(excess, most), 0, 1)

    def share_effect(self) -> Floats:
        seen = _ratio(self.strays[0], (self.variances * self.trials * self.free)[0])
        return np.maximum(seen, 1 + self.likeness * np.maximum(self.clumps[0] - 1, 0))

    def change_effect(self) -> Floats:
        """The larger of two estimates, as each misses something.

        What is seen of the difference cannot show clumps that a small side happened not to get. What the
        `likeness` of baskets predicts cannot show one customer's spree. A unit on both sides cancels in both.
        """
        one, other = 1 / self.trials
        clump = self.moments.squares(trials=one, rest_trials=-other) / (one + other)
        return np.maximum(self.seen_effect(), 1 + self.likeness * np.maximum(clump - 1, 0))

    def seen_effect(self) -> Floats:
        """The sandwich variance of the difference in shares, over that of independent baskets."""
        (one, other), (share, rest_share) = 1 / self.trials, self.shares
        spread = self.moments.squares(one, -share * one, -other, rest_share * other)
        pooled = self.hits.sum(axis=0) / self.trials.sum(axis=0)
        as_seen = (self.variances * self.free / self.trials).sum(axis=0)
        if_alike = pooled * (1 - pooled) * (self.free / self.trials).sum(axis=0)
        return _ratio(spread, np.maximum(as_seen, if_alike))


def _ratio(above: Floats, below: Floats) -> Floats:
    """0 where there is nothing to judge by."""
    return np.divide(above, below, out=np.zeros(above.shape), where=below > 0)
