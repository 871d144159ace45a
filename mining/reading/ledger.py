"""The account of every line: read = left out + merged + kept."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from enum import Enum
from typing import Any, NamedTuple

import polars as pl

from mining.text.words import counted

EXAMPLES = 5


class Reason(Enum):
    """Why a line is in no basket. A line counts under the first reason that fits."""

    EMPTY = "Empty line"
    HEADER = "Repeated header"
    DESCRIPTIONS = "Row that describes the columns"
    REMARK = "Total or remark"
    COPY = "Receipt that another file holds too"
    REPEATED = "Line repeated for another payment"
    NO_SALE = "Marked as no sale, such as a payment, a fee or a view"
    UNPAID = "Marked as failed or never paid"
    VOID = "Marked as void, cancelled or refunded"
    BLANK_ID = "Blank id"
    BLANK_ITEM = "Blank item"
    CHOSEN = "Item left out on request"
    RETURN = "Return"
    RETURNED = "Sold and returned on the same receipt"
    ZERO = "Zero quantity"
    GIANT = "Basket over the size limit"


class Example(NamedTuple):
    place: str
    text: str


class Merge(NamedTuple):
    """An item, and the other spellings that count as it."""

    item: str
    spellings: tuple[str, ...]


@dataclass(frozen=True)
class LeftOut:
    reason: Reason
    lines: int
    amount: float | None
    examples: tuple[Example, ...]


@dataclass(frozen=True)
class Check:
    """What the file itself says that its lines come to: in a total row, or in a `column` of order totals."""

    column: str
    stated: float
    read: float
    orders: int = 0  # None are counted for a total row.
    differing: int = 0

    @property
    def difference(self) -> float:
        return round(self.read - self.stated, 2)

    @property
    def agrees(self) -> bool:
        return (
            not self.differing if self.orders else abs(self.difference) <= max(0.02, 1e-6 * abs(self.stated))
        )

    @property
    def is_close(self) -> bool:
        return self.agrees or abs(self.difference) <= 0.005 * abs(self.stated)

    @property
    def sentence(self) -> str:
        gap = f"{abs(self.difference):,.2f} {'more' if self.difference > 0 else 'less'}"
        if not self.orders:
            said = f"The file's own total of {self.column} is {self.stated:,.2f}"
            return f"{said}, and its lines agree." if self.agrees else f"{said}, but its lines come to {gap}."
        if self.agrees:
            return f"The lines add up to {self.column} in all of {counted(self.orders, 'order')}."
        hint = "Tax or shipping may be in it." if self.difference < 0 else "A discount may be missing."
        return (
            f"The lines do not add up to {self.column} in {self.differing:,} of "
            f"{counted(self.orders, 'order')}: in all they come to {gap} than its {self.stated:,.2f}. "
            f"{hint}"
        )


@dataclass(frozen=True)
class Ledger:
    """Where a row of the file holds a whole basket, each of its items counts as a line.

    `gross` and `returned` cover all lines but totals and those marked as no sale, so `net` is to be checked
    against the till. `discounts` are those that the reading took off, not those that the file's amounts lack.
    """

    read: int
    left_out: tuple[LeftOut, ...]
    merged: int
    kept: int
    gross: float | None = None
    returned: float | None = None
    merges: tuple[Merge, ...] = ()
    splits: tuple[Merge, ...] = ()  # Names that stand for several products, and what those are called.
    not_found: tuple[str, ...] = ()  # What was to be left out, but is no item.
    item_notes: tuple[str, ...] = ()
    discounts: float | None = None
    checks: tuple[Check, ...] = ()

    @property
    def net(self) -> float | None:
        return None if self.gross is None else self.gross - (self.discounts or 0) - (self.returned or 0)

    @property
    def in_baskets(self) -> float | None:
        """Net sales without the lines that were left out."""
        return None if self.net is None else self.net - sum(part.amount or 0 for part in self.left_out)

    def rows(self) -> list[tuple[str, int]]:
        """The account in words. The first figure is the sum of the others."""
        left_out = [(f"Left out: {part.reason.value.lower()}", part.lines) for part in self.left_out]
        merged = [("Merged with a line of the same item and basket", self.merged)] if self.merged else []
        return [("Lines read", self.read), *left_out, *merged, ("Lines kept", self.kept)]

    def table(self) -> pl.DataFrame:
        """`rows` as a table, with the money that goes with them if there is any."""
        table = pl.DataFrame(self.rows(), ["what", "lines"], orient="row")
        amounts = [
            self.net,
            *(part.amount for part in self.left_out),
            *[None] * bool(self.merged),
            self.in_baskets,
        ]
        return table if self.net is None else table.with_columns(amount=pl.Series(amounts, dtype=pl.Float64))

    def sales(self) -> list[tuple[str, float]]:
        """The money in words, or nothing if the data has no amounts."""
        names = "Gross sales", "Discounts", "Returned", "Net sales", "Sales in baskets"
        figures = self.gross, self.discounts, self.returned, self.net, self.in_baskets
        return [(name, figure) for name, figure in zip(names, figures, strict=True) if figure is not None]

    def to_dict(self) -> dict[str, Any]:
        """The figures for JSON. Examples are left out, as they may hold customers' ids."""
        sales = {
            "gross": self.gross,
            "discounts": self.discounts,
            "returned": self.returned,
            "net": self.net,
            "in_baskets": self.in_baskets,
        }
        return {
            "lines_read": self.read,
            "left_out": {part.reason.value.lower(): part.lines for part in self.left_out},
            "lines_merged": self.merged,
            "lines_kept": self.kept,
            "sales": None if self.gross is None else {name: round(x or 0, 4) for name, x in sales.items()},
            "checks": [{**asdict(check), "agrees": check.agrees} for check in self.checks],
            "merged_names": dict(self.merges),
            "split_names": dict(self.splits),
        }


def by_reason(parts: Iterable[LeftOut]) -> tuple[LeftOut, ...]:
    """One record per reason, out of those of several files or partitions."""
    sums: dict[Reason, LeftOut] = {}
    for part in parts:
        if before := sums.get(part.reason):
            amount = None if part.amount is None else part.amount + (before.amount or 0)
            examples = (before.examples + part.examples)[:EXAMPLES]
            part = replace(part, lines=before.lines + part.lines, amount=amount, examples=examples)
        sums[part.reason] = part
    return tuple(sums[reason] for reason in Reason if reason in sums)
