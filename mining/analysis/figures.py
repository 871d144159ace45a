"""What a pin keeps of the day when it was made."""

from datetime import date, datetime
from typing import Any

from mining.core.options import option, options


@options
class Share:
    """Of `baskets` in a `period`, `among` held the items `left`, and `count` of those the items `right`.

    Customers and days make these worth `widening` times fewer independent baskets.
    """

    left: tuple[str, ...]
    right: tuple[str, ...]
    count: int = option(0, "", ge=0)
    among: int = option(0, "", ge=0)
    widening: float = option(1.0, "", ge=1)
    baskets: int = option(0, "", ge=0)
    period: tuple[datetime, datetime] | None = None


@options
class Figures:
    """A pin's sentence and first rows, and the `share` of its first row, by which a change is judged."""

    day: date
    baskets: int
    sentence: str
    rows: tuple[dict[str, Any], ...]
    share: Share | None = None
