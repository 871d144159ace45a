"""Did it work? Fortnights that are drawn by lot, as they are and with an item's sales doubled."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

import numpy as np

import mining
from benchmarks import planted
from benchmarks.nulls.real import REAL, Table
from mining import Baskets, Slice
from mining.analysis.charges import charges_in
from mining.analysis.effects.result import PARTS, UNKNOWN
from mining.slices import day_range

_TRIALS_A_RUN = 5
_STORES, _TREATED = 30, 10


def placebos(runs: int) -> Table:
    """Did it work? Fortnights drawn by lot that are called an effect, of those that could be judged"""
    yield "Data", "Items", *(part.capitalize() for part in PARTS)
    for name, words, baskets, trials in _trials(runs):
        yield name, words, *_called(baskets, trials)


def moves_never_made(runs: int) -> Table:
    """Did it work? The same, with periods that run from the fortnight's first day to the end of the data"""
    yield "Data", "Items", *(part.capitalize() for part in PARTS)
    for name, words, baskets, trials in _trials(runs):
        yield name, words, *_called(baskets, [(item, replace(during, end=None)) for item, during in trials])


def doublings(runs: int) -> Table:
    """Did it work? The same fortnights, with each of the item's lines copied to another of their baskets"""
    yield "Data", "Items", "Fortnights", "Found", "Too little data", "Missed", "Interval covers 2"
    for name, words, baskets, trials in _trials(runs):
        rows = [
            mining.effect(planted.doubled(baskets, item, during, seed), item, during).of("own")
            for seed, (item, during) in enumerate(trials)
        ]
        found, unknown = (sum(row["verdict"] == one for row in rows) for one in ("rose", UNKNOWN))
        covered = [row["change_low"] <= 2 <= row["change_high"] for row in rows if row["change_high"]]
        yield (
            name,
            words,
            len(rows),
            found,
            unknown,
            len(rows) - found - unknown,
            f"{sum(covered)} of {len(covered)}",
        )


def _called(baskets: Baskets, trials: list[tuple[str, Slice]]) -> list[str]:
    tables = [mining.effect(baskets, item, during).to_polars() for item, during in trials]
    called = np.sum([table["significant"] for table in tables], axis=0)
    judged = np.sum([table["change_low"].is_not_null() for table in tables], axis=0)
    return [f"{some} of {of}" if of else "–" for some, of in zip(called, judged, strict=True)]


def _trials(runs: int) -> Iterator[tuple[str, str, Baskets, list[tuple[str, Slice]]]]:
    """Items among the best sellers, each with a fortnight in all stores, or in some of the busiest."""
    cases = [("Complete Journey", 100, 0), ("Complete Journey", 100, _TREATED)]
    cases += [("Online Retail", 10, 0), ("Online Retail", 200, 0), ("Bakery", 5, 0), ("Bakery", 25, 0)]
    for name, best, treated in cases:
        baskets, random, trials = REAL[name](), np.random.default_rng(1), []
        sold = np.where(charges_in(baskets).mask, 0, baskets.counts)
        items = baskets.names.gather(np.argsort(-sold, kind="stable")[:best])
        stores = baskets.info["store"].value_counts(sort=True)["store"][:_STORES].sort() if treated else []
        first, last = day_range(baskets.info) or ()
        for _ in range(runs * _TRIALS_A_RUN):
            start = first + timedelta(int(random.integers((last - first).days - 12)))
            during = Slice(start, start + timedelta(13), stores=list(random.permutation(stores)[:treated]))
            trials.append((str(random.choice(items)), during))
        yield name, f"top {best}" + (f", in {treated} stores" if treated else ""), baskets, trials


EXPERIMENTS = [placebos, moves_never_made, doublings]
