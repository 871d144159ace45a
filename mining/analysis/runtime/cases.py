"""What runtime curves are measured along: falling support, rising density or longer baskets."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from mining.analysis.synthetic import generate_baskets
from mining.baskets import Baskets
from mining.core.job import Job
from mining.errors import InputError, TooManyPatterns
from mining.itemsets import mine_itemsets
from mining.text.words import counted, percent
from mining.thresholds import Thresholds

MOST_ITEMSETS = 300_000
_POINTS = 8
_DENSITY_LENGTH, _DENSITY_ITEMS = 10, (1000, 500, 250, 125, 80, 50, 33, 20)
_LENGTH_ITEMS, _LENGTHS = 250, (3, 5, 8, 12, 17, 24, 32, 44)


class Case(NamedTuple):
    """One point on the axis: `name` words its `x`, and `detail` tells what that comes to."""

    x: float
    name: str
    detail: str
    baskets: Callable[[], Baskets]
    thresholds: Thresholds


class Series(NamedTuple):
    """Ever harder cases. `column` names their `x` in a table, and `title` on a chart."""

    cases: list[Case]
    column: str
    title: str
    description: str


def support_steps(baskets: Baskets, limits: Thresholds, job: Job | None = None) -> list[int]:
    """Falling least counts, from one that a few items reach to one that gives up to `MOST_ITEMSETS`.

    They serve every kind, because most algorithms list the frequent itemsets on their way to the others.
    """
    job = job or Job()
    high = int(np.sort(baskets.counts)[-5:].min(initial=len(baskets)))
    low = 2 if high > 2 else 1
    try:
        bounded = replace(job, budget=min(MOST_ITEMSETS, job.budget))
        mine_itemsets(baskets, _at(limits, low), job=bounded)
    except TooManyPatterns as error:
        low = error.min_count
    return sorted({round(count) for count in np.geomspace(max(high, low), low, _POINTS)}, reverse=True)


def by_support(baskets: Baskets, steps: Sequence[int], limits: Thresholds) -> Series:
    if not len(baskets):
        raise InputError("There are no baskets to time the algorithms on.")

    def case(count: int) -> Case:
        share = count / len(baskets)
        return Case(share, percent(share), counted(count, "basket"), lambda: baskets, _at(limits, count))

    description = "On your data. The lower the support, the rarer the combinations that count."
    return Series([case(count) for count in steps], "support", "Minimum support", description)


def by_density(count: int, thresholds: Thresholds) -> Series:
    def case(items: int) -> Case:
        share, baskets = _DENSITY_LENGTH / items, _generated(count, items, _DENSITY_LENGTH)
        return Case(share, percent(share), counted(items, "item"), baskets, thresholds)

    description = f"{_setting(count, thresholds)} They hold {_DENSITY_LENGTH} items, from a narrowing range."
    title = "Density: mean basket length over the number of items"
    return Series([case(items) for items in _DENSITY_ITEMS], "density", title, description)


def by_length(count: int, thresholds: Thresholds) -> Series:
    cases = [
        Case(length, counted(length, "item"), "", _generated(count, _LENGTH_ITEMS, length), thresholds)
        for length in _LENGTHS
    ]
    description = f"{_setting(count, thresholds)} They hold ever more of the same {_LENGTH_ITEMS} items."
    return Series(cases, "basket_length", "Mean basket length", description)


def _at(limits: Thresholds, count: int) -> Thresholds:
    return replace(limits, min_support=None, min_count=count)


def _generated(count: int, items: int, mean_length: float) -> Callable[[], Baskets]:
    return cache(partial(generate_baskets, count, items, mean_length))


def _setting(count: int, thresholds: Thresholds) -> str:
    least = thresholds.least_count(count)
    support = f"{percent(least / count)} ({counted(least, 'basket')})"
    return f"On {count:,} generated baskets, at a support of {support}."
