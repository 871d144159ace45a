"""What the views of items and customers cost as the lines grow, and the also-bought table as the range does.

Also whether any first purchase is said to bring a second order where none can.

python -m benchmarks.habits [lines] [feed] [nulls]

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
from mining.analysis.charges import charges_in
from mining.analysis.overview.days import Days
from mining.analysis.repeating.first_orders import judged
from mining.analysis.repeating.orders import Orders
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


def shuffled_verdicts(baskets: Baskets, seed: int, by_size: bool = False) -> int:
    """How many items are called better or worse, with first orders shuffled among customers.

    `by_size` swaps them only between orders of the same size, which keeps what size really has to do with it.
    """
    orders, rng = Orders.of(baskets, charges_in(baskets), None), np.random.default_rng(seed)
    rows = orders.first.rows
    sizes = rows.sizes * by_size
    taken = np.empty(len(rows), np.int64)
    taken[np.argsort(sizes, kind="stable")] = np.lexsort((rng.random(len(rows)), sizes))
    found = judged(replace(orders, first=Baskets(rows.take(taken), baskets.catalog)))
    return found.frame["verdict"].count()


def nulls() -> None:
    print("\n| First orders | Items judged | With a verdict | Shuffles of 50 with any | By size |")
    print("|---|---:|---:|---:|---:|")
    for name, read in {
        "Online Retail": tills.online_retail,
        "Complete Journey": tills.complete_journey,
    }.items():
        baskets = read()
        real = Study(baskets).table("first_orders")["verdict"]
        false = [sum(shuffled_verdicts(baskets, seed, by) > 0 for seed in range(50)) for by in (False, True)]
        print(f"| {name} | {len(real):,} | {real.count()} | {false[0]} | {false[1]} |")


if __name__ == "__main__":
    for part in lines, feed, nulls:
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
