from collections import Counter
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from benchmarks.planted import from_matrix
from mining import Baskets, Cancelled, InputError, Job, read_baskets, shortlist
from mining.analysis.findings.cards import cards
from mining.analysis.findings.companions import companions
from mining.analysis.findings.options import FindingOptions
from mining.analysis.findings.shortlist import findings_for, rank, rank_all
from mining.analysis.findings.substitutes import rarely_together
from mining.analysis.findings.survey import survey_pairs
from tests.harness import ROOT

A, B, C = "P00000", "P00001", "P00002"


@pytest.fixture(scope="module")
def supermarket():
    return read_baskets(ROOT / "data/supermarket.parquet")


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def background(random):
    return random.random((20_000, 60)) < 0.05


def padded(lists, size):
    """Baskets of one size, filled up with items that nobody else buys."""
    return Baskets.from_lists(
        [*items, *(f"other {row} {place}" for place in range(size - len(items)))]
        for row, items in enumerate(lists)
    )


def sets(findings):
    return [set(items) for items in findings.frame["items"].to_list()]


@pytest.mark.parametrize(
    ("order", "column"),
    [("extra_baskets", "extra_baskets"), ("extra_sales", "extra_sales"), ("strength", "adjusted_lift_low")],
)
def test_each_order_gives_the_true_top(supermarket, order, column):
    survey = survey_pairs(supermarket)
    everything = rank_all(survey, FindingOptions())
    top = rank(survey, FindingOptions(order=order, per_item=20))
    assert top.total == len(everything) > 100
    assert top.frame[column].to_list() == everything.frame[column].sort(descending=True).head(20).to_list()


def test_mirror_rules_are_one_finding_and_the_rarer_item_leads(supermarket):
    findings = shortlist(supermarket, top=1000, per_item=1000)
    assert len(set(map(frozenset, sets(findings)))) == len(findings)
    for items in findings.frame["items"]:
        assert pl.Series(supermarket.counts[supermarket.ids_of(items)]).is_sorted()


def test_no_item_floods_the_list(background, random):
    background[:, 0] |= background[:, 1:9].any(axis=1) & (random.random(20_000) < 0.6)
    background[:, 11] |= background[:, 10] & (random.random(20_000) < 0.1)
    findings = shortlist(from_matrix(background), top=4)
    assert Counter(item for items in sets(findings) for item in items)[A] == 3
    assert sets(findings)[3] == {"P00010", "P00011"}


def test_a_triple_that_only_echoes_its_pairs_is_no_finding(background, random):
    for follower in 1, 2:
        background[:, follower] |= background[:, 0] & (random.random(20_000) < 0.6)
    assert max(map(len, sets(shortlist(from_matrix(background), per_item=9)))) == 2


def test_a_triple_beyond_its_pairs_is_a_finding(background, random):
    background[:, 1] |= background[:, 0] & (random.random(20_000) < 0.3)
    background[:, 2] |= background[:, 0] & background[:, 1] & (random.random(20_000) < 0.7)
    baskets = from_matrix(background)
    (row,) = shortlist(baskets, sets="triples").frame.iter_rows(named=True)
    assert set(row["items"]) == {A, B, C}
    assert row["count"] == background[:, :3].all(axis=1).sum()
    assert row["antecedent_count"] == background[:, baskets.ids_of(row["antecedent"])].all(axis=1).sum()
    assert {A, B, C} not in sets(shortlist(baskets, sets="pairs"))


@pytest.mark.parametrize(("buyers", "holds"), [(1, False), (5, False), (60, True)])
def test_a_pair_that_rests_on_a_handful_of_customers_is_no_finding(background, random, buyers, holds):
    customers = random.integers(100, 3000, 20_000)
    customers[:120], background[:120, :2] = 1 + np.arange(120) % buyers, True
    survey = survey_pairs(from_matrix(background, customer=customers.astype(str)))
    assert sets(rank(survey, FindingOptions())) == ([{A, B}] if holds else [])
    assert survey.few_customers == (not holds)


@pytest.mark.parametrize("guest", [None, "guest"])
def test_shoppers_without_a_card_are_not_taken_for_one_customer(background, random, guest):
    background[:, 1] |= background[:, 0] & (random.random(20_000) < 0.2)
    customers = [guest if basket % 2 else str(basket % 3000) for basket in range(20_000)]
    assert sets(shortlist(from_matrix(background, customer=customers))) == [{A, B}]


def test_customers_who_repeat_their_basket_do_not_narrow_the_interval(background, random):
    background[:, 1] |= background[:, 0] & (random.random(20_000) < 0.4)

    def width(times):
        customers = np.arange(5000).repeat(times).astype(str)
        row = shortlist(from_matrix(background[:5000].repeat(times, axis=0), customer=customers)).frame[0]
        assert set(row["items"][0]) == {A, B}
        return (row["adjusted_lift_high"] / row["adjusted_lift_low"]).log()[0]

    assert width(4) == pytest.approx(width(1), rel=0.1)


def test_pairs_within_a_category_can_be_hidden(supermarket):
    category = dict(supermarket.catalog.select("item", "category").iter_rows())

    def within(findings):
        return [items for items in sets(findings) if len({category[item] for item in items}) < len(items)]

    assert within(shortlist(supermarket))
    hidden = shortlist(supermarket, hide_same_category=True)
    assert len(hidden) == 20 and not within(hidden)


