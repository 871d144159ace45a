"""Which columns hold quantities and money, and in which currency."""

import re

import polars as pl

from mining.errors import InputError
from mining.reading import patterns, vocabulary
from mining.reading.column import Column, follows
from mining.reading.detect.arithmetic import Numbers, find_by_product, looks_like_money
from mining.reading.detect.line_amounts import drop_subtotal, find_by_order_totals
from mining.reading.detect.order_figures import counts_goods, is_order_figure
from mining.reading.detect.payouts import doubt_payout
from mining.reading.detect.roles import Roles
from mining.reading.options import FIGURES, ReadOptions
from mining.reading.topics import Topic, mentions
from mining.reading.values.numbers import currency_of, decimal_marks, in_doubt, parse_numbers
from mining.text.words import listed

_NO_CENTS = r"Rp|IDR|₫|VND|CLP|COP|₩|KRW|[¥￥円]|JPY"
# What each column ends up in.
_FEEDS = {
    "quantity": "quantity",
    "price": "amount",
    "amount": "amount",
    "cost": "cost",
    "unit_cost": "cost",
    "profit": "cost",
}


def find_figures(roles: Roles, options: ReadOptions) -> Numbers:
    """Give out the roles of numbers, and return the means to read them."""
    for feed in ("amount", "cost"):  # Stating one way to a figure rules out the others.
        if any(roles[role] for role in _ways_to(feed)):
            roles.given.update({role: () for role in _ways_to(feed) if role not in roles.fixed})
    unread = {}
    for role in FIGURES:
        found = roles.named(role, lambda column: column.share("%") < 0.5)
        if role in ("amount", "price"):
            found = [column for column in found if not _is_of_order(roles, column)]
        roles.give(role, *(list(filter(_readable, found)) or found)[:1])
        if (column := roles[role]) and not _readable(column):
            example = next(iter(column.sample.filter(parse_numbers(column.sample, ".").is_null())), "")
            message = f"{column.name} is not used: it holds {example[:40]!r}, which is no number."
            unread[_FEEDS[role]], roles.given[role] = InputError(message, role), ()
    if options.header is False and len(signed := list(filter(_holds_returns, roles.free()))) == 1:
        roles.give("quantity", *signed)
    roles.unread |= {feed: why for feed, why in unread.items() if not any(roles[r] for r in _ways_to(feed))}
    decimal = options.decimal or _find_decimal(roles)
    numbers, before = Numbers(roles, decimal), {roles[role] for role in FIGURES}
    _check_meanings(roles, numbers)
    find_by_order_totals(roles, numbers)
    settled = "amount" in roles.unread or {"amount", "price"} & roles.stated
    if not (roles["amount"] or roles["price"] or settled):
        _find_unnamed_money(roles, numbers)
    if "quantity" not in roles.given and options.header is not False:
        _find_unnamed_quantity(roles, numbers)
    doubt_payout(roles, numbers)
    # Columns that have got a role since may show the other mark.
    more = {roles[role] for role in FIGURES} - before - {None}
    if more and not options.decimal and (again := _find_decimal(roles)) != decimal:
        decimal, numbers = again, Numbers(roles, again)
    for column in filter(None, map(roles.__getitem__, FIGURES)):
        roles.note_unread_cells(column, column.parsed(parse_numbers, decimal), "number")
    return numbers


def has_adjustments(roles: Roles) -> bool:
    """A till that writes returns as negative quantities means something else by a negative unit price."""
    quantity = roles["quantity"]
    return bool(roles["price"] and quantity and quantity.values.str.starts_with("-").any())


def find_currency(roles: Roles) -> str | None:
    """The currency beside the amounts, or in a column of its own."""
    for column in roles.table.columns:
        if (
            vocabulary.is_currency(column.name)
            and column.distinct
            and column.share(f"^(?:{patterns.CURRENCY})$") == 1
        ):
            if column.distinct == 1:
                return column.sample[0]
            roles.notes.append(f"{column.name} names several currencies. Amounts are added as they stand.")
            return None
    return next(filter(None, (currency_of(c) for role in ("amount", "price") if (c := roles[role]))), None)


