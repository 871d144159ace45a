"""A marketplace's "total" may be what it pays out after its fees, and not what the goods sold for."""

import numpy as np

from mining.errors import InputError
from mining.reading.column import Column
from mining.reading.detect.arithmetic import Figures, Numbers, agreement
from mining.reading.detect.roles import Roles
from mining.reading.topics import mentions


def doubt_payout(roles: Roles, numbers: Numbers) -> None:
    """Ask, if the amount falls short of another figure by the fees."""
    amount, price = roles["amount"], roles["spare price"]
    if not amount or {"amount", "price"} & roles.fixed:
        return
    free = [column for column in numbers.free() if not mentions(column.name, "discount", "return")]
    fees = [c for c in free if mentions(c.name, "fee") or np.nanmax(numbers[c]) <= 0]
    if not fees:
        return
    lead = f"{amount.name} may be what is paid out after {fees[0].name}."
    for column in free:
        if column not in fees and _is_before(numbers[column], numbers, amount, fees):
            message = f"{lead} Which holds what the whole line sold for?"
            roles.unread.setdefault("amount", InputError(message, "amount", [column.name, amount.name]))
    if price and _is_before(numbers[price] * numbers.quantities(), numbers, amount, fees):
        message = f"{lead} Does {price.name} hold what one unit sold for?"
        roles.unread.setdefault("amount", InputError(message, "price", [price.name, ""]))


def _is_before(sales: Figures, numbers: Numbers, amount: Column, fees: list[Column]) -> bool:
    paid, sizes = numbers[amount], [np.abs(np.nan_to_num(numbers[fee])) for fee in fees]
    rows, gap = (paid > 0) & (sales > 0), sales - paid
    if not rows.any() or (gap[rows] > 0.02).mean() < 0.8:
        return False
    if any(agreement(gap, size, rows) > 0.6 for size in (*sizes, np.sum(sizes, axis=0))):
        return True
    # Shipping may be both paid for and charged, so fees that are written as negative need only come near.
    taken = sum(size for size, fee in zip(sizes, fees, strict=True) if np.nanmax(numbers[fee]) <= 0)
    return bool((gap <= taken + 0.02)[rows].mean() > 0.8)
