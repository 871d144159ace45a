"""Discounts, returned quantities and order totals, and whether the amounts already allow for them."""

import numpy as np

from mining.errors import InputError
from mining.reading import contents, patterns, vocabulary
from mining.reading.column import Column, differs
from mining.reading.detect.arithmetic import Figures, Numbers, agreement, equal
from mining.reading.detect.order_figures import counts_goods, later_lines
from mining.reading.detect.roles import Roles
from mining.reading.options import DiscountAs, ReadOptions
from mining.reading.topics import mentions
from mining.reading.values.money import discount_off, per_order, sum_by_order

_WAYS: tuple[DiscountAs, ...] = ("amount", "per-unit", "percent", "fraction")


def find_discounts(roles: Roles, numbers: Numbers, options: ReadOptions) -> DiscountAs | None:
    """Give out the discounts that are still to come off, and return how a line's is written."""
    if (amounts := numbers.amounts()) is None:
        roles.given.update(discount=(), order_discount=())
        return None
    if "discount" not in roles.given and "amount" not in roles.fixed:
        _prefer_net_column(roles, numbers, amounts)
        amounts = numbers.amounts()
        assert amounts is not None
    for column in sorted(filter(_is_discount, numbers.free()), key=lambda c: mentions(c.name, "rate")):
        if _is_of_order(roles, numbers, column):
            if not roles["discount"] and not _is_said_to_be_net(roles):
                roles.give("order_discount", column)
        elif (pending := _is_pending(roles, numbers, column)) is False:
            roles.given["taken off"] = (*roles.given.get("taken off", ()), column.name)
        elif pending and not roles["order_discount"]:
            roles.give("discount", column)
    if not (discount := roles["discount"]):
        return None
    if way := options.discount_as or _way_of(roles, numbers, discount, amounts):
        return way
    example = discount.sample.filter(discount.sample.str.contains("[1-9]")).first() or "10"
    message = f"{discount.name} has numbers such as {example!s}. Are they percentages, or amounts of money?"
    roles.unread["amount"] = InputError(message, "discount_as", ["percent", "amount"])
    return "amount"


def _is_discount(column: Column) -> bool:
    name = column.name
    priced = mentions(name, "net", "gross") or "price" in name.casefold()
    flag = contents.is_flags(column) and not column.share(r"[.,]")
    return mentions(name, "discount") and not (
        priced or flag or mentions(name, "charge") or vocabulary.is_key(name)
    )


def _prefer_net_column(roles: Roles, numbers: Numbers, amounts: Figures) -> None:
    """Where one column is the amount less another that is a discount, it holds the net sales."""
    free, quantities = numbers.free(), numbers.quantities()
    for cut in free:
        given = np.nan_to_num(numbers[cut])
        rows = given != 0
        named = _is_discount(cut)
        # A discount is often nothing, unlike a cost or a tax.
        if not named and (
            rows.mean() > 0.8 or rows.sum() < 3 or mentions(cut.name, "cost", "charge", "return")
        ):
            continue
        for way in _WAYS if named else _WAYS[:1]:
            nets = np.abs(amounts) - discount_off(amounts, quantities, given, way)
            for net in free:
                if net is not cut and agreement(nets, numbers[net], rows) > 0.9 < agreement(
                    nets, numbers[net], nets > 0
                ):
                    before = roles.given.get("amount") or roles.given.pop("price")
                    roles.given.update(
                        {"amount": (net.name,), "taken off": (cut.name,), "before discounts": before}
                    )
                    return


def _is_said_to_be_net(roles: Roles) -> bool:
    column = roles["amount"] or roles["price"]
    return column is not None and mentions(column.name, "net")


def _is_pending(roles: Roles, numbers: Numbers, discount: Column) -> bool | None:
    """Whether a discount is still to come off the amounts. None if nothing tells."""
    amount, price = roles["amount"], roles["price"] or roles["spare price"]
    if _is_said_to_be_net(roles):
        return False
    if not amount:
        return True
    if price:
        rows = np.nan_to_num(numbers[discount]) != 0
        return agreement(numbers[price] * numbers.quantities(), numbers[amount], rows) > 0.9
    return True if mentions(amount.name, "gross") else None


def _is_of_order(roles: Roles, numbers: Numbers, column: Column) -> bool:
    """Whether a sum of money stands once for each order: on all of its lines alike, or on its first alone."""
    given, baskets = numbers[column], roles.groups("basket")
    if mentions(column.name, "rate") or column.share("%") or np.nanmax(np.abs(given)) < 1:
        return False
    later = later_lines(baskets) & (per_order(given, baskets) > 0)[baskets]
    if not later.any() or differs(roles.head(column).ids, baskets).any():
        return False
    if np.isnan(given[later]).all():
        return bool(np.isnan(given[later_lines(baskets)]).all())
    if vocabulary.is_order(column.name):
        return True
    return len(np.unique(baskets[later])) > 1 and not _may_be_percent(given)


