"""The filters that the Rules and Network pages share."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from components.session import state
from components.text import plain
from components.widgets import forms, thresholds
from components.widgets.bound import bound
from mining.algorithms import ALGORITHMS
from mining.analysis.exploration import advice
from mining.analysis.exploration.options import RuleFilter, check_limit
from mining.analysis.exploration.ranked import RankedRules
from mining.measures import COLUMNS
from mining.saved import NO_RECEIPTS
from mining.study import Study
from mining.text.words import counted, listed, share_of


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
            kind(study, "rules")
            forms.control(study, "rules", "measure", placeholder="Conviction, Jaccard, Fisher's p…")
            for name in chosen.limited:
                _limits(study, name, _ends(chosen, name))


def kind(study: Study, part: str, **how: Any) -> None:
    """The kinds of itemset that the algorithm lists."""
    kinds = ALGORITHMS[study.settings.algorithm].kinds
    options = list(dict.fromkeys([*kinds, getattr(study.settings, part).kind or kinds[0]]))
    forms.control(study, part, "kind", placeholder=kinds[0].capitalize(), options=options, **how)


def stop_if_empty(study: Study, rules: RankedRules) -> None:
    """With no rule to show, say why and offer a way out."""
    if len(rules):
        return
    chosen = study.settings.rules
    filtered = any(getattr(chosen, name) != usual for name, usual in vars(RuleFilter()).items())
    if len(rules.mined) or (filtered and rules.search):
        why = f"The filters hide all {counted(len(rules.mined), 'rule')}."
        if rules.search:
            why = "No rule passes the filters, at any support that could be searched."
        elif chosen.items and study.has_receipts:
            why += f" A search for rarer ones with {listed(chosen.items)} found none either."
        st.info(plain(" ".join([why, *advice.idle_filters(study, rules)])), icon=":material/filter_alt:")
        st.button(
            "Clear the filters", on_click=partial(state.change, rules=vars(RuleFilter())), type="primary"
        )
    else:
        thresholds.offer(study, advice.way_out(study, rules))
    st.stop()


def _limits(study: Study, name: str, ends: list[float | None]) -> None:
    """A share is typed as a percentage. A limit below a slider takes the slider along."""
    measure = COLUMNS[name]
    is_share = measure.format.endswith("%")

    def put(end: int, typed: float | None) -> None:
        chosen = state.settings().rules
        limits = _ends(chosen, name)
        limits[end] = share_of(typed) if is_share and typed is not None else typed
        check_limit(name, *limits)
        at = state.settings().thresholds or study.thresholds
        # An upper limit alone asks for all that is below it. For support, that would be too much.
        least, most = limits
        if least is None and most is not None and name in ("confidence", "lift"):
            least = 0 if advice.to_admit(at, study.n, name, most) else None
        if least is not None and (lower := advice.to_admit(at, study.n, name, least)):
            thresholds.change(study, **lower)
            st.toast(f"The slider moved down to match the filter on {measure.label}.")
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
