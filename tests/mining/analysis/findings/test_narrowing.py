from collections import Counter
from dataclasses import replace
from itertools import combinations

import polars as pl
import pytest

from benchmarks.planted import shuffled
from mining import Baskets, InputError, Study, rarely_together, shortlist
from mining.analysis.findings.browsing import findings_between
from mining.analysis.findings.cards import cards
from tests.harness import ROOT

EVERY = {"top": 10**6, "per_item": 10**6}


@pytest.fixture(scope="module")
def study():
    return Study(ROOT / "data/supermarket.parquet")


@pytest.fixture(scope="module")
def facts(study):
    return {row["item"]: row for row in study.baskets.catalog.iter_rows(named=True)}


def listed(study, **options):
    return study.changed(findings=options).table("findings")["items"].to_list()


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ({"involving": "Gin"}, lambda rows: any(row["item"] == "Gin" for row in rows)),
        (
            {"involving": ["Baby", "Produce"]},
            lambda rows: any(row["category"] == "Baby" or row["department"] == "Produce" for row in rows),
        ),
        ({"across": "department"}, lambda rows: len({row["department"] for row in rows}) == len(rows)),
        (
            {"search": " SAUCE  spagh"},
            lambda rows: all(
                word in str([list(row.values()) for row in rows]).lower() for word in ("sauce", "spagh")
            ),
        ),
    ],
)
def test_a_filter_keeps_just_the_findings_that_meet_it(study, facts, options, wanted):
    everything = listed(study, **EVERY)
    expected = [items for items in everything if wanted([facts[item] for item in items])]
    assert listed(study, **options, **EVERY) == expected and 0 < len(expected) < len(everything)


def test_an_item_that_is_asked_for_may_be_in_any_number_of_findings(study):
    found = listed(study, involving="Spaghetti", per_item=1)
    turns = Counter(item for items in found for item in items)
    assert turns.pop("Spaghetti") == len(found) > 1 and set(turns.values()) == {1}


def test_rarely_together_is_narrowed_too(study):
    found = rarely_together(study.baskets, involving="Skim milk")
    assert len(found) == found.total > 0 and all(
        "Skim milk" in items for items in found.frame["items"].to_list()
    )


def test_what_the_data_lacks_is_refused_with_advice(study):
    with pytest.raises(InputError, match="Did you mean 'Spaghetti'"):
        shortlist(study.baskets, involving=["spagetti"])
    with pytest.raises(InputError, match="category or department"):
        shortlist(study.baskets, across="aisle")
    with pytest.raises(InputError, match="categories"):
        shortlist(Baskets.from_lists([["a", "b"]]), across="aisle")


def test_a_card_gives_the_categories(study, facts):
    (card,) = cards(study.changed(finding={"items": ["Gin", "Limes"]}).result("finding"))
    gin, limes = facts["Gin"]["category"], facts["Limes"]["category"]
    assert (card.categories, card.full_title) == (f"{gin} → {limes}", f"Gin ({gin}) → Limes ({limes})")


def test_a_name_that_says_its_category_is_not_shown_as_one(study):
    assert (
        study.changed(finding={"items": ["Baby wipes", "Diapers"]}).entry("finding").card.categories == "Baby"
    )


def test_the_heatmap_has_the_figures_of_findings_at_its_level(study, facts):
    around = study.changed(category_pairs={"around": facts["Gin"]["category"], "categories_shown": 8})
    pairs, rolled = around.result("category_pairs"), study.changed(level="category")
    baskets = [
        {facts[item]["category"] for item in items}
        for items in study.baskets.rows.named(study.baskets.dtype).to_list()
    ]
    counts = Counter(pair for held in baskets for pair in combinations(sorted(held & set(pairs.names)), 2))
    assert len(pairs) == 28 and facts["Tonic water"]["category"] in pairs.names
    shades = around.chart("category_pairs").data[0].z
    for row in pairs.frame.iter_rows(named=True):
        two = row["category"], row["other"]
        finding = rolled.changed(finding={"items": two}).table("finding")
        assert row["count"] == counts[tuple(sorted(two))]
        assert row["adjusted_lift"] == pytest.approx(finding["adjusted_lift"][0])
        shown = 2 ** shades[pairs.names.index(two[0])][pairs.names.index(two[1])]
        assert shown == pytest.approx(row["adjusted_lift"] if row["against_chance"] else 1)


def test_shuffled_baskets_colour_no_cell(study):
    table = (
        Study(shuffled(study.baskets, 0))
        .changed(category_pairs={"categories_shown": 60})
        .table("category_pairs")
    )
    assert len(table) > 500 and table["against_chance"].count() == 0


def test_behind_a_cell_are_its_findings_and_then_its_commonest_pairs(study, facts):
    two = {facts["Gin"]["category"], facts["Limes"]["category"]}
    table = findings_between(study, "category", *two).frame
    pairs = listed(study, sets="pairs", **EVERY)
    expected = [items for items in pairs if {facts[item]["category"] for item in items} == two]
    assert (
        table["items"].to_list()[: len(expected)] == expected == table.filter("confirmed")["items"].to_list()
    )
    assert all({facts[item]["category"] for item in items} == two for items in table["items"])
    assert len({frozenset(items) for items in table["items"].to_list()}) == len(table) > len(expected) > 0
    assert table.filter(~pl.col("confirmed"))["count"].is_sorted(descending=True)


def test_a_level_may_have_any_name(study):
    odd = Study(replace(study.baskets, catalog=study.baskets.catalog.rename({"department": "^d.*$"})))
    choices = {"involving": "Produce", "search": "drinks"}
    assert listed(odd, across="^d.*$", **choices) == listed(study, across="department", **choices) != []
    assert len(findings_between(odd, "^d.*$", "Produce", "Drinks"))
