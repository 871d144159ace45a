"""Attaching a table to the sales: a catalog, customers or promotions."""

from functools import partial

import streamlit as st

from components.session import datasets, state
from components.text import plain
from components.widgets import show, sources
from components.widgets.bound import bound
from mining.reading.attached import ATTACHABLE
from mining.study import Study


def catalog(study: Study) -> None:
    baskets = study.whole
    st.markdown("A catalog has a row per product. It gives names to codes, and categories to items.")
    controls(study, "catalog")
    if baskets.catalog.width > 1:
        show.table(baskets.catalog, columns={name: name for name in baskets.levels}, height=380)
        show.footer("item", baskets.catalog, "catalog")


def customers(study: Study) -> None:
    st.markdown(
        "A customer table has a row per customer: the id, and columns such as age or household. "
        "Each becomes a slice, and a segment on the Customers page. Names and addresses are left out."
    )
    if "customers" not in study.dataset.attached:
        study.whole.require("customer")
    controls(study, "customers")


def promotions(study: Study) -> None:
    st.markdown(
        "A promotion table has a row per offer: the product, and its first and last day. "
        "The Compare page then tells what each one did."
    )
    controls(study, "promotions")


def controls(study: Study, kind: str) -> None:
    """The table in use, and the ways to another."""
    attach = partial(state.attach, kind)
    if used := study.dataset.attached.get(kind):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"This data uses {plain(used.name)}.", width="content")
            st.button("Remove", on_click=attach, args=[None], icon=":material/close:")
    sources.uploader(f"Upload a {ATTACHABLE[kind].noun}", take=attach, key=kind)
    if offered := {key: one for key, one in datasets.shared().items() if key.startswith(datasets.FILE)}:
        pick = {"options": offered, "format_func": lambda key: offered[key].name, "index": None}
        bound(st.selectbox, "Or take one from the server", None, lambda key: attach(offered[key]), **pick)
