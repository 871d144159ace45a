"""Reading from end to end, and the account of it that pages and reports show."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Unpack

import polars as pl

from mining.baskets import Baskets
from mining.core.docstrings import lists_parameters
from mining.core.job import Job, job_or_new
from mining.errors import InputError
from mining.reading.attached import load_attached
from mining.reading.cleaning.lines import clean
from mining.reading.customers import with_customers
from mining.reading.detect.catalog import for_sales, with_catalog
from mining.reading.detect.detection import detect
from mining.reading.formats.databases import Query
from mining.reading.formats.encodings import with_encodings
from mining.reading.formats.loading import load
from mining.reading.ledger import Ledger
from mining.reading.options import (
    FIGURES,
    ONE_COLUMN,
    ROLE_WORDS,
    Layout,
    ReadKeywords,
    ReadOptions,
    chosen_options,
)
from mining.reading.plan import Plan
from mining.reading.table import Table
from mining.text.words import counted, listed

PREVIEW_ROWS = 100

LAYOUT_WORDS: dict[Layout, str] = {
    "item-per-line": "one item per line",
    "basket-per-line": "one basket per line",
    "basket-in-cell": "a whole basket in one cell",
    "one-hot": "a column per item, ticked where bought",
    "vertical": "an item, then its baskets, on each line",
    "attributes": "a table of attributes, with column=value as items",
}


@dataclass(frozen=True, eq=False, repr=False)
class Reading:
    """Baskets, and how they came out of the file."""

    baskets: Baskets
    plan: Plan
    ledger: Ledger
    preview: pl.DataFrame  # The file's first rows.
    column_names: tuple[str, ...]  # Those of the catalog come last.
    sheets: tuple[str, ...]

    @property
    def layout(self) -> Layout:
        return self.plan.options.layout or "item-per-line"

    @property
    def columns(self) -> dict[str, str | list[str]]:
        """The columns that were used, by role."""
        used = {role: self.plan.options.columns(role) for role in ROLE_WORDS}
        return {
            role: names[0] if role in ONE_COLUMN else list(names) for role, names in used.items() if names
        }

    def column_table(self) -> pl.DataFrame:
        """Each of the file's columns, and what it was used as."""
        return pl.DataFrame(
            list(self.plan.uses.items()), {"column": pl.String, "used_as": pl.String}, orient="row"
        )

    @property
    def sentence(self) -> str:
        """What was detected, in plain words."""
        sheet = (self.plan.options.sheet or "") if len(self.sheets) > 1 else ""
        return describe(self.plan, len(self.baskets), len(self.baskets.items), sheet)

    @property
    def notes(self) -> list[str]:
        """What the user should know before trusting the baskets."""
        notes = [*self.plan.notes, *self.ledger.item_notes]
        if self.baskets.has("amount") and (unknown := self.baskets.lines["amount"].null_count()):
            notes.append(f"The sales figures lack {counted(unknown, 'line')} with no amount.")
        notes += [check.sentence for check in self.ledger.checks if not check.is_close]
        if self.plan.options.fill_down and not self.plan.export:
            notes.append("Lines with no receipt id were given the id of the line above.")
        if self.baskets.rows.sizes.max() == 1 and len(self.baskets) > 1:
            notes.append(
                "No basket has more than one item, so there can be no rules. Is the basket id the right one?"
            )
        return notes

    @property
    def nbytes(self) -> int:
        frames = [self.preview] if self.plan.catalog is None else [self.preview, self.plan.catalog]
        return self.baskets.nbytes + int(sum(frame.estimated_size() for frame in frames))

    def first_baskets(self, n: int = PREVIEW_ROWS) -> pl.DataFrame:
        """The first baskets as a table, to set beside `preview`."""
        baskets = self.baskets
        rows = [baskets.names.gather(baskets.rows[at]).to_list() for at in range(min(n, len(baskets)))]
        known = baskets.info.select(pl.selectors.by_name("basket", "time", require_all=False)).head(n)
        return pl.DataFrame([*known, pl.Series("items", rows, pl.List(pl.String))])

    def summary(self) -> dict[str, Any]:
        """The main figures, ready for JSON."""
        baskets = self.baskets
        counts = pl.DataFrame({"item": baskets.names, "count": baskets.counts})
        return {
            "baskets": len(baskets),
            "items": len(baskets.items),
            "top_items": counts.sort("count", descending=True, maintain_order=True).head(10).to_dicts(),
            "layout": self.layout,
            "platform": self.plan.options.platform,
            "columns": self.columns,
            "column_uses": dict(self.plan.uses),
            "levels": baskets.levels,
            "currency": baskets.currency,
            "ledger": self.ledger.to_dict(),
            "notes": self.notes,
        }


