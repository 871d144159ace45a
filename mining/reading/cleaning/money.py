"""From what lines state to net sales: lines that are no sale, returns, discounts and refunds."""

from dataclasses import dataclass, field

import numpy as np

from mining.baskets import merge_lines
from mining.reading.cleaning.figures import numbers_in
from mining.reading.cleaning.marks import KIND, Kinds
from mining.reading.cleaning.totals import total_rows
from mining.reading.column import Ids, Mask
from mining.reading.ledger import Check, Reason
from mining.reading.plan import Plan
from mining.reading.table import Table
from mining.reading.values.money import Figures, discount_off, per_order, sum_by_order


@dataclass
class Net:
    """Each line's `quantity`, `amount` and `cost`, as far as they are known, with NaN for a blank."""

    figures: dict[str, Figures]
    left_out: list[tuple[Mask, Reason]] = field(default_factory=list)
    # What has come off the amounts of sales, and so is no longer seen in them.
    discounts: float = 0.0
    refunds: float = 0.0
    checks: list[Check] = field(default_factory=list)

    def drop(self, lines: Mask, reason: Reason) -> None:
        """Leave out lines that are worth nothing."""
        if lines.any():
            self.left_out.append((lines, reason))
            self.figures = {name: np.where(lines, 0, figure) for name, figure in self.figures.items()}

    def take_back(self, lines: Mask) -> None:
        """Make lines negative, whatever their signs."""
        if lines.any():
            quantities = self.figures.get("quantity", np.full(len(lines), np.nan))
            self.figures["quantity"] = np.where(lines & np.isnan(quantities), 1, quantities)
            self.figures = {name: np.where(lines, -np.abs(x), x) for name, x in self.figures.items()}


def marked(figures: dict[str, Figures], kinds: Kinds | None, baskets: Ids, items: Ids) -> Net:
    """The figures with returns made negative, and with nothing for lines that were no sale."""
    net = Net(figures)
    if kinds is None:
        return net
    returns, undone, voids = (kinds == KIND[kind] for kind in ("return", "undone", "void"))
    if voids.any():
        entries = merge_lines(baskets + 1, items + 1, 0)[1]
        takes_back = np.bincount(entries, ~voids)[entries] > 0
        returns, undone = returns | (voids & takes_back), undone | (voids & ~takes_back)
    # Where the till has made a line negative itself, the sale that it takes back is another line.
    for name in {"quantity", "amount"} & {*net.figures}:
        negative = net.figures[name] < 0
        returns, undone = returns | (undone & negative), undone & ~negative
    net.take_back(returns)
    net.drop(kinds == KIND["neither"], Reason.NO_SALE)
    net.drop(kinds == KIND["unpaid"], Reason.UNPAID)
    net.drop(undone | (kinds == KIND["cancelled"]), Reason.VOID)
    return net


def settle(net: Net, table: Table, plan: Plan, baskets: Ids, items: Ids) -> None:
    """Take totals, discounts, returns and refunds out of the figures of a table with an item on each row."""
    totals, check = total_rows(table, plan, baskets)
    net.drop(totals, Reason.REMARK)
    net.checks += filter(None, [check])
    if "amount" in net.figures:
        if not plan.adjusts_prices:
            _negative_money(net, baskets, items)
        _discounts(net, table, plan, baskets)
    if plan.options.returned:
        _returned_units(net, numbers_in(table[plan.options.returned], plan.options))
    if plan.options.order_refund and "amount" in net.figures:
        refunds = _of_orders(table, plan, [plan.options.order_refund], baskets)
        net.refunds += _spread(net, refunds, baskets)


