"""A year at a simulated supermarket chain. `python -m data.simulation` writes the bundled sample.

A basket is a handful of purchases that suit the household and the kind of trip, plus the customer's routines
and the items of any occasion that they have in mind, plus what the pairings add. Every step works on all
baskets at once, so that millions are cheap to make.
"""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from data import chain
from data.chain import DAYS, FOLDER, HABITS, ID, MONTH, PRODUCTS, SEASONS, STOCKED, STORES, WEEKDAY

SAMPLE = FOLDER / "supermarket.parquet"
STORM = HABITS["storm"]["start"], HABITS["storm"]["end"]

_HOUSEHOLDS, _TRIPS = HABITS["households"], HABITS["trips"]
_TASTES = np.array([chain.factors(household) for household in _HOUSEHOLDS.values()])
_PURPOSES = np.array([chain.factors(trip) for trip in _TRIPS.values()])
_FAVOURITES = 6
_FAVOURED = 0.2  # The share of everyday purchases that are the customer's favourites.

Lines = tuple[NDArray[Any], NDArray[Any]]  # The basket and the item of each line.


def simulate(baskets: int = 50_000, seed: int = 0) -> pl.DataFrame:
    """A till export with an item per line: about seven lines a basket, and a few returns besides."""
    rng = np.random.default_rng(seed)
    people = _people(rng, baskets)
    visits = _visits(rng, people, baskets)
    lines = _join(_everyday(rng, people, visits), *_routines(rng, people, visits), *_occasions(rng, visits))
    lines = _substitute(rng, visits, _pair_up(rng, visits, lines))
    return _till(rng, visits, lines)


def customers(baskets: int = 50_000, seed: int = 0) -> pl.DataFrame:
    """The loyalty scheme's table for what `simulate` gives."""
    people = _people(np.random.default_rng(seed), baskets)
    return pl.select(
        customer=_card(pl.int_range(len(people))),
        household=pl.Series(list(_HOUSEHOLDS)).gather(people["household"]),
    )


def _card(person: pl.Expr) -> pl.Expr:
    return "C" + (person + 10_001).cast(pl.String)


def _draw(rng: np.random.Generator, weights: Any, rows: NDArray[Any]) -> NDArray[np.int16]:
    """For each entry of `rows`, a column drawn by the weights in that row."""
    totals = np.cumsum(weights, axis=1)
    edges = totals / totals[:, -1:] + np.arange(len(totals))[:, None]
    drawn = np.searchsorted(edges.ravel(), rows + rng.random(len(rows)), side="right")
    return (drawn % totals.shape[1]).astype(np.int16)


def _join(*parts: Lines) -> Lines:
    return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])


