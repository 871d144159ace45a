import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest, fisher_exact

from data.simulation import SAMPLE, STORM
from mining import (
    Baskets,
    InputError,
    Job,
    Slice,
    Thresholds,
    compare,
    compare_slices,
    hot_spots,
    mine_rules,
    read_baskets,
)
from mining.analysis.chance.intervals import differ_p, ratio_interval, share_interval
from mining.analysis.comparison.changes import compare_rules
from mining.analysis.comparison.charts import across_plot, changes_plot

STORM_WEEK = Slice(windows={"storm": STORM})
LEFT, RIGHT = Slice(stores="left"), Slice(stores="right")


@pytest.fixture(scope="module")
def sample():
    return read_baskets(SAMPLE)


@pytest.fixture(scope="module")
def receipts():
    """The sample as Polars alone sees it."""
    sold = pl.read_parquet(SAMPLE).filter(pl.col("quantity") > 0)
    return sold.group_by("receipt").agg(pl.first("time", "store", "payment"), "product")


def holds(*names):
    return pl.all_horizontal(pl.col("product").list.contains(name) for name in names)


def stores(**lists):
    baskets = Baskets.from_lists([basket for some in lists.values() for basket in some])
    return replace(baskets, info=pl.DataFrame({"store": [name for name in lists for _ in lists[name]]}))


def halves(baskets, seed):
    sides = np.random.default_rng(seed).choice(["left", "right"], len(baskets))
    return replace(baskets, info=baskets.info.with_columns(store=sides))


TIME = pl.col("time").dt


@pytest.mark.parametrize(
    ("by", "key"),
    [
        ("hour", TIME.hour()),
        ("weekday", TIME.strftime("%a").str.to_lowercase()),
        ("month", TIME.month()),
        ("year-month", TIME.strftime("%Y-%m")),
        ("week", TIME.date() - pl.duration(days=TIME.weekday() - 1)),
        ("store", pl.col("store")),
        ("payment", pl.col("payment")),
    ],
)
def test_rules_across_groups_equal_a_polars_count(sample, receipts, by, key):
    rules = mine_rules(sample, min_support=0.004, min_confidence=0.5).top(12)
    table = compare(sample, rules, by=by).to_polars()
    assert len(table) == 12 * receipts.select(key.n_unique()).item()
    for (left, right), rows in table.cast({pl.List: pl.List(pl.String)}).group_by("antecedent", "consequent"):
        plain = receipts.group_by(key).agg(
            pl.len(), a=holds(*left).sum(), b=holds(*right).sum(), both=holds(*left, *right).sum()
        )
        expected = {
            slice: (n, both, both / n, both / a if a else None, both * n / (a * b) if a * b else None)
            for slice, n, a, b, both in plain.rows()
        }
        found = rows.select("slice", "baskets", "count", "support", "confidence", "lift").rows()
        assert {slice: tuple(figures) for slice, *figures in found} == expected


def test_a_rule_just_under_the_threshold_is_counted_and_not_called_new():
    lists = [["A", "B"]] * 99 + [["C"]] * 9901 + [["A", "B"]] * 101 + [["C"]] * 9899
    times = [datetime(2024, 1, 31)] * 10_000 + [datetime(2024, 2, 1)] * 10_000
    baskets = replace(Baskets.from_lists(lists), info=pl.DataFrame({"time": times}))
    rules = mine_rules(baskets.where(months=2), min_support=0.01)
    assert compare(baskets, rules, by="month").to_polars()["count"].to_list() == [99, 101] * 2
    changes = compare_slices(baskets, Slice(months=2), rules=rules)
    assert changes.of("rule").select("first_count", "second_count").rows() == [(101, 99)] * 2
    assert not changes.to_polars()["significant"].any()


def test_rules_from_other_data_are_matched_by_name():
    rules = mine_rules(Baskets.from_lists([["b", "c"], ["c", "z"]]), min_count=1, min_confidence=1)
    table = compare(stores(only=[["a"], ["b", "c"], ["b"]]), rules).to_polars().sort("antecedent")
    assert table.select("antecedent", "count", "confidence").rows() == [(["b"], 1, 0.5), (["z"], 0, None)]


def test_groups_are_in_order_and_unknown_ones_are_left_out():
    baskets = Baskets.from_lists([["a", "b"]] * 4)
    baskets = replace(baskets, info=pl.DataFrame({"^x$": ["10", None, "2", "hub"]}))
    comparison = compare(baskets, [("a", "b")], by="^x$")
    assert comparison.to_polars().select("slice", "baskets").rows() == [("2", 1), ("10", 1), ("hub", 1)]
    assert "No ^x$ differs" in comparison.sentence()


def test_no_rules_or_no_baskets_give_an_empty_table(sample):
    assert len(compare(sample, mine_rules(sample, min_support=0.9), by="hour")) == 0
    for by in "hour", "weekday", "store":
        nothing = compare(sample.where(start="2030-01-01"), [("Beer", "Diapers")], by=by)
        assert len(nothing) == 0 and not across_plot(nothing).data


