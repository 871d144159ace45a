"""How numbers and lists of names read in a sentence, alike on pages, in reports and on the command line."""

import math
from collections.abc import Iterable
from decimal import Decimal


def number(value: float, digits: int = 2) -> str:
    """Round to `digits` significant figures, but never into the whole part.

    >>> number(3.14159), number(0.00456), number(12345.6)
    ('3.1', '0.0046', '12,346')
    """
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "∞" if value > 0 else "-∞"
    decimals = max(digits - 1 - math.floor(math.log10(abs(value))), 0) if value else 0
    text = f"{value:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def percent(share: float, digits: int = 2) -> str:
    """A share as a percentage, which reads 100% only when it is. An exact half is not rounded away.

    >>> percent(0.6234), percent(0.0045), percent(0.9996), percent(0.125)
    ('62%', '0.45%', '99.9%', '12.5%')
    """
    text = number(share * 100, digits)
    if (finer := number(share * 100, digits + 1)).endswith("5") and finer == number(share * 100, 12):
        text = finer
    return f"{math.floor(share * 1000) / 10}%" if text == "100" and share < 1 else f"{text}%"


def share_of(percentage: float | str) -> float:
    """The share that a typed percentage stands for. In floats, `0.07 / 100` is not 0.0007.

    >>> share_of(0.07), share_of("0.07")
    (0.0007, 0.0007)
    """
    return float(Decimal(str(percentage)) / 100)


def money(amount: float, currency: str = "", cents: bool | None = None) -> str:
    """An amount in the data's currency, with cents only while it is small unless `cents` says otherwise.

    >>> money(1234.5, "$"), money(-3, "EUR")
    ('$1,234', '-3.00 EUR')
    """
    shown = abs(amount) < 100 if cents is None else cents
    sign, digits = "-" if amount < 0 else "", f"{abs(amount):,.{2 if shown else 0}f}"
    return f"{sign}{digits} {currency}" if currency.isalpha() else f"{sign}{currency}{digits}"


def counted(count: int, noun: str) -> str:
    """A count with its noun.

    >>> counted(1, "basket"), counted(9835, "basket")
    ('1 basket', '9,835 baskets')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Iterable[str], last: str = "and") -> str:
    """Names as a sentence lists them.

    >>> listed(["pasta", "sauce", "basil"])
    'pasta, sauce and basil'
    """
    *first, final = list(names) or [""]
    return f"{', '.join(first)} {last} {final}" if first else final


def shortened(name: str, most: int) -> str:
    """A name cut in the middle, since variants of a product tend to differ at either end.

    >>> shortened("White hanging heart T-light holder", 16)
    'White ha… holder'
    """
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - (most + 1) // 2 :]}"


def top_of(shown: int, total: int, noun: str) -> str:
    """What a view holds of a result.

    >>> top_of(100, 48211, "rule"), top_of(5, 5, "rule")
    ('top 100 of 48,211 rules', '5 rules')
    """
    return f"top {shown:,} of {counted(total, noun)}" if shown < total else counted(total, noun)


def file_size(size: float) -> str:
    """
    >>> file_size(300), file_size(34_500_000)
    ('1 kB', '32.9 MB')
    """
    return f"{size / 2**20:,.1f} MB" if size >= 2**20 else f"{max(size / 2**10, 1):,.0f} kB"
