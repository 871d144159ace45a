"""Mining association rules."""

from contextlib import suppress
from dataclasses import replace
from typing import Unpack

import numpy as np

from mining.algorithms.kernels.output import Overflow
from mining.baskets import Baskets
from mining.core.docstrings import lists_parameters
from mining.core.job import Job, job_or_new
from mining.itemsets import Request
from mining.search.budget import too_many
from mining.search.constraints import NO_MAX_LENGTH, Values
from mining.search.results import USUAL_MEASURES, Rules, split_into_rules
from mining.thresholds import ThresholdKeywords, Thresholds, chosen_thresholds

__all__ = ["USUAL_MEASURES", "Rules", "mine_rules"]

_MOST_ANCHORS = 16  # Each costs a pass over the baskets.


@lists_parameters(Thresholds)
def mine_rules(
    baskets: Baskets,
    thresholds: Thresholds | None = None,
    /,
    *,
    algorithm: str = "auto",
    kind: str = "frequent",
    job: Job | None = None,
    budget: int | None = None,
    values: Values | None = None,
    **changes: Unpack[ThresholdKeywords],
) -> Rules:
    """All rules from the itemsets of a `kind` that pass the `Thresholds`, given whole or as its keywords:

    {parameters}

    The others are as in `mine_itemsets`. The budget holds for the rules and for the itemsets behind them.

    The result's `to_polars()` has the columns `antecedent`, `consequent`, `count`, `support`, `confidence`,
    `lift`, `leverage` and `conviction`.

    >>> baskets = Baskets.from_lists([["milk", "eggs"], ["milk", "eggs"], ["milk"], ["beer"]])
    >>> mine_rules(baskets, min_confidence=0.9).to_polars().select("antecedent", "consequent", "count").rows()
    [(['eggs'], ['milk'], 2)]
    """
    thresholds, job = chosen_thresholds(thresholds, changes), job_or_new(job, budget)
    request = _narrowed(Request.of(baskets, thresholds, algorithm, kind, values, job))
    what = "itemsets"
    with suppress(Overflow):
        itemsets = request.itemsets(request.search.run(job), np.int32, job)
        what = "rules"
        return split_into_rules(itemsets, thresholds, job)

    def size_at(count: int, trial: Job) -> int:
        tighter = thresholds.changed(min_count=count)
        rehearsal = replace(request, scope=tighter, search=request.search.rehearsal(count))
        branches = rehearsal.search.run(trial)
        if (size := sum(branch.size for branch in branches)) > job.budget:
            return size
        return max(size, len(split_into_rules(rehearsal.itemsets(branches, np.int32, trial), tighter, trial)))

    raise too_many(size_at, *request.count_range, what, job)


def _narrowed(request: Request) -> Request:
    """The search for just the itemsets that can give rules, and for antecedents where they come cheap."""
    thresholds, search = request.thresholds, request.search
    constraints, limits = search.constraints, search.constraints.limits
    excluded = constraints.excluded | ~(constraints.left | constraints.right)
    usable = ~excluded & (search.census.counts >= limits.min_count)
    left, right = np.flatnonzero(usable & constraints.left), np.flatnonzero(usable & constraints.right)
    longest = (
        len(left) + min(thresholds.max_consequent or NO_MAX_LENGTH, len(right))
        if len(left) and len(right)
        else 0
    )
    shortest = max(limits.min_length - (thresholds.max_consequent or 1), 1)
    limits = limits._replace(min_length=shortest, max_length=min(limits.max_length, longest))
    # A rule holds an item of each side, so the search can start from the side that has fewer.
    fewer = min(left, right, key=len)
    anchors = tuple(fewer.tolist()) if len(fewer) <= _MOST_ANCHORS and len(fewer) < usable.sum() else ()
    search = replace(
        search, constraints=replace(constraints, limits=limits, excluded=excluded), anchors=anchors
    )
    sided = thresholds.antecedent or thresholds.consequent
    return replace(request, scope=thresholds if sided else request.scope, search=search)
