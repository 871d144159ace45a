"""Evidence that two items do one job. Being rarely together is not enough: unrelated goods are too."""

import numpy as np
import polars as pl

from mining.analysis.chance import levels, significance
from mining.analysis.chance.model import Chance
from mining.analysis.chance.units import numbered
from mining.analysis.findings import evidence, kinship
from mining.baskets import Baskets, merge_lines
from mining.core.sparse import Ints
from mining.measures import Floats
from mining.reading.cleaning.charges import CATCH_ALL
from mining.search.pairs import Pairs

# A category says what its items are for only if it has at most so many of them, or this share of the range.
_NARROW_ITEMS, _NARROW_SHARE = 12, 0.1
# A companion is met this many times as often as by chance, and this many standard deviations more often.
_COMPANION_RATIO, _COMPANION_DEVIATIONS = 1.5, 3
# The least cosine between two items' lists of companions. A list that is shorter than `_WEAK_LIST`
# deviations counts for less, as one faint companion may be shared by luck.
_SAME_COMPANIONS, _WEAK_LIST = 0.4, 8
# How many times more customers than by chance must have bought both.
_SAME_CUSTOMERS = 1.2


def reasons(baskets: Baskets, apart: pl.DataFrame, pairs: Pairs, expected: Floats) -> pl.Series:
    """For each row of evidence, why its items do one job, or null. Companions are sought among `pairs`."""
    if apart.is_empty():
        return pl.Series("because", [], pl.String)
    lead, attached = evidence.columns(apart, "lead", "attached")
    return pl.select(
        because=pl.coalesce(
            pl.format("both are in {}", _category(baskets, apart)),
            pl.format("both go with {}", _companion(baskets, lead, attached, pairs, expected)),
            pl.when(_same_customers(baskets, lead, attached)).then(
                pl.lit("the same customers buy both, on different trips")
            ),
            pl.when(kinship.namesakes(baskets.catalog, apart)).then(pl.lit("their names say the same thing")),
        )
    ).to_series()


def _category(baskets: Baskets, apart: pl.DataFrame) -> pl.Expr:
    if not baskets.levels:
        return pl.lit(None, pl.String)
    names = baskets.catalog[baskets.levels[0]].cast(pl.String).alias("category")
    sizes = names.to_frame().select(pl.len().over("category")).to_series().gather(apart["lead"])
    narrow = sizes <= max(_NARROW_ITEMS, _NARROW_SHARE * len(names))
    shared = kinship.same_category(baskets.catalog, baskets.levels[0], apart)
    category = names.gather(apart["lead"])
    return pl.when(shared & narrow & ~category.str.contains(CATCH_ALL)).then(category)


def _companion(baskets: Baskets, lead: Ints, attached: Ints, pairs: Pairs, expected: Floats) -> pl.Series:
    """Where two items have much the same companions, the one that they share most."""
    excess = (pairs.counts - expected) / np.sqrt(expected + 1)
    linked = (pairs.counts >= _COMPANION_RATIO * expected) & (excess >= _COMPANION_DEVIATIONS)
    linked &= pairs.counts >= levels.LEAST_COUNT
    ids = np.unique(np.concatenate([pairs.first[linked], pairs.second[linked], lead, attached]))
    first, second, one, other = (
        np.searchsorted(ids, side) for side in (pairs.first[linked], pairs.second[linked], lead, attached)
    )
    weights = np.zeros((len(ids), len(ids)), np.float32)
    weights[first, second] = weights[second, first] = excess[linked]
    weights /= np.maximum(np.linalg.norm(weights, axis=1, keepdims=True), _WEAK_LIST)
    alike = np.flatnonzero((weights @ weights.T)[one, other] >= _SAME_COMPANIONS)
    shared = ids[(weights[one[alike]] * weights[other[alike]]).argmax(axis=1)]
    return pl.repeat(None, len(lead), dtype=pl.String, eager=True).scatter(
        alike, baskets.names.gather(shared)
    )


def _same_customers(baskets: Baskets, lead: Ints, attached: Ints) -> pl.Series:
    """Whether more customers bought both than chance would give, each customer taken as one large basket."""
    if not baskets.has("customer"):
        return pl.repeat(False, len(lead), eager=True)
    numbers = numbered(baskets.info["customer"])
    buyers = np.repeat(numbers, baskets.rows.sizes)
    known = buyers > 0
    rows, _ = merge_lines(buyers[known] - 1, baskets.rows.ids[known], int(numbers.max()))
    chance = Chance.of(Baskets(rows, baskets.catalog))
    both = chance.by_item[lead].multiply(chance.by_item[attached]).sum(axis=1)
    expected = chance.expect_items(lead, attached, both)
    beyond = significance.excess_p(both, expected) <= levels.bonferroni(len(lead))
    return pl.Series(beyond & (both >= _SAME_CUSTOMERS * expected.mean))
