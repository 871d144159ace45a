"""Lines that repeat what their receipt says already: its total, or its goods once for each payment."""

import numpy as np
import polars as pl

from mining.reading import patterns
from mining.reading.column import Column, Ids, Mask, differs
from mining.reading.detect.arithmetic import Numbers, equal
from mining.reading.detect.roles import Roles
from mining.reading.topics import mentions
from mining.reading.values.money import sum_by_order


def find_total_items(roles: Roles, numbers: Numbers) -> tuple[str, ...]:
    """The "items" whose line equals the sum of its receipt's other lines, on nearly every receipt."""
    column, baskets, amounts = roles["item"], roles.groups("basket"), numbers.amounts()
    if not column or amounts is None or not (money := roles["amount"] or roles["price"]):
        return ()
    items = roles.head(column)
    worded = items.where(items.values.str.contains(patterns.TOTAL))
    # A total has no quantity, or the receipt's, so it is the figure as written that has to match.
    written = np.abs(numbers[money])
    amounts = np.where(worded, 0, np.nan_to_num(amounts))
    sums = sum_by_order(amounts, baskets)[baskets]
    matches = equal(written, np.abs(sums - amounts)) & (written > 0)
    if not matches.any() and not worded.any():
        return ()
    others = sum_by_order((~worded).astype(np.float64), baskets)[baskets] - ~worded
    lines = pl.DataFrame(
        {"item": items.values.gather(items.codes), "worded": worded, "match": matches, "others": others}
    )
    # With one other line, two goods of the same price would pass. With tax, a total exceeds the sum.
    lines = lines.with_columns(above=written >= sums - 0.02, telling=matches & (others > 1)).filter(
        pl.col("others") > 0
    )
    by_sum = (pl.col("match").mean() >= 0.9) & (pl.col("telling").sum() >= 3)
    by_word = pl.col("worded").any() & (pl.col("above").mean() >= 0.8)
    found = lines.drop_nulls("item").group_by("item").agg(total=by_sum | by_word).filter("total")
    return tuple(found["item"].sort())


def find_payments(roles: Roles) -> tuple[str, ...]:
    """The columns of a payment, if a receipt that was paid in parts has all of its lines for each part."""
    baskets = roles.groups("basket")
    if not (varying := [c for c in roles.free() if differs(roles.head(c).ids, baskets).any()]):
        return ()
    goods = roles.groups("item", "quantity", "price", "amount")
    again = pl.DataFrame({"basket": baskets, "goods": goods}).filter(pl.col("basket") >= 0).is_duplicated()
    if not again.any():
        return ()
    named = [column for column in varying if mentions(column.name, "payment")]
    for columns in [named, *([column] for column in varying)]:
        if not columns:
            continue
        parts = _parts(baskets, goods, [roles.head(column) for column in columns])
        split = parts.filter(pl.col("parts") > 1).unique("basket")
        repeated = split.filter("alike")
        # Under an unknown name it takes more: a line's number also parts two lines of the same item.
        enough = len(repeated) > 0 if columns is named else (repeated["kinds"] > 1).sum() >= 3
        if enough and len(repeated) >= 0.9 * len(split):
            roles.given["payments"] = tuple(column.name for column in columns)
            return roles.given["payments"]
    return ()


def repeated_for_payments(baskets: Ids, goods: np.ndarray, payments: list[Column]) -> Mask:
    """The rows of each payment after its receipt's first, where all of its payments have the same lines."""
    return _parts(baskets, goods, payments).select(pl.col("alike") & pl.col("later")).to_series().to_numpy()


def _parts(baskets: Ids, goods: np.ndarray, payments: list[Column]) -> pl.DataFrame:
    part = pl.DataFrame({str(at): column.ids for at, column in enumerate(payments)}).hash_rows()
    rows = pl.DataFrame({"basket": baskets, "goods": pl.Series(goods).hash(), "part": part})
    digest = pl.col("goods").sum().over("basket", "part")
    return rows.with_columns(digest=digest).with_columns(
        parts=pl.col("part").n_unique().over("basket"),
        kinds=pl.col("goods").n_unique().over("basket"),
        alike=(pl.col("digest").n_unique().over("basket") == 1) & (pl.col("basket") >= 0),
        later=pl.col("part") != pl.col("part").first().over("basket"),
    )
