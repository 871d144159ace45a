from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest

from data.simulation import SAMPLE
from mining import Baskets, companions, read_baskets, shortlist
from mining.analysis.findings import money
from mining.analysis.findings.cards import cards


@pytest.fixture
def priced():
    """A in 100 of 1,000 baskets, B in 200, both in 50. A costs 1 and B 3, and one basket has eleven B."""
    lists = [["A", "B"]] * 50 + [["A"]] * 50 + [["B"]] * 150 + [[]] * 750
    baskets = Baskets.from_lists(
        [*items, *(f"other {row} {place}" for place in range(4 - len(items)))]
        for row, items in enumerate(lists)
    )
    amounts = np.where(baskets.rows.ids == baskets.ids_of("B")[0], 3.0, 1.0)
    amounts[1] = 33
    return replace(baskets, lines=pl.DataFrame({"amount": amounts, "cost": amounts / 2}), currency="$")


def with_amounts(baskets, amounts):
    return replace(baskets, lines=pl.DataFrame({"amount": amounts}))


def test_sales_together_is_a_real_sum_and_the_estimates_ignore_a_bulk_line(priced):
    (row,) = shortlist(priced).frame.iter_rows(named=True)
    assert (row["items"], row["antecedent"], row["consequent"]) == (["A", "B"], ["A"], ["B"])
    figures = {"count": 50, "expected": 20, "extra_baskets": 30, "lift": 2.5, "adjusted_lift": 2.5}
    figures |= {"sales_together": 230, "largest_sale": 34, "extra_sales": 90, "what_if_sales": 15}
    figures |= {"margin_together": 115, "extra_margin": 45, "what_if_margin": 7.5}
    assert {name: row[name] for name in figures} == pytest.approx(figures)


def test_a_card_marks_estimates_and_gives_their_period(priced):
    (card,) = cards(shortlist(priced, what_if=5))
    assert cards(shortlist(priced))[0].amounts == card.amounts[:2]
    assert card.sentence == "50% of baskets with A also hold B (50 of 100), 2.5 times what chance would give."
    assert card.detail.endswith("50 baskets had the first without the second, and 150 the reverse.")
    assert [amount[:4] for amount in card.amounts] == [
        ("Sales together", "$230", "$115 margin", ""),
        ("Extra sales", "$90.00", "$45.00 margin", "estimate"),
        ("If 50% became 55%", "+$15.00", "+$7.50 margin", "estimate"),
    ]
    assert card.footnote == "Money is for these 1,000 baskets."
    times = [datetime(2024, 3, 1) + timedelta(minutes=10 * place) for place in range(1000)]
    (card,) = cards(shortlist(replace(priced, info=pl.DataFrame({"time": times}))))
    assert card.footnote == "Money is for 1 to 7 Mar 2024."


def test_a_card_points_out_one_basket_that_makes_much_of_the_sum(priced):
    (card,) = cards(shortlist(with_amounts(priced, priced.lines["amount"].replace(33, 802))))
    assert card.amounts[0].sales == "$999" and "One basket makes 80%" in card.footnote


def test_the_what_if_ends_when_every_basket_has_the_item(priced):
    assert shortlist(priced, what_if=80).frame["what_if_sales"][0] == 150


def test_what_has_no_known_amount_is_in_no_sum_and_no_estimate(priced):
    amounts = priced.lines["amount"].replace([3, 33], None)
    findings = shortlist(with_amounts(priced, amounts), order="extra_sales")
    assert findings.frame.select("sales_together", "extra_sales").rows() == [(50, None)]
    assert [amount.label for amount in cards(findings)[0].amounts] == ["Sales together"]
    assert cards(shortlist(with_amounts(priced, amounts.replace(1, None))))[0].amounts == []


@pytest.fixture(scope="module")
def sample():
    return read_baskets(SAMPLE)


def test_sums_are_those_of_the_lines_for_pairs_triples_and_companions(sample, monkeypatch):
    monkeypatch.setattr(money, "_BATCH_BASKETS", 3000)
    lines = sample.lines.with_columns(basket=sample.rows.owners, item=sample.names.gather(sample.rows.ids))
    tables = shortlist(sample, top=8), shortlist(sample, top=4, sets="triples"), companions(sample, "Gin")
    for row in pl.concat(table.frame.head(8) for table in tables).iter_rows(named=True):
        held = lines.filter(pl.col("item").is_in(row["items"]))
        held = held.filter(pl.len().over("basket") == len(row["items"]))
        assert row["sales_together"] == pytest.approx(held["amount"].sum())
        assert row["margin_together"] == pytest.approx(held["amount"].sum() - held["cost"].sum())
        assert row["extra_sales"] <= held.filter(item=row["consequent"][0])["amount"].sum()


def test_one_bulk_order_decides_no_ranking(sample):
    before = shortlist(sample, order="extra_sales").frame
    one, other = sample.ids_of(before["items"][-1][:2])
    basket = next(at for at in range(len(sample)) if {one, other} <= set(sample.rows[at]))
    bulk = with_amounts(sample, sample.lines["amount"] * np.where(sample.rows.owners == basket, 100_000, 1))
    after = shortlist(bulk, order="extra_sales").frame
    assert after["items"].equals(before["items"])
    assert after["sales_together"][-1] > before["sales_together"].max()


def test_online_retail_opens_on_real_sums_and_no_postage(public_data):
    baskets = read_baskets(public_data / "files/online_retail.csv.gz")
    found = shortlist(baskets, sets="pairs", order="extra_sales", top=100)
    sales = {frozenset(items): total for items, total in found.frame["items", "sales_together"].rows()}
    clocks = frozenset(["ALARM CLOCK BAKELIKE GREEN", "ALARM CLOCK BAKELIKE RED"])
    assert sales[clocks] == pytest.approx(41_165, rel=0.01)
    assert {"POSTAGE", "DOTCOM POSTAGE"} <= set(found.left_out) - set().union(*sales)
