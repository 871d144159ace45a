"""Apply a `Plan` to a table: baskets, and the ledger of what became of each line. Nothing is guessed here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from mining.baskets import Baskets, merge_lines, sum_lines
from mining.core.job import Job
from mining.core.rows import Rows
from mining.reading import patterns
from mining.reading.cleaning.figures import line_figures
from mining.reading.cleaning.items import Items, name_items
from mining.reading.cleaning.marks import row_kinds
from mining.reading.cleaning.money import Net, marked, settle
from mining.reading.column import Column, Ids, Mask, first_rows
from mining.reading.detect.copies import row_digests
from mining.reading.detect.receipts import Times, copied_rows, label_baskets, number_baskets, row_times
from mining.reading.detect.repeats import repeated_for_payments
from mining.reading.ledger import EXAMPLES, Ledger, LeftOut, Merge, Reason, by_reason
from mining.reading.plan import Plan
from mining.reading.table import Table
from mining.reading.values.dates import NO_TIME, as_datetimes
from mining.reading.values.layouts import LAYOUTS, Lines
from mining.reading.values.money import Figures
from mining.reading.values.spelling import one_spelling

_STAGE = "Making baskets"
_REASONS = list(Reason)
_NOTHING = 1e-9  # Weights that cancel, such as 0.1 + 0.2 - 0.3, need not sum to exactly zero.


@dataclass
class _Fates:
    """For each line, 0 while it is kept, or else 1 + the index of the first reason that left it out."""

    codes: np.ndarray

    @property
    def kept(self) -> Mask:
        return self.codes == 0

    def leave_out(self, lines: Mask, reason: Reason) -> None:
        if lines.any():
            self.codes[lines & self.kept] = 1 + _REASONS.index(reason)


def clean(table: Table, plan: Plan, job: Job | None = None) -> tuple[Baskets, Ledger]:
    """The work goes through the shared pool, so this must not be called from inside it."""
    job, options = job or Job(), plan.options
    table = job.run(_STAGE, lambda: _without_repeats(table, plan))
    lines = job.run(_STAGE, lambda: LAYOUTS[options.layout or "item-per-line"](table, plan))
    steps: list[Callable[[], Any]] = [
        lambda: _baskets(table, plan),
        lambda: name_items(table, lines, plan),
        lambda: line_figures(table, options) if plan.by_line else _quantities(lines),
    ]
    parts = job.map(_STAGE, lambda step: step(), steps)
    return job.run(_STAGE, lambda: _assemble(table, plan, lines, *parts))


def _without_repeats(table: Table, plan: Plan) -> Table:
    table = table.without(copied_rows(table, plan), Reason.COPY)
    if not plan.payments:
        return table
    baskets = number_baskets(table, plan, row_times(table, plan))[0]
    payments = [table[name] for name in plan.payments]
    return table.without(repeated_for_payments(baskets, row_digests(table, plan), payments), Reason.REPEATED)


def _assemble(
    table: Table,
    plan: Plan,
    lines: Lines,
    grouped: tuple[Ids, pl.DataFrame],
    items: Items,
    figures: dict[str, Figures],
) -> tuple[Baskets, Ledger]:
    options, (row_baskets, info), ids, catalog = plan.options, grouped, items.ids, items.catalog
    owners = row_baskets if plan.by_line else row_baskets[lines.rows]
    n = int(row_baskets.max(initial=-1)) + 1
    fates = _Fates(np.zeros(len(owners), np.uint8))
    counted, kinds = "quantity" in figures, row_kinds(table, plan, row_baskets)
    net = marked(figures, kinds if kinds is None or plan.by_line else kinds[lines.rows], owners, ids)
    if plan.by_line:
        settle(net, table, plan, owners, ids)
    for gone, reason in sorted(net.left_out, key=lambda part: _REASONS.index(part[1])):
        fates.leave_out(gone, reason)
    fates.leave_out(owners < 0, Reason.BLANK_ID)
    fates.leave_out(ids < 0, Reason.BLANK_ITEM)
    if items.chosen is not None:
        fates.leave_out(items.chosen, Reason.CHOSEN)
    rows, sums = _merge(owners, ids, net.figures, n, fates, options.max_basket_size)

    # A row that listed nothing, like an all-zero one, is a basket. One that lost all of its lines is not.
    had_lines = np.zeros(n + 1, np.bool_)
    had_lines[owners] = True
    if kinds is not None:
        had_lines[row_baskets[kinds > 0]] = True
    stays = (rows.sizes > 0) | ~had_lines[:n]
    sold = np.zeros(catalog.height, np.bool_)
    sold[rows.ids] = True
    baskets = Baskets(
        Rows.from_sizes(
            rows.sizes[stays], rows.ids if sold.all() else (sold.cumsum(dtype=np.int32) - 1)[rows.ids]
        ),
        catalog.filter(sold),
        info.filter(stays) if info.width else info,
        sums.drop(*plan.unread, *["quantity"] * (not counted), strict=False),
        options.currency or "",
        plan.unread,
    )
    amounts = net.figures["amount"] if baskets.has("amount") else None
    ledger = _ledger(table, lines, fates, amounts, net, len(rows.ids), items.merges)
    return baskets, replace(ledger, splits=items.splits, not_found=items.not_found, item_notes=items.notes)


def _quantities(lines: Lines) -> dict[str, Figures]:
    return {} if lines.quantities is None else {"quantity": lines.quantities.to_numpy()}


def _baskets(table: Table, plan: Plan) -> tuple[Ids, pl.DataFrame]:
    """Each row's basket, and each basket's id, earliest time, and first value in each other column."""
    options, times = plan.options, row_times(table, plan)
    baskets, first = number_baskets(table, plan, times)

    def per_basket(column: Column, fold: bool = True) -> pl.Series:
        rows = first if column.fill == 1 else first_rows(baskets, len(first), column.filled)
        values = one_spelling(column) if fold and options.merge_names else column.values
        return values.gather(column.codes[rows]).set(pl.Series(rows < 0), None)

    info = {"basket": label_baskets(table, plan, times, first)} if options.basket else {}
    if times is not None and "time" not in plan.unread:
        info["time"] = as_datetimes(_earliest(times, baskets, len(first)))
    if options.store:
        info["store"] = per_basket(table[options.store].blanked(patterns.NULL))
    if options.customer:
        info["customer"] = per_basket(table[options.customer].blanked(patterns.ANONYMOUS), fold=False)
    for name in options.attributes:
        reserved = name in (
            "basket",
            "time",
            "store",
            "customer",
            "hour",
            "quantity",
            "amount",
            "cost",
            "levels",
        )
        info[f"{name} (attribute)" if reserved else name] = per_basket(table[name])
    return baskets, pl.DataFrame(info)


def _earliest(times: Times, baskets: Ids, n: int) -> Times:
    earliest = np.full(n + 1, NO_TIME)
    np.minimum.at(earliest, baskets, times)
    return earliest[:n]


def _merge(
    owners: Ids, ids: Ids, figures: dict[str, Figures], n: int, fates: _Fates, max_size: int | None
) -> tuple[Rows, pl.DataFrame]:
    """Merge the kept lines, then drop what was not bought on balance, and the baskets over the size limit."""
    kept = fates.kept
    if not kept.all():
        owners, ids, figures = owners[kept], ids[kept], {name: x[kept] for name, x in figures.items()}
    rows, entries = merge_lines(owners, ids, n)
    sums = sum_lines(pl.DataFrame(figures, nan_to_null=True), entries, len(rows.ids))
    bought = np.ones(len(rows.ids), np.bool_)
    left = _Fates(np.zeros(len(entries), np.uint8))
    if (balance := _balance(figures)) is not None:
        plain = balance is figures.get("quantity")
        net = sums["quantity"].to_numpy() if plain else np.bincount(entries, balance, len(bought))
        bought = net > (_NOTHING if "quantity" in figures else -_NOTHING)
        unsold = ~bought[entries]
        left.leave_out(unsold & (balance < 0), Reason.RETURN)
        left.leave_out(unsold & (balance > 0), Reason.RETURNED)
        left.leave_out(unsold, Reason.ZERO)
    sizes = rows.sizes if bought.all() else rows.sizes - np.bincount(rows.owners[~bought], minlength=n)
    if max_size and (giant := sizes > max_size).any():
        left.leave_out(giant[owners], Reason.GIANT)
        bought &= ~giant[rows.owners]
        sizes[giant] = 0
    fates.codes[kept] = left.codes
    return (
        (rows, sums)
        if bought.all()
        else (Rows.from_sizes(sizes, rows.ids[bought]), sums.filter(bought) if sums.width else sums)
    )


def _balance(figures: dict[str, Figures]) -> Figures | None:
    """What each line adds to or takes from its item: its quantity, or else its amount."""
    quantities, amounts = figures.get("quantity"), figures.get("amount")
    if quantities is None:
        return None if amounts is None else _or_zero(amounts)
    if not (blank := np.isnan(quantities)).any():
        return quantities
    return np.where(blank, 1.0 if amounts is None else 1.0 - 2.0 * (amounts < 0), quantities)


def _or_zero(figures: Figures) -> Figures:
    return np.where(blank, 0, figures) if (blank := np.isnan(figures)).any() else figures


def _ledger(
    table: Table,
    lines: Lines,
    fates: _Fates,
    amounts: Figures | None,
    net: Net,
    kept: int,
    merges: tuple[Merge, ...],
) -> Ledger:
    money = None if amounts is None else _or_zero(amounts)
    gone = np.flatnonzero(fates.codes)
    left_out = list(table.left_out)
    for code in np.unique(fates.codes[gone]):
        these = gone[fates.codes[gone] == code]
        amount = None if money is None else float(money[these].sum())
        examples = table.examples(lines.rows[these[:EXAMPLES]])
        left_out.append(LeftOut(_REASONS[code - 1], len(these), amount, examples))
    return Ledger(
        read=len(fates.codes) + sum(part.lines for part in table.left_out),
        left_out=by_reason(left_out),
        merged=len(fates.codes) - len(gone) - kept,
        kept=kept,
        gross=None if money is None else float(money.clip(min=0).sum()) + net.discounts + net.refunds,
        returned=None if money is None else abs(float(money.clip(max=0).sum())) + net.refunds,
        discounts=None if money is None else net.discounts or None,
        checks=() if money is None else tuple(net.checks),
        merges=merges,
    )
