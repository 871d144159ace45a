"""Rules as something to count, whichever baskets they were mined from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.analysis.chance.moments import Moments, Shares, moments
from mining.baskets import Baskets, number_names
from mining.core.job import Job
from mining.core.results import Result
from mining.core.rows import Rows
from mining.core.sparse import Ints, incidence, thinned
from mining.errors import InputError
from mining.search.counting import count_by_group

# Mined rules, a table with the columns `antecedent` and `consequent`, or such pairs of names.
AnyRules = Result | pl.DataFrame | Iterable[tuple[Sequence[str], Sequence[str]]]


@dataclass(frozen=True, eq=False)
class Sides:
    """The left and right sides of some rules, as codes of `dtype`."""

    antecedents: Rows
    consequents: Rows
    dtype: pl.Enum

    @classmethod
    def of(cls, rules: AnyRules) -> Self:
        given: Any = rules
        if hasattr(given, "antecedents"):
            return cls(given.antecedents, given.consequents, given.dtype)
        given = given.to_polars() if isinstance(given, Result) else given
        if isinstance(given, pl.DataFrame) and {"antecedent", "consequent"} <= set(given.columns):
            given = given.select("antecedent", "consequent").rows()
        sides = [
            side for rule in (given if isinstance(given, Iterable) else [given]) for side in _checked(rule)
        ]
        names, ids = number_names(pl.Series([name for side in sides for name in side], dtype=pl.String))
        rows = Rows.from_sizes(np.array(list(map(len, sides)), np.int64), ids)
        left, right = (rows.take(np.arange(side, len(rows), 2)) for side in (0, 1))
        return cls(left, right, pl.Enum(names))

    def __len__(self) -> int:
        return len(self.antecedents)

    def named(self) -> dict[str, pl.Series]:
        return {
            "antecedent": self.antecedents.named(self.dtype),
            "consequent": self.consequents.named(self.dtype),
        }

    def take(self, rules: NDArray[Any]) -> Self:
        return type(self)(self.antecedents.take(rules), self.consequents.take(rules), self.dtype)

    def right_sides(self) -> tuple[Self, NDArray[Any]]:
        """Each distinct right side as a rule with no left side, and each rule's place among them."""
        rights = self.consequents
        padded = np.full((len(self), rights.sizes.max(initial=1)), -1, np.int32)
        padded[rights.owners, np.arange(len(rights.ids)) - rights.starts[rights.owners]] = rights.ids
        _, firsts, places = np.unique(padded, axis=0, return_index=True, return_inverse=True)
        nothing = Rows.from_sizes(np.zeros(len(firsts), np.int64), rights.ids[:0])
        return type(self)(nothing, rights.take(firsts), self.dtype), places

    def count(
        self, baskets: Baskets, groups: NDArray[Any], n_groups: int, job: Job
    ) -> list[NDArray[np.int64]]:
        """The counts of antecedent, consequent and both, each as [rule, group]."""
        width = len(self.dtype.categories)
        both = incidence(self.antecedents, width) + incidence(self.consequents, width)

        def count(rows: Rows) -> NDArray[np.int64]:
            known, present = self._matched(rows, baskets)
            counts = count_by_group(baskets, present, groups, n_groups, job)[:, :n_groups]
            counts[~known] = 0
            return counts

        whole = Rows.from_sizes(np.diff(both.indptr), both.indices)
        return [count(rows) for rows in (self.antecedents, self.consequents, whole)]

    def moments(
        self, baskets: Baskets, units: list[Ints], groups: Ints, n_groups: int, job: Job
    ) -> list[Moments]:
        """The moments of each rule's confidence. Those of a rule with an unknown item are all 0.

        If no rule has a left side, they are the moments of support.
        """
        (left_known, left), (right_known, right) = (
            self._matched(rows, baskets) for rows in (self.antecedents, self.consequents)
        )
        known = (left_known & right_known)[left.owners]
        among = thinned(left, known) if len(self.antecedents.ids) else None
        return moments(baskets, units, groups, n_groups, Shares(right, among), job)

    def _matched(self, rows: Rows, baskets: Baskets) -> tuple[NDArray[np.bool_], Rows]:
        """Which rows have only items that `baskets` know, and the rows in their ids, without any others."""
        names = self.dtype.categories.cast(baskets.dtype, strict=False)
        ids = names.to_physical().cast(pl.Int32).fill_null(-1).to_numpy()[rows.ids]
        present = thinned(Rows(rows.starts, ids), ids >= 0)
        return present.sizes == rows.sizes, present


def _checked(rule: Any) -> list[list[str]]:
    if isinstance(rule, tuple | list) and len(rule) == 2:
        left, right = ([side] if isinstance(side, str) or not np.iterable(side) else [*side] for side in rule)
        named = left and right and all(isinstance(name, str) for name in left + right)
        if named and set(left).isdisjoint(right):
            return [list(dict.fromkeys(side)) for side in (left, right)]
    raise InputError(
        "Give mined rules, or a list such as [(['pasta'], ['sauce'])], with other items on each side."
    )
