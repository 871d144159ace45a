from dataclasses import replace

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from data.simulation import SAMPLE
from mining import Baskets, Study, read_baskets, repeats, scorecard
from tests.shops import lines_of


@pytest.fixture(scope="module")
def sample():
    return read_baskets(SAMPLE)


def priced(receipts):
    """Baskets from a dict of amounts for each."""
    amounts = [amount for receipt in receipts for _, amount in sorted(receipt.items())]
    return replace(
        Baskets.from_lists(receipts), lines=pl.DataFrame({"amount": amounts}, {"amount": pl.Float64})
    )


@pytest.mark.parametrize("level", [None, "category"])
def test_every_figure_is_that_of_plain_polars(sample, level):
    baskets = sample.roll_up(level).where(weekdays="mon-fri")
    value, size = pl.col("amount").sum().over("number"), pl.len().over("number")
    expected = (
        lines_of(baskets)
        .with_columns(value=value, size=size)
        .group_by("item")
        .agg(
            baskets=pl.len(),
            reach=pl.len() / len(baskets),
            sales=pl.col("amount").sum(),
            buyers=pl.col("customer").drop_nulls().n_unique(),
            basket_value=pl.col("value").mean(),
            basket_size=pl.col("size").mean(),
            alone=(pl.col("size") == 1).sum(),
            alone_rate=(pl.col("size") == 1).mean(),
            first_sold=pl.col("day").min(),
            last_sold=pl.col("day").max(),
        )
        .join(repeats(baskets).to_polars()["item", "repeat_rate"], on="item", how="left")
    )
    table = scorecard(baskets).to_polars()
    assert table["sales"].is_sorted(descending=True)
    assert_frame_equal(table[expected.columns].sort("item"), expected.sort("item"), check_dtypes=False)


def test_what_the_data_lacks_is_null_and_not_shown():
    study = Study(Baskets.from_lists([["tea", "jam"], ["tea"]] * 30))
    table = study.table("scorecard")
    empty = [column.name for column in table if column.is_null().all()]
    assert empty == ["sales", "buyers", "repeat_rate", "basket_value", "first_sold", "last_sold", "caution"]
    shown = study.scope_of("scorecard")[0].for_people(study.result("scorecard"), table)
    assert shown.rows() == [("tea", 60, 1.5, 0.5), ("jam", 30, 2, 0)]
    assert study.chart("scorecard").layout.yaxis.title.text == "Average items in its baskets"


def test_an_unknown_amount_is_not_nothing_and_a_charge_is_no_company():
    receipts = [{"tea": 2, "POSTAGE": 4}, {"tea": None}, {"tea": 2, "jam": None}, {"POSTAGE": 4}]
    table = scorecard(priced(receipts)).to_polars().sort("item")
    assert table["item", "sales", "basket_value", "alone"].rows() == [
        ("POSTAGE", 8, 5, 1),
        ("jam", None, 2, 0),
        ("tea", 4, 4, 2),
    ]


def test_figures_that_rest_on_too_little_are_marked_and_not_plotted():
    receipts = [{"<b>tea</b>": 2, "POSTAGE": 1}] * 40 + [{"gin": 9}] * 40 + [{"gin": 900}, {"jam": 3}]
    study = Study(priced(receipts))
    assert dict(study.table("scorecard")["item", "caution"].rows()) == {
        "<b>tea</b>": None,
        "POSTAGE": "charge or placeholder",
        "gin": "one huge basket",
        "jam": "few baskets",
    }
    points = [point[0] for trace in study.chart("scorecard").data for point in trace.customdata or ()]
    assert points == ["&lt;b&gt;tea&lt;/b&gt;"]


def test_the_plot_tells_big_baskets_from_quick_trips():
    receipts = [{"turkey": 20, "wine": 10}] * 40 + [{"gum": 1}] * 50 + [{"bread": 17}] * 30
    traces = Study(priced(receipts)).chart("scorecard").data
    assert {trace.name: [point[0] for point in trace.customdata] for trace in traces} == {
        "Big baskets": ["turkey", "wine"],
        "About usual": ["bread"],
        "Quick trips": ["gum"],
    }


def test_the_samples_stock_ups_are_big_and_its_snack_runs_small(sample):
    study = Study(sample)
    values = dict(study.table("scorecard").group_by("department").agg(pl.mean("basket_value")).rows())
    assert values["Household"] > study.result("scorecard").usual_value > values["Snacks"]
    pets = study.changed(scorecard={"category": "Pet"})
    assert set(pets.table("scorecard")["category"]) == {"Pet"}
    assert pets.result("scorecard").usual_value == study.result("scorecard").usual_value
