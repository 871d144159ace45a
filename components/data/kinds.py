"""Which of a column's values are sales, returns or neither."""

from functools import partial

import streamlit as st

from components.session import state
from components.text import plain
from components.widgets.bound import bound
from mining.reading import Plan
from mining.reading.keep import VERDICTS, Entry, Verdict, entry_of

_WORDS = {"sale": "Sale", "return": "Return", "neither": "Neither"}


def form(plan: Plan) -> None:
    """A row for each value of one column, set to how its lines count now."""
    if not (columns := list(plan.verdicts)):
        return
    caption = "A return takes goods and money back. Neither is for a cancelled order, a payment or a view."
    with st.card("Which lines are sales", caption=caption):
        first = columns.index(plan.options.status) if plan.options.status in columns else None
        column = st.selectbox("Go by the column", columns, first, placeholder="Pick a column", width=480)
        for value, verdict in plan.verdicts.get(column or "", {}).items():
            with st.container(horizontal=True, vertical_alignment="center"):
                bound(
                    st.segmented_control,
                    plain(value or "(blank)"),
                    verdict,
                    partial(_set, plan, str(column), value),
                    key=f"keep {column}={value}",
                    options=VERDICTS,
                    format_func=_WORDS.get,
                    required=True,
                    label_visibility="collapsed",
                )
                st.text(value or "(blank)")


def _set(plan: Plan, column: str, value: str, verdict: Verdict) -> None:
    """Every value of the column is written down, so that the others stay as the page shows them."""
    verdicts = {**plan.verdicts[column], value: verdict}
    others = [text for text in state.settings().reading.keep if entry_of(text, [column]).column != column]
    state.reread(keep=[*others, *(str(Entry(column, *pair)) for pair in verdicts.items())])
