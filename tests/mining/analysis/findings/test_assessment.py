import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from benchmarks.planted import from_matrix, till
from mining import Baskets, InputError, mine_rules, read_baskets, shortlist
from mining.analysis.findings.assessment import assess
from tests.harness import ROOT


@pytest.fixture(scope="module")
def supermarket():
    return read_baskets(ROOT / "data/supermarket.parquet")


def assessed(baskets, **thresholds):
    rules = mine_rules(baskets, **thresholds)
    return rules.to_polars().hstack(assess(baskets, rules).to_polars())


def test_a_rule_of_two_items_gets_the_figures_and_the_verdict_of_its_finding(supermarket):
    rules = assessed(supermarket, min_count=5, min_confidence=0, max_length=2).filter("holds_up")
    findings = shortlist(supermarket, sets="pairs", top=10_000, per_item=10_000).frame
    both = findings.join(rules, on=["antecedent", "consequent"])
    assert len(rules) == 2 * len(findings) == 2 * len(both)
    np.testing.assert_allclose(both["adjusted_lift"], both["adjusted_lift_right"])


@pytest.mark.parametrize(("buyers", "holds"), [(2, False), (100, True)])
def test_a_rule_of_any_length_that_is_the_order_of_a_few_regulars_does_not_hold_up(buyers, holds):
    random = np.random.default_rng(0)
    lists = [random.choice(40, 3, replace=False) for _ in range(5000)]
    lists[:100] = [[0, 1, 2]] * 100
    customers = np.append(1 + np.arange(100) % buyers, random.integers(200, 2000, 4900))
    lines = {"receipt": np.repeat(np.arange(5000), 3), "customer": np.repeat(customers, 3)}
    baskets = read_baskets(pl.DataFrame(lines | {"item": np.concatenate(lists)}), item="item")
    rules = assessed(baskets, min_count=90, min_confidence=0, max_consequent=None)
    assert rules["holds_up"].to_list() == [holds] * 12


def test_a_verdict_does_not_depend_on_the_other_rules(supermarket, monkeypatch):
    rules = mine_rules(supermarket, min_count=60, min_confidence=0.2, max_consequent=2)
    some = np.random.default_rng(0).permutation(len(rules))[:200]
    among_all = assess(supermarket, rules).frame[some]
    monkeypatch.setattr("mining.analysis.chance.rules._BATCH_CELLS", 10_000)
    assert_frame_equal(assess(supermarket, rules.take(some)).frame, among_all)


@pytest.mark.parametrize("items", [30, 300])
def test_long_rules_that_only_reflect_basket_size_store_and_season_fail(items):
    rules = assessed(till(0, 50_000, items), min_count=100, min_confidence=0, max_consequent=2, max_length=4)
    long = rules.filter(pl.col("antecedent").list.len() > 1)
    assert long["lift"].median() > 2
    assert long["adjusted_lift"].median() == pytest.approx(1, abs=0.1)
    assert rules["holds_up"].sum() <= 0.001 * len(rules)


def test_a_rule_that_needs_both_items_on_its_left_holds_up():
    held = np.random.default_rng(0).random((20_000, 40)) < 0.1
    held[:, 2] |= held[:, 0] & held[:, 1]
    rules = assessed(from_matrix(held), min_count=20, min_confidence=0.9, max_length=3)
    assert [sorted(items) for items in rules["antecedent"]] == [["P00000", "P00001"]]
    assert rules["holds_up"][0] and 3 < rules["adjusted_lift"][0] <= rules["lift"][0]


def test_no_rules_give_an_empty_table_with_its_columns():
    table = assessed(Baskets.from_lists([["a"], ["b"]]), min_count=1)
    assert table.is_empty() and table.columns[-4:] == ["expected", "adjusted_lift", "p_value", "holds_up"]


def test_rules_of_other_baskets_are_refused(supermarket):
    with pytest.raises(InputError, match="not mined from these baskets"):
        assess(supermarket.where(months=[1]), mine_rules(supermarket))
