"""The views of the Rules page. What is selected in a chart is what the table under it lists."""

import plotly.graph_objects as go
import polars as pl
import streamlit as st

from components.rules import detail, filters
from components.rules import table as rule_table
from components.widgets import forms, show
from mining.analysis.exploration import charts, matrices
from mining.analysis.exploration.ranked import RankedRules
from mining.study import Study
from mining.text.words import top_of

GRID_RULES = 10_000


def table(study: Study) -> None:
    rules = _filtered(study)
    picked = rule_table.table(study, rules.head(show.TABLE_ROWS), most_rows=9)
    hint = "Click a row for its details, or a heading to rank by it."
    show.footer("rule", rules, "rules", f"{rules.summary(show.TABLE_ROWS)} {hint}")
    detail.card(picked)


def scatter(study: Study) -> None:
    chosen = study.settings.rules
    rules = _filtered(study, chosen.x, chosen.y)
    chart, controls = st.columns([5, 1])
    with controls:
        for name in ("x", "y", "dots"):
            forms.control(study, "rules", name, st.selectbox)
    drawn = rules.head(chosen.dots)
    with chart:
        rows = _select(
            charts.scatter(drawn, chosen.x, chosen.y, rules.by), "scatter", ("points", "box", "lasso")
        )
    _list(study, rules, drawn[rows], f"{rules.summary(chosen.dots)} Drag across dots to list their rules.")


def matrix(study: Study) -> None:
    rules = _filtered(study)
    grid = matrices.item_matrix(drawn := rules.head(GRID_RULES))
    rows = grid.rules_in(_select(charts.item_matrix(grid, rules.by), "matrix"))
    about = (
        f"Rows: {top_of(len(grid.rows), grid.all_rows, 'item')}. "
        f"Columns: {top_of(len(grid.columns), grid.all_columns, 'item')}. "
        "A square is a rule between the two items; a diamond needs more items. Click one for its rules."
    )
    _list(study, rules, drawn[rows], f"{rules.summary(GRID_RULES)} {about}")


def groups(study: Study) -> None:
    rules = _filtered(study)
    grid = matrices.grouped_matrix(drawn := rules.head(GRID_RULES), rules.by)
    rows = grid.rules_in(_select(charts.grouped_matrix(grid, rules.by), "groups"))
    about = (
        f"A row gathers left sides that lead to the same items, among the "
        f"{top_of(len(grid.columns), grid.all_columns, 'right side')}. "
        "A larger balloon has more baskets behind it: click it for its rules."
    )
    _list(study, rules, drawn[rows], f"{rules.summary(GRID_RULES)} {about}")


def itemsets(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        forms.control(study, "itemsets", "kind", placeholder="Frequent", width=160)
        forms.control(study, "itemsets", "sort")
        st.caption("Confidence and lift have no say here.")
    if not len(found := study.result("itemsets")):
        st.info("No itemset passes these settings. Lower the minimum support, or allow other lengths.")
        return
    rule_table.ranked(found.head(show.TABLE_ROWS))
    show.footer("itemset", found, "itemsets")


def _filtered(study: Study, *measures: str) -> RankedRules:
    """Draw the filters, and give the rules that pass them, with these further measures."""
    *places, last = st.columns([3, 3, 2, 1.4], vertical_alignment="bottom")
    for place, name in zip(places, ("left", "right", "sort"), strict=True):
        with place:
            forms.control(study, "rules", name)
    with last:
        filters.menu(study)
    rules = study.changed(rules={"measure": (*study.settings.rules.measure, *measures)}).result("rules")
    filters.stop_if_empty(study, rules)
    return rules


def _select(figure: go.Figure, key: str, modes: tuple[str, ...] = ("points",)) -> list[int]:
    points = show.chart(figure, key=key, on_select="rerun", selection_mode=modes).selection.points
    return sorted({point["customdata"] for point in points})


def _list(study: Study, rules: RankedRules, selected: pl.DataFrame, about: str) -> None:
    """The line under a chart, and the rules that are selected in it."""
    show.footer("rule", rules, "rules", about)
    if len(selected):
        picked = rule_table.table(study, selected, most_rows=6)
        shown = top_of(min(len(selected), show.TABLE_ROWS), len(selected), "rule")
        show.footer(
            "rule", selected, "selected_rules", f"Selected: {shown}. Double-click the chart to clear."
        )
        detail.card(picked)
