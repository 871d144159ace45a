"""All that detection decides, so that cleaning has nothing left to guess."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import polars as pl

from mining.errors import InputError
from mining.reading.keep import Verdict
from mining.reading.options import MANY_COLUMNS, ONE_COLUMN, ReadOptions

# What a line is. Where several columns mark it, the kind that comes last here holds.
# - undone: the sale itself, cancelled or refunded, unless its figures are negative, which makes it a return.
# - void: it takes back a sale of the same item on its receipt, or else it is undone.
# - cancelled, unpaid, neither: worth nothing, whatever its sign. The last is a payment, a fee or a view.
LineKind = Literal["sale", "undone", "void", "return", "cancelled", "unpaid", "neither"]


@dataclass(frozen=True)
class LineRule:
    """What the values of one column say about their lines. The first pattern that a value matches holds."""

    column: str
    patterns: tuple[tuple[LineKind, str], ...]
    otherwise: LineKind = "sale"
    of_order: bool = False  # Whether a value on one line holds for the order's lines that have none.
    # A column of ways to pay. An unpaid order is a sale if that says it is paid on delivery.
    payment: str | None = None

    def kinds(self, values: pl.Series) -> pl.Series:
        """The kind that each value's first matching pattern gives it, or null."""
        value = pl.first().fill_null("")
        kinds = [pl.when(value.str.contains(pattern)).then(pl.lit(kind)) for kind, pattern in self.patterns]
        return values.to_frame("value").with_columns(kind=pl.coalesce(*kinds, pl.lit(None, pl.String)))[
            "kind"
        ]


@dataclass(frozen=True)
class GuessedEncoding:
    option: str  # The reading option that would name another.
    files: tuple[str, ...]
    encoding: str
    names: tuple[str, ...]  # A few whose letters depend on it.

    @property
    def note(self) -> str:
        files = (
            self.files[0] if len(self.files) == 1 else f"{self.files[0]}, like {len(self.files) - 1} more,"
        )
        check = f"Check that these read right: {'; '.join(self.names)}. If not, choose another encoding."
        advice = check if self.names else "No item's name depends on that."
        return f"{files} is not UTF-8, and was read as {self.encoding}. {advice}"


@dataclass(frozen=True)
class Plan:
    """It can be pickled, and applied to any part of the table that holds its baskets whole.

    In `options` the layout, the columns, the decimal mark and the order of dates are settled. A role that
    names no column has none. With no `basket` columns, each row is a basket.
    """

    options: ReadOptions
    # Columns that give items: by their cells, by their name where ticked, and as `column=value`.
    listed: tuple[str, ...] = ()
    ticked: tuple[str, ...] = ()
    valued: tuple[str, ...] = ()
    edges: Mapping[str, tuple[float, ...]] = field(default_factory=dict)  # Of the bins of `valued` numbers.
    # What parts lines with the same id: columns such as the store, and each calendar day or each night's gap.
    may_split: bool = False  # Whether `with_splits` is to look for reused ids, and set these two.
    split_by: tuple[str, ...] = ()
    days: Literal["calendar", "gap"] | None = None
    # A column, and what it says on a row whose id holds for the next rows too. The group is their number.
    packs: tuple[str, str] | None = None
    # `key`, which is the `name_key` of an item or of its code, then `item` if it renames, then levels.
    catalog: pl.DataFrame | None = None
    catalog_role: Literal["item", "code"] = "item"
    catalog_names_all: bool = False  # Whether an item that it does not name is blank, or keeps its own name.
    encodings: tuple[GuessedEncoding, ...] = ()
    # For a part of larger data: the `keys` of the whole's tally of items, with `item` and `chosen` for each.
    items: pl.DataFrame | None = None
    # Figures and times that serve to clean and group lines, but are too doubtful to be shown.
    unread: Mapping[str, InputError] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    export: str = ""  # The name of the known export that this is.
    uses: Mapping[str, str] = field(default_factory=dict)  # For each column, in words.
    rules: tuple[LineRule, ...] = ()
    # For each column with few values, how the lines of each value count.
    verdicts: Mapping[str, Mapping[str, Verdict]] = field(default_factory=dict)
    total_items: tuple[str, ...] = ()  # What stands for the item on the line with a receipt's total.
    payments: tuple[
        str, ...
    ] = ()  # Columns that tell payments apart, where each repeats its receipt's lines.
    adjusts_prices: bool = False  # Whether a negative unit price is a correction, and no return.
    order_charges: tuple[str, ...] = ()  # Columns such as shipping, which the order's total includes.
    order_discount_is_total: bool = (
        False  # Whether it also counts what came off single lines and off shipping.
    )

    @property
    def columns(self) -> set[str]:
        """The columns that cleaning reads."""
        named = {name for role in (*ONE_COLUMN, *MANY_COLUMNS) for name in self.options.columns(role)}
        marking = {name for rule in self.rules for name in (rule.column, rule.payment) if name}
        marking |= {self.packs[0]} if self.packs else set()
        others = {*self.listed, *self.ticked, *self.valued, *self.payments, *self.order_charges}
        return named - {*self.options.ignore} | marking | others

    @property
    def by_line(self) -> bool:
        """Whether a row holds one item, rather than a whole basket."""
        return self.options.layout in ("item-per-line", "vertical")
