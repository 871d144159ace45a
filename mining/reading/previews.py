"""What each answer to a question would make of a source, so that the user can choose by the result."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from mining.core.job import Job
from mining.errors import InputError
from mining.reading.formats.loading import load
from mining.reading.options import MANY_COLUMNS, ONE_COLUMN, ReadOptions
from mining.reading.reading import read_table
from mining.reading.table import Table
from mining.text.words import counted, money

MOST_PREVIEWS = 6
_ROWS = 5_000
_BASKETS = 4
# Options that loading does not look at, so that one table serves for all answers.
_AFTER_LOADING = (
    *ONE_COLUMN,
    *MANY_COLUMNS,
    "keep",
    "discount_as",
    "date_order",
    "split_receipts",
    "decimal",
)


@dataclass(frozen=True, eq=False)
class Preview:
    """`baskets` has the first few. It is empty if the answer leads to an error or to another question."""

    summary: str
    baskets: pl.DataFrame


def previews(
    source: Any, options: ReadOptions, option: str, choices: tuple[Any, ...], job: Job
) -> list[Preview]:
    """A preview for each of the first choices, from the source's first rows."""
    found, table = [], None
    for choice in choices[:MOST_PREVIEWS]:
        try:
            chosen = replace(options, **{option: choice})
            if table is None or option not in _AFTER_LOADING:
                table = job.run("Trying each answer", lambda chosen=chosen: load(source, chosen))  # type: ignore[misc]
            found.append(_preview(table, chosen, job))
        except InputError as error:
            found.append(Preview(f"Then: {error}" if error.choices else str(error), pl.DataFrame()))
    return found


def _preview(table: Table, options: ReadOptions, job: Job) -> Preview:
    reading = read_table(table.take(np.arange(len(table)) < _ROWS), options, job)
    baskets, net = reading.baskets, reading.ledger.net
    summary = f"{counted(len(baskets), 'basket')}, {counted(len(baskets.items), 'item')}"
    summary += "" if net is None else f", net sales {money(net, baskets.currency, cents=True)}"
    summary += f" in the first {_ROWS:,} rows" if len(table) > _ROWS else ""
    return Preview(summary, reading.first_baskets(_BASKETS))
