"""The controls of the Algorithms page: what to time, on what, and for how long."""

from typing import NamedTuple

import streamlit as st

from components.widgets.bound import kept
from mining.algorithms import KINDS
from mining.analysis.runtime.curves import algorithms_for, duration
from mining.text.words import percent
from mining.thresholds import Thresholds

_AXES = ("support", "density", "basket length")
_FIRST_CHOICE = ("auto", "eclat", "fpgrowth", "apriori", "charm", "mlxtend-fpgrowth")
_ANY_LENGTH = 10
_UNASKED_LINES = 2_000_000  # Larger data is timed only on request.


class Experiment(NamedTuple):
    """All that a run's time depends on. `generated` is a number of baskets, or None for the person's data."""

    axis: str
    kind: str
    limits: Thresholds
    generated: int | None


class Choice(NamedTuple):
    experiment: Experiment
    algorithms: list[str]
    seconds: float
    measuring: bool
    start_over: bool


def choose(lines: int) -> Choice:
    """Draw the controls, for data that has so many lines."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        axis = st.segmented_control(
            "Time against",
            _AXES,
            default="support",
            required=True,
            format_func=str.capitalize,
            **kept("runtime axis"),
        )
        seconds = st.selectbox(
            "Stop a run after", [1, 2, 5, 15, 60], 1, duration, width=120, **kept("runtime limit")
        )
        with st.popover("More", icon=":material/tune:"):
            experiment = _experiment(axis)
        start_over = st.button("Start over", icon=":material/refresh:")
        cheap = axis != "support" or lines <= _UNASKED_LINES
        measuring = st.toggle("Measure", cheap, help="Switch off to pause.", **kept(f"runtime on {cheap}"))
    offered = algorithms_for(experiment.kind)
    first = [name for name in _FIRST_CHOICE if name in offered]
    picked = st.pills(
        "Algorithms", offered, selection_mode="multi", default=first, **kept(f"runtime {experiment.kind}")
    )
    return Choice(experiment, [name for name in offered if name in picked], seconds, measuring, start_over)


def _experiment(axis: str) -> Experiment:
    kind = st.radio("Itemsets", KINDS, format_func=str.capitalize, horizontal=True, **kept("runtime kind"))
    fewest, most = st.select_slider(
        "Items in an itemset",
        range(1, _ANY_LENGTH + 1),
        (1, _ANY_LENGTH),
        lambda length: f"{length}+" if length == _ANY_LENGTH else str(length),
        **kept("runtime length"),
    )
    generated = support = None
    if axis != "support":
        sizes, supports = [1000, 10_000, 100_000], [0.002, 0.005, 0.01, 0.02, 0.05]
        generated = st.select_slider(
            "Generated baskets", sizes, 10_000, "{:,}".format, **kept("runtime size")
        )
        support = st.select_slider("Minimum support", supports, 0.01, percent, **kept("runtime support"))
    limits = Thresholds(support, min_length=fewest, max_length=None if most == _ANY_LENGTH else most)
    return Experiment(axis, kind, limits, generated)
