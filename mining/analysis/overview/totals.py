"""The first things to know about baskets: their totals, their sizes, and how often each item is bought."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from mining.analysis.overview.item_tables import categories_beside
from mining.baskets import Baskets
from mining.measures import support
from mining.text.words import counted, money, number, percent


@dataclass(frozen=True)
class Headline:
    label: str
    value: str


def headlines(baskets: Baskets) -> list[Headline]:
    """The totals that the data offers, ready to show."""
    n = max(len(baskets), 1)
    figures = {
        "Baskets": f"{len(baskets):,}",
        "Items": f"{np.count_nonzero(baskets.counts):,}",
        "Items per basket": number(len(baskets.rows.ids) / n),
    }
    if baskets.has("amount"):
        sales = float(baskets.lines["amount"].sum())
        figures["Basket sales"] = money(sales, baskets.currency)
        figures["Average basket"] = money(sales / n, baskets.currency)
    if baskets.has("customer"):
        figures["Customers"] = f"{baskets.info['customer'].drop_nulls().n_unique():,}"
    return [Headline(*figure) for figure in figures.items()]


def item_frequencies(baskets: Baskets) -> pl.DataFrame:
    """Each item that occurs, commonest first: `item`, `count`, `support`, and any `sales` and categories."""
    table = pl.DataFrame({"item": baskets.names, "count": baskets.counts})
    table = table.with_columns(support=support(n=len(baskets), ab=baskets.counts))
    if baskets.has("amount"):
        amounts = baskets.lines["amount"].fill_null(0).to_numpy()
        table = table.with_columns(sales=np.bincount(baskets.rows.ids, amounts, table.height))
    table = categories_beside(table, baskets)
    return table.filter(baskets.counts > 0).sort("count", descending=True, maintain_order=True)


def item_sentence(frequencies: pl.DataFrame, item: str) -> str:
    place = frequencies["item"].index_of(item)
    if place is None:
        return f"{item} is in none of these baskets."
    count, share = frequencies.select("count", "support").row(place)
    return (
        f"{item} is in {percent(share)} of baskets ({count:,}), "
        f"which makes it number {place + 1:,} of {counted(frequencies.height, 'item')}."
    )


def basket_sizes(baskets: Baskets) -> pl.DataFrame:
    """How many baskets have each `size`, as `count` and `support`."""
    counts = np.bincount(baskets.rows.sizes)
    sizes = np.flatnonzero(counts)
    shares = support(n=len(baskets), ab=counts[sizes])
    return pl.DataFrame({"size": sizes, "count": counts[sizes], "support": shares})


def search_items(frequencies: pl.DataFrame, words: str, most: int) -> list[str]:
    """The commonest items whose names hold all of `words`, in any letter case."""
    names = frequencies["item"]
    for word in words.lower().split():
        names = names.filter(names.str.to_lowercase().str.contains(word, literal=True))
    return names.head(most).to_list()
