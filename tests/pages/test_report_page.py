import html
import json
from datetime import date

import mining
from mining import Slice
from mining.analysis.moves.advice import advice
from mining.analysis.moves.options import Terms
from mining.settings import Pin, Settings
from tests.harness import ROOT
from tests.page_parts import settings_of

TILL = {"till.csv": b"order,item\n1,pasta\n1,sauce\n2,pasta\n2,sauce\n3,milk\n3,tea\n4,pasta\n"}
PINS = tuple(Pin("rule", antecedent=left, consequent="sauce") for left in ("pasta", "milk", "gone"))


def press(page, label, place):
    return [button for button in page.main.button if button.label == label][place].click().run()


def apply(page, text):
    return page.main.file_uploader[0].set_value(("saved.json", text.encode(), "application/json")).run()


def test_pins_take_notes_move_and_go(open_page):
    page = open_page("report", TILL, pins=PINS)
    assert "gone" in page.warning[0].value
    page.main.text_area[0].set_value("Shelve together").run()
    press(press(page, "Down", 0), "Remove", 2)
    assert [(pin.view.rule.left, pin.note) for pin in settings_of(page).pins] == [
        (("milk",), ""),
        (("pasta",), "Shelve together"),
    ]
    assert [note.value for note in page.main.text_area[:-1]] == ["", "Shelve together"] and not page.exception


def test_a_settings_file_applies_and_says_what_no_longer_fits(open_page):
    page = apply(
        open_page("report", TILL), Settings(title="May", slice=Slice(stores="7"), pins=PINS[:1]).to_json()
    )
    assert settings_of(page) == Settings(title="May", pins=PINS[:1])
    assert "store 7" in page.warning[0].value and page.main.text_input[0].value == "May"


def test_a_bad_settings_file_loses_nothing(open_page):
    page = apply(
        open_page("report", TILL, pins=PINS), json.dumps({"format": "basketlens settings", "version": 9})
    )
    assert "version 9" in page.error[0].value and settings_of(page).pins == PINS


def test_a_pinned_finding_reaches_the_download_with_the_pages_figures_and_a_note_just_typed(tab):
    sentence = tab.open().page.get_by_text("of baskets with").first.inner_text()
    tab.click("Pin").go("Report")
    tab.page.get_by_label("Note", exact=True).press_sequentially("<b>x</b> $5 $6")
    tab.click("Preview and download").page.frame_locator("iframe").locator(".main-svg").first.wait_for()
    report = html.unescape(tab.download("Download the report").decode())
    assert report.count("<article>") == 1 and sentence in report and "<b>x</b> $5 $6" in report

    assert tab.download("Download slides").startswith(b"PK")

    tab.page.get_by_role("button", name="Close").click()
    saved = Settings.from_json(tab.click("Save the settings").download("Download the settings"))
    assert [pin.note for pin in saved.pins] == ["<b>x</b> $5 $6"]


def test_proposals_are_pinned_and_then_take_a_direction_an_assumption_and_a_scale(open_page):
    page = press(open_page("report"), "Pin these to adjust them", 0)
    first, *others = settings_of(page).pins
    anchor, add_on = first.view.finding.items
    press(page, "Swap", 0).main.number_input[0].set_value(3.0).run()
    page.main.number_input[-1].set_value(40.0).run()
    assert settings_of(page).pins[0].terms == Terms(anchor, 3) and len(others) == 4
    worth = mining.moves(
        mining.read_baskets(ROOT / "data" / "supermarket.parquet", currency="$"),
        [(add_on, anchor)],
        what_if=3,
        scale=40,
    )
    assert page.main.subheader[1].value.replace("\\", "") == advice(worth)[0].worth


def test_a_moves_start_leads_to_did_it_work(open_page):
    page = open_page("report", pins=(Pin("finding", items=["Coffee creamer", "Ground coffee"]),))
    page.main.date_input[0].set_value(date(2024, 5, 6)).run()
    settings = settings_of(press(page, "Did it work?", 0))
    assert (settings.effect.items, settings.effect.during) == (("Ground coffee",), Slice(start="2024-05-06"))
    assert page.title[0].value == "Compare" and settings.tabs["compare"] == "Did it work?"
    assert not page.exception


def test_a_pinned_list_of_customers_has_no_download(open_page):
    page = open_page("report", pins=(Pin("customer_list", bought="Gin"), Pin("items")))
    keys = " ".join(button.key or "" for button in page.main.download_button)
    assert "2_items" in keys and "customer_list" not in keys
