"""The ledger on screen: where every line and every cent went."""

import polars as pl
import streamlit as st

from components.text import plain
from components.widgets import show
from mining.reading import Ledger
from mining.text.words import counted, money


def ledger(account: Ledger, currency: str, examples: bool = True) -> None:
    if sales := account.sales():
        with st.container(horizontal=True):
            for label, amount in sales:
                st.metric(label, plain(money(amount, currency, cents=True)), border=True)
    for check in account.checks:
        if check.agrees:
            st.success(plain(check.sentence), icon=":material/check_circle:")
        else:
            st.warning(plain(check.sentence), icon=":material/balance:")
    table = account.table()
    with st.card("Lines", caption="The first row is the sum of the others."):
        show.table(table, columns={"what": st.column_config.TextColumn("", width="large")})
        if not sales:
            st.caption("Where a row holds a whole basket, each of its items counts as a line.")
        show.downloads("ledger", table)
    for part in account.left_out if examples else ():
        with st.expander(f"{part.reason.value}: examples from {counted(part.lines, 'line')}"):
            show.table(pl.DataFrame(part.examples, ["place", "text"], orient="row"))
    if merges := account.merges:
        with st.expander(f"Names merged: {counted(len(merges), 'item')} with several spellings or names"):
            # Quotation marks let outer spaces show.
            rows = [(item, ", ".join(f"“{name}”" for name in names)) for item, names in merges]
            show.table(pl.DataFrame(rows, ["item", "also_written_as"], orient="row"))
    if splits := account.splits:
        with st.expander(f"Told apart by category: {counted(len(splits), 'name')} of several products"):
            rows = [(name, "; ".join(items)) for name, items in splits]
            show.table(pl.DataFrame(rows, ["name", "told_apart_as"], orient="row"))