def test_a_comparison_that_cannot_be_made_says_why(sample):
    bare, rule = Baskets.from_lists([["a", "b"]]), [("a", "b")]
    for call, words in [
        (lambda: compare(bare, rule, by="hour"), "times of day"),
        (lambda: compare(bare, rule, by="store"), "stores"),
        (lambda: compare(sample, rule, by="colour"), "Choose hour, weekday"),
        (lambda: compare(sample, [("a", "a")]), "other items"),
        (lambda: compare(sample, rule, by="day", job=Job(budget=100)), "fewer rules"),
        (lambda: compare_slices(sample, Slice()), "no rest"),
        (lambda: compare_slices(sample, Slice(hours=3)), "No basket is in the slice"),
        (lambda: compare_slices(sample, Slice(hours="0-23"), Slice()), "the same baskets"),
    ]:
        with pytest.raises(InputError, match=words):
            call()


def test_one_rule_across_hours_is_told_and_drawn(sample):
    comparison = compare(sample, [("Diapers", "Beer")], by="hour")
    assert re.search(r"for 1[78]:00 \(\d+% of \d+\) and 1[78]:00 \(\d+% of \d+\)\.$", comparison.sentence())
    found = across_plot(comparison).data[0]
    assert list(found.y) == comparison.to_polars()["confidence"].to_list()
    assert min(found.error_y.array) > 0


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (STORM_WEEK, None),
        (STORM_WEEK, Slice()),
        (Slice(weekdays="weekend"), Slice(hours="17-22")),
        (Slice(months="oct-dec"), Slice(months="jul-sep")),
    ],
)
def test_both_sides_are_counted_as_the_slices_themselves(sample, receipts, first, second):
    changes = compare_slices(sample, first, second, Thresholds(min_support=0.005))
    inside = first.mask(receipts)
    sides = {"first": inside, "second": second.mask(receipts) if second else ~inside}
    for kind in "item", "pair", "rule":
        for row in changes.of(kind).gather([0, 1, -1]).to_dicts():
            for side, mask in sides.items():
                among = receipts.filter(mask, *(holds(name) for name in row["antecedent"]))
                assert row[f"{side}_baskets"] == len(among)
                assert row[f"{side}_count"] == len(among.filter(holds(*row["items"])))


@pytest.mark.parametrize("seed", range(5))
def test_two_random_halves_show_no_change(sample, seed):
    changes = compare_slices(halves(sample, seed), LEFT, rules=Thresholds(min_support=0.002))
    assert len(changes.of("rule")) > 100
    assert not changes.to_polars()["significant"].any()


def test_a_planted_change_is_found_and_comes_first(sample):
    split = halves(sample, 0)
    lists = split.rows.named(split.dtype).to_list()
    lucky = np.random.default_rng(1).random(len(lists)) < 0.3
    for basket, side, adds in zip(lists, split.info["store"], lucky, strict=True):
        basket += ["Honey"] * bool(adds and side == "left" and "Black tea" in basket)
    planted = replace(Baskets.from_lists(lists), info=split.info)
    changes = compare_slices(planted, LEFT, RIGHT, [("Black tea", "Honey"), ("Shampoo", "Conditioner")])
    assert changes.movers("item", True)["items"].to_list() == [["Honey"]]
    assert changes.movers("pair", True)["items"][0].to_list() == ["Black tea", "Honey"]
    assert changes.of("rule")["significant"].to_list() == [True, False]


def test_the_storm_week_says_what_to_stock_and_what_to_shelve_together(sample):
    changes = compare_slices(sample, STORM_WEEK)
    risen = {name for (name,) in changes.movers("item", True, 4)["items"]}
    assert risen == {"Batteries", "Flashlight", "Bottled water", "Candles"}
    assert changes.movers("item", False)["items"][0].to_list() == ["Frozen pizza"]
    assert set(changes.movers("pair", True)["items"][0]) < risen
    echo = changes.of("pair").filter(pl.col("items") == ["Bananas", "Batteries"])
    assert echo.select("significant", "caveat").row(0) == (True, "follows one of its items")


def test_a_pair_that_one_regular_buys_has_not_changed():
    others = [["a"], ["b"], ["c"]] * 200
    baskets = stores(left=[["a", "b"]] * 40 + others, right=others)
    for buyers, changed in [(["Ann"] * 40, False), ([None] * 40, True)]:
        known = replace(
            baskets,
            info=baskets.info.with_columns(customer=pl.Series(buyers + [None] * 1200, dtype=pl.String)),
        )
        assert compare_slices(known, LEFT).of("pair")["significant"].to_list() == [changed]


def test_an_item_on_one_side_only_is_listed_and_drawn():
    changes = compare_slices(stores(left=[["new", "x"]] * 30, right=[["old", "x"]] * 30), LEFT)
    assert dict(changes.of("item").select(pl.col("items").list.first(), "change").rows()) == {
        "new": np.inf,
        "old": 0,
        "x": 1,
    }
    rose, fell, _ = changes_plot(changes, "item").data
    assert 1 < rose.x[0] < np.inf and 0 < fell.x[0] < 1


