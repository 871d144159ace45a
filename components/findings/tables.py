"""Findings as a table that the browser can sort."""

from typing import Any

import polars as pl
import streamlit as st

from components.widgets import show
from mining.analysis.findings.shortlist import Findings
from mining.analysis.registry import ANALYSES

# A longer table is sent to the browser in pieces, and its rows can no longer be picked.
MOST_ROWS = 100_000
_HEADINGS = {
    "antecedent": st.column_config.TextColumn("Baskets with", width=230),
    "consequent": st.column_config.TextColumn("also hold", width=230),
    "adjusted_lift": "× chance",
    "count": "Baskets",
    "confidence": "Share",
    "verdict": "Verdict",
}
_BRIEF = ("antecedent", "consequent", "count", "adjusted_lift", "verdict")
_FULL = (*_BRIEF, "confidence", "extra_baskets", "sales_together", "extra_sales")


def table(findings: Findings, brief: bool = False, **options: Any) -> Any:
    """What is not confirmed says so in place of a verdict."""
    analysis, rows = ANALYSES["findings"], findings.head(MOST_ROWS)
    shown = analysis.for_people(findings, rows).with_columns(
        pl.col("antecedent", "consequent").list.join(" + ")
    )
    if not rows["confirmed"].all():
        verdict = pl.col("verdict") if "verdict" in shown else pl.lit("holds up")
        said = pl.when(rows["confirmed"]).then(verdict.fill_null("holds up")).otherwise(pl.lit("unconfirmed"))
        shown = shown.with_columns(verdict=said)
    columns = [name for name in (_BRIEF if brief else _FULL) if name in shown]
    return show.table(shown.select(columns), analysis, _HEADINGS, MOST_ROWS, **options)
