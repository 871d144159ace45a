"""Figures that are a whole order's, though they stand on its lines: its total, and its count of items."""

import numpy as np

from mining.reading import vocabulary
from mining.reading.column import Column, Ids, Mask, differs, follows
from mining.reading.detect.roles import Roles
from mining.reading.values.money import Figures, sum_by_order

_TELLING = 5  # Fewer lines than this can have the same figure by chance.


def is_order_figure(roles: Roles, column: Column) -> bool:
    """Whether a figure stands once per basket, or alike on all of its lines, whatever it is called."""
    # Which of the two makes a basket is not settled yet: an id may come again on another day.
    ways = roles.groups("basket"), roles.groups("basket", "time", "store")
    return column.distinct > 1 and any(_is_one_per_basket(roles, column, baskets) for baskets in ways)


def _is_one_per_basket(roles: Roles, column: Column, baskets: Ids) -> bool:
    head, items = roles.head(column), roles.groups("item")
    # Two lines of one item may well have the same amount, so only other items tell.
    telling = differs(items, baskets)
    lines, odd = int(telling.sum()), int(differs(head.ids, baskets)[telling].sum())
    if lines < _TELLING:
        named = (
            vocabulary.rank(column.name, "amount") in (0, 1)
            or vocabulary.rank(column.name, "price") is not None
        )
        return bool(lines and not odd and not (named and (lines < 2 or head.filled[telling].any())))
    if not head.filled[telling].any():
        return True
    # Where nearly all goods cost the same, so do those of a basket.
    by_chance = ((head.counts / len(head)) ** 2).sum() > 0.5 or _follows_item(head, items)
    return odd <= 0.1 * lines and not by_chance


def _follows_item(head: Column, items: Ids) -> bool:
    return later_lines(items).sum() >= len(items) / 2 and follows(head, items, 0.05)


def later_lines(baskets: Ids) -> Mask:
    return differs(np.arange(len(baskets), dtype=np.int32), baskets)


def counts_goods(roles: Roles, figures: Figures, quantities: Figures) -> bool:
    """Whether a figure is its order's number of lines or of units, as "Total products" may be."""
    baskets, known = roles.groups("basket"), np.nan_to_num(figures) > 0
    counts = (sum_by_order(each, baskets)[baskets] for each in (np.ones(len(baskets)), quantities))
    return bool(known.any()) and any((count == figures)[known].mean() > 0.9 for count in counts)