@pytest.mark.parametrize(
    ("names", "hidden"),
    [
        (("PINK REGENCY TEACUP AND SAUCER", "ROSES REGENCY TEACUP AND SAUCER"), True),
        (("JUMBO BAG PINK POLKADOT", "JUMBO BAG RED RETROSPOT"), True),
        (("Cola 330ml", "Cola 1.5 L"), True),
        (("Mug, red", "Mug, blue"), True),
        (("Tortilla chips", "Potato chips"), False),
        (("Hot dogs", "Hot dog buns"), False),
        (("Milk 1 l", "Juice 1 l"), False),
        (("Orange", "Orange juice"), False),
        (("item 1", "item 2"), False),
        (("全脂牛奶", "酸奶"), False),
    ],
)
def test_variants_of_one_product_can_be_hidden(names, hidden):
    baskets = padded([names] * 50 + [[]] * 500, 3)
    assert len(shortlist(baskets)) == 1
    findings = shortlist(baskets, hide_variants=True)
    assert (len(findings), findings.unconfirmed) == (0 if hidden else 1, None)


def test_when_nothing_holds_the_commonest_pairs_are_offered_as_unconfirmed():
    lists = [
        ["apple", "egg", "milk"],
        ["carrot", "milk"],
        ["apple", "egg", "carrot"],
        ["apple", "egg"],
        ["apple"],
    ]
    findings = shortlist(Baskets.from_lists(lists))
    assert len(findings) == 0
    assert {"items", "count", "expected", "extra_baskets", "lift", "adjusted_lift"} <= set(
        findings.to_pandas()
    )
    assert findings.unconfirmed.frame.select("items", "count").row(0) == (["egg", "apple"], 3)
    assert not findings.unconfirmed.frame["confirmed"].any()
    assert cards(findings.unconfirmed)[0].detail.startswith("Unconfirmed")


@given(st.lists(st.sets(st.sampled_from("abcde")), max_size=12), st.integers(1, 9))
def test_any_small_data_gives_true_counts(lists, repeats):
    baskets = Baskets.from_lists(lists * repeats)
    ids = pl.Series([str(basket % 7) for basket in range(len(baskets))], dtype=pl.String)
    baskets = replace(baskets, info=pl.DataFrame({"store": ids.str.replace("[1-3]", "0"), "customer": ids}))
    findings = shortlist(baskets, hide_variants=True)
    results = [findings, findings.unconfirmed, rarely_together(baskets)]
    results += [companions(baskets, item) for item in baskets.items[:1]]
    for result in filter(None, results):
        for card in cards(result):
            assert card.count == repeats * sum(set(card.items) <= basket for basket in lists)
            assert 0 <= card.expected < np.inf


def test_companions_cover_every_item_however_rare(background):
    background[:, 0] = False
    background[:12, :2] = True
    table = companions(from_matrix(background), A).frame
    counts = {
        f"P{item:05}": count for item, count in enumerate(background[:12].sum(axis=0)) if item and count
    }
    assert dict(zip(table["consequent"].list.first(), table["count"], strict=True)) == counts
    assert table.filter("confirmed")["items"].to_list() == [[A, B]] == table["items"].to_list()[:1]


def test_named_findings_are_counted_as_the_list_counts_them(supermarket):
    for kind in "pairs", "triples":
        listed = shortlist(supermarket, top=5, sets=kind).frame
        assert_frame_equal(findings_for(supermarket, listed["items"].to_list()).frame, listed)
    assert not findings_for(supermarket, [["Cola", "Diet cola"]]).frame["confirmed"][0]


def test_the_list_is_the_same_for_any_thread_count(supermarket):
    one, many = (shortlist(supermarket, top=300, job=Job(threads=threads)).frame for threads in (1, 5))
    assert one.equals(many)


def test_a_tight_budget_drops_the_rarest_pairs_and_keeps_the_best(supermarket):
    assert sets(shortlist(supermarket, top=5, job=Job(budget=2000))) == sets(shortlist(supermarket, top=5))


def test_a_cancelled_search_gives_no_result(supermarket):
    job = Job(on_progress=lambda stage, _: stage == "Testing triples" and job.cancel())
    with pytest.raises(Cancelled):
        shortlist(supermarket, job=job)


@pytest.mark.parametrize(
    ("setting", "words"),
    [({"order": "extra_sales"}, "prices"), ({"hide_same_category": True}, "categories"), ({"top": 0}, "top")],
)
def test_a_setting_that_cannot_apply_is_refused(setting, words):
    with pytest.raises(InputError, match=words):
        shortlist(Baskets.from_lists([["a", "b"]]), **setting)


def test_the_category_that_hides_findings_may_be_named_like_a_pattern():
    baskets = Baskets.from_lists([["a", "b"], ["c", "d"], ["e", "f"]] * 50)
    baskets = replace(baskets, catalog=baskets.catalog.hstack([pl.Series("^a$", list("xxxyyz"))]))
    found = shortlist(baskets, hide_same_category=True).to_polars()
    assert sorted(found["items"].to_list()) == [["c", "d"], ["e", "f"]]
