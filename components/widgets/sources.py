"""Choosing the data, and what to say when it cannot be read."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from components import internals
from components.session import datasets, state
from components.session.state import Choice
from components.widgets.bound import bound
from mining.errors import InputError
from mining.library.datasets import Dataset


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


def _open(dataset: Dataset) -> None:
    state.session().request(Choice.of(dataset))