def _people(rng: np.random.Generator, baskets: int) -> pl.DataFrame:
    """The customers. Some join during the year and some leave, but never the first."""
    n = max(baskets // 25, 1)
    turn, day = rng.random(n) * (np.arange(n) > 0), rng.integers(len(DAYS), size=n)
    return pl.DataFrame(
        {
            "keenness": rng.gamma(2, size=n),
            "household": _draw(rng, [[kind["share"] for kind in _HOUSEHOLDS.values()]], np.zeros(n)),
            "store": _draw(rng, [chain.STORE_TRADE], np.zeros(n)),
            "first": np.where(turn > 0.8, day, 0),
            "last": np.where((turn > 0.6) & (turn <= 0.8), day, len(DAYS)),
        }
    )


def _visits(rng: np.random.Generator, people: pl.DataFrame, n: int) -> pl.DataFrame:
    """Who comes when and where, in order of time, what for, and with how large an appetite."""
    stormy = chain.during(HABITS["storm"]).any(axis=1)
    trade = chain.WEEKDAY_TRADE[WEEKDAY] * chain.MONTH_TRADE[MONTH] * np.where(stormy, 1.4, 1)
    day = _draw(rng, [trade], np.zeros(n))
    weekend = WEEKDAY[day] >= 5
    hour = chain.OPENING_HOUR + _draw(rng, chain.HOUR_TRADE, weekend)
    minute = hour * 60 + rng.integers(60, size=n)

    keenness, household, usual, first, last = (column.to_numpy() for column in people)
    person, undecided = np.zeros(n, np.int64), np.arange(n)
    while len(undecided):
        person[undecided] = drawn = rng.choice(len(people), len(undecided), p=keenness / keenness.sum())
        undecided = undecided[(day[undecided] < first[drawn]) | (day[undecided] > last[drawn])]
    store = np.where(rng.random(n) < 0.85, usual[person], _draw(rng, [chain.STORE_TRADE], np.zeros(n)))
    shares, sizes = (np.array([trip[what] for trip in _TRIPS.values()]) for what in ("share", "size"))
    trip = _draw(rng, shares.T, np.where(weekend, 2, hour >= 16))
    appetite = rng.gamma(2.2, 1 / 2.2, n) * chain.STORE_BASKET[store] * sizes[trip]
    payment = _draw(rng, [[50, 28, 22], [72, 10, 18]], appetite > 0.7)
    visits = pl.DataFrame(
        {
            "time": (DAYS[day] + minute.astype("timedelta64[m]")).astype("datetime64[us]"),
            "day": day,
            "hour": hour,
            "store": store,
            "person": person,
            "household": household[person],
            "has_card": rng.random(n) >= 0.15,
            "payment": pl.Series(["card", "cash", "mobile"]).gather(payment),
            "trip": trip,
            "appetite": appetite,
        }
    )
    return visits.sort("time", maintain_order=True)


def _everyday(rng: np.random.Generator, people: pl.DataFrame, visits: pl.DataFrame) -> Lines:
    """Purchases that depend on the day, the store, the customer and the trip, but not on each other."""
    weights = chain.demand()[:, :, None, None] * _TASTES[:, None] * _PURPOSES
    setting = np.ravel_multi_index(
        tuple(visits[name].to_numpy() for name in ("day", "store", "household", "trip")), weights.shape[:-1]
    )
    basket = np.repeat(np.arange(len(visits), dtype=np.int32), 1 + rng.poisson(4.6 * visits["appetite"]))
    item = _draw(rng, weights.reshape(-1, len(ID)), setting[basket])

    staples = (PRODUCTS["popularity"] * PRODUCTS["season"].is_null()).to_numpy() * STOCKED.all(axis=0)
    favourites = _draw(rng, staples * _TASTES, np.repeat(people["household"].to_numpy(), _FAVOURITES))
    favoured = np.flatnonzero(rng.random(len(basket)) < _FAVOURED)
    first = visits["person"].to_numpy()[basket[favoured]] * _FAVOURITES
    item[favoured] = favourites[first + rng.integers(_FAVOURITES, size=len(favoured))]
    return basket, item


def _routines(rng: np.random.Generator, people: pl.DataFrame, visits: pl.DataFrame) -> list[Lines]:
    person, day = visits["person"].to_numpy(), visits["day"].to_numpy()
    parts = []
    for routine in HABITS["routines"]:
        keeps = rng.random(len(people)) < routine["share"]
        phase, stop = rng.integers([[routine["days"]], [4 * len(DAYS)]], size=(2, len(people)))
        cycle = person * len(DAYS) + (day + phase[person]) // routine["days"]
        due = pl.Series(cycle).is_first_distinct().to_numpy() & keeps[person] & (day < stop[person])
        parts.append(_add(rng, np.flatnonzero(due), routine["item"], 1))
    return parts


def _occasions(rng: np.random.Generator, visits: pl.DataFrame) -> list[Lines]:
    month, appetite = MONTH[visits["day"]], visits["appetite"].to_numpy()
    parts = []
    for occasion in HABITS["occasions"].values():
        rate = 0.004 * occasion["popularity"] * np.array(SEASONS[occasion.get("season")])
        shoppers = np.flatnonzero(rng.random(len(visits)) < rate[month] * appetite)
        parts += [_add(rng, shoppers, name, chance) for name, chance in occasion["items"].items()]
    return parts


def _add(rng: np.random.Generator, shoppers: NDArray[Any], name: str, chance: float) -> Lines:
    takers = shoppers[rng.random(len(shoppers)) < chance].astype(np.int32)
    return takers, np.full(len(takers), ID[name], np.int16)


def _holds(lines: Lines, name: str, n: int) -> NDArray[np.bool_]:
    mask = np.zeros(n, bool)
    mask[lines[0][lines[1] == ID[name]]] = True
    return mask


def _pair_up(rng: np.random.Generator, visits: pl.DataFrame, lines: Lines) -> Lines:
    """Apply the pairings in their order, so that one may build on another."""
    parts = [lines]
    for pairing in HABITS["pairings"]:
        ready = visits["hour"].is_between(*pairing.get("hours", (0, 24)), closed="left").to_numpy()
        ready = ready & np.isin(STORES, pairing.get("stores", STORES))[visits["store"].to_numpy()]
        added = _join(*parts[1:]) if parts[1:] else lines
        for name in pairing["with"]:
            ready = ready & (_holds(lines, name, len(visits)) | _holds(added, name, len(visits)))
        parts.append(_add(rng, np.flatnonzero(ready), pairing["add"], pairing["chance"]))
    return _join(*parts)


def _substitute(rng: np.random.Generator, visits: pl.DataFrame, lines: Lines) -> Lines:
    basket, item = lines
    for first, second in HABITS["substitutes"]:
        decided = rng.random(len(visits)) < 0.9
        torn = _holds(lines, first, len(visits)) & _holds(lines, second, len(visits)) & decided
        choice = rng.choice([ID[first], ID[second]], len(visits))
        swapped = np.flatnonzero(torn[basket] & ((item == ID[first]) | (item == ID[second])))
        item[swapped] = choice[basket[swapped]]
    return basket, item


def _till(rng: np.random.Generator, visits: pl.DataFrame, lines: Lines) -> pl.DataFrame:
    """Ring up what the store stocks, and take a few things back on receipts of their own."""
    basket, item = lines
    keys = (basket.astype(np.int64) * len(ID) + item)[STOCKED[visits["store"].to_numpy()[basket], item]]
    basket, item = np.divmod(pl.Series(keys).sort().unique(maintain_order=True).to_numpy(), len(ID))
    price = PRODUCTS["price"].to_numpy()
    quantity = 1 + rng.poisson(0.7 / price[item])

    returned = np.sort(rng.choice(len(basket), len(visits) // 300, replace=False))
    receipt = np.concatenate([basket, len(visits) + np.arange(len(returned))]) + 1_000_001
    basket, item = _join((basket, item), (basket[returned], item[returned]))
    quantity = np.concatenate([quantity, -quantity[returned]])
    cost = np.round(price * rng.uniform(0.55, 0.8, len(price)), 2)

    heads = visits.select(
        "time",
        store=pl.Series(STORES).gather(visits["store"]),
        customer=pl.when("has_card").then(_card(pl.col("person"))),
    )
    goods = PRODUCTS.select("product", sku=(pl.col("id") * 37 + 400_100).cast(pl.String))
    return pl.DataFrame(
        {
            "receipt": receipt,
            **heads[basket].to_dict(),
            **goods.hstack(PRODUCTS.select("category", "department"))[item].to_dict(),
            "quantity": quantity.astype(np.int16),
            "amount": np.round(quantity * price[item], 2),
            "cost": np.round(quantity * cost[item], 2),
            "payment": visits["payment"].gather(basket),
        }
    )


if __name__ == "__main__":
    simulate().write_parquet(SAMPLE, compression_level=19)
    customers().write_csv(FOLDER / "customers.csv")
    chain.promotions().write_csv(FOLDER / "promotions.csv")
