"""Association rules: mining them, and what can be done with the result."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.algorithms.kernels.output import Overflow
from mining.algorithms.kernels.tasks import spread
from mining.baskets import Baskets
from mining.core.job import Job
from mining.core.results import Result
from mining.core.rows import Rows, code_type
from mining.errors import InputError
from mining.itemsets import Itemsets, Request
from mining.measures import Counts, measure_named
from mining.search.budget import too_many, with_budget
from mining.search.constraints import NO_MAX_LENGTH, Values
from mining.search.ordering import row_numbers, top_rows
from mining.search.redundancy import redundant
from mining.search.splitting import split, without
from mining.thresholds import Thresholds

if TYPE_CHECKING:
    import pandas as pd

USUAL_MEASURES = ("support", "confidence", "lift", "leverage", "conviction")
_PLAIN = ("count", "length")
_MOST_ANCHORS = 16  # Each costs a pass over the baskets.
_RULES_IN_CACHE = 1 << 14


@dataclass(frozen=True, eq=False, repr=False)
class Rules(Result):
    """A rule points to its itemset (`origins`) and to its consequent (`picks`, a row of `pool`).

    Filtering and sorting move only those numbers and the counts. The sides are spelled out when asked for.
    """

    itemsets: Itemsets
    origins: NDArray[np.int32]
    pool: Rows
    picks: NDArray[np.int64] | slice
    counts: Counts
    thresholds: Thresholds

    def __len__(self) -> int:
        return len(self.origins)

    @property
    def n(self) -> int:
        """The number of baskets."""
        return self.counts.n

    @property
    def dtype(self) -> pl.Enum:
        return self.itemsets.dtype

    @property
    def technique(self) -> str:
        return self.itemsets.technique

    @cached_property
    def consequents(self) -> Rows:
        if isinstance(self.picks, slice):
            return self.pool
        if len(self.pool) == len(self.pool.ids):
            return Rows(np.arange(len(self) + 1), self.pool.ids[self.picks])
        return self.pool.take(self.picks)

    @cached_property
    def antecedents(self) -> Rows:
        return without(self.itemsets.rows, self.origins, self.consequents)

    @property
    def lengths(self) -> NDArray[np.int64]:
        """The number of items on both sides."""
        return self.itemsets.packed.sizes[self.origins]

    @property
    def nbytes(self) -> int:
        """The memory that this result can come to keep alive, apart from the baskets."""
        arrays = sum(array.nbytes for array in (self.origins, *self.counts[1:]))
        sides = 24 * len(self) + 4 * int(self.lengths.sum())
        return self.itemsets.nbytes + self.pool.nbytes + arrays + sides

    def measure(self, name: str) -> NDArray[Any]:
        """A measure, `count` or `length` for each rule. NaN stands for 0/0."""
        if name in _PLAIN:
            return self.counts.both if name == "count" else self.lengths
        return measure_named(name).compute(self.counts)

    def covers(self, thresholds: Thresholds) -> bool:
        """Whether `filter` can give the result for these thresholds."""
        return self.thresholds.covers(thresholds, self.n) and self.itemsets.covers(thresholds)

    def filter(self, thresholds: Thresholds | None = None, /, **changes: Any) -> Self:
        """What mining with tighter thresholds would give."""
        thresholds = (thresholds or self.thresholds).changed(**changes)
        passing = self.passing(thresholds)
        return replace(self if passing.all() else self.take(passing), thresholds=thresholds)

    def passing(self, thresholds: Thresholds) -> NDArray[np.bool_]:
        """Which rules pass tighter thresholds."""
        if not self.covers(thresholds):
            raise InputError("These thresholds can give rules that were not mined. Mine again with them.")
        constraints, rows = self.itemsets.constraints(thresholds), self.itemsets.packed
        passing = constraints.admit(rows, self.itemsets.counts)[self.origins]
        if thresholds.min_confidence > self.thresholds.min_confidence:
            passing &= self.measure("confidence") >= thresholds.min_confidence
        if thresholds.min_lift > self.thresholds.min_lift:
            passing &= self.measure("lift") >= thresholds.min_lift
        if thresholds.max_consequent and thresholds.max_consequent != self.thresholds.max_consequent:
            passing &= self.pool.sizes[self.picks] <= thresholds.max_consequent
        if thresholds.antecedent != self.thresholds.antecedent:
            strangers = ~constraints.left
            passing &= rows.total(strangers)[self.origins] == self.pool.total(strangers)[self.picks]
        if thresholds.consequent != self.thresholds.consequent:
            passing &= self.pool.total(~constraints.right)[self.picks] == 0
        return passing

    def take(self, chosen: Any) -> Self:
        """The rules picked by row numbers, a mask or a slice."""
        rows = row_numbers(chosen, len(self))
        counts = Counts(self.n, *(column[rows] for column in self.counts[1:]))
        picks = rows if isinstance(self.picks, slice) else self.picks[rows]
        return replace(self, origins=self.origins[rows], picks=picks, counts=counts)

    def top(self, k: int, by: str = "lift") -> Self:
        """The `k` strongest rules by a measure, `count` or `length`, strongest first."""
        scores = self.measure(by)
        if by not in _PLAIN and measure_named(by).lower_is_stronger:
            scores = -scores
        return self.take(top_rows(scores, self.counts.both, k))

    def redundant(self, job: Job | None = None) -> NDArray[np.bool_]:
        """Which rules are no more confident than one with the same consequent and a smaller antecedent."""
        return redundant(self.antecedents, self.consequents, self.counts, self.itemsets.counter, job or Job())

    def to_polars(self, measures: Iterable[str] = USUAL_MEASURES) -> pl.DataFrame:
        antecedents = without(self.itemsets.rows, self.origins, self.consequents, code_type(self.dtype))
        columns = {
            "antecedent": antecedents.named(self.dtype),
            "consequent": self.consequents.named(self.dtype),
            "count": self.counts.both,
        }
        names = [measures] if isinstance(measures, str) else list(dict.fromkeys(measures))
        derived = [name for name in names if name not in _PLAIN]
        scores = dict(zip(derived, map(_with_nulls, _scores(self.counts, derived)), strict=True))
        columns |= {name: scores[name] if name in scores else self.measure(name) for name in names}
        return pl.DataFrame(columns)

    def to_mlxtend(self) -> "pd.DataFrame":
        """The frame that mlxtend's `association_rules` would give."""
        from mining.search.rule_frames import rules_frame

        return rules_frame(self)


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
    **changes: Any,
) -> Rules:
    """All rules that pass the `Thresholds`, given whole or as its keywords, from the itemsets of a `kind`.

    The budget holds for the rules and for the itemsets behind them. `values` is as in `mine_itemsets`.
    """
    thresholds, job = (thresholds or Thresholds()).changed(**changes), with_budget(job, budget)
    request = _narrowed(Request.of(baskets, thresholds, algorithm, kind, values, job))
    what = "itemsets"
    with suppress(Overflow):
        itemsets = request.itemsets(request.search.run(job), np.int32, job)
        what = "rules"
        return _split(itemsets, thresholds, job)

    def size_at(count: int, trial: Job) -> int:
        tighter = thresholds.changed(min_count=count)
        rehearsal = replace(request, scope=tighter, search=request.search.rehearsal(count))
        branches = rehearsal.search.run(trial)
        if (size := sum(branch.size for branch in branches)) > job.budget:
            return size
        return max(size, len(_split(rehearsal.itemsets(branches, np.int32, trial), tighter, trial)))

    raise too_many(size_at, *request.count_range, what, job)


