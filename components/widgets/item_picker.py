"""Choosing items by name, from a range of any size."""

from typing import Any

import streamlit as st

from components.view import View
from components.widgets.bound import kept
from mining.analysis.overview.totals import search_items

# A browser searches this many options at once with no delay. Past it, the server searches first.
_LISTED = 5000


def one(view: View, label: str, key: str, **options: Any) -> str | None:
    """A select box of item names, whose choice is `st.session_state[key]`."""
    chosen = st.session_state.get(key)
    names = _names(view, label, key, [chosen] if chosen else [])
    return st.selectbox(label, names, options.pop("index", None), **kept(key), **options)


def several(view: View, label: str, key: str, **options: Any) -> list[str]:
    """The same for any number of items."""
    names = _names(view, label, key, st.session_state.get(key, []))
    return st.multiselect(label, names, **kept(key), select_all=False, **options)


def _names(view: View, label: str, key: str, chosen: list[str]) -> list[str]:
    """The commonest items that match the search, and those already chosen if the data has them."""
    frequencies, words = view.frequencies, ""
    if frequencies.height > _LISTED:
        words = st.text_input(
            f"{label}: search all {frequencies.height:,} items", key=f"{key} search", icon=":material/search:"
        )
    names = view.cached("item search", words, compute=lambda _: search_items(frequencies, words, _LISTED))
    return [*names, *(name for name in chosen if name not in names and name in frequencies["item"])]
