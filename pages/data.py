"""What was read from the file, what became of each line, and the means to read it another way."""

import streamlit as st

from components.data import attached, encodings, ledger, options, review
from components.session import state
from components.session.studies import current
from components.text import plain
from components.widgets import show, views
from mining.slices import Slice
from mining.study import Study

# This page is about the file as it was read, whatever the level and the slice.
study, session = current().changed(level=None, slice=Slice()), state.session()


def preview(study: Study) -> None:
    left, right = st.columns(2)
    with left.card("In the file", caption="Its first rows, as they stand"):
        st.dataframe(study.opened.preview, hide_index=True, height=420)
    with right.card("As baskets", caption="The first baskets, with each item once"):
        show.table(study.opened.first_baskets(), height=420)


if session.pending and session.problem:
    options.for_pending(session.pending)
    st.stop()

st.markdown(plain(study.opened.sentence))
if study.dataset.credit:
    st.caption(plain(study.dataset.credit))
if not study.has_receipts:
    st.stop()

review.notes(study.opened)
encodings.offer(study.opened)
review.suggestions(study)

tabs = {
    "Preview": preview,
    "Ledger": lambda study: ledger.ledger(study.opened.ledger, study.whole.currency),
    "Columns and format": options.for_current,
    "Catalog": attached.catalog,
    "Customers": attached.customers,
    "Promotions": attached.promotions,
}
if state.is_read_only() and study.whole.has("customer"):
    # The file's own rows name its customers, and a shared study must not.
    tabs = {
        "Ledger": lambda study: ledger.ledger(study.opened.ledger, study.whole.currency, examples=False),
        "Catalog": attached.catalog,
    }
views.tabs(study, "data", tabs)
