"""The sliders: support, confidence, lift and length, and the algorithm."""

import math
from typing import Any

import streamlit as st

from components.session import state
from components.widgets.bound import bound
from mining.algorithms import ALGORITHMS
from mining.proposals import loosened
from mining.study import Study
from mining.text.words import counted, number, percent, share_of
from mining.thresholds import Thresholds

_DECADE = ("1", "1.2", "1.5", "2", "2.5", "3", "4", "5", "6", "7", "8", "9")
_LIFTS = (0.0, 0.5, 1.0, 1.1, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 7.5, 10.0, 15.0, 20.0, 50.0, 100.0)
_LENGTHS = (*range(1, 11), math.inf)


def sidebar(study: Study) -> None:
    """All the sliders, once in a run however many of its views use them."""
    if not st.session_state.sliders_drawn:
        st.session_state.sliders_drawn = True
        with st.sidebar:
            support(study)
            strength(study)
            length(study)
            if study.has_receipts:
                algorithm(study)


def support(study: Study) -> None:
    n, count = study.n, study.thresholds.least_count(study.n)
    shares = [float(f"{step}e{power}") for power in range(-10, 0) for step in _DECADE] + [1.0]
    # Each stop is a different count, and stands for the roundest share that gives it.
    stops = {Thresholds(min_support=share).least_count(n): share for share in shares}
    if not study.has_receipts:
        least = study.opened.thresholds.least_count(n)
        stops = {least: least / n} | {stop: share for stop, share in stops.items() if stop >= least}
    share = study.thresholds.min_support or count / n
    stops = {stop: stop / max(n, 1) for stop in _visited(f"counts of {n}", count)} | stops
    bound(
        st.select_slider,
        "Minimum support",
        count,
        lambda stop: change(study, min_support=stops[stop]),
        options=sorted(stops),
        format_func=lambda stop: f"{percent(stops[stop])} · {counted(stop, 'basket')}",
        help="How many baskets must hold all the items of a rule. Lower finds rarer rules, and many more.",
    )
    left, right = st.columns(2)
    bound(
        left.number_input,
        "Percent",
        float(f"{share * 100:.4g}"),
        lambda typed: change(study, min_support=share_of(typed)),
        step=0.01,
        format="%g",
    )
    bound(
        right.number_input,
        "Baskets",
        count,
        lambda typed: change(study, min_count=typed),
        step=1,
    )


def strength(study: Study) -> None:
    confidence, lift = study.thresholds.min_confidence, study.thresholds.min_lift
    bound(
        st.select_slider,
        "Minimum confidence",
        confidence,
        lambda stop: change(study, min_confidence=stop),
        options=sorted({step / 100 for step in range(101)} | _visited("confidences", confidence)),
        format_func=lambda stop: f"{stop * 100:.10g}%",
        help="Of the baskets with the left side of a rule, the share that must hold the right side too.",
    )
    bound(
        st.select_slider,
        "Minimum lift",
        lift,
        lambda stop: change(study, min_lift=stop),
        options=sorted({*_LIFTS, *_visited("lifts", lift)}),
        format_func=lambda stop: f"{number(stop, 10)}×" if stop else "any",
        help="How many times its usual rate the right side must reach. 1× is no more than usual.",
    )


def length(study: Study) -> None:
    span = (study.thresholds.min_length, study.thresholds.max_length or math.inf)
    bound(
        st.select_slider,
        "Length",
        span,
        lambda ends: change(study, min_length=_finite(ends[0]) or 10, max_length=_finite(ends[1])),
        value=(1, math.inf),  # Only this makes it a range.
        options=sorted({*_LENGTHS, *span}),
        format_func=lambda stop: str(_finite(stop) or "any"),
        help="How many items a rule or itemset may have, counting both sides.",
    )


def algorithm(study: Study) -> None:
    bound(
        st.selectbox,
        "Algorithm",
        study.settings.algorithm,
        lambda name: state.change(algorithm=name),
        options=list(ALGORITHMS),
        help="All give the same result. They differ in speed, which the Algorithms page measures.",
    )


def offer_looser(study: Study) -> None:
    """Stand in for an empty result: name thresholds that would give some rules, and offer to set them."""
    if not study.has_receipts:
        st.info("No saved rule reaches these thresholds. Lower confidence or lift.", icon=":material/info:")
        return
    wanted = study.thresholds
    if (looser := study.of_baskets(loosened, wanted)) is None:
        st.info("No threshold gives a rule here: the items that are allowed are never bought together.")
        return
    count = looser.least_count(study.n)
    st.info(
        f"No rule reaches these thresholds. Some do at a support of {percent(count / study.n)} "
        f"({counted(count, 'basket')}), a confidence of {percent(looser.min_confidence)} "
        f"and a lift of {number(looser.min_lift)}.",
        icon=":material/info:",
    )
    moved = {
        name: value for name, value in vars(looser).items() if value not in (None, getattr(wanted, name))
    }
    st.button("Use these thresholds", type="primary", on_click=change, args=[study], kwargs=moved)


def change(study: Study, **changes: Any) -> None:
    """Change thresholds, from a widget's callback."""
    state.change(thresholds=(state.settings().thresholds or study.thresholds).changed(**changes))


def _visited(slider: str, stop: Any) -> set[Any]:
    """A typed value stays among the stops. If it went, the slider would be a new one and lose the focus."""
    stops = st.session_state.setdefault(f"visited {slider}", set())
    stops.add(stop)
    return stops


def _finite(stop: float) -> int | None:
    return None if stop == math.inf else int(stop)
