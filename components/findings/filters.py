"""The controls that choose among findings."""

import streamlit as st

from components.widgets import forms
from mining.analysis.findings.analyses import verdicts_cover
from mining.analysis.findings.browsing import involvable
from mining.study import Study

_IN_MENU = ("sets", "hide_same_category", "hide_variants")
_FOR_CARDS = ("fold_bundles", "top", "per_item")


def narrowing(study: Study) -> None:
    """Search, an item or category, and a level to cross."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        forms.control(
            study, "findings", "search", placeholder="name, code or category", icon=":material/search:"
        )
        names = list(dict.fromkeys([*involvable(study), *study.settings.findings.involving]))
        words, has_levels = forms.item_words(study, names), study.baskets.has("levels")
        anything = "any item or category" if has_levels else "any item"
        forms.control(study, "findings", "involving", options=names, format_func=words, placeholder=anything)
        if has_levels:
            forms.control(study, "findings", "across", placeholder="any", width=190)


def toolbar(study: Study, cards: bool = True) -> None:
    """All that chooses findings, and for `cards` also what orders and limits them."""
    narrowing(study)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if cards:
            forms.control(study, "findings", "order")
        if verdicts_cover(study) or study.settings.findings.verdict != "any":
            forms.control(study, "findings", "verdict")
        with forms.menu("Filter") as is_open:
            for name in (*_IN_MENU, *(_FOR_CARDS if cards else ())) if is_open else ():
                forms.control(study, "findings", name)
