from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

import mining
from benchmarks.planted import doubled, from_matrix
from mining import InputError, Slice, Study
from mining.analysis.effects.charts import waterfall, weeks_plot
from mining.library.datasets import Dataset

FIRST = date(2024, 1, 1)
MAY, JUNE = Slice("2024-05-06", "2024-05-19"), Slice("2024-06-03", "2024-06-30")
NAMES = ["coffee", "filters", "tea", *(f"z{at:02}" for at in range(20))]
PRICES = np.array([5.0, 2, 4, *[1] * 20])


def shop(*changes, seed=0, days=280, n=40_000, wander=0.0):
    """A change is an item, a slice and a factor. Filters follow coffee, and tea is in its category."""
    random = np.random.default_rng(seed)
    day = random.integers(days, size=n)
    info = pl.DataFrame(
        {
            "time": (np.datetime64(FIRST) + day).astype("datetime64[us]"),
            "store": random.choice([*"ABCD"], n),
            "customer": random.integers(1, 3000, n).astype(str),
        }
    )
    rates = np.full((n, len(NAMES)), 0.1)
    rates[:, 0] *= np.exp(random.normal(0, wander, days // 7 + 1))[day // 7]
    for item, slice, factor in changes:
        rates[slice.mask(info), NAMES.index(item)] *= factor
    held = random.random(rates.shape) < rates
    held[:, 1] = random.random(n) < np.where(held[:, 0], 0.6, 0.02)
    baskets = from_matrix(held, **info.to_dict())
    categories = ["hot drinks", "paper", "hot drinks", *NAMES[3:]]
    catalog = pl.DataFrame({"item": NAMES, "code": [f"{100 + at}" for at in range(23)], "aisle": categories})
    return replace(baskets, catalog=catalog, lines=pl.DataFrame({"amount": PRICES[baskets.rows.ids]}))


def own(baskets, during=MAY, **keywords):
    return mining.effect(baskets, ["coffee"], during, **keywords).of("own")


def covers(row, truth):
    return row["change_low"] <= truth <= row["change_high"]


@pytest.fixture(scope="module")
def promoted():
    return shop(("coffee", MAY, 2), ("tea", MAY, 0.5))


def test_each_part_has_its_planted_change_and_they_add_up(promoted):
    result = mining.effect(promoted, "coffee", MAY)
    table = result.to_polars()
    assert table["part"].to_list() == ["own", "siblings", "partners", "net"]
    assert table["items"].to_list() == [["coffee"], ["tea"], ["filters"], ["coffee", "tea", "filters"]]
    assert table["verdict"].to_list() == ["rose", "fell", "rose", "rose"]
    n, truths = MAY.select(promoted).sum(), [2, 0.5, 0.136 / 0.078, (1 + 0.2 + 0.272) / (0.5 + 0.4 + 0.156)]
    for row, truth, extra in zip(table.to_dicts(), truths, [0.5, -0.2, 0.116, 0.416], strict=True):
        assert covers(row, truth) and row["extra_sales_low"] <= extra * n <= row["extra_sales_high"]
    assert table["extra_sales"][:3].sum() == pytest.approx(table["extra_sales"][3])
    bars = waterfall(result).data[0]
    assert np.add(bars.base, bars.y)[2] == pytest.approx(bars.y[3]) and bars.base[3] == 0


def test_the_change_is_the_rate_over_that_of_the_same_weekdays_in_eight_weeks_on_either_side(promoted):
    held = np.bincount(promoted.rows.owners, promoted.rows.ids == 0, len(promoted))
    day = pl.col("time").dt.date()
    days = promoted.info.with_columns(held=held, inside=day.is_between(MAY.start, MAY.end))
    near = days.filter(day.is_between(MAY.start - timedelta(56), MAY.end + timedelta(56)))
    rate = pl.col("held").filter(~pl.col("inside")).mean().over(day.dt.weekday())
    sold, due = near.with_columns(due=rate).filter("inside").select(pl.sum("held", "due")).row(0)
    row = own(promoted)
    assert (row["baskets"], row["sales"]) == (sold, 5 * sold)
    assert (row["change"], row["extra_sales"]) == pytest.approx((sold / due, 5 * (sold - due)))


def test_weeks_that_differ_anyway_are_seldom_called_an_effect():
    starts = [FIRST + timedelta(14 * at) for at in range(20)]
    rows = [
        own(baskets, Slice(start, start + timedelta(13)))
        for baskets in (shop(seed=seed, wander=0.3, n=20_000) for seed in (1, 2))
        for start in starts
    ]
    assert sum(row["significant"] for row in rows) <= 4 < sum(not 0.8 < row["change"] < 1.25 for row in rows)


def test_a_weekend_is_compared_with_weekends():
    baskets = shop(("coffee", Slice(weekdays="weekend"), 3))
    assert own(baskets, Slice("2024-05-11", "2024-05-12"))["verdict"] == "no clear change"


def test_other_stores_take_out_what_happened_everywhere():
    here = replace(MAY, stores=("A", "B"))
    assert own(shop(("coffee", MAY, 2)), here)["verdict"] == "no clear change"
    result = mining.effect(shop(("coffee", MAY, 2), ("coffee", here, 1.5)), "coffee", here)
    assert result.of("own")["significant"] and covers(result.of("own"), 1.5)
    assert "2 other stores" in result.method() and "Other stores" in [
        one.name for one in weeks_plot(result).data
    ]


def test_stores_that_do_not_sell_the_item_are_no_control():
    here = replace(MAY, stores=("A", "B"))
    result = mining.effect(shop(("coffee", Slice(stores=["C", "D"]), 0), ("coffee", here, 2)), "coffee", here)
    assert not result.other_stores and covers(result.of("own"), 2) and result.of("own")["significant"]


def test_a_move_with_no_end_is_compared_with_the_weeks_before_it():
    result = mining.effect(shop(("coffee", since := Slice("2024-06-01"), 1.5)), "coffee", since)
    assert result.of("own")["significant"] and covers(result.of("own"), 1.5)
    assert "56 days before it" in result.method()


def test_a_season_that_comes_and_goes_within_a_long_period_is_no_effect_of_a_move():
    baskets = shop(("coffee", Slice("2024-08-01", "2024-09-10"), 2.5))
    row = own(baskets, Slice("2024-05-06"))
    assert row["change"] > 1.25 and not row["significant"]


def test_the_weeks_before_a_launch_are_no_control():
    assert own(shop(("coffee", Slice(end="2024-04-14"), 0)))["verdict"] == "no clear change"


def test_an_item_that_ran_out_fell_to_nothing():
    row = own(shop(("coffee", MAY, 0)))
    assert (row["verdict"], row["change"], row["change_low"]) == ("fell", 0, 0) and row["change_high"] < 0.1


def test_neither_a_bulk_order_nor_one_customers_spree_is_an_effect():
    baskets = shop()
    lines = np.flatnonzero((baskets.rows.ids == 0) & MAY.select(baskets)[baskets.rows.owners])
    row = own(replace(baskets, lines=baskets.lines["amount"].clone().scatter(lines[:1], 9_000).to_frame()))
    assert row["sales"] > 9_000 and not row["significant"]

    more = doubled(baskets, "coffee", MAY, 0)
    takers = np.setdiff1d(more.rows.owners[more.rows.ids == 0], baskets.rows.owners[baskets.rows.ids == 0])
    spree = replace(more, info=more.info.with_columns(more.info["customer"].clone().scatter(takers, "one")))
    assert own(more)["significant"] and not own(spree)["significant"]


def test_larger_purchases_are_an_effect_too():
    baskets = shop()
    twice = (baskets.rows.ids == 0) & MAY.select(baskets)[baskets.rows.owners]
    row = own(replace(baskets, lines=baskets.lines.select(pl.col("amount") * (1 + twice))))
    assert row["significant"] and covers(row, 2)


def test_without_amounts_or_categories_it_counts_baskets(promoted):
    bare = replace(promoted, lines=pl.DataFrame(), catalog=promoted.catalog.select("item"))
    result = mining.effect(bare, "coffee", MAY)
    assert result.of("own")["extra_baskets"] == pytest.approx(own(promoted)["extra_sales"] / 5)
    assert result.of("own")["extra_sales"] is None and result.of("siblings")["change"] is None
    assert result.sentence().startswith("Baskets with coffee rose by")


@pytest.mark.parametrize(
    ("baskets", "during"),
    [
        (shop(days=21, n=3000), Slice("2024-01-08", "2024-01-14")),
        (shop(n=3000), Slice(FIRST)),
        (shop(("coffee", Slice(), 0.002)), MAY),
        (shop(("coffee", Slice(), 0.03)), MAY),
        (shop(("coffee", Slice(end="2024-05-05"), 0), n=3000), Slice("2024-05-06")),
        (shop(days=2, n=4), Slice(FIRST, FIRST)),
    ],
    ids=["three weeks", "no other day", "hardly sold", "a slow seller", "new", "four baskets"],
)
def test_it_says_when_there_is_too_little_data(baskets, during):
    result = mining.effect(baskets, "coffee", during)
    assert result.of("own")["verdict"] == "too little data" and not result.of("own")["significant"]
    assert "too little data to tell" in result.sentence()
    assert Study(baskets).changed(effect={"items": "coffee", "during": during}).entry("effect").charts


@pytest.mark.parametrize(
    ("items", "during", "words"),
    [
        ([], MAY, "Choose the items"),
        (["cocoa"], MAY, "no item called 'cocoa'"),
        (None, MAY, "no item called"),
        (["tea"], Slice(stores="A"), "Choose the period"),
        (["tea"], "May", "Give the period as"),
        (["tea"], Slice("2030-01-01"), "The data runs from"),
        (["tea"], replace(MAY, stores=("Z",)), "No basket has store Z"),
    ],
)
def test_misuse_is_explained(promoted, items, during, words):
    with pytest.raises(InputError, match=words):
        mining.effect(promoted, items, during)


def test_a_study_takes_the_period_from_its_own_slice_and_looks_beyond_it(promoted):
    study, table = Study(promoted).changed(effect={"items": "coffee"}), own(promoted)
    assert study.changed(slice=MAY).result("effect").of("own") == table
    assert study.changed(slice=JUNE, effect={"during": MAY}).result("effect").of("own") == table


def table(*slices, product="coffee"):
    rows = [(product, one.start, one.end, store) for one in slices for store in one.stores or [None]]
    return pl.DataFrame(rows, {"product": str, "start": pl.Date, "end": pl.Date, "store": str}, orient="row")


def test_other_promotions_do_not_pollute_the_control():
    baskets = shop(("coffee", MAY, 2), ("coffee", JUNE, 4))
    assert not own(baskets)["significant"]
    result = mining.effect(baskets, "coffee", MAY, promotions=table(MAY, JUNE))
    assert result.of("own")["significant"] and covers(result.of("own"), 2)
    assert "Other promotions are left out (28 days)" in result.method()
    assert mining.effect(baskets, "coffee", promotions=table(MAY, JUNE)).during == JUNE


def test_a_store_with_the_same_promotion_is_no_control():
    wide = replace(MAY, stores=("A", "B", "C"))
    result = mining.effect(
        shop(("coffee", wide, 3)), "coffee", replace(MAY, stores=("A",)), promotions=table(wide)
    )
    assert result.other_stores == 1 and covers(result.of("own"), 3) and result.of("own")["significant"]


@pytest.mark.parametrize(
    "columns",
    [
        {"Item": ["COFFEE "], "From": ["06/05/2024"], "To": ["19/05/2024"]},
        {"sku": [100], "start_date": ["2024-05-06"], "end_date": ["2024-05-19"], "store": ["all"]},
        {"product_id": [100, 100], "week": [19, 20]},
        {"product": "coffee", "week": ["2024-W19", "2024-W20"]},
        {"product": "coffee", "week": ["2024-05-06", "2024-05-13"]},
        {"product": "coffee", "week": [19] * 4 + [20] * 4, "store_id": [*"ABCD"] * 2},
    ],
)
@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_table_gives_the_period_however_it_is_written(promoted, columns, kind, tmp_path):
    getattr(pl.DataFrame(columns), f"write_{kind}")(file := tmp_path / f"promotions.{kind}")
    assert mining.effect(promoted, "coffee", promotions=file).during == MAY


def test_a_table_of_products_serves_categories_and_codes_that_only_the_catalog_knows(promoted):
    assert mining.effect(promoted.roll_up("aisle"), "hot drinks", promotions=table(MAY)).during == MAY
    catalog = pl.DataFrame({"product": ["7001", "7002", "7003"], "type": ["coffee", "coffee", "tea"]})
    study = Study(Dataset.of(promoted, promotions=table(MAY, product="7002"), catalog=catalog))
    assert (study.result("effect").during, study.table("effect")["items"][0].to_list()) == (MAY, ["coffee"])


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"product": ["coffee"], "note": ["x"]}, "start and end, or week"),
        ({"product": ["cocoa"], "week": [3]}, "names or codes that the sales have"),
        ({"product": ["coffee"], "start": ["soon"], "end": ["2024-05-19"]}, "'soon' where a date"),
        ({"product": ["coffee"], "start": ["03/04/2024"], "end": ["05/04/2024"]}, "day or the month first"),
        ({"product": ["tea"], "week": [3]}, "none of these items"),
    ],
)
def test_a_table_that_cannot_be_used_says_why(promoted, columns, words):
    with pytest.raises(InputError, match=words):
        mining.effect(promoted, "coffee", promotions=pl.DataFrame(columns))
