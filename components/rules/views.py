"""The views of the Rules page. What is selected in a chart is what the table under it lists."""

from dataclasses import replace
from typing import Any

import plotly.graph_objects as go
import polars as pl
import streamlit as st

from components.rules import detail as rule_detail
from components.rules import filters as rule_filters
from components.rules import table as rule_table
from components.rules.filters import Query
from components.view import View
from components.widgets import show
from components.widgets.bound import kept
from mining.analysis.exploration import charts, matrices
from mining.text.words import top_of

GRID_RULES = 10_000
KINDS = {
    "frequent": "Every set of items that reaches the minimum support.",
    "closed": "Sets to which no item can be added without losing a basket.",
    "maximal": "Sets to which no item can be added without falling below the minimum support.",
}


def table(query: Query) -> None:
    rule = rule_table.table(query.top(show.TABLE_ROWS), most_rows=9)
    hint = "Click a row for its details, or a heading to rank by it."
    _footer(f"{query.summary(show.TABLE_ROWS)} {hint}", len(query.listing), query.everything())
    rule_detail.card(query.view, rule)


def scatter(query: Query) -> None:
    chart, controls = st.columns([5, 1])
    with controls:
        x = rule_filters.measure_picker(query.view, "Across", "scatter x", "support")
        y = rule_filters.measure_picker(query.view, "Up", "scatter y", "confidence")
        dots = st.selectbox(
            "Most dots",
            [1_000, 10_000, 50_000],
            format_func="{:,}".format,
            **kept("dots"),
        )
    query = replace(query, measures=tuple(dict.fromkeys([*query.measures, x, y])))
    rules = query.top(dots)
    with chart:
        chosen = _select(charts.scatter(rules, x, y, query.by), "scatter", ("points", "box", "lasso"))
    _list(query, rules, chosen, f"{query.summary(dots)} Drag across dots to list their rules.")


def matrix(query: Query) -> None:
    rules = query.top(GRID_RULES)
    grid = matrices.item_matrix(rules)
    chosen = grid.rules_in(_select(charts.item_matrix(grid, query.by), "matrix"))
    about = (
        f"Rows: {top_of(len(grid.rows), grid.all_rows, 'item')}. "
        f"Columns: {top_of(len(grid.columns), grid.all_columns, 'item')}. "
        "A square is a rule between the two items; a diamond needs more items. Click one for its rules."
    )
    _list(query, rules, chosen, f"{query.summary(GRID_RULES)} {about}")


def groups(query: Query) -> None:
    rules = query.top(GRID_RULES)
    grid = matrices.grouped_matrix(rules, query.by)
    chosen = grid.rules_in(_select(charts.grouped_matrix(grid, query.by), "groups"))
    about = (
        f"A row gathers left sides that lead to the same items, among the "
        f"{top_of(len(grid.columns), grid.all_columns, 'right side')}. "
        "A larger balloon has more baskets behind it: click it for its rules."
    )
    _list(query, rules, chosen, f"{query.summary(GRID_RULES)} {about}")


def itemsets(view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = st.selectbox("Kind", list(KINDS), format_func=str.title, **kept("kind"), width=160)
        ranks = {"count": "Baskets", "length": "Length"}
        by = st.selectbox(
            "Rank by",
            list(ranks),
            format_func=ranks.__getitem__,
            **kept("itemset rank"),
            width=160,
        )
        st.caption(f"{KINDS[kind]} Confidence and lift have no say here.")
    found = view.itemsets(kind)
    if not len(found):
        st.info("No itemset passes these settings. Lower the minimum support, or allow other lengths.")
        return
    rule_table.ranked(found.top(show.TABLE_ROWS, by).to_polars(), "itemset rank")
    show.footer("itemset", show.TABLE_ROWS, len(found), lambda: found.top(len(found), by), f"{kind}-itemsets")


def _select(figure: go.Figure, key: str, modes: tuple[str, ...] = ("points",)) -> list[int]:
    points = show.chart(figure, key=key, on_select="rerun", selection_mode=modes).selection.points
    return sorted({point["customdata"] for point in points})


def _list(query: Query, drawn: pl.DataFrame, chosen: list[int], about: str) -> None:
    """The line under a chart, and the rules that are selected in it."""
    _footer(about, len(query.listing), query.everything())
    if chosen:
        rules = drawn[chosen]
        rule = rule_table.table(rules, most_rows=6)
        shown = top_of(min(rules.height, show.TABLE_ROWS), rules.height, "rule")
        _footer(f"Selected: {shown}. Double-click the chart to clear.", rules.height, rules, "selected-rules")
        rule_detail.card(query.view, rule)


def _footer(text: str, rows: int, full: Any, name: str = "rules") -> None:
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.caption(text)
        show.downloads(name, rows, full)
