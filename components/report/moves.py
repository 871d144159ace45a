"""The moves on the Report page: what each is worth, under an assumption that can be changed in place."""

from dataclasses import replace
from datetime import date
from typing import Any

import streamlit as st

from components.session import state
from components.session.studies import study_of
from components.text import bold, plain
from components.widgets import forms, show
from components.widgets.bound import bound
from mining.analysis.moves import advice
from mining.analysis.moves.advice import Advice
from mining.analysis.moves.options import Move, move_of
from mining.analysis.moves.worth import Case
from mining.analysis.registry import ANALYSES
from mining.settings import Pin
from mining.slices import Slice, day_range
from mining.study import Study
from mining.text.words import number

_POINTS_HELP = "How many more in every 100 baskets take the add-on. Clear it to go back to the evidence."
_DATES = {"min_value": date(1970, 1, 1), "max_value": date(2100, 1, 1)}


def section(study: Study) -> None:
    moves = study.result("moves")
    st.subheader(advice.heading(moves), anchor=False)
    if not len(moves):
        st.info(advice.NO_MOVES, icon=":material/info:")
        return
    if moves.proposed:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.caption("Proposed from the findings. Any finding that you pin becomes a move instead.")
            st.button(
                "Pin these to adjust them",
                icon=":material/keep:",
                on_click=_pin_all,
                args=[[study.pin("finding", items=case.move.items) for case in moves.cases]],
                disabled=state.is_read_only(),
            )
    pins = {move_of(pin): pin for pin in study.settings.pins}
    for case, one in zip(moves.cases, advice.advice(moves), strict=True):
        with st.container(border=True, gap="xsmall"):
            _line(one)
            if pin := pins.get(case.move):
                _terms(study, pin, case)
    if len(moves) > 1:
        with st.container(border=True):
            _line(advice.total(moves))
    st.caption(plain(advice.footing(moves)))
    show.downloads("moves", moves)


def assumptions(study: Study) -> None:
    """What holds for all the moves."""
    forms.control(study, "findings", "what_if", placeholder="from the evidence")
    forms.control(study, "moves", "scale")


def _line(one: Advice) -> None:
    words, figure = st.columns([5, 2], gap="xsmall")
    lines = bold(one.action), _faint(one.categories), plain(one.gap), _faint(one.assumption)
    words.markdown("  \n".join(filter(None, lines)))
    with figure.container(gap=None):
        worth = plain(one.worth) if one.assumed else f":gray[{plain(one.worth)}]"
        st.subheader(worth, anchor=False, text_alignment="right")
        under = [f"{one.span} (estimate)", *one.share.splitlines()]
        st.caption("  \n".join(map(plain, under)), text_alignment="right")


def _faint(text: str) -> str:
    return text and f":small[:gray[{plain(text)}]]"


def _terms(study: Study, pin: Pin, case: Case) -> None:
    move, key, fixed = case.move, hash(pin.key), state.is_read_only()

    def put(**terms: Any) -> None:
        settings = state.settings()
        if now := next((one for one in settings.pins if one.key == pin.key), None):
            state.keep(settings.pinned(replace(now, terms=replace(now.terms, **terms))))

    usual = case.gap.lead and case.gap.lead.points
    if study.settings.findings.what_if is not None:
        usual = study.settings.findings.what_if
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        items = pin.view.finding.items
        # The points were for the other direction's baskets.
        following = items[items.index(move.add_on) - 1]
        st.button(
            "Swap",
            key=f"swap {key}",
            icon=":material/swap_horiz:",
            help=f"Make {plain(following)} the add-on.",
            on_click=lambda: put(add_on=following, points=None),
            disabled=fixed,
        )
        bound(
            st.number_input,
            "+ points",
            move.points,
            lambda points: put(points=points),
            key=f"points {key}",
            value=None,
            min_value=0.0,
            max_value=100.0,
            step=0.5,
            format="%g",
            placeholder="none" if usual is None else number(usual),
            help=_POINTS_HELP,
            width=100,
            disabled=fixed,
        )
        if days := day_range(study.whole.info):
            bound(
                st.date_input,
                "Start date",
                move.start,
                lambda start: put(start=start),
                key=f"start {key}",
                value=None,
                format="YYYY-MM-DD",
                width=160,
                disabled=fixed,
                **_DATES,
            )
            _did_it_work(move, days[1], key)


def _did_it_work(move: Move, last_day: date, key: int) -> None:
    def go() -> None:
        effect = ANALYSES["effect"]
        slice = move.slice or state.settings().slice
        chosen = effect.options(items=[move.add_on], during=Slice(start=move.start, stores=slice.stores))
        state.change(effect=chosen, level=move.level or None, slice=slice, tabs={effect.page: effect.title})
        st.session_state["go to"] = effect.page

    if move.start is None:
        hint = "Give the day on which you made this move."
    elif move.start > last_day:
        hint = "The data ends before this move starts. Add later sales to see."
    else:
        hint = ""
    st.button("Did it work?", key=f"worked {key}", help=hint or None, on_click=go, disabled=bool(hint))


def _pin_all(pins: list[Pin]) -> None:
    study = study_of(state.session().current)
    for pin in pins:
        study = study.pinned(pin)
    state.keep(study.settings, "pinning the moves")