def _ways_to(feed: str) -> list[str]:
    return [role for role in FIGURES if _FEEDS[role] == feed]


def _readable(column: Column) -> bool:
    known = column.sample.filter(~column.sample.str.contains(patterns.UNKNOWN))
    return 0 < len(known) <= 2 * parse_numbers(known, ".").count()


def _holds_returns(column: Column) -> bool:
    """Small whole numbers of which some are negative are quantities, even with no name to say so."""
    counts = column.share(r"^[-+]?[1-9]\d?$") > 0.9 and column.share("^-") <= 0.5
    return counts and column.values.str.contains(r"^-\d").any()


def _is_of_order(roles: Roles, column: Column) -> bool:
    if is_order_figure(roles, column):
        return True
    if column.share(patterns.INTEGER) < 1 or not vocabulary.is_plural(column.name):
        return False
    numbers = Numbers(roles, ".")
    return counts_goods(roles, numbers[column], numbers.quantities())


def _find_decimal(roles: Roles) -> str:
    columns = {role: column for role in FIGURES if (column := roles[role])}
    marks = set().union(*map(decimal_marks, columns.values()))
    if len(marks) == 1:
        return marks.pop()
    semicolons = roles.table.dialect.get("separator") == ";"
    for role, column in columns.items():
        doubtful = column.values.filter(in_doubt(column)).sort()
        # Money seldom has three decimals, but rupiah and pesos are written 35.000.
        thousands = role != "quantity" and len(doubtful) > max(column.distinct / 2, 2)
        if thousands and not marks and column.share(_NO_CENTS) > 0.9:
            return "." if doubtful.str.contains(",").any() else ","
        if len(doubtful) and (marks or semicolons or thousands or doubtful.str.contains(",").any()):
            message = (
                f"{column.name} has numbers such as {doubtful[0]}. Is the decimal mark a point or a comma?"
            )
            feeds = {
                _FEEDS[role],
                *(_FEEDS[r] for r in ("price", "unit_cost") if role == "quantity" and roles[r]),
            }
            roles.unread |= dict.fromkeys(feeds, InputError(message, "decimal", [".", ","]))
    return "."


def _find_unnamed_quantity(roles: Roles, numbers: Numbers) -> None:
    """Prices summed without their quantities would be too low, so small counts are not passed over."""
    others: tuple[Topic, ...] = (
        "calendar",
        "measure",
        "money",
        "discount",
        "return",
        "stock",
        "payment",
    )
    counts = [
        column
        for column in numbers.free()
        if not (
            mentions(column.name, *others)
            or vocabulary.is_key(column.name)
            or vocabulary.is_known(column.name)
        )
        and not is_order_figure(roles, column)
    ]
    roles.give("quantity", *[column for column in counts if mentions(column.name, "quantity")][:1])
    if roles["quantity"] or not roles["price"]:
        return
    small = [c for c in counts if c.share(r"^[1-9]\d?$") > 0.95 and c.share("^1$") > 0.05 and c.distinct > 1]
    if names := [c.name for c in small if not follows(roles.head(c), roles.groups("item"), 0)]:
        message = f"Sales need a quantity beside each price. Does {listed(names[:8], 'or')} hold it?"
        roles.unread.setdefault("amount", InputError(message, "quantity", [*names, ""]))


