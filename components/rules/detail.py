"""One rule up close: its sentence, 2x2 table, simpler parents, receipts and measures."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from components.view import View
from components.widgets import show
from components.widgets.text import bold, plain
from mining.analysis.exploration.explain import Explanation, explain, receipts
from mining.saved import NO_RECEIPTS
from mining.settings import Pin
from mining.text.rules import headline
from mining.text.words import counted, listed, percent


def card(view: View, row: Mapping[str, Any]) -> None:
    rule = explain(view.rules().itemsets, row["antecedent"], row["consequent"], view.job())
    with st.container(border=True):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.subheader(plain(headline(row)), anchor=False)
            pin = Pin(
                "rule", antecedent=rule.antecedent, consequent=rule.consequent, level=view.settings.level
            )
            show.pin(pin, "rule")
        st.markdown(plain(rule.sentence))
        parts = {"Counts": _counts, "Simpler rules": _parents, "Receipts": _receipts, "Measures": _measures}
        show.tabs({name: partial(draw, view, rule) for name, draw in parts.items()}, "rule detail")


def _counts(view: View, rule: Explanation) -> None:
    right = plain(listed(rule.consequent))
    lines = [f"| Baskets | With {right} | Without | All | Share with {right} |", "|:--|--:|--:|--:|--:|"]
    names = [f"With {bold(listed(rule.antecedent))}", "All others"]
    for name, (_, *counts, share) in zip(names, rule.table.rows(), strict=True):
        cells = [name, *(f"{count:,}" for count in counts), "–" if share is None else f"**{percent(share)}**"]
        lines.append(f"| {' | '.join(cells)} |")
    st.markdown("\n".join(lines))


def _parents(view: View, rule: Explanation) -> None:
    st.markdown(plain(rule.versus_parents))
    if rule.parents.height:
        show.table(rule.parents, {"antecedent": "Baskets with just", "count": "Baskets with both sides"})


def _receipts(view: View, rule: Explanation) -> None:
    if not view.has_receipts:
        st.info(f"{NO_RECEIPTS} Open the transaction file to see them.")
        return
    _, held, missed, *_ = rule.table.row(0)
    right = plain(listed(rule.consequent))
    followed = st.segmented_control(
        f"Baskets with {plain(listed(rule.antecedent))}",
        [True, False],
        default=True,
        required=True,
        format_func=lambda kept: f"With {right}" if kept else f"Without {right}",
        key="receipts with consequent",
    )
    st.caption(f"{counted(held, 'basket')} follow the rule, and {missed:,} do not.")
    sides = rule.antecedent, rule.consequent, bool(followed)
    table = view.cached("receipts", *sides, compute=lambda _: receipts(view.baskets, *sides))
    if table.height:
        show.table(table, height=min(35 * table.height + 38, 320))
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            st.caption(
                f"The first {show.TABLE_ROWS:,} of {table.height:,}."
                if table.height > show.TABLE_ROWS
                else ""
            )
            show.downloads("receipts", table.height, table)


def _measures(view: View, rule: Explanation) -> None:
    show.table(rule.measures, height="content")
    st.caption(
        "N counts all baskets, A those with the left side, B those with the right, and AB those with both."
    )