@dataclass(frozen=True, eq=False)
class Glance:
    """What can be said of a source whose baskets cannot be read yet."""

    found: ReadOptions = field(default_factory=ReadOptions)  # Such as its separator.
    preview: pl.DataFrame = field(default_factory=pl.DataFrame)
    column_names: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()


def glance(source: Any, options: ReadOptions, job: Job) -> Glance:
    table = job.run("Reading the file", lambda: load(source, options))
    found = ReadOptions(**table.dialect)
    return Glance(found, table.preview(PREVIEW_ROWS), tuple(table.names), tuple(table.sheets))


def describe(plan: Plan, baskets: int, items: int, sheet: str = "") -> str:
    options = plan.options
    found = f"{counted(baskets, 'basket')} and {counted(items, 'item')}{sheet and f' from sheet {sheet}'}"
    parts = [f"This is {plan.export}."] if plan.export else []
    parts += [f"Read {found}, with {LAYOUT_WORDS[options.layout or 'item-per-line']}."]
    if options.basket:
        key = [*options.basket, *(name or "file" for name in plan.split_by), *["day"] * bool(plan.days)]
        parts.append(f"Baskets are told apart by {listed(key)}.")
    if options.item and plan.catalog is not None and "item" in plan.catalog.columns:
        parts.append(f"Items come from {options.item}, under the catalog's names.")
    elif options.item:
        parts.append(f"Items come from {options.item}.")
    others = [role for role in ("time", *FIGURES, "store", "customer", "categories") if options.columns(role)]
    if others:
        named = [(ROLE_WORDS[role], ", ".join(options.columns(role))) for role in others]
        roles = (role if role == names.lower() else f"{role} ({names})" for role, names in named)
        parts.append(f"Also found: {listed(roles)}.")
    return " ".join(parts)


@lists_parameters(ReadOptions)
def read_baskets(
    source: Any,
    options: ReadOptions | None = None,
    /,
    *,
    job: Job | None = None,
    catalog: Any = None,
    customers: Any = None,
    query: str | None = None,
    table: str | None = None,
    **keywords: Unpack[ReadKeywords],
) -> Baskets:
    """The baskets in a file, a folder, an `Upload` or a pandas or Polars frame, or in a list of them.

    With `query` or `table`, the source is a database's URL or an SQLite file. A `Query` sets other limits.
    A `catalog` is another such source, with a row per product, and `customers` one with a row per customer,
    whose columns become attributes of the baskets. `Baskets` lists the columns of the result.
    `ReadOptions` are given whole or as keywords, and whatever is left unset is detected:

    {parameters}

    >>> read_baskets(pl.DataFrame({"receipt": [1, 1, 2], "sku": ["milk", "eggs", "milk"]}), item="sku")
    <Baskets: 2 baskets, 2 items>
    """
    source = Query(source, query, table) if query or table else source
    return read(source, chosen_options(options, keywords), job, catalog, customers).baskets


def read(
    source: Any,
    options: ReadOptions | None = None,
    job: Job | None = None,
    catalog: Any = None,
    customers: Any = None,
) -> Reading:
    """Like `read_baskets`, with the account of how it went."""
    stated, job = chosen_options(options, {}), job_or_new(job)
    table = job.run("Reading the file", lambda: load(source, stated))
    products, people = (
        None if one is None else job.run(f"Reading the {kind}", partial(load_attached, kind, one, stated))
        for kind, one in (("catalog", catalog), ("customers", customers))
    )
    reading = read_table(table, stated, job, products)
    if people is None:
        return reading
    baskets, notes = with_customers(reading.baskets, people, reading.plan.options.customer or "")
    return replace(reading, baskets=baskets, plan=replace(reading.plan, notes=(*reading.plan.notes, *notes)))


def read_table(table: Table, stated: ReadOptions, job: Job, products: Table | None = None) -> Reading:
    plan = job.run("Finding the columns", lambda: make_plan(table, stated, products))
    baskets, ledger = clean(table, plan, job)
    if not len(baskets):
        causes = listed(f"{part.reason.value.lower()}: {part.lines:,}" for part in ledger.left_out)
        raise InputError(f"No basket is left, as every line was left out ({causes}).")
    names = dict.fromkeys([*table.names, *(products.names if products else ())])
    return Reading(baskets, plan, ledger, table.preview(PREVIEW_ROWS), tuple(names), tuple(table.sheets))


def make_plan(table: Table, options: ReadOptions, catalog: Table | None = None) -> Plan:
    """Settle how `clean` is to read a table, or a larger one of which this is a sample."""
    plan = detect(table, options if catalog is None else for_sales(options, table, catalog))
    plan = plan if catalog is None else with_catalog(plan, table, catalog, options)
    return with_encodings(replace(plan, notes=(*table.notes, *plan.notes)), table, catalog)
