import json

from mining.analysis.runtime import analyses
from tests.page_parts import control, opened

FILE = {"till.csv": b"bread,milk\nbread,jam,milk\njam,tea\nbread,milk,tea\nmilk,tea,jam\n" * 4}


def curves(page):
    traces = json.loads(page.get("plotly_chart")[0].proto.spec)["data"]
    return {trace["name"]: trace["y"] for trace in traces if trace["mode"] == "lines"}


def test_curves_appear_unasked_and_are_kept_until_started_over(open_page):
    page = open_page("algorithms", FILE)
    first = curves(page)
    assert list(first) == ["auto", "eclat", "fpgrowth", "apriori", "mlxtend-fpgrowth"]
    assert page.success[0].value.startswith("All 5 algorithms agree")

    control(page.pills, "runtime algorithms").set_value(["auto", "brute-force"]).run()
    assert list(curves(page)) == ["auto", "brute-force"]
    assert curves(page)["auto"] == first["auto"]

    next(button for button in page.button if button.label == "Start over").click().run()
    assert curves(page)["auto"] != first["auto"]


def test_large_data_is_timed_only_on_request(open_page, monkeypatch):
    monkeypatch.setattr(analyses, "_UNASKED_LINES", 10)
    page = open_page("algorithms", {"larger.csv": FILE["till.csv"] * 2})
    assert "Switch on Measure" in page.info[0].value
    assert "auto" in curves(control(page.toggle, "runtime measure").set_value(True).run())


def test_charm_joins_in_for_closed_itemsets(open_page):
    page = (
        control(opened(open_page("algorithms", FILE), "menu More").run().button_group, "runtime kind")
        .set_value("closed")
        .run()
    )
    assert "charm" in curves(page)
    assert page.success[0].value.startswith("All 6 algorithms agree")


def test_generated_curves_are_drawn_as_they_arrive_and_survive_a_page_change(tab):
    tab.page.goto(f"{tab.url}/algorithms")
    tab.page.get_by_role("radio", name="Density").click()
    tab.page.get_by_text("Runtime against density").wait_for()
    tab.page.locator(".scatterlayer .point").first.wait_for()
    assert "algorithms agree" not in tab.text
    verdict = tab.settle().page.get_by_text("algorithms agree").inner_text()
    assert verdict in tab.go("Items").go("Algorithms").text
