"""How to read a file, where the user knows better than detection."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal, TypedDict
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator

from mining.core.arguments import expect
from mining.core.docstrings import lists_parameters
from mining.core.options import Many, option, options
from mining.errors import InputError
from mining.reading.keep import as_entries

Layout = Literal["item-per-line", "basket-per-line", "basket-in-cell", "one-hot", "vertical", "attributes"]
DateOrder = Literal["day-first", "month-first", "year-first"]
DiscountAs = Literal["amount", "per-unit", "percent", "fraction"]

# The options that name columns: those that take one, and those that take several.
FIGURES = ("quantity", "price", "amount", "cost", "unit_cost", "profit")
DISCOUNTS = ("discount", "order_discount")
ADJUSTMENTS = ("returned", "order_refund", "order_total")
ONE_COLUMN = ("item", "code", *FIGURES, *ADJUSTMENTS, "status", "store", "customer")
MANY_COLUMNS = ("basket", "time", *DISCOUNTS, "categories", "attributes", "ignore")
SEPARATOR_WORDS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "none": "\x1e"}
LIMITS = ("max_upload_mb", "max_unpacked_mb", "max_line_kb")
ROLE_WORDS = {
    "basket": "basket id",
    "item": "item",
    "code": "item code",
    "time": "time",
    "quantity": "quantity",
    "price": "unit price",
    "amount": "line amount",
    "cost": "line cost",
    "unit_cost": "unit cost",
    "profit": "line profit",
    "discount": "line discount",
    "order_discount": "order discount",
    "returned": "returned quantity",
    "order_refund": "order refund",
    "order_total": "order total",
    "status": "returns and voids",
    "store": "store",
    "customer": "customer",
    "categories": "categories",
    "attributes": "basket attributes",
    "ignore": "columns to pass over",
}


class ReadKeywords(TypedDict, total=False):
    """The fields of `ReadOptions` as keywords, for type checkers."""

    platform: str | None
    layout: Layout | None
    basket: Sequence[str]
    item: str | None
    code: str | None
    time: Sequence[str]
    quantity: str | None
    price: str | None
    amount: str | None
    cost: str | None
    unit_cost: str | None
    profit: str | None
    discount: Sequence[str]
    discount_as: DiscountAs | None
    order_discount: Sequence[str]
    returned: str | None
    order_refund: str | None
    order_total: str | None
    status: str | None
    keep: Mapping[str, Any] | Sequence[str]
    store: str | None
    customer: str | None
    categories: Sequence[str]
    attributes: Sequence[str]
    ignore: Sequence[str]
    sheet: str | None
    encoding: str | None
    catalog_sheet: str | None
    catalog_encoding: str | None
    customers_sheet: str | None
    customers_encoding: str | None
    promotions_sheet: str | None
    promotions_encoding: str | None
    separator: str | None
    item_separator: str | None
    header: bool | None
    skip_rows: int | None
    decimal: Literal[".", ","] | None
    date_order: DateOrder | None
    time_zone: str | None
    currency: str | None
    bins: int
    merge_names: bool
    split_receipts: bool | None
    fill_down: bool | None
    leave_out: Sequence[str]
    max_basket_size: int | None
    max_upload_mb: int
    max_unpacked_mb: int
    max_line_kb: int


@lists_parameters()
@options
class ReadOptions:
    """Whatever is left unset is detected.

    A column is given by its name or, in a file with no header, as "column 1", "column 2" and so on.
    An empty name says that no column has the role.

    {parameters}

    >>> ReadOptions(basket=["store", "receipt"], item="sku").columns("basket")
    ('store', 'receipt')
    """

    platform: str | None = option(None, "Platform that exported the file, such as shopify, or none.")
    layout: Layout | None = option(None, "How baskets are laid out in the file.")
    basket: Many[str] = option((), "Column with the receipt id, or several that identify a basket together.")
    item: str | None = option(None, "Column with the item's name.")
    code: str | None = option(None, "Column with the item's code, which is kept for exports.")
    time: Many[str] = option((), "Column with the date and time, or a date column and a time column.")
    quantity: str | None = option(None, "Column with the quantity.")
    price: str | None = option(None, "Column with the price of one unit.")
    amount: str | None = option(None, "Column with the amount of the whole line.")
    cost: str | None = option(None, "Column with the cost of the whole line.")
    unit_cost: str | None = option(None, "Column with the cost of one unit.")
    profit: str | None = option(None, "Column with the profit of the whole line.")
    discount: Many[str] = option((), "Columns with a discount that is still to come off the line.")
    discount_as: DiscountAs | None = option(None, "What the numbers of a line's discount stand for.")
    order_discount: Many[str] = option(
        (), "Columns with the order's discount, which is spread over its lines."
    )
    returned: str | None = option(None, "Column with how many of the line's units came back.")
    order_refund: str | None = option(None, "Column with the order's refund, which is spread over its lines.")
    order_total: str | None = option(None, "Column with the order's total, to check its lines against.")
    status: str | None = option(None, "Column that marks lines as returns or voids.")
    keep: Annotated[tuple[str, ...], BeforeValidator(as_entries)] = option(
        (), "Which lines are sales, as COLUMN=VALUE. Add :return or :neither to a value that is no sale."
    )
    store: str | None = option(None, "Column with the store.")
    customer: str | None = option(None, "Column with the customer.")
    categories: Many[str] = option((), "Columns with the item's categories.")
    attributes: Many[str] = option((), "Columns that describe the basket, to slice and compare by.")
    ignore: Many[str] = option((), "Columns to pass over.")

    sheet: str | None = option(None, "Sheet of a workbook or 'all sheets', or file in a zip archive.")
    encoding: str | None = option(None, "Text encoding, such as utf-8 or cp1252.")
    catalog_sheet: str | None = option(None, "Sheet of the catalog's workbook.")
    catalog_encoding: str | None = option(None, "Text encoding of the catalog.")
    customers_sheet: str | None = option(None, "Sheet of the customer table's workbook.")
    customers_encoding: str | None = option(None, "Text encoding of the customer table.")
    promotions_sheet: str | None = option(None, "Sheet of the promotion table's workbook.")
    promotions_encoding: str | None = option(None, "Text encoding of the promotion table.")
    separator: str | None = option(None, "Character between columns, or tab or space.", min_length=1)
    item_separator: str | None = option(None, "Text between the items in one cell.", min_length=1)
    header: bool | None = option(None, "Whether the first row holds column names.")
    skip_rows: int | None = option(None, "Lines to skip before the header or the data.", ge=0)
    decimal: Literal[".", ","] | None = option(None, "Decimal mark of numbers.")
    date_order: DateOrder | None = option(None, "Order of day and month in dates such as 03/04/2024.")
    time_zone: str | None = option(None, "The shop's time zone, such as Europe/Paris, for times in UTC.")
    currency: str | None = option(None, "Currency sign or code to show with money.", max_length=8)
    bins: int = option(3, "Ranges into which an attribute table's numbers are cut.", ge=2, le=100)

    merge_names: bool = option(True, "Merge item names that differ only in case, spaces or Unicode form.")
    split_receipts: bool | None = option(None, "Split receipt numbers that are reused across stores or days.")
    fill_down: bool | None = option(None, "Give a line with no receipt id the id of the line above.")
    leave_out: Many[str] = option((), "Items to leave out, such as bags or postage, by name or code.")
    max_basket_size: int | None = option(None, "Leave out baskets with more items than this.", ge=1)

    max_upload_mb: int = option(1024, "Largest upload, in MB.", ge=1)
    max_unpacked_mb: int = option(4096, "Most that a compressed file may unpack to, in MB.", ge=1)
    max_line_kb: int = option(1024, "Longest line of a text file, in kB.", ge=1)

    def columns(self, role: str) -> tuple[str, ...]:
        """The columns that are named for a role."""
        stated = getattr(self, role)
        return tuple(name for name in (stated if isinstance(stated, tuple) else [stated]) if name)

    def states(self, role: str) -> bool:
        """Whether a role is settled, by naming columns or by saying that there are none."""
        return getattr(self, role) not in (None, ())

    def __post_init__(self) -> None:
        if len(self.time) > 2:
            raise InputError("Give one time column, or a date column and a time column.", "time")
        if self.time_zone:
            try:
                ZoneInfo(self.time_zone)
            except (KeyError, ValueError, OSError):
                message = f"There is no time zone called {self.time_zone!r}. Name one such as Europe/Paris."
                raise InputError(message, "time_zone") from None


def chosen_options(given: object, keywords: Mapping[str, Any]) -> ReadOptions:
    """What a call asks for: the options that it was given, if any, with its keywords."""
    advice = "Name the option, such as item='product' or sheet='Sales'. Several files go in one list."
    return replace(expect(given, ReadOptions, advice, ReadOptions()), **keywords)
