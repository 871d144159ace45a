from dataclasses import replace
from datetime import date, datetime, timedelta

import numpy as np
import polars as pl
import pytest

import mining
from benchmarks import planted
from mining import Baskets, InputError, Move, Pin, Settings, Slice, Study, moves
from mining.analysis.moves.advice import advice, footing
from mining.cli import main
from tests.harness import ROOT

SAMPLE = ROOT / "data" / "supermarket.parquet"
A, B, C, D = (f"P{item:05}" for item in range(4))
PRICES = {A: 1.0, B: 2.0, C: 7.0, D: 3.0}


def shop(rates=(0.4,) * 4, n=12_000, days=365, seed=0, taste=0.0):
    """B is added to A at each store's rate, give or take a customer's `taste`. Each keeps to one store."""
    random = np.random.default_rng(seed)
    customers = random.integers(400, size=n)
    stores = customers % len(rates)
    held = random.random((n, 12)) < 0.25
    own = np.array(rates)[stores] + taste * random.choice([-1, 1], 400)[customers]
    held[:, 1] = random.random(n) < np.where(held[:, 0], own, 0.1)
    times = [datetime(2023, 1, 1) + timedelta(int(day)) for day in np.arange(n) % days]
    baskets = planted.from_matrix(held, time=times, store=stores.astype(str), customer=customers.astype(str))
    amounts = np.array([PRICES.get(name, 1.0) for name in baskets.names])[baskets.rows.ids]
    return replace(baskets, lines=pl.DataFrame({"amount": amounts, "cost": amounts / 4}), currency="$")


def sets_of(baskets):
    return [set(names) for names in baskets.rows.named(baskets.dtype).to_list()]


def row_of(baskets, wanted=(A, B), **options):
    return moves(baskets, [wanted], **options).to_polars().row(0, named=True)


@pytest.mark.parametrize(("anchor", "add_on"), [([A], B), ([B], A), ([A, D], B)])
def test_a_move_is_counted_and_priced_in_either_direction(anchor, add_on):
    baskets = shop(days=730)
    held = [one for one in sets_of(baskets) if one >= set(anchor)]
    row = row_of(baskets, Move(anchor, add_on, points=4), scale=10)
    extra, price = len(held) * 0.04, PRICES[add_on]
    assert (row["anchor_count"], row["missing_count"]) == (len(held), sum(add_on not in one for one in held))
    assert row["extra_sales"] == pytest.approx(10 * extra * price)
    assert row["yearly_sales"] == pytest.approx(5 * extra * price)
    assert row["yearly_margin"] == pytest.approx(5 * extra * price * 0.75)
    assert row["add_on_share"] == pytest.approx(extra / sum(add_on in one for one in sets_of(baskets)))


def test_no_more_baskets_are_gained_than_miss_the_add_on_and_own_points_come_first():
    found = moves(shop(), [Move(A, B, points=100), (C, D)], what_if=2).to_polars()
    assert found["extra_baskets"][0] == found["missing_count"][0]
    assert found["points", "basis"].rows() == [(100, "chosen"), (2, "chosen")]


def test_the_total_gives_each_basket_to_its_best_move_across_slices():
    baskets = shop()
    wanted = [
        Move(A, B, points=20),
        Move(D, B, points=5),
        Move(A, C, points=3, slice=Slice(stores="1")),
        Move([A, D], C, points=40, slice=Slice(weekdays="sat")),
    ]
    best, contents = {}, sets_of(baskets)
    for move in wanted:
        inside = (move.slice or Slice()).select(baskets)
        held = [at for at, one in enumerate(contents) if inside[at] and one >= set(move.anchor)]
        missing = [at for at in held if move.add_on not in contents[at]]
        for at in missing:
            chance = move.points / 100 * len(held) / len(missing)
            best[at] = max(best.get(at, (0, 0)), (chance * PRICES[move.add_on], chance))
    found = moves(baskets, wanted)
    assert found.together.missing == len(best) < found.frame["missing_count"].sum()
    assert [found.together.sales, found.together.baskets] == pytest.approx(
        np.sum(list(best.values()), axis=0)
    )


