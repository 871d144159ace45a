"""Choosing the data, and what to say when it cannot be read."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from components.session import datasets as sources
from components.session import state
from components.session.datasets import Source
from components.session.state import Choice
from components.widgets.bound import bound
from components.widgets.text import bold, plain
from mining.errors import InputError
from mining.reading.reading import LAYOUT_WORDS

_MARKS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space", ".": "point", "\x1e": "none"}


def picker() -> None:
    session = state.session()
    choices = {key: Choice.of(source) for key, source in sources.shared().items()}
    choices |= session.earlier | {session.current.source.key: session.current}
    bound(
        st.selectbox,
        "Data",
        session.current.source.key,
        lambda key: session.request(choices[key]),
        key=f"Data {session.current.source.name}",  # Every upload has the same option, under another name.
        options=choices,
        format_func=lambda key: choices[key].source.name,
    )


def uploader(
    label: str, take: Callable[[Source], None] | None = None, key: str = "upload", **options: Any
) -> None:
    """Hand uploaded files to `take`, by default as the new data. The widget then starts afresh."""
    turn = st.session_state.setdefault(f"{key} turn", 0)

    def arrived() -> None:
        if not (files := st.session_state[f"{key} {turn}"]):
            return
        st.session_state[f"{key} turn"] = turn + 1
        try:
            (take or _open)(sources.uploaded(files))
        except InputError as error:
            state.session().request(None)
            state.session().fail(error)
        # Streamlit would keep its own reference until the session ends, outside the memory bound.
        if context := get_script_run_ctx():
            context.uploaded_file_mgr.remove_session_files(context.session_id)

    st.file_uploader(label, accept_multiple_files=True, key=f"{key} {turn}", on_change=arrived, **options)


def problem() -> None:
    """Say why the pending source was not read, and ask the question that would settle it."""
    session = state.session()
    if not (error := session.problem):
        return
    asks = error.option is not None and error.choices
    name = bold(session.pending.source.name) if session.pending else "The upload"
    message = f"{name} is not loaded{' yet' if asks else ''}. {plain(error)}"
    with st.container(border=True):
        (st.warning if asks else st.error)(message, icon=":material/help:" if asks else ":material/error:")
        with st.container(horizontal=True):
            for choice in error.choices if error.option else ():
                answer = partial(state.reread, **{str(error.option): choice})
                st.button(plain(value_words(choice)), on_click=answer)
            keep = f"Keep {plain(session.current.source.name)}"
            st.button(keep, on_click=session.request, args=[None], type="tertiary")


def value_words(value: object) -> str:
    """An option's value as a button or a menu shows it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | list):
        return " + ".join(value)
    words: dict[Any, str] = {**_MARKS, **LAYOUT_WORDS, "\n": "line break", "": "none"}
    return words.get(value, str(value))


def _open(source: Source) -> None:
    state.session().request(Choice.of(source))
