"""The cells of a result table, as people get them: lists spelled out, and codes beside names.

A column's name may be a user's text, which Polars would read as a pattern, so columns are worked on one by
one under a plain name.
"""

import polars as pl

CELL = pl.col("cell")
_ITEM_COLUMNS = ("item", "items", "antecedent", "consequent", "also_bought")


def with_codes(table: pl.DataFrame, catalog: pl.DataFrame | None) -> pl.DataFrame:
    """The table with a column of product codes after each column of product names."""
    if catalog is None or "code" not in catalog.columns or "code" in table.columns:
        return table
    names, codes = pl.Enum(catalog["item"]), catalog["code"].cast(pl.String)
    columns = []
    for column in table:
        columns.append(column)
        many = column.dtype == pl.List
        title = column.name + ("_codes" if many else "_code")
        named = _leaf(column) == names or (column.name in _ITEM_COLUMNS and is_text(column))
        if named and title not in table.columns:
            lookup = (
                CELL.list.eval(_look_up(pl.element(), names, codes)) if many else _look_up(CELL, names, codes)
            )
            columns.append(applied(column, lookup).alias(title))
    return pl.DataFrame(columns)


def flat(column: pl.Series) -> pl.Series:
    """A column with one plain value to a cell. A list reads `pepper, "salt, coarse"`, as a CSV line would."""
    if column.dtype != pl.List:
        return applied(column, CELL.cast(pl.String)) if is_text(column) else column
    names = _leaf(column)
    if isinstance(names, pl.Enum):  # Quote each name once, not wherever it stands.
        quoted = _look_up(pl.element(), names, applied(names.categories, _quoted(CELL)))
    else:
        quoted = _quoted(pl.element().cast(pl.String).fill_null(""))
    return applied(column, CELL.list.eval(quoted).list.join(", "))


def applied(column: pl.Series, expression: pl.Expr) -> pl.Series:
    return column.alias("cell").to_frame().select(expression).to_series().alias(column.name)


def is_text(column: pl.Series) -> bool:
    return _leaf(column) in (pl.String, pl.Enum, pl.Categorical)


def _leaf(column: pl.Series) -> object:
    return column.dtype.inner if isinstance(column.dtype, pl.List) else column.dtype


def _look_up(name: pl.Expr, names: pl.Enum, texts: pl.Series) -> pl.Expr:
    """The text for each name. Inside lists, `gather` would work row by row, at a fifth of the speed."""
    ids = name.cast(names, strict=False).to_physical().cast(pl.UInt32)
    known = pl.int_range(len(texts), dtype=pl.UInt32, eager=True)
    return ids.replace_strict(known, texts, default=None, return_dtype=pl.String)


def _quoted(name: pl.Expr) -> pl.Expr:
    quoted = '"' + name.str.replace_all('"', '""', literal=True) + '"'
    return pl.when(name.str.contains(r'^["\s]|[,\r\n]')).then(quoted).otherwise(name)
