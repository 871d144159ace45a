from itertools import combinations

import polars as pl
import pytest

import mining
from mining.analysis.exploration.explain import explain, receipts
from mining.analysis.synthetic import generate_baskets
from mining.text.rules import figure_of

DINNERS = (
    [["pasta", "sauce", "basil"]] * 3 + [["pasta", "sauce"], ["pasta", "wine"], ["sauce"]] + [["tea"]] * 4
)


@pytest.fixture
def dinners():
    return mining.Baskets.from_lists(DINNERS)


def test_the_sentence_gives_the_share_its_counts_and_the_usual_rate(dinners):
    assert explain(dinners, ["pasta"], ["sauce"]).sentence == (
        "80% of baskets with pasta also hold sauce (4 of 5 baskets), 1.6 times the usual rate."
    )


def test_a_lift_of_one_reads_as_the_usual_rate():
    baskets = mining.Baskets.from_lists([["A", "B"], ["A", "B"], ["A"]])
    assert explain(baskets, ["B"], ["A"]).sentence.endswith("(2 of 2 baskets), about the usual rate.")


def test_a_pinned_rule_that_no_longer_occurs_still_has_a_sentence(dinners):
    assert (
        explain(dinners, ["tea", "wine"], ["sauce"]).sentence
        == "No basket with tea and wine also holds sauce."
    )


def test_the_two_by_two_table_accounts_for_every_basket(dinners):
    table = explain(dinners, ["pasta"], ["sauce"]).table
    assert table.drop("baskets").rows() == [(4, 1, 5, 0.8), (1, 4, 5, 0.2)]


def test_parents_match_a_count_by_hand_in_baskets_and_in_a_saved_result():
    baskets = generate_baskets(400, items=15, mean_length=5)
    sets = [set(basket) for basket in baskets.rows.named(baskets.dtype).to_list()]
    found = mining.mine_itemsets(baskets, min_count=5)
    saved = mining.Itemsets.from_rows(found.rows, found.counts, found.n, found.dtype, found.thresholds)
    rules = found.rules(min_confidence=0.3).top(40, "length")
    redundant = rules.redundant()
    assert 0 < redundant.sum() < len(rules)
    for (left, right, *_), is_redundant in zip(rules.to_polars().rows(), redundant, strict=True):
        parts = [frozenset(part) for size in range(1, len(left)) for part in combinations(left, size)]
        expected = {
            part: sum(part | set(right) <= basket for basket in sets) / sum(part <= basket for basket in sets)
            for part in parts
        }
        for source in (baskets, saved):
            rule = explain(source, left, right)
            assert {frozenset(a): c for a, c in rule.parents["antecedent", "confidence"].rows()} == expected
            assert ("redundant" in rule.versus_parents) == is_redundant


def test_a_very_long_rule_lists_only_its_shortest_and_longest_parents():
    names = [f"item {number}" for number in range(41)]
    assert explain(mining.Baskets.from_lists([names]), names[1:], names[:1]).parents.height == 80


@pytest.mark.parametrize("sides", [([], ["sauce"]), (["pasta"], ["pasta"]), (["caviar"], ["sauce"])])
def test_what_is_not_a_rule_is_refused(dinners, sides):
    with pytest.raises(mining.InputError):
        explain(dinners, *sides)


def test_receipts_split_the_antecedents_baskets_by_the_consequent(dinners):
    followed, missed = (receipts(dinners, ["pasta"], ["sauce"], kept) for kept in (True, False))
    assert followed.rows() == [("1", ["basil"]), ("2", ["basil"]), ("3", ["basil"]), ("4", [])]
    assert missed.rows() == [("5", ["wine"])]
    assert receipts(dinners, ["basil"], ["sauce"], False).is_empty()


def test_receipts_have_their_own_ids_and_totals():
    lines = {"receipt": ["007", "007", "8", "8"], "item": ["a", "b", "a", "c"], "amount": [0.1, 0.2, 1, 5]}
    baskets = mining.read_baskets(pl.DataFrame(lines), basket="receipt", item="item", amount="amount")
    assert receipts(baskets, ["a"], ["b"])["basket", "amount"].rows() == [("007", 0.3)]


def test_values_that_are_not_numbers_read_as_symbols():
    assert [figure_of("conviction", value) for value in (1.6, float("inf"), None)] == ["1.60", "∞", "–"]
