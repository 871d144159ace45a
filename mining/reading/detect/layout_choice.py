"""Which layout a table has."""

from dataclasses import replace

import numpy as np

from mining.errors import InputError
from mining.reading import contents, patterns, vocabulary
from mining.reading.cell_lists import items_in
from mining.reading.column import Column, follows
from mining.reading.detect.basket_ids import is_in_short_runs, unnamed_ids
from mining.reading.detect.roles import Roles
from mining.reading.options import Layout, ReadOptions
from mining.reading.topics import mentions


def find_layout(roles: Roles, options: ReadOptions) -> Layout:
    """Call it once the columns that are named like an item and a basket have their roles."""
    table, basket = roles.table, roles["basket"]
    grouped = basket is not None and basket.repeats
    if layout := table.dialect.get("layout"):
        return layout
    if table.rest or ("item" not in roles.stated and numbered_items(roles)):
        return "basket-per-line"
    if not roles["item"]:
        if _is_one_hot(roles) and not (grouped and len(roles.free()) < 3):
            return "one-hot"
        lists = [c for c in roles.free() if contents.may_hold_baskets(c) and item_separator(roles, c)]
        *leading, last = table.columns
        if not leading or (len(leading) == 1 and contents.is_row_numbers(leading[0]) and _is_headless(roles)):
            lists = [column for column in roles.free() if column is last]
        roles.give("item", *lists[: len(lists) == 1])
    if item := roles["item"]:
        if options.item_separator or len(table.columns) == 1 or item_separator(roles, item):
            return "basket-in-cell"
        if "item" in roles.stated or _names_an_item(item) or item.distinct <= max(0.9 * len(item), 20):
            return "item-per-line"
        if _signs_of_sales(roles) > 1:
            return "item-per-line"
        # A "name" that hardly repeats is a passenger's or a pupil's, and their "ticket" no receipt.
        roles.given = {role: names for role, names in roles.given.items() if role in roles.stated}
        return "attributes"
    if grouped or _has_lines(roles):
        return "item-per-line"
    return "attributes" if table.declared else _last_resort(roles)


def _signs_of_sales(roles: Roles) -> int:
    """How many of a date, a quantity and money the table has."""
    columns = [column for column in roles.table.columns if column.distinct]
    figures = list(filter(contents.is_numbers, columns))
    return (
        any(map(contents.is_dates, columns))
        + any(mentions(column.name, "quantity") for column in figures)
        + any(mentions(column.name, "money") for column in figures)
    )


def _last_resort(roles: Roles) -> Layout:
    """Any table can be read as attributes, so that is taken only where nothing speaks against it."""
    free = roles.free()
    words = [column for column in free if contents.is_words(column)]
    if not words and not any(
        column.repeats and column.distinct <= max(len(column) / 3, 2) for column in free
    ):
        message = "This table has only dates and figures, and no items. Read it as attributes all the same?"
        raise InputError(message, "layout", ["attributes"])
    ids = [
        column
        for column in unnamed_ids(roles)
        if is_in_short_runs(roles.head(column)) and column.distinct > 3
    ]
    # Within a receipt its other columns stay the same, which those of a table that is merely sorted do not.
    if words and any(_is_receipt(roles, column) for column in ids):
        return "item-per-line"
    signs = _signs_of_sales(roles)
    if signs > 1 or (signs and (ids or not words)) or {"basket", "customer"} & roles.stated:
        message = "No column is named like an item. Is each row a line of a sale, or a case with attributes?"
        raise InputError(message, "layout", ["item-per-line", "attributes"])
    return "attributes"


def _is_receipt(roles: Roles, ids: Column) -> bool:
    groups = roles.head(ids).ids
    others = [roles.head(c) for c in roles.free() if c is not ids and c.distinct > 1]
    fixed = [follows(column, groups, 0) for column in others]
    return any(fixed) and any(
        contents.is_words(c) and not same for c, same in zip(others, fixed, strict=True)
    )


def numbered_items(roles: Roles) -> list[Column]:
    """Columns such as Item 1, Item 2 and Item 3, unless they hold ticks or measurements."""
    numbered = [
        column
        for column in roles.table.columns
        if vocabulary.is_numbered(column.name)
        and not (column.name.startswith("column ") or vocabulary.is_row_number(column.name))
        and column.name not in roles.given.get("ignore", ())
    ]
    if (
        _is_headless(roles)
        or len(numbered) < 2
        or all(contents.is_flags(c) or not c.distinct for c in numbered)
    ):
        return []
    measured = any(c.share(patterns.FRACTION) > 0.5 for c in numbered[:2])
    return [] if measured or contents.is_sparse(numbered[0]) else numbered


