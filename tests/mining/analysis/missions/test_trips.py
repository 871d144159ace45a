import tomllib
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from mining import Baskets, InputError, Job, Settings, Slice, Study, read_baskets, trips
from mining.analysis.missions.names import with_name
from mining.analysis.missions.trips import with_trips
from mining.baskets import merge_lines
from tests.harness import ROOT

PLANTED = tomllib.loads((ROOT / "data" / "habits.toml").read_text())["trips"]


@pytest.fixture(scope="module")
def study():
    return Study(ROOT / "data" / "supermarket.parquet")


def planted(kinds, n=3000):
    """Baskets of any size, with most items from their kind's own shelf, and each one's kind."""
    random = np.random.default_rng(0)
    truth, lists = random.integers(kinds, size=n), []
    for kind in truth:
        size = random.integers(3, 15)
        shelves = np.where(random.random(size) < 0.8, kind, random.integers(kinds, size=size))
        lists.append([f"{'ABCDE'[shelf]}{random.integers(15)}" for shelf in shelves])
    return Baskets.from_lists(lists), truth


def shuffled(baskets):
    ids = np.random.default_rng(1).permutation(baskets.rows.ids)
    return replace(baskets, rows=merge_lines(baskets.rows.owners, ids, len(baskets))[0], lines=pl.DataFrame())


@pytest.mark.parametrize("kinds", [2, 3, 5])
def test_planted_kinds_are_found_whatever_their_size_and_none_after_shuffling(kinds):
    baskets, truth = planted(kinds)
    names = with_trips(baskets).info["trip"].cast(pl.String)
    assert names.n_unique() == kinds
    assert np.mean(names.str.head(1).to_numpy() == np.array(list("ABCDE"))[truth]) > 0.95
    assert not len(trips(shuffled(baskets)))


def test_the_samples_trips_are_found_with_their_times(study):
    rows, found = study.table("trips").to_dicts(), {}
    for name in PLANTED.keys() - {"Stock-up"}:
        goods = pl.any_horizontal(pl.col("category", "department").is_in(list(PLANTED[name]["more"])))
        categories = set(study.whole.catalog.filter(goods)["category"])
        (found[name],) = [row for row in rows if set(row["typical"][:3]) <= categories]
    assert found["Tonight's dinner"]["when"] == "Weekday evenings"
    assert [row["when"] for row in rows if row["trip"] == "Stock-up"] == ["Weekends"]


def test_the_figures_are_those_of_each_kinds_slice_for_any_number_of_threads(study):
    table = study.table("trips")
    assert table.equals(trips(study.whole, Job(threads=1)).to_polars())
    assert table["baskets"].sum() == len(study.whole)
    for name, count, sales in table.select("trip", "baskets", "sales").rows():
        its = study.changed(level="department", slice=Slice(attributes={"trip": name})).baskets
        assert (len(its), its.lines["amount"].sum()) == (count, pytest.approx(sales))


def test_a_new_name_is_kept_and_follows_into_slices_and_pins(study):
    before = study.changed(slice=Slice(attributes="trip=Stock-up"))
    before = before.pinned(before.pin("items"))
    settings = with_name(before.settings, study.kinds.names, "trip", "Stock-up", " Big  shop ")
    after = study.under(Settings.from_json(settings.to_json()))
    assert after.settings.slice.label == after.settings.pins[0].view.slice.label == "trip Big shop"
    assert after.n == before.n and "Big shop" in after.table("trips")["trip"]
    assert with_name(settings, study.kinds.names, "trip", "Stock-up", "") == before.settings
    with pytest.raises(InputError, match="both be called"):
        with_name(settings, study.kinds.names, "trip", study.kinds.names[0], "Big shop")


@pytest.mark.parametrize(
    "lists",
    [
        [],
        [["a", "b"]] * 20,
        [["a", "b", "c"]] * 500,
        [["a"], ["b"], ["c"], []] * 200,
        [[at] for at in range(999)],
    ],
    ids=["none", "few", "all alike", "single items", "all different"],
)
def test_data_with_no_kinds_gives_an_empty_table(lists):
    found = trips(Baskets.from_lists(lists))
    assert not len(found) and {"trip", "baskets", "sales"} <= set(found.to_polars().columns)
    with pytest.raises(InputError, match="of trip"):
        with_trips(Baskets.from_lists(lists))


@pytest.mark.parametrize("name", ["BreadBasket_DMS.csv", "groceries.csv"])
def test_real_data_has_kinds_until_it_is_shuffled(public_data, name):
    baskets = read_baskets(public_data / "files" / name)
    assert len(trips(baskets)) > 1 and not len(trips(shuffled(baskets)))
