"""Receipts that several files hold: the same file given twice, or exports whose periods overlap."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.reading.column import Column, Ids, Mask, differs
from mining.reading.plan import Plan
from mining.reading.table import Table

_MIX = np.uint64(0x9E3779B97F4A7C15)


def copied_receipts(table: Table, plan: Plan, receipts: Ids, timed: bool) -> Mask:
    """The rows of every copy but one. Rows with the same number in `receipts` have one id, store and time.

    Two tills may ring up the same number and goods by chance, so files overlap only if most of the receipts
    that they share agree. The later file's copy stays, as its status is newer, unless it is cut short.
    Where receipts are `timed` to the minute, one that was edited between the exports is a copy too.
    """
    copied = np.zeros(len(table), np.bool_)
    if not table.files or not (strays := differs(table.files.codes, receipts)).any():
        return copied
    rows = np.flatnonzero(np.isin(receipts, receipts[strays]))
    lines = pl.DataFrame(
        {"receipt": receipts[rows], "file": table.files.codes[rows], "line": row_digests(table, plan)[rows]}
    )
    tally = lines.group_by("receipt", "file", "line").len()
    sizes = lines.group_by("receipt", "file").len("size")
    pair, earlier = ["receipt", "file", "file_later"], pl.col("file") < pl.col("file_later")
    common = tally.join(tally, on=["receipt", "line"], suffix="_later").filter(earlier)
    common = common.group_by(pair).agg(common=pl.min_horizontal("len", "len_later").sum())
    pairs = sizes.join(sizes, on="receipt", suffix="_later").filter(earlier).join(common, on=pair, how="left")
    shared = pl.col("common").fill_null(0)
    agree = shared > 0 if timed else shared == pl.max_horizontal("size", "size_later")
    within = shared == pl.min_horizontal("size", "size_later")
    cut_short = within & (pl.col("size_later") < pl.col("size"))
    copies = pairs.filter(agree.mean().over("file", "file_later") > 0.5, agree | within).select(
        "receipt", file=pl.when(cut_short).then("file_later").otherwise("file")
    )
    copied[lines.with_columns(row=rows).join(copies, on=["receipt", "file"], how="semi")["row"]] = True
    return copied


def copied_files(table: Table, plan: Plan) -> Mask:
    """The rows of files that repeat an earlier one. With no ids, nothing less shows a copy."""
    assert table.files
    files, digests = table.files.codes, row_digests(table, plan)
    sums = np.zeros(len(table.files.spellings), np.uint64)
    np.add.at(sums, files, digests)
    return ~pl.Series(sums).is_first_distinct().to_numpy()[files]


def row_digests(table: Table, plan: Plan) -> NDArray[np.uint64]:
    """A number that is equal for rows that sell the same."""
    roles = ("item", "quantity", "price", "amount", *(() if plan.options.basket else ("time",)))
    names = [name for role in roles for name in plan.options.columns(role)]
    digests = np.zeros(len(table), np.uint64)
    for name in (*names, *plan.listed, *plan.ticked, *plan.valued):
        digests = digests * _MIX + _hashes(table[name])
    if table.rest:
        np.add.at(digests, table.rest.rows, _hashes(table.rest.column))
    return pl.Series(digests).hash().to_numpy()


def _hashes(column: Column) -> NDArray[np.uint64]:
    """A spreadsheet saves 2.50 as 2.5, which is still the same line."""
    numbers = column.values.cast(pl.Float64, strict=False).cast(pl.String)
    texts = numbers.zip_with(column.values.str.len_bytes() < 12, column.values).fill_null(column.values)
    return texts.hash().to_numpy()[column.codes]
