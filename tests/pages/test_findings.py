import io
import re

import polars as pl
import pytest

from mining import read_baskets, shortlist
from mining.analysis.findings.cards import cards
from mining.analysis.findings.options import FindingOptions
from tests.harness import ROOT

AWKWARD = ["=1+1", "2*3*4 pack", "<b>x</b>", "![x](y.png)", "$5 $6", "plain"]


@pytest.fixture(scope="module")
def supermarket():
    return read_baskets(ROOT / "data/supermarket.parquet", currency="$")


def titles(page):
    assert not page.exception
    return [re.sub(r"\\(.)", r"\1", heading.value) for heading in page.main.subheader]


def bodies(page):
    return [element.proto.body for element in page.main.get("html")]


def receipts(lists):
    lines = [(str(receipt), item) for receipt, items in enumerate(lists) for item in items]
    return pl.DataFrame(lines, ["receipt", "item"], orient="row").write_csv().encode()


def test_the_page_opens_on_the_shortlist(open_page, supermarket):
    page = open_page("findings")
    expected = cards(shortlist(supermarket))
    assert titles(page) == [card.title for card in expected]
    assert [body.count("margin</div>") for body in bodies(page)] == [3] * 20
    assert f"top 20 of {shortlist(supermarket).total} findings" in page.main.caption[0].value


@pytest.mark.parametrize(
    ("level", "options"),
    [
        (None, FindingOptions(order="extra_sales", hide_same_category=True)),
        (None, FindingOptions(sets="triples")),
        ("category", FindingOptions(order="strength", top=5)),
    ],
)
def test_the_page_follows_the_settings(open_page, supermarket, level, options):
    baskets = supermarket.roll_up(level) if level else supermarket
    page = open_page("findings", level=level, findings=options)
    assert titles(page) == [card.title for card in cards(shortlist(baskets, options))] != []


def test_with_five_baskets_the_page_says_that_nothing_holds_up(open_page):
    page = open_page("findings", {"few.csv": receipts([["tea", "milk"]] * 3 + [["tea", "jam"], ["bun"]])})
    assert "Nothing holds up" in page.info[0].value
    assert titles(page) == ["milk → tea", "jam → tea"]
    assert ["Unconfirmed" in body for body in bodies(page)] == [True, True]


def test_without_prices_there_is_no_money_and_no_order_by_it(open_page):
    page = open_page(
        "findings", {"plain.csv": receipts([["tea", "milk"], ["bun", "jam"], ["ham", "egg"]] * 40)}
    )
    assert len(titles(page)) == 3 and "Sales" not in "".join(bodies(page))
    assert page.segmented_control[0].options == ["Interest", "Extra baskets", "Strength"]


def test_one_click_lets_charges_in_on_every_page(open_page):
    lists = [["tea", "milk"], ["lamp", "POSTAGE"], ["ham", "egg"]] * 40
    page = open_page("findings", {"post.csv": receipts(lists)})
    assert len(titles(page)) == 2 and any("POSTAGE" in caption.value for caption in page.main.caption)
    assert "POSTAGE → lamp" in titles(page.button("charges").click().run())
    page.switch_page(str(ROOT / "pages/recommend.py")).run()
    assert page.button("add POSTAGE") and page.button("charges").label == "Leave them out"
    assert "add POSTAGE" not in [button.key for button in page.button("charges").click().run().button]


def test_a_visitor_reorders_pins_downloads_and_finds_substitutes(tab, supermarket):
    tab.open().page.get_by_text(f"of {shortlist(supermarket).total} findings").wait_for()
    first = cards(shortlist(supermarket, order="strength", what_if=6))[0]
    tab.settle().click("Strength", "radio").click("Increment")
    assert tab.page.get_by_role("heading", level=3).first.inner_text() == first.title
    assert first.sentence in tab.text and first.amounts[2].sales in tab.text
    assert "Pinned" in tab.click("Pin").text
    tab.page.get_by_role("button", name="Download").click()
    assert (
        len(pl.read_csv(io.BytesIO(tab.download("CSV")), infer_schema=False)) == shortlist(supermarket).total
    )
    tab.page.keyboard.press("Escape")
    assert "Skim milk or Whole milk" in tab.click("Rarely together", "tab").text


def test_a_filter_changes_only_its_own_setting(tab, supermarket):
    tab.open().page.get_by_text(f"of {shortlist(supermarket).total} findings").wait_for()
    tab.settle().click("Extra sales", "radio").click("Filter")
    with tab.rerun() as page:
        page.get_by_text("Hide items of the same category").click()
    expected = cards(shortlist(supermarket, order="extra_sales", hide_same_category=True))
    assert tab.page.get_by_role("heading", level=3).all_inner_texts() == [card.title for card in expected]


def test_names_are_shown_as_typed(tab, tmp_path):
    (tmp_path / "odd.csv").write_bytes(receipts([AWKWARD[:2], AWKWARD[2:4], AWKWARD[4:]] * 40))
    text = tab.open().upload(tmp_path / "odd.csv").text
    for card in cards(shortlist(read_baskets(tmp_path / "odd.csv"))):
        assert card.title in text and card.sentence in text
    assert all(name in text for name in AWKWARD)
