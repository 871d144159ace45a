"""The rule network, with its communities and hub items."""

import streamlit as st

from components.rules import filters
from components.session import state
from components.session.studies import current
from components.text import plain
from components.widgets import forms, show, thresholds, views


def clicked() -> None:
    for point in st.session_state["network"].selection.points:
        if "customdata" in point:
            state.change(network={"focus": point["customdata"][0]})


study = current()
thresholds.sidebar(study)
search, rank, size, colour, menu = st.columns([3, 2, 1.5, 2, 1.5], vertical_alignment="bottom")
with search:
    forms.control(study, "network", "focus", placeholder="Search, or click a dot")
with rank:
    forms.control(study, "rules", "sort")
with size:
    forms.control(study, "network", "top", step=25)
with colour:
    forms.control(study, "network", "colour", placeholder="Community", disabled=not study.assortment.levels)
with menu:
    filters.menu(study, "left", "right")

filters.stop_if_empty(study, study.result("rules"))
drawn, (analysis, scope) = study.result("network"), study.scope_of("network")
graph = drawn.graph
if not graph.total:
    st.info(
        f"No rule holds {plain(graph.focus)} at these settings. Lower the sliders, or see it under Items."
    )
    st.stop()

show.chart(analysis.chart(scope, drawn), key="network", on_select=clicked, selection_mode="points")
st.caption(plain(*analysis.remarks(scope, drawn)))
with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="right"):
    forms.control(study, "network", "untangle")
    views.pin(study.pin("network"), "network")
    show.downloads("network", drawn)
    st.download_button(
        "GraphML", graph.to_graphml, "rules.graphml", icon=":material/download:", on_click="ignore"
    )

communities, hubs = st.columns(2)
with communities.card("Communities", caption="Items that the drawn rules tie together"):
    show.table(graph.communities.select("hub", "size", "items"), height=250)
with hubs.card("Hub items", caption="Items that the drawn rules link to the most others"):
    show.table(graph.items.select("item", "partners", "rules", "count", "support"), height=250)
