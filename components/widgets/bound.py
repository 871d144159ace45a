"""Widgets whose values outlast the page."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from components.session import state
from components.widgets.text import plain
from mining.errors import InputError


def kept(key: str) -> dict[str, Any]:
    """The arguments that make a page's own widget survive page changes, and show in the URL once touched."""
    return {"key": key, "persist_state": "session", "on_change": lambda: state.session().touched.add(key)}


def choose(key: str, value: Any) -> None:
    """Set a `kept` widget from a callback."""
    st.session_state[key] = value
    state.session().touched.add(key)


def bound(
    widget: Callable[..., Any], label: str, value: Any, apply: Callable[[Any], None], /, **kwargs: Any
) -> None:
    """Draw `widget` showing `value`, and call `apply` with the user's new value before the page reruns.

    The value has one home, so a saved file, the URL or another widget may change it too. The key is the
    label, unless one is given. A value that `apply` refuses is explained and set back.

    In a popover or expander, draw it only while that is open, or the browser starts it from its default.
    """
    key = kwargs.setdefault("key", label)

    def changed() -> None:
        try:
            apply(st.session_state[key])
        except InputError as error:
            st.toast(plain(error), icon=":material/error:")

    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    widget(label, on_change=changed, **kwargs)
