"""Simulated tills whose true associations are known, for judging findings."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.analysis.chance.units import customers_of, numbered
from mining.baskets import Baskets, merge_lines, sum_lines
from mining.core.rows import Rows
from mining.core.sparse import incidence
from mining.slices import Slice

STORES = 10


def till(seed: int, n: int = 200_000, items: int = 2_000) -> Baskets:
    """No item affects another, but basket sizes, store ranges and seasons are uneven.

    An item's id is its rank in popularity. In a small range the first few are in most baskets.
    """
    random = np.random.default_rng(seed)
    stores = random.choice(STORES, n, p=random.dirichlet(np.full(STORES, 3)))
    months = random.integers(12, size=n)
    sizes = np.ceil(random.lognormal(random.uniform(1.2, 1.9, STORES)[stores], 0.9)).astype(np.int64)
    stocked = random.random((STORES, items)) < random.choice([1, 0.7, 0.3], items, p=[0.5, 0.3, 0.2])
    stocked[random.integers(STORES, size=items), np.arange(items)] = stocked[:, 0] = True
    seasons = np.where(random.random(items) < 0.1, random.dirichlet(np.full(12, 0.3), items).T * 12, 1)
    owners = np.repeat(np.arange(n), sizes)
    cells = (stores * 12 + months)[owners]
    ids = np.empty(len(owners), np.int32)
    for cell in np.unique(cells):
        weights = stocked[cell // 12] * seasons[cell % 12] / (np.arange(items) + 2.0)
        lines = np.flatnonzero(cells == cell)
        ids[lines] = random.choice(items, len(lines), p=weights / weights.sum())
    days = (np.datetime64("2024-01") + months).astype("datetime64[us]")
    info = pl.DataFrame({"time": days, "store": pl.Series(stores).cast(pl.String)})
    return replace(_baskets(owners, ids, n, items), info=info)


def from_matrix(held: NDArray[np.bool_], **info: Any) -> Baskets:
    """Baskets from a table of baskets by items, with the given columns of `info`."""
    owners, ids = np.nonzero(held)
    return replace(_baskets(owners, ids, *held.shape), info=pl.DataFrame(info))


def plant(baskets: Baskets, seed: int, pairs: int = 20) -> tuple[Baskets, set[frozenset[str]]]:
    """Add B to 15% of A's baskets, for pairs of items that rank from 100 to 1,200 in popularity."""
    random = np.random.default_rng(seed)
    ranked = np.argsort(-baskets.counts, kind="stable")
    chosen = random.choice(ranked[100:1200], (pairs, 2), replace=False)
    owners, ids = [baskets.rows.owners], [baskets.rows.ids]
    for a, b in chosen:
        owners.append(owners[0][(ids[0] == a) & (random.random(len(ids[0])) < 0.15)])
        ids.append(np.full(len(owners[-1]), b, np.int32))
    rows, _ = merge_lines(np.concatenate(owners), np.concatenate(ids), len(baskets))
    return replace(baskets, rows=rows), {frozenset(baskets.names.gather(pair)) for pair in chosen}


