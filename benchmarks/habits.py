"""What the views of items and customers cost as the lines grow, and the also-bought table as the range does.

python -m benchmarks.habits [lines] [feed]

Times are CPU seconds of all threads together.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

from benchmarks import tills
from mining import Recommender, Study
from mining.analysis.overview.days import Days
from mining.baskets import Baskets
from mining.core.rows import Rows


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def copied(baskets: Baskets, times: int, new_products: bool = False) -> Baskets:
    """The same trade so many times over, each time with other customers, and perhaps other products."""
    width, copies = len(baskets.names) * new_products, range(times)
    rows = Rows.joined([Rows(baskets.rows.starts, baskets.rows.ids + copy * width) for copy in copies])
    info = pl.concat(baskets.info.with_columns(pl.col("customer") + f"-{copy}") for copy in copies)
    ranges = (baskets.catalog.select(f"{copy} " + pl.col("item")).rename(lambda _: "item") for copy in copies)
    catalog = pl.concat(ranges) if new_products else baskets.catalog
    return replace(baskets, rows=rows, info=info, catalog=catalog, lines=pl.concat([baskets.lines] * times))


def lines() -> None:
    """Each view from nothing but the baskets: its result and its chart."""
    data = [types := tills.complete_journey(), tills.complete_journey("product_id"), copied(types, 10)]
    views = {
        "Scorecard": ("scorecard", {}),
        "Coming back": ("repeats", {}),
        "Second order": ("first_orders", {}),
        "Flow": ("first_orders", {"flow": True}),
        "Overdue list": ("customer_list", {"overdue": True}),
    }
    print(
        "| View |", " | ".join(f"{len(one.rows.ids):,} lines, {len(one.items):,} items" for one in data), "|"
    )
    print("|---" + "|---:" * len(data) + "|")
    for title, (name, chosen) in views.items():
        costs = []
        for baskets in [types, *data]:  # The first turn loads what is needed.
            best = {"bought": baskets.names[int(baskets.counts.argmax())]} if "overdue" in chosen else {}
            costs.append(seconds(Study(baskets).changed(**{name: chosen | best}).chart, name))
        print(f"| {title} |", " | ".join(f"{cost:.2f}" for cost in costs[1:]), "|")


def feed() -> None:
    retail = tills.online_retail()
    days = Days.of(retail)
    live = retail.names.filter(days.on_sale(retail)[1] > days.last - 90).implode()
    table = Recommender(retail).also_bought(10).to_polars()
    codes = retail.catalog.filter(pl.col("item").is_in(table["item"].implode()))["code"]
    print(
        f"\nOnline Retail: {len(table):,} rows for {len(codes):,} products. On fewer than five orders: "
        f"{(table['count'] < 5).sum():,}. Pointing to something unsold for 90 days: "
        f"{(~table['also_bought'].is_in(live)).sum():,}. "
        f"Second lists of a code: {len(codes) - codes.n_unique()}.\n"
    )
    print("| Products | Also bought (s) |\n|---:|---:|")
    products = tills.complete_journey("product_id")
    for times in 1, 2:
        recommender = Recommender(copied(products, times, new_products=True))
        cost = np.median([seconds(recommender.also_bought) for _ in range(3)])
        print(f"| {times * len(products.items):,} | {cost:.2f} |")


if __name__ == "__main__":
    for part in lines, feed:
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
