"""Whose sales a promotion may move: the items' own, their siblings' and their partners'."""

from typing import NamedTuple, Self

import numpy as np
import polars as pl

from mining.analysis.chance import levels
from mining.analysis.chance.model import Chance
from mining.analysis.findings import evidence
from mining.baskets import UNCATEGORISED, Baskets
from mining.core.sparse import Ints
from mining.measures import Floats

_MOST_PARTNERS = 5
# Of many chosen items, only the best sellers are searched for partners.
_MOST_LEADS = 20
# A partner owes at least this share of its baskets to the items. Others add far more noise than sales.
_LEAST_OWED = 0.03
# A line counts for at most this many times its item's median line, so that no bulk order decides.
_BULK = 4


class Purchases(NamedTuple):
    """For each basket in the data: whether it `holds` any of some items, and what it spent on them.

    `sales` is the real sum, and `steady` has bulk orders spread over all of the item's lines. Without amounts
    both count the items.
    """

    holds: np.ndarray
    sales: Floats
    steady: Floats

    @classmethod
    def of(cls, baskets: Baskets, ids: Ints, priced: bool) -> Self:
        lines = np.flatnonzero(np.isin(baskets.rows.ids, ids, kind="table"))
        owners = np.searchsorted(baskets.rows.starts, lines, side="right") - 1
        amounts = (
            baskets.lines["amount"].gather(lines).fill_nan(0).fill_null(0) if priced else np.ones(len(lines))
        )
        amount = pl.col("amount")
        paid = amount.filter(amount > 0)
        cut = amount.clip(0, _BULK * paid.median())
        # What is cut is real money too, but for the odd order that is unlike all others.
        steady = cut * amount.clip(0, paid.quantile(0.99, "lower")).sum() / cut.sum()
        table = pl.DataFrame({"item": baskets.rows.ids[lines], "amount": amounts})
        figures = table.select(amount, steady=steady.over("item").fill_nan(0).fill_null(0))
        sums = (np.bincount(owners, figure.to_numpy(), len(baskets)).astype(np.float64) for figure in figures)
        return cls(np.bincount(owners, minlength=len(baskets)) > 0, *sums)

    def plus(self, other: Self) -> Self:
        return type(self)(self.holds | other.holds, self.sales + other.sales, self.steady + other.steady)


def siblings(baskets: Baskets, own: Ints, barred: np.ndarray) -> Ints:
    """The other items of the finest category that any of `own` is in, the commonest first."""
    if not baskets.levels:
        return own[:0]
    categories = baskets.catalog[baskets.levels[0]].cast(pl.String).replace(UNCATEGORISED, None)
    alike = categories.is_in(categories.gather(own).drop_nulls().implode()).fill_null(False).to_numpy()
    ids = np.setdiff1d(np.flatnonzero(alike & ~barred & (baskets.counts > 0)), own)
    return ids[np.argsort(-baskets.counts[ids], kind="stable")]


def partners(baskets: Baskets, own: Ints, barred: np.ndarray) -> Ints:
    """The few items that go with one of `own` beyond chance, as in findings, the most telling first."""
    chance, pairs = Chance.of(baskets), []
    for lead in own[np.argsort(-chance.counts[own], kind="stable")[:_MOST_LEADS]]:
        counts = chance.counts_beside(lead)
        others = np.flatnonzero(
            ~barred & (counts >= np.maximum(_LEAST_OWED * chance.counts, levels.LEAST_COUNT))
        )
        pairs.append(np.array([np.full(len(others), lead), others, counts[others]]))
    if not (candidates := np.hstack(pairs)).size:
        return own[:0]
    cutoff = levels.bonferroni(np.count_nonzero(chance.counts) * len(pairs))
    tested = evidence.confirm(chance, evidence.weigh(chance, *candidates), cutoff)
    owed = (pl.col("count") - pl.col("expected")) / chance.counts[candidates[1]]
    best = tested.filter("confirmed", owed >= _LEAST_OWED).sort(
        evidence.INTEREST, "attached", descending=True
    )
    return best["attached"].unique(maintain_order=True).head(_MOST_PARTNERS).to_numpy()