def _find_unnamed_money(roles: Roles, numbers: Numbers) -> None:
    """Money that grows with the quantity is the line's amount. About any other, the user is asked."""
    found = [c for c in roles.free() if looks_like_money(c) and not _is_beside_sales(c)]
    totals = [column.name for column in found if is_order_figure(roles, column)]
    found = [column for column in found if column.name not in totals and not _is_of_order(roles, column)]
    if totals and not found:
        roles.notes.append(
            f"{totals[0]} has one figure for a whole basket, so what each item sold for is unknown."
        )
    if not found or roles.table.dialect.get("header") is False:
        return
    grows = _grows(roles, found[0], numbers.decimal) if len(found) == 1 else None
    if len(found) == 1 and not roles["quantity"] and mentions(found[0].name, "money"):
        grows = "price" not in found[0].name.casefold()
    if grows is not None and (grows or mentions(found[0].name, "money")):
        roles.given["amount" if grows else "price"] = (found[0].name,)
        return
    names = [column.name for column in found]
    priced = all("price" in name.casefold() for name in names)
    what = "the price of one unit" if priced else "what the whole line sold for"
    message = f"No money is read yet. Does {listed(names[:8], 'or')} hold {what}?"
    roles.unread["amount"] = InputError(message, "price" if priced else "amount", [*names, ""])


def _is_beside_sales(column: Column) -> bool:
    """Such as a tax or a discount. A "discounted price (incl. tax)" is neither."""
    name = re.sub(r"(?i)discounted|\(.*|\b(?:in|ex)cl.*", "", column.name)
    return mentions(name, "cost", "charge", "discount")


def _check_meanings(roles: Roles, numbers: Numbers) -> None:
    """Names mislead: "amount" may count units, "price" may be the line's total, and "cost" a unit's."""

    def move(role: str, to: str) -> None:
        if roles[role] and not roles[to] and not {role, to} & roles.fixed:
            roles.given[to], roles.given[role] = roles.given[role], ()

    amount, decimal = roles["amount"], numbers.decimal
    if (
        amount
        and vocabulary.squash(amount.name) == "amount"
        and roles["price"]
        and amount.share(r"^-?\d{1,3}$") == 1
    ):
        sizes = parse_numbers(amount.sample, decimal).abs()
        if (sizes <= 3).sum() > len(sizes) / 2:
            move("amount", "quantity")
    find_by_product(roles, numbers)
    amount = roles["amount"]
    if (
        amount
        and not roles["price"]
        and not mentions(amount.name, "total")
        and _grows(roles, amount, decimal) is False
    ):
        move("amount", "price")
        if roles["price"]:
            roles.notes.append(
                f"{amount.name} does not grow with the quantity, so it is read as one unit's price."
            )
    if (
        (price := roles["price"])
        and not roles["amount"]
        and vocabulary.rank(price.name, "price") != 0
        and _grows(roles, price, decimal)
    ):
        move("price", "amount")
    if (cost := roles["cost"]) and _grows(roles, cost, decimal) is False:
        move("cost", "unit_cost")
    drop_subtotal(roles, numbers)
    if roles["amount"] and roles["price"]:
        roles.given["spare price"] = roles.given.pop("price")


def _grows(roles: Roles, column: Column, decimal: str) -> bool | None:
    """Whether an item's figure grows with its quantity, or stays the same. None if too few lines tell."""
    if not (quantity := roles["quantity"]):
        return None
    items = roles.groups("item")
    n, x = (c.parsed(parse_numbers, decimal).gather(c.codes[: len(items)]) for c in (quantity, column))
    lines = pl.DataFrame({"item": items, "n": n, "x": x}).filter(pl.col("n") >= 1, pl.col("x") > 0)
    least = lines.sort("n").group_by("item").agg(pl.first("n", "x").name.suffix("0"))
    more = lines.join(least, on="item").filter(pl.col("n") >= 2 * pl.col("n0"))
    power = more.select((pl.col("x") / pl.col("x0")).log() / (pl.col("n") / pl.col("n0")).log()).to_series()
    grows, stays = (power - 1).abs() < 0.25, power.abs() < 0.25
    return (
        None
        if len(power) < 3 or max(grows.sum(), stays.sum()) < 0.6 * len(power)
        else grows.sum() > stays.sum()
    )
