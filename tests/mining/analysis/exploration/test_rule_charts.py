import numpy as np
import pytest

import mining
from mining.analysis.exploration import charts, matrices
from mining.analysis.exploration.graph import rule_graph
from mining.analysis.exploration.network_chart import network
from mining.measures import MEASURES

_LABEL_BOXES = """() => [...document.querySelectorAll(".textpoint text")]
    .map(text => text.getBoundingClientRect()).map(box => [box.left, box.top, box.right, box.bottom])"""


def figures(rules, by):
    table = rules.top(100, by).to_polars(MEASURES)
    return [
        charts.scatter(table, by, "confidence", by),
        charts.item_matrix(matrices.item_matrix(table), by),
        charts.rule_groups(matrices.rule_groups(table), by),
        network(rule_graph(rules, by=by)),
    ]


def rules_of(lists):
    return mining.mine_rules(mining.Baskets.from_lists(lists), min_count=1, min_confidence=0)


@pytest.mark.parametrize("by", ["count", "conviction", "phi", "fisher_p", "zhang"])
@pytest.mark.parametrize("lists", [[["a", "b"]], [["a", "b", "c"], ["a", "b"], ["a"], ["a", "d"]]])
def test_infinite_and_null_measures_still_draw(lists, by):
    scatter, *others = figures(rules_of(lists), by)
    assert len(scatter.data[0].x) == len(rules_of(lists)) and not np.isinf(scatter.data[0].x).any()
    assert all(len(figure.data[-1].x) for figure in others)


def test_names_are_never_markup():
    for figure in figures(rules_of([["<i>x</i>", "b"], ["c"]]), "lift"):
        shown = repr(figure.update_traces(customdata=None).to_plotly_json())
        assert "&lt;i&gt;x" in shown and "<i>" not in shown


def test_a_network_of_no_rules_is_blank():
    assert not any(len(trace.x) for trace in network(rule_graph(rules_of([["a"], ["b"]]))).data)


@pytest.mark.parametrize("source", ["made up", "online_retail.csv.gz"])
def test_long_labels_neither_overlap_nor_leave_the_chart_in_a_browser(browser, request, source):
    if source == "made up":
        names = [
            f"WOMEN'S WARM WOOLLEN MITTENS NO {at}" if at % 3 else f"全脂牛奶 一升装 {at}" for at in range(60)
        ]
        rules = rules_of(np.random.default_rng(0).choice(names, (200, 3)).tolist())
    else:
        baskets = mining.read_baskets(request.getfixturevalue("public_data") / "files" / source)
        rules = mining.mine_rules(baskets, min_support=0.008)
    graph = rule_graph(rules, top=100)
    with browser.new_page(viewport={"width": 836, "height": 900}) as page:
        page.set_content(network(graph).to_html())
        boxes = np.array(page.evaluate(_LABEL_BOXES))
    starts, ends = boxes[:, :2], boxes[:, 2:]
    assert len(boxes) == graph.items.height > 30
    assert ((starts[:, None] < ends) & (ends[:, None] > starts)).all(axis=2).sum() == len(boxes)
    assert starts.min() >= 8 and ends[:, 0].max() <= 828
