"""Telling people whether their work is saved, and letting them take a step back."""

import streamlit as st

from components.session import owners, state
from components.text import plain
from mining.cli.hosting import Hosting
from mining.library.index import Step
from mining.text.words import shortened


def is_lasting() -> bool:
    """Whether this person's work will be there after they leave."""
    return not (Hosting.from_environment().keep_nothing or state.session().owner.startswith(owners.VISITOR))


def status() -> None:
    session = state.session()
    if session.current.link:
        st.caption(":material/visibility: Shared with you, read-only")
    elif session.unsaved:
        st.caption(":red[:material/error: Not saved]")
    elif session.current.kept:
        st.caption(":material/check: Saved" if is_lasting() else ":material/schedule: Kept until you leave")


def warning() -> None:
    if cause := state.session().unsaved:
        st.error(
            f"Your latest changes are not saved. {plain(cause)} Keep this tab open: they are saved as "
            "soon as that works. The Report page can also download them, as settings.",
            icon=":material/error:",
        )


def notices() -> None:
    waiting = state.session().notices
    while waiting:
        st.toast(plain(waiting[0]), icon=":material/info:", duration="long")
        del waiting[:1]


def undo_latest() -> None:
    """The way back from a step just taken."""
    if state.session().can_undo and (steps := state.steps()):
        _undo(steps[0], "latest")


def undo_any() -> None:
    """The way back from the study's latest step, also on a later day. Then comes the one before."""
    if not state.session().can_undo and (steps := state.steps()):
        _undo(steps[0], "earlier")


def _undo(step: Step, key: str) -> None:
    label = plain(f"Undo {shortened(step.what, 40)}")
    st.button(
        label, key=f"undo {key}", icon=":material/undo:", on_click=state.undo, args=[step], type="tertiary"
    )
