"""A file of products, which gives items their names and categories."""

from dataclasses import replace

import numpy as np
import polars as pl

from mining.errors import InputError
from mining.reading import vocabulary
from mining.reading.column import Column, follows
from mining.reading.contents import is_codes, is_words
from mining.reading.options import ReadOptions
from mining.reading.plan import Plan
from mining.reading.table import Table
from mining.reading.values.layouts import LAYOUTS
from mining.reading.values.spelling import level_name, name_key, one_spelling
from mining.text.words import counted, listed, shortened

OWN = "\0own"  # A key as the catalog itself has it. No level can have this name.


def for_sales(options: ReadOptions, sales: Table, catalog: Table) -> ReadOptions:
    """The options without the columns that only the catalog has."""
    own = {*catalog.names} - {*sales.names}
    categories = tuple(name for name in options.categories if name not in own)
    return replace(options, item=None if options.item in own else options.item, categories=categories)


def with_catalog(plan: Plan, sales: Table, catalog: Table, stated: ReadOptions) -> Plan:
    """Match the catalog to the items or to their codes, whichever it knows more of."""
    sold = {"item": LAYOUTS[plan.options.layout or "item-per-line"](sales, plan).items}
    if plan.options.code:
        sold["code"] = sales[plan.options.code]
    keys = {role: column.parsed(name_key).drop_nulls().unique() for role, column in sold.items()}
    matches = [
        (int(keys[role].is_in(keys_of(column, keys[role])["key"].implode()).sum()), role, column)
        for role in sold
        for column in catalog.columns
    ]
    found, role, key = max(matches, key=lambda m: (m[0], m[2].name == sold[m[1]].name, m[2].distinct))
    if not found:
        raise InputError(
            f"No column of the catalog holds items of this data, such as {keys['item'].min()!r}.", "catalog"
        )
    catalog = _with_first_row(catalog) if name_key(pl.Series([key.name]))[0] in keys[role] else catalog
    key = catalog.columns[[c.name for _, r, c in matches if r == role].index(key.name)]
    chosen = stated.item in catalog.names and stated.item not in sales.names
    name = catalog[stated.item or ""] if chosen else _find_name(catalog, key, sold["item"])
    levels = [catalog[n] for n in stated.categories if n in catalog.names] or _find_levels(catalog, key, name)
    columns = {OWN: key.parsed(name_key).gather(key.codes)}
    if name:
        columns["item"] = name.values.gather(name.codes)
    columns |= {level_name(level.name): one_spelling(level).gather(level.codes) for level in levels}
    aliases = keys_of(key, keys[role])
    frame = pl.DataFrame(columns).join(aliases, on=OWN, maintain_order="left")
    frame = frame.select("key", pl.exclude("key", OWN)).unique("key", keep="first", maintain_order=True)
    notes = (*plan.notes, *_zeros_note(aliases, keys[role]), *_lacking_note(sold, role, frame["key"]))
    return replace(
        plan,
        catalog=frame,
        catalog_role="code" if role == "code" else "item",
        catalog_names_all=chosen,
        notes=notes,
    )


def keys_of(column: Column, sold: pl.Series) -> pl.DataFrame:
    """Each `key` under which the sales may give a product. A spreadsheet drops a code's leading zeros."""
    own = column.parsed(name_key).drop_nulls().unique()
    exact = pl.DataFrame({OWN: own, "key": own})
    if own.str.contains("^0[0-9]+$").any() == sold.str.contains("^0[0-9]+$").any():
        return exact
    digits, theirs = (keys.filter(keys.str.contains("^[0-9]+$")) for keys in (own, sold))
    bare = digits.str.strip_chars_start("0")
    if not bare.is_unique().all() or not theirs.str.strip_chars_start("0").is_unique().all():
        return exact  # Here 007 and 7 are two products.
    widths = theirs.filter(theirs.str.starts_with("0")).str.len_bytes().unique().sort()[:10]
    padded = [pl.DataFrame({OWN: digits, "key": bare.str.zfill(width)}) for width in (1, *widths)]
    return pl.concat([exact, *padded]).unique("key", keep="first", maintain_order=True)


def _zeros_note(aliases: pl.DataFrame, sold: pl.Series) -> list[str]:
    mended = aliases.filter(pl.col(OWN) != pl.col("key"), pl.col("key").is_in(sold.implode())).sort("key")
    return [
        f"Leading zeros were lost from {counted(len(mended), 'code')}, as a spreadsheet does. "
        f"So {key} in this data is taken for {own} in the catalog."
        for own, key in mended.head(1).rows()
    ]


def _lacking_note(sold: dict[str, Column], role: str, known: pl.Series) -> list[str]:
    """Names the items that the catalog lacks, the best sellers first."""
    column = sold[role]
    keys = column.parsed(name_key)
    lacking = (~keys.is_in(known.implode())).fill_null(False).arg_true().to_numpy()
    if not len(lacking):
        return []
    top = lacking[np.argsort(-column.counts[lacking], kind="stable")[:5]]
    names = sold["item"].at([int((column.codes == code).argmax()) for code in top])
    some = [
        shortened(name, 40) for name in names.fill_null(column.values.gather(top)).unique(maintain_order=True)
    ]
    count = keys.gather(lacking).n_unique()
    more = [f"{count - len(some):,} more"] if count > len(some) else []
    return [f"The catalog lacks {counted(count, 'item')} of this data: {listed([*some, *more])}."]


def _with_first_row(catalog: Table) -> Table:
    """A catalog whose header turned out to be its first product."""
    firsts = [Column.of(pl.Series([column.name]), "") for column in catalog.columns]
    return Table.of([Column.stack(pair) for pair in zip(firsts, catalog.columns, strict=True)])


def _find_name(catalog: Table, key: Column, item: Column) -> Column | None:
    """The column of names for items that go by a code."""
    if (
        not is_codes(item)
        and vocabulary.rank(item.name, "code") is None
        and vocabulary.rank(key.name, "code") is None
    ):
        return None
    words = [column for column in catalog.columns if column is not key and is_words(column)]
    named = [
        (rank, at) for at, c in enumerate(words) if (rank := vocabulary.rank(c.name, "item")) is not None
    ]
    if named:
        return words[min(named)[1]]
    unnamed = [column for column in words if not vocabulary.is_known(column.name)]
    return next((column for column in unnamed if column.distinct > 0.9 * key.distinct), None)


def _find_levels(catalog: Table, key: Column, name: Column | None) -> list[Column]:
    """Columns named like a category, and any others that fit into their hierarchy. The finest is first."""
    others = [c for c in catalog.columns if c is not key and c is not name and c.distinct]
    if name and name.distinct < 0.5 * key.distinct:  # The item is itself a category.
        others = [c for c in others if c.distinct < name.distinct and follows(c, name.ids, 0.2)]
    named = [c for c in others if vocabulary.rank(c.name, "categories") is not None]
    named = [c for c in named if is_words(c)] or named
    unnamed = [
        c for c in others if is_words(c) and not vocabulary.is_known(c.name) and (c.repeats or not named)
    ]
    nested = [c for c in unnamed if all(follows(c, n.ids, 0) or follows(n, c.ids, 0) for n in named)]
    return sorted([c for c in others if c in named or c in nested], key=lambda column: -column.distinct)
