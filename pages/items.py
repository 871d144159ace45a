"""Headline numbers, the commonest items, basket sizes, demand over time, and what goes with one item."""

import streamlit as st

import mining
from components.view import current
from components.widgets import item_picker, show
from components.widgets.text import plain
from mining.analysis.overview import demand
from mining.analysis.overview import totals as overview
from mining.charts.findings import companions_chart
from mining.charts.items import frequency_plot, size_plot
from mining.charts.time import day_plot, week_plot
from mining.text.words import top_of

BARS = 15
view = current()


def frequencies() -> None:
    left, right = st.columns([3, 2])
    with left.card("Most often bought", caption=top_of(BARS, view.frequencies.height, "item").capitalize()):
        show.chart(frequency_plot(view.frequencies, BARS))
    if view.has_receipts:
        with right.card("Basket sizes", caption="Different items in a basket"):
            sizes = view.cached("sizes", compute=lambda _: overview.basket_sizes(view.baskets))
            show.chart(size_plot(sizes, height=480))


def over_time(item: str | None = None) -> None:
    view.baskets.require("time")
    subject = f"Baskets with {plain(item)}" if item else "Baskets"
    with st.card(f"{subject} by day"):
        show.chart(
            day_plot(view.cached("days", item, compute=lambda _: demand.demand_by_day(view.baskets, item)))
        )
    if view.baskets.has("hour"):
        with st.card(f"{subject} by hour and weekday"):
            hours = view.cached("hours", item, compute=lambda _: demand.demand_by_hour(view.baskets, item))
            show.chart(week_plot(hours))


def one_item() -> None:
    item = item_picker.one(view, "Item", "focus item", index=0, width=480)
    if item is None:
        return
    found = view.cached("companions", item, compute=lambda job: mining.companions(view.baskets, item, job))
    st.markdown(plain(overview.item_sentence(view.frequencies, item)))
    if len(found):
        with st.card(f"What goes with {plain(item)}", caption=top_of(BARS, len(found), "item").capitalize()):
            show.chart(companions_chart(found, BARS))
            show.downloads("companions", len(found), found)
    else:
        st.info("It is always bought alone.", icon=":material/info:")
    if view.baskets.has("time"):
        over_time(item)


def table() -> None:
    show.table(view.frequencies, height=520)
    show.footer("item", show.TABLE_ROWS, view.frequencies.height, view.frequencies)


if view.has_receipts:
    with st.container(horizontal=True):
        for headline in view.cached("headlines", compute=lambda _: overview.headlines(view.baskets)):
            st.metric(headline.label, plain(headline.value), border=True)

show.tabs(
    {"Overview": frequencies, "One item": one_item, "Over time": over_time, "All items": table}, "items"
)
