from dataclasses import replace

import polars as pl
import pytest

from mining import Baskets, InputError, Itemsets, mine_itemsets, read_baskets
from mining.algorithms import ALGORITHMS
from mining.core.rows import Rows
from tests import oracle


def mined(baskets, **settings):
    """Baskets and itemsets are spelled as words, a letter for each item."""
    found = oracle.found_itemsets(mine_itemsets(Baskets.from_lists(map(list, baskets)), **settings))
    return {"".join(sorted(items)): count for items, count in found.items()}


@pytest.mark.parametrize("algorithm", [name for name, entry in ALGORITHMS.items() if entry.frequent])
def test_an_itemset_exactly_on_the_threshold_is_kept(algorithm):
    found = mined(7 * ["AB"] + 18 * ["C"], min_support=0.28, algorithm=algorithm)
    assert found == {"A": 7, "B": 7, "C": 18, "AB": 7}
    assert "A" in mined(21 * ["A"] + 282 * ["B"], min_support=21 / 303, algorithm=algorithm)


def test_an_item_in_every_basket_is_listed():
    assert mined(["AB", "AB", "A"], min_count=1)["A"] == 3


def test_support_zero_lists_only_what_occurs():
    assert mined(["a", "b"], min_support=0) == {"a": 1, "b": 1}


def test_an_item_counts_once_in_a_basket():
    assert mined(["AAB", "A"], min_count=1) == {"A": 2, "B": 1, "AB": 1}


def test_what_is_maximal_depends_on_the_count_and_so_cannot_be_filtered():
    assert mined(["ab", "ac", "c"], min_count=1, kind="maximal") == {"ab": 1, "ac": 1}
    assert mined(["ab", "ac", "c"], min_count=2, kind="maximal") == {"a": 2, "c": 2}
    with pytest.raises(InputError, match="Mine again"):
        mine_itemsets(Baskets.from_lists([["a"]]), min_count=1, kind="maximal").filter(min_count=2)


@pytest.mark.parametrize("lists", [[], [[]], [["a"], ["b"]]])
def test_an_empty_result_keeps_its_columns(lists):
    baskets = Baskets.from_lists(lists)
    found = mine_itemsets(baskets, min_count=2)
    types = {"items": pl.List(baskets.dtype), "length": pl.Int32, "count": pl.Int64, "support": pl.Float64}
    assert found.top(5).filter(min_count=3).to_polars().schema == types
    assert found.to_pandas().shape == (0, 4)


def test_itemsets_stand_in_the_documented_order():
    table = mine_itemsets(Baskets.from_lists(map(list, ["zab", "z", "za", ""])), min_count=1).to_polars()
    assert ["".join(items) for items in table["items"]] == ["z", "a", "az", "b", "bz", "ba", "baz"]
    assert table.row(2) == (["a", "z"], 2, 2, 0.5)


def test_top_breaks_ties_by_count_and_then_by_row():
    found = mine_itemsets(Baskets.from_lists(map(list, ["zab", "z", "za"])), min_count=1)
    assert found.top(2).to_polars()["items"].to_list() == [["z"], ["a"]]
    assert found.top(2, by="length").to_polars()["items"].to_list() == [["b", "a", "z"], ["a", "z"]]
    assert (len(found.top(0)), len(found.top(99))) == (0, 7)


def test_value_is_the_sum_of_average_unit_prices():
    lines = pl.DataFrame({"quantity": [1.0, 3.0, 3.0, 1.0, 1.0], "amount": [2.0, 10.0, 10.0, None, None]})
    baskets = replace(Baskets.from_lists([["a", "b"], ["a", "b", "c"]]), lines=lines)  # 3, 3.33 and no price.
    assert len(mine_itemsets(baskets, min_count=1, min_value=3)) == 6
    assert len(mine_itemsets(baskets, min_count=1, min_value=3.01)) == 4
    assert len(mine_itemsets(baskets, min_count=1, min_value=19 / 3)) == 2
    assert len(mine_itemsets(baskets, min_count=1, min_value=6.34)) == 0


def test_any_itemset_can_be_counted_whether_mined_or_not():
    found = mine_itemsets(Baskets.from_lists(map(list, ["ab", "ab", "ac", "d"])), min_count=2)
    asked = Rows.from_lists([[1, 0], [0, 2], [2], [], [0, 3], [2, 0]])
    assert found.count_of(asked).tolist() == [2, 1, 1, 4, 0, 1]


def test_itemsets_found_elsewhere_give_the_same_rules():
    case = oracle.Case(7)
    own = mine_itemsets(case.baskets, case.thresholds())
    backwards = own.take(slice(None, None, -1))
    given = Itemsets.from_rows(backwards.rows, backwards.counts, own.n, own.dtype, own.thresholds)
    assert oracle.found_rules(given.rules()) == oracle.rules(case.lists, own.thresholds) != {}


@pytest.mark.parametrize(
    ("file", "settings", "expected"),
    [
        ("files/groceries.csv", {"min_support": 0.001}, 13_492),
        ("files/groceries.csv", {"min_support": 0.001, "kind": "closed"}, 13_464),
        ("files/groceries.csv", {"min_support": 0.001, "kind": "maximal"}, 7_794),
        ("bench/chess.dat", {"min_support": 0.6}, 254_944),
        ("bench/chess.dat", {"min_count": 2000, "kind": "closed"}, 68_967),
        ("bench/mushroom.dat", {"min_support": 0.1}, 574_431),
        ("bench/connect.dat", {"min_support": 0.9}, 27_127),
        ("bench/retail.dat", {"min_support": 0.001}, 7_589),
        ("bench/T10I4D100K.dat", {"min_support": 0.002}, 13_255),
    ],
)
def test_published_counts(public_data, file, settings, expected):
    baskets = read_baskets(public_data / file)
    found = mine_itemsets(baskets, **settings)
    assert len(found) == expected
    assert found.to_polars().equals(mine_itemsets(baskets, algorithm="declat", **settings).to_polars())


@pytest.mark.parametrize(
    ("file", "count", "expected"),
    [("supermarket.arff", 694, [44, 380, 910, 633, 105, 1]), ("weather.nominal.arff", 2, [12, 47, 39, 6])],
)
def test_published_counts_by_length(public_data, file, count, expected):
    lengths = mine_itemsets(read_baskets(public_data / "files" / file), min_count=count).to_polars()["length"]
    assert lengths.value_counts().sort("length")["count"].to_list() == expected
