"""Headline numbers, the commonest items, their scorecard, demand over time, and what goes with one item."""

import streamlit as st

from components.session.studies import current
from components.text import plain
from components.widgets import charges, forms, show, views
from mining.analysis.findings.analyses import best_seller
from mining.analysis.overview.analyses import BARS
from mining.analysis.overview.totals import basket_sizes, headlines
from mining.charts.items import size_plot
from mining.study import Study
from mining.text.words import top_of

_PLOTTED = (
    "The commonest items, less those that rest on too little. An item need not be the cause of its baskets."
)


def overview(study: Study) -> None:
    left, right = st.columns([3, 2])
    with left.card("Most often bought", caption=top_of(BARS, len(study.frequencies), "item").capitalize()):
        show.chart(study.chart("items"))
    if study.has_receipts:
        with right.card("Basket sizes", caption="Different items in a basket"):
            show.chart(size_plot(study.of_baskets(basket_sizes), height=480))


def over_time(study: Study) -> None:
    for per in ("day", "hour") if study.baskets.has("hour") else ("day",):
        shown = study.changed(demand={"per": per})
        views.card(shown, "demand", shown.result("demand"), download="demand" if per == "day" else "hours")


def one_item(study: Study) -> None:
    item = study.settings.companions.of or best_seller(study)
    study = study.changed(companions={"of": item}, demand={"of": item})
    forms.control(study, "companions", "of", index=0, width=480)
    charges.notice(study)
    found = study.result("companions")
    views.card(study, "companions", found, top_of(BARS, len(found), "item").capitalize(), "companions")
    if not len(found):
        st.info("It is never bought with another product.", icon=":material/info:")
    if study.baskets.has("time"):
        over_time(study)


def all_baskets(study: Study) -> None:
    over_time(study.changed(demand={"of": None}))


def scorecard(study: Study) -> None:
    if study.baskets.has("levels"):
        forms.control(study, "scorecard", "category", placeholder="All categories", help=None, width=480)
    found = study.result("scorecard")
    views.card(study, "scorecard", found, _PLOTTED)
    (analysis, _), column = study.scope_of("scorecard"), st.column_config
    looks = {name: column.DateColumn(analysis.heading(name)) for name in ("first_sold", "last_sold")}
    looks["alone_rate"] = column.NumberColumn(analysis.heading("alone_rate"), format="%.1f%%")
    looks["item"] = column.TextColumn("Item", width=230, pinned=True)
    show.table(analysis.for_people(found, found.head(show.TABLE_ROWS)), analysis, looks)
    show.footer(analysis.noun, found, "scorecard")


def table(study: Study) -> None:
    views.table(study, "items", study.result("items"), height=520)


study = current()
if study.has_receipts:
    with st.container(horizontal=True):
        for headline in study.of_baskets(headlines):
            st.metric(headline.label, plain(headline.value), border=True)

tabs = {"Overview": overview, "Scorecard": scorecard, "One item": one_item, "Over time": all_baskets}
views.tabs(study, "items", tabs | {"All items": table})
