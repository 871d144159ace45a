"""Kinds of trip: baskets grouped by what they are for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from mining.analysis.arguments import job_for
from mining.analysis.comparison.groups import Groups
from mining.analysis.derived import FEWEST_BASKETS, TRIP, coded, column_for
from mining.analysis.missions.kinds import find_kinds
from mining.analysis.missions.names import renamed
from mining.analysis.missions.times import Timetable, peaks, timetables
from mining.analysis.segments.sizes import trade
from mining.baskets import Baskets
from mining.core.job import Job
from mining.core.results import Table
from mining.core.sparse import Ints
from mining.errors import InputError
from mining.measures import divide
from mining.text.words import counted, listed, percent


@dataclass(frozen=True, eq=False, repr=False)
class Trips(Table):
    """A row per kind of trip. `times` has their counts by hour, weekday and month, in the same order."""

    times: dict[str, Timetable]
    sentence: str


def trips(baskets: Baskets, job: Job | None = None, *, names: Mapping[str, str] | None = None) -> Trips:
    """The kinds of trip that recur in both halves of the data. There may be none.

    Each basket is of one kind, and those of no recurring kind are "Other trips". A kind is named after its
    goods, and `names` gives others in place of those. `with_trips` makes each kind a slice.

    Columns: `trip`, `baskets`, `basket_share`, `sales`, `sales_share`, `basket_value` (the last three are
    empty with no amounts), `basket_size` (mean items), `when` (with dates: where it stands out, if
    anywhere), `typical` (its goods).

    >>> import mining
    >>> baskets = mining.read_baskets("data/supermarket.parquet")
    >>> mining.trips(baskets).to_polars()["baskets"].sum() == len(baskets)
    True
    """
    job = job_for(baskets, job)
    kinds = find_kinds(baskets, job)
    return tally(baskets, kinds.numbers, _renamed(kinds.names, names), kinds.typical, len(baskets))


def with_trips(
    baskets: Baskets, job: Job | None = None, *, names: Mapping[str, str] | None = None
) -> Baskets:
    """The baskets with the attribute `trip`, which a slice can name. Its values are those of `trips`.

    >>> import mining
    >>> baskets = mining.with_trips(mining.read_baskets("data/supermarket.parquet"))
    >>> 0 < len(baskets.where(attributes={"trip": "Stock-up"})) < len(baskets)
    True
    """
    job = job_for(baskets, job)
    kinds = find_kinds(baskets, job)
    if not kinds.names:
        raise InputError(_why_none(len(baskets)))
    return baskets.described({column_for(TRIP, baskets): coded(kinds.numbers, _renamed(kinds.names, names))})


def tally(
    baskets: Baskets, numbers: Ints, names: Sequence[str], typical: Sequence[Sequence[str]], among: int
) -> Trips:
    """The figures of some baskets, for kinds that were found `among` so many."""
    kinds = Groups(numbers.astype(np.int32), pl.Series("trip", names, pl.String), list(names))
    frame = kinds.values.to_frame().hstack(trade(baskets, kinds))
    if not baskets.has("amount"):
        frame = frame.with_columns(
            pl.lit(None, pl.Float64).alias(one) for one in ("sales", "sales_share", "basket_value")
        )
    frame = frame.with_columns(basket_size=divide(kinds.total(baskets.rows.sizes), kinds.total())).fill_nan(
        None
    )
    if baskets.has("time"):
        times = zip(peaks(baskets, kinds) if names else [], typical, strict=True)
        frame = frame.with_columns(
            when=pl.Series([when if goods else None for when, goods in times], dtype=pl.String)
        )
    frame = frame.with_columns(typical=pl.Series(list(map(list, typical)), dtype=pl.List(pl.String)))
    if not names:
        return Trips(frame, {}, _why_none(among))
    real = frame.filter(pl.col("typical").list.len() > 0)
    held = int(real["baskets"].sum())
    sentence = f"Found {counted(len(real), 'kind')} of trip, each in both halves of the data."
    if held < len(baskets):
        sentence += f" {percent(held / len(baskets))} of the baskets ({held:,}) are of a known kind."
    return Trips(frame, timetables(baskets, kinds), sentence)


def _renamed(found: Sequence[str], names: Mapping[str, str] | None) -> list[str]:
    if not isinstance(names, Mapping | None):
        raise InputError("Give names such as names={'Stock-up': 'Weekly shop'}.", "names")
    if unknown := [repr(name) for name in names or () if name not in found]:
        raise InputError(f"No kind of trip is called {listed(unknown, 'or')}.", "names", found)
    return renamed(found, names or {})


def _why_none(baskets: int) -> str:
    if baskets < FEWEST_BASKETS:
        return f"Kinds of trip need at least {FEWEST_BASKETS} baskets, and this data has {baskets:,}."
    return "No kind of trip recurs in both halves of this data, beyond what basket size alone gives."
