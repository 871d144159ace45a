from collections import Counter

import polars as pl
import pytest

from mining import Baskets, Study
from tests.harness import ROOT


def facts_of(study):
    return {
        fact: figures
        for fact, *figures in study.table("highlights")["fact", "count", "among", "share"].rows()
    }


def test_the_samples_facts_are_those_of_its_lines():
    study = Study(ROOT / "data" / "supermarket.parquet").changed(charges={"include_charges": True})
    facts, baskets = facts_of(study), study.baskets
    lines = baskets.info[baskets.rows.owners].with_columns(baskets.lines["amount"], item=baskets.rows.ids)
    for fact, column in ("top_customers", "customer"), ("top_items", "item"):
        sales = lines.drop_nulls(column).group_by(column).agg(pl.sum("amount"))["amount"]
        top = -(-len(sales) // 5)
        assert facts[fact] == pytest.approx([top, len(sales), sales.top_k(top).sum() / sales.sum()])
    assert facts["busiest_weekday"][0] == max(
        Counter(time.weekday() for time in baskets.info["time"]).values()
    )


def test_placeholders_are_no_products():
    lists = [["tea", "NONE"], ["tea"], ["NONE"], ["tea", "jam"], ["jam"]]
    assert facts_of(Study(Baskets.from_lists(lists))) == {
        "one_item": [3, 4, 0.75],
        "best_seller_alone": [2, 3, 2 / 3],
    }


def test_the_bakerys_facts_are_those_of_its_file(public_data):
    path = public_data / "files" / "BreadBasket_DMS.csv"
    receipts = (
        pl.read_csv(path, has_header=False, new_columns=["day", "time", "Transaction", "Item"])
        .filter(~pl.col("Item").is_in(["NONE", "Adjustment"]))
        .group_by("Transaction")
        .agg(pl.col("Item").unique())
    )
    lists, facts = receipts["Item"].to_list(), facts_of(Study(path))
    assert facts["best_seller_alone"][:2] == [lists.count(["Coffee"]), sum("Coffee" in one for one in lists)]
    assert facts["best_seller_alone"][:2] == [1193, 4528]
    assert facts["one_item"][:2] == [sum(len(one) == 1 for one in lists), len(lists)]
    assert round(facts["one_item"][2], 2) == 0.42
