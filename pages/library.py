"""A person's datasets and studies, to open, rename, copy, share, add to and delete."""

import streamlit as st

from components.library import cards
from components.text import plain

st.caption(plain(cards.promise()))
if not cards.every_dataset():
    st.info(
        "Nothing is here yet. Drop a file into the sidebar, or pin something, and it is kept here.",
        icon=":material/inventory_2:",
    )
