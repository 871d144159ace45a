import tomllib
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from mining import InputError, Slice, Study, read_baskets
from mining.analysis.segments.columns import with_segments
from mining.analysis.segments.sizes import segments
from mining.analysis.segments.tastes import tastes
from mining.cli import main
from mining.reading import complete_journey
from tests.harness import ROOT

DATA = ROOT / "data"
HOUSEHOLDS = tomllib.loads((DATA / "habits.toml").read_text())["households"]


@pytest.fixture(scope="module")
def sample():
    return read_baskets(DATA / "supermarket.parquet", customers=DATA / "customers.csv")


@pytest.fixture(scope="module")
def lines(sample):
    items = sample.catalog[sample.rows.ids].with_columns(sample.lines["amount"])
    return items.hstack(sample.info[sample.rows.owners]).drop_nulls("customer")


def visits(rows):
    """Baskets of tea, from each one's customer and the number of its day."""
    who, days = zip(*rows, strict=True)
    dates = [date(2024, 1, 1) + timedelta(day) for day in days]
    return read_baskets(
        pl.DataFrame({"receipt": range(len(who)), "customer": who, "date": dates, "item": "tea"}), item="item"
    )


def test_the_sizes_are_those_of_plain_sums(sample, lines):
    found = segments(sample).to_polars()
    assert found["by"].unique(maintain_order=True).to_list() == ["spend", "shopper", "household"]
    sums = lines.group_by("household").agg(pl.n_unique("customer"), pl.n_unique("basket"), pl.sum("amount"))
    own = found.filter(by="household").select("segment", "customers", "baskets", pl.col("sales").round(2))
    assert own.rows() == sums.with_columns(pl.col("amount").round(2)).sort("household").rows()
    spend = lines.group_by("customer").agg(pl.sum("amount"))["amount"].sort(descending=True)
    top = found.row(0, named=True)
    assert top["segment"] == "top fifth" and top["customers"] == -(-len(spend) // 5)
    assert top["sales_share"] == pytest.approx(spend.head(top["customers"]).sum() / spend.sum())


def test_the_index_is_a_share_of_spend_against_the_others(sample, lines):
    found = tastes(sample, "household", ["Couple", "Single"]).to_polars()
    spent = lines.group_by("item", ours=pl.col("household").is_in(["Couple", "Single"])).agg(pl.sum("amount"))
    shares = spent.with_columns(pl.col("amount") / pl.sum("amount").over("ours")).pivot("ours", index="item")
    expected = dict(shares.select("item", 100 * pl.col("true") / pl.col("false")).rows())
    assert dict(found.select("item", "index").rows()) == pytest.approx(expected)
    assert found.select(pl.col("index").is_between("index_low", "index_high").all()).item()


@pytest.mark.parametrize("household", HOUSEHOLDS)
def test_the_strongest_planted_taste_is_found(sample, household):
    more = HOUSEHOLDS[household]["more"]
    favourite = max(more, key=more.get)
    level = None if favourite in sample.items else "category"
    assert favourite in tastes(sample.roll_up(level), "household", household).movers(True)["item"][:3]


def test_the_interval_is_as_wide_as_resampling_customers_makes_it(sample, lines):
    row = tastes(sample, "household", "Retired").to_polars().filter(item="Dog food").row(0, named=True)
    own = pl.col("amount").filter(pl.col("item") == "Dog food").sum().alias("own")
    totals = lines.group_by("customer", "household").agg(own, pl.sum("amount")).sort("customer")
    random, logs = np.random.default_rng(0), []
    for retired in (True, False):
        side = totals.filter((pl.col("household") == "Retired") == retired).select("own", "amount").to_numpy()
        sums = side[random.integers(len(side), size=(500, len(side)))].sum(axis=1)
        logs.append(np.log(sums[:, 0] / sums[:, 1]))
    assert 0.9 < np.log(row["index_high"] / row["index_low"]) / (2 * 1.96 * np.std(logs[0] - logs[1])) < 1.3


def test_complete_journey_gives_its_known_figures_and_nothing_for_a_coin(require):
    sample = require(complete_journey(), "Complete Journey")
    baskets = read_baskets(sample.source, sample.options, catalog=sample.catalog, customers=sample.customers)
    assert round(segments(baskets, "spend").to_polars()["sales_share"][0], 2) in (0.54, 0.55)
    wine = tastes(baskets.roll_up("product_category")).to_polars().filter(item="DOMESTIC WINE")
    diapers = tastes(baskets, "kids_count", ["1", "2", "3+"]).to_polars().filter(item="BABY DIAPERS")
    assert [wine["index"].item(), diapers["index"].item()] == pytest.approx([210, 210], abs=5)
    coins = np.random.default_rng(0).integers(2, size=10_000)[baskets.info["customer"].cast(int)]
    halves = baskets.described({"coin": pl.Series(coins).cast(pl.String)})
    assert not tastes(halves, "coin").to_polars()["significant"].any()


def test_only_those_who_arrive_later_are_new():
    regulars = [(f"old {at}", day) for at in range(60) for day in range(at % 20, 200, 20)]
    late = [("late", 100), ("late", 100), ("late", 120), ("0", 150)]
    info = with_segments(visits(regulars + late)).info
    assert info["shopper"].tail(4).to_list() == ["new", "new", "returning", None]
    assert info["shopper"].head(len(regulars)).eq("new").sum() <= 0.05 * 60
    assert info.filter(pl.col("time") < date(2024, 1, 15))["shopper"].is_null().all()


def test_equal_customers_share_a_fifth_and_a_few_have_no_taste():
    baskets = visits([(who, day) for who in "abcd" for day in range(20)])
    assert segments(baskets, "spend").to_polars()["segment"].to_list() == ["top fifth"]
    with pytest.raises(InputError, match="and some not"):
        tastes(baskets)
    assert "too few" in tastes(visits([("a", day) for day in range(20)] + [("b", 1)])).sentence


def test_a_segment_is_a_slice_in_a_study_and_on_the_command_line(sample, capsys):
    top = with_segments(sample).where(attributes="spend=top fifth", months=12)
    study = Study(sample).changed(level="category", slice=Slice(attributes="spend=top fifth", months=12))
    assert study.baskets.info["basket"].equals(top.info["basket"])
    assert study.result("tastes").customers[0] == top.info["customer"].n_unique()
    two = Study(sample).changed(two_slices={"first": Slice(attributes="spend=top fifth", months=12)})
    assert two.result("two_slices").baskets[0] == len(top)
    files = [str(DATA / "supermarket.parquet"), "--customers", str(DATA / "customers.csv")]
    with pytest.raises(SystemExit, match="0"):
        main(["items", *files, "--where", "spend=top fifth", "--where", "household=Single", "--months", "12"])
    assert f"{len(top.where(attributes='household=Single')):,} of 50,000" in capsys.readouterr().err


def test_a_column_of_the_file_keeps_its_name(sample):
    own = sample.described({"spend": sample.info["payment"]})
    study = Study(own).changed(slice=Slice(attributes="spend (derived)=top fifth"))
    assert study.n == len(with_segments(sample).where(attributes="spend=top fifth"))
    assert study.whole.info["spend"].equals(sample.info["payment"])


@pytest.mark.parametrize("asked", [("customer",), ("age",), ("household", "Nobody")])
def test_what_is_no_segment_is_refused(sample, asked):
    with pytest.raises(InputError, match="household"):
        tastes(sample, *asked)
