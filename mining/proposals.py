"""Thresholds chosen from the data: where to start, and where to go from an empty result."""

from contextlib import suppress
from decimal import ROUND_FLOOR, Context, Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mining.baskets import Baskets, expect_baskets
from mining.core.job import Job
from mining.errors import TooManyPatterns
from mining.rules import Rules, mine_rules
from mining.thresholds import Thresholds, chosen_thresholds

_FEW, _PLENTY, _SOME = 300, 2_000, 10  # Rules.
_SURVEYED = 30_000  # Rules or itemsets.
_CONFIDENCES = (0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01)


def starting_thresholds(baskets: Baskets, job: Job | None = None) -> Thresholds:
    """Thresholds that give some hundreds to 2,000 rules, or as near to that as the data allows.

    >>> baskets = Baskets.from_lists([["milk", "eggs"], ["milk", "eggs"], ["milk"], ["beer"]])
    >>> mine_rules(baskets, starting_thresholds(baskets))
    <Rules: 2 rows>
    """
    expect_baskets(baskets)
    # Rules that rest on a handful of baskets are a last resort.
    for floor in (least_trusted(len(baskets)), 1):
        if len(rules := _survey(baskets, Thresholds(min_count=floor), job)) >= _SOME:
            break
    if not len(rules):
        return Thresholds()
    enough = _kth_highest(rules.measure("confidence"), min(_FEW, len(rules) // 2 + 1))
    rules = rules.filter(min_confidence=next((level for level in _CONFIDENCES if level <= enough), 0))
    rules = thinned_to(rules, _PLENTY)
    for length in (4, 3, 2):  # No count can thin out rules that all have the same one.
        if len(rules) > _PLENTY and length < rules.lengths.max() and (rules.lengths <= length).any():
            rules = rules.filter(max_length=length)
    return rules.thresholds


def least_trusted(n: int) -> int:
    """The count below which a rule among `n` baskets is a last resort."""
    return int(np.clip(n // 200, 2, 10))


def rules_that_fit(baskets: Baskets, wanted: Thresholds, budget: int, job: Job | None) -> tuple[Rules, bool]:
    """The rules, at a higher count if they would pass the budget, and whether that is all of them."""
    try:
        return mine_rules(baskets, wanted, job=job, budget=budget), True
    except TooManyPatterns as error:
        return mine_rules(baskets, wanted, job=job, budget=budget, min_count=error.min_count), False


def thinned_to(rules: Rules, most: int) -> Rules:
    """The rules at the lowest support that leaves at most so many, unless that leaves next to none."""
    counts = rules.counts.both
    count = int(_kth_highest(counts, most))
    if (counts >= count).sum() > most and (counts > count).sum() >= _SOME:
        count += 1
    return rules.filter(min_support=share_for(count, rules.n))


def reached_by(rules: Rules) -> Thresholds:
    """The tightest support, confidence and lift, in round figures, that all of these rules pass."""
    if not len(rules):
        return rules.thresholds
    least = {
        f"min_{name}": max(_rounded_down(float(rules.measure(name).min()), 2), was)
        for name, was in (
            ("confidence", rules.thresholds.min_confidence),
            ("lift", rules.thresholds.min_lift),
        )
    }
    return rules.thresholds.changed(min_support=share_for(int(rules.counts.both.min()), rules.n), **least)


def loosened(baskets: Baskets, thresholds: Thresholds, job: Job | None = None) -> Thresholds | None:
    """Thresholds that give a few rules, changing as little as it can of count, confidence and lift.

    Where long rules are too many to search and short ones pass as they are, it limits the length instead.
    None if even the loosest give no rule, which is then down to the data, the lengths or the items.

    >>> baskets = Baskets.from_lists([["milk", "eggs"], ["milk", "eggs"], ["milk"], ["beer"]])
    >>> loosened(baskets, Thresholds(min_count=3)).min_support
    0.5
    """
    thresholds = chosen_thresholds(thresholds, {})
    rules = _survey(baskets, thresholds.changed(min_count=1), job)
    if not rules.thresholds.covers(thresholds, rules.n):
        budget = min(20 * _SURVEYED, (job or Job()).budget)
        for cap in _caps(thresholds):
            with suppress(TooManyPatterns):
                if len(mine_rules(baskets, thresholds, max_length=cap, job=job, budget=budget)):
                    return thresholds.changed(max_length=cap)
    if not len(rules):
        return None
    scores = {"min_lift": rules.measure("lift"), "min_confidence": rules.measure("confidence")}
    scores["min_count"] = rules.counts.both
    bounds = {"min_lift": thresholds.min_lift, "min_confidence": thresholds.min_confidence}
    bounds["min_count"] = max(thresholds.least_count(rules.n), rules.thresholds.least_count(rules.n))
    passing = np.ones(len(rules), np.bool_)
    for name in ("min_count", "min_confidence", "min_lift"):
        if not (scores[name][passing] >= bounds[name]).any():
            reached = _kth_highest(scores[name][passing], min(_SOME, passing.sum() // 2 + 1))
            bounds[name] = int(reached) if name == "min_count" else _rounded_down(reached, 2)
        passing &= scores[name] >= bounds[name]
    count = int(bounds.pop("min_count"))
    if count != thresholds.least_count(rules.n):
        bounds["min_support"] = share_for(count, rules.n)
    return thresholds.changed(max_length=rules.thresholds.max_length, **bounds)


def _survey(baskets: Baskets, thresholds: Thresholds, job: Job | None) -> Rules:
    """The rules of any confidence and lift, down to a count that keeps them few enough to look through.

    Where many items always go together, no count does that, and only short rules are taken.
    """
    thresholds = thresholds.changed(min_confidence=0, min_lift=0)
    for cap in (thresholds.max_length, *_caps(thresholds)):
        budget = _SURVEYED * (20 if cap == 2 else 1)
        rules, complete = rules_that_fit(baskets, thresholds.changed(max_length=cap), budget, job)
        if complete or len(rules) >= _FEW:
            break
    return rules


def _caps(thresholds: Thresholds) -> list[int]:
    return [cap for cap in (3, 2) if thresholds.min_length <= cap < (thresholds.max_length or np.inf)]


def _kth_highest(values: NDArray[Any], k: int) -> float:
    return float(np.sort(values)[-min(k, len(values))])


def share_for(count: int, n: int) -> float:
    """The support with the fewest digits that stands for this count."""
    if count > n:
        return count / max(n, 1)
    shares = (_rounded_down(count / n, digits) for digits in range(1, 18))
    return next(share for share in shares if Thresholds(min_support=share).least_count(n) == count)


def _rounded_down(value: float, digits: int) -> float:
    return float(Context(digits, ROUND_FLOOR).plus(Decimal(repr(value))))
