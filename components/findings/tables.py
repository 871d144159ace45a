"""Findings as a table that the browser can sort."""

from typing import Any

import polars as pl
import streamlit as st

from components.widgets import show
from mining.analysis.findings.shortlist import Findings
from mining.analysis.registry import ANALYSES

# A longer table is sent to the browser in pieces, and its rows can no longer be picked.
MOST_ROWS = 100_000
_HEADINGS = {"count": "Baskets", "adjusted_lift": "× chance", "confidence": "Share"}
_SIDES = {"antecedent": "Baskets with", "consequent": "also hold"}
_BRIEF = (*_SIDES, "count", "adjusted_lift", "verdict")
_FULL = (*_BRIEF, "confidence", "extra_baskets", "sales_together", "extra_sales")


def table(findings: Findings, brief: bool = False, side: int = 250, **options: Any) -> Any:
    """Each `side` is so many pixels wide. What is not confirmed says so in place of a verdict."""
    analysis, rows = ANALYSES["findings"], findings.head(MOST_ROWS)
    shown = analysis.for_people(findings, rows).with_columns(
        pl.col(*_SIDES).list.join(" + "), pl.col("extra_baskets").round().cast(pl.Int64)
    )
    if not rows["confirmed"].all():
        verdict = pl.col("verdict").fill_null("holds up") if "verdict" in shown else pl.lit("holds up")
        shown = shown.with_columns(
            verdict=pl.when(rows["confirmed"]).then(verdict).otherwise(pl.lit("unconfirmed"))
        )
    columns = [name for name in (_BRIEF if brief else _FULL) if name in shown]
    sides = {name: st.column_config.TextColumn(words, width=side) for name, words in _SIDES.items()}
    return show.table(shown.select(columns), analysis, _HEADINGS | sides, MOST_ROWS, **options)
