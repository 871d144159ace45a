"""What was read from the file, what became of each line, and the means to read it another way."""

import streamlit as st

from components.data import ledger as data_ledger
from components.data import options as data_options
from components.data import review as data_review
from components.session import state
from components.view import current
from components.widgets import show
from components.widgets.text import plain
from mining.reading import Reading

view, session = current(), state.session()


def preview(reading: Reading) -> None:
    left, right = st.columns(2)
    with left.card("In the file", caption="Its first rows, as they stand"):
        st.dataframe(reading.preview, hide_index=True, height=420)
    with right.card("As baskets", caption="The first baskets, with each item once"):
        show.table(reading.first_baskets(), height=420)


if session.pending and session.problem:
    data_options.for_pending(view, session.pending)
    st.stop()

st.markdown(plain(view.opened.sentence))
if view.source.credit:
    st.caption(plain(view.source.credit))
if not view.has_receipts:
    st.stop()

reading = view.reading
data_review.notes(reading)
data_review.suggestions(view)

show.tabs(
    {
        "Preview": lambda: preview(reading),
        "Ledger": lambda: data_ledger.ledger(reading.ledger, reading.baskets.currency),
        "Columns and format": lambda: data_options.for_current(view),
        "Catalog": lambda: data_options.catalog(view),
    },
    "data tab",
)
