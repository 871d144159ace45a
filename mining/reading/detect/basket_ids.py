"""Which column identifies a basket. Its lines share a day and a customer, and mostly stand together."""

import numpy as np
import polars as pl

from mining.errors import InputError
from mining.reading import contents, patterns, vocabulary
from mining.reading.column import Column, Ids, differs
from mining.reading.detect.roles import Roles, surest
from mining.reading.topics import mentions

_QUESTION = "Which column identifies a basket"
_LONGEST_RUN = 40  # Lines, on average. A store's or a month's runs are longer.


def find_basket(roles: Roles) -> None:
    """The column that is named like a receipt's id. One that repeats beats one that numbers the lines."""
    item = roles["item"]

    def fits(column: Column) -> bool:
        if len(roles.table.columns) == 1 and not roles.table.rest:
            return False
        if (
            contents.is_dates(column)
            or contents.may_hold_baskets(column)
            or (column.share(patterns.FRACTION) > 0.5 and column.share(patterns.GROUPED) < 1)
        ):
            return False
        if vocabulary.squash(column.name) == "name":  # Some shops' word for an order's number.
            return contents.is_codes(column)
        if not item:
            return not (column.repeats and contents.is_flags(column))
        products = column.distinct > 3 and column.repeats and roles.alike(column, item)
        return not (products and vocabulary.is_vague(column.name, "basket"))

    found = roles.named("basket", fits)
    found = [c for c in found if c.repeats and c.fill > 0.5 and c.distinct > 1] or found
    if len(found) > 1:
        found = [column for column in found if holds_together(roles, column) is not False] or found
    roles.give("basket", roles.only("basket", surest(found, "basket"), _QUESTION))


def holds_together(roles: Roles, column: Column) -> bool | None:
    """Whether lines with the same value share their day and their customer. None if nothing tells."""
    ids = roles.head(column).ids
    later = differs(np.arange(len(ids), dtype=np.int32), ids)
    runs = np.cumsum(np.diff(ids, prepend=-2) != 0, dtype=np.int32)
    adjacent = later & (np.diff(runs, prepend=0) == 0)
    # Numbers that start anew each day or in each store still stand in runs, so then runs are compared.
    in_runs = adjacent.sum() >= 0.25 * later.sum() and adjacent.sum() >= 0.1 * len(ids)
    groups, rows = (runs, adjacent) if in_runs else (ids, later)
    shares = [
        differs(witness, groups)[known].mean()
        for witness in _witnesses(roles, column)
        if (known := rows & (witness >= 0)).any()
    ]
    return None if not shares or 0.1 < max(shares) <= 0.5 else bool(max(shares) <= 0.1)


def _witnesses(roles: Roles, beside: Column) -> list[Ids]:
    """The day and the customer of the first rows, where they vary."""
    dated = (c for c in roles.table.columns if contents.is_dates(c) and not vocabulary.is_other_date(c.name))
    found = []
    if dates := roles["time"] or next(dated, None):
        head = roles.head(dates)
        found.append(head.respelled(head.values.str.replace(r"[ T,]+\d{1,2}:\d\d.*", "")))
    if (
        customer := roles["customer"] or next(iter(roles.named("customer")), None)
    ) and customer is not beside:
        found.append(roles.head(customer))
    return [witness.ids for witness in found if witness.distinct > 1]


def settle_basket(roles: Roles) -> bool:
    """Settle the basket's id. Returns whether it is the customer's, to be taken day by day."""
    basket, customer = roles["basket"], roles["customer"]
    if basket and "basket" not in roles.fixed:
        _doubt(roles, basket)
    if roles["basket"]:
        return False
    if proven := roles.only("basket", _proven_ids(roles), _QUESTION):
        roles.given["basket"] = (proven.name,)
        return False
    if customer:
        roles.given["basket"] = (customer.name, *roles.given.get("day", ()))
        period = "on one day" if roles["time"] or roles["day"] else "at any time"
        roles.notes.append(
            f"No column is a receipt id, so a basket is what one {customer.name} bought {period}."
        )
        return roles["time"] is not None
    likely = _likely_ids(roles)
    if not likely and _is_stamped(roles):
        roles.given["basket"] = (*roles.given["time"], *roles.given.get("store", ()))
        roles.notes.append("No column is a receipt id, so a basket is the lines that share a time stamp.")
        return False
    if not (found := roles.only("basket", likely, _QUESTION)):
        message = "No column is named like a receipt id or a customer. Which one identifies a basket?"
        raise InputError(message, "basket", _plausible(roles))
    roles.given["basket"] = (found.name,)
    return False


