"""The browser's address, which reopens the same data under the same settings."""

from dataclasses import replace

import streamlit as st

from components.session import datasets, state
from components.session.state import Choice
from components.text import plain
from mining.errors import InputError
from mining.settings import Settings


def read() -> None:
    """Ask for what the address names."""
    offered, given = datasets.shared(), st.query_params
    if "data" not in given:
        return
    if (dataset := offered.get(given["data"])) is None:
        st.warning(f"This link is for {plain(given['data'])}, which this server does not offer.")
        return
    choice = Choice.of(replace(dataset, catalog=offered.get(given.get("catalog", ""), dataset.catalog)))
    try:
        settings = Settings.from_address(given["view"]) if "view" in given else choice.settings
    except InputError:
        st.warning("This link is damaged, perhaps cut short, so it opens the sample instead.")
        return
    state.session().request(replace(choice, settings=settings))


def write() -> None:
    """Nothing about an upload goes into the address."""
    choice = state.session().current
    dataset = choice.dataset
    wanted = {"data": dataset.key, "view": choice.settings.to_address()}
    if dataset.catalog:
        wanted["catalog"] = dataset.catalog.key
    if dataset.is_private or choice == Choice.of(datasets.SUPERMARKET):
        wanted = {}
    if st.query_params.to_dict() != wanted:
        st.query_params.from_dict(wanted)
