"""Headline numbers, the commonest items, basket sizes, demand over time, and what goes with one item."""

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


def table(study: Study) -> None:
    views.table(study, "items", study.result("items"), height=520)


study = current()
if study.has_receipts:
    with st.container(horizontal=True):
        for headline in study.of_baskets(headlines):
            st.metric(headline.label, plain(headline.value), border=True)

views.tabs(
    study, "items", {"Overview": overview, "One item": one_item, "Over time": all_baskets, "All items": table}
)
