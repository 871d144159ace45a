"""What kind of thing a column holds, judged by a sample of it."""

import re

from mining.reading import patterns, vocabulary
from mining.reading.column import Column

_TIMING = r"(?i)(?:^|[_ ])(?:hour|dow|weekday|day[_ ]of[_ ]week|days[_ ]since)(?:$|_| of| prior| last)"


def is_flags(column: Column) -> bool:
    return column.distinct < 12 and column.share(patterns.FLAG) > 0.95


def is_dates(column: Column) -> bool:
    return column.share(patterns.DATE) > 0.8


def is_clocks(column: Column) -> bool:
    return column.share(patterns.CLOCK) > 0.8


def is_numbers(column: Column) -> bool:
    return column.share(patterns.NUMBER) > 0.8 and not is_dates(column)


def is_codes(column: Column) -> bool:
    return column.share(patterns.CODE) > 0.9 and not is_dates(column) and not is_clocks(column)


def is_ids(column: Column) -> bool:
    return is_codes(column) and column.share(patterns.FRACTION) < 0.05 and column.fill > 0.5


def is_words(column: Column) -> bool:
    return not (is_codes(column) or is_numbers(column) or is_dates(column) or is_clocks(column))


def is_lists(column: Column) -> bool:
    return column.share(patterns.LIST) > 0.5


def may_hold_baskets(column: Column) -> bool:
    parted = is_words(column) and column.share("[,;|]") > 0.3
    return parted or is_lists(column) or column.share(r"^\d+(?: \d+)+$") > 0.3


def is_ticks(column: Column) -> bool:
    """Whether it could be a column of a one-hot table: yes and no, or quantities."""
    return not column.distinct or column.share(patterns.TICK) >= 0.95


def is_sparse(column: Column) -> bool:
    """Ticks that often say "none", where a measurement or an id has a number in nearly every cell."""
    return is_ticks(column) and column.fill * (1 - column.share(patterns.NO)) <= 0.8


def is_counts(column: Column) -> bool:
    """Ticks that could say how much of an item was bought. A basket's total or an age is never nothing."""
    always = column.fill == 1 and (len(column) >= 20 or column.distinct > 5) and not column.share(patterns.NO)
    return is_ticks(column) and (is_flags(column) or not (always or is_timing(column)))


def is_timing(column: Column) -> bool:
    """Such as the hour of the order, where 0 does not say that none was bought."""
    return bool(re.search(_TIMING, column.name))


def is_row_numbers(column: Column) -> bool:
    """Such as the unnamed first column of a saved frame."""
    named = column.name == "column 1" or vocabulary.is_row_number(column.name)
    return named and column.fill == 1 and not column.repeats


def runs(column: Column) -> int:
    return 1 + int((column.ids[1:] != column.ids[:-1]).sum())


def in_runs(column: Column) -> bool:
    """Whether equal values stand together, in runs as short as baskets."""
    return len(column) / 200 < runs(column) <= 1.1 * column.distinct
