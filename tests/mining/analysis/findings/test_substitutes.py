from dataclasses import replace
from datetime import datetime

import numpy as np
import polars as pl
import pytest

from benchmarks.planted import from_matrix
from mining import Baskets, rarely_together
from mining.analysis.findings.cards import cards

A, B = "P00000", "P00001"


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def apart(random):
    """Thirty independent items, but that the first two never meet."""
    held = random.random((20_000, 30)) < 0.1
    held[::2, 0] = held[1::2, 1] = False
    return held


def verdict(baskets):
    ((items, substitutes, because),) = (
        rarely_together(baskets).frame["items", "substitutes", "because"].rows()
    )
    assert substitutes == (because is not None) and set(items) == set(baskets.names[:2])
    return because


def test_pairs_never_bought_together_are_listed_and_not_called_substitutes(random):
    others = [[f"item {item}" for item in random.choice(50, 5, replace=False)] for _ in range(1000)]
    for row in range(400):
        others[row][0] = "AB"[row % 2]
    (card,) = cards(rarely_together(Baskets.from_lists(others)))
    assert (card.title, card.count) == ("A, rarely with B", 0) and "ubstitute" not in card.detail
    assert card.sentence.startswith("Of 200 baskets with A, none holds B, where chance would give 1")


def test_items_of_different_stores_are_not_listed(apart):
    assert verdict(from_matrix(apart)) is None
    assert len(rarely_together(from_matrix(apart, store=["north", "south"] * 10_000))) == 0


def test_items_in_stock_on_different_days_are_not_listed(apart):
    assert (
        len(rarely_together(from_matrix(apart, time=[datetime(2024, 5, 1), datetime(2024, 5, 2)] * 10_000)))
        == 0
    )
    assert (
        verdict(from_matrix(apart, time=[datetime(2024, 5, 1 + at // 1000) for at in range(20_000)])) is None
    )


@pytest.mark.parametrize(
    ("categories", "because"),
    [
        (["Milk"] * 3 + ["Rest"] * 27, "both are in Milk"),
        (["Food"] * 30, None),
        (["Other"] * 3 + ["Rest"] * 27, None),
        (["Milk"] + ["Rest"] * 29, None),
        (["(uncategorised)"] * 3 + ["Rest"] * 27, None),
    ],
)
def test_a_narrow_category_is_evidence(apart, categories, because):
    baskets = from_matrix(apart)
    assert (
        verdict(replace(baskets, catalog=baskets.catalog.hstack([pl.Series("kind", categories)]))) == because
    )


@pytest.mark.parametrize(("other", "because"), [(2, "both go with P00002"), (3, None)])
def test_the_same_companions_are_evidence(apart, random, other, because):
    for item, companion in (0, 2), (1, other):
        apart[:, companion] |= apart[:, item] & (random.random(20_000) < 0.4)
    assert verdict(from_matrix(apart)) == because


def test_customers_who_switch_are_evidence_and_busy_ones_are_not(apart, random):
    customers = (3000 * random.random(20_000) ** 2).astype(int)
    assert verdict(from_matrix(apart, customer=customers.astype(str))) is None
    customers = np.where(apart[:, :2].any(axis=1), random.integers(500, size=20_000) * 6, customers)
    assert "same customers" in verdict(from_matrix(apart, customer=customers.astype(str)))


@pytest.mark.parametrize(
    ("names", "alike"),
    [
        (["Cola 1 l", "Diet cola"], True),
        (["Christmas roll", "Christmas tree"], False),
        (["Frozen", *(f"Frozen {food}" for food in ("meat", "peas", "fish", "pie"))], False),
    ],
)
def test_one_name_inside_the_other_is_evidence(apart, names, alike):
    baskets = from_matrix(apart)
    named = replace(baskets, catalog=pl.DataFrame({"item": [*names, *baskets.names[len(names) :]]}))
    assert bool(verdict(named)) == alike
    assert (" or " in cards(rarely_together(named))[0].title) == alike
