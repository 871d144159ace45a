"""The items' rate week by week around the period, so that anyone can see what the estimate rests on."""

import numpy as np
import polars as pl

from mining.analysis.effects.controls import Trial
from mining.measures import Floats


def timeline(trial: Trial, values: Floats, expected: float) -> pl.DataFrame:
    """A row for each week's days of one `kind`: "period", "control", or "promoted" for another promotion.

    It has their `first` and `last`, the number of `days` and `baskets`, and the `rate` in 100 baskets.
    `others` is that rate in the other stores, and `expected` what the control predicts for the whole period.
    """
    calendar, treated, others = trial.calendar, trial.treated, trial.others
    used = calendar.period | (treated.weights > 0)
    first, last = np.flatnonzero(used)[[0, -1]]
    days = pl.DataFrame(
        {
            "day": calendar.days,
            "week": calendar.weeks,
            "kind": np.select(
                [calendar.period, used, calendar.promoted], ["period", "control", "promoted"], ""
            ),
            "baskets": treated.traffic,
            "sold": treated.daily(values),
            "other_baskets": others.traffic if others else np.zeros(len(used)),
            "other_sold": others.daily(values) if others else np.zeros(len(used)),
        }
    )[first : last + 1]
    usual = 100 * expected / treated.traffic[calendar.period].sum() if expected else None
    weeks = days.filter(pl.col("kind") != "", pl.col("baskets") > 0).group_by(
        "week", "kind", maintain_order=True
    )
    return (
        weeks.agg(
            first=pl.min("day"),
            last=pl.max("day"),
            days=pl.len(),
            baskets=pl.sum("baskets"),
            rate=100 * pl.sum("sold") / pl.sum("baskets"),
            others=100 * pl.sum("other_sold") / pl.sum("other_baskets"),
        )
        .with_columns(expected=pl.when(kind="period").then(pl.lit(usual, pl.Float64)))
        .fill_nan(None)
    )
