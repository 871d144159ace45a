"""What columns of numbers are, by how they add up: quantity times price gives the amount, in any language."""

from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from mining.reading import contents, patterns, vocabulary
from mining.reading.column import Column, Mask
from mining.reading.detect.order_figures import is_order_figure
from mining.reading.detect.roles import Roles
from mining.reading.topics import mentions
from mining.reading.values.numbers import parse_numbers

Figures = NDArray[np.float64]
_MOST_COLUMNS = 24
_MOST_ROWS = 300


class Numbers:
    """The numbers in the table's first rows, with NaN for a cell that holds none."""

    def __init__(self, roles: Roles, decimal: str) -> None:
        self.roles, self.decimal = roles, decimal
        self._parsed: dict[str, Figures] = {}

    def __getitem__(self, column: Column) -> Figures:
        if column.name not in self._parsed:
            head = self.roles.head(column)
            self._parsed[column.name] = parse_numbers(head.values, self.decimal).to_numpy()[head.codes]
        return self._parsed[column.name]

    def free(self) -> list[Column]:
        """The columns of numbers that have no role and are not all zero."""
        return [c for c in self.roles.free() if is_figure(c) and np.nan_to_num(self[c]).any()][:_MOST_COLUMNS]

    def quantities(self) -> Figures:
        column = self.roles["quantity"]
        return self[column] if column else np.ones(len(self.roles.groups()))

    def amounts(self) -> Figures | None:
        """What each line comes to by the roles given so far."""
        if amount := self.roles["amount"]:
            return self[amount]
        return self[price] * self.quantities() if (price := self.roles["price"]) else None


def is_figure(column: Column) -> bool:
    known = column.sample.filter(~column.sample.str.contains(patterns.UNKNOWN))
    if not len(known) or contents.is_dates(column) or column.share(r"^\D{0,4}[\d.,]") < 0.3:
        return False
    return parse_numbers(known, ".").count() > 0.9 * len(known)


def equal(one: Figures, other: Figures) -> Mask:
    """Equal but for rounding to cents, of the figure or of a unit price behind it."""
    return np.abs(one - other) <= 0.0151 + 0.001 * np.abs(other)


def agreement(one: Figures, other: Figures, rows: Mask) -> float:
    """The share of these rows in which the figures are equal in size."""
    return float(equal(np.abs(one[rows]), np.abs(other[rows])).mean()) if rows.any() else 0.0


def find_by_product(roles: Roles, numbers: Numbers) -> None:
    """Give the open ones of quantity, price and amount to columns that multiply out."""
    quantity, price, amount = (roles[role] for role in ("quantity", "price", "amount"))
    free = [c for c in numbers.free() if not mentions(c.name, "cost", "charge", "discount", "measure")]
    free = [c for c in free if mentions(c.name, "quantity") or not is_order_figure(roles, c)]
    if not free or {"price", "amount"} & roles.fixed:
        return
    counts = [quantity] if quantity else [c for c in free if "quantity" not in roles.given]
    money = [*filter(None, [price, amount]), *free]
    found = []
    for count in counts:
        n = numbers[count]
        rows = np.flatnonzero((np.abs(n) > 0) & (np.abs(n) != 1))[:_MOST_ROWS]
        for unit, whole in permutations([c for c in money if c is not count], 2) if len(rows) > 1 else ():
            p, a = numbers[unit][rows], numbers[whole][rows]
            telling = (np.abs(p) > 0) & (p != 1) & (np.abs(a) > 0.1)
            if telling.sum() > 1 and agreement(n[rows] * p, a, telling) >= 0.6:
                # Names break ties. Then a quantity is whole and small, and sales are larger than costs.
                named = (unit is price) + (whole is amount) + mentions(count.name, "quantity")
                counted = count.share(patterns.FRACTION) < 0.5, -np.nanmedian(np.abs(n))
                found.append(((named, *counted, np.nansum(np.abs(a))), count, unit, whole))
    if not found:
        return
    _, count, unit, whole = max(found, key=lambda hit: hit[0])
    roles.give("quantity", count)
    if amount in (None, unit):
        roles.given.update(price=(unit.name,), amount=(whole.name,))


def looks_like_money(column: Column) -> bool:
    """By its name or by its cents and currency signs. Ids, counts, rates and measurements do not."""
    name = column.name
    if (
        mentions(name, "measure", "calendar", "rate", "person")
        or vocabulary.is_key(name)
        or not is_figure(column)
    ):
        return False
    if column.share(r"[1-9]") == 0 or column.share("%") > 0.5:
        return False
    named = mentions(name, "money", "total", "discount", "charge", "cost") and not mentions(name, "quantity")
    return named or column.share(rf"\d[.,]\d\d$|{patterns.CURRENCY}") > 0.5
