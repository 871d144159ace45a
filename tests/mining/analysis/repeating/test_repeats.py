from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy import stats

from data.simulation import HABITS
from mining import Baskets, InputError, Study, repeats
from tests.shops import lines_of, shop


def row(baskets, item="tea", **options):
    return repeats(baskets, **options).to_polars().filter(item=item).row(0, named=True)


@pytest.mark.parametrize("within", [None, 20, 5000])
def test_rates_and_medians_are_those_of_scipy_on_censored_waits(sample, within):
    found, lines = repeats(sample, within), lines_of(sample)
    days = pl.col("day").unique().sort()
    waits = (
        lines.drop_nulls("customer")
        .group_by("item", "customer")
        .agg(first=days.first(), second=days.slice(1, 1).first())
        .with_columns(wait=(pl.col("second").fill_null(lines["day"].max()) - pl.col("first")).dt.total_days())
    )
    assert len(found) == waits["item"].n_unique()
    for item in found.to_polars().gather_every(4).iter_rows(named=True):
        own = waits.filter(item=item["item"])
        curve = stats.ecdf(stats.CensoredData.right_censored(own["wait"], own["second"].is_null())).cdf
        rate = curve.evaluate(found.within)
        assert item["buyers"] == len(own) and item["repeat_rate"] == pytest.approx(rate)
        assert item["repeaters"] == len(own.drop_nulls().filter(pl.col("wait") <= found.within))
        halfway = curve.quantiles[curve.probabilities >= rate / 2 - 1e-9][0] if rate else None
        assert item["median_days"] == halfway


def test_late_buyers_do_not_drag_the_rate_down_and_the_interval_covers_the_truth():
    """Six in ten buy again after 40 to 80 days, and most first buy near the end."""
    covered = 0
    for seed in range(40):
        rng = np.random.default_rng(seed)
        first = (200 * rng.random(400) ** 0.5).astype(int)
        second = np.where(rng.random(400) < 0.6, first + rng.integers(40, 81, 400), 999)
        days = [
            (f"c{at}", day, ["tea"]) for one in (first, second) for at, day in enumerate(one) if day < 200
        ]
        tea = row(shop(days), within=90)
        assert tea["repeaters"] / tea["buyers"] < 0.4 and 50 <= tea["median_days"] <= 70
        covered += tea["repeat_rate_low"] <= 0.6 <= tea["repeat_rate_high"]
    assert covered >= 35


def test_two_receipts_on_one_day_are_no_repeat_and_guests_are_no_buyers():
    receipts = [("a", 0.4, ["tea"]), ("a", 0.6, ["tea"]), ("b", 9, ["tea"]), ("b", 0, ["tea"])]
    receipts += [(guest, day, ["tea"]) for guest in (None, "guest", "0") for day in (0, 5)]
    tea = row(shop(receipts))
    assert (tea["buyers"], tea["repeaters"], tea["repeat_rate"], tea["median_days"]) == (2, 1, 0.5, 9)
    assert "2 known customers, who make 40% of baskets" in repeats(shop(receipts)).coverage


def test_a_missing_or_mistyped_date_makes_a_buyer_but_no_wait():
    receipts = [(f"c{at}", day, ["tea"]) for at in range(100) for day in (0, 10)]
    receipts += [
        ("late", 9, ["tea"]),
        ("c1", None, ["tea"]),
        ("x", None, ["tea", "jam"]),
        ("y", 9000, ["tea"]),
    ]
    tea, jam = row(shop(receipts)), row(shop(receipts), "jam")
    assert (tea["buyers"], tea["repeat_rate"], jam["buyers"], jam["repeat_rate"]) == (103, 1, 1, None)


def test_what_rests_on_too_little_is_marked():
    receipts = [(f"c{at}", 0, ["tea", "milk", "jam" if at < 3 else "bread"]) for at in range(50)]
    receipts += [(f"c{at}", 100, ["novelty"]) for at in range(50)]
    cautions = dict(repeats(shop(receipts)).to_polars()["item", "caution"].rows())
    assert cautions == {"tea": None, "milk": None, "bread": None, "jam": "few buyers", "novelty": "too new"}


@pytest.mark.parametrize("routine", HABITS["routines"], ids=lambda routine: routine["item"])
def test_the_samples_routines_are_found(sample, routine):
    table = repeats(sample).to_polars()
    found = table.filter(item=routine["item"]).row(0, named=True)
    assert found["median_days"] == pytest.approx(routine["days"], rel=0.2)
    as_rare = table.filter(pl.col("buyers").is_between(found["buyers"] / 2, found["buyers"] * 2))
    assert found["repeat_rate_low"] > 2 * as_rare["repeat_rate"].median()


def test_a_category_of_any_level_filters_the_table_and_changes_no_figure(sample):
    study = Study(sample)
    chosen = study.changed(repeats={"category": ["Pet", "Produce"]}).table("repeats")
    wanted = (pl.col("category") == "Pet") | (pl.col("department") == "Produce")
    assert len(chosen) > 5 and chosen.equals(study.table("repeats").filter(wanted))
    with pytest.raises(InputError, match="no category called 'Toys'"):
        study.changed(repeats={"category": "Toys"}).table("repeats")


def test_data_that_cannot_tell_says_what_it_lacks():
    known = shop([("a", 0, ["tea"])])
    for baskets, lack in [
        (Baskets.from_lists([["tea"]]), "customers"),
        (replace(known, info=known.info.drop("time")), "dates"),
        (shop([(None, 0, ["tea"]), ("a", None, ["tea"])]), "known customer and a date"),
    ]:
        with pytest.raises(InputError, match=lack):
            repeats(baskets)
    for within in 0, 1.5, "90", True:
        with pytest.raises(InputError, match="within=90"):
            repeats(known, within)
    assert row(known)["caution"] == "few buyers"