def _may_be_percent(given: Figures) -> bool:
    sizes = np.abs(given[np.nan_to_num(given) != 0])
    return bool(len(sizes) and sizes.max() <= 100 and (sizes % 1 == 0).all() and (sizes >= 5).mean() > 0.5)


def _way_of(roles: Roles, numbers: Numbers, discount: Column, amounts: Figures) -> DiscountAs | None:
    given = np.nan_to_num(numbers[discount])
    sizes, lines = np.abs(given[given != 0]), np.abs(amounts[given != 0])
    if not len(sizes):
        return "amount"
    if discount.share("%") or mentions(discount.name, "rate"):
        return "percent" if discount.share("%") or sizes.max() > 1 else "fraction"
    baskets, quantities = roles.groups("basket"), numbers.quantities()
    for total in _order_figures(roles, numbers):
        stated, orders = per_order(numbers[total], baskets), per_order(given, baskets) > 0
        for way in _WAYS:
            nets = amounts - discount_off(amounts, quantities, given, way)
            if agreement(sum_by_order(nets, baskets), stated, orders) > 0.9:
                return way
    if discount.share(patterns.CURRENCY) or mentions(discount.name, "money"):
        return "amount"
    if sizes.max() <= 1 and (sizes < 1).any():
        return "fraction" if np.nanmedian(lines) > 5 or (sizes <= 0.3).all() else None
    if not _may_be_percent(given):
        return "amount"
    return "percent" if (sizes > lines).mean() > 0.05 else None


def _order_figures(roles: Roles, numbers: Numbers) -> list[Column]:
    """The free columns of numbers that have one value for each order."""
    baskets = roles.groups("basket")
    later = later_lines(baskets).sum()
    free = numbers.free() if later else []
    free = [c for c in free if not counts_goods(roles, numbers[c], numbers.quantities())]
    return [c for c in free if differs(roles.head(c).ids, baskets).sum() <= 0.01 * later]


def find_order_total(roles: Roles, numbers: Numbers, way: DiscountAs | None) -> tuple[str, ...]:
    """Give out the order's total, and return the columns of charges, such as shipping, that it includes."""
    amounts, baskets = numbers.amounts(), roles.groups("basket")
    if amounts is None or "order_total" in roles.given:
        return ()
    for name in roles.given.get("discount", ()):
        given = np.nan_to_num(numbers[roles.table[name]])
        amounts = amounts - np.sign(amounts) * discount_off(
            amounts, numbers.quantities(), given, way or "amount"
        )
    sums, columns = sum_by_order(amounts, baskets), _order_figures(roles, numbers)
    figures = {c.name: per_order(numbers[c], baskets) for c in columns}
    off = sum(
        np.nan_to_num(per_order(numbers[roles.table[n]], baskets))
        for n in roles.given.get("order_discount", ())
    )
    charges = [
        name for name in figures if mentions(name, "charge") and not mentions(name, "discount", "rate")
    ]
    several = np.bincount(baskets[baskets >= 0], minlength=len(sums)) > 1
    found = []
    for name, stated in figures.items():
        orders = several & (stated > 0) & (sums > 0)
        if name in charges or not orders.any():
            continue
        for added in dict.fromkeys([(), *((charge,) for charge in charges), tuple(charges)]):
            extra = sum(np.nan_to_num(figures[charge]) for charge in added)
            share = (equal(sums + extra, stated) | equal(sums + extra - off, stated))[orders].mean()
            # Tax and shipping keep a total near its lines in most orders, and not just on average.
            near = (np.abs(stated[orders] / sums[orders] - 1.1) < 0.3).mean() > 0.6 and mentions(
                name, "total", "money"
            )
            if share > 0.8 or near:
                found.append((share, -len(added), name, added))
    if not found:
        return ()
    *_, name, added = max(found, key=lambda hit: hit[:2])
    roles.given.update({"order_total": (name,), "order charges": added})
    return added


def find_returned(roles: Roles, numbers: Numbers) -> None:
    """A column that is named like a returned quantity, and never says more than was sold."""
    if roles["quantity"]:
        named = [c for c in numbers.free() if mentions(c.name, "return") and mentions(c.name, "quantity")]
        roles.give(
            "returned", *[c for c in named if not (np.abs(numbers[c]) > numbers.quantities()).any()][:1]
        )