def item_separator(roles: Roles, item: Column) -> str | None:
    """What parts the items in a cell, if cells hold whole baskets rather than names with commas in them."""
    if contents.is_lists(item):
        return " " if item.share(r"^\[[^'\"]* ") and not item.share(",") else ","
    if (basket := roles["basket"]) and basket.distinct < 0.95 * basket.filled.sum():
        return None
    if _is_one_line(roles, item):
        return None
    shares = {mark: item.share(f"[{mark}]") for mark in "\n|;,"}
    separator = max(shares, key=shares.__getitem__)
    if not (share := shares[separator]):
        return " " if item.share(" ") and _spaces_part(item, basket) else None
    if vocabulary.is_plural(item.name) or (share > 0.5 and len(item) < 20):
        return separator
    # The items of baskets come again in other cells, which the halves of product names seldom do.
    cells = roles.head(item)
    parts = items_in(replace(cells, codes=np.arange(len(cells.spellings), dtype=np.int32)), separator).column
    again = 1 - parts.distinct / max(len(parts), 1)
    common = share > 0.15 or len(roles.table.columns) == 1
    return separator if common and again > (0.4 if len(item) > 100 else 0) else None


def _is_one_line(roles: Roles, item: Column) -> bool:
    """A row with a unit price or a product's code is one product's, whatever commas and bars its name has."""
    if vocabulary.is_plural(item.name) or item.share(r"^\d+ ?[x×] ") > 0.9:
        return False
    codes = [column for column in filter(None, [roles["code"]]) if column.share("[,;|]") < 0.1]
    return bool(codes or (roles.named("price", contents.is_numbers) and roles.named("quantity")))


def _is_headless(roles: Roles) -> bool:
    return roles.table.dialect.get("header") is False


def _spaces_part(item: Column, basket: Column | None) -> bool:
    """Whether spaces part items, as in `A C D`, rather than the words of one name."""
    plural = vocabulary.is_plural(item.name)
    token = r"(?:[A-Za-z]?\d+|[A-Za-z])" if plural or not _names_an_item(item) else r"\d+"
    if item.share(f"^{token}(?: +{token})*$") == 1:
        return True
    if basket and len(item) > 1 and plural and item.share(" ") > 0.5:
        example = item.sample.filter(item.sample.str.contains(" "))[0]
        raise InputError(
            f"Do spaces part the items in {example[:60]!r}?", "item_separator", ["space", "none"]
        )
    return False


def _names_an_item(column: Column) -> bool:
    named = vocabulary.rank(column.name, "item") is not None and not vocabulary.is_vague(column.name, "item")
    return named or vocabulary.rank(column.name, "code") == 0


def _is_one_hot(roles: Roles) -> bool:
    def about_basket(column: Column) -> bool:
        named = any(column in roles.named(role) for role in ("time", "store", "customer", "amount"))
        return (
            named
            or contents.is_row_numbers(column)
            or contents.is_timing(column)
            or contents.is_dates(column)
            or contents.is_clocks(column)
        )

    columns = [column for column in roles.free() if contents.is_flags(column) or not about_basket(column)]
    if columns and not columns[0].repeats and not contents.is_flags(columns[0]) and len(columns) > 2:
        columns = columns[not contents.is_sparse(columns[0]) :]  # An id, under whatever name.
    ticks = list(filter(contents.is_counts, columns))
    binary = sum(contents.is_flags(column) and contents.is_sparse(column) for column in ticks)
    # Items of yes and no may have a few columns about the basket beside them, if a basket's id is there too.
    if not ticks or (
        len(ticks) < 0.75 * len(columns) and not (roles["basket"] and binary > max(len(columns) / 2, 2))
    ):
        return False
    return all(map(contents.is_flags, ticks)) or sum(map(contents.is_sparse, ticks)) >= max(len(ticks) / 2, 1)


def _has_lines(roles: Roles) -> bool:
    """With no known name for the item: whether rows are the lines of receipts, or cases with attributes."""
    levels = [c for c in roles.named("categories") if not vocabulary.is_vague(c.name, "categories")]
    if levels and (roles.named("customer") or roles.named("quantity")):
        return True
    if roles.named(
        "customer", lambda c: c.repeats and c.distinct > len(c) / 1000 + 1 and not contents.is_flags(c)
    ):
        return True
    ids = [column for column in unnamed_ids(roles) if column.distinct > min(len(column) / 200, 1000)]
    free = roles.free()
    if len(free) == 2 or (0 < len(free) < 5 and _is_headless(roles)):
        return bool(ids) or (contents.is_codes(free[0]) and free[0].distinct < len(free[0]))
    dates = [roles.head(c) for c in free if c.distinct > 1 and contents.is_dates(c)]
    # A receipt's lines stand together, or else at least share its date.
    return any(
        (contents.in_runs(roles.head(c)) and (c.distinct > 100 or c is free[0]))
        or (c.distinct < 0.9 * len(c) and any(follows(day, roles.head(c).ids) for day in dates))
        for c in ids
    )
