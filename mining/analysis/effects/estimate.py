"""Did it work? What some items, their siblings and their partners sold, against what they would have."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

import numpy as np
import polars as pl

from mining.analysis.arguments import job_for
from mining.analysis.chance.units import customers_of
from mining.analysis.charges import charges_in
from mining.analysis.effects.contrast import Contrast, contrast
from mining.analysis.effects.controls import Trial, dates_of
from mining.analysis.effects.parts import Purchases, partners, siblings
from mining.analysis.effects.promotions import Promotions
from mining.analysis.effects.result import PARTS, Effect, short_names, verdict
from mining.analysis.effects.schedule import Schedule, scanned
from mining.analysis.effects.timeline import timeline
from mining.baskets import Baskets
from mining.core.arguments import expect
from mining.core.job import Job
from mining.core.sparse import Ints
from mining.errors import InputError
from mining.reading import ReadOptions
from mining.reading.attached import attached_frame
from mining.slices import Slice


def effect(
    baskets: Baskets,
    items: Iterable[str],
    during: Slice | None = None,
    job: Job | None = None,
    *,
    promotions: Any = None,
    catalog: Any = None,
    include_charges: bool = False,
) -> Effect:
    """What changed in `baskets` when something was done for `items`, such as a promotion.

    The dates of the slice `during` are the period, and its stores those that took part. The nearest ordinary
    weeks are the control, and so are the other stores. Its other conditions narrow both.
    `promotions` is a file or frame with a product, start and end or week, and perhaps a store. It keeps the
    items' other promotions out of the control, and gives the period if `during` does not. Where its codes are
    finer than the items, give the `catalog` that the baskets were read with.
    `job` and `include_charges` are as in `shortlist`.

    There is a row for each `part`: `own`, `siblings` (the rest of their category), `partners` (what goes with
    them) and `net`. Columns: `items`; the period's `baskets` with any of them, and their `sales`; `change`,
    the ratio to what the control predicts, with its 95% limits `change_low` and `change_high`; `significant`;
    `verdict`; and the estimates `extra_sales`, `extra_sales_low` and `extra_sales_high`. Without amounts the
    change is in baskets, and `extra_baskets` and its limits are added. What cannot be told is null.

    >>> import mining
    >>> baskets = mining.read_baskets("data/supermarket.parquet")
    >>> storm = mining.Slice(start="2024-09-09", end="2024-09-15")
    >>> mining.effect(baskets, ["Batteries"], storm).to_polars().select("part", "verdict").row(0)
    ('own', 'rose')
    """
    job = job_for(baskets, job)
    names = [items] if isinstance(items, str) or not np.iterable(items) else items
    expect(during, Slice, "Give the period as mining.Slice(start='2024-05-06', end='2024-05-19').", Slice())
    schedule = None
    if promotions is not None:
        if (table := scanned(promotions)) is None:
            table = attached_frame("promotions", promotions, ReadOptions()).lazy()
        schedule = Schedule.of(
            table,
            baskets,
            lambda: None if catalog is None else attached_frame("catalog", catalog, ReadOptions()),
        )
        if during is None and (offers := schedule.offers(baskets, baskets.ids_of(names := list(names)))):
            during = offers[0].during
    return estimate(baskets, names, during or Slice(), schedule, include_charges, job)


def estimate(
    baskets: Baskets,
    items: Iterable[Any],
    during: Slice,
    schedule: Schedule | None,
    include_charges: bool,
    job: Job,
) -> Effect:
    """`effect`, with any table of promotions already read."""
    baskets.require("time")
    if not len(own := np.unique(baskets.ids_of(items))):
        raise InputError("Choose the items that were promoted or moved.", "items")
    if dates_of(during) == Slice():
        lacking = "The promotion table has none of these items on the days of the data. " if schedule else ""
        raise InputError(f"{lacking}Choose the period, by its first day at least.", "during")
    barred = charges_in(baskets, include_charges).mask.copy()
    promotions = job.run("Reading the promotions", lambda: schedule.promotions(own)) if schedule else None
    return job.run("Comparing with other weeks", lambda: _effect(baskets, own, during, promotions, barred))


def _effect(
    baskets: Baskets, own: Ints, during: Slice, promotions: Promotions | None, barred: np.ndarray
) -> Effect:
    priced = baskets.has("amount")
    bought = {"own": Purchases.of(baskets, own, priced)}
    if priced and not bought["own"].steady.any():  # These items have no prices, though others do.
        priced, bought = False, {"own": Purchases.of(baskets, own, False)}
    trial = Trial.of(baskets, during, bought["own"].holds, promotions)

    members = {"own": own, "siblings": siblings(baskets, own, barred)}
    barred[np.concatenate([*members.values()])] = True
    # What met the items only in the period is no partner, and would be sure to show a rise.
    members["partners"] = partners(baskets.keep(~dates_of(during).select(baskets)), own, barred)
    bought |= {
        part: Purchases.of(baskets, members[part], priced) for part in PARTS[1:3] if len(members[part])
    }

    customers = customers_of(baskets)
    contrasts = {part: contrast(trial, one.steady, customers) for part, one in bought.items()}
    # The parts add up to the net, which the other stores' ratios would not quite do if it had one of its own.
    expected = sum(one.expected for one in contrasts.values())
    members["net"], bought["net"] = (
        np.concatenate([*members.values()]),
        reduce(Purchases.plus, bought.values()),
    )
    contrasts["net"] = contrast(trial, bought["net"].steady, customers)._replace(expected=expected)

    inside = trial.treated.baskets[trial.calendar.period[trial.treated.day]]
    rows = [
        {"part": part, "items": baskets.names.gather(members[part]).to_list()}
        | (_figures(bought[part], contrasts[part], inside, priced) if part in bought else _NO_ITEMS)
        for part in PARTS
    ]
    figures = ["extra_sales", *([] if priced else ["extra_baskets"])]
    schema = _SCHEMA | {f"{name}{end}": pl.Float64 for name in figures for end in _ENDS}
    named = [name for ids in members.values() for name in baskets.names.gather(ids[:_NAMED])]
    return Effect(
        pl.DataFrame(rows, schema).fill_nan(None),
        during,
        trial.calendar.ends,
        baskets.currency if priced else None,
        timeline(trial, bought["own"].steady, contrasts["own"].expected),
        trial.other_stores,
        dict(zip(named, short_names(baskets, named), strict=True)),
    )


_NAMED = 5
_ENDS = "", "_low", "_high"
_SCHEMA: dict[str, Any] = {
    **{"part": pl.String, "items": pl.List(pl.String), "baskets": pl.Int64, "sales": pl.Float64},
    **{f"change{end}": pl.Float64 for end in _ENDS},
    **{"significant": pl.Boolean, "verdict": pl.String},
}
_NO_ITEMS = {"baskets": 0, "significant": False, "verdict": "no such items"}


def _figures(bought: Purchases, found: Contrast, inside: Ints, priced: bool) -> dict[str, Any]:
    low, high = found.limits
    extra = "extra_sales" if priced else "extra_baskets"
    return {
        "baskets": int(bought.holds[inside].sum()),
        "sales": bought.sales[inside].sum() if priced else None,
        **{"change": found.change, "change_low": low, "change_high": high},
        **{"significant": bool(low > 1 or high < 1), "verdict": verdict(low, high)},
        **{f"{extra}{end}": figure for end, figure in zip(_ENDS, found.extra, strict=True)},
    }
