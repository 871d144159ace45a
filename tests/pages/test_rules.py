import io
import json
import math
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest

import mining
from mining import Thresholds, saved
from mining.analysis.synthetic import generate_baskets
from tests.page_parts import control, on_tab, opened, settings_of

FIVE = b"apple,egg,milk\ncarrot,milk\napple,egg,carrot\napple,egg\napple,carrot\n"
WEATHER = b"""@relation weather
@attribute sky {sunny,rainy}
@attribute wind {calm,strong}
@attribute play {yes,no}
@data
sunny,calm,yes\nsunny,strong,yes\nrainy,strong,no\nrainy,calm,yes\nrainy,strong,no
"""
ALL = Thresholds(min_count=1, min_confidence=0)
MANY = Thresholds(min_count=60, min_confidence=0.2)


@pytest.fixture(scope="module")
def sample():
    return mining.read_baskets("data/supermarket.parquet")


def shown(page):
    assert not page.exception
    return page.dataframe[0].value


def captions(page):
    return " ".join(caption.value for caption in page.main.caption).replace("\\", "")


def menu(page):
    return opened(page, "menu Filters").run()


def test_the_top_rule_is_explained_with_no_click(open_page):
    page = open_page("rules", {"five.csv": FIVE}, thresholds=Thresholds(min_count=3, min_confidence=0.8))
    assert shown(page).values.tolist()[0][:6] == ["egg", "apple", 3, 60, 100, 1.25]  # Shares are percentages.
    assert list(shown(page))[5:] == ["lift", "adjusted_lift"] and len(shown(page)) == 1
    text = " ".join(part.value for part in page.main.markdown).replace("\\", "")
    assert "100% of baskets with egg also hold apple (3 of 3 baskets)" in text
    assert "| With **egg** | 3 | 0 | 3 | **100%** |" in text


def test_ranking_by_another_measure_shows_the_top_of_the_whole_result(open_page, sample):
    rules = mining.mine_rules(sample, MANY)
    page = control(open_page("rules", thresholds=MANY).selectbox, "rules sort").select("jaccard").run()
    assert shown(page)["jaccard"].tolist() == sorted(rules.measure("jaccard"), reverse=True)[:1000]
    assert f"top 1,000 of {len(rules):,} rules, by Jaccard" in captions(page)


def test_hidden_rules_are_the_same_after_tightening_as_when_mined_anew(open_page, sample):
    page = menu(open_page("rules", thresholds=MANY))
    control(page.toggle, "rules hide_redundant").set_value(True)
    control(page.toggle, "rules hide_unconfirmed").set_value(True).run()
    for confidence in (0.6, 0.1):
        control(page.select_slider, "Minimum confidence").set_value(confidence).run()
        rules = mining.mine_rules(sample, MANY, min_confidence=confidence)
        kept = rules.take(
            mining.assess(sample, rules).to_polars()["holds_up"].to_numpy() & ~rules.redundant()
        )
        assert shown(page)["lift"].tolist() == kept.top(1000).measure("lift").tolist()
        assert f"Filters hide {len(rules) - len(kept):,} more" in captions(page)


def test_items_and_a_typed_percentage_narrow_the_table(open_page):
    page = open_page("rules", {"five.csv": FIVE}, thresholds=ALL)
    control(page.multiselect, "rules left").select("apple")
    control(page.multiselect, "rules right").select("egg")
    control(menu(page).multiselect, "rules measure").select("confidence")
    menu(page)
    assert len(shown(page)) == 3
    control(page.number_input, "Confidence (%) from").set_value(75).run()
    assert shown(page)["antecedent"].tolist() == ["milk, apple", "apple"]


def test_filters_that_hide_everything_clear_with_one_click(open_page):
    page = open_page("rules", {"five.csv": FIVE}, thresholds=ALL)
    everything = len(shown(page))
    control(page.multiselect, "rules left").select("egg")
    control(menu(page).multiselect, "rules without").select("egg").run()
    assert f"hide all {everything} rules" in page.info[0].value
    assert len(shown(page.main.button[0].click().run())) == everything


