"""The algorithms timed against each other, on this data or on generated baskets."""

import time

import streamlit as st

from components.session.studies import current
from components.text import bold, plain
from components.widgets import forms, show
from mining.algorithms import ALGORITHMS
from mining.analysis.runtime.analyses import Runtime
from mining.analysis.runtime.charts import itemsets_plot, runtime_plot
from mining.analysis.runtime.curves import Curves
from mining.errors import InputError

REDRAW_SECONDS = 0.7  # Drawing takes processor time from the runs.

study = current()
chosen = study.settings.runtime
axis, kind, algorithms, limit = chosen.against, chosen.kind, chosen.timed, chosen.seconds
measuring = Runtime().starts_unasked(study) if chosen.measure is None else chosen.measure

with st.container(horizontal=True, vertical_alignment="bottom"):
    forms.control(study, "runtime", "against")
    forms.control(study, "runtime", "seconds", width=140)
    with forms.menu("More") as is_open:
        generating = ("generated", "support") if axis != "support" else ()
        for name in ("kind", "min_length", "max_length", *generating) if is_open else ():
            forms.control(study, "runtime", name)
    start_over = st.button("Start over", icon=":material/refresh:")
    forms.control(study.changed(runtime={"measure": measuring}), "runtime", "measure")
timed = study.changed(runtime={"algorithms": algorithms})
forms.control(
    timed, "runtime", "algorithms", st.pills, options=chosen.offered, selection_mode="multi", help=None
)

# Each person has curves of their own, even on a sample, because they add to them and start them over.
experiment = study.key(axis, kind, chosen.limits, chosen.generated)
curves = st.session_state.setdefault("curves", {}).setdefault(experiment, Curves(kind))
if start_over:
    curves.runs.clear()
if not (measuring or curves.runs):
    raise InputError("Switch on Measure to time the algorithms. Large data can take a few minutes.")
series = Runtime().series(study)
mark = study.thresholds.least_count(study.n) / study.n if axis == "support" else None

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
    for arrived, _ in enumerate(curves.measure(series, algorithms, limit, study.job)):
        if time.monotonic() - drawn > REDRAW_SECONDS:
            draw(arrived)
            drawn = time.monotonic()
draw("all")

with verdict.container():
    if agreement := curves.agreement(algorithms):
        say, icon = (st.success, "check_circle") if agreement.holds else (st.error, "error")
        say(plain(f"{agreement.sentence} {curves.spread(series, algorithms)}"), icon=f":material/{icon}:")
    for note in curves.shortfalls(series, algorithms):
        st.caption(plain(note))
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.caption("The best of up to five runs on this server, without compiling. Other work slows them.")
        show.downloads("runtime", curves.table(series, algorithms))
