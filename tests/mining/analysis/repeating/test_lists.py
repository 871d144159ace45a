from dataclasses import replace

import polars as pl
import pytest

from mining import Baskets, InputError, Slice, Study
from mining.analysis.repeating.lists import customer_list
from tests.shops import lines_of, shop


def ids(baskets, *bought, **options):
    return set(customer_list(baskets, *bought, **options).to_polars()["customer"])


def test_buyers_who_never_buy_another_are_those_of_plain_polars(sample):
    lines, wanted = lines_of(sample).drop_nulls("customer"), pl.col("item").is_in(["Gin", "Red wine"])
    expected = (
        lines.group_by("customer")
        .agg(
            baskets=pl.col("number").filter(wanted).n_unique(),
            sales=pl.col("amount").filter(wanted).sum().round(6),
            last_bought=pl.col("day").filter(wanted).max(),
            last_seen=pl.col("day").max(),
            barred=pl.col("item").is_in(["Limes", "Beer"]).any(),
        )
        .filter(pl.col("baskets") > 0, ~pl.col("barred"))
        .drop("barred")
    )
    found = customer_list(sample, ["Gin", "Red wine"], never=["Limes", "Beer"])
    table = found.to_polars().with_columns(pl.col("sales").round(6)).select(expected.columns)
    assert len(table) > 20 and sorted(table.rows()) == sorted(expected.rows())
    assert found.summary["customers"].sum() == len(table) and table["baskets"].is_sorted(descending=True)


def test_overdue_is_judged_by_each_customers_own_rhythm():
    days = {
        "late": [40, 50, 60, 70, 80],
        "due": [55, 65, 75, 85],
        "slow": [0, 35, 70],
        "erratic": [0, 2, 4, 60, 62],
        "twice": [0, 10],
        "one day": [0.1, 0.2, 0.3, 0.4],
        "guest": [0, 10, 20],
    }
    receipts = [(who, day, ["tea"]) for who, when in days.items() for day in when]
    found = customer_list(shop([*receipts, ("late", 100, ["jam"])]), "tea", overdue=True)
    assert found.to_polars()["customer", "days_since", "usual_days"].rows() == [("late", 20, 10)]
    assert found.sentence.startswith("6 customers bought tea. Of those, 1 (17%) is overdue")


def test_those_who_gave_up_the_samples_routine_are_overdue_and_those_who_keep_it_are_not(sample):
    lines = lines_of(sample).drop_nulls("customer")
    buyers = lines.filter(item="Dog food").group_by("customer").agg(pl.len(), last=pl.col("day").max())
    since = (lines["day"].max() - pl.col("last")).dt.total_days()
    overdue = ids(sample, "Dog food", overdue=True)
    stopped = set(buyers.filter(pl.col("len") >= 4, since > 150)["customer"])
    assert stopped and stopped <= overdue and not overdue & set(buyers.filter(since < 30)["customer"])


def test_a_slice_chooses_the_buyers_but_never_means_never():
    baskets = shop([("a", 0, ["tea"]), ("a", 9, ["jam"]), ("b", 0, ["tea"]), ("c", 9, ["tea"])])
    study = Study(baskets).changed(
        slice=Slice(end="2024-01-02"), customer_list={"bought": "tea", "never": "jam"}
    )
    assert study.table("customer_list")["customer"].to_list() == ["b"]


def test_it_needs_no_dates_unless_for_the_overdue_and_may_be_empty():
    dated = shop([("a", 0, ["tea", "jam"]), (None, 0, ["milk"])])
    undated = replace(dated, info=dated.info.drop("time"))
    assert ids(undated, "tea") == {"a"} and ids(dated, "tea", never="jam") == set()
    assert customer_list(dated, "milk", overdue=True).sentence == "No known customer bought milk."
    for baskets, options, advice in [
        (undated, {"bought": "tea", "overdue": True}, "dates"),
        (Baskets.from_lists([["tea"]]), {"bought": "tea"}, "customers"),
        (dated, {"bought": []}, "Name an item"),
        (dated, {"bought": "tee"}, "no item called 'tee'"),
        (dated, {"bought": "tea", "never": "tea"}, "both"),
        (dated, {"bought": "tea", "where": "sat"}, "mining.Slice"),
    ]:
        with pytest.raises(InputError, match=advice):
            customer_list(baskets, **options)
