"""What to say when data cannot be read as it is, and the question that would settle it."""

from functools import partial
from typing import Any

import streamlit as st

from components.session import state
from components.text import bold, plain
from mining.reading.reading import LAYOUT_WORDS

_MARKS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space", ".": "point", "\x1e": "none"}


def problem() -> None:
    """Say why the pending dataset was not read, and ask the question that would settle it."""
    session = state.session()
    if not (error := session.problem):
        return
    asks = error.option is not None and error.choices
    name = bold(session.pending.dataset.name) if session.pending else "The upload"
    if session.pending and session.pending.dataset.catalog and str(error.option).startswith("catalog"):
        name = f"The catalog {bold(session.pending.dataset.catalog.name)}"
    message = f"{name} is not loaded{' yet' if asks else ''}. {plain(error)}"
    with st.container(border=True):
        (st.warning if asks else st.error)(message, icon=":material/help:" if asks else ":material/error:")
        with st.container(horizontal=True):
            for choice in error.choices if error.option else ():
                answer = partial(state.reread, **{str(error.option): choice})
                st.button(plain(value_words(choice)), on_click=answer)
            keep = f"Keep {plain(session.current.dataset.name)}"
            st.button(keep, on_click=session.request, args=[None], type="tertiary")


def value_words(value: object) -> str:
    """An option's value as a button or a menu shows it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | list):
        return " + ".join(value)
    words: dict[Any, str] = {**_MARKS, **LAYOUT_WORDS, "\n": "line break", "": "none"}
    return words.get(value, str(value))
