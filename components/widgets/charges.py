"""The line that says which charges and placeholders are left out, with the click that lets them in."""

from functools import partial

import streamlit as st

from components.session import state
from components.text import plain
from mining.analysis.charges import left_out
from mining.study import Study

_MOST_IN_HELP = 40


def notice(study: Study, key: str = "charges") -> None:
    """Draws nothing for data that has none."""
    charges, included = left_out(study, include_charges=False), study.settings.charges.include_charges
    if not charges.names:
        return
    line = f"Charges and placeholders are included: {charges.words}." if included else charges.sentence
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.caption(plain(line), width="content", help=plain(", ".join(charges.names[:_MOST_IN_HELP])))
        st.button(
            "Leave them out" if included else "Let them in",
            key=key,
            on_click=partial(state.change, charges={"include_charges": not included}),
        )
