"""Columns that are worked out from the sales, and that a slice can name like any attribute."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.baskets import Baskets
from mining.slices import Slice

SPEND, SHOPPER, TRIP = "spend", "shopper", "trip"
DERIVED = (SPEND, SHOPPER, TRIP)
FIFTHS = ("top fifth", "second fifth", "middle fifth", "fourth fifth", "bottom fifth")
NEW, RETURNING = "new", "returning"
FEWEST_BASKETS = 200  # With fewer, no kind of trip could be seen to recur in two halves.

_BESIDE = " (derived)"


def column_for(kind: str, baskets: Baskets) -> str:
    """What a derived column is called. The file's own columns, which are text, keep their names."""
    return kind + _BESIDE if kind in baskets.info.columns and not is_derived(kind, baskets) else kind


def kind_of(column: str) -> str | None:
    """Which derived column has this name, if any."""
    return kind if (kind := column.removesuffix(_BESIDE)) in DERIVED else None


def is_derived(column: str, baskets: Baskets) -> bool:
    """Only a derived column is an `Enum`."""
    return isinstance(baskets.info.schema.get(column), pl.Enum) and kind_of(column) is not None


def named_in(settings: Any) -> frozenset[str]:
    """The derived columns that any slice in some settings names, or that anything is to be divided `by`."""
    return frozenset(filter(None, map(kind_of, _columns(settings))))


def _columns(part: Any) -> Iterator[str]:
    for name, value in vars(part).items():
        if isinstance(value, Slice):
            yield from (column for column, _ in value.attributes)
        elif name == "by" and isinstance(value, str):
            yield value
        elif hasattr(value, "__pydantic_fields__"):
            yield from _columns(value)


def coded(numbers: NDArray[Any], values: Sequence[str]) -> pl.Series:
    """A derived column, from each basket's place among `values`, or -1 for none.

    >>> coded(np.array([1, -1]), ["new", "returning"]).to_list()
    ['returning', None]
    """
    return pl.Series([*values, None], dtype=pl.Enum(values)).gather(numbers.astype(np.int32))
