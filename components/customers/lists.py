"""Customers to write to. Their ids are in the download alone, which a study's guests do not get."""

import streamlit as st

from components.session import state
from components.widgets import forms, show, views
from mining.analysis.findings.analyses import best_seller
from mining.analysis.registry import ANALYSES
from mining.study import Study

NAME = "customer_list"


def tab(study: Study) -> None:
    study.baskets.require("customer")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        forms.control(study, NAME, "bought", placeholder=best_seller(study), help=None)
        forms.control(study, NAME, "never", placeholder="Choose items", help=None)
        forms.control(study, NAME, "overdue")
    study = study.changed(customer_list={"bought": study.settings.customer_list.bought or best_seller(study)})
    found = study.result(NAME)
    views.card(study, NAME, found)
    show.table(found.summary, ANALYSES[NAME], width=480)
    if state.is_read_only():
        st.caption("Only the study's owner can download who these customers are.")
    elif len(found):
        with st.container(horizontal=True, vertical_alignment="center"):
            show.downloads(NAME, found)
            st.caption("The file names each customer by their id. No pin, report or shared study does.")
