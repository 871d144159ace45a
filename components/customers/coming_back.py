"""What is bought again, and which first purchase brings a second order."""

import streamlit as st

from components.widgets import charges, forms, views
from mining.study import Study

_LIKE_FOR_LIKE = (
    "Big first orders hold more items, and their customers come back more often. So an item is called better "
    "or worse only against first orders of the same size and time."
)
_PLAIN_COUNTS = "The commonest starts, in plain counts. Small differences between them may be chance."


def repeats(study: Study) -> None:
    found = study.result("repeats")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if study.baskets.has("levels"):
            forms.control(study, "repeats", "category", placeholder="All categories", help=None, width=480)
        _within(study, "repeats", found.within)
    views.card(study, "repeats", found, "The most widely bought items, with 95% intervals.")
    views.table(study, "repeats", found)


def second_order(study: Study) -> None:
    items, flow = (study.changed(first_orders={"flow": shown}) for shown in (False, True))
    found = items.result("first_orders")
    _within(study, "first_orders", found.within)
    charges.notice(study)
    views.card(items, "first_orders", found, _LIKE_FOR_LIKE)
    if len(found):
        views.table(items, "first_orders", found, height=min(300, 38 + 35 * len(found)))
    views.card(flow, "first_orders", flow.result("first_orders"), _PLAIN_COUNTS, "order_flow")


def _within(study: Study, part: str, days: int) -> None:
    forms.control(study, part, "within", placeholder=str(days), width=200)