@pytest.mark.parametrize("source", ["generated", "groceries"])
def test_with_any_items_on_the_right_the_list_is_that_of_mlxtend(open_page, request, source):
    from mlxtend.frequent_patterns import association_rules, fpgrowth

    if source == "groceries":
        content = (request.getfixturevalue("public_data") / "files" / "groceries.csv").read_bytes()
    else:
        rows = generate_baskets(1000, items=40, mean_length=4).rows
        content = "\n".join(",".join(f"item{item}" for item in rows[at]) for at in range(1000)).encode()
    baskets = mining.Baskets.from_lists(
        [one.strip() for one in line.split(",")] for line in content.decode().splitlines()
    )
    support, lift = (0.3 if source == "groceries" else 2), 4
    page = open_page("rules", {"baskets.txt": content})
    for label, typed in {"Percent": support, "Confidence %": 10, "Lift": lift}.items():
        control(page.number_input, label).set_value(typed).run()
    held = np.zeros((len(baskets), len(baskets.names)), bool)
    held[baskets.rows.owners, baskets.rows.ids] = True
    theirs = fpgrowth(
        pd.DataFrame(held, columns=baskets.names.to_list()), support / 100 - 1e-9, use_colnames=True
    )
    theirs = association_rules(theirs, metric="confidence", min_threshold=0.1 - 1e-12).query("lift >= @lift")
    single = int((theirs["consequents"].map(len) == 1).sum())
    assert len(shown(page)) == single < len(theirs)
    assert f"Left out: {len(theirs) - single} rules with several items on the right" in captions(page)
    control(page.segmented_control, "Most items on the right").set_value(math.inf).run()
    ours = shown(page)[["antecedent", "consequent", "lift"]].values
    assert {(*(frozenset(side.split(", ")) for side in sides), round(x, 6)) for *sides, x in ours} == {
        (left, right, round(x, 6)) for left, right, x in theirs[["antecedents", "consequents", "lift"]].values
    }
    assert source == "generated" or (single, len(theirs)) == (62, 246)


def test_typed_thresholds_read_as_typed_and_nonsense_changes_nothing(open_page):
    page = open_page("rules", {"five.csv": FIVE}, thresholds=ALL)
    for label, typed in {"Percent": 12.5, "Confidence %": 33.33, "Lift": 1.05}.items():
        control(page.number_input, label).set_value(typed).run()
    typed = Thresholds(0.125, min_confidence=0.3333, min_lift=1.05)
    assert "12.5%" in control(page.select_slider, "Minimum support").options
    for label, nonsense in [("Percent", 150), ("Baskets", 20_000), ("Confidence %", -5), ("Lift", -1)]:
        control(page.number_input, label).set_value(nonsense).run()
        assert settings_of(page).thresholds == typed and "goes from" in page.toast[0].value


def test_a_filter_looser_than_the_slider_takes_it_along(open_page):
    start = {"thresholds": Thresholds(min_count=1, min_confidence=0.9), "rules": {"measure": "confidence"}}
    page = menu(open_page("rules", {"five.csv": FIVE}, **start))
    control(page.number_input, "Confidence (%) from").set_value(50).run()
    assert shown(page)["confidence"].min() == 50 and settings_of(page).thresholds.min_confidence == 0.5
    control(page.select_slider, "Minimum confidence").set_value(0.7).run()
    assert "only rules with a confidence of 70% were mined" in captions(page)


def test_an_item_that_the_sliders_leave_out_gets_its_best_rules(open_page):
    page = open_page("rules", {"five.csv": FIVE}, thresholds=Thresholds(min_count=3))
    control(page.multiselect, "rules left").select("milk").run()
    assert set(shown(page)["antecedent"]) == {"milk"} and "1 basket" in page.info[0].value
    assert settings_of(page).thresholds == Thresholds(min_count=3)


def test_the_best_rules_take_the_place_of_the_support_slider(open_page, sample):
    page = control(open_page("rules", thresholds=ALL.changed(min_count=900)).number_input, "rules best")
    page = page.set_value(15).run()
    assert sorted(shown(page)["count"]) == sorted(mining.best_rules(sample, 15).counts.both)
    assert "Minimum support" not in [slider.label for slider in page.select_slider]


@pytest.mark.parametrize("name", ["rules", "network", "report"])
def test_charm_gives_the_rules_of_closed_itemsets(open_page, name):
    page = open_page(name, {"five.csv": FIVE}, thresholds=ALL, rules={"kind": "frequent"})
    control(page.selectbox, "Algorithm").select("charm").run()
    if name == "report":
        next(button for button in page.button if "Preview" in button.label).click().run()
    assert not page.exception and not [note for note in page.info if "charm" in note.value]
    if name == "rules":
        baskets = mining.Baskets.from_lists(line.split(",") for line in FIVE.decode().split())
        assert len(shown(page)) == len(mining.mine_rules(baskets, ALL, kind="closed"))


def test_no_rules_offers_thresholds_that_give_some(open_page):
    page = open_page("rules", {"five.csv": FIVE}, thresholds=Thresholds(min_count=5))
    assert len(shown(page.main.button[0].click().run()))


@pytest.mark.parametrize("file", [{"five.csv": FIVE}, {"weather.arff": WEATHER}])
def test_every_view_draws_on_tiny_data(open_page, file):
    page = open_page("rules", file)
    for name in ("Simpler rules", "Receipts", "Measures"):
        on_tab(page, "rule", name)
    assert "Fisher's p" in page.dataframe[1].value["measure"].tolist()
    for name in ("Scatter", "Matrix", "Groups"):
        (chart,) = on_tab(page, "rules", name).get("plotly_chart")
        assert json.loads(chart.proto.spec)["data"][-1]["x"]


