import io
import json
from itertools import chain

import networkx as nx

from mining import Thresholds
from tests.page_parts import control

MEALS = {"meals.txt": b"pasta,sauce\n" * 4 + b"pasta,basil\n" * 3 + b"gin,tonic\n" * 2 + b"tea\n" * 9}
ALL = Thresholds(min_count=2, min_confidence=0)


def drawn(page):
    """The items of each colour, by its name in the legend."""
    assert not page.exception
    traces = json.loads(page.get("plotly_chart")[0].proto.spec)["data"]
    return {trace["name"]: [item for (item,) in trace["customdata"]] for trace in traces if "name" in trace}


def test_communities_are_coloured_and_listed_with_their_hubs(open_page):
    page = open_page("network", MEALS, thresholds=ALL)
    assert drawn(page) == {"pasta": ["basil", "pasta", "sauce"], "gin": ["gin", "tonic"]}
    communities, hubs = (table.value for table in page.dataframe)
    assert communities["hub"].tolist() == ["pasta", "gin"] and hubs["item"][0] == "pasta"


def test_a_search_focuses_on_an_item_or_says_that_it_has_no_rule(open_page):
    page = open_page("network", MEALS, thresholds=ALL)
    assert drawn(control(page.selectbox, "network focus").select("tonic").run()) == {"gin": ["gin", "tonic"]}
    assert "No rule with tea" in control(page.selectbox, "network focus").select("tea").run().info[0].value


def test_an_item_that_the_sliders_leave_out_gets_its_best_rules(open_page):
    page = open_page("network", MEALS, thresholds=ALL.changed(min_count=4), network={"focus": "gin"})
    assert drawn(page) == {"gin": ["gin", "tonic"]} and "2 baskets" in page.main.caption[0].value


def test_charges_stay_out_until_they_are_let_in(open_page):
    page = open_page(
        "network", {"web.txt": b"pasta,sauce,POSTAGE\n" * 4 + b"gin,tonic\n" * 3}, thresholds=ALL
    )
    assert sorted(chain(*drawn(page).values())) == ["gin", "pasta", "sauce", "tonic"]
    assert "POSTAGE" in chain(*drawn(page.button("charges").click().run()).values())


def test_it_fits_a_small_screen_and_a_click_on_a_diamond_fades_nothing(tab):
    tab.page.set_viewport_size({"width": 1280, "height": 720})
    chart = tab.open("network").page.get_by_test_id("stPlotlyChart").bounding_box()
    assert chart["y"] + chart["height"] <= 720
    marks = tab.page.locator(".trace").nth(4).locator(".point")
    mark = max((one.bounding_box() for one in marks.all()), key=lambda box: box["width"])
    with tab.rerun() as page:
        page.mouse.click(mark["x"] + mark["width"] / 2, mark["y"] + mark["height"] / 2, delay=100)
    styles = """() => [...document.querySelectorAll(".trace .point, .textpoint text")]
        .map(one => +(one.tagName == "text" ? one.style.fillOpacity : one.style.opacity))"""
    assert min(tab.page.evaluate(styles)) >= 0.7


def test_colours_can_follow_a_category(open_page):
    colours = drawn(control(open_page("network").selectbox, "network colour").select("department").run())
    assert any({"Gin", "Tonic water"} & set(items) and name != "Gin" for name, items in colours.items())
    assert not colours.keys() & {item for items in colours.values() for item in items}


def test_a_click_on_a_dot_focuses_on_it_and_graphml_has_what_is_drawn(tab):
    labels = tab.open("network").page.locator(".textpoint text")
    for at in (0, -1):
        item = " ".join(labels.nth(at).locator("tspan").all_text_contents()) or labels.nth(at).text_content()
        dot = tab.page.locator(".trace:has(.textpoint) .point").nth(at).bounding_box()
        with tab.rerun() as page:
            page.mouse.click(dot["x"] + dot["width"] / 2, dot["y"] + dot["height"] / 2, delay=100)
        assert f"rules with {item}" in tab.text
    graph = nx.read_graphml(io.BytesIO(tab.download("GraphML")))
    items = [node["label"] for _, node in graph.nodes(data=True) if not node["junction"]]
    assert item in items and len(items) == labels.count()
