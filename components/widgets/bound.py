"""Widgets that have no state of their own: each shows a value from the settings, and edits it there."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from components.text import plain
from mining.errors import InputError


def bound(
    widget: Callable[..., Any], label: str, value: Any, apply: Callable[[Any], None], /, **kwargs: Any
) -> Any:
    """Draw `widget` showing `value`, and call `apply` with the user's new value before the page reruns.

    The key starts with the label, unless one is given. A value that `apply` refuses is explained and set
    back. In a popover or expander, draw it only while that is open, or the browser shows its default.
    """
    # The browser sends a choice back by its label, so under other labels this must be another widget.
    labels = tuple(map(kwargs.get("format_func", str), kwargs.get("options", ())))
    key = f"{kwargs.pop('key', label)}|{hash(labels)}"

    def changed() -> None:
        try:
            apply(st.session_state[key])
        except InputError as error:
            st.toast(plain(error), icon=":material/error:")

    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return widget(label, key=key, on_change=changed, **kwargs)