def test_the_default_is_near_what_the_better_stores_truly_reach():
    rows = [row_of(shop((0.3, 0.3, 0.5, 0.5), seed=seed)) for seed in range(5)]
    assert {row["basis"] for row in rows} == {"store"}
    assert 7.5 < np.mean([row["points"] for row in rows]) < 10.2


def test_the_luck_of_many_small_stores_is_taken_off():
    rates = np.tile([0.32, 0.48], 40)
    rows = [row_of(shop(rates, n=30_000, seed=seed)) for seed in range(4)]
    assert all(row["basis"] == "store" and 2 < row["points"] < 8 for row in rows)


def test_stores_that_differ_only_by_their_customers_luck_set_no_assumption():
    tills = [shop((0.45,) * 20, seed=seed, taste=0.4) for seed in range(6)]
    assert {row_of(one)["basis"] for one in tills} == {"none"}
    anonymous = replace(tills[0], info=tills[0].info.drop("customer"))
    assert row_of(anonymous)["basis"] == "store"


def test_a_store_with_bigger_baskets_is_no_better_for_that():
    random = np.random.default_rng(0)
    stores = random.integers(2, size=20_000)
    big = random.random(len(stores)) < np.where(stores, 0.7, 0.3)
    held = random.random((len(stores), 60)) < np.where(big, 0.5, 0.1)[:, None]
    baskets = planted.from_matrix(held, store=stores.astype(str))
    assert mining.compare(baskets, [([A], [B])]).apart() and row_of(baskets)["basis"] == "none"


@pytest.mark.parametrize(("off_sale", "basis"), [(False, "month"), (True, "none")])
def test_better_months_count_unless_the_add_on_was_off_sale_in_the_others(off_sale, basis):
    random = np.random.default_rng(0)
    days = random.integers(365, size=12_000)
    held = random.random((len(days), 12)) < 0.25
    held[:, 1] &= (days >= 181) | (not off_sale)
    held[:, 1] |= held[:, 0] & (days >= 181) & (random.random(len(days)) < 0.3)
    times = [datetime(2023, 1, 1) + timedelta(int(day)) for day in days]
    assert row_of(planted.from_matrix(held, time=times))["basis"] == basis


def test_the_add_ons_own_season_is_no_evidence():
    random = np.random.default_rng(0)
    days = random.integers(365, size=30_000)
    held = random.random((len(days), 12)) < 0.25
    held[:, 1] = random.random(len(days)) < np.where(held[:, 0], 0.3, 0.1) * np.where(days < 181, 1, 2)
    baskets = planted.from_matrix(held, time=[datetime(2023, 1, 1) + timedelta(int(day)) for day in days])
    assert mining.compare(baskets, [([A], [B])], "month").apart() and row_of(baskets)["basis"] == "none"


def test_a_move_with_no_evidence_is_priced_by_the_point_and_stays_out_of_the_total():
    found = moves(shop(), [Move(A, B, points=3), (C, D)])
    assert [one.span for one in advice(found)] == ["a year", "a year for each point"]
    assert (
        found.together.sales == pytest.approx(found.frame["yearly_sales"][0]) and not found.together.per_point
    )
    assert moves(shop(), [(C, D)]).together.per_point


@pytest.mark.parametrize(
    ("days", "yearly", "said"),
    [
        (365, True, "from 365 days"),
        (100, True, "scaled up from only 100 days"),
        (30, False, "not for a year"),
    ],
)
def test_a_short_file_is_never_made_a_year_in_silence(days, yearly, said):
    found = moves(shop(days=days), [(A, B)])
    assert found.yearly == yearly and said in footing(found)


def test_a_stray_date_does_not_stretch_the_period():
    baskets = shop(days=100)
    times = baskets.info["time"].clone().scatter(0, datetime(1970, 1, 1))
    assert row_of(replace(baskets, info=baskets.info.with_columns(times)))["days"] == 101


def test_plain_lists_get_baskets_and_no_year():
    found = moves(Baskets.from_lists([["a", "b"], ["a"], ["c", "d"]] * 100), "a -> b", what_if=5)
    (one,) = advice(found)
    assert (one.worth, one.span, one.share) == ("10 baskets", "in this data", "+10% on its baskets")


