"""The sliders: support, confidence, lift and length, and the algorithm."""

import math
from typing import Any

import streamlit as st

import mining
from components.session import state
from components.view import View
from components.widgets.bound import bound
from mining.algorithms import ALGORITHMS
from mining.saved.opened import Saved
from mining.text.words import counted, number, percent, share_of
from mining.thresholds import Thresholds

_DECADE = ("1", "1.2", "1.5", "2", "2.5", "3", "4", "5", "6", "7", "8", "9")
_LIFTS = (0.0, 0.5, 1.0, 1.1, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 7.5, 10.0, 15.0, 20.0, 50.0, 100.0)
_LENGTHS = (*range(1, 11), math.inf)


def support(view: View) -> None:
    n, count = view.n, view.thresholds.least_count(view.n)
    shares = [float(f"{step}e{power}") for power in range(-10, 0) for step in _DECADE] + [1.0]
    # Each stop is a different count, and stands for the roundest share that gives it.
    stops = {Thresholds(min_support=share).least_count(n): share for share in shares}
    if isinstance(opened := view.opened, Saved):
        least = opened.thresholds.least_count(n)
        stops = {least: least / n} | {stop: share for stop, share in stops.items() if stop >= least}
    stops[count] = view.thresholds.min_support or count / n
    bound(
        st.select_slider,
        "Minimum support",
        count,
        lambda stop: change(view, min_support=stops[stop]),
        options=sorted(stops),
        format_func=lambda stop: f"{percent(stops[stop])} · {counted(stop, 'basket')}",
        help="How many baskets must hold all the items of a rule. Lower finds rarer rules, and many more.",
    )
    left, right = st.columns(2)
    bound(
        left.number_input,
        "Percent",
        float(f"{stops[count] * 100:.4g}"),
        lambda typed: change(view, min_support=share_of(typed)),
        step=0.01,
        format="%g",
    )
    bound(
        right.number_input,
        "Baskets",
        count,
        lambda typed: change(view, min_count=typed),
        step=1,
    )


def strength(view: View) -> None:
    confidence, lift = view.thresholds.min_confidence, view.thresholds.min_lift
    bound(
        st.select_slider,
        "Minimum confidence",
        confidence,
        lambda stop: change(view, min_confidence=stop),
        options=sorted({step / 100 for step in range(101)} | {confidence}),
        format_func=lambda stop: f"{stop * 100:.10g}%",
        help="Of the baskets with the left side of a rule, the share that must hold the right side too.",
    )
    bound(
        st.select_slider,
        "Minimum lift",
        lift,
        lambda stop: change(view, min_lift=stop),
        options=sorted({*_LIFTS, lift}),
        format_func=lambda stop: f"{number(stop, 10)}×" if stop else "any",
        help="How many times its usual rate the right side must reach. 1× is no more than usual.",
    )


def length(view: View) -> None:
    span = (view.thresholds.min_length, view.thresholds.max_length or math.inf)
    bound(
        st.select_slider,
        "Length",
        span,
        lambda ends: change(view, min_length=_finite(ends[0]) or 10, max_length=_finite(ends[1])),
        value=(1, math.inf),  # Only this makes it a range.
        options=sorted({*_LENGTHS, *span}),
        format_func=lambda stop: str(_finite(stop) or "any"),
        help="How many items a rule or itemset may have, counting both sides.",
    )


def algorithm(view: View) -> None:
    bound(
        st.selectbox,
        "Algorithm",
        view.settings.algorithm,
        lambda name: state.update(algorithm=name),
        options=list(ALGORITHMS),
        help="All give the same result. They differ in speed, which the Algorithms page measures.",
    )


def offer_looser(view: View, **changes: Any) -> None:
    """Stand in for an empty result: name thresholds that would give some rules, and offer to set them."""
    if not view.has_receipts:
        st.info("No saved rule reaches these thresholds. Lower confidence or lift.", icon=":material/info:")
        return
    wanted = view.thresholds.changed(**changes)
    (looser,) = view.cached(
        "looser", wanted, compute=lambda job: (mining.loosened(view.baskets, wanted, job),)
    )
    if looser is None:
        st.info("No threshold gives a rule here: the items that are allowed are never bought together.")
        return
    count = looser.least_count(view.n)
    st.info(
        f"No rule reaches these thresholds. Some do at a support of {percent(count / view.n)} "
        f"({counted(count, 'basket')}), a confidence of {percent(looser.min_confidence)} "
        f"and a lift of {number(looser.min_lift)}.",
        icon=":material/info:",
    )
    moved = {
        name: value for name, value in vars(looser).items() if value not in (None, getattr(wanted, name))
    }
    st.button("Use these thresholds", type="primary", on_click=change, args=[view], kwargs=moved)


def change(view: View, **changes: Any) -> None:
    """Change thresholds, from a widget's callback."""
    chosen = state.session().current.settings.thresholds or view.thresholds
    state.update(thresholds=chosen.changed(**changes))


def _finite(stop: float) -> int | None:
    return None if stop == math.inf else int(stop)