def test_the_test_and_the_interval_of_a_share_agree_with_scipy():
    rng = np.random.default_rng(0)
    trials = rng.integers(1, 300, (2, 60))
    hits = rng.binomial(trials, rng.random(trials.shape) ** 2)
    p_values, (low, high) = (
        differ_p(hits[0], trials[0], hits[1], trials[1]),
        share_interval(hits[0], trials[0]),
    )
    for at, ((a, b), (of_a, of_b)) in enumerate(zip(hits.T, trials.T, strict=True)):
        tail = fisher_exact([[a, of_a - a], [b, of_b - b]], "greater" if a * of_b >= b * of_a else "less")
        assert p_values[at] == pytest.approx(min(2 * tail.pvalue, 1), rel=1e-6)
        assert (low[at], high[at]) == pytest.approx(tuple(binomtest(a, of_a).proportion_ci(method="wilson")))


@pytest.mark.parametrize("sizes", [(500, 4000, 0), (0, 4000, 500), (900, 700, 1500)])
def test_the_interval_of_a_ratio_covers_the_truth_however_the_slices_overlap(sizes):
    rates, sizes = np.array([[0.05], [0.1], [0.2]]), np.array(sizes)[:, None]
    hits = np.random.default_rng(0).binomial(sizes, rates, (3, 4000))
    slices = np.array([[1, 0, 1], [0, 1, 1], [0, 0, 1]])
    first, second, _ = slices @ (rates * sizes) / np.maximum(slices @ sizes, 1)
    low, high = ratio_interval(slices @ hits, slices @ sizes)
    assert 0.93 < np.mean((low < first / second) & (first / second < high)) < 0.97


@pytest.mark.filterwarnings("error")
@settings(max_examples=20)
@given(
    st.lists(
        st.tuples(
            st.sets(st.sampled_from("abc")),
            st.sampled_from(["left", "right", None]),
            st.sampled_from([datetime(2024, 1, 1, 9), datetime(2024, 2, 3, 18), None]),
            st.sampled_from([1, 40]),
        ),
        max_size=6,
    ),
    st.sampled_from([None, Slice(), Slice(months=1)]),
)
def test_any_small_data_gives_a_result_or_a_message(kinds, second):
    rows = [row for *row, times in kinds for _ in range(times)]
    info = pl.DataFrame([row[1:] for row in rows], {"store": pl.String, "time": pl.Datetime}, orient="row")
    baskets, rules = replace(Baskets.from_lists([row[0] for row in rows]), info=info), [("a", "b")]
    assert len(hot_spots(baskets)) <= 3
    for by in "store", "weekday", "day", "quarter":
        comparison = compare(baskets, rules, by)
        assert comparison.sentence() and across_plot(comparison)
    with suppress(InputError):
        changes = compare_slices(baskets, LEFT, second, rules)
        assert changes.to_polars().select(pl.col("p_value").is_between(0, 1).all(ignore_nulls=False)).item()
        for kind in "item", "pair", "rule":
            assert changes.tally(kind) and changes_plot(changes, kind)


def test_rules_are_compared_between_any_two_sets_of_baskets(sample):
    evening, nothing = Slice(hours="17-19").select(sample), np.zeros(len(sample), bool)
    rules = [("Shampoo", "Conditioner"), ("Diapers", "Beer"), ("Gone", "Beer"), ("Beer", "Gone")]
    rows = compare_rules(sample, rules, evening, ~evening)
    assert rows["significant"].to_list() == [False, True, False, False]
    assert rows["first_baskets"][1] == sample.keep(evening).counts[sample.ids_of(["Diapers"])[0]]
    for other in evening, nothing:
        assert compare_rules(sample, rules, nothing, other)["p_value"].to_list() == [1] * 4


def test_an_open_ended_slice_reads_well(sample):
    sentence = compare_slices(sample, Slice(start="2024-12-01"), Slice(end="2024-01-31")).sentence
    assert (
        "for the days from 1 Dec 2024, against" in sentence and "for the days up to 31 Jan 2024." in sentence
    )


def test_charges_are_counted_but_not_among_the_movers():
    baskets = stores(left=[["POSTAGE", "tea"]] * 30 + [["jam"]] * 30, right=[["tea"]] * 60)
    changes = compare_slices(baskets, LEFT)
    assert changes.movers("item", True)["items"].to_list() == [["jam"]]
    assert changes.of("item").filter(pl.col("items") == ["POSTAGE"])["first_count"].item() == 30
    assert len(compare_slices(baskets, LEFT, include_charges=True).movers("item", True)) == 2


def test_with_no_hit_on_one_side_the_ratio_has_its_exact_limit():
    low, high = ratio_interval(
        np.array([[0, 150], [150, 0], [0, 0]]), np.array([[600, 9000], [9000, 600], [0, 0]])
    )
    share = binomtest(0, 150).proportion_ci().high
    assert (low[0], high[1]) == (0, np.inf)
    assert [high[0], 1 / low[1]] == pytest.approx([share / (1 - share) * 15] * 2)
