"""The groups of goods by which trips are told apart: categories where there are enough, or else items."""

from typing import NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from mining.analysis.labels import labels
from mining.analysis.missions.mixture import Contents
from mining.baskets import UNCATEGORISED, Baskets, number_names
from mining.core.rows import Rows
from mining.core.sparse import incidence
from mining.reading.cleaning.charges import charge_mask
from mining.reading.cleaning.items import is_brand

_FEWEST_CATEGORIES, _MOST_CATEGORIES, _MOST_ITEMS = 12, 600, 2000
_NEARLY_ALL = 0.9


class Goods(NamedTuple):
    """`members` is as [item, group]. Charges, and the rarest of very many items, are in no group."""

    names: list[str]
    members: sparse.csr_array

    @classmethod
    def of(cls, baskets: Baskets) -> Self:
        counts = np.where(charge_mask(baskets), 0, baskets.counts)
        for level in (level for level in baskets.catalog[:, 1:] if level.name in baskets.levels):
            values = level.cast(pl.String).replace(UNCATEGORISED, None).set(pl.Series(counts == 0), None)
            names, groups = number_names(values)
            covers = counts[groups >= 0].sum() >= _NEARLY_ALL * counts.sum()
            if covers and _FEWEST_CATEGORIES <= len(names) <= _MOST_CATEGORIES and not is_brand(level.name):
                return cls._of_groups(_plainest(baskets, names, groups, counts), groups)
        ids = np.argsort(-counts, kind="stable")[: min(_MOST_ITEMS, np.count_nonzero(counts))]
        groups = np.full(len(counts), -1, np.int32)
        groups[ids] = np.arange(len(ids))
        return cls._of_groups(_item_names(baskets, ids), groups)

    @classmethod
    def _of_groups(cls, names: list[str], groups: NDArray[np.int32]) -> Self:
        ids = np.flatnonzero(groups >= 0)
        return cls(
            names, sparse.csr_array((np.ones(len(ids)), (ids, groups[ids])), (len(groups), len(names)))
        )

    def contents(self, rows: Rows) -> Contents:
        return Contents.of(incidence(rows, self.members.shape[0]) @ self.members, rows.sizes)


def _plainest(
    baskets: Baskets, names: pl.Series, groups: NDArray[np.int32], counts: NDArray[np.int64]
) -> list[str]:
    """A category that is nearly all one item goes by that item's name, which says more."""
    totals = np.bincount(groups + 1, counts)[groups + 1]
    ids = np.flatnonzero((groups >= 0) & (counts >= _NEARLY_ALL * totals))
    return (
        names.clone().scatter(groups[ids], _item_names(baskets, ids)).to_list()
        if len(ids)
        else names.to_list()
    )


def _item_names(baskets: Baskets, ids: NDArray[np.intp]) -> list[str]:
    return [label.name for label in labels(baskets.catalog, baskets.names.gather(ids)).values()]
