"""Segments of customers, and what each buys more and less of."""

import streamlit as st

from components.text import plain
from mining.analysis.people import Customers
from mining.study import Study


def tab(study: Study) -> None:
    st.markdown(plain(study.of_baskets(Customers.of).coverage))
