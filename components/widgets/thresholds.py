"""The sliders: support, confidence, lift and length, and the algorithm."""

import math
from typing import Any

import streamlit as st

from components.session import state
from components.text import plain
from components.widgets.bound import bound
from mining.algorithms import ALGORITHMS, usual_kind
from mining.analysis.exploration.advice import Offer
from mining.errors import InputError
from mining.proposals import share_for
from mining.study import Study
from mining.text.rules import bound_words
from mining.text.words import number, share_of
from mining.thresholds import Thresholds

_DECADE = ("1", "1.2", "1.5", "2", "2.5", "3", "4", "5", "6", "7", "8", "9")
_LIFTS = (0.0, 0.5, 1.0, 1.1, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 7.5, 10.0, 15.0, 20.0, 50.0, 100.0)
_LENGTHS = (*range(1, 11), math.inf)


def sidebar(study: Study, finds_support: bool = False) -> None:
    """All the sliders, once in a run however many of its views use them."""
    if not st.session_state.sliders_drawn:
        st.session_state.sliders_drawn = True
        with st.sidebar:
            if finds_support:
                st.caption("The best rules find their own support.")
            else:
                support(study)
            strength(study)
            length(study)
            right_side(study)
            if study.has_receipts:
                algorithm(study)


def support(study: Study) -> None:
    n, count = study.n, study.thresholds.least_count(study.n)
    shares = [float(f"{step}e{power}") for power in range(-10, 0) for step in _DECADE] + [1.0]
    # Each stop is a different count, and stands for the roundest share that gives it, or the one set.
    stops = {Thresholds(min_support=share).least_count(n): share for share in shares}
    if not study.has_receipts:
        least = study.opened.thresholds.least_count(n)
        stops = {least: share_for(least, n)} | {stop: share for stop, share in stops.items() if stop >= least}
    visited = st.session_state.setdefault(f"visited counts of {n}", {})
    visited[count] = share = study.thresholds.min_support or stops.get(count) or share_for(count, n)
    stops |= visited
    bound(
        st.select_slider,
        "Minimum support",
        count,
        lambda stop: change(study, **{"min_support": stops[stop]} if stop <= n else {"min_count": stop}),
        options=sorted(stops),
        format_func=lambda stop: bound_words("support", stops[stop]),
        help="How many baskets must hold all the items of a rule. Lower finds rarer rules, and many more.",
    )
    left, right = st.columns(2)
    bound(
        left.number_input,
        "Percent",
        _percentage(share),
        lambda typed: change(study, min_support=share_of(_within(typed, 0, 100, "Support", "%"))),
        step=0.01,
        format="%g",
    )
    bound(
        right.number_input,
        "Baskets",
        count,
        lambda typed: change(study, min_count=_within(typed, 1, n, "Support", " baskets")),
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
    left, right = st.columns(2)
    bound(
        left.number_input,
        "Confidence %",
        _percentage(confidence),
        lambda typed: change(study, min_confidence=share_of(_within(typed, 0, 100, "Confidence", "%"))),
        step=1.0,
        format="%g",
    )
    bound(
        right.number_input,
        "Lift",
        float(lift),
        lambda typed: change(study, min_lift=_within(typed, 0, study.n, "Lift", " in this data")),
        step=0.1,
        format="%g",
    )


def right_side(study: Study) -> None:
    most = study.thresholds.max_consequent or math.inf
    bound(
        st.segmented_control,
        "Most items on the right",
        most,
        lambda stop: change(study, max_consequent=_finite(stop)),
        options=sorted({1, 2, 3, most, math.inf}),
        format_func=lambda stop: str(_finite(stop) or "any"),
        required=True,
        width="stretch",
        help="With 1, “pasta → sauce + basil” is left out. With any, every split of an itemset is a rule.",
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
    def choose(name: str) -> None:
        now, kinds = state.settings(), ALGORITHMS[name].kinds
        unfit = [part for part in ("rules", "itemsets") if getattr(now, part).kind not in kinds]
        state.change(algorithm=name, **{part: {"kind": None} for part in unfit})

    bound(
        st.selectbox,
        "Algorithm",
        study.settings.algorithm,
        choose,
        options=list(ALGORITHMS),
        help="They differ in speed, which the Algorithms page measures, and not in what they count.",
    )
    if (kind := usual_kind(study.settings.algorithm)) != "frequent":
        st.caption(
            f"This one finds {kind} itemsets. A rule is left out if all its baskets share a further item."
        )


def offer(study: Study, way_out: Offer) -> None:
    """Stand in for an empty result: say why, and offer thresholds that would give some rules."""
    st.info(plain(way_out.words), icon=":material/info:")
    if way_out.changes:
        st.button(
            "Use these thresholds", type="primary", on_click=change, args=[study], kwargs=way_out.changes
        )


def change(study: Study, **changes: Any) -> None:
    """Change thresholds, from a widget's callback."""
    state.change(thresholds=(state.settings().thresholds or study.thresholds).changed(**changes))


def _visited(slider: str, stop: Any) -> set[Any]:
    """A typed value stays among the stops. If it went, the slider would be a new one and lose the focus."""
    stops = st.session_state.setdefault(f"visited {slider}", set())
    stops.add(stop)
    return stops


def _within(typed: Any, least: int, most: int, what: str, unit: str) -> Any:
    if not least <= typed <= most:
        raise InputError(f"{what} goes from {least:,} to {most:,}{unit}, so it stays as it was.")
    return typed


def _percentage(share: float) -> float:
    return float(f"{share * 100:.10g}")


def _finite(stop: float) -> int | None:
    return None if stop == math.inf else int(stop)
