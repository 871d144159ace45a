"""The sums with which detection tests columns of money, and with which cleaning applies them."""

import numpy as np
from numpy.typing import NDArray

from mining.reading.column import Ids
from mining.reading.options import DiscountAs

Figures = NDArray[np.float64]


def discount_off(amounts: Figures, quantities: Figures, discounts: Figures, way: DiscountAs) -> Figures:
    """The money that comes off each line, whatever the signs, and never more than the line is worth."""
    sizes = np.abs(amounts)
    unit = {"amount": 1, "per-unit": np.abs(quantities), "percent": sizes / 100, "fraction": sizes}[way]
    return np.nan_to_num(np.minimum(np.abs(discounts) * unit, sizes))


def per_order(figures: Figures, baskets: Ids) -> Figures:
    """The size of a figure that an order states once or on each line. The last entry is for basket -1."""
    sizes = np.full(int(baskets.max(initial=-1)) + 2, np.nan)
    np.fmax.at(sizes, baskets, np.abs(figures))
    sizes[-1] = np.nan
    return sizes


def sum_by_order(figures: Figures, baskets: Ids) -> Figures:
    """In the shape of `per_order`."""
    sums = np.bincount(baskets + 1, np.nan_to_num(figures), int(baskets.max(initial=-1)) + 2)
    return np.append(sums[1:], 0)