def test_itemsets_come_frequent_closed_or_maximal(open_page):
    page = open_page("rules", {"three.csv": b"a,b\na,c\nc\n"}, thresholds=ALL)
    for kind, size in {"frequent": 5, "closed": 4, "maximal": 2}.items():
        control(on_tab(page, "rules", "Itemsets").selectbox, "itemsets kind").select(kind)
        assert len(shown(on_tab(page, "rules", "Itemsets"))) == size


def test_a_rule_can_be_pinned_for_the_report(open_page):
    page = open_page("rules", {"five.csv": FIVE}, thresholds=Thresholds(min_count=3, min_confidence=0.8))
    (pin,) = page.button("pin rule").click().run().session_state["session"].current.settings.pins
    assert (pin.kind, pin.view.rule.left, pin.view.rule.right) == ("rule", ("egg",), ("apple",))


def test_a_saved_result_gives_the_same_rules_and_says_what_needs_receipts(open_page, sample, tmp_path):
    saved.save(mining.mine_itemsets(sample, MANY), tmp_path / "kept.parquet", saved.Origin())
    file = {"kept.parquet": (tmp_path / "kept.parquet").read_bytes()}
    page = menu(open_page("rules", file, thresholds=MANY))
    assert control(page.toggle, "rules hide_unconfirmed").disabled and "need receipts" in captions(page)
    control(page.toggle, "rules hide_redundant").set_value(True).run()
    rules = mining.mine_rules(sample, MANY)
    assert shown(page)["lift"].tolist() == rules.take(~rules.redundant()).top(1000).measure("lift").tolist()
    assert "not the receipts" in on_tab(page, "rule", "Receipts").info[0].value
    network = (
        control(open_page("network", file, thresholds=MANY).toggle, "network untangle").set_value(False).run()
    )
    assert len(shown(network)) and f"of {len(rules):,} rules" in captions(network)


def test_a_filter_holds_with_its_menu_shut_and_on_the_next_page(tab):
    tab.open("rules").click("Filters")
    with tab.rerun() as page:
        page.get_by_text("Hide redundant rules").click()
    with tab.rerun():
        page.keyboard.press("Escape")
    assert "Filters hide" in tab.text
    tab.go("Network").click("Filters")
    assert page.get_by_label("Hide redundant rules", exact=True).is_checked()
    assert "Filters hide" in tab.text


def downloaded(tab, position):
    tab.page.get_by_test_id("stPopoverButton").filter(has_text="Download").nth(position).click()
    table = pl.read_csv(io.BytesIO(tab.download(re.compile("^CSV"))))
    tab.page.keyboard.press("Escape")
    tab.page.get_by_test_id("stPopoverBody").wait_for(state="hidden")
    return table.select("antecedent", "consequent", "count", "confidence")


def test_a_drag_across_the_scatter_lists_just_those_rules(tab):
    tab.open("rules").click("Scatter", "tab")
    plot = tab.page.locator(".nsewdrag").bounding_box()
    with tab.rerun() as page:
        page.mouse.move(plot["x"] + 12, plot["y"] + 10)
        page.mouse.down()
        page.mouse.move(plot["x"] + plot["width"] - 2, plot["y"] + plot["height"] / 4, steps=5)
        page.mouse.up()
    selected, drawn = downloaded(tab, 1), downloaded(tab, 0).head(1000)
    assert 0 < selected.height < drawn.height
    above = drawn.filter(pl.col("confidence") >= selected["confidence"].min())
    assert selected["antecedent", "consequent"].equals(above["antecedent", "consequent"])


def test_a_click_opens_a_row_and_a_click_on_a_heading_ranks_everything(tab):
    rules = downloaded(tab.open("rules"), 0)
    grid = tab.page.get_by_test_id("stDataFrame").first.bounding_box()

    def click_and_read_the_open_rule(x, row):
        with tab.rerun() as page:
            page.mouse.click(grid["x"] + x, grid["y"] + 35 * row + 18, delay=50)
        return page.get_by_role("heading", level=3).inner_text().replace(" + ", ", ").split(" → ")

    assert click_and_read_the_open_rule(100, 3) == list(rules.row(2)[:2])
    assert click_and_read_the_open_rule(16, 5) == list(rules.row(4)[:2])
    opened = click_and_read_the_open_rule(grid["width"] - 230, 0)
    assert "by Confidence" in tab.text
    assert opened == list(rules.sort("confidence", "count", descending=True, maintain_order=True).row(0)[:2])
