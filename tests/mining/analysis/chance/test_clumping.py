"""Variance by customer and by day, against plain sums and against simulated truth."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from benchmarks import planted
from mining import Job, Slice, compare, compare_slices
from mining.analysis.chance.moments import Shares, moments
from mining.analysis.chance.units import customers_of
from mining.analysis.comparison.drift import drift, share_in
from mining.core.rows import Rows

ITEMS, AMONG = [[0], [1, 2], [3], [4]], [[1], [0], [2, 4], [5]]
HEADS = Slice(attributes="lot=0")


def habitual(seed, n=12_000, items=60):
    """Customers have their favourites, and days their offers."""
    random = np.random.default_rng(seed)
    customers, days = random.integers(200, size=n), random.integers(120, size=n)
    rates = 0.1 * random.gamma(0.4, 2.5, (200, items))[customers] * random.gamma(2, 0.5, (120, items))[days]
    time = (np.datetime64("2024-01-01") + days).astype("datetime64[us]")
    return planted.from_matrix(random.random(rates.shape) < rates, time=time, customer=customers.astype(str))


def rules_of(baskets):
    return list(zip(baskets.names[:-1], baskets.names[1:], strict=True))


@pytest.mark.parametrize("among", [None, AMONG])
def test_moments_are_plain_sums_over_units_and_add_up_over_parts(among):
    random = np.random.default_rng(0)
    held, groups = random.random((900, 6)) < 0.5, random.integers(-1, 3, 900)
    units, weights = [random.integers(40, size=900), random.integers(7, size=900)], random.normal(size=4)
    shares = Shares(Rows.from_lists(ITEMS), among and Rows.from_lists(among))

    def of(kept):
        some = [numbers[kept] for numbers in units]
        return moments(planted.from_matrix(held[kept]), some, groups[kept], 3, shares, Job())

    for way, (numbers, found) in enumerate(zip(units, of(slice(None)), strict=True)):
        for pattern, group in np.ndindex(4, 3):
            trial = held[:, among[pattern] if among else []].all(axis=1) & (groups >= 0)
            hit, inside = trial & held[:, ITEMS[pattern]].all(axis=1), groups == group
            totals = [
                np.bincount(numbers, some & side) for side in (inside, ~inside) for some in (hit, trial)
            ]
            assert found.squares(*weights)[pattern, group] == pytest.approx(((weights @ totals) ** 2).sum())
            assert found.hits[pattern, group] == totals[0].sum()
            assert found.units[pattern, 0] == len(set(numbers[trial]))
        listed = type(found).of_trials(numbers[trial], groups[trial], 3, hit[trial])
        assert (listed.sums[0] == found.sums[-1]).all()
        added = of(numbers < 4)[way] + of(numbers >= 4)[way]
        assert (added.sums == found.sums).all() and (added.units == found.units).all()


@pytest.mark.parametrize("unit", ["customer", "day"])
@pytest.mark.parametrize("lots", [2, 20])
def test_slices_drawn_by_lot_do_not_differ(unit, lots):
    baskets, claims, naive = habitual(0), 0, 0
    for seed in range(5):
        drawn = planted.drawn(baskets, unit, lots, seed)
        claims += compare_slices(drawn, HEADS, rules=rules_of(baskets)).frame["significant"].any()
        naive += (
            compare_slices(replace(drawn, info=drawn.info.select("lot")), HEADS).frame["significant"].any()
        )
    assert (claims, naive) == (0, 5)


@pytest.mark.parametrize("unit", ["customer", "day"])
def test_intervals_cover_the_truth_and_no_group_is_said_to_differ(unit):
    baskets, changes, shares, said = habitual(1), [], [], []
    rules = rules_of(baskets)
    truth = compare(planted.drawn(baskets, unit, 1, 0), rules, by="lot").frame["confidence"]
    for seed in range(5):
        drawn = planted.drawn(baskets, unit, 6, seed)
        changes.append(compare_slices(drawn, HEADS).of("item"))
        across = compare(drawn, rules, by="lot")
        shares.append(across.frame.with_columns(truth=np.repeat(truth, 6)))
        said += [bool(across.apart(rule)) for rule in range(len(rules))]
    one, true = pl.lit(1), pl.col("truth")
    assert 0.93 < pl.concat(changes).select(one.is_between("change_low", "change_high").mean()).item() < 0.995
    assert pl.concat(shares).select(true.is_between("confidence_low", "confidence_high").mean()).item() > 0.93
    assert np.mean(said) <= 0.08  # The level is 5%, and these are only 295 tries.


def test_the_lift_of_rules_that_nearly_always_hold_is_covered_too():
    baskets = habitual(4, items=30)
    held = np.zeros((len(baskets), 30), bool)
    held[baskets.rows.owners, baskets.rows.ids] = True
    linked = planted.from_matrix(np.hstack([held, held]), **baskets.info.to_dict())
    rules, truth = list(zip(linked.names[:30], linked.names[30:], strict=True)), 1 / held.mean(axis=0)
    tables = [compare(planted.drawn(linked, "customer", 4, seed), rules, by="lot").frame for seed in range(5)]
    covered = pl.lit(np.repeat(truth, 4)).is_between("lift_low", "lift_high").mean()
    assert 0.92 < np.mean([table.select(covered).item() for table in tables]) < 0.995


def test_each_basket_of_a_guest_is_a_unit_of_its_own():
    baskets = planted.from_matrix(np.ones((6, 1), bool), customer=["7", "0", "7", "0", "guest", None])
    numbers = customers_of(baskets)
    assert numbers[0] == numbers[2] and len(set(numbers)) == 5


def test_a_change_among_the_same_customers_is_found_despite_their_habits():
    baskets = habitual(2)
    weekend = Slice(weekdays="weekend")
    held = np.zeros((len(baskets), 60), bool)
    held[baskets.rows.owners, baskets.rows.ids] = True
    held[:, 0] &= weekend.select(baskets) | (np.random.default_rng(0).random(len(held)) < 0.4)
    changed = compare_slices(planted.from_matrix(held, **baskets.info.to_dict()), weekend).of("item")
    assert changed.filter("significant")["items"].to_list() == [["P00000"]]


@pytest.mark.parametrize("left", [[], ["P00059"]])
def test_a_pin_does_not_drift_between_halves_of_the_customers(left):
    baskets = planted.drawn(habitual(3), "customer", 2, 0)
    then, now = baskets.where(HEADS), baskets.where(attributes="lot=1")
    assert sum(drift(now, share_in(then, left, [item], Job()), Job())[0] for item in baskets.names[:30]) <= 1
