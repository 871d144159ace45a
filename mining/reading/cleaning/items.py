"""Which item each line is, what it is called, and what is known of it."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from mining.baskets import commonest, number_names
from mining.reading.column import Column, Ids, Mask
from mining.reading.ledger import Merge
from mining.reading.plan import Plan
from mining.reading.table import Table
from mining.reading.values.layouts import Lines
from mining.reading.values.spelling import level_name, list_merges, name_key, one_spelling


@dataclass(frozen=True)
class Items:
    ids: Ids  # Each line's item, or -1.
    catalog: pl.DataFrame  # A row for each item.
    merges: tuple[Merge, ...]
    chosen: Mask | None  # The lines that the user leaves out, if there are any.


def item_columns(table: Table, lines: Lines, plan: Plan) -> tuple[Column, dict[str, Column]]:
    """Each line's item, and its code and category levels, after any look-up in the catalog."""
    options = plan.options
    facts = {"code": table[options.code]} if options.code else {}
    facts |= {level_name(name): table[name] for name in options.categories}
    if not plan.by_line:
        facts = {name: replace(column, codes=column.codes[lines.rows]) for name, column in facts.items()}
    return (lines.items, facts) if plan.catalog is None else _look_up(plan, plan.catalog, lines.items, facts)


def name_items(table: Table, lines: Lines, plan: Plan) -> Items:
    options, (items, facts) = plan.options, item_columns(table, lines, plan)
    spelled = (
        one_spelling(items) if options.merge_names else items.spellings.set(items.values.is_null(), None)
    )
    names, numbers = number_names(spelled.alias("item"))
    ids = numbers[items.codes]
    known = [_per_item(column, ids, len(names), name != "code").alias(name) for name, column in facts.items()]
    merges = list_merges(items.spellings, spelled) if len(names) < spelled.count() else ()
    catalog = pl.DataFrame([names, *known])
    key = name_key if options.merge_names else pl.Series.clone
    chosen = key(names).is_in(key(pl.Series(options.leave_out, dtype=pl.String)).implode())
    return Items(ids, catalog, merges, np.append(chosen.to_numpy(), False)[ids] if chosen.any() else None)


def _look_up(
    plan: Plan, catalog: pl.DataFrame, items: Column, facts: dict[str, Column]
) -> tuple[Column, dict[str, Column]]:
    """Items under the catalog's names, and their facts with the catalog's levels."""
    key = facts["code"] if plan.catalog_role == "code" else items
    found = name_key(key.values).to_frame("key").join(catalog, on="key", how="left", maintain_order="left")
    levels = {cells.name: key.respelled(cells) for cells in found.drop("key", "item", strict=False)}
    if "item" not in found.columns:
        return items, facts | levels
    names = found["item"] if plan.catalog_names_all else found["item"].fill_null(key.values)
    named = key.respelled(names)
    if plan.catalog_role == "code" and not plan.catalog_names_all:
        own = ~key.where(found["item"].is_not_null())
        both = Column.stack([named, items])
        named = both.take(np.arange(len(items)) + own * len(items))
    # The code of just one of its products would say nothing about an item that is a whole category.
    coded = {"code": key} if named.distinct > key.distinct / 2 else {}
    return named, coded | facts | levels


def _per_item(column: Column, ids: Ids, n: int, fold: bool) -> pl.Series:
    """The value that most of each item's lines have."""
    values = one_spelling(column) if fold else column.values
    some = np.zeros(n + 1, np.int32)
    some[ids] = column.codes
    mixed = np.zeros(n + 1, np.bool_)
    mixed[ids[some[ids] != column.codes]] = True
    usual = values.gather(some[:n])
    if mixed[:n].any():
        mixed[n] = False
        lines = np.flatnonzero(mixed[ids])
        distinct, numbers = number_names(values)  # Numbers are quicker to tally than text.
        held = pl.Series(numbers).replace(-1, None).gather(column.codes[lines])
        usual = distinct.gather(commonest(held, ids[lines], n)).zip_with(pl.Series(mixed[:n]), usual)
    return usual
