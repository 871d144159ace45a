"""The sidebar, the session and the mining behind every page."""

import pytest

import mining
from components.session.memory import memory
from components.text import plain
from mining import Slice, Thresholds
from tests.page_parts import on_tab, settings_of

TILL = b"A,B,D\n" * 3 + b"A,B\n" * 7 + b"C\n" * 9990


def widget(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


@pytest.fixture
def minings(monkeypatch):
    """The thresholds of each real run of the miner."""
    calls, mine = [], mining.mine_rules

    def mine_rules(baskets, thresholds, **options):
        calls.append(thresholds)
        return mine(baskets, thresholds, **options)

    monkeypatch.setattr("mining.rules.mine_rules", mine_rules)
    return calls


def test_a_typed_percentage_is_exact(open_page):
    page = open_page("network", {"till.csv": TILL})
    widget(page.sidebar.number_input, "Percent").set_value(0.07).run()
    assert settings_of(page).thresholds.min_support == 0.0007
    assert widget(page.sidebar.number_input, "Baskets").value == 7


def test_a_typed_count_moves_the_slider(open_page):
    page = open_page("network", {"till.csv": TILL})
    widget(page.sidebar.number_input, "Baskets").set_value(37).run()
    assert widget(page.sidebar.select_slider, "Minimum support").value == 37
    assert widget(page.sidebar.number_input, "Percent").value == 0.37


def test_an_impossible_threshold_is_explained_and_set_back(open_page):
    page = open_page("network", {"till.csv": TILL}, thresholds=Thresholds(min_count=5))
    widget(page.sidebar.number_input, "Percent").set_value(250).run()
    assert "stays as it was" in page.toast[0].value
    assert widget(page.sidebar.number_input, "Baskets").value == 5


def test_tightening_filters_and_loosening_mines(open_page, minings):
    page = open_page("network", {"till.csv": TILL}, thresholds=Thresholds(min_count=2, min_confidence=0.1))
    minings.clear()
    widget(page.sidebar.select_slider, "Minimum confidence").set_value(0.5).run()
    widget(page.sidebar.number_input, "Baskets").set_value(4).run()
    assert minings == []
    widget(page.sidebar.number_input, "Baskets").set_value(1).run()
    assert [thresholds.min_count for thresholds in minings] == [1]


def test_past_the_budget_the_page_says_which_support_fits(open_page, monkeypatch):
    monkeypatch.setenv("BASKETLENS_BUDGET", "1000")
    till = "tea,scone\ntea\n" * 3 + ",".join(f"kind {at} of jam" for at in range(30)) + "\ncoffee\n"
    page = open_page("network", {"till.csv": till.encode()}, thresholds=Thresholds(min_count=1))
    assert "complete result" in page.warning[0].value
    assert "2 baskets" in page.warning[0].value


def test_a_bad_file_leaves_the_loaded_data(open_page):
    page = open_page("items", {"till.csv": TILL})
    page.sidebar.file_uploader[0].set_value([("menu.pdf", b"%PDF-1.7\n\0\1", "application/pdf")]).run()
    assert "PDF" in page.error[0].value
    assert widget(page.metric, "Baskets").value == plain("10,000")


def test_each_source_keeps_its_settings(open_page):
    page = open_page("network", {"till.csv": TILL}, thresholds=Thresholds(min_count=3))
    upload = widget(page.sidebar.selectbox, "Data").value
    widget(page.sidebar.selectbox, "Data").set_value("supermarket").run()
    assert settings_of(page).thresholds is None
    widget(page.sidebar.selectbox, "Data").set_value(upload).run()
    assert settings_of(page).thresholds.min_count == 3


def test_files_of_the_same_name_and_shape_stay_apart(open_page):
    first, second = (open_page("items", {"till.csv": TILL.replace(b"D", name)}) for name in (b"E", b"F"))
    items = [set(on_tab(page, "items", "All items").dataframe[0].value["item"]) for page in (first, second)]
    assert items == [set("ABCE"), set("ABCF")]


def test_an_empty_slice_says_why(open_page):
    page = open_page("items", slice=Slice(start="1999-01-01", end="1999-12-31"))
    assert "No basket is in the slice" in page.info[0].value


def test_dropped_results_are_computed_again(open_page):
    page = open_page("items", {"till.csv": TILL})
    memory.release(page.session_state["session"].owner)
    assert widget(page.run().metric, "Baskets").value == plain("10,000")


def test_an_empty_result_offers_thresholds_that_give_some(open_page):
    page = open_page("rules", {"till.csv": TILL}, thresholds=Thresholds(min_count=50))
    assert "No rule reaches" in page.info[0].value
    widget(page.button, "Use these thresholds").click().run()
    assert len(page.dataframe[0].value) > 0
