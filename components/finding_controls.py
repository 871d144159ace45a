"""The row of controls above the findings. They edit `Settings.findings`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from components.session import state
from components.view import View
from components.widgets.bound import bound
from components.widgets.text import plain

_ORDERS = {
    "interest": "Interest",
    "extra_baskets": "Extra baskets",
    "extra_sales": "Extra sales",
    "strength": "Strength",
}
_ORDER_HELP = """
- **Interest:** both common and strong.
- **Extra baskets:** the most baskets above what chance would give.
- **Extra sales:** those baskets at the attached item's price.
- **Strength:** the most times chance, judged by the low end of the interval.
"""
_SETS = {"all": "All", "pairs": "Pairs", "triples": "Triples"}


def toolbar(view: View) -> None:
    orders = [order for order in _ORDERS if order != "extra_sales" or view.baskets.has("amount")]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _choice("Order by", "order", {order: _ORDERS[order] for order in orders}, _ORDER_HELP)
        _choice("Show", "sets", _SETS, "A triple is listed only if it says more than its pairs do.")
        if view.baskets.has("amount"):
            _control(
                st.number_input,
                "What if: + points",
                "what_if",
                min_value=0.0,
                max_value=100.0,
                step=1.0,
                format="%g",
                width=136,
                help="Suppose that this many more in 100 baskets with the first item took the second.",
            )
        # Widgets drawn while it is closed would open with their defaults, and not with the settings.
        menu = st.popover("Filter", key="findings filter", on_change="rerun")
        if menu.open:
            with menu:
                _filters(view.baskets.levels)


def _filters(levels: list[str]) -> None:
    if levels:
        _control(st.toggle, f"Hide items of the same {plain(levels[0])}", "hide_same_category")
    _control(
        st.toggle,
        "Hide variants of one product",
        "hide_variants",
        help="Sizes, colours and designs, recognised by their names and codes.",
    )
    _control(st.number_input, "Findings to show", "top", min_value=1, step=10)
    _control(st.number_input, "Most findings for one item", "per_item", min_value=1)


def _choice(label: str, name: str, choices: dict[str, str], help: str) -> None:
    _control(
        st.segmented_control,
        label,
        name,
        options=list(choices),
        format_func=choices.get,
        required=True,
        help=help,
    )


def _control(widget: Callable[..., Any], label: str, name: str, **options: Any) -> None:
    value = getattr(state.session().current.settings.findings, name)
    bound(widget, label, value, lambda value: _change(name, value), key=f"findings {name}", **options)


def _change(name: str, value: Any) -> None:
    state.update(findings=replace(state.session().current.settings.findings, **{name: value}))
