"""The filters that the Rules and Network pages share."""

from dataclasses import replace
from functools import partial

import streamlit as st

from components.session import state
from components.text import plain
from components.widgets import forms, thresholds
from components.widgets.bound import bound
from mining.analysis.exploration.options import RuleFilter
from mining.analysis.exploration.ranked import RankedRules
from mining.measures import COLUMNS
from mining.saved import NO_RECEIPTS
from mining.study import Study
from mining.text.words import counted, share_of


def menu(study: Study, *also: str) -> None:
    """The filters that have no place of their own on the page."""
    names = [*also, "hide_redundant", "hide_unconfirmed", "anywhere", "without"]
    chosen = study.settings.rules
    with forms.menu("Filters", width="stretch") as is_open:
        if not is_open:
            return
        with st.container(width=440):
            for name in names:
                forms.control(study, "rules", name)
            if not study.has_receipts:
                st.caption(f"The test against chance and adjusted lift need receipts. {NO_RECEIPTS}")
            forms.control(study, "rules", "kind", placeholder="Frequent")
            forms.control(study, "rules", "measure", placeholder="Conviction, Jaccard, Fisher's p…")
            for name in chosen.limited:
                _limits(name, _ends(chosen, name))


def stop_if_empty(study: Study, rules: RankedRules) -> None:
    """With no rule to show, say why and offer a way out."""
    if len(rules):
        return
    if mined := len(rules.mined):
        st.info(f"The filters hide all {counted(mined, 'rule')}.", icon=":material/filter_alt:")
        st.button(
            "Clear the filters", on_click=partial(state.change, rules=vars(RuleFilter())), type="primary"
        )
    else:
        thresholds.offer_looser(study)
    st.stop()


def _limits(name: str, ends: list[float | None]) -> None:
    """A share is typed as the percentage that the table shows."""
    measure = COLUMNS[name]
    is_share = measure.format.endswith("%")

    def put(end: int, typed: float | None) -> None:
        chosen = state.settings().rules
        limits = _ends(chosen, name)
        limits[end] = share_of(typed) if is_share and typed is not None else typed
        others = [limit for limit in chosen.bounds if limit[0] != name]
        state.change(
            rules=replace(chosen, bounds=others + ([(name, *limits)] if limits != [None, None] else []))
        )

    for end, (place, word, limit) in enumerate(zip(st.columns(2), ["from", "to"], ends, strict=True)):
        bound(
            place.number_input,
            f"{measure.label}{' (%)' if is_share else ''} {word}",
            round(limit * 100, 10) if is_share and limit else limit,
            partial(put, end),
            value=None,
            format="%g",
            help=f"{plain(measure.meaning)} `{measure.formula}`",
        )


def _ends(chosen: RuleFilter, name: str) -> list[float | None]:
    return next((list(ends) for measure, *ends in chosen.bounds if measure == name), [None, None])
