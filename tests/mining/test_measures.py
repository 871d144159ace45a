import math
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import stats

from mining import InputError
from mining.measures import COLUMNS, MEASURES, Counts, lift, measure_named

HONEY_AND_MILK = {
    "confidence": 0.7333333,
    "lift": 2.870009,
    "conviction": 2.791815,
    "leverage": 0.00072875,
    "jaccard": 0.00437028,
    "cosine": 0.05665664,
    "kulczynski": 0.3688553,
    "imbalance": 0.9924513,
    "certainty": 0.6418101,
    "odds_ratio": 8.043365,
    "phi": 0.04281688,
    "chi_squared": 18.03036,
    "fisher_p": 0.000141074,
}
ROOTED = ["cosine", "phi", "chi_squared"]


def measure(name, n, a, b, ab):
    return MEASURES[name].compute(Counts(n, np.array([a]), np.array([b]), np.array([ab])))[0]


def counts_of(cells):
    both, left, right, _ = cells
    return sum(cells), both + left, both + right, both


def by_formula(name, n, a, b, ab):
    """The formula that users read, in exact arithmetic."""
    names = dict(zip(["N", "A", "B", "AB"], map(Fraction, (n, a, b, ab)), strict=True))
    return float(eval(MEASURES[name].formula, {"sqrt": math.sqrt}, names))


def tables(most):
    return st.tuples(*[st.integers(1, most)] * 4)


@pytest.mark.parametrize(("name", "published"), HONEY_AND_MILK.items())
def test_groceries_honey_and_milk_match_arules(name, published):
    assert measure(name, 9835, 15, 2513, 11) == pytest.approx(published, rel=5e-6)


@given(tables(30) | tables(2**24) | tables(10**9) | tables(10**12))
@example((123_456_789, 234_567_891, 345_678_912, 296_296_408))
def test_each_measure_is_its_formula_correctly_rounded_at_any_size(cells):
    counts = counts_of(cells)
    for name in MEASURES.keys() - {"fisher_p"}:
        exact = by_formula(name, *counts)
        assert measure(name, *counts) == (pytest.approx(exact, rel=1e-14) if name in ROOTED else exact), name


@pytest.mark.parametrize("scale", [1, 10**9])
def test_conviction_is_infinite_for_a_rule_that_never_fails_and_undefined_for_zero_over_zero(scale):
    assert measure("conviction", *np.array([5, 3, 4, 3]) * scale) == math.inf
    assert math.isnan(measure("conviction", *np.array([3, 2, 3, 2]) * scale))


@pytest.mark.parametrize("n", [0, 10, 10**9])
def test_no_rules_give_empty_columns(n):
    none = np.zeros(0, np.int64)
    for entry in MEASURES.values():
        column = entry.compute(Counts(n, none, none, none))
        assert (column.dtype, len(column)) == (np.float64, 0)


@given(tables(2000))
def test_chi_squared_and_odds_ratio_match_scipy(cells):
    table = np.reshape(cells, (2, 2))
    chi_squared = stats.chi2_contingency(table, correction=False).statistic
    assert measure("chi_squared", *counts_of(cells)) == pytest.approx(chi_squared)
    assert measure("odds_ratio", *counts_of(cells)) == pytest.approx(stats.fisher_exact(table).statistic)


@pytest.mark.parametrize("most", [3, 40, 3000])
def test_fishers_p_matches_scipy_in_both_tails_and_with_empty_cells(most):
    cells = np.random.default_rng(most).integers(0, most, (4, 300))
    cells[0] += 1
    for n, a, b, ab in zip(*counts_of(cells), strict=True):
        expected = stats.hypergeom.sf(ab - 1, n, a, b)
        assert measure("fisher_p", n, a, b, ab) == pytest.approx(expected, rel=1e-8, abs=1e-290)


def test_fishers_p_keeps_its_precision_at_a_billion_baskets():
    n, a, b, ab = 10**9, 40, 10**8, 12
    ways = sum(math.comb(b, k) * math.comb(n - b, a - k) for k in range(ab, a + 1))
    assert measure("fisher_p", n, a, b, ab) == pytest.approx(ways / math.comb(n, a), rel=1e-7)


def test_an_unknown_measure_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"'lft'.*lift"):
        measure_named("lft")


def test_the_manual_lists_every_measure_as_it_is_defined():
    manual = (Path(__file__).parents[2] / "docs/measures.md").read_text(encoding="utf-8")
    for entry in [*MEASURES.values(), COLUMNS["adjusted_lift"]]:
        assert f"| {entry.label} | `{entry.name}` | `{entry.formula}` | {entry.meaning} |" in manual


@pytest.mark.parametrize("scale", [1, 10**9])
def test_a_measure_takes_single_counts_or_a_number_of_baskets_for_each_rule(scale):
    n, a, b, ab = np.array([[100, 50], [10, 0], [20, 5], [5, 0]]) * scale
    np.testing.assert_array_equal(lift(n=n, a=a, b=b, ab=ab), [2.5, np.nan])
    assert lift(n=100 * scale, a=10 * scale, b=20 * scale, ab=5 * scale) == 2.5
