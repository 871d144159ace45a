"""Choosing the data: from what is shared, from the library, or by uploading it."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from components import internals
from components.session import choices, databases, datasets, state
from components.session.choices import Choice
from components.session.owners import library
from components.widgets.bound import bound
from mining.errors import InputError
from mining.library.datasets import Dataset
from mining.library.studies import free_name
from mining.text.periods import day_words

_GUEST = "shared with you"


def picker() -> None:
    session = state.session()
    current, owner = session.current, session.owner
    names = {key: label(dataset) for key, dataset in datasets.shared().items()}
    for kept in sorted(library().datasets(owner), key=lambda kept: kept.name.casefold()):
        if not kept.is_table:
            names[kept.key] = free_name(kept.name, names.values())
    chosen = _GUEST if current.link else current.dataset.key
    names.setdefault(chosen, f"Shared: {current.dataset.name}" if current.link else label(current.dataset))
    bound(st.selectbox, "Data", chosen, open_data, options=names, format_func=names.get)
    if chosen.startswith(databases.DATABASE):
        when = databases.refreshed(chosen)
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.caption(f"As of {day_words(when)}, {when:%H:%M}")
            st.button("Refresh", icon=":material/refresh:", on_click=_refresh, size="small")
    studies = {study.id: study.name for study in library().studies.of(owner, chosen)}
    if current.kept and current.kept.id in studies and len(studies) > 1:
        by_name = sorted(studies, key=lambda id: studies[id].casefold())
        bound(st.selectbox, "Study", current.kept.id, open_study, options=by_name, format_func=studies.get)


def label(dataset: Dataset) -> str:
    """A server file or a database is marked, since an upload may have the same name."""
    marks = {datasets.FILE: "Server", databases.DATABASE: "Database"}
    mark = next((mark for start, mark in marks.items() if dataset.key.startswith(start)), None)
    return f"{mark}: {dataset.name}" if mark else dataset.name


def open_data(key: str) -> None:
    session = state.session()
    session.open(lambda: choices.latest(session.owner, key))


def open_study(id: str) -> None:
    session = state.session()
    if study := library().studies.get(session.owner, id):
        session.open(lambda: choices.of_study(study))


def uploader(
    label: str,
    take: Callable[[Dataset], None] | None = None,
    key: str = "upload",
    onto: Dataset | None = None,
    **options: Any,
) -> None:
    """Hand uploaded files to `take`, by default as the new data. The widget then starts afresh.

    With `onto`, they come together with the files of that kept dataset.
    """
    turn = st.session_state.setdefault(f"{key} turn", 0)

    def arrived() -> None:
        if not (files := st.session_state[f"{key} {turn}"]):
            return
        st.session_state[f"{key} turn"] = turn + 1
        session = state.session()
        try:
            (take or _open)(datasets.uploaded(session.owner, files, onto))
        except InputError as error:
            session.request(None)
            session.fail(error)
        internals.drop_uploads()

    st.file_uploader(label, accept_multiple_files=True, key=f"{key} {turn}", on_change=arrived, **options)


def _open(dataset: Dataset) -> None:
    if twin := datasets.twin_of(dataset):
        state.session().notices.append(f"You already have {dataset.name}, so this is where you left off.")
        open_data(twin)
    else:
        state.session().request(Choice.of(dataset))


def _refresh() -> None:
    """Ask the database again, and fit the settings to what it gives."""
    databases.refresh(state.session().current.dataset.key)
    state.apply(state.settings())
