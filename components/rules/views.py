"""The views of the Rules page. What is selected in a chart is what the table under it lists."""

import plotly.graph_objects as go
import streamlit as st

from components.rules import detail, filters
from components.rules import table as rule_table
from components.text import plain
from components.widgets import forms, show
from mining.analysis.exploration import advice, charts, matrices
from mining.analysis.exploration.ranked import RankedRules, for_items
from mining.study import Study
from mining.text.words import top_of

GRID_RULES, GROUP_RULES = 10_000, 1_000


def table(study: Study) -> None:
    rules = _filtered(study)
    picked = rule_table.table(study, rules.shown(study, show.TABLE_ROWS), most_rows=9)
    _footer(study, rules, show.TABLE_ROWS, "Click a row for its details, or a heading to rank by it.")
    detail.card(picked)


def scatter(study: Study) -> None:
    chosen = study.settings.rules
    rules = _filtered(study, chosen.x, chosen.y)
    chart, controls = st.columns([5, 1])
    with controls:
        for name in ("x", "y", "dots"):
            forms.control(study, "rules", name, st.selectbox)
    with chart:
        figure = charts.scatter(rules.head(chosen.dots), chosen.x, chosen.y, rules.by)
        rows = _select(figure, "scatter", ("points", "box", "lasso"))
    _list(study, rules, chosen.dots, rows, "Drag across dots to list their rules.")


def matrix(study: Study) -> None:
    rules = _filtered(study)
    grid = matrices.item_matrix(rules.head(GRID_RULES))
    rows = grid.rules_in(_select(charts.item_matrix(grid, rules.by), "matrix"))
    about = (
        f"Rows: {top_of(len(grid.rows), grid.all_rows, 'item')}. "
        f"Columns: {top_of(len(grid.columns), grid.all_columns, 'item')}. "
        "A square is the rule between just those two. A ring marks two that meet only in longer rules. "
        "Click either for its rules."
    )
    _list(study, rules, GRID_RULES, rows, about)


def groups(study: Study) -> None:
    rules = _filtered(study)
    found = matrices.rule_groups(rules.head(GROUP_RULES))
    rows = found.rules_beside(_select(charts.rule_groups(found, rules.by), "groups"))
    about = (
        f"Rows: {top_of(len(found.names), found.total, 'group')}, each of the rules that lead to one family "
        "of items. A dot is a rule, larger if more baskets hold it. Click one to list its group."
    )
    _list(study, rules, GROUP_RULES, rows, about)


def itemsets(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        filters.kind(study, "itemsets", width=160)
        forms.control(study, "itemsets", "sort")
        st.caption("Confidence and lift have no say here.")
    if not len(found := study.result("itemsets")):
        if found.mined.thresholds.least_count(study.n) == study.thresholds.least_count(study.n):
            st.info("No itemset passes these settings. Lower the minimum support, or allow other lengths.")
        return
    rule_table.ranked(found.head(show.TABLE_ROWS))
    show.footer("itemset", found, "itemsets")


def _filtered(study: Study, *measures: str) -> RankedRules:
    """Draw the filters, and give the rules that pass them, with these further measures."""
    *places, best, last = st.columns([3, 3, 2, 1.6, 1.6], vertical_alignment="bottom")
    for place, name in zip(places, ("left", "right", "sort"), strict=True):
        with place:
            forms.control(study, "rules", name)
    with best:
        forms.control(study, "rules", "best", placeholder="all", step=10)
    with last:
        filters.menu(study)
    study = study.changed(rules={"measure": (*study.settings.rules.measure, *measures)})
    instead = for_items(study, study.settings.rules)
    rules = study.changed(**instead).result("rules")
    filters.stop_if_empty(study, rules)
    if rules.search:
        opening = f"{advice.set_aside(study.settings.rules)} " if instead else ""
        st.info(plain(opening + advice.took(rules)), icon=":material/auto_awesome:")
    return rules


def _select(figure: go.Figure, key: str, modes: tuple[str, ...] = ("points",)) -> list[int]:
    points = show.chart(figure, key=key, on_select="rerun", selection_mode=modes).selection.points
    return sorted({point["customdata"] for point in points})


def _footer(study: Study, rules: RankedRules, drawn: int, about: str) -> None:
    """What a view holds, what was never mined, and how to read it."""
    notes = advice.left_out(study, rules)
    show.footer("rule", rules, "rules", plain(" ".join([rules.summary(drawn), *notes, about])))


def _list(study: Study, rules: RankedRules, drawn: int, rows: list[int], about: str) -> None:
    """The line under a chart of the first `drawn` rules, and those of them that are selected."""
    _footer(study, rules, drawn, about)
    if rows:
        selected = rules.picked(drawn, rows)
        picked = rule_table.table(study, selected.shown(study, show.TABLE_ROWS), most_rows=6)
        shown = top_of(min(len(selected), show.TABLE_ROWS), len(selected), "rule")
        show.footer(
            "rule", selected, "selected_rules", f"Selected: {shown}. Double-click the chart to clear."
        )
        detail.card(picked)
