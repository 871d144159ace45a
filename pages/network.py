"""The rule network, with its communities and hub items."""

import streamlit as st

from components.rules import filters
from components.session import state
from components.session.studies import current
from components.text import plain
from components.widgets import charges, forms, show, thresholds, views
from mining.analysis.charges import left_out
from mining.analysis.exploration import advice


def clicked() -> None:
    """A dot takes the focus, or gives it up. The chart is then a new one, with nothing selected."""
    for point in st.session_state[key].selection.points:
        if "customdata" in point:
            (item,) = point["customdata"]
            state.change(network={"focus": None if item == state.settings().network.focus else item})


study = current()
focus = study.settings.network.focus
key = f"network of {focus}"
thresholds.sidebar(study, bool(study.settings.rules.best))
search, rank, size, colour, menu = st.columns([3, 2, 1.5, 2, 1.5], vertical_alignment="bottom")
with search:
    forms.control(study, "network", "focus", placeholder="Search, or click a dot")
with rank:
    forms.control(study, "rules", "sort")
with size:
    forms.control(study, "network", "top", step=25, placeholder="as fit")
with colour:
    forms.control(study, "network", "colour", placeholder="Community", disabled=not study.assortment.levels)
with menu:
    filters.menu(study, "left", "right", "best")

drawn, (analysis, scope) = study.result("network"), study.scope_of("network")
graph = drawn.graph
if not graph.total:
    if focus in left_out(study).names:
        st.info(f"{plain(focus)} is a charge or placeholder, and so is left out of the network.")
    else:
        filters.stop_if_empty(study, study.result("rules"))
        none = f"No rule with {plain(focus)} was found at any support."
        st.info(none if focus else "All these rules hold a charge or placeholder.")
    charges.notice(study)
    st.stop()

show.chart(analysis.chart(scope, drawn), key=key, on_select=clicked, selection_mode="points")
st.caption(plain(" ".join([*analysis.remarks(scope, drawn), *advice.left_out(study, drawn.ranked)])))
charges.notice(study)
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
