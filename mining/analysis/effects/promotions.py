"""When and where some items were promoted, and so which days and stores are no fair control."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.measures import Floats
from mining.slices import Slice

# Some products are always on display somewhere. So a day is promoted when its cover is this many times that
# of the quiet days, the lowest quarter, and is unfit for a control when that is more than a sliver of trade.
_LOUDER, _SLIVER = 1.5, 0.05
# A promotion in stores with this share of the baskets leaves too few to compare with.
_EVERYWHERE = 0.9


@dataclass(frozen=True, eq=False)
class Promotions:
    """`rows` has a `start`, an `end`, a `store` or null for all, and the `share` of the items that took part.

    The methods take the `days` with trade, in order, and the store of each basket that counts.
    """

    rows: pl.DataFrame
    weekly: bool

    def disturbed(self, days: pl.Series, stores: pl.Series | None) -> NDArray[np.bool_]:
        """Which days had the items promoted in these stores."""
        cover = self._cover(days, stores)
        quiet = np.quantile(cover, 0.25)
        return cover > max(_LOUDER * quiet, quiet + _SLIVER)

    def stores_during(self, days: pl.Series, period: NDArray[np.bool_]) -> list[str]:
        """The stores that promoted the items in the period more than they do otherwise."""
        first, last = self._places(days)
        inside, outside = (np.append(0, np.cumsum(mask)) / max(mask.sum(), 1) for mask in (period, ~period))
        excess = inside[last] - inside[first] - _LOUDER * (outside[last] - outside[first])
        by_store = self.rows.select("store", excess=pl.col("share") * excess).group_by("store").sum()
        return by_store.filter(pl.col("excess") > _SLIVER)["store"].drop_nulls().to_list()

    def periods(self, days: pl.Series, stores: pl.Series | None) -> list[Slice]:
        """Each promotion: the latest first or, where weeks run together into one, the widest first."""
        first, last = self._places(days)
        rows = self.rows.with_columns(trade=self._trade(stores)).filter(last > first, pl.col("trade") > 0)
        if self.weekly:
            cover = self._cover(days, stores)
            edges = np.diff(cover > _LOUDER * np.quantile(cover, 0.25), prepend=False, append=False)
            runs = sorted(
                np.flatnonzero(edges).reshape(-1, 2).tolist(), key=lambda run: -cover[slice(*run)].mean()
            )
            spans = [(days[start], days[end - 1]) for start, end in runs]
            found = [
                (*span, rows.filter(pl.col("start") <= span[1], pl.col("end") >= span[0])) for span in spans
            ]
        else:
            latest = rows.sort("start", "end", descending=True).group_by("start", "end", maintain_order=True)
            found = [(start, min(end, days[-1]), some) for (start, end), some in latest]
        return [Slice(start, end, stores=_stores(some)) for start, end, some in found]

    def _cover(self, days: pl.Series, stores: pl.Series | None) -> Floats:
        """For each day, the share of the items' usual trade that was under promotion."""
        weights = (self.rows["share"] * self._trade(stores)).to_numpy()
        began, ended = (np.bincount(places, weights, len(days) + 1) for places in self._places(days))
        return np.clip(np.cumsum(began - ended)[:-1].round(9), 0, 1)

    def _trade(self, stores: pl.Series | None) -> pl.Series:
        """For each row, its store's share of the baskets."""
        tally = dict(stores.drop_nulls().value_counts(normalize=True).rows()) if stores is not None else {}
        shares = pl.col("store").replace_strict(tally, default=0, return_dtype=pl.Float64)
        return self.rows.select(
            trade=pl.when(pl.col("store").is_null()).then(1.0).otherwise(shares)
        ).to_series()

    def _places(self, days: pl.Series) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """For each row, its first place among the days and the one after its last."""
        known, start, end = (
            one.to_physical().to_numpy() for one in (days, self.rows["start"], self.rows["end"])
        )
        return np.searchsorted(known, start), np.searchsorted(known, end, side="right")


def _stores(rows: pl.DataFrame) -> list[str]:
    stores = rows.unique("store").sort("store")
    return [] if stores["trade"].sum() >= _EVERYWHERE else stores["store"].to_list()
