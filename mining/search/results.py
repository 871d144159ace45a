"""`Itemsets` and `Rules`. They share a module, as itemsets make rules and rules point to their itemsets."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.algorithms.kernels.output import Overflow
from mining.baskets import Baskets
from mining.core.docstrings import lists_parameters
from mining.core.job import Job, job_or_new
from mining.core.results import Result
from mining.core.rows import Rows, code_type
from mining.errors import InputError
from mining.measures import Counts, measure_named, strength
from mining.search.budget import too_many
from mining.search.constraints import Constraints, Values
from mining.search.lookup import Counter
from mining.search.ordering import row_numbers, top_rows
from mining.search.redundancy import redundant
from mining.search.rule_frames import measure_columns, mlxtend_frame
from mining.search.splitting import split, without
from mining.thresholds import ThresholdKeywords, Thresholds, chosen_thresholds

if TYPE_CHECKING:
    import pandas as pd

USUAL_MEASURES = ("support", "confidence", "lift", "leverage", "conviction")
_PLAIN = ("count", "length")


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

    @lists_parameters(Thresholds)
    def filter(self, thresholds: Thresholds | None = None, /, **changes: Unpack[ThresholdKeywords]) -> Self:
        """What mining with tighter thresholds would give, in the same columns. Those not given stay as mined.

        {parameters}

        >>> from mining import Baskets, mine_itemsets
        >>> baskets = Baskets.from_lists([["milk", "eggs"], ["milk", "eggs"], ["milk"]])
        >>> mine_itemsets(baskets).filter(min_count=3).to_polars()["items"].to_list()
        [['milk']]
        """
        thresholds = chosen_thresholds(thresholds, changes, self.thresholds)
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

    @lists_parameters(Thresholds)
    def rules(
        self,
        thresholds: Thresholds | None = None,
        job: Job | None = None,
        **changes: Unpack[ThresholdKeywords],
    ) -> "Rules":
        """The rules that split these itemsets, as from `mine_rules`. Thresholds not given stay as mined.

        {parameters}

        >>> from mining import Baskets, mine_itemsets
        >>> baskets = Baskets.from_lists([["milk", "eggs"], ["milk", "eggs"], ["milk"]])
        >>> mine_itemsets(baskets).rules(min_confidence=0.9)
        <Rules: 1 rows>
        """
        wanted, job = chosen_thresholds(thresholds, changes, self.thresholds), job_or_new(job)
        with suppress(Overflow):
            return split_into_rules(self, wanted, job)

        def size_at(count: int, trial: Job) -> int:
            return len(split_into_rules(self.take(self.counts >= count), wanted, trial))

        raise too_many(size_at, wanted.least_count(self.n), int(self.counts.max()) + 1, "rules", job)

    def to_polars(self) -> pl.DataFrame:
        """A row for each itemset: `items`, `length`, `count` and `support`."""
        items, counts = self.packed.named(self.dtype), self.counts
        lengths = np.subtract(
            self.packed.starts[1:], self.packed.starts[:-1], dtype=np.int32, casting="unsafe"
        )
        return pl.DataFrame({"items": items, "length": lengths, "count": counts, "support": counts / self.n})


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

    @classmethod
    def one(cls, baskets: Baskets, left: Iterable[str], right: Iterable[str], counts: Counts) -> Self:
        """A rule that was counted, not mined."""
        rights = baskets.ids_of(right).tolist()
        ids = sorted(
            [*baskets.ids_of(left).tolist(), *rights], key=lambda item: (baskets.counts[item], -item)
        )
        thresholds = Thresholds(min_count=1, min_confidence=0, max_consequent=None)
        itemsets = Itemsets.from_rows(
            Rows.from_lists([ids]), counts.both, counts.n, baskets.dtype, thresholds
        )
        pool = Rows.from_lists([[item for item in ids if item in rights]])
        return cls(itemsets, np.zeros(1, np.int32), pool, slice(None), counts, thresholds)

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

    @lists_parameters(Thresholds)
    def filter(self, thresholds: Thresholds | None = None, /, **changes: Unpack[ThresholdKeywords]) -> Self:
        """What mining with tighter thresholds would give, in the same columns. Those not given stay as mined.

        {parameters}

        >>> from mining import Baskets, mine_rules
        >>> baskets = Baskets.from_lists([["milk", "eggs"], ["milk", "eggs"], ["milk"]])
        >>> mine_rules(baskets).filter(min_confidence=0.9).to_polars()["consequent"].to_list()
        [['milk']]
        """
        thresholds = chosen_thresholds(thresholds, changes, self.thresholds)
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
        return self.take(top_rows(strength(by, self.measure(by)), self.counts.both, k))

    def redundant(self, job: Job | None = None, gain: float = 1) -> NDArray[np.bool_]:
        """Which rules are no more confident than one with the same consequent and a smaller antecedent.

        With a `gain`, a rule must be over that many times as confident to escape.
        """
        return redundant(
            self.antecedents, self.consequents, self.counts, self.itemsets.counter, job or Job(), gain
        )

    def to_polars(self, measures: Iterable[str] = USUAL_MEASURES) -> pl.DataFrame:
        """A row for each rule: `antecedent`, `consequent`, `count`, then the `measures`."""
        antecedents = without(self.itemsets.rows, self.origins, self.consequents, code_type(self.dtype))
        columns = {
            "antecedent": antecedents.named(self.dtype),
            "consequent": self.consequents.named(self.dtype),
            "count": self.counts.both,
        }
        names = [measures] if isinstance(measures, str) else list(dict.fromkeys(measures))
        scores = measure_columns(self.counts, [name for name in names if name not in _PLAIN])
        columns |= {name: scores[name] if name in scores else self.measure(name) for name in names}
        return pl.DataFrame(columns)

    def to_mlxtend(self) -> "pd.DataFrame":
        """The frame that mlxtend's `association_rules` would give."""
        return mlxtend_frame(
            self.antecedents.named(self.dtype), self.consequents.named(self.dtype), self.counts
        )


def split_into_rules(itemsets: Itemsets, thresholds: Thresholds, job: Job) -> Rules:
    """Raises `Overflow` past the budget."""
    constraints = itemsets.constraints(thresholds)
    found = split(itemsets.rows, itemsets.counts, itemsets.counter, thresholds, constraints, job)
    counts = Counts(itemsets.n, found.antecedent, found.consequent, found.both)
    rules = Rules(itemsets, found.origins, found.consequents, slice(None), counts, thresholds)
    if thresholds.min_lift and not (passing := rules.measure("lift") >= thresholds.min_lift).all():
        return rules.take(passing)
    return rules
