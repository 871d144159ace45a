"""Returns and voids that show only in a status or type column, while their quantities stay positive."""

import re

from mining.reading import patterns, vocabulary
from mining.reading.column import Column, Mask
from mining.reading.detect.roles import Roles

# A return is a line of its own that takes goods back. A cancelled line is the sale itself, undone.
# A void may be either.
RETURN = (
    "(?:sales? )?returns?|refund|credit (?:note|memo)|retoure?|r[üu]ckgabe|gutschrift|remboursement|avoir"
    "|devoluci[oó]n|devolu[cç][aã]o|reso|zwrot|возврат|退货|退款|返品"
)
CANCELLED = (
    "returned|refunded|voided|cancell?ed|storniert|annul[ée]e?|rembours[ée]e?|anulad[oa]|cancelad[oa]"
    "|annullat[oa]|已取消|已退款"
)
VOID = "void|cancel|cancellation|storno"
NO_SALE = f"{RETURN}|{CANCELLED}|{VOID}"
_MOST_VALUES = 30


def find_status(roles: Roles) -> None:
    """The column that marks most lines. It may be an attribute of baskets as well."""
    used = {name for role in ("item", "basket", "ignore") for name in roles.given.get(role, ())}
    found = [c for c in roles.table.columns if c.name not in used and _may_mark(c)]
    marks = {column: int(marked_as(column, NO_SALE).sum()) for column in found}
    # With no mark in these rows, there may be some in a larger table of which they are a sample.
    levels = roles.given.get("categories", ())
    found = [c for c in found if marks[c] or not (c.name in levels or c.name.lower() in ("state", "estado"))]
    roles.give("status", *sorted(found, key=lambda column: -marks[column])[:1])
    if not (status := roles["status"]):
        return
    marked = marked_as(status, NO_SALE)
    if marked.any():
        roles.notes.append(f"Lines that {status.name} marks as returned or void do not count as bought.")
    for other in found:
        if marks[other] and (marked_as(other, NO_SALE) & ~marked).any():
            roles.notes.append(f"{other.name} marks further lines, which count as bought all the same.")


def _may_mark(column: Column) -> bool:
    if not 0 < column.distinct <= _MOST_VALUES:
        return False
    has_sales = column.share("(?i)^(?:sale|sold|purchase|verkauf|vente|venta|venda)$") > 0.3
    return has_sales or vocabulary.is_status(column.name) or _is_flag(column, NO_SALE)


def _is_flag(column: Column, words: str) -> bool:
    """Such as a column "is_return" of yes and no."""
    return bool(re.fullmatch(f"(?:is)?(?:{words})(?:flag)?", vocabulary.squash(column.name)))


def marked_as(column: Column, words: str) -> Mask:
    pattern = patterns.YES if _is_flag(column, words) else f"(?i)^(?:{words})$"
    return column.where(column.values.str.contains(pattern))
