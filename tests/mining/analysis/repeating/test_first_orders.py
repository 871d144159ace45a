import numpy as np
import polars as pl
import pytest

from mining import Study
from mining.analysis.repeating.first_orders import first_orders
from mining.analysis.repeating.flow import NO_ORDER, OTHER
from tests.shops import lines_of, shop

N, RANGE = 3000, [f"thing {at}" for at in range(60)]


def web_shop(seed, chance, started=None, extra=lambda at, day: []):
    """First orders of random things. `chance(items, day)` is that of a second order, within 60 days."""
    rng, receipts = np.random.default_rng(seed), []
    for at, day in enumerate(rng.integers(300, size=N) if started is None else started):
        items = [*rng.choice(RANGE, int(2 ** rng.uniform(0, 5)), replace=False), *extra(at, day)]
        receipts.append((f"c{at}", day, items))
        if rng.random() < chance(items, day) and (again := day + rng.integers(1, 60)) < 300:
            receipts.append((f"c{at}", again, [rng.choice(RANGE)]))
    return shop(receipts)


def verdicts(baskets):
    return dict(first_orders(baskets).to_polars().drop_nulls("verdict")["item", "verdict"].rows())


def test_a_planted_first_purchase_is_found_with_its_rate_and_that_of_all():
    def chance(items, _):
        return 0.7 if "beans" in items else 0.15 if "gift" in items else 0.4

    baskets = web_shop(0, chance, extra=lambda at, _: {0: ["beans"], 1: ["gift"]}.get(at % 10, []))
    found = first_orders(baskets)
    assert verdicts(baskets) == {"beans": "better", "gift": "worse"}
    beans = found.to_polars().row(0, named=True)
    assert beans["customers"] == N / 10 and beans["return_rate_low"] < 0.7 < beans["return_rate_high"]
    assert beans["overall_rate"] == found.rate == pytest.approx(0.405, abs=0.03)


@pytest.mark.parametrize("seed", range(3))
def test_no_item_gets_the_credit_for_a_big_first_order(seed):
    baskets = web_shop(seed, lambda items, _: 0.1 + 0.16 * np.log2(len(items)))
    table = first_orders(baskets).to_polars()
    assert (
        table["return_rate_low"] > table["overall_rate"]
    ).mean() > 0.9  # Taken plainly, they all look better.
    assert table["verdict"].count() == 0


def test_no_item_gets_the_credit_for_its_season_or_the_blame_for_being_new():
    def extra(at, day):
        return ["early"] if day < 40 and at % 2 else ["late"] if day > 290 else []

    assert verdicts(web_shop(0, lambda _, day: 0.8 if day < 40 else 0.4, extra=extra)) == {}


def test_one_days_crowd_is_not_many_witnesses():
    """An item is sold on six days, and on one of them everyone who came was a passer-by."""
    started = np.repeat(np.arange(60), N // 60)
    baskets = web_shop(
        1, lambda _, day: 0.0 if day == 30 else 0.9, started, lambda _, day: [] if day % 10 else ["offer"]
    )
    assert verdicts(baskets) == {}


def test_shuffled_first_orders_of_a_real_shop_bring_nobody_back(public_data):
    from benchmarks import tills
    from benchmarks.nulls.customers import shuffled_verdicts

    retail = tills.online_retail()
    assert sum(shuffled_verdicts(retail, seed, by_size) for seed in (0, 1) for by_size in (0, 1)) == 0


def test_one_days_receipts_are_one_order_and_charges_are_no_purchase():
    receipts = [
        (f"c{at}", hour / 24, [item, "POSTAGE"]) for at in range(30) for hour, item in enumerate("ab")
    ]
    baskets = shop([*receipts, ("c0", 5, ["c"])])
    table = first_orders(baskets).to_polars()
    assert table["item", "customers", "returned"].rows() == [("a", 30, 1), ("b", 30, 1)]
    assert "POSTAGE" in first_orders(baskets, include_charges=True).to_polars()["item"]


def test_where_everyone_comes_back_in_the_end_the_default_stops_sooner(sample):
    assert 0.75 <= first_orders(sample).rate < 0.9 < first_orders(sample, 300).rate


def test_the_flow_counts_each_customer_once_by_their_largest_lines(sample):
    flow = Study(sample).changed(first_orders={"flow": True, "within": 30}).table("first_orders")
    lines = lines_of(sample)
    orders = (
        lines.drop_nulls("customer")
        .group_by("customer", "day", "item")
        .agg(pl.col("amount").sum())
        .group_by("customer", "day")
        .agg(pl.col("item").filter(pl.col("amount") == pl.col("amount").max()))
        .sort("day")
        .group_by("customer")
        .agg(pl.col("item", "day").first(), wait=pl.col("day").diff().dt.total_days().slice(1, 1).first())
        .filter(pl.col("day") <= lines["day"].max() - pl.duration(days=30))
        .with_columns(gone=(pl.col("wait") > 30).fill_null(True))
    )
    assert flow["customers"].sum() == len(orders)
    assert flow.filter(second=NO_ORDER)["customers"].sum() == orders["gone"].sum()
    for first in set(flow["first"]) - {OTHER}:
        tied = orders.filter(pl.col("item").list.contains(first))
        own = flow.filter(first=first)
        assert (tied["item"].list.len() == 1).sum() <= own["customers"].sum() <= len(tied)
        assert own["share"].sum() == pytest.approx(1)


@pytest.mark.parametrize("flow", [False, True])
@pytest.mark.parametrize("items", [["<b>tea</b>"], ["POSTAGE"]])
def test_one_receipt_gives_a_sentence(flow, items):
    entry = Study(shop([("a", 0, items)])).changed(first_orders={"flow": flow}).entry("first_orders")
    assert "1 known customer" in entry.sentence
