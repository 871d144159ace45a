"""Customers to write to: those who buy one thing but never another, or who are overdue for it.

This is the one result that holds customers' ids. Screens, pins and reports get its `summary` instead.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from mining.analysis.arguments import job_for
from mining.analysis.overview.days import NO_DAY, Days, as_date, as_dates
from mining.analysis.people import Customers
from mining.analysis.repeating.options import ListOptions
from mining.baskets import Baskets
from mining.core.arguments import expect
from mining.core.job import Job
from mining.core.results import Table
from mining.core.sparse import Ints
from mining.errors import InputError
from mining.slices import Slice
from mining.text.periods import day_words
from mining.text.words import counted, listed, percent

# A rhythm takes this many purchases to show.
_RHYTHM_PURCHASES = 3
# Someone is overdue after this many times their usual gap. The erratic get this many deviations too.
_OVERDUE_TIMES, _OVERDUE_DEVIATIONS = 1.5, 2
_LAST_SEEN = {30: "In the data's last 30 days", 90: "In the 60 days before", np.inf: "Longer ago"}


@dataclass(frozen=True, eq=False, repr=False)
class CustomerList(Table):
    """A row per customer. The `summary`, the `sentence` and the `coverage` name nobody."""

    summary: pl.DataFrame = field(default_factory=pl.DataFrame)
    sentence: str = ""
    coverage: str = ""


def customer_list(
    baskets: Baskets,
    bought: str | Iterable[str],
    *,
    never: str | Iterable[str] = (),
    overdue: bool = False,
    where: Slice | None = None,
    job: Job | None = None,
) -> CustomerList:
    """The known customers in `baskets` who have `bought` any of some items, and `never` any of some others.

    With `overdue`, only those who bought it on three days or more, and have now gone without it for over 1.5
    times their usual gap, and for over two standard deviations above their mean gap. `where` is a slice in
    which they must have bought it; all else is judged on all of their baskets.
    `job` is as in `shortlist`.

    Columns, with the keenest buyer first: `customer`, `baskets` and `sales` (of the items bought),
    `last_bought`, `days_since`, `usual_days` (their median gap) and `last_seen` (their last basket of all).

    >>> import mining
    >>> sales = {"receipt": [1, 2, 3], "customer": ["a", "b", "a"], "item": ["pasta", "pasta", "sauce"]}
    >>> baskets = mining.read_baskets(pl.DataFrame(sales), item="item")
    >>> mining.customer_list(baskets, "pasta", never="sauce").to_polars().select("customer", "baskets").rows()
    [('b', 1)]
    """
    job, chosen = job_for(baskets, job), ListOptions(bought, never, overdue)  # type: ignore[arg-type]
    where = expect(where, Slice, "Write where=mining.Slice(stores='Old Town'), or leave it out.", Slice())
    if not chosen.bought:
        raise InputError("Name an item that the customers have bought.", "bought")
    if both := [name for name in chosen.never if name in chosen.bought]:
        raise InputError(f"{both[0]!r} is both bought and never bought. Take it out of one.", "never")
    baskets.require("customer", *(["time"] if overdue else []))
    return job.run("Listing customers", lambda: _listed(baskets, chosen, where))


def _listed(baskets: Baskets, chosen: ListOptions, where: Slice) -> CustomerList:
    customers, days = Customers.of(baskets), Days.of(baskets)
    lines, owners = _lines_of(baskets, chosen.bought)
    buyers = np.setdiff1d(customers.numbers[owners[where.select(baskets)[owners]]], -1)
    wanted = np.setdiff1d(buyers, customers.numbers[_lines_of(baskets, chosen.never)[1]])
    amounts = baskets.lines["amount"].gather(lines) if baskets.has("amount") else pl.lit(None, pl.Float64)
    purchases = pl.select(
        number=customers.numbers[owners], basket=owners, day=as_dates(days.numbers[owners]), amount=amounts
    )
    last_seen = np.full(len(customers), NO_DAY, np.int32)
    np.maximum.at(last_seen, customers.numbers[customers.known], days.numbers[customers.known])
    table = _habits(purchases.filter(pl.col("number").is_in(pl.Series(wanted).implode())), days.last)
    if chosen.overdue:
        table = table.filter(pl.col("days_since") > pl.col("limit"))
    table = table.select(
        customers.ids.gather(table["number"]).alias("customer"),
        pl.exclude("number", "limit"),
        last_seen=as_dates(last_seen[table["number"].to_numpy()]),
    )
    sentence = _sentence(chosen, table.height, len(buyers), days.last)
    return CustomerList(table, _summary(table, days.last), sentence, customers.coverage)


def _lines_of(baskets: Baskets, names: Iterable[str]) -> tuple[Ints, Ints]:
    """The lines of any of these items, and the basket of each."""
    lines = np.flatnonzero(np.isin(np.arange(len(baskets.names)), baskets.ids_of(names))[baskets.rows.ids])
    return lines, np.searchsorted(baskets.rows.starts, lines, side="right") - 1


def _habits(purchases: pl.DataFrame, last: int) -> pl.DataFrame:
    day, amount = pl.col("day"), pl.col("amount")
    gaps = day.cast(pl.Int32).diff().over("number")
    habits = (
        purchases.sort("number", "day")
        .with_columns(gap=pl.when(gaps > 0).then(gaps))
        .group_by("number")
        .agg(
            baskets=pl.col("basket").n_unique().cast(pl.Int64),
            sales=pl.when(amount.count() > 0).then(amount.sum()),
            last_bought=day.max(),
            days_since=last - day.max().cast(pl.Int64),
            usual_days=pl.when(pl.col("gap").count() >= _RHYTHM_PURCHASES - 1).then(pl.col("gap").median()),
            limit=pl.col("gap").mean() + _OVERDUE_DEVIATIONS * pl.col("gap").std(),
        )
    )
    limit = pl.max_horizontal(_OVERDUE_TIMES * pl.col("usual_days"), "limit")
    habits = habits.with_columns(limit=pl.when(pl.col("usual_days").is_not_null()).then(limit))
    return habits.sort("baskets", "number", descending=[True, False])


def _summary(table: pl.DataFrame, last: int) -> pl.DataFrame:
    """The list counted by when its customers were last in the shop, which tells the lapsed from the gone."""
    if last == NO_DAY:
        return pl.DataFrame({"customers": [table.height]})
    away = (last - table["last_seen"].cast(pl.Int64)).fill_null(-NO_DAY).to_numpy()
    counts = np.bincount(np.searchsorted(list(_LAST_SEEN), away), minlength=len(_LAST_SEEN))
    return pl.DataFrame({"last_seen": list(_LAST_SEEN.values()), "customers": counts})


def _sentence(chosen: ListOptions, found: int, buyers: int, last: int) -> str:
    if not buyers:
        return f"No known customer bought {listed(chosen.bought, 'or')}."
    has, stands = ("has", "is") if found == 1 else ("have", "are")
    facts = [f"{has} never bought {listed(chosen.never, 'or')}"] if chosen.never else []
    if chosen.overdue and last != NO_DAY:
        facts.append(
            f"{stands} overdue for it: on {day_words(as_date(last))}, when the data ends, they had gone "
            "without it for clearly longer than they usually do"
        )
    start = f"{counted(buyers, 'customer')} bought {listed(chosen.bought, 'or')}."
    return f"{start} Of those, {found:,} ({percent(found / buyers)}) {listed(facts)}." if facts else start
