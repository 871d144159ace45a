"""Which money is a line's, by what an order's lines add up to."""

import numpy as np

from mining.reading.detect.arithmetic import Figures, Numbers, equal, looks_like_money
from mining.reading.detect.order_figures import counts_goods, is_order_figure, later_lines
from mining.reading.detect.roles import Roles
from mining.reading.topics import mentions
from mining.reading.values.money import per_order, sum_by_order


def drop_subtotal(roles: Roles, numbers: Numbers) -> None:
    """An "amount" that several lines share, and that is their sum, is a shipment's or an order's."""
    amount, price = roles["amount"], roles["price"]
    if not amount or not price or "amount" in roles.fixed:
        return
    lines, parts = numbers[price] * numbers.quantities(), roles.groups("basket", "amount")
    odd = (numbers[amount] > 0) & (lines > 0) & ~equal(lines, numbers[amount])
    summed = equal(sum_by_order(lines, parts)[parts], numbers[amount])[odd]
    if summed.sum() > 1 and summed.mean() > 0.5:
        roles.given["subtotal"] = roles.given.pop("amount")


def find_by_order_totals(roles: Roles, numbers: Numbers) -> None:
    """With no amount yet: the column that adds up to orders' totals, as it stands or times the quantity."""
    if roles["amount"] or "amount" in roles.unread or {"amount", "price"} & roles.fixed:
        return
    price, baskets, quantities = roles["price"], roles.groups("basket"), numbers.quantities()
    free = [column for column in numbers.free() if not mentions(column.name, "cost", "charge", "discount")]
    # Weights and points add up too, so one of the two has to be known for money.
    totals = [c for c in free if (price or looks_like_money(c)) and is_order_figure(roles, c)]
    totals = [c for c in totals if not counts_goods(roles, numbers[c], quantities)]
    # Orders of single units cannot tell whether a price is one unit's.
    telling = np.nan_to_num(quantities, nan=1) != 1 if price and roles["quantity"] else later_lines(baskets)
    orders = sum_by_order(telling.astype(np.float64), baskets) > 0

    def adds_up(figures: Figures) -> bool:
        sums = sum_by_order(figures, baskets)
        agree = (equal(sums, per_order(numbers[total], baskets))[orders] for total in totals)
        return bool(orders.sum() > 1) and any(some.mean() > 0.9 for some in agree)

    for column in [price] if price else [column for column in free if column not in totals]:
        if adds_up(numbers[column]):
            roles.given.update(amount=(column.name,), price=())
            return
        if adds_up(numbers[column] * quantities):
            roles.given["price"] = (column.name,)
            return
