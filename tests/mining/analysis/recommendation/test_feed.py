from dataclasses import replace

import polars as pl
import pytest

from data.simulation import SAMPLE
from mining import InputError, Recommender, read_baskets
from mining.analysis.recommendation import by_pairs
from mining.analysis.recommendation.methods import METHODS
from tests.shops import lines_of, shop


def bought(*items, times=6, day=200, by=None):
    return [(by or f"c{at}", day, items) for at in range(times)]


def partners(baskets, item="tea", **options):
    table = Recommender(baskets, "support").also_bought(**options).to_polars().filter(item=item)
    assert table["rank"].to_list() == list(range(1, len(table) + 1))
    return table["also_bought"].to_list()


@pytest.mark.parametrize("method", [name for name in METHODS if name != "best-sellers"])
def test_without_limits_it_is_what_each_item_alone_is_suggested(method, monkeypatch):
    monkeypatch.setattr(by_pairs, "HEAD", 100)
    sample = read_baskets(SAMPLE)
    recommender = Recommender(sample, method)
    table = recommender.also_bought(top=3, min_together=1, sold_within=None).to_polars()
    for item in sample.items[::9]:
        alone = recommender.suggest(item, top=3).to_polars().filter(pl.col("score") > 0)
        own = table.filter(item=item)
        assert own["also_bought"].to_list() == alone["item"].to_list()
        assert own["score"].to_list() == pytest.approx(alone["score"].to_list(), rel=1e-4)


def test_a_row_needs_enough_baskets_of_several_customers():
    receipts = bought("tea", "jam", times=5) + bought("tea", "rare", times=4)
    receipts += bought("tea", "habit", times=9, by="one") + bought("tea", "habit", times=9, by="two")
    assert partners(shop(receipts)) == ["jam"]
    assert partners(shop(receipts), min_together=4) == ["jam", "rare"]
    assert partners(shop([*receipts, (None, 200, ["tea", "habit"])])) == ["habit", "jam"]


def test_a_dead_product_has_no_list_and_gives_its_place_to_a_live_one():
    baskets = shop(bought("tea", "old", times=9, day=110) + bought("tea", "jam", day=111) + bought("tea"))
    assert partners(baskets, top=1) == ["jam"] and partners(baskets, "old") == []
    assert partners(baskets, sold_within=None) == partners(baskets, sold_within=91) == ["old", "jam"]
    assert partners(replace(baskets, info=baskets.info.drop("time"))) == ["old", "jam"]


def test_one_mistyped_year_does_not_kill_every_product():
    assert partners(shop(bought("tea", "jam", times=200) + bought("milk", times=1, day=9000))) == ["jam"]


def test_the_name_that_sells_most_now_stands_for_a_code():
    receipts = bought("jug", "tea", times=20, day=0) + bought("jug", "glass jug") + bought("glass jug", "tea")
    baskets = shop(receipts + bought("tea", "jam"))
    codes = baskets.names.replace_strict({"jug": "1", "glass jug": "1"}, default=None)
    baskets = replace(baskets, catalog=baskets.catalog.with_columns(code=codes))
    assert partners(baskets) == ["glass jug", "jam"]
    assert partners(baskets, "glass jug") == ["tea"] and partners(baskets, "jug") == []


@pytest.mark.parametrize("options", [{"min_together": 0}, {"min_together": None}, {"sold_within": "90"}])
def test_a_bad_limit_is_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        partners(shop(bought("tea", "jam")), **options)


def test_a_real_web_shops_feed_is_fit_to_publish(public_data):
    retail = read_baskets(public_data / "files/online_retail.csv.gz")
    table, lines = Recommender(retail).also_bought(10).to_polars(), lines_of(retail)
    live = set(lines.filter(pl.col("day") > pl.col("day").max() - pl.duration(days=90))["item"])
    codes = dict(retail.catalog["item", "code"].rows())
    assert table["count"].min() == 5 and {*table["item"], *table["also_bought"]} <= live
    assert len({codes[item] for item in table["item"]}) == table["item"].n_unique() > 0.8 * len(live)
