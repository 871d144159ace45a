"""From a table and the user's options to a `Plan`. Where two readings are plausible, it asks."""

from dataclasses import replace

import numpy as np

from mining.errors import InputError
from mining.reading import contents, patterns, vocabulary
from mining.reading.column import Column
from mining.reading.detect.attributes import find_attributes, find_store_and_customer
from mining.reading.detect.basket_ids import find_basket, settle_basket
from mining.reading.detect.discounts import find_discounts, find_order_total, find_returned
from mining.reading.detect.exports import packs_of, recognise, with_export
from mining.reading.detect.figures import find_currency, find_figures, has_adjustments
from mining.reading.detect.item_columns import check_item, find_categories, find_item, guess_item
from mining.reading.detect.layout_choice import find_layout, item_separator, numbered_items
from mining.reading.detect.receipts import fills_down, with_splits
from mining.reading.detect.repeats import find_payments, find_total_items
from mining.reading.detect.roles import Roles
from mining.reading.detect.status import find_rules, verdicts_of
from mining.reading.detect.time_columns import find_time
from mining.reading.detect.unused import account_for_columns
from mining.reading.formats.line_cells import holds_records
from mining.reading.options import SEPARATOR_WORDS, DateOrder, ReadOptions
from mining.reading.plan import Plan
from mining.reading.table import Table
from mining.reading.values.numbers import decimal_marks, parse_numbers
from mining.text.words import listed


def detect(table: Table, options: ReadOptions) -> Plan:
    export = recognise(table, options)
    roles = Roles(table, options, export)
    if export:
        options = with_export(roles, options, export)
        roles.fixed |= {role for role, names in roles.given.items() if names}
    if options.layout == "vertical":
        roles.given.update(item=("item",), basket=("basket",))
    if options.layout not in ("one-hot", "attributes", "basket-per-line") and not table.rest:
        find_item(roles)
    find_basket(roles)
    layout = options.layout or find_layout(roles, options)
    order = _find_time(roles, options) if layout != "attributes" or options.time else None
    if layout != "attributes":
        find_store_and_customer(roles)
    options = replace(options, **{**table.dialect, "layout": layout, "date_order": order})
    plan = _PLANNERS[layout](roles, options)
    if plan.options.basket and "basket" not in roles.stated:
        _check_ids(table[plan.options.basket[0]])
    if plan.options.basket and not plan.days and _may_split(roles, options):
        plan = with_splits(table, replace(plan, may_split=True))
    uses, unused = account_for_columns(roles, plan)
    notes = (*dict.fromkeys(map(str, roles.unread.values())), *roles.notes, *unused)
    plan = replace(plan, verdicts=verdicts_of(roles, plan.rules))
    return replace(plan, unread=roles.unread, notes=notes, uses=uses, export=export.name if export else "")


def _find_time(roles: Roles, options: ReadOptions) -> DateOrder | None:
    """Where all dates fit both orders, a known export's is the right one."""
    order = find_time(roles, options)
    doubt = roles.unread.get("time")
    if doubt and doubt.option == "date_order" and roles.export and roles.export.date_order in doubt.choices:
        del roles.unread["time"]
        return find_time(roles, replace(options, date_order=roles.export.date_order))
    return order


def _check_ids(ids: Column) -> None:
    if ids.repeats and ids.share(patterns.ROUNDED) > 0.05:
        example = ids.sample.filter(ids.sample.str.contains(patterns.ROUNDED))[0]
        message = f"A spreadsheet has rounded the ids in {ids.name}, as in {example}."
        raise InputError(f"{message} Export them again as text.", "basket")


def _may_split(roles: Roles, options: ReadOptions) -> bool:
    if options.split_receipts is not None:
        return options.split_receipts
    # Whoever makes a column such as the customer's the basket wants all of its days together.
    named = any(vocabulary.rank(name, "basket") is not None for name in roles.given["basket"])
    return named or not ("basket" in roles.stated or roles["basket"] is roles["customer"])


def _lines_plan(roles: Roles, options: ReadOptions) -> Plan:
    if not roles["item"]:
        guess_item(roles)
    by_day = settle_basket(roles)
    if not by_day and (fill_down := fills_down(roles.table, roles.settle(options))):
        options = replace(options, fill_down=fill_down)
        roles.carry_ids_down()
    check_item(roles)
    numbers = find_figures(roles, options)
    find_returned(roles, numbers)
    way = find_discounts(roles, numbers, options)
    plan = Plan(
        options,
        days="calendar" if by_day else None,
        packs=packs_of(roles),
        adjusts_prices=has_adjustments(roles),
        order_charges=find_order_total(roles, numbers, way),
        order_discount_is_total=bool(roles.export and roles.export.order_discount_is_total),
        total_items=() if by_day else find_total_items(roles, numbers),
        payments=() if by_day or roles.export else find_payments(roles),
    )
    find_categories(roles)
    find_attributes(roles, roles.groups("basket", *["time"] * by_day))
    rules = find_rules(roles, options)
    unused = [column.name for column in roles.free() if column.repeats and contents.is_numbers(column)]
    if unused and options.header is False:
        roles.notes.append(f"With no header, {listed(unused)} went unused. Name any quantity or price.")
    currency = options.currency or find_currency(roles)
    settled = roles.settle(options, decimal=numbers.decimal, currency=currency, discount_as=way)
    return replace(plan, options=settled, rules=rules)


