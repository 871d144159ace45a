"""The tables that can be attached to the sales, and how any of them is loaded."""

from dataclasses import replace
from typing import Any, NamedTuple

import polars as pl

from mining.errors import InputError
from mining.reading import vocabulary
from mining.reading.column import Column
from mining.reading.formats.loading import load
from mining.reading.options import LIMITS, ReadOptions
from mining.reading.table import Table
from mining.text.words import listed


class Attachable(NamedTuple):
    """What a table is called, and what one of its rows is."""

    noun: str
    row: str


# Each key is also a keyword, a flag, a part of an address, and the start of its own reading options.
ATTACHABLE = {
    "catalog": Attachable("catalog", "product"),
    "customers": Attachable("customer table", "customer"),
    "promotions": Attachable("promotion table", "promotion"),
}


def load_attached(kind: str, source: Any, options: ReadOptions) -> Table:
    """Any question is about one of the table's own options, never about those of the sales."""
    (noun, row), limits = ATTACHABLE[kind], {name: getattr(options, name) for name in LIMITS}
    sheet, encoding = (getattr(options, f"{kind}_{name}") for name in ("sheet", "encoding"))
    own = ReadOptions(layout="item-per-line", header=True, encoding=encoding, **limits)
    try:
        table = load(source, replace(own, sheet=sheet))
        if not sheet and table.dialect.get("sheet") and _holds_sales(table):
            others = [name for name in table.sheets if name != table.dialect["sheet"]]
            if len(others) > 1:
                raise InputError("", "sheet", others)
            table = load(source, replace(own, sheet=others[0])) if others else table
    except InputError as error:
        if error.option == "sheet" and error.choices:
            question = f"Which sheet of the {noun} holds the {row}s: {listed(map(str, error.choices), 'or')}?"
            raise InputError(question, f"{kind}_sheet", error.choices) from None
        option = {"encoding": f"{kind}_encoding", **{name: name for name in LIMITS}}.get(str(error.option))
        raise InputError(f"The {noun} cannot be read. {error}", option or kind) from None
    if not table.columns:
        raise InputError(f"The {noun} has no columns. It needs a row for each {row}.", kind)
    return table


def attached_frame(kind: str, source: Any, options: ReadOptions) -> pl.DataFrame:
    """The table as trimmed text, with null for a blank. Columns are `Enum`s, which keeps a long one small."""

    def cells(column: Column) -> pl.Series:
        values = column.values.cast(pl.Enum(column.values.drop_nulls().unique().sort()))
        return values.gather(column.codes).alias(column.name)

    return pl.DataFrame([cells(column) for column in load_attached(kind, source, options).columns])


def kind_asked(error: InputError) -> str | None:
    """The attached table that an error is about, if any."""
    return kind if (kind := str(error.option).partition("_")[0]) in ATTACHABLE else None


def _holds_sales(sheet: Table) -> bool:
    """One workbook may have both the orders and the table."""
    return any(
        vocabulary.rank(name, "basket") is not None and not vocabulary.is_vague(name, "basket")
        for name in sheet.names
    )
