"""Narrow and rank mined rules: by items, by any measure, by redundancy and by the test against chance."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypedDict, Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.analysis.exploration.options import RuleFilter
from mining.core.arguments import expect
from mining.core.results import Result
from mining.core.rows import Rows, ids_of
from mining.errors import InputError
from mining.measures import MEASURES, strength
from mining.rules import USUAL_MEASURES, Rules
from mining.search.ordering import row_numbers, top_rows

_ASSESSED = ("adjusted_lift", "holds_up")


class RuleKeywords(TypedDict, total=False):
    """The fields of `RuleFilter`, for type checkers. One name will do in place of a list."""

    left: Iterable[str]
    right: Iterable[str]
    anywhere: Iterable[str]
    without: Iterable[str]
    bounds: Iterable[tuple[str, float | None, float | None]]
    hide_redundant: bool
    hide_unconfirmed: bool


@dataclass(frozen=True, eq=False, repr=False)
class Listing(Result):
    """Rules, and what is `known` of each beyond its counts: `mining.assess`'s columns, or `redundant`."""

    rules: Rules
    known: pl.DataFrame = field(default_factory=pl.DataFrame)

    def __len__(self) -> int:
        return len(self.rules)

    def measure(self, name: str) -> NDArray[Any]:
        if name in self.known:
            return self.known[name].to_numpy()
        if name in _ASSESSED:
            raise InputError("Adjusted lift and the test against chance need the table from mining.assess.")
        return self.rules.redundant() if name == "redundant" else self.rules.measure(name)

    def take(self, chosen: Any) -> Self:
        """The rules picked by row numbers, a mask or a slice."""
        rows = row_numbers(chosen, len(self))
        return replace(
            self, rules=self.rules.take(rows), known=self.known[rows] if self.known.width else self.known
        )

    def where(self, wanted: RuleFilter | None = None, /, **conditions: Unpack[RuleKeywords]) -> Self:
        """The rules that pass a `RuleFilter`, given whole or as its keywords."""
        wanted = expect(wanted, RuleFilter, "Give conditions by name, as in right='Milk'.", RuleFilter())
        changes: dict[str, Any] = {**conditions}
        masks = list(self._masks(replace(wanted, **changes)))
        return self.take(np.logical_and.reduce(masks)) if masks else self

    def top(self, k: int, by: str = "lift") -> Self:
        """The `k` strongest rules, strongest first."""
        return self.take(top_rows(strength(by, self.measure(by)), self.rules.counts.both, k))

    def to_polars(self, measures: Iterable[str] = USUAL_MEASURES) -> pl.DataFrame:
        table = self.rules.to_polars(name for name in measures if name in MEASURES)
        return table.hstack([self.known[name] for name in _ASSESSED if name in self.known])

    def _masks(self, wanted: RuleFilter) -> Iterator[NDArray[np.bool_]]:
        rules = self.rules
        if wanted.left:
            yield self._holds_any(rules.antecedents, wanted.left)
        if wanted.right:
            yield self._holds_any(rules.consequents, wanted.right)
        for item in wanted.anywhere:
            yield self._mentions([item])
        if wanted.without:
            yield ~self._mentions(wanted.without)
        for name, least, most in wanted.bounds:
            if least is not None:
                yield self.measure(name) >= least
            if most is not None:
                yield self.measure(name) <= most
        if wanted.hide_redundant:
            yield ~self.measure("redundant")
        if wanted.hide_unconfirmed:
            yield self.measure("holds_up")

    def _mentions(self, names: Iterable[str]) -> NDArray[np.bool_]:
        return self._holds_any(self.rules.itemsets.packed, names)[self.rules.origins]

    def _holds_any(self, rows: Rows, names: Iterable[str]) -> NDArray[np.bool_]:
        wanted = np.zeros(len(self.rules.dtype.categories), np.bool_)
        wanted[ids_of(names, self.rules.dtype)] = True
        return np.logical_or.reduceat(wanted[rows.ids], rows.starts[:-1])


def position_of(rules: pl.DataFrame, antecedent: Iterable[str], consequent: Iterable[str]) -> int | None:
    """Where a rule stands in a table of rules, if it is there."""
    same = [
        pl.col(side).cast(pl.List(pl.String)).list.sort() == sorted(names)
        for side, names in (("antecedent", antecedent), ("consequent", consequent))
    ]
    return rules.select(pl.all_horizontal(same).index_of(True)).item()
