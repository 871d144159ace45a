import pytest

import mining
from mining.analysis.exploration.matrices import item_matrix, rule_groups
from mining.analysis.synthetic import generate_baskets


@pytest.fixture(scope="module")
def rules():
    baskets = generate_baskets(800, items=40, mean_length=5)
    return mining.mine_rules(baskets, min_count=6, min_confidence=0.2).top(1500).to_polars()


def test_a_square_has_every_rule_with_its_two_items_and_the_figures_of_the_pair_alone(rules):
    grid, rows = item_matrix(rules, rows=8, columns=6), rules.rows()
    expected = {
        (left, right): [at for at, rule in enumerate(rows) if left in rule[0] and right in rule[1]]
        for left in grid.rows
        for right in grid.columns
    }
    cells = {(grid.rows[cell["row"]], grid.columns[cell["column"]]): cell for cell in grid.cells.to_dicts()}
    assert {pair: cell["rules"] for pair, cell in cells.items()} == {k: v for k, v in expected.items() if v}
    pairs = {(left[0], right[0]): at for at, (left, right, *_) in enumerate(rows) if len(left) == 1}
    assert pairs.keys() & cells.keys() and cells.keys() - pairs.keys()
    lifts = {pair: rules["lift"][at] for pair, at in pairs.items()}
    assert all(cell["lift"] == lifts.get(pair) for pair, cell in cells.items())
    assert (len(grid.rows), grid.all_rows) == (8, rules["antecedent"].explode().n_unique())
    assert grid.rules_in([0]) == grid.cells["rules"][0].to_list()


def test_groups_share_out_the_rules_by_what_they_lead_to(rules):
    groups = rule_groups(rules, most=100)
    assert groups.rules["rule"].to_list() == list(range(rules.height))
    assert all(right in groups.names[row] for (right,), row in groups.rules["consequent", "row"].rows())
    assert sum(map(len, groups.names)) == rules["consequent"].n_unique() > groups.total > 1


def test_a_best_seller_that_rides_along_joins_no_families():
    lists = [["gin", "tonic"], ["cake", "icing"]] * 5 + [
        ["gin", "tonic", "milk"],
        ["cake", "icing", "milk"],
    ] * 2
    baskets = mining.Baskets.from_lists(lists + [["milk", "tea"]] * 20)
    rules = mining.mine_rules(baskets, min_count=2, min_confidence=0).top(100).to_polars()
    groups = rule_groups(rules)
    assert sorted(map(sorted, groups.names)) == [["cake", "icing"], ["gin", "tonic"], ["milk", "tea"]]
    assert set(rules[groups.rules_beside([0])]["consequent"].explode()) == set(groups.names[0])
