"""What is in the baskets but probably should not be: bags and postage, constant items, giant baskets."""

from typing import NamedTuple

import numpy as np

from mining.baskets import Baskets
from mining.reading.cleaning.charges import charge_mask

_EVERYWHERE = 0.8
_ENOUGH_BASKETS = 20
_MOST_LISTED = 20
_HARMLESS = 0.01  # Giants with no more than this share of all pairs bend no result.


class Suspect(NamedTuple):
    item: str
    baskets: int
    why: str


class Giants(NamedTuple):
    """`baskets` baskets have more than `size` items, and hold `share` of all pairs of items."""

    size: int
    baskets: int
    largest: int
    share: float


def suspect_items(baskets: Baskets) -> list[Suspect]:
    """Items that are likely no products, or are in nearly every basket. The commonest is first."""
    counts = baskets.counts
    odd = charge_mask(baskets) & (counts > 0)
    everywhere = (counts >= _EVERYWHERE * len(baskets)) & (len(baskets) >= _ENOUGH_BASKETS)
    found = sorted(np.flatnonzero(odd | everywhere).tolist(), key=lambda item: -counts[item])[:_MOST_LISTED]
    why = {True: "is probably not a product", False: "is in nearly every basket"}
    return [Suspect(baskets.names[item], int(counts[item]), why[bool(odd[item])]) for item in found]


def giant_baskets(baskets: Baskets) -> Giants | None:
    """Baskets far larger than the rest, by Tukey's fence on the logarithms of their sizes."""
    sizes = baskets.rows.sizes
    low, high = np.quantile(sizes.clip(min=1), [0.25, 0.75])
    fence = max(50, 4 * high, high * (high / low) ** 1.5)
    size = int(round(fence, -1))
    giant, pairs = sizes > size, sizes * (sizes - 1.0)
    if pairs[giant].sum() <= _HARMLESS * pairs.sum():
        return None
    return Giants(size, int(giant.sum()), int(sizes.max()), float(pairs[giant].sum() / pairs.sum()))