def _doubt(roles: Roles, basket: Column) -> None:
    """A name such as "number" proves nothing, and even a sure one yields to what the lines show."""
    vague = vocabulary.is_vague(basket.name, "basket")
    if not basket.repeats:
        if vague and (roles["customer"] or _likely_ids(roles) or (basket.fill == 1 and _is_stamped(roles))):
            roles.given["line number"] = roles.given.pop("basket")
        elif basket.fill == 1:
            roles.only("basket", [basket, *_proven_ids(roles)], _QUESTION)
    elif (held := holds_together(roles, basket)) is False or vague:
        rivals = _proven_ids(roles)
        if vague and (held is False or (rivals and not (held and contents.in_runs(roles.head(basket))))):
            roles.given.pop("basket")
        else:
            roles.only("basket", [*rivals, basket], _QUESTION)


def _proven_ids(roles: Roles) -> list[Column]:
    """Ids under no known name, in short runs of lines that share a day and a customer but not their item."""
    return [
        column
        for column in unnamed_ids(roles)
        if is_in_short_runs(roles.head(column))
        and holds_together(roles, column)
        and differs(roles.groups("item"), roles.head(column).ids).any()
        and not (_is_stamped(roles) and _comes_again_at_random(roles.head(column)))
    ]


def _comes_again_at_random(column: Column) -> bool:
    """As an order's total does. A number that starts anew each day still counts up or down."""
    if contents.runs(column) == column.distinct or column.share(patterns.INTEGER) < 1:
        return False
    steps = np.diff(column.at(slice(None)).cast(pl.Float64, strict=False).drop_nulls().to_numpy())
    return bool(min((steps > 0).sum(), (steps < 0).sum()) > 0.35 * np.count_nonzero(steps))


def is_in_short_runs(column: Column) -> bool:
    """Whether equal values follow each other as a receipt's lines do, and far more often than by chance."""
    ids = column.ids[column.ids >= 0]
    repeats = np.count_nonzero(np.diff(ids) == 0)
    chance = ((np.bincount(ids) / len(ids)) ** 2).sum() if len(ids) else 1
    together = repeats >= 0.8 * (len(ids) - column.distinct) or repeats > max(5 * chance, 0.3) * len(ids)
    return bool(repeats and together and len(ids) <= _LONGEST_RUN * (len(ids) - repeats))


def _is_stamped(roles: Roles) -> bool:
    """Whether there is a time of day that runs of a few lines share."""
    times = [roles.table[name] for name in roles.given.get("time", ())]
    if not times or times[-1].share(r"\d:(?:0[1-9]|[1-5]\d)") < 0.5:
        return False
    stamps = roles.groups("time")
    repeats = np.count_nonzero(np.diff(stamps) == 0)
    return bool(0.1 * len(stamps) < repeats < 0.95 * len(stamps))


def unnamed_ids(roles: Roles) -> list[Column]:
    """The columns of ids that repeat, under no known name; if any has its lines together, just those."""
    found = [c for c in roles.free() if c.repeats and c.distinct > 1 and contents.is_ids(c)]
    topics = "calendar", "money", "discount", "charge", "cost", "quantity", "measure", "person"
    found = [c for c in found if not (vocabulary.is_known(c.name) or mentions(c.name, *topics))]  # type: ignore[arg-type]
    if not (together := [column for column in found if contents.in_runs(roles.head(column))]):
        return found
    # Receipt numbers that restart in each store come in several runs, and the stores in one each.
    most = max(column.distinct for column in together)
    return [
        c
        for c in found
        if c in together or (c.distinct > most and contents.runs(roles.head(c)) < 0.7 * len(roles.head(c)))
    ]


def _likely_ids(roles: Roles) -> list[Column]:
    alone = len(roles.free()) == 1
    found = [c for c in roles.free() if alone and contents.is_ids(c) and not vocabulary.is_known(c.name)]
    found = found or unnamed_ids(roles)
    together = alone or any(contents.in_runs(roles.head(column)) for column in found)
    found = [column for column in found if together or column.name.startswith("column ")]
    found = [c for c in found if alone or differs(roles.groups("item"), roles.head(c).ids).any()]
    found = [c for c in found if not (_is_stamped(roles) and _comes_again_at_random(roles.head(c)))]
    return [column for column in found if holds_together(roles, column) is not False]


def _plausible(roles: Roles) -> list[str]:
    """The columns to offer, the likeliest first."""
    columns = [c for c in roles.table.columns if c.distinct and c.name not in roles.given["item"]]
    order = {
        c.name: (not contents.is_ids(c), not c.repeats, not is_in_short_runs(roles.head(c)), -c.distinct)
        for c in columns
    }
    return sorted(order, key=order.__getitem__)
