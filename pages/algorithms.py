"""The algorithms timed against each other, on this data or on generated baskets."""

import time
from functools import partial

import streamlit as st

from components import runtime_controls
from components.session import state
from components.view import current
from components.widgets import show
from components.widgets.text import bold, plain
from mining.algorithms import ALGORITHMS
from mining.analysis.runtime import cases
from mining.analysis.runtime.charts import itemsets_plot, runtime_plot
from mining.analysis.runtime.curves import Curves
from mining.errors import InputError

REDRAW_SECONDS = 0.7  # Drawing takes processor time from the runs.

view = current()
experiment, algorithms, limit, measuring, start_over = runtime_controls.choose(len(view.baskets.rows.ids))
axis, kind, limits, generated = experiment
# Each person has curves of their own, even on a sample, because they add to them and start them over.
curves = view.cached("curves", state.session().id, experiment, compute=lambda _: Curves(kind))
if start_over:
    curves.runs.clear()
if not algorithms:
    raise InputError("Choose one algorithm or more to time.")
if not (measuring or curves.runs):
    raise InputError("Switch on Measure to time the algorithms. Large data can take a few minutes.")

if generated:
    make = cases.by_density if axis == "density" else cases.by_length
    series, mark = make(generated, limits), None
else:
    steps = view.cached("steps", limits, compute=partial(cases.support_steps, view.baskets, limits))
    series = cases.by_support(view.baskets, steps, limits)
    mark = view.thresholds.least_count(view.n) / view.n

with st.card(f"Runtime against {axis}", caption=plain(series.description)):
    times, verdict = st.empty(), st.empty()
with st.card(f"Itemsets against {axis}", caption=f"How many {kind} itemsets there are at each point."):
    sizes = st.empty()
with st.card("How they work"):
    for place, name in enumerate(ALGORITHMS):
        if place % 3 == 0:
            columns = st.columns(3, gap="medium")
        columns[place % 3].markdown(f"{bold(name)}  \n:small[{plain(ALGORITHMS[name].explanation)}]")


def draw(key: object) -> None:
    runs = curves.table(series, algorithms)
    with times:
        show.chart(runtime_plot(runs, series), key=f"times {key}")
    with sizes:
        show.chart(itemsets_plot(runs, series, mark), key=f"sizes {key}")


if measuring and curves.missing(series, algorithms, limit):
    draw("first")
    drawn = time.monotonic()
    for arrived, _ in enumerate(curves.measure(series, algorithms, limit, view.job())):
        if time.monotonic() - drawn > REDRAW_SECONDS:
            draw(arrived)
            drawn = time.monotonic()
    view.status.empty()
draw("all")

with verdict.container():
    if agreement := curves.agreement(algorithms):
        say, icon = (st.success, "check_circle") if agreement.holds else (st.error, "error")
        say(plain(f"{agreement.sentence} {curves.spread(series, algorithms)}"), icon=f":material/{icon}:")
    for note in curves.shortfalls(series, algorithms):
        st.caption(plain(note))
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.caption("The best of up to five runs on this server, without compiling. Other work slows them.")
        show.downloads("runtimes", len(table := curves.table(series, algorithms)), table)