def _listed_plan(roles: Roles, options: ReadOptions) -> Plan:
    roles.given.update(item=(), code=())
    roles.give("listed", *([] if roles.table.rest else numbered_items(roles)))
    _find_row_id(roles)
    roles.give("listed", *([] if roles.table.rest else roles.free()))
    if any(holds_records(roles.table[n]) for n in roles.given.get("listed", ())):
        raise InputError(
            "The cells hold whole lines, as in name:…|quantity:…, which cannot be read this way."
        )
    find_attributes(roles, roles.groups("basket"))
    rules = find_rules(roles, options)
    return Plan(roles.settle(options), rules=rules, listed=roles.given.get("listed", ()))


def _cell_plan(roles: Roles, options: ReadOptions) -> Plan:
    roles.give("item", *([c for c in roles.free() if contents.is_words(c)] or roles.free())[-1:])
    if not (item := roles["item"]):
        raise InputError("Which column holds the lists of items?", "item", roles.table.names)
    fallback = "none" if len(roles.table.columns) == 1 else ","
    separator = options.item_separator or item_separator(roles, item) or fallback
    roles.given["code"] = ()
    _find_row_id(roles)
    find_attributes(roles, roles.groups("basket"))
    rules = find_rules(roles, options)
    return Plan(roles.settle(options, item_separator=SEPARATOR_WORDS.get(separator, separator)), rules=rules)


def _columns_plan(roles: Roles, options: ReadOptions) -> Plan:
    """For one-hot and attribute tables, whose columns give the items."""
    roles.given.update(item=(), code=())
    if not roles.table.rest:
        _find_row_id(roles, among_items=True)
    ticked = list(filter(contents.is_counts, roles.free())) if options.layout == "one-hot" else []
    ticked = [
        c
        for c in ticked
        if contents.is_flags(c) or not any(c in roles.named(r) for r in ("amount", "quantity"))
    ]
    roles.give("ticked", *ticked)
    if ticked and not roles.table.declared:
        find_attributes(roles, roles.groups("basket"))
        if unused := [column.name for column in roles.free()]:
            roles.notes.append(f"No items come from {listed(unused[:8])}, for want of ticks or quantities.")
            roles.give("unused", *roles.free())
    numeric = [c for c in [*roles.free(), *ticked] if c.distinct > 2 and contents.is_numbers(c)]
    decimal = options.decimal or ("," if set().union(*map(decimal_marks, numeric)) == {","} else ".")
    valued, edges = [], {}
    for column in roles.free():
        if column in numeric and column.distinct > max(options.bins, 5):
            edges[column.name] = _edges(column, decimal, options.bins)
        elif column.distinct > 0.9 * len(column) > 20 or (contents.is_dates(column) and column.distinct > 31):
            roles.notes.append(f"{column.name} gives no items, as its values hardly repeat.")
            continue
        valued.append(column.name)
    rules = find_rules(roles, options) if options.keep else ()
    settled = roles.settle(options, decimal=decimal)
    return Plan(settled, rules=rules, ticked=roles.given.get("ticked", ()), valued=tuple(valued), edges=edges)


def _find_row_id(roles: Roles, among_items: bool = False) -> None:
    """Where a row is a basket, a first column that never repeats is its id, whatever it is called."""
    first = next(iter(roles.table.columns), None)
    if not first or first not in roles.free() or first.repeats or first.fill < 0.9 or len(first) < 2:
        return
    if not among_items:
        is_id = contents.is_ids(first)
    elif contents.is_row_numbers(first) or not (contents.is_numbers(first) or contents.is_flags(first)):
        is_id = len(roles.table.columns) > 1
    else:
        # Numbers may differ in every row by chance, but then they do not also ascend.
        numbers = parse_numbers(first.sample, ".")
        is_id = first.share(patterns.INTEGER) == 1 and (
            len(first) > 200 or (len(first) > 4 and numbers.is_sorted())
        )
    if is_id:
        roles.give("row number" if "basket" in roles.given else "basket", first)


def _edges(column: Column, decimal: str, bins: int) -> tuple[float, ...]:
    """The edges of ranges that hold about equally many rows."""
    numbers = parse_numbers(column.values, decimal).gather(column.codes).drop_nulls().to_numpy()
    edges = np.unique(
        np.quantile(numbers if len(numbers) else [0], np.linspace(0, 1, bins + 1), method="higher")
    )
    if len(edges) == 2:  # Most rows have the least value, so the others are set apart from them.
        return edges[0], numbers[numbers > edges[0]].min(), edges[1]
    return tuple(edges) if len(edges) > 1 else (edges[0], edges[0])


_PLANNERS = {
    "item-per-line": _lines_plan,
    "vertical": _lines_plan,
    "basket-per-line": _listed_plan,
    "basket-in-cell": _cell_plan,
    "one-hot": _columns_plan,
    "attributes": _columns_plan,
}
