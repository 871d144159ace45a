"""Generated baskets of any size and density, for runtime curves and benchmarks.

After the method of Agrawal and Srikant (1994), as arules describes it under `random.transactions`: baskets
are filled from a pool of overlapping bundles, some far more popular than others, and each purchase of a
bundle leaves some of it out.
"""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.baskets import Baskets
from mining.core.rows import Rows
from mining.errors import InputError

_BUNDLE_LENGTH = 4


def generate_baskets(count: int, items: int = 1000, mean_length: float = 10, seed: int = 0) -> Baskets:
    """`count` baskets over a range of `items`. A seed gives the same bundles at any count."""
    if count < 1 or not 1 <= mean_length <= items:
        raise InputError("Generated data needs a basket or more, and a mean length from 1 to the item count.")
    random = np.random.default_rng(seed)
    bundles = _bundles(random, items)
    popularity = random.exponential(size=len(bundles))
    intact = random.normal(0.75, 0.1, len(bundles)).clip(0.3, 1)
    sizes = np.minimum(1 + random.poisson(mean_length - 1, count), items)

    bought = np.empty(0, np.int32)
    while (short := sizes.sum() - len(bought)) > 0:
        picks = random.choice(
            len(bundles), short // (_BUNDLE_LENGTH - 1) + 1, p=popularity / popularity.sum()
        )
        lengths = bundles.sizes[picks]
        entries = np.repeat(bundles.starts[picks + 1] - lengths.cumsum(), lengths) + np.arange(lengths.sum())
        kept = random.random(len(entries)) < np.repeat(intact[picks], lengths)
        bought = np.append(bought, bundles.ids[entries[kept]][:short])

    names = pl.Series("item", [f"item {item:0{len(str(items))}}" for item in range(1, items + 1)])
    return Baskets(_fill(random, sizes, bought, items), names.to_frame())


def _bundles(random: np.random.Generator, items: int) -> Rows:
    """Two bundles per item in the range. Each takes about a third of its items from the one before."""
    bundles: list[list[int]] = [[]]
    for length in 1 + random.poisson(_BUNDLE_LENGTH - 1, 2 * items):
        shared = [item for item in bundles[-1] if random.random() < 1 / 3][:length]
        bundles.append(sorted({*shared, *random.integers(items, size=length - len(shared)).tolist()}))
    return Rows.from_lists(bundles[1:])


def _fill(random: np.random.Generator, sizes: NDArray[Any], bought: NDArray[Any], items: int) -> Rows:
    """Cut the purchases into baskets, and swap repeats for random items so that the sizes hold."""
    keys = np.repeat(np.arange(len(sizes)), sizes) * items + bought
    unsettled = np.arange(len(keys))
    while len(unsettled):
        keys[unsettled] = ordered = np.sort(keys[unsettled])
        repeats = unsettled[1:][ordered[1:] == ordered[:-1]]
        owners = keys[repeats] // items
        keys[repeats] = owners * items + random.integers(items, size=len(repeats))
        unsettled = unsettled[np.isin(ordered // items, owners)]
    return Rows.from_sizes(sizes, keys % items)