def _negative_money(net: Net, baskets: Ids, items: Ids) -> None:
    """Money paid out on a positive quantity is a return, unless it only lowers the price of another line."""
    amounts, quantities = net.figures["amount"], net.figures.get("quantity")
    if quantities is None or not (lines := (amounts < 0) & (quantities > 0)).any():
        return
    net.take_back(lines)
    rows = np.flatnonzero(np.isin(baskets, baskets[lines]))
    entries = merge_lines(baskets[rows] + 1, items[rows] + 1, 0)[1]
    units, money = (np.bincount(entries, np.nan_to_num(net.figures[n][rows])) for n in ("quantity", "amount"))
    net.figures["quantity"][rows[lines[rows] & ((units <= 0) & (money > 0.005))[entries]]] = 0


def _discounts(net: Net, table: Table, plan: Plan, baskets: Ids) -> None:
    options, before = plan.options, net.figures["amount"]
    if not (options.discount or options.order_discount or options.order_total):
        return
    for name in options.discount:
        amounts, given = net.figures["amount"], numbers_in(table[name], options)
        quantities = np.nan_to_num(net.figures.get("quantity", np.ones(len(amounts))), nan=1)
        off = discount_off(amounts, quantities, given, options.discount_as or "amount")
        net.figures["amount"] = amounts - np.sign(amounts) * off
        net.discounts += float(off[amounts > 0].sum())
    sums = sum_by_order(net.figures["amount"], baskets)
    stated = np.full(len(sums), np.nan)
    if options.order_total:
        stated = per_order(numbers_in(table[options.order_total], options), baskets)
        stated -= _of_orders(table, plan, plan.order_charges, baskets)
    if options.order_discount:
        off = _of_orders(table, plan, options.order_discount, baskets)
        if plan.order_discount_is_total:
            rest = off - (sum_by_order(before, baskets) - sums)
            off = np.where(np.isnan(stated), rest, np.minimum(off, sums - stated)).clip(min=0)
        net.discounts += _spread(net, off, baskets)
    if options.order_total:
        _check_orders(net, options.order_total, stated, sums, baskets)


def _check_orders(net: Net, name: str, stated: Figures, undiscounted: Figures, baskets: Ids) -> None:
    """A subtotal may be before the order's discount or after it. Only sales are compared."""
    sums = sum_by_order(net.figures["amount"], baskets)
    orders = ~np.isnan(stated) & (undiscounted > 0)
    sums = min(sums, undiscounted, key=lambda some: np.abs(some - stated)[orders].sum())
    if orders.any():
        differing = np.abs(sums - stated) > 0.0051 * (1 + sum_by_order(np.ones(len(baskets)), baskets))
        totals = float(stated[orders].sum()), float(sums[orders].sum())
        net.checks.append(Check(name, *totals, int(orders.sum()), int(differing[orders].sum())))


def _of_orders(table: Table, plan: Plan, names: list[str] | tuple[str, ...], baskets: Ids) -> Figures:
    sizes = (per_order(numbers_in(table[name], plan.options), baskets) for name in names)
    return sum(map(np.nan_to_num, sizes), np.zeros(int(baskets.max(initial=-1)) + 2))


def _spread(net: Net, off: Figures, baskets: Ids) -> float:
    """Take money off each order's sales in proportion, but no more than they come to. Returns how much."""
    amounts = net.figures["amount"]
    sales = np.nan_to_num(amounts).clip(min=0)
    sums = sum_by_order(sales, baskets)
    taken = sales * np.divide(off, sums, out=np.zeros_like(sums), where=sums > 0).clip(max=1)[baskets]
    net.figures["amount"] = amounts - taken
    return float(taken.sum())


def _returned_units(net: Net, returned: Figures) -> None:
    sold = np.nan_to_num(net.figures.get("quantity", np.ones(len(returned))))
    share = np.divide(np.abs(np.nan_to_num(returned)), sold, out=np.zeros(len(sold)), where=sold > 0).clip(
        max=1
    )
    if "amount" in net.figures:
        net.refunds += float(np.nansum(net.figures["amount"] * share))
    net.figures = {name: figure * (1 - share) for name, figure in net.figures.items()}
    net.drop(share == 1, Reason.RETURNED)
