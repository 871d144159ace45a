"""Renaming, sharing and deleting, each in a dialog of its own."""

from collections.abc import Callable
from urllib.parse import urlsplit

import streamlit as st

from components import internals
from components.session import state
from components.session.memory import memory
from components.session.owners import library
from components.text import plain
from mining.errors import InputError


@st.dialog("Rename")
def rename(name: str, save: Callable[[str], None]) -> None:
    with st.form("rename", border=False):
        wanted = st.text_input("Name", name, max_chars=200)
        if st.form_submit_button("Save the name", type="primary"):
            _finish(lambda: save(wanted))


@st.dialog("Delete for good?")
def delete(consequence: str, remove: Callable[[], None]) -> None:
    def remove_everywhere() -> None:
        remove()
        memory.release(state.session().owner)

    st.markdown(f"{plain(consequence)} This cannot be undone.")
    with st.container(horizontal=True):
        if st.button("Delete for good", type="primary", icon=":material/delete:"):
            _finish(remove_everywhere)
        if st.button("Keep it"):
            st.rerun()


@st.dialog("Share this study", on_dismiss="rerun")
def share(id: str) -> None:
    owner, studies = state.session().owner, library().studies
    st.markdown(
        "Whoever has the link, and passes this server's sign-in if it has one, can see the study and its "
        "data, receipts included, and download results. They cannot change it."
    )
    if (study := studies.get(owner, id)) and study.link:
        here = urlsplit(st.context.url or "")
        address = here._replace(path=internals.base_path(), query=f"share={study.link}")
        st.code(address.geturl(), None, wrap_lines=True)
        st.button(
            "Revoke the link", icon=":material/link_off:", on_click=studies.share, args=[owner, id, False]
        )
    else:
        st.button(
            "Make a link",
            type="primary",
            icon=":material/link:",
            on_click=studies.share,
            args=[owner, id, True],
        )


def _finish(action: Callable[[], None]) -> None:
    try:
        action()
    except InputError as error:
        st.error(plain(error), icon=":material/error:")
    else:
        st.rerun()
