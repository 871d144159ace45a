"""The rule explorer: filters, then a table, a scatter plot, two matrices or the itemsets."""

from collections.abc import Callable

import streamlit as st

from components.rules import filters as rule_filters
from components.rules import views as rule_views
from components.view import current
from components.widgets import item_picker, show

view = current()


def filtered(draw: Callable[[rule_filters.Query], None]) -> None:
    left, right, rank, menu = st.columns([3, 3, 2, 1.4], vertical_alignment="bottom")
    with left:
        lefts = item_picker.several(view, "Baskets with", "rules left", placeholder="any item")
    with right:
        rights = item_picker.several(view, "also hold", "rules right", placeholder="any item")
    with rank:
        by = rule_filters.measure_picker(view, "Rank by", rule_filters.RANK_KEY)
    with menu:
        query = rule_filters.more(view, by, left=lefts, right=rights)
    rule_filters.stop_if_empty(query)
    draw(query)


show.tabs(
    {
        "Table": lambda: filtered(rule_views.table),
        "Scatter": lambda: filtered(rule_views.scatter),
        "Matrix": lambda: filtered(rule_views.matrix),
        "Groups": lambda: filtered(rule_views.groups),
        "Itemsets": lambda: rule_views.itemsets(view),
    },
    "show",
)
