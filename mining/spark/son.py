"""Mining partitions apart, in two passes.

Savasere, Omiecinski and Navathe, "An efficient algorithm for mining association rules in large databases"
(1995). An itemset that is frequent in the whole is frequent in some part, at a threshold in proportion to
its size. So the first pass mines each part for candidates, and the second counts them all everywhere.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Unpack

import numpy as np
import polars as pl

from mining import itemsets as local
from mining.algorithms import algorithm_for
from mining.algorithms.kernels.output import Overflow
from mining.baskets import Baskets
from mining.core.job import Job, job_or_new
from mining.core.rows import Rows
from mining.errors import InputError, TooManyPatterns
from mining.itemsets import Itemsets, Request
from mining.rules import Rules
from mining.search.budget import NoCountFits, too_many
from mining.search.constraints import Constraints, Values
from mining.search.counting import count_by_group
from mining.search.lookup import Counter, Index
from mining.search.subsets import condensed, holds_subsets, in_order, missing_subsets
from mining.spark.baskets import SparkBaskets, read_baskets
from mining.spark.cluster import reduced, workers
from mining.spark.partitions import Part
from mining.thresholds import ThresholdKeywords, Thresholds, chosen_thresholds

# Where the threshold falls below this count, chance makes most candidates, so partitions are mined together.
LEAST_COUNT = 32
# But no more lines than this: as item ids they take about the memory that one partition took as text.
GROUP_LINES = 16_000_000
_CANDIDATES_PER_ITEMSET = 2


def mine_itemsets(
    baskets: SparkBaskets | Any,
    thresholds: Thresholds | None = None,
    /,
    *,
    algorithm: str = "auto",
    kind: str = "frequent",
    job: Job | None = None,
    budget: int | None = None,
    values: Values | None = None,
    **changes: Unpack[ThresholdKeywords],
) -> Itemsets:
    """As `mining.mine_itemsets`, for `SparkBaskets` or for whatever `read_baskets` takes."""
    thresholds, job = chosen_thresholds(thresholds, changes), job_or_new(job, budget)
    if not algorithm_for(algorithm, kind).frequent:
        raise InputError(
            f"On Spark, {kind} itemsets are picked from the frequent ones, which {algorithm} does not list.",
            "algorithm",
        )
    if not isinstance(baskets, SparkBaskets):
        with read_baskets(baskets, job=job) as read:
            return mine_itemsets(read, thresholds, algorithm=algorithm, kind=kind, job=job, values=values)
    searched = thresholds
    if kind != "frequent":  # Whether an itemset is closed or maximal is for all of its supersets to say.
        searched = replace(
            thresholds, exclude=(), max_length=thresholds.max_length and thresholds.max_length + 1
        )
    with workers(baskets.parts.context):
        search = _Search(baskets, searched, algorithm, baskets.prices if values is None else values, job)
        return search.with_subsets(condensed(search.frequent(), thresholds, kind, job))


def mine_rules(
    baskets: SparkBaskets | Any,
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
    """As `mining.mine_rules`. The rules are made on the driver, from itemsets."""
    thresholds, job = chosen_thresholds(thresholds, changes), job_or_new(job, budget)
    how: dict[str, Any] = {"algorithm": algorithm, "kind": kind, "job": job, "values": values}
    if not isinstance(baskets, SparkBaskets):
        with read_baskets(baskets, job=job) as read:
            return mine_rules(read, thresholds, **how)
    try:
        found = mine_itemsets(baskets, thresholds, **how)
    except TooManyPatterns as error:
        # The count that it names must fit the rules too, or else this raises with one that does.
        tighter = thresholds.changed(min_count=error.min_count)
        mine_itemsets(baskets, tighter, **how).rules(tighter, job)
        raise
    return found.rules(thresholds, job)


@dataclass(frozen=True)
class _Search:
    """The driver's side."""

    baskets: SparkBaskets
    thresholds: Thresholds
    algorithm: str
    values: Values | None
    job: Job

    def frequent(self) -> Itemsets:
        baskets, thresholds, job = self.baskets, self.thresholds, self.job
        n, dtype = len(baskets), pl.Enum(baskets.catalog["item"])
        least = Constraints.of(thresholds, n, dtype, None, self.values).limits.min_count
        rows = self._candidates(least)
        counts = self._count(rows)
        kept = np.flatnonzero(counts >= least)
        if len(kept) > job.budget:
            fits = int(np.partition(counts, -job.budget - 1)[-job.budget - 1]) + 1
            raise (TooManyPatterns if counts.max() >= fits else NoCountFits)(fits, job.budget)
        rows, counts = in_order(rows.take(kept), counts[kept], baskets.counts, job)
        counter, technique = Counter(rows, counts, n, baskets.counts, None), f"{self.algorithm} on Spark"
        scope = thresholds.of_itemsets()
        return Itemsets(rows, counts, dtype, thresholds, scope, counter, "frequent", technique, self.values)

    def with_subsets(self, found: Itemsets) -> Itemsets:
        """The result with the counts that its rules need, as it has no baskets to look them up in."""
        if holds_subsets(self.thresholds) or not (
            subsets := missing_subsets(found.rows, len(found.item_counts), self.job)
        ):
            return found
        rows, counts = (
            Rows.joined([found.rows, subsets]),
            np.concatenate([found.counts, self._count(subsets)]),
        )
        return replace(found, counter=replace(found.counter, rows=rows, counts=counts))

    def _candidates(self, least: int) -> Rows:
        """A group may overflow by chance, as when a large basket's copies meet in it, so try larger ones."""
        sizes, n = self.baskets.totals.sizes, len(self.baskets)
        usual, largest = _groups(sizes, n * LEAST_COUNT / least), _groups(sizes, n)
        for groups in [usual] if usual == largest else [usual, largest]:
            with suppress(Overflow):
                return self._mine(groups, least, self.job)
        high = int(self.baskets.counts.max()) + 1
        size_at = lambda count, trial: len(self._mine(largest, count, trial))  # noqa: E731
        raise too_many(size_at, least, high, "candidate itemsets", self.job)

    def _mine(self, groups: dict[int, int], least: int, job: Job) -> Rows:
        baskets, count = self.baskets, max(groups.values()) + 1
        numbers = np.where(baskets.totals.counts >= least, baskets.numbers, np.int32(-1))
        how = (self.thresholds, self.algorithm, self.values, self.job.budget)
        miner = _Miner(baskets.catalog.select("item"), numbers, len(baskets), least, *how)
        parts = baskets.parts.map(lambda part: (groups[part.number], part.rows))
        if count < len(groups):
            parts = parts.partitionBy(count, lambda group: group)
        gathered = parts.mapPartitions(_gathered)
        return reduced(gathered, miner.mine, miner.union, "Mining partitions", job)

    def _count(self, rows: Rows) -> np.ndarray:
        baskets = self.baskets
        if not len(rows):
            return np.empty(0, np.int64)
        asked = baskets.parts.context.broadcast((baskets.catalog.select("item"), baskets.numbers, rows))
        try:
            return reduced(baskets.parts, partial(_count_in, asked), np.add, "Counting candidates", self.job)
        finally:
            asked.destroy()


