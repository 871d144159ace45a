"""What is said of customers: segments' tastes, kinds of trip, and first orders that bring a second."""

from dataclasses import replace

import numpy as np
import polars as pl

import mining
from benchmarks import planted
from benchmarks.nulls.real import REAL, Table, with_customers
from mining.analysis.charges import charges_in
from mining.analysis.people import Customers
from mining.analysis.repeating.first_orders import judged
from mining.analysis.repeating.orders import Orders
from mining.analysis.segments.tastes import tastes
from mining.baskets import Baskets


def segments(runs: int) -> Table:
    """A segment of Complete Journey's households drawn by lot: the runs in which any item stands out"""
    yield "Share of the households", "Runs", "Runs with any item"
    baskets = REAL["Complete Journey"]()
    customers = Customers.of(baskets)
    for share in 0.5, 0.03:
        claims = 0
        for seed in range(runs):
            drawn = (np.random.default_rng(seed).random(len(customers)) < share)[customers.numbers]
            described = baskets.described({"lot": pl.Series(np.where(drawn, "in", "out"))})
            claims += tastes(described, "lot", "in").to_polars()["significant"].any()
        yield f"{share:.0%}", runs, claims


def trips(runs: int) -> Table:
    """Kinds of trip, after shuffling items between baskets"""
    yield "Data", "Runs", "Runs with any kind"
    for name, load in REAL.items():
        yield name, runs, sum(len(mining.trips(planted.shuffled(load(), seed))) > 0 for seed in range(runs))


def first_orders(runs: int) -> Table:
    """First orders shuffled among customers: runs in which any item is said to bring more or fewer back"""
    yield "Data", "Runs", "Any verdict", "Any, shuffled within a size of order"
    for name, baskets in with_customers():
        claims = (
            [shuffled_verdicts(baskets, seed, by_size) for seed in range(runs)] for by_size in (False, True)
        )
        yield name, runs, *map(np.count_nonzero, claims)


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


EXPERIMENTS = [segments, trips, first_orders]
