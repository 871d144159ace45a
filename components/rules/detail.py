"""One rule up close: its sentence, 2x2 table, simpler parents, receipts and measures."""

from functools import partial

import streamlit as st

from components.session import state
from components.text import bold, plain
from components.widgets import show, views
from components.widgets.bound import bound
from mining.analysis.exploration.explain import Explanation, receipts
from mining.saved import NO_RECEIPTS
from mining.study import Study
from mining.text.rules import headline
from mining.text.words import counted, listed, percent


def card(study: Study) -> None:
    result, (analysis, scope) = study.result("rule"), study.scope_of("rule")
    rule = result.explanation
    with st.container(border=True):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.subheader(plain(headline(rule.row)), anchor=False)
            views.pin(study.pin("rule", receipts=True), "rule")
        st.markdown(plain(" ".join(analysis.remarks(scope, result))))
        if rule.parents.height:
            st.caption(plain(rule.versus_parents))
        parts = {"Counts": _counts, "Simpler rules": _parents, "Receipts": _receipts, "Measures": _measures}
        views.tabs(study, "rule", {name: partial(draw, rule=rule) for name, draw in parts.items()})


def _counts(study: Study, rule: Explanation) -> None:
    right = plain(listed(rule.consequent))
    lines = [f"| Baskets | With {right} | Without | All | Share with {right} |", "|:--|--:|--:|--:|--:|"]
    names = [f"With {bold(listed(rule.antecedent))}", "All others"]
    for name, (_, *counts, share) in zip(names, rule.table.rows(), strict=True):
        cells = [name, *(f"{count:,}" for count in counts), "–" if share is None else f"**{percent(share)}**"]
        lines.append(f"| {' | '.join(cells)} |")
    st.markdown("\n".join(lines))


def _parents(study: Study, rule: Explanation) -> None:
    if rule.parents.is_empty():
        st.markdown(plain(rule.versus_parents))
        return
    show.table(rule.parents, columns={"antecedent": "Baskets with just", "count": "Baskets with both sides"})


def _receipts(study: Study, rule: Explanation) -> None:
    if not study.has_receipts:
        st.info(f"{NO_RECEIPTS} Open the transaction file to see them.")
        return
    _, held, missed, *_ = rule.table.row(0)
    right = plain(listed(rule.consequent))
    followed = study.settings.rule.receipts
    bound(
        st.segmented_control,
        f"Baskets with {plain(listed(rule.antecedent))}",
        followed,
        lambda kept: state.change(rule={"receipts": kept}),
        options=[True, False],
        required=True,
        format_func=lambda kept: f"With {right}" if kept else f"Without {right}",
    )
    st.caption(f"{counted(held, 'basket')} follow the rule, and {missed:,} do not.")
    if len(table := study.of_baskets(receipts, rule.antecedent, rule.consequent, followed)):
        show.table(table, height=min(35 * table.height + 38, 320))
        show.footer("receipt", table, "receipts")


def _measures(study: Study, rule: Explanation) -> None:
    show.table(rule.measures, height="content")
    st.caption(
        "N counts all baskets, A those with the left side, B those with the right, and AB those with both."
    )
