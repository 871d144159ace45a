"""How days, hours and months read in a sentence, in English whatever the machine's locale."""

from collections.abc import Sequence
from datetime import date

from mining.text.words import listed

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


def day_words(day: date) -> str:
    """
    >>> day_words(date(2024, 9, 9))
    '9 Sep 2024'
    """
    return f"{day.day} {MONTHS[day.month - 1][:3]} {day.year}"


def span_words(start: date | None, end: date | None) -> str:
    """A run of days, which may be open at either end.

    >>> span_words(date(2024, 9, 9), date(2024, 9, 15)), span_words(None, date(2024, 1, 31))
    ('9 to 15 Sep 2024', 'up to 31 Jan 2024')
    """
    if not start or not end:
        return f"from {day_words(start)}" if start else f"up to {day_words(end)}" if end else "all days"
    if start == end:
        return day_words(end)
    kept = 3 if start.year != end.year else 2 if start.month != end.month else 1
    return f"{' '.join(day_words(start).split()[:kept])} to {day_words(end)}"


def hour_words(first: int, end: int) -> str:
    """
    >>> hour_words(22, 2)
    '22:00 to 02:00'
    """
    return f"{first:02}:00 to {end:02}:00"


def weekday_words(days: Sequence[int]) -> str:
    """Days of the week, numbered from 1 for Monday.

    >>> weekday_words([6, 7]), weekday_words([1, 5])
    ('weekends', 'Mondays or Fridays')
    """
    return "weekends" if list(days) == [6, 7] else _run(days, WEEKDAYS, "s")


def month_words(months: Sequence[int]) -> str:
    """
    >>> month_words([1, 2, 11, 12]), month_words([4, 5])
    ('November to February', 'April or May')
    """
    return _run(months, MONTHS)


def _run(numbers: Sequence[int], names: Sequence[str], plural: str = "") -> str:
    """Three or more neighbours in a cycle are told by their ends."""
    firsts = [number for number in numbers if (number - 2) % len(names) + 1 not in numbers]
    if len(numbers) > 2 and len(firsts) == 1:
        return f"{names[firsts[0] - 1]} to {names[(firsts[0] + len(numbers) - 2) % len(names)]}"
    return listed((names[number - 1] + plural for number in numbers), "or")
