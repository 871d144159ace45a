"""What someone chooses stays chosen, in real Chromium, where a widget's value travels by its label."""

import html
import re

from mining import Settings, Slice, Thresholds
from tests.harness import Tab


def baskets(tab):
    return tab.page.get_by_label("Baskets", exact=True).input_value()


def report_text(tab):
    tab.go("Report").click("Preview and download")
    return html.unescape(tab.download("Download the report").decode())


def test_a_column_can_be_chosen_and_the_next_change_is_kept(tab, public_data):
    tab.open("data").click("Columns and format", "tab").upload(public_data / "files/Online_Retail_part.xlsx")
    tab.choose("Item", "StockCode").click("Preview", "tab").click("Columns and format", "tab")
    text = tab.choose("Item", "Description").choose("Item", "StockCode").choose("Customer", "none").text
    assert "Items come from StockCode" in text and "customer (CustomerID)" not in text
    assert "is not loaded" not in text and "There is no" not in text


def test_support_stays_while_the_slice_changes(tab):
    tab.open("rules").type("Baskets", 100)
    with tab.rerun() as page:
        page.get_by_test_id("stSidebar").get_by_text("Slice", exact=True).click()
    for day in ("Sat", "Sun", "Mon"):
        with tab.rerun():
            page.get_by_test_id("stSidebar").get_by_text(day, exact=True).click()
        assert baskets(tab) == "100"


def test_support_stays_when_a_title_is_typed_after_a_settings_file(tab, tmp_path):
    saved = Settings(slice=Slice(weekdays="sat"), thresholds=Thresholds(min_count=100))
    (file := tmp_path / "saved.json").write_text(saved.to_json())
    with tab.open("report").type("Baskets", 100).rerun() as page:
        page.get_by_test_id("stMain").locator("input[type=file]").set_input_files(file)
    page.get_by_text("Saturdays").first.wait_for()
    assert baskets(tab.settle().type("Title", "May").type("Title", "June")) == "100"


def test_a_slider_keeps_the_keyboard_after_a_typed_value(tab):
    tab.open("rules").type("Baskets", 123).page.get_by_role("slider", name="Minimum support").focus()
    for _ in range(2):
        with tab.rerun() as page:
            page.keyboard.press("ArrowRight")
    assert baskets(tab) == "150"


def test_a_pinned_hot_spot_and_rule_keep_their_slice(tab):
    rule = re.search(r"\([\d,]+ of [\d,]+ baskets\)", tab.open("rules").click("Pin").text)[0]
    tab.go("Compare").click("Pin").click("Compare this slice")
    text = tab.go("Report").text
    assert "it differs by more than chance for 17:00" in text and rule in text
    assert text.count("all baskets") >= 2


def test_a_pinned_comparison_of_rules_is_reported_as_rules(tab):
    tab.open("compare").click("Busiest week").click("Rules", "radio")
    tally = re.search(r"Of [\d,]+ rules, [^.]+\.", tab.text)[0]
    report = report_text(tab.click("Pin"))
    assert tally in report and not re.search(r"Of [\d,]+ (items|pairs),", report)


def test_another_slice_survives_a_reload_and_a_link(tab, browser):
    tab.open("compare").click("Weekends").click("Another slice", "radio").click("Choose it")
    with tab.rerun() as page:
        page.get_by_test_id("stPopoverBody").get_by_text("Mon", exact=True).click()
    sentence = re.search(r"against [\d,]+ for Mondays", tab.text)[0]
    address = page.url.removeprefix(f"{tab.url}/")
    assert sentence in tab.open(address).text
    assert sentence in Tab(browser, tab.url).open(address).text


def test_thresholds_and_filters_outlast_a_change_of_level(tab):
    tab.open("rules").type("Baskets", 123).choose("also hold", "Spaghetti")
    tab.page.keyboard.press("Escape")
    tab.choose("Level", "category")
    assert baskets(tab) == "123" and "The data has no 'Spaghetti'" in tab.text
    assert "Filters hide" in tab.choose("Level", "Products").text


def test_rule_filters_reach_the_report_and_not_the_next_file(tab, tmp_path):
    tab.open("rules").click("Filters")
    with tab.rerun() as page:
        page.get_by_text("Hide redundant rules").click()
    page.keyboard.press("Escape")
    report = report_text(tab.settle())
    assert "Filters hide" in report and "Hide redundant rules" in report
    page.get_by_role("button", name="Close").click()
    (till := tmp_path / "till.csv").write_text("tea,scone,jam\n" * 5 + "coffee\n")
    text = tab.settle().go("Rules").upload(till).text
    assert "till.csv" in text and "Filters hide" not in text


def test_an_address_with_nonsense_in_it_crashes_nothing(tab):
    assert "by Lift" in tab.open('rules?data=supermarket&with={"rules measures":5}').text
    text = tab.open('rules?data=supermarket&view={"rules":{"measure":5}}').text
    assert "damaged" in text and "Something went wrong" not in text
