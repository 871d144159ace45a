import io
import re
from dataclasses import replace
from urllib.parse import urlencode

import polars as pl
import pytest

from mining import bundles, read_baskets, shortlist
from mining.analysis.findings.cards import cards
from mining.analysis.findings.options import FindingOptions
from tests.harness import ROOT
from tests.page_parts import control, on_tab, opened, settings_of

AWKWARD = ["=1+1", "2*3*4 pack", "<b>x</b>", "![x](y.png)", "$5 $6", "plain"]
UNFOLDED = '{"findings": {"fold_bundles": false}}'
HERBS = ["Potted basil", "Potted mint", "Potted rosemary", "Potted thyme"]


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
    page = open_page("findings", findings={"fold_bundles": False, "what_if": 5})
    expected = cards(shortlist(supermarket))
    assert titles(page) == [card.title for card in expected]
    assert [body.count("margin</div>") for body in bodies(page)] == [3] * 20
    assert f"top 20 of {shortlist(supermarket).total} findings" in page.main.caption[0].value


@pytest.mark.parametrize(
    ("level", "options"),
    [
        (None, FindingOptions(order="extra_sales", hide_same_category=True, across="department")),
        (None, FindingOptions(sets="triples")),
        ("category", FindingOptions(order="strength", top=5)),
    ],
)
def test_the_page_follows_the_settings(open_page, supermarket, level, options):
    baskets = supermarket.roll_up(level) if level else supermarket
    page = open_page("findings", level=level, findings=replace(options, fold_bundles=False))
    assert titles(page) == [card.title for card in cards(shortlist(baskets, options))] != []


def test_a_family_is_one_card_whose_pairs_open_from_it(open_page, supermarket):
    unfolded = [
        title
        for title in titles(open_page("findings", findings={"fold_bundles": False}))
        if "Potted" in title
    ]
    page = open_page("findings")
    assert len(unfolded) > 1 and not any("Potted" in title for title in titles(page))
    assert len(titles(page)) == 20
    place = titles(page).index("Herbs: 4 items")
    row = next(row for row in bundles(supermarket).frame.iter_rows(named=True) if row["items"] == HERBS)
    assert f"{row['count']} of the {row['any_count']} baskets" in bodies(page)[place]
    pairs = opened(page, f"pairs of bundle {place}").run().dataframe[0].value
    assert len(pairs) == 6
    assert settings_of(page.button(f"pin bundle {place}").click().run()).pins[0].view.bundles.items == tuple(
        HERBS
    )
    assert "Herbs: 4 items" in titles(on_tab(page, "findings", "Bundles"))


def test_the_filters_narrow_the_cards_and_the_table_alike(open_page, supermarket):
    page = open_page("findings")
    control(page.multiselect, "findings involving").set_value(["Baby"]).run()
    control(page.segmented_control, "findings verdict").set_value("same_people").run()
    expected = shortlist(supermarket, involving="Baby", verdict="same_people")
    assert titles(page) == [card.title for card in cards(expected)] and "Baby food → Diapers" in titles(page)
    assert all("Same people" in body for body in bodies(page))
    table = on_tab(page, "findings", "All findings").dataframe[0].value
    assert list(table["count"]) == expected.frame["count"].to_list() and set(table["verdict"]) == {
        "same people"
    }
    assert (
        "hide every finding"
        in control(page.text_input, "findings search").set_value("*[").run().info[0].value
    )


@pytest.mark.parametrize("lists", [[["tea"]], [["tea", "milk"], ["bun", "jam"], ["ham", "egg"]] * 40])
def test_every_tab_copes_with_bare_receipts(open_page, lists):
    page = open_page("findings", {"plain.csv": receipts(lists)})
    assert "needs categories" in on_tab(page, "findings", "Categories").info[0].value
    assert "No three items" in on_tab(page, "findings", "Bundles").info[0].value
    assert not on_tab(page, "findings", "All findings").error


def test_a_click_on_the_heatmap_opens_the_products_behind_it_each_time(tab, supermarket):
    tab.open().click("Categories", "tab").choose("Around", "Baby")
    names = tab.page.locator(".ytick text").all_text_contents()
    cell = tab.page.locator(".scatterlayer .point").nth(names.index("Baby") * (len(names) + 1))
    for _ in range(2):
        with tab.rerun() as page:
            cell.hover(force=True)
            page.locator(".hovertext").wait_for()
            cell.click(force=True)
        text = page.get_by_role("dialog").inner_text()
        assert "Within Baby" in text and "3 findings among their products" in text
        with tab.rerun():
            page.keyboard.press("Escape")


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
    first = cards(shortlist(supermarket, order="strength"))[0]
    tab.settle().click("Filter")
    with tab.rerun() as page:
        page.get_by_text("Fold bundles").click()
    page.keyboard.press("Escape")
    tab.click("Strength", "radio")
    assert tab.page.get_by_role("heading", level=3).first.inner_text() == first.title
    assert first.sentence in tab.text and first.amounts[1].sales in tab.text
    assert "Pinned" in tab.click("Pin").text
    tab.page.get_by_role("button", name="Download").click()
    assert (
        len(pl.read_csv(io.BytesIO(tab.download("CSV")), infer_schema=False)) == shortlist(supermarket).total
    )
    tab.page.keyboard.press("Escape")
    assert "Skim milk or Whole milk" in tab.click("Rarely together", "tab").text


def test_a_filter_changes_only_its_own_setting(tab, supermarket):
    tab.open(f"?{urlencode({'data': 'supermarket', 'view': UNFOLDED})}")
    tab.page.get_by_text(f"of {shortlist(supermarket).total} findings").wait_for()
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
