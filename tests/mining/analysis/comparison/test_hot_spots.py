from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from data.simulation import SAMPLE
from mining import Baskets, InputError, Slice, hot_spots, read_baskets, shortlist
from mining.core.rows import Rows

N, ITEMS = 60_000, 60


class Shop:
    """Independent items, whose demand follows basket size, hour, weekday, month, store and a short event."""

    def __init__(self, seed, rhythms=True):
        rng = self.rng = np.random.default_rng(seed)
        self.day, self.store = rng.integers(364, size=N), rng.integers(6, size=N)
        # Only one store is open at night, and baskets are largest in the evening and at weekends.
        self.hour = np.where(self.store == 0, rng.integers(24, size=N), rng.integers(8, 20, size=N))
        size = rng.gamma(1 + (self.hour < 12) * 3, size=N) * (1 + (self.hour > 16) * 4 + (self.day % 7 > 4))
        rates = size[:, None] * rng.uniform(0.004, 0.03, ITEMS)
        if rhythms:
            for groups in self.hour, self.day % 7, self.day // 30, self.store:
                rates *= rng.gamma(3, 1 / 3, (groups.max() + 1, 12))[groups][:, rng.integers(12, size=ITEMS)]
            rates[:, :6] *= np.where((self.day >= 100) & (self.day < 104), 30, 1)[:, None]
            rates[:, 6:12] *= (self.store == 1)[:, None] * 3
        self.table = rng.random(rates.shape) < -np.expm1(-rates)

    def add(self, a, b, chance, where=True):
        self.table[:, b] |= self.table[:, a] & where & (self.rng.random(N) < chance)

    def baskets(self, **info):
        start = np.datetime64("2024-01-01T00", "us")
        time = start + (self.day * 24 + self.hour).astype("timedelta64[h]")
        return Baskets(
            Rows.from_sizes(self.table.sum(axis=1), np.nonzero(self.table)[1]),
            pl.DataFrame({"item": [f"{item:02}" for item in range(ITEMS)]}),
            pl.DataFrame({"time": time, "store": self.store.astype(str), **info}),
        )


def listed(spots):
    pairs = [{*left, *right} for left, right in spots.to_polars().select("antecedent", "consequent").rows()]
    return list(zip(pairs, spots.slices, strict=True))


def test_beer_and_diapers_are_found_though_no_finding_lists_them():
    sample = read_baskets(SAMPLE)
    spots = hot_spots(sample)
    at = listed(spots).index(({"Beer", "Diapers"}, Slice(hours=(17, 19))))
    diapers = sample.where(hours=(17, 19)).counts[sample.ids_of(["Diapers"])[0]]
    assert f"% of the {diapers} baskets with Diapers also hold Beer" in spots.sentence(at)
    assert {"Beer", "Diapers"} not in map(set, shortlist(sample).to_polars()["items"].to_list())


@pytest.mark.parametrize("seed", range(4))
def test_basket_size_and_each_items_own_rhythm_make_no_hot_spot(seed):
    assert listed(hot_spots(Shop(seed).baskets())) == []


@pytest.mark.parametrize("seed", range(4))
def test_a_link_that_is_the_same_everywhere_is_no_hot_spot(seed):
    shop = Shop(seed)
    for a in range(0, 40, 2):
        shop.add(a, 59 - a // 2, 0.1 + a / 60)
    assert listed(hot_spots(shop.baskets())) == []


def test_each_planted_hot_spot_is_found_where_it_lies():
    shop = Shop(0, rhythms=False)
    shop.add(20, 21, 0.6, (shop.hour >= 22) | (shop.hour < 3))
    shop.add(22, 23, 0.4, shop.day % 7 > 4)
    shop.add(24, 25, 0.4, shop.day < 60)
    shop.add(26, 27, 0.4, shop.store == 3)
    assert sorted(listed(hot_spots(shop.baskets())), key=lambda spot: min(spot[0])) == [
        ({"20", "21"}, Slice(hours=(22, 3))),
        ({"22", "23"}, Slice(weekdays="weekend")),
        ({"24", "25"}, Slice(months="jan-feb")),
        ({"26", "27"}, Slice(stores="3")),
    ]


def test_two_stores_with_one_habit_do_not_hide_each_other():
    shop = Shop(0, rhythms=False)
    shop.table[:, 20:22] = shop.rng.random((N, 2)) < 0.03
    shop.add(20, 21, np.where(shop.store < 2, 0.6, 0.25))
    assert listed(hot_spots(shop.baskets())) == [({"20", "21"}, Slice(stores=["0", "1"]))]


def test_a_pair_that_is_most_of_its_items_trade_is_found():
    shop = Shop(1, rhythms=False)
    shop.table[:, 20:22] = shop.rng.random((N, 2)) < 0.03
    shop.table[:, 20:22] |= ((shop.store == 2) & (shop.rng.random(N) < 0.2))[:, None]
    assert listed(hot_spots(shop.baskets())) == [({"20", "21"}, Slice(stores="2"))]


def test_one_customers_weekly_order_is_no_hot_spot():
    shop = Shop(2, rhythms=False)
    regular = (shop.store == 2) & (shop.rng.random(N) < 0.05)
    shop.table[regular, 20:22] = True
    assert len(hot_spots(shop.baskets())) == 1
    assert (
        len(hot_spots(shop.baskets(customer=np.where(regular, 5000, np.arange(N) % 5000).astype(str)))) == 0
    )


def test_small_empty_or_untimed_data():
    bare = Baskets.from_lists([["a", "b"]] * 12)
    with pytest.raises(InputError, match="dates"):
        hot_spots(bare)
    placed = replace(bare, info=pl.DataFrame({"store": ["x", "y", None] * 4}))
    assert len(hot_spots(placed)) == len(hot_spots(placed.where(stores="z"))) == 0


def test_a_top_below_one_is_refused():
    with pytest.raises(InputError, match="top must be at least 1"):
        hot_spots(Baskets.from_lists([["a", "b"]]), top=-1)


def test_one_odd_day_is_no_hot_spot_of_its_month():
    shop = Shop(3, rhythms=False)
    shop.table[(shop.day == 40) & (shop.rng.random(N) < 0.6), 20:22] = True
    assert listed(hot_spots(shop.baskets())) == []


def test_a_charge_is_no_hot_spot_until_it_is_let_in():
    shop = Shop(0, rhythms=False)
    shop.add(26, 59, 0.4, shop.store == 3)
    baskets = shop.baskets()
    baskets = replace(baskets, catalog=baskets.catalog.select(pl.col("item").replace("59", "POSTAGE")))
    assert listed(hot_spots(baskets)) == []
    assert listed(hot_spots(baskets, include_charges=True)) == [({"26", "POSTAGE"}, Slice(stores="3"))]
