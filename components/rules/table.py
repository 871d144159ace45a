"""A table of rules, in which a click picks a rule or ranks the whole result by a column."""

from typing import Any

import polars as pl
import streamlit as st

from components.session import state
from components.widgets import show
from mining.analysis.exploration.ranking import position_of
from mining.core.cells import flat
from mining.measures import COLUMNS
from mining.study import Study

_KEY = "rule table"
_ROW_PIXELS, _TWO_LINE_PIXELS = 35, 66
_LINE_CHARACTERS = {"antecedent": 30, "consequent": 19}


def table(study: Study, rules: pl.DataFrame, most_rows: int) -> Study:
    """Returns the study of the picked rule, or else of the first. A pick follows its rule as rows move."""

    def sides(row: int) -> dict[str, Any]:
        return dict(zip(["left", "right"], rules.select("antecedent", "consequent").row(row), strict=True))

    def clicked() -> None:
        selection = st.session_state[_KEY]["selection"]
        if rows := [row for row, _ in selection["cells"]] or selection["rows"]:
            state.change(rule=sides(rows[0]))
        for name in selection["columns"]:
            if name in COLUMNS:
                state.change(rules={"sort": name}, rule={"left": (), "right": ()})

    picked = study.settings.rule
    row = (position_of(rules.head(show.TABLE_ROWS), picked.left, picked.right) if picked.left else None) or 0
    st.session_state[_KEY] = {"selection": {"rows": [row], "columns": [], "cells": []}}
    # Long sides wrap, or they would push the measures out of sight.
    wraps = any(
        (flat(rules[side].head(most_rows)).str.len_chars() > most).any()
        for side, most in _LINE_CHARACTERS.items()
    )
    row_height, most_rows = (_TWO_LINE_PIXELS, most_rows * 2 // 3) if wraps else (_ROW_PIXELS, most_rows)
    headings = {
        "antecedent": st.column_config.TextColumn(
            "Baskets with", width=240, help="The left side, or antecedent."
        ),
        "consequent": st.column_config.TextColumn(
            "also hold", width=160, help="The right side, or consequent."
        ),
        "holds_up": st.column_config.CheckboxColumn("Holds up", help="Passes the test against chance."),
    }
    # Selectable columns turn off the browser's sorting, which would reorder only the rows that it has.
    show.table(
        rules.drop({"leverage", "conviction"} - {*study.settings.rules.limited, study.settings.rules.sort}),
        columns=headings,
        key=_KEY,
        on_select=clicked,
        selection_mode=["single-row", "single-column", "single-cell"],
        row_height=row_height,
        height=_height(rules, most_rows, row_height),
    )
    return study.changed(rule=sides(row))


def ranked(itemsets: pl.DataFrame) -> None:
    """A table of itemsets, which a click on a heading ranks."""

    def clicked() -> None:
        for name in st.session_state["itemset table"]["selection"]["columns"]:
            state.change(itemsets={"sort": "count" if name == "items" else name})

    st.session_state["itemset table"] = {"selection": {"columns": []}}
    show.table(
        itemsets,
        key="itemset table",
        on_select=clicked,
        selection_mode="single-column",
        height=_height(itemsets, 14),
    )


def _height(table: pl.DataFrame, most_rows: int, row_height: int = _ROW_PIXELS) -> int:
    return _ROW_PIXELS + row_height * min(table.height, most_rows) + 3
