"""What moves are worth under their assumptions, each alone and all together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from mining.analysis.findings.money import gained
from mining.analysis.labels import Label
from mining.analysis.moves.gaps import Gap
from mining.analysis.moves.options import Move
from mining.core.results import Table

# The `basis` of an assumption that the user gave, and of the single point that stands in for none.
CHOSEN, NO_BASIS = "chosen", "none"
YEAR = 365
# From fewer days than this, no figure is given for a year.
LEAST_DAYS = 84

_SCHEMA: dict[str, Any] = {
    "anchor": pl.List(pl.String),
    "add_on": pl.String,
    **dict.fromkeys(["antecedent_count", "count", "consequent_count", "days"], pl.Int64),
    **dict.fromkeys(["points", "unit_price", "unit_margin", "add_on_sales"], pl.Float64),
    "basis": pl.String,
    **dict.fromkeys(["confirmed", "same_trip", "same_people"], pl.Boolean),
    "start": pl.Date,
}


@dataclass(frozen=True, eq=False)
class Case:
    """A move with its row of findings, its gap among all baskets as read, and the `days` that those cover.

    `where` says how its baskets differ from the study's, and `labels` are its items as people know them.
    """

    move: Move
    finding: dict[str, Any]
    gap: Gap
    days: int | None
    where: str
    labels: list[Label]


class Total(NamedTuple):
    """So many `moves` aim at `missing` different baskets, and are estimated to add the other figures.

    They are for a year if `Moves.yearly`. With no assumption at all they are `per_point`.
    """

    moves: int
    missing: int
    baskets: float
    sales: float | None
    margin: float | None
    per_point: bool


@dataclass(frozen=True, eq=False, repr=False)
class Moves(Table):
    """A row per move. `moves` lists the columns. `searched` has the kinds of group that the data offers."""

    cases: list[Case]
    proposed: bool
    scale: float
    currency: str
    searched: list[str]

    @property
    def yearly(self) -> bool:
        """Whether every move rests on enough days to be stated for a year."""
        return bool(len(self)) and not self.frame["yearly_baskets"].has_nulls()

    def shown(self, figure: str) -> pl.Series:
        """Each move's "baskets", "sales" or "margin": for a year if all have that, or else as counted."""
        name = f"{'yearly' if self.yearly else 'extra'}_{figure}"
        return self.frame.get_column(name, default=pl.repeat(None, len(self), dtype=pl.Float64, eager=True))

    @property
    def together(self) -> Total:
        """A basket that several moves aim at counts for the one that expects most of it."""
        assumed = (self.frame["basis"] != NO_BASIS).to_numpy()
        places = np.flatnonzero(assumed | ~assumed.any())
        figures = [self.shown(figure).gather(places) for figure in ("baskets", "sales", "margin")]
        missing = [self.cases[place].gap.missing for place in places]
        sizes = np.array([max(len(baskets), 1) for baskets in missing], np.int64)
        each = np.array([figure.fill_null(0).to_numpy() for figure in figures]) / sizes
        order = np.lexsort((-each[0], -each[1]))
        # In that order, a basket's first place is with its best move.
        baskets = np.concatenate([np.zeros(0, np.int64), *(missing[at] for at in order)])
        owners = np.repeat(order, [len(missing[at]) for at in order])
        own = np.bincount(owners[np.unique(baskets, return_index=True)[1]], minlength=len(places))
        extra, sales, margin = (each @ own).tolist()
        return Total(
            len(places),
            int(own.sum()),
            extra,
            sales if figures[1].count() else None,
            margin if figures[2].count() else None,
            not assumed.any(),
        )


def worth(cases: Sequence[Case], what_if: float | None, scale: float) -> pl.DataFrame:
    """The table of moves. A move's own points come first, then `what_if`, and then its evidence."""
    table = pl.DataFrame([_row(case, what_if) for case in cases], _SCHEMA)
    extra, figures = gained(pl.col("points")), {"baskets": pl.lit(1)}
    share = extra / pl.col("consequent_count")
    if table["add_on_sales"].count():
        figures["sales"] = pl.col("unit_price")
        share = pl.when(pl.col("add_on_sales") > 0).then(extra * figures["sales"] / pl.col("add_on_sales"))
    if table["unit_margin"].count():
        figures["margin"] = pl.col("unit_margin")
    years = pl.when(pl.col("days") >= LEAST_DAYS).then(pl.col("days") / YEAR)
    return table.select(
        "anchor",
        "add_on",
        anchor_count="antecedent_count",
        count="count",
        missing_count=pl.col("antecedent_count") - pl.col("count"),
        confidence=pl.col("count") / pl.col("antecedent_count"),
        points="points",
        basis="basis",
        **{f"extra_{name}": extra * unit * scale for name, unit in figures.items()},
        days="days",
        **{f"yearly_{name}": extra * unit * scale / years for name, unit in figures.items()},
        add_on_share=share,
        confirmed="confirmed",
        same_trip="same_trip",
        same_people="same_people",
        start="start",
    ).fill_nan(None)


def _row(case: Case, what_if: float | None) -> dict[str, Any]:
    move, lead = case.move, case.gap.lead
    chosen = what_if if move.points is None else move.points
    if chosen is not None:
        points, basis = chosen, CHOSEN
    else:
        # Rounded as it is shown, so that a reader can redo the sum.
        points, basis = (float(f"{lead.points:.2g}"), lead.basis) if lead else (1, NO_BASIS)
    return {name: case.finding.get(name) for name in _SCHEMA} | {
        "anchor": list(move.anchor),
        "add_on": move.add_on,
        "points": points,
        "basis": basis,
        "days": case.days,
        "add_on_sales": case.gap.sales,
        "start": move.start,
    }