def _groups(sizes: Mapping[int, tuple[int, int]], enough: float) -> dict[int, int]:
    """Each partition's group: a run of partitions with `enough` baskets, or with as many lines as fit."""
    groups, group, baskets, lines = {}, 0, 0, 0
    for number, (own_baskets, own_lines) in sorted(sizes.items()):
        if baskets >= enough or (baskets and lines + own_lines > GROUP_LINES):
            group, baskets, lines = group + 1, 0, 0
        groups[number], baskets, lines = group, baskets + own_baskets, lines + own_lines
    if baskets < enough and lines <= GROUP_LINES / 2:  # Too little is left over to stand alone.
        return {number: min(own, max(group - 1, 0)) for number, own in groups.items()}
    return groups


def _gathered(parts: Iterable[tuple[int, Rows]]) -> Iterator[Rows]:
    if rows := [rows for _, rows in parts]:
        yield Rows.joined(rows)


@dataclass(frozen=True)
class _Miner:
    """The executors' side. `numbers` has -1 for the items that are not frequent in the whole."""

    catalog: pl.DataFrame
    numbers: np.ndarray
    n: int
    least: int
    thresholds: Thresholds
    algorithm: str
    values: Values | None
    budget: int

    def mine(self, rows: Rows) -> Rows:
        ids = self.numbers[rows.ids]
        ends = np.concatenate([[0], np.cumsum(ids >= 0)])
        baskets = Baskets(Rows(ends[rows.starts], ids[ids >= 0]), self.catalog)
        # An itemset that misses this count in every group has at most `least - 1` in all of them together.
        thresholds = self.thresholds.changed(min_count=(self.least - 1) * len(rows) // self.n + 1)
        if len(rows) == self.n:  # Here the engine can tell for sure what is too many, and what fits.
            how: dict[str, Any] = {"algorithm": self.algorithm, "budget": self.budget, "values": self.values}
            return local.mine_itemsets(baskets, thresholds, **how).rows
        job = Job(self.budget * _CANDIDATES_PER_ITEMSET)
        request = Request.of(baskets, thresholds, self.algorithm, "frequent", self.values, job)
        return request.itemsets(request.search.run(job), np.int32, job).rows

    def union(self, one: Rows, other: Rows) -> Rows:
        known = Index.of(one, np.ones(len(one), np.int64), len(self.catalog), Job())
        both = Rows.joined([one, other.take(np.flatnonzero(known.find(other) == 0))])
        if len(both) > self.budget * _CANDIDATES_PER_ITEMSET:
            raise Overflow
        return both


def _count_in(asked: Any, part: Part) -> np.ndarray:
    catalog, numbers, rows = asked.value
    return count_by_group(Baskets(Rows(part.rows.starts, numbers[part.rows.ids]), catalog), rows)[:, 0]
