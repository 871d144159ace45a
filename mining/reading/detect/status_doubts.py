"""What to say or to ask about the values of a column that marks lines."""

import re
from collections.abc import Sequence

import numpy as np

from mining.errors import InputError
from mining.reading import contents
from mining.reading.column import Column, follows
from mining.reading.detect import status_words as words
from mining.reading.detect.roles import Roles
from mining.reading.keep import UNKNOWN_VALUES, Entry
from mining.reading.options import ReadOptions
from mining.reading.plan import LineRule
from mining.reading.topics import mentions
from mining.text.words import listed

MOST_VALUES = 30


def account_for(roles: Roles, rule: LineRule, options: ReadOptions, answered: bool) -> None:
    """Say which values are not counted, and ask about those that are not understood, unless `answered`."""
    column = roles.table[rule.column]
    many = column.distinct > MOST_VALUES and not mentions(column.name, "status")
    if many or rule.column in roles.given.get("item", ()):
        return
    values = column.values.gather(np.argsort(-column.counts, kind="stable"))
    values = values.drop_nulls().unique(maintain_order=True)
    kinds = rule.kinds(values)
    marked = values.filter(kinds.fill_null(rule.otherwise) != "sale").to_list()
    unknown = values.filter(kinds.is_null()).to_list() if rule.otherwise == "sale" else []
    if len(marked) == len(values) and column.fill == 1 and not answered:
        raise _no_sales(roles, column, marked, options)
    if unknown and not answered:
        if not roles.export:
            _ask_about_codes(roles, column, unknown, options)
        if doubtful := _doubtful(column, unknown, values[0], has_sales=bool((kinds == "sale").any())):
            raise _question(column, doubtful, options)
    if marked and not answered:
        which = "a date" if contents.is_dates(column) else _some(marked)
        roles.notes.append(f"Lines with {which} under {column.name} do not count as bought.")
    if unknown and len(values) > 1:
        roles.notes.append(
            f"Lines with {_some(unknown)} under {column.name} count as sales. Check that they are."
        )


def _some(values: Sequence[str]) -> str:
    more = [f"{len(values) - 8} more"] if len(values) > 8 else []
    return listed([*(repr(value[:60]) for value in values[:8]), *more], "or")


def _answer(options: ReadOptions, *entries: Entry) -> tuple[str, ...]:
    return (*options.keep, *map(str, entries))


def _no_sales(roles: Roles, column: Column, values: list[str], options: ReadOptions) -> InputError:
    by = f", by the rules of {roles.export.name}" if roles.export else ""
    message = (
        f"No line is a sale{by}: each has {_some(values)} under {column.name}. Do any count all the same?"
    )
    each = [_answer(options, Entry(column.name, value)) for value in values[:5]]
    every = _answer(options, *(Entry(column.name, value) for value in values))
    return InputError(message, "keep", list(dict.fromkeys([*each, every])))


def _doubtful(column: Column, unknown: list[str], commonest: str, has_sales: bool) -> list[str]:
    """The values that are not understood, and that may well be no sales."""
    # A parcel may be late and a meal may be taken away, which says nothing against the sale.
    of_sale = mentions(column.name, "status") or has_sales
    if not of_sale or mentions(column.name, "delivery") or column.distinct > MOST_VALUES:
        return list(filter(_sounds_undone, unknown))
    if not mentions(column.name, "payment"):
        unknown = [value for value in unknown if not re.fullmatch(words.WAITING, value, re.IGNORECASE)]
    # Unless other lines are called sales, the usual value is what this shop calls one.
    return [value for value in unknown if has_sales or value != commonest or _sounds_undone(value)]


def _sounds_undone(value: str) -> bool:
    return mentions(value, "cancel", "return")


def _question(column: Column, values: list[str], options: ReadOptions) -> InputError:
    """The answers leave out those that sound undone, all, none, and each one alone."""
    left_out = [[*filter(_sounds_undone, values)] or values, values, [], *([value] for value in values[:3])]
    choices = [
        _answer(
            options,
            *([Entry(column.name, v, "neither") for v in some] or [Entry(column.name, UNKNOWN_VALUES)]),
        )
        for some in left_out
    ]
    message = f"Some lines have {_some(values)} under {column.name}. Which of them are no sales?"
    return InputError(message, "keep", list(dict.fromkeys(choices)))


def _ask_about_codes(roles: Roles, column: Column, values: list[str], options: ReadOptions) -> None:
    """A letter such as R beside a commoner one may mark returns, or mean "retail"."""
    returns = [value for value in values[1:] if re.fullmatch(words.RETURN_CODE, value, re.IGNORECASE)]
    voids = [value for value in values[1:] if re.fullmatch(words.VOID_CODE, value, re.IGNORECASE)]
    doubtful = returns + voids
    if not doubtful or any(len(value) > 3 for value in values):
        return
    # Where the item settles the letter, it is a size or a class.
    if len(column) > 50 and follows(roles.head(column), roles.groups("item"), 0):
        return
    as_returns = [
        Entry(column.name, v, "return" if v in returns or not returns else "neither") for v in doubtful
    ]
    choices = [
        _answer(options, *as_returns),
        _answer(options, *(Entry(column.name, value, "neither") for value in doubtful)),
        _answer(options, Entry(column.name, UNKNOWN_VALUES)),
    ]
    message = (
        f"Most lines have {values[0]} under {column.name}. What are those with {listed(doubtful, 'or')}?"
    )
    raise InputError(message, "keep", choices)