def shuffled(baskets: Baskets, seed: int, rounds: int = 30) -> Baskets:
    """Swap items between baskets at random, keeping every basket's size and every item's count."""
    random = np.random.default_rng(seed)
    owners, ids = baskets.rows.owners.astype(np.int64) << 32, baskets.rows.ids.copy()
    for _ in range(rounds):
        one, other = random.permutation(len(ids))[: len(ids) // 2 * 2].reshape(2, -1)
        keys = pl.Series(np.concatenate([owners[one] | ids[other], owners[other] | ids[one], owners | ids]))
        allowed = keys.is_unique().to_numpy()[: 2 * len(one)].reshape(2, -1).all(axis=0)
        ids[one[allowed]], ids[other[allowed]] = ids[other[allowed]], ids[one[allowed]]
    return Baskets(merge_lines(baskets.rows.owners, ids, len(baskets))[0], baskets.catalog, baskets.info)


def drawn(baskets: Baskets, unit: str, lots: int, seed: int) -> Baskets:
    """With the attribute `lot`: one of so many, drawn for each "customer" or each "day"."""
    numbers = _numbers(baskets, unit)
    lot = np.random.default_rng(seed).permutation(numbers.max() + 1)[numbers] % lots
    return replace(baskets, info=baskets.info.with_columns(lot=pl.Series(lot).cast(pl.String)))


def displaced(baskets: Baskets, seed: int) -> Baskets:
    """Whole days change places, and each customer keeps to a store and an hour that are drawn by lot."""
    random = np.random.default_rng(seed)
    days = baskets.info["time"].dt.truncate("1d").unique().sort().to_numpy()
    customers = _numbers(baskets, "customer") if baskets.has("customer") else np.arange(len(baskets))
    stores, hours = random.integers([[0], [8]], 20, (2, customers.max() + 1))[:, customers]
    times = random.permutation(days)[_numbers(baskets, "day") - 1] + hours.astype("timedelta64[h]")
    return replace(
        baskets, info=baskets.info.with_columns(time=times, store=pl.Series(stores).cast(pl.String))
    )


def plant_spots(baskets: Baskets, seed: int, share: float) -> tuple[Baskets, set[frozenset[str]]]:
    """Add B to a `share` of A's baskets in each of eight slices, for items that rank from 20 to 200."""
    random = np.random.default_rng(seed)
    slices = [Slice(hours="17-19"), Slice(hours="12-15"), Slice(weekdays="weekend"), Slice(weekdays="fri")]
    slices += [Slice(months="nov"), Slice(months="jun-aug")]
    slices += [Slice(stores=store) for store in baskets.info["store"].value_counts(sort=True)["store"][:2]]
    chosen = random.choice(
        np.argsort(-baskets.counts, kind="stable")[20:200], (len(slices), 2), replace=False
    )
    links = [(a, b, share * one.select(baskets)) for (a, b), one in zip(chosen, slices, strict=True)]
    return _linked(baskets, links, random), {frozenset(baskets.names.gather(pair)) for pair in chosen}


def doubled(baskets: Baskets, item: str, during: Slice, seed: int) -> Baskets:
    """Each line of an item in the slice is copied to another basket there, if enough are left without it."""
    inside, owners, ids = during.select(baskets), baskets.rows.owners, baskets.rows.ids
    lines = np.flatnonzero((ids == baskets.ids_of([item])[0]) & inside[owners])
    without = np.setdiff1d(np.flatnonzero(inside), owners[lines])
    takers = np.random.default_rng(seed).permutation(without)[: len(lines)]
    lines = np.append(np.arange(len(ids)), lines[: len(takers)])
    rows, entries = merge_lines(np.append(owners, takers), ids[lines], len(baskets))
    figures = (
        sum_lines(baskets.lines[lines], entries, len(rows.ids)) if baskets.lines.width else baskets.lines
    )
    return replace(baskets, rows=rows, lines=figures)


def forked(baskets: Baskets, seed: int, forks: int = 10) -> Baskets:
    """Some common items each bring two others, independently: pairs that make no triple."""
    random = np.random.default_rng(seed)
    chosen = random.choice(np.argsort(-baskets.counts, kind="stable")[: 6 * forks], (forks, 3), replace=False)
    share = np.full(len(baskets), 0.3)
    return _linked(baskets, [(a, b, share) for a, *others in chosen for b in others], random)


def resampled(baskets: Baskets, seed: int, n: int) -> Baskets:
    """`n` baskets drawn with replacement: a sample of a population whose every figure is known."""
    drawn = np.random.default_rng(seed).integers(len(baskets), size=n)
    ids = incidence(baskets.rows, len(baskets.names))[drawn].indices
    info = baskets.info[drawn] if baskets.info.width else baskets.info
    return Baskets(Rows.from_sizes(baskets.rows.sizes[drawn], ids), baskets.catalog, info)


def _numbers(baskets: Baskets, unit: str) -> NDArray[Any]:
    customers = customers_of(baskets) if unit == "customer" else None
    return numbered(baskets.info["time"].dt.date()) if customers is None else customers


def _linked(
    baskets: Baskets, links: list[tuple[int, int, NDArray[Any]]], random: np.random.Generator
) -> Baskets:
    """For each link, add its second item to the baskets of its first, by the chance given for each basket."""
    owners, ids = [baskets.rows.owners], [baskets.rows.ids]
    for a, b, chances in links:
        holders = owners[0][ids[0] == a]
        owners.append(holders[random.random(len(holders)) < chances[holders]])
        ids.append(np.full(len(owners[-1]), b, np.int32))
    rows, _ = merge_lines(np.concatenate(owners), np.concatenate(ids), len(baskets))
    return Baskets(rows, baskets.catalog, baskets.info)


def _baskets(owners: NDArray[Any], ids: NDArray[Any], n: int, items: int) -> Baskets:
    names = pl.Series("item", [f"P{item:05}" for item in range(items)])
    return Baskets(merge_lines(owners, ids.astype(np.int32), n)[0], names.to_frame())
