import math

import numpy as np
import pytest

import mining
from mining import Baskets, InputError, Job, Study
from mining.analysis.exploration.adjusted import Adjuster
from mining.analysis.exploration.ranked import for_items
from mining.analysis.synthetic import generate_baskets


@pytest.fixture(scope="module")
def baskets():
    return generate_baskets(600, items=30, mean_length=4)


def scored(baskets, **thresholds):
    """The definition, over every rule in two baskets or more."""
    rules = mining.mine_rules(baskets, **{"min_count": 2, "min_confidence": 0} | thresholds)
    lists = [set(baskets.names.gather(baskets.rows[at])) for at in range(len(baskets))]
    pairs = {
        (a, b): sum({a, b} <= one for one in lists) / sum(a in one for one in lists)
        for a in baskets.items
        for b in baskets.items
    }
    table = rules.to_polars().hstack(mining.assess(baskets, rules).to_polars())
    scores = {}
    for rule in table.to_dicts():
        left, (right,), count = rule["antecedent"], rule["consequent"], rule["count"]
        if len(left) == 1 or all(rule["confidence"] > 1.5 * pairs[one, right] + 1e-12 for one in left):
            expected = max(rule["expected"], count / rule["lift"])
            scores[tuple(left), right] = (count - expected) * abs(math.log(count / expected))
    return scores


@pytest.mark.parametrize("k", [1, 25, 200])
@pytest.mark.parametrize("thresholds", [{"max_length": 3}, {"max_length": 3, "min_confidence": 0.6}])
def test_the_best_are_those_that_scoring_every_rule_gives(baskets, k, thresholds):
    scores, best = scored(baskets, **thresholds), mining.best_rules(baskets, k, **thresholds)
    found = [scores[tuple(left), right] for left, (right,), *_ in best.to_polars().rows()]
    assert found == pytest.approx(sorted(scores.values(), reverse=True)[:k])


def test_mining_at_the_thresholds_that_it_took_gives_them_all(baskets):
    best = mining.best_rules(baskets, 30)
    assert set(map(repr, best.to_polars().rows())) <= set(
        map(repr, mining.mine_rules(baskets, best.thresholds).to_polars().rows())
    )
    assert best.thresholds.least_count(len(baskets)) == best.counts.both.min()


def test_an_item_that_was_sold_once_has_rules_and_one_sold_alone_has_none():
    baskets = Baskets.from_lists([["tea", "milk"]] * 50 + [["saffron", "rice"], ["stamp"]])
    assert len(mining.best_rules(baskets, contains="saffron")) == 2
    assert len(mining.best_rules(baskets, contains="stamp")) == 0
    assert set(mining.best_rules(baskets).counts.both) == {50}


@pytest.mark.parametrize("k", [0, 0.01, "ten"])
def test_k_is_a_whole_number(baskets, k):
    with pytest.raises(InputError, match="whole number"):
        mining.best_rules(baskets, k)


def test_a_search_that_the_budget_ends_says_so(baskets):
    study = Study(baskets, job=Job(budget=300)).changed(rules={"best": 250}, thresholds={"min_confidence": 0})
    assert "were too many to search" in study.entry("rules").sentence


@pytest.mark.parametrize("side", ["left", "right", "anywhere"])
def test_every_item_gets_rules_whatever_the_thresholds(baskets, side):
    study = Study(baskets).changed(thresholds={"min_support": 0.9})
    for item in baskets.items[::5]:
        chosen = study.changed(rules={side: item})
        table = chosen.changed(**for_items(chosen, chosen.settings.rules)).table("rules")
        sides = {"left": ["antecedent"], "right": ["consequent"]}.get(side, ["antecedent", "consequent"])
        assert len(table) and all([item] in row for row in table[sides].rows())


def test_few_sides_and_many_are_counted_alike(monkeypatch):
    baskets = mining.read_baskets("data/supermarket.parquet")
    rules = mining.mine_rules(baskets, min_count=150, min_confidence=0.3, max_consequent=None)
    few = Adjuster(baskets, Job()).expected(rules, Job())
    monkeypatch.setattr("mining.analysis.chance.rules._FEW_SIDES", 0)
    assert np.array_equal(few, Adjuster(baskets, Job()).expected(rules, Job()))


def test_adjusted_lift_is_that_of_assess_whether_remembered_or_not(baskets):
    rules = mining.mine_rules(baskets, min_count=8, min_confidence=0.2, max_consequent=None)
    wanted, adjuster = mining.assess(baskets, rules).to_polars()["adjusted_lift"], Adjuster(baskets, Job())
    adjuster.lift(rules.take(slice(0, None, 3)), Job())
    assert np.allclose(adjuster.lift(rules, Job()), wanted)
    longest = int(rules.lengths.argmax())
    left, right, *_ = rules.to_polars().row(longest)
    one = Study(baskets).changed(rule={"left": left, "right": right}).table("rule")
    assert one["adjusted_lift"][0] == pytest.approx(wanted[longest])
