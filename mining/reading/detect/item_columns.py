"""Which columns hold the item, its code and its categories. An item determines the other two."""

import re

import numpy as np

from mining.errors import InputError
from mining.reading import contents, patterns, vocabulary
from mining.reading.column import Column, differs, follows
from mining.reading.detect.basket_ids import unnamed_ids
from mining.reading.detect.roles import HARDLY, Roles, surest
from mining.reading.topics import mentions
from mining.reading.values.spelling import one_spelling


def find_item(roles: Roles) -> None:
    """A product's name beats its code."""

    def fits(column: Column) -> bool:
        odd = contents.is_dates(column) or vocabulary.is_row_number(column.name)
        return not odd and column.share(f"{patterns.NO}|^(?:true|True|TRUE)$") < 0.9

    names, codes = roles.named("item", fits), roles.named("code", fits)
    most = max((column.distinct for column in codes), default=0)
    codes.sort(key=lambda column: 5 * column.distinct < most)  # An "item number" may count a receipt's lines.
    sure = [column for column in names if not vocabulary.is_vague(column.name, "item")]
    words = [column for column in names if not contents.is_codes(column) and column.fill > HARDLY]
    if coded := [*sure, *codes]:
        # A bare "name" is the product's only if it goes with the product's code.
        products = roles.head(coded[0]).ids
        words = [c for c in words if c in sure or follows(roles.head(c), products)]
    roles.give("item", roles.only("item", surest(words, "item"), "Which column names the item"))
    roles.give("item", *[*coded, roles["code"]][:1])
    if item := roles["item"]:
        codes = [c for c in [*codes, *filter(contents.is_codes, sure)] if c is not item and c.fill > HARDLY]
        roles.give("code", *[column for column in codes if column.distinct <= 3 * item.distinct][:1])


def check_item(roles: Roles) -> None:
    """Once baskets are known: an item differs between their lines, and a code has a name beside it."""
    item, baskets = roles["item"], roles.groups("basket")
    if not item or "item" in roles.fixed:
        return
    words = [
        c for c in roles.free() if c.fill > 0.5 and contents.is_words(c) and not vocabulary.is_known(c.name)
    ]
    if contents.is_codes(item) and item.repeats and item.distinct > 3:
        names = [c for c in words if roles.alike(c, item) and c.share(r"[./]\w{3,4}$|^http") < 0.5]
        for name in sorted(names, key=lambda column: not vocabulary.is_some_name(column.name))[:1]:
            roles.given.update(item=(name.name,), code=roles.given.get("code") or (item.name,))
    later = differs(np.arange(len(baskets), dtype=np.int32), baskets).sum()
    if later >= 3 and follows(roles.head(item), baskets, 0.02):
        rivals = [c for c in [*words, *roles.named("categories")] if not follows(roles.head(c), baskets, 0.5)]
        if rivals:
            message = f"{item.name} is the same on all lines of a basket. Which column names the item?"
            raise InputError(message, "item", [column.name for column in (*rivals, item)])


def guess_item(roles: Roles) -> None:
    """With no column named like an item: the most varied of those that change between a basket's lines."""
    if not roles["customer"] and (ids := _leading_ids(roles)):
        roles.give("basket", ids)
    baskets = roles.groups("basket")
    unnamed = [c for c in roles.free() if c.fill > 0.5 and not vocabulary.is_known(c.name)]
    unnamed = [column for column in unnamed if not _names_the_buyer(column)]
    levels = roles.named("categories", contents.is_words)
    varied = [c for c in [*unnamed, *levels] if differs(roles.head(c).ids, baskets).any()]
    if not varied and roles["basket"] and len(unnamed) > 1 and not levels:
        names = [column.name for column in sorted(unnamed, key=lambda column: not contents.is_words(column))]
        raise InputError(
            "No column differs between a basket's lines. Which one holds the item?", "item", names
        )
    varied = varied or levels or unnamed
    # Where the lines themselves are numbered, that column is the most varied, but an item is sold again.
    varied = [column for column in varied if column.repeats or len(column) < 20] or varied
    words = list(filter(contents.is_words, varied))
    named = [column for column in words if column not in levels and vocabulary.is_some_name(column.name)]
    found = named or words or list(filter(contents.is_ids, varied))
    if not found:
        names = [column.name for column in roles.free()]
        raise InputError("No column is named like an item. Which one holds it?", "item", names)
    item, *others = sorted(found, key=lambda column: -column.distinct)
    # What follows from the most varied column is its category, and a number with few values a quantity.
    others = [c for c in others if c not in levels and not follows(roles.head(c), roles.head(item).ids)]
    others = [c for c in others if contents.is_words(c) or 5 * c.distinct > item.distinct]
    roles.only("item", [item, *others], "Which column names the item")
    roles.given["item"] = (item.name,)
    if item.distinct > 3:
        roles.give(
            "code", *[c for c in unnamed if c is not item and contents.is_ids(c) and roles.alike(c, item)][:1]
        )


def _names_the_buyer(column: Column) -> bool:
    """Such as "billing first name", where a "pizza name" is an item's."""
    name = column.name
    return mentions(name, "person") and bool(re.search("(?i)billing|shipping|(?:first|last).?name", name))


def _leading_ids(roles: Roles) -> Column | None:
    """The basket's id where it is plain without a name: the one column in runs, or the first of two."""
    free = roles.free()
    if len(free) == 2 and not (contents.is_words(free[0]) and contents.is_ids(free[1])):
        return free[0]
    found = unnamed_ids(roles)
    return found[0] if len(found) == 1 and contents.in_runs(roles.head(found[0])) else None


def find_categories(roles: Roles) -> None:
    """Columns that are named like a category, and that go with the item."""
    items = roles.groups("item", "code")

    def fits(column: Column) -> bool:
        vague = vocabulary.is_vague(column.name, "categories")
        head = roles.head(column)
        return follows(head.respelled(one_spelling(head)), items, 0.02 if vague else 0.3) and not (
            vague and column.distinct < 2
        )

    found = roles.named("categories", fits)
    names = [c for c in found if contents.is_words(c)]
    found = [c for c in found if c in names or not any(roles.alike(c, n) for n in names)]
    roles.give("categories", *(found or _unnamed_categories(roles)))
    if levels := roles.given.get("categories"):
        roles.given["categories"] = tuple(sorted(levels, key=lambda name: -roles.table[name].distinct))


def _unnamed_categories(roles: Roles) -> list[Column]:
    """Words that the item determines, beyond chance, and that gather several items each."""
    item, items = roles["item"], roles.groups("item", "code")
    if not item or roles.export or len(items) < 3 * roles.head(item).distinct:
        return []
    return [
        column
        for column in roles.free()
        if 1 < column.distinct <= item.distinct / 2
        and column.fill > 0.9
        and contents.is_words(column)
        and column.share(r"^\D{4}|[^\x00-\x7f]") > 0.9
        and not (contents.is_flags(column) or mentions(column.name, "status", "charge", "measure"))
        and follows(roles.head(column), items, 0)
    ]
