"""Choosing the data, and what to say when it cannot be read."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from components import internals
from components.session import datasets, state
from components.session.state import Choice
from components.text import bold, plain
from components.widgets.bound import bound
from mining.errors import InputError
from mining.library.datasets import Dataset
from mining.reading.reading import LAYOUT_WORDS

_MARKS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space", ".": "point", "\x1e": "none"}


def picker() -> None:
    session = state.session()
    choices = {key: Choice.of(dataset) for key, dataset in datasets.shared().items()}
    choices |= session.earlier | {session.current.dataset.key: session.current}
    bound(
        st.selectbox,
        "Data",
        session.current.dataset.key,
        lambda key: session.request(choices[key]),
        options=choices,
        format_func=lambda key: choices[key].dataset.name,
    )


def uploader(
    label: str, take: Callable[[Dataset], None] | None = None, key: str = "upload", **options: Any
) -> None:
    """Hand uploaded files to `take`, by default as the new data. The widget then starts afresh."""
    turn = st.session_state.setdefault(f"{key} turn", 0)

    def arrived() -> None:
        if not (files := st.session_state[f"{key} {turn}"]):
            return
        st.session_state[f"{key} turn"] = turn + 1
        try:
            (take or _open)(datasets.uploaded(files))
        except InputError as error:
            state.session().request(None)
            state.session().fail(error)
        internals.drop_uploads()

    st.file_uploader(label, accept_multiple_files=True, key=f"{key} {turn}", on_change=arrived, **options)


def problem() -> None:
    """Say why the pending dataset was not read, and ask the question that would settle it."""
    session = state.session()
    if not (error := session.problem):
        return
    asks = error.option is not None and error.choices
    name = bold(session.pending.dataset.name) if session.pending else "The upload"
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


def _open(dataset: Dataset) -> None:
    state.session().request(Choice.of(dataset))
