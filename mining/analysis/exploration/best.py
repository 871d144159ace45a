"""The best k rules, with no support to guess.

A rule's interest is that of a finding: its baskets beyond chance, times the logarithm of its adjusted lift.
A rule in c of N baskets cannot pass c * ln(N / c), so the support falls only until no rarer rule could win.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np

from mining.analysis.arguments import job_for
from mining.analysis.exploration.adjusted import Adjuster
from mining.baskets import Baskets
from mining.core.docstrings import lists_parameters
from mining.core.job import Job
from mining.errors import InputError, TooManyPatterns
from mining.measures import Floats
from mining.proposals import reached_by
from mining.rules import Rules, mine_rules
from mining.search.ordering import top_rows
from mining.thresholds import ThresholdKeywords, Thresholds, chosen_thresholds

_SEARCHED = 1_000_000  # Rules or itemsets.
_FIRST_BATCH = 500
_STEP = 0.6
# A longer rule is worth showing beside a simpler one if it is over this many times as confident.
WORTH_AN_ITEM = 1.5


@dataclass(frozen=True, eq=False)
class Best:
    """`rules` have the tightest thresholds that they all pass.

    `stopped_at` is the least count that was searched, if rarer rules were too many and one might be better.
    """

    rules: Rules
    stopped_at: int | None


@lists_parameters(Thresholds)
def best_rules(
    baskets: Baskets,
    k: int = 20,
    /,
    *,
    job: Job | None = None,
    **changes: Unpack[ThresholdKeywords],
) -> Rules:
    """The `k` rules that are furthest beyond chance, in both size and strength, best first.

    No support or confidence is needed, and the result's `thresholds` are those that it took. Rules have up
    to three items, or two if items are named, unless `max_length` is given. A longer rule counts only if it
    is over 1.5 times as confident as each simpler one.

    {parameters}

    >>> baskets = Baskets.from_lists([["gin", "tonic"]] * 3 + [["tea", "milk"], ["tea"], ["milk"]] * 5)
    >>> best = best_rules(baskets, 2)
    >>> best.to_polars()["consequent"].to_list(), best.thresholds.least_count(len(baskets))
    ([['tonic'], ['gin']], 3)
    """
    job = job_for(baskets, job)
    if not isinstance(k, int | np.integer) or k < 1:
        raise InputError(f"The number of rules must be a whole number of 1 or more, not {k!r:.40}.")
    wanted = chosen_thresholds(None, changes, Thresholds(min_count=1, min_confidence=0))
    adjuster = Adjuster(baskets, job)
    return search(
        lambda thresholds, trial: mine_rules(baskets, thresholds, job=trial),
        with_length(wanted),
        k,
        len(baskets),
        baskets.counts[baskets.ids_of(wanted.contains)].min(initial=baskets.counts.max(initial=1)),
        adjuster,
        job,
    ).rules


def with_length(wanted: Thresholds, named: int = 0) -> Thresholds:
    """With a maximum length. `named` is how many items a rule must hold to pass some further filter."""
    named = max(named, len(wanted.contains), bool(wanted.antecedent or wanted.consequent))
    return wanted.changed(max_length=wanted.max_length or max(named, wanted.min_length, 2 if named else 3))


def search(
    mine: Callable[[Thresholds, Job], Rules],
    wanted: Thresholds,
    k: int,
    n: int,
    start: int,
    adjuster: Adjuster | None,
    job: Job,
) -> Best:
    """The best of what `mine` gives, from a count of `start` down to that of `wanted` at the lowest.

    With no `adjuster`, chance is what plain lift expects.
    """
    floor, trial = wanted.least_count(n), job.twin(budget=min(job.budget, _SEARCHED))
    count, stopped_at = max(int(start), floor), None
    while True:
        try:
            rules = mine(wanted.changed(min_count=count), trial)
        except TooManyPatterns as error:
            stopped_at = error.min_count
            rules = mine(wanted.changed(min_count=stopped_at), trial)
        rows, scores = _top(rules, k, adjuster, job)
        needed = _least_to_beat(scores[-1], n) if len(rows) == k else 1
        # What a single basket holds is no pattern, and serves only where there is nothing else.
        needed = max(needed, floor, 2 if len(rows) or count > 2 else 1)
        if stopped_at or count <= needed:
            best = rules.take(rows)
            cut_short = stopped_at if stopped_at and stopped_at > needed else None
            return Best(replace(best, thresholds=reached_by(best)), cut_short)
        count = max(int(count * _STEP), needed)


def interest(counts: Any, expected: Floats) -> Floats:
    """Negative for a rule that falls short of chance."""
    return (counts - expected) * np.abs(np.log(counts / expected))


def _top(rules: Rules, k: int, adjuster: Adjuster | None, job: Job) -> tuple[Any, Floats]:
    """Adjusting is dear and can only lower a rule's interest, so rules are tried by their plain one."""
    counts = rules.counts.both
    plain = counts / rules.measure("lift")
    ceilings = interest(counts, plain)
    waiting = np.argsort(-ceilings, kind="stable")
    scores, rows, size = np.empty(len(rules)), np.empty(0, np.int64), max(k, _FIRST_BATCH)
    while len(waiting):
        batch, waiting, size = waiting[:size], waiting[size:], 2 * size
        batch = batch[~rules.take(batch).redundant(job, WORTH_AN_ITEM)]
        expected = adjuster.expected(rules.take(batch), job) if adjuster else 0
        scores[batch] = interest(counts[batch], np.maximum(expected, plain[batch]))
        rows = np.union1d(rows, batch)
        rows = rows[top_rows(scores[rows], counts[rows], k)]
        if len(rows) == k:
            waiting = waiting[ceilings[waiting] >= scores[rows[-1]]]
    return rows, scores[rows]


def _least_to_beat(score: float, n: int) -> int:
    """The least count at which a rule can reach `score`: that of two items that are never bought apart."""
    counts = np.arange(1, n + 1, dtype=np.float64)
    return int(np.argmax(interest(counts, counts**2 / n) >= score - 1e-9 * abs(score))) + 1
