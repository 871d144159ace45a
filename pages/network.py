"""The rule network, with its communities and hub items."""

import streamlit as st

from components.rules import filters as rule_filters
from components.view import current
from components.widgets import item_picker, show
from components.widgets.bound import choose, kept
from components.widgets.text import plain
from mining.analysis.exploration.graph import TOP, rule_graph
from mining.analysis.exploration.network_chart import network

FOCUS = "network focus"

view = current()
levels = view.baskets.levels if view.has_receipts else []


def clicked() -> None:
    for point in st.session_state["network"].selection.points:
        if "customdata" in point:
            choose(FOCUS, point["customdata"][0])


search, rank, size, color, menu = st.columns([3, 2, 1.3, 2, 1.5], vertical_alignment="bottom")
with search:
    focus = item_picker.one(view, "Focus on", FOCUS, placeholder="Search, or click a dot")
with rank:
    by = rule_filters.measure_picker(view, "Rank by", rule_filters.RANK_KEY)
sizes = [25, TOP, 100, 200]
top = size.selectbox("Rules", sizes, sizes.index(TOP), **kept("network rules"))
level = color.selectbox(
    "Colour by",
    ["", *levels],
    format_func=lambda level: level or "Community",
    **kept("network colour"),
    disabled=not levels,
    help="A community is a group of items that the drawn rules tie together. Categories need a catalog.",
)
with menu:
    query = rule_filters.more(view, by)
rule_filters.stop_if_empty(query)

categories = view.baskets.catalog[level] if level else None
graph = rule_graph(query.listing, top, by, focus, categories, st.session_state.get("untangle", True))
if not graph.total:
    st.info(f"No rule holds {plain(focus)} at these settings. Lower the sliders, or see it under Items.")
    st.stop()

figure = network(graph, "category" if level else "community")
show.chart(figure, key="network", on_select=clicked, selection_mode="points")
with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
    st.caption(f"{plain(graph.caption)}{query.hidden}")
    st.toggle(
        "Untangle",
        True,
        **kept("untangle"),
        help="Where the top rules are long variations on a few items, draw the top of the shorter rules.",
    )
    st.download_button(
        "GraphML", graph.to_graphml, "rules.graphml", icon=":material/download:", on_click="ignore"
    )

communities, hubs = st.columns(2)
with communities.card("Communities", caption="Items that the drawn rules tie together"):
    show.table(graph.communities.select("hub", "size", "items"), height=250)
with hubs.card("Hub items", caption="Items that the drawn rules link to the most others"):
    show.table(graph.items.select("item", "partners", "rules", "count", "support"), height=250)
