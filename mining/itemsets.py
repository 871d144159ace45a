"""Mining itemsets."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self, Unpack

from mining.algorithms import algorithm_for
from mining.algorithms.kernels.output import Overflow
from mining.algorithms.kernels.problem import Census
from mining.baskets import Baskets, expect_baskets
from mining.core.docstrings import lists_parameters
from mining.core.job import Job, job_or_new
from mining.core.rows import code_type
from mining.search.branches import Branch, Search
from mining.search.budget import too_many
from mining.search.constraints import Constraints, Values
from mining.search.lookup import Counter
from mining.search.results import Itemsets
from mining.thresholds import ThresholdKeywords, Thresholds, chosen_thresholds

__all__ = ["Itemsets", "Request", "mine_itemsets"]


@lists_parameters(Thresholds)
def mine_itemsets(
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
) -> Itemsets:
    """All itemsets of a `kind` that pass the `Thresholds`, given whole or as its keywords:

    {parameters}

    `kind` is "frequent", "closed" or "maximal", and `algorithm` a name in `mining.algorithms.ALGORITHMS`.
    More itemsets than `budget`, or else than the `job`'s, raise `TooManyPatterns`. `values` maps item names
    to the worth that `min_value` adds up, in place of their average prices.

    The result's `to_polars()` has the columns `items`, `length`, `count` and `support`.

    >>> baskets = Baskets.from_lists([["milk", "eggs"], ["milk", "eggs"], ["milk"], ["beer"]])
    >>> mine_itemsets(baskets, min_support=0.5, min_length=2).to_polars().to_dicts()
    [{'items': ['eggs', 'milk'], 'length': 2, 'count': 2, 'support': 0.5}]
    """
    thresholds, job = chosen_thresholds(thresholds, changes), job_or_new(job, budget)
    request = Request.of(baskets, thresholds, algorithm, kind, values, job)
    search = request.search
    with suppress(Overflow):
        return request.itemsets(search.run(job), code_type(baskets.dtype), job)

    raise too_many(
        lambda count, trial: search.rehearsal(count).size(trial), *request.count_range, "itemsets", job
    )


@dataclass(frozen=True, eq=False)
class Request:
    """A search, with what its result must remember."""

    baskets: Baskets
    thresholds: Thresholds
    scope: Thresholds
    values: Values | None
    search: Search

    @classmethod
    def of(
        cls,
        baskets: Baskets,
        thresholds: Thresholds,
        algorithm: str,
        kind: str,
        values: Values | None,
        job: Job,
    ) -> Self:
        expect_baskets(baskets)
        entry = algorithm_for(algorithm, kind)
        constraints = Constraints.of(thresholds, len(baskets), baskets.dtype, baskets, values)
        census = Census.take(baskets.rows, baskets.catalog.height, job)
        search = Search(census, constraints, algorithm, entry, kind)
        return cls(baskets, thresholds, thresholds.of_itemsets(), values, search)

    @property
    def count_range(self) -> tuple[int, int]:
        """The least count that was asked for, and one that no item reaches."""
        return self.search.constraints.limits.min_count, int(self.search.census.counts.max()) + 1

    def itemsets(self, branches: list[Branch], id_type: Any, job: Job) -> Itemsets:
        search, baskets = self.search, self.baskets
        rows, counts = search.listing(branches, id_type, job)
        counter = Counter(rows, counts, len(baskets), search.census.counts, baskets)
        about = (search.kind, search.technique(branches), self.values)
        return Itemsets(rows, counts, baskets.dtype, self.thresholds, self.scope, counter, *about)
