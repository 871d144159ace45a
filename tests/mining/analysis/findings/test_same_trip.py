from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from benchmarks.findings import shuffled_within_customers
from benchmarks.planted import from_matrix
from mining import InputError, Study, companions, read_baskets, shortlist
from mining.analysis.chance.model import Chance
from mining.analysis.findings.cards import cards
from mining.analysis.findings.histories import within_customers
from mining.reading.samples import complete_journey

TRIP, PEOPLE, TRIPLE = ("P00000", "P00001"), ("P00002", "P00003"), ("P00004", "P00005", "P00006")
EVERY = {"top": 10**6, "per_item": 10**6}


def shop(customers=600, trips=20):
    """One pair is bought on one trip, one by a tenth of the customers on any trips, and a triple together."""
    random = np.random.default_rng(0)
    who = np.repeat(np.arange(1, customers + 1), trips)
    held = random.random((len(who), 60)) < 0.06
    held[:, 1] |= held[:, 0] & (random.random(len(who)) < 0.6)
    held[:, 2:4] = (random.random((len(who), 2)) < 0.4) & (who % 10 == 0)[:, None]
    held[:, 6] |= held[:, 4] & held[:, 5]
    held[:, 4:7] |= (random.random(len(who)) < 0.01)[:, None]
    return from_matrix(held, customer=who.astype(str))


def verdicts(findings):
    rows = findings.frame.select("items", "same_trip", "same_people").rows()
    return {tuple(sorted(items)): tuple(verdict) for items, *verdict in rows}


def with_customers(baskets, ids):
    return replace(baskets, info=baskets.info.with_columns(customer=pl.Series(ids, dtype=pl.String)))


def test_one_trip_is_told_from_the_same_people_wherever_a_finding_is_shown():
    baskets, study = shop(), Study(shop())
    found = verdicts(shortlist(baskets, **EVERY))
    assert (found[TRIP], found[PEOPLE]) == ((True, False), (False, True))
    for items, verdict in (TRIP, (True, False)), (PEOPLE, (False, True)), (TRIPLE, (True, False)):
        assert verdicts(study.changed(finding={"items": items}).result("finding")) == {items: verdict}
    assert verdicts(companions(baskets, PEOPLE[0]))[PEOPLE] == (False, True)
    assert "Same people" in study.changed(finding={"items": PEOPLE}).entry("finding").detail
    assert list(verdicts(shortlist(baskets, verdict="same_people"))) == [PEOPLE]
    assert set(verdicts(shortlist(baskets, verdict="same_trip")).values()) == {(True, False)}


def test_too_few_returning_customers_settle_nothing():
    baskets = shop()
    ids = [one if int(one) <= 3 else None for one in baskets.info["customer"]]
    found = shortlist(with_customers(baskets, ids), sets="pairs")
    assert set(verdicts(found).values()) == {(False, False)}
    assert all(not card.verdict.words and "does not settle" in card.verdict.meaning for card in cards(found))


def test_customers_who_always_take_both_are_not_called_just_the_same_people():
    random = np.random.default_rng(0)
    who = np.repeat(np.arange(1, 501), 10)
    held = random.random((len(who), 60)) < 0.06
    held[:, :2] = (who % 10 == 0)[:, None]
    assert verdicts(shortlist(from_matrix(held, customer=who.astype(str))))[TRIP] == (False, False)


@pytest.mark.parametrize("ids", [None, "anonymous", "guest id", "one basket each"])
def test_without_returning_customers_there_is_no_verdict(ids):
    baskets = shop()
    n = len(baskets)
    columns = {"anonymous": [None] * n, "guest id": ["0"] * n, "one basket each": list(map(str, range(n)))}
    baskets = with_customers(baskets, columns[ids]) if ids else replace(baskets, info=pl.DataFrame())
    found = shortlist(baskets)
    assert set(verdicts(found).values()) == {(None, None)} and not any(card.verdict for card in cards(found))
    if not ids:
        with pytest.raises(InputError, match="customers"):
            shortlist(baskets, verdict="same_trip")


@pytest.mark.parametrize("guest", ["0", "99999"])
def test_an_id_for_all_guests_counts_as_no_id(guest):
    baskets = shop()
    anonymous, shared = (
        shortlist(
            with_customers(baskets, [one if int(one) > 250 else other for one in baskets.info["customer"]]),
            top=10,
        )
        for other in (None, guest)
    )
    assert verdicts(shared)[PEOPLE] == verdicts(anonymous)[PEOPLE] == (False, True)
    assert shared.frame["trip_lift"][0] == anonymous.frame["trip_lift"][0] > 2


def test_a_taste_that_comes_and_goes_is_not_one_trip():
    random = np.random.default_rng(0)
    who, day = np.repeat(np.arange(1, 201), 90), np.tile(np.arange(90), 200)
    held = random.random((len(who), 60)) < 0.06
    held[:, :2] = (random.random((len(who), 2)) < 0.3) & (day // 30 == who % 3)[:, None]
    order = random.permutation(len(who))
    times = np.datetime64("2024-01-01", "us") + day * np.timedelta64(1, "D")
    baskets = from_matrix(held[order], customer=who[order].astype(str), time=times[order])
    assert verdicts(shortlist(baskets, sets="pairs"))[TRIP] == (False, True)


@pytest.mark.parametrize(
    ("trips", "items", "rate"), [(2, 40, 0.08), (5, 8, 0.3), (25, 12, 0.4), (25, 60, 0.03)]
)
def test_unrelated_items_meet_as_often_as_is_expected(trips, items, rate):
    """Customers differ in taste, and their trips in size."""
    random = np.random.default_rng(0)
    who = np.repeat(np.arange(30_000 // trips), trips)
    odds = (
        rate * random.lognormal(0, 0.7, (who.max() + 1, items))[who] * random.lognormal(0, 0.6, (len(who), 1))
    )
    chance = Chance.of(
        from_matrix(random.random(odds.shape) < odds / (1 + odds), customer=(who + 1).astype(str))
    )
    met = within_customers(chance, *np.triu_indices(items, 1))
    assert met.together.sum() == pytest.approx(met.mean.sum(), rel=0.04)
    assert met.squares.sum() == pytest.approx(met.variance.sum(), rel=0.2)


def test_complete_journey(require, public_data):
    sample = require(complete_journey(), "Complete Journey")
    baskets = read_baskets(sample.source, catalog=sample.catalog, item=sample.options.item)
    found = verdicts(shortlist(baskets, sets="pairs", **EVERY))
    assert found["FROSTING", "LAYER CAKE MIX"] == (True, False)
    assert found["BABY DIAPERS", "BABY FOOD - BEGINNER"] == (False, True)
    shuffled = shortlist(shuffled_within_customers(baskets, 0), **EVERY)
    assert len(shuffled) > 50 and shuffled.frame["same_trip"].sum() <= 3