def test_one_trip_advises_the_shelf_and_the_same_people_an_offer():
    random = np.random.default_rng(0)
    customers = random.integers(500, size=20_000)
    held = random.random((len(customers), 30)) < 0.15
    held[:, :2] = random.random((len(customers), 2)) < np.where(customers < 100, 0.5, 0.01)[:, None]
    held[:, 3] |= held[:, 2] & (random.random(len(customers)) < 0.5)
    found = moves(planted.from_matrix(held, customer=customers.astype(str)), [(A, B), (C, D), (C, "P00009")])
    assert [one.action.split()[0] for one in advice(found)] == ["Send", "Show", "Test"]


@pytest.fixture(scope="module")
def sample():
    return Study(SAMPLE)


def test_proposals_are_varied_and_find_the_pairing_that_stores_differ_in(sample):
    found = sample.result("moves").to_polars()
    items = [item for anchor, add_on in found["anchor", "add_on"].rows() for item in (*anchor, add_on)]
    assert len(set(items)) == 10 and found.equals(moves(sample.whole).to_polars())
    assert found["anchor", "add_on", "basis"].row(0) == (["Tortilla chips"], "Salsa", "store")


def test_pinned_findings_are_the_moves_on_their_own_terms(sample, tmp_path, capsys):
    pins = [
        Pin("finding", items=["Gin", "Limes"], terms={"add_on": "Gin", "points": 2, "start": "2024-06-01"}),
        Pin("finding", items=["Gin", "Gone"]),
        Pin("rule", antecedent="Diapers", consequent="Beer"),
        Pin("finding", items=["Shampoo", "Conditioner"], slice=Slice(weekdays="sat")),
    ]
    settings = Settings(pins=pins)
    assert Settings.from_json(settings.to_json()) == settings
    table = sample.under(settings).table("moves")
    assert table["anchor", "add_on", "start"].rows() == [
        (["Limes"], "Gin", date(2024, 6, 1)),
        (["Shampoo"], "Conditioner", None),
    ]
    assert table["anchor_count"][1] == sum(
        "Shampoo" in one for one in sets_of(sample.whole.where(weekdays="sat"))
    )
    (file := tmp_path / "settings.json").write_text(settings.to_json())
    with pytest.raises(SystemExit, match="0"):
        main(["moves", str(SAMPLE), "--settings", str(file), "-o", str(tmp_path / "moves.parquet")])
    assert pl.read_parquet(tmp_path / "moves.parquet")["extra_sales"].equals(table["extra_sales"])
    assert "none counted twice" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("wanted", "options", "said"),
    [
        ("a and b", {}, "pasta -> sauce"),
        ([(A, A)], {}, "another item"),
        ([(A, "gone")], {}, "no item called"),
        ([(A, B)], {"scale": 0}, "scale"),
        ([(A, B)], {"what_if": 101}, "what_if"),
        (5, {}, "move"),
    ],
)
def test_misuse_is_explained(wanted, options, said):
    with pytest.raises(InputError, match=said):
        moves(shop(n=200), wanted, **options)


@pytest.mark.parametrize("lacking", ["amount", "store", "time", "customer"])
def test_a_column_with_nothing_in_it_breaks_nothing(lacking):
    baskets = shop(n=2000)
    part = "lines" if lacking == "amount" else "info"
    frame = getattr(baskets, part)
    emptied = replace(baskets, **{part: frame.with_columns(frame[lacking].clear(len(frame)))})
    study = Study(emptied).changed(moves={"move": [Move(A, B, points=5)]})
    assert study.table("moves")["extra_baskets"][0] == pytest.approx(0.05 * baskets.counts[0])
    assert study.entry("moves").rows and study.entry("highlights").rows and len(moves(emptied))


def test_a_move_whose_items_are_in_no_basket_of_its_slice_is_worth_nothing():
    baskets = shop(n=2000)
    empty = baskets.keep(np.array([not one & {A, B} for one in sets_of(baskets)]))
    found = moves(empty, [(A, B), (C, B)], what_if=5)
    assert advice(found)[0].gap == f"No basket holds {A}." and found.frame["extra_baskets"][0] == 0
