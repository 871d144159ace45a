"""The one sidebar. It shows only the controls that act on the open page."""

from collections.abc import Collection

import streamlit as st

from components.session import state
from components.shell import sources as source_controls
from components.shell import thresholds as threshold_controls
from components.view import View
from components.widgets import slices as slice_controls
from components.widgets.bound import bound


def data() -> None:
    source_controls.picker()
    source_controls.uploader("Or drop in your own file")


def scope(view: View, controls: Collection[str]) -> None:
    """Which baskets, and which items: the slice and the category level."""
    if not view.has_receipts:
        return
    if "level" in controls and (levels := view.reading.baskets.levels):
        bound(
            st.selectbox,
            "Level",
            view.settings.level or "",
            lambda level: state.update(level=level or None, thresholds=None),
            options=["", *levels],
            format_func=lambda level: level or "Products",
            help="Count products, or the categories that they belong to.",
        )
    if "slice" in controls:
        slice_controls.sidebar(view)


def thresholds(view: View) -> None:
    with st.sidebar:
        threshold_controls.support(view)
        threshold_controls.strength(view)
        threshold_controls.length(view)
        if view.has_receipts:
            threshold_controls.algorithm(view)
