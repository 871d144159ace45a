from datetime import date

from data.simulation import SAMPLE
from mining import Slice, read_baskets
from tests.page_parts import control, opened

NASTY = "2*3*4 <b>pack</b>"
IN_STORM = read_baskets(SAMPLE).info["time"].dt.date().is_between(date(2024, 9, 9), date(2024, 9, 15)).sum()


def till():
    lines = ["receipt,store,product"]
    for receipt in range(400):
        store, items = ("north", [NASTY, "tea"]) if receipt % 2 else ("south", ["jam", "tea"])
        lines += [f"{receipt},{store},{item}" for item in items]
    return {"till.csv": "\n".join(lines).encode()}


def words(page):
    assert not page.exception
    return " ".join(part.value for part in [*page.markdown, *page.caption, *page.info]).replace("\\", "")


def slice_of(page):
    return page.session_state["session"].current.settings.slice


def test_with_no_slice_the_page_points_out_beer_and_diapers(open_page):
    page = open_page("compare")
    told = [part.value for part in page.markdown if "times what chance gives" in part.value]
    at = next(at for at, text in enumerate(told) if "baskets with Diapers also hold Beer" in text)
    page.button(key=f"slice to spot {at}").click().run()
    assert slice_of(page) == Slice(hours=(17, 19))


def test_a_slice_is_compared_with_the_rest_or_the_period_before(open_page):
    page = open_page("compare", slice=Slice(windows="storm=2024-09-09..2024-09-15"))
    assert (
        f"{IN_STORM:,} baskets for storm (9 to 15 Sep 2024), against {50_000 - IN_STORM:,} for the rest"
        in words(page)
    )
    assert page.dataframe[0].value["items"][0] == "Batteries"
    control(page.button_group, "Against").set_value("before").run()
    assert "for 2 to 8 Sep 2024" in words(page)


def test_the_second_slice_can_be_edited(open_page):
    page = open_page("compare", till(), slice=Slice(stores="north"))
    control(page.button_group, "Against").set_value("second").run()
    assert "The 200 in both count on both sides" in words(page)
    opened(page, "menu Choose it").run()
    control(opened(page, "menu Choose it").multiselect, "two_slices second Stores").select("south").run()
    assert "against 200 for store south" in words(page)
    assert NASTY in list(page.dataframe[0].value["items"])


def test_a_file_without_times_or_stores_is_told_so(open_page):
    assert "needs data with dates" in words(open_page("compare", {"plain.csv": b"tea,jam\ntea\njam,scone\n"}))


def test_the_sidebar_builds_a_slice_and_clears_it(open_page):
    page = opened(open_page("items"), "slice open").run()
    for widget, key, value in [
        ("selectbox", "slice From hour", 17),
        ("selectbox", "slice Until", 2),
        ("date_input", "slice From", date(2024, 2, 1)),
        ("multiselect", "slice Other columns", ["payment=card"]),
    ]:
        control(getattr(opened(page, "slice open"), widget), key).set_value(value).run()
    page.text_input(key="slice event name").set_value("storm")
    page.date_input(key="slice event days").set_value((date(2024, 9, 9), date(2024, 9, 15)))
    next(button for button in opened(page, "slice open").button if button.label == "Add").click().run()
    assert slice_of(page) == Slice(
        start="2024-02-01", hours=(17, 2), attributes="payment=card", windows="storm=2024-09-09..2024-09-15"
    )
    control(page.multiselect, "slice Months").select(3).run()
    assert "No basket is in the slice" in words(page)
    next(button for button in page.button if button.label == "Back to all baskets").click().run()
    assert slice_of(page) == Slice()


def test_from_the_busiest_week_to_one_rule_in_a_browser(tab):
    page = tab.open("compare").page
    page.get_by_role("button", name="Busiest week").click()
    page.get_by_test_id("stPlotlyChart").get_by_text("Flashlight").wait_for()
    page.get_by_role("button", name="Back to all baskets").click()
    page.get_by_role("button", name="Weekends").wait_for()
    page.get_by_role("tab", name="One rule").click()
    page.get_by_text("it differs by more than chance for").wait_for()
    assert "Something went wrong" not in tab.text


def test_an_event_is_added_from_the_calendar_in_a_browser(tab):
    page = tab.open("items").page
    page.get_by_test_id("stSidebar").get_by_text("Slice", exact=True).click()
    page.get_by_role("button", name="Add an event").click()
    page.get_by_label("Name", exact=True).fill("storm")
    page.keyboard.press("Tab")
    page.keyboard.type("20240909", delay=80)
    page.get_by_role("button", name="September 15, 2024").last.click()
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_text(f"storm (9 to 15 Sep 2024): {IN_STORM:,} of 50,000 baskets").wait_for()
    page.get_by_role("button", name="Back to all baskets").wait_for()


def test_with_no_hot_spot_the_page_opens_on_a_slice_that_differs(open_page):
    page = open_page("compare", till())
    assert "200 baskets for store north, against 200 for the rest" in words(page)
    assert NASTY in list(page.dataframe[0].value["items"])
    assert slice_of(page) == Slice()
