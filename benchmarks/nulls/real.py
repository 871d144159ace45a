"""The real data that the experiments run on."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

import mining
from benchmarks import tills
from mining import Baskets

REAL: dict[str, Callable[[], Baskets]] = {
    "Complete Journey": cache(tills.complete_journey),
    "Online Retail": cache(tills.online_retail),
    "Bakery": cache(lambda: mining.read_baskets(tills.public_file("files/BreadBasket_DMS.csv"))),
}

# What an experiment gives: its headings, then its rows. Its docstring is the title.
Table = Iterator[Iterable[object]]


def by_unit() -> Iterator[tuple[str, Baskets, str]]:
    for name, load in REAL.items():
        yield from ((name, load(), unit) for unit in ("customer", "day") if unit == "day" or load().has(unit))


def with_customers() -> Iterator[tuple[str, Baskets]]:
    return ((name, baskets) for name, baskets, unit in by_unit() if unit == "customer")


def top_rules(baskets: Baskets, most: int = 500) -> mining.Rules:
    """The rules with the highest lift, which are the likeliest to rest on a few customers."""
    rules = mining.mine_rules(
        baskets, min_count=min(len(baskets) // 150, 150), min_confidence=0.1, max_length=3
    )
    return rules.top(most, by="lift")
