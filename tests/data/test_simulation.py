import polars as pl
from polars.testing import assert_frame_equal

from data.chain import FOLDER, promotions
from data.simulation import SAMPLE, STORM, customers, simulate


def test_the_bundled_sample_is_what_the_generator_makes():
    assert_frame_equal(pl.read_parquet(SAMPLE), simulate())
    assert_frame_equal(pl.read_csv(FOLDER / "customers.csv"), customers())
    assert_frame_equal(pl.read_csv(FOLDER / "promotions.csv", try_parse_dates=True), promotions())


def test_size_and_seed_are_honoured():
    one, other = simulate(900, seed=1), simulate(900, seed=2)
    assert one.filter(pl.col("quantity") > 0)["receipt"].n_unique() == 900
    assert one.filter(pl.col("quantity") < 0).height == 3
    assert not one.equals(other)


def test_beer_goes_with_diapers_in_the_early_evening_and_flashlights_with_the_storm():
    baskets = pl.read_parquet(SAMPLE).group_by("receipt").agg(pl.first("time"), "product")

    def rates(baskets, item, inside):
        holds = pl.col("product").list.contains(item)
        return baskets.select(a=holds.filter(inside).mean(), b=holds.filter(~inside).mean()).row(0)

    parents = baskets.filter(pl.col("product").list.contains("Diapers"))
    evening, otherwise = rates(parents, "Beer", pl.col("time").dt.hour().is_in([17, 18]))
    assert evening > 3 * otherwise
    stormy, calm = rates(baskets, "Flashlight", pl.col("time").dt.date().is_between(*STORM))
    assert stormy > 20 * calm
