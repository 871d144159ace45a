"""A table of customers, whose columns become attributes of their baskets unless they name somebody."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import polars as pl

from mining.baskets import RESERVED, Baskets, number_names
from mining.errors import InputError
from mining.reading import contents, patterns, vocabulary
from mining.reading.column import Column
from mining.reading.detect.attributes import is_personal
from mining.reading.detect.catalog import OWN, keys_of
from mining.reading.detect.roles import Roles
from mining.reading.options import ReadOptions
from mining.reading.table import Table
from mining.reading.topics import mentions
from mining.reading.values.spelling import name_key, one_spelling
from mining.text.words import counted, listed, percent

_MOST_TRAITS, _MOST_VALUES = 24, 60
_MOST_NUMBERS = 12  # A column with more, such as an age, is cut into quarters.
_CROWD = 10  # Values that this many customers share, on average, are groups however they are spelled.


def with_customers(baskets: Baskets, table: Table, id_column: str) -> tuple[Baskets, list[str]]:
    """The baskets with their customers' traits, and what to tell about the match. No note shows an id."""
    if not baskets.has("customer"):
        raise InputError("A customer table needs sales with customer ids, and these have none.", "customers")
    ids, numbers = number_names(baskets.info["customer"])
    key, rows = _match(table, name_key(ids), id_column)
    of_basket = rows.gather(pl.Series(numbers).replace(-1, None))
    roles = Roles(table, ReadOptions())
    others = [column.blanked(patterns.NULL) for column in table.columns if column is not key]
    personal = [column.name for column in others if _names_somebody(roles, column)]
    traits = {c.name: cells for c in others if c.name not in personal and (cells := _groups(c)) is not None}
    used = list(traits)[:_MOST_TRAITS]
    columns = [traits[name].gather(of_basket).alias(_free(name, baskets)) for name in used]
    gives = listed(column.name for column in columns) or "no column that groups customers"
    notes = [f"The customer table is matched by {key.name}, and gives {gives}."]
    if personal:
        notes.append(f"Left out of the customer table, so that nobody is named: {listed(personal)}.")
    if unfit := [column.name for column in others if column.name not in (*personal, *used)]:
        notes.append(f"Not used from the customer table, as too few or too many groups: {listed(unfit)}.")
    if lacking := rows.null_count():
        theirs = of_basket.null_count() - int((numbers < 0).sum())
        notes.append(
            f"The customer table lacks {lacking:,} of this data's {counted(len(ids), 'customer')}, "
            f"who have {percent(theirs / len(baskets))} of its baskets ({theirs:,})."
        )
    if key.repeats:
        notes.append("Some customers stand in the customer table more than once. Their first row counts.")
    return replace(baskets, info=baskets.info.hstack(columns)), notes


def _match(table: Table, buyers: pl.Series, id_column: str) -> tuple[Column, pl.Series]:
    """The key, and each buyer's row. A row number matches small ids too, so a fitting name goes first."""
    found = []
    for column in table.columns:
        named = (column.name == id_column) + (vocabulary.rank(column.name, "customer") is not None)
        if column.name == id_column or column.distinct > (0.5 if named else 0.9) * column.filled.sum():
            rows = _rows(column, buyers)
            found.append((named, rows.count(), column, rows))
    if not (most := max((count for _, count, _, _ in found), default=0)):
        raise InputError(f"No column of the customer table holds the ids in {id_column}.", "customers")
    return max((one for one in found if one[1] >= most / 4), key=lambda one: one[:2])[2:]


def _rows(key: Column, buyers: pl.Series) -> pl.Series:
    own = key.parsed(name_key).gather(key.codes).to_frame(OWN).with_row_index("row")
    rows = own.join(keys_of(key, buyers), on=OWN).group_by("key").agg(pl.min("row"))
    return buyers.to_frame("key").join(rows, on="key", how="left", maintain_order="left")["row"]


def _names_somebody(roles: Roles, column: Column) -> bool:
    """As for a column of the sales. But here a heading such as "household" need not stand over an id."""
    if mentions(column.name, "person"):
        return is_personal(roles, column)
    is_crowded = column.filled.sum() >= _CROWD * column.distinct
    if not column.repeats and vocabulary.rank(column.name, "customer") is not None:
        return True
    heading = "segment" if is_crowded or mentions(column.name, "trait") else ""
    return is_personal(roles, replace(column, name=heading))


def _groups(column: Column) -> pl.Series | None:
    """Each row's group, if the column sorts customers into a few."""
    if column.distinct < 2 or contents.is_dates(column):
        return None
    figures = column.values.cast(pl.Float64, strict=False)
    if column.distinct > _MOST_NUMBERS and figures.is_finite().sum() == column.values.count():
        return _quarters(figures.gather(column.codes))
    if column.distinct > min(_MOST_VALUES, max(column.filled.sum() / 2, 2)):
        return None
    return one_spelling(column).gather(column.codes)


def _quarters(figures: pl.Series) -> pl.Series:
    """
    >>> _quarters(pl.Series([20.0, 31, 45, 70])).to_list()
    ['up to 20', 'over 20, up to 31', 'over 31, up to 45', 'over 45']
    """
    cuts = np.unique(np.quantile(figures.drop_nulls().to_numpy(), [0.25, 0.5, 0.75], method="inverted_cdf"))
    ends = [f"{cut:.10g}" for cut in cuts]
    between = [f"over {low}, up to {high}" for low, high in pairwise(ends)]
    labels = pl.Series([f"up to {ends[0]}", *between, f"over {ends[-1]}"])
    return labels.gather(np.searchsorted(cuts, figures.fill_null(0).to_numpy())).set(figures.is_null(), None)


def _free(name: str, baskets: Baskets) -> str:
    return f"{name} (customer)" if name in baskets.info.columns or name in RESERVED else name
