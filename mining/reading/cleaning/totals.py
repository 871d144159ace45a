"""Rows that sum other rows, whatever their words, and how the lines compare with them."""

import numpy as np
import polars as pl

from mining.reading import patterns
from mining.reading.column import Ids, Mask
from mining.reading.ledger import Check, Reason
from mining.reading.plan import Plan
from mining.reading.table import Table
from mining.reading.topics import mentions
from mining.reading.values.money import Figures, sum_by_order
from mining.reading.values.numbers import parse_numbers


def total_rows(table: Table, plan: Plan, baskets: Ids) -> tuple[Mask, Check | None]:
    options = plan.options
    items, name = table[options.columns("item")[0]], options.amount or options.price or options.quantity
    totals = items.where(items.values.is_in(plan.total_items))
    loose = ~items.filled | (baskets < 0)
    if options.fill_down:
        loose |= items.where(items.values.str.contains(patterns.TOTAL))
    if not name or not (loose.any() or totals.any() or table.totals):
        return totals, None
    column, decimal = table[name], options.decimal or "."
    figures = column.parsed(parse_numbers, decimal).fill_null(0).to_numpy()[column.codes]
    rows = np.flatnonzero(loose & ~totals & (figures != 0))
    if len(rows):
        lines = figures.copy()
        lines[loose | totals] = 0
        totals[rows] = _are_sums(table, plan, baskets, lines, figures[rows], rows)
    # Neither a sum of unit prices nor the total of a file that has lost its copies says anything of sales.
    if name != options.amount or any(part.reason is Reason.COPY for part in table.left_out):
        return totals, None
    if not (totals.any() or table.totals):
        return totals, None
    files = table.files.codes if table.files else np.zeros(len(table), np.int32)
    stated = [figures[totals & (files == file)] for file in np.unique(files[totals])]
    for cells in table.totals:
        texts = [
            next((cell for own, cell in row.items() if own.casefold() == name.casefold()), None)
            for row in cells
        ]
        stated.append(parse_numbers(pl.Series(texts, dtype=pl.String), decimal).drop_nulls().to_numpy())
    return totals, _check(name, [part for part in stated if len(part)], float(figures[~totals].sum()))


def _are_sums(
    table: Table, plan: Plan, baskets: Ids, lines: Figures, stated: Figures, rows: np.ndarray
) -> Mask:
    """Which `rows`, of those with no item or no id, sum the `lines` of their file, receipt or section."""

    def same(sums: Figures) -> Mask:
        return np.abs(sums - stated) <= 0.011 + 1e-7 * np.abs(stated)

    files = table.files.codes if table.files else np.zeros(len(table), np.int32)
    file_sums = np.bincount(files, lines)[files[rows]] if table.files else lines.sum()
    of_file = same(file_sums) & (np.count_nonzero(lines) > 1)
    # Such rows are few, so only the receipts that have one are summed.
    wanted = np.zeros(int(baskets.max()) + 2, np.bool_)
    wanted[baskets[rows]] = True
    near = np.flatnonzero(wanted[baskets])
    # A subtotal closes the lines since an earlier such row, and a heading opens those up to a later one.
    running = np.cumsum(lines)
    marks = np.unique(np.round(np.concatenate([[0], running[rows], running[-1:]]), 2))
    closes, opens = (_is_near(running[rows] + sign * stated, marks) for sign in (-1, 1))
    of_part = closes | opens | same(sum_by_order(lines[near], baskets[near])[baskets[rows]])
    found = of_file | (of_part & (of_part[~of_file].sum() > 0.7 * (~of_file).sum()))
    # A total that does not add up is still no sale. It has no receipt or day, and is labelled or last.
    alone = sum_by_order(np.abs(lines[near]), baskets[near])[baskets[rows]] == 0
    for name in plan.options.time[:1]:
        alone &= ~table[name].at(rows).str.contains(r"\d").fill_null(False).to_numpy()
    doubtful = np.flatnonzero(alone & ~found)
    last = np.append(files[1:] != files[:-1], True)[rows[doubtful]]
    itemless = ~table[plan.options.columns("item")[0]].filled[rows[doubtful]]
    found[doubtful] = last & itemless & last.all()
    for at in doubtful[:1000]:
        found[at] |= any(
            mentions(cell, "total") and len(cell.split()) < 4 for cell in table.cells(rows[at])[:3]
        )
    return found


def _is_near(values: Figures, marks: Figures) -> Mask:
    """Whether each value is within a cent of one of these ascending marks."""
    return np.searchsorted(marks, values - 0.016) < np.searchsorted(marks, values + 0.016)


def _check(name: str, stated: list[Figures], read: float) -> Check | None:
    """A file's total is its last such row, its first, or the sum of its subtotals, which may stand twice."""
    if not stated:
        return None
    whole = sum(part.sum() for part in stated)
    ways = [sum(part[-1] for part in stated), sum(part[0] for part in stated), whole]
    ways += [whole / 2] if all(len(part) > 2 for part in stated) else []
    return Check(name, float(min(ways, key=lambda total: abs(total - read))), read)
