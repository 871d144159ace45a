"""Itemsets: mining them, and what can be done with the result."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.algorithms import algorithm_for
from mining.algorithms.kernels.output import Overflow
from mining.algorithms.kernels.problem import Census
from mining.baskets import Baskets
from mining.core.job import Job
from mining.core.results import Result
from mining.core.rows import Rows, code_type
from mining.errors import InputError
from mining.search.branches import Branch, Search
from mining.search.budget import too_many, with_budget
from mining.search.constraints import Constraints, Values
from mining.search.lookup import Counter
from mining.search.ordering import row_numbers, top_rows
from mining.thresholds import Thresholds

if TYPE_CHECKING:
    from mining.rules import Rules


@dataclass(frozen=True, eq=False, repr=False)
class Itemsets(Result):
    """`packed` is `rows` with ids that may be as narrow as the codes of `dtype`.

    `scope` is the part of `thresholds` that limited the search: that of rules does only if rules were mined.
    """

    packed: Rows
    counts: NDArray[np.int64]
    dtype: pl.Enum
    thresholds: Thresholds
    scope: Thresholds
    counter: Counter
    kind: str = "frequent"
    technique: str = ""
    values: Values | None = None

    @classmethod
    def from_rows(
        cls,
        rows: Rows,
        counts: NDArray[Any],
        n: int,
        dtype: pl.Enum,
        thresholds: Thresholds,
        technique: str = "",
    ) -> Self:
        """Frequent itemsets that were found elsewhere. To give rules, they must include their subsets."""
        counts, single = np.require(counts, np.int64, ["C", "W"]), rows.sizes == 1
        item_counts = np.zeros(len(dtype.categories), np.int64)
        item_counts[rows.ids[rows.starts[:-1][single]]] = counts[single]
        counter = Counter(rows, counts, n, item_counts, None)
        return cls(rows, counts, dtype, thresholds, thresholds.of_itemsets(), counter, technique=technique)

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def rows(self) -> Rows:
        return self.packed.widened()

    @property
    def n(self) -> int:
        """The number of baskets."""
        return self.counter.n

    @property
    def item_counts(self) -> NDArray[np.int64]:
        """For each item id, the number of baskets that hold it."""
        return self.counter.item_counts

    @property
    def nbytes(self) -> int:
        """The memory that this result can come to keep alive, apart from the baskets."""
        own = 0 if self.packed is self.counter.rows else self.packed.nbytes + self.counts.nbytes
        return own + self.counter.nbytes + 4 * len(self.packed.ids) * (self.packed.ids.dtype != np.int32)

    def count_of(self, rows: Rows, job: Job | None = None) -> NDArray[np.int64]:
        """The count of any itemsets. Those that were not mined are counted in the baskets."""
        return self.counter.count(rows, job or Job())

    def covers(self, thresholds: Thresholds) -> bool:
        """Whether `filter` can give the result for these thresholds."""
        # What is maximal depends on the least count.
        same_count = self.scope.least_count(self.n) == thresholds.least_count(self.n)
        return self.scope.covers(thresholds, self.n) and (same_count or self.kind != "maximal")

    def constraints(self, thresholds: Thresholds) -> Constraints:
        """Tighter thresholds in terms of this result's items."""
        if not self.covers(thresholds):
            raise InputError("These thresholds can give patterns that were not mined. Mine again with them.")
        return Constraints.of(thresholds, self.n, self.dtype, self.counter.baskets, self.values)

    def filter(self, thresholds: Thresholds | None = None, /, **changes: Any) -> Self:
        """What mining with tighter thresholds would give."""
        thresholds = (thresholds or self.thresholds).changed(**changes)
        kept = self.take(self.constraints(thresholds).admit(self.packed, self.counts))
        scope = thresholds.of_itemsets() if self.scope == self.scope.of_itemsets() else thresholds
        return replace(kept, thresholds=thresholds, scope=scope)

    def take(self, chosen: Any) -> Self:
        """The itemsets picked by row numbers, a mask or a slice."""
        rows = row_numbers(chosen, len(self))
        return replace(self, packed=self.packed.take(rows), counts=self.counts[rows])

    def top(self, k: int, by: str = "count") -> Self:
        """The first `k` by `count`, `support` or `length`, highest first."""
        if by not in (choices := ("count", "support", "length")):
            raise InputError(
                f"Itemsets are ranked by count, support or length, not by {by!r}.", "by", choices
            )
        return self.take(top_rows(self.packed.sizes if by == "length" else self.counts, self.counts, k))

    def rules(self, thresholds: Thresholds | None = None, job: Job | None = None, **changes: Any) -> "Rules":
        """The rules that split these itemsets."""
        from mining.rules import rules_of

        return rules_of(self, (thresholds or self.thresholds).changed(**changes), job or Job())

    def to_polars(self) -> pl.DataFrame:
        items, counts = self.packed.named(self.dtype), self.counts
        lengths = np.subtract(
            self.packed.starts[1:], self.packed.starts[:-1], dtype=np.int32, casting="unsafe"
        )
        return pl.DataFrame({"items": items, "length": lengths, "count": counts, "support": counts / self.n})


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
    **changes: Any,
) -> Itemsets:
    """All itemsets of a `kind` that pass the `Thresholds`, given whole or as its keywords.

    `values` maps item names to the worth that `min_value` adds up, in place of their average prices.
    """
    thresholds, job = (thresholds or Thresholds()).changed(**changes), with_budget(job, budget)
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
        if not isinstance(baskets, Baskets):
            raise InputError("Mining needs Baskets. Make them with read_baskets or Baskets.from_lists.")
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
