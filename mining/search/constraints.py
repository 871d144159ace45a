"""Thresholds in terms of item ids, so that a search and a filter read them alike."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.algorithms.kernels.problem import Limits
from mining.baskets import Baskets
from mining.core.rows import Rows, ids_of
from mining.errors import InputError
from mining.thresholds import Thresholds

Mask = NDArray[np.bool_]
Values = Mapping[str, float]

NO_MAX_LENGTH = 2**31
# Values are added as whole parts of min_value, so that the order of adding cannot change a sum. The slack
# absorbs the rounding of each item: three items at a third of min_value reach it.
_PARTS, _SLACK = 2**40, 2**8


@dataclass(frozen=True, eq=False)
class Constraints:
    """Masks by item id: the items that a pattern must and may not hold, and those allowed on each side."""

    limits: Limits
    required: Mask
    excluded: Mask
    left: Mask
    right: Mask

    @classmethod
    def of(
        cls, thresholds: Thresholds, n: int, names: pl.Enum, baskets: Baskets | None, values: Values | None
    ) -> Self:
        parts, least = np.zeros(len(names.categories), np.int64), 0
        if thresholds.min_value:
            worth = average_prices(baskets) if values is None else _given_values(values, names)
            parts = np.rint(np.clip(worth / thresholds.min_value, 0, 1) * _PARTS).astype(np.int64)
            least = _PARTS - _SLACK
        lengths = (
            min(length or NO_MAX_LENGTH, NO_MAX_LENGTH)
            for length in (thresholds.min_length, thresholds.max_length)
        )
        shortest, longest = lengths
        return cls(
            Limits(min(thresholds.least_count(n), n + 1), shortest, longest, least, parts),
            _marked(thresholds.contains, names),
            _marked(thresholds.exclude, names),
            _marked(thresholds.antecedent, names) | (not thresholds.antecedent),
            _marked(thresholds.consequent, names) | (not thresholds.consequent),
        )

    def admit(self, rows: Rows, counts: NDArray[np.int64]) -> Mask:
        """Which of these itemsets pass."""
        passing = within(self.limits, rows) & (counts >= self.limits.min_count)
        if self.required.any():
            passing &= rows.total(self.required) == self.required.sum()
        if self.excluded.any():
            passing &= rows.total(self.excluded) == 0
        return passing


def within(limits: Limits, rows: Rows) -> Mask:
    """Which itemsets have the right length and value."""
    sizes = rows.sizes
    passing = (sizes >= limits.min_length) & (sizes <= limits.max_length)
    return passing & (rows.total(limits.values) >= limits.min_value) if limits.min_value else passing


def _marked(items: tuple[str, ...], names: pl.Enum) -> Mask:
    mask = np.zeros(len(names.categories), np.bool_)
    if items:
        mask[ids_of(items, names)] = True
    return mask


def _given_values(values: Values, names: pl.Enum) -> NDArray[np.float64]:
    """An item that is not mentioned is worth nothing."""
    if not isinstance(values, Mapping):
        raise InputError("values must map item names to numbers, such as {'milk': 1.2}.", "values")
    for name, value in values.items():
        if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
            raise InputError(f"The value of {name!r} must be a number of 0 or more, not {value!r}.", "values")
    worth = np.zeros(len(names.categories))
    worth[ids_of(values, names)] = list(values.values())
    return worth


def average_prices(baskets: Baskets | None) -> NDArray[np.float64]:
    """Each item's sales over its units, or 0 if it has none."""
    sales, units = sales_and_units(baskets)
    return np.divide(sales, units, out=np.zeros_like(sales), where=units > 0)


def sales_and_units(baskets: Baskets | None) -> NDArray[np.float64]:
    """Two rows of totals by item, over the lines that have an amount. A line with no quantity is one unit."""
    if baskets is None or not baskets.has("amount"):
        raise InputError(
            "min_value needs prices, and this data has none. Read a price or amount column, or give values.",
            "min_value",
        )
    amounts = baskets.lines["amount"]
    quantity = baskets.lines["quantity"].fill_null(1).to_numpy() if baskets.has("quantity") else 1.0
    columns = (amounts.fill_null(0).to_numpy(), amounts.is_not_null().to_numpy() * quantity)
    items = baskets.catalog.height
    return np.array([np.bincount(baskets.rows.ids, column, items) for column in columns], np.float64)