def rules_of(itemsets: Itemsets, thresholds: Thresholds, job: Job) -> Rules:
    """The rules that split given itemsets."""
    with suppress(Overflow):
        return _split(itemsets, thresholds, job)

    def size_at(count: int, trial: Job) -> int:
        return len(_split(itemsets.take(itemsets.counts >= count), thresholds, trial))

    raise too_many(size_at, thresholds.least_count(itemsets.n), int(itemsets.counts.max()) + 1, "rules", job)


def _split(itemsets: Itemsets, thresholds: Thresholds, job: Job) -> Rules:
    constraints = itemsets.constraints(thresholds)
    found = split(itemsets.rows, itemsets.counts, itemsets.counter, thresholds, constraints, job)
    counts = Counts(itemsets.n, found.antecedent, found.consequent, found.both)
    rules = Rules(itemsets, found.origins, found.consequents, slice(None), counts, thresholds)
    if thresholds.min_lift and not (passing := rules.measure("lift") >= thresholds.min_lift).all():
        return rules.take(passing)
    return rules


def _scores(counts: Counts, names: list[str]) -> NDArray[np.float64]:
    """A row for each measure. Taking a few rules at a time keeps the formulas' interim results in cache."""
    measures, size = [measure_named(name) for name in names], len(counts.both)
    scores, edges = np.empty((len(names), size)), np.append(np.arange(0, size, _RULES_IN_CACHE), size)

    def compute(first: int, last: int) -> None:
        for start, end in pairwise(edges[first : last + 1]):
            some = Counts(counts.n, *(column[start:end] for column in counts[1:]))
            for row, measure in zip(scores, measures, strict=True):
                row[start:end] = measure.compute(some)

    spread(Job(), "Listing rules", compute, edges * len(names))
    return scores


def _with_nulls(scores: NDArray[np.float64]) -> pl.Series:
    """NaN is rare, and NumPy rules it out much sooner than Polars replaces it."""
    return pl.Series(scores, nan_to_null=bool(np.isnan(scores).any()))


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
