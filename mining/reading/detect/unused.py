"""The account of every column: its use, and a note on those that have none but seem to matter."""

import re

from mining.reading import contents, vocabulary
from mining.reading.column import Column
from mining.reading.detect.arithmetic import is_figure, looks_like_money
from mining.reading.detect.roles import Roles
from mining.reading.detect.status_doubts import MOST_VALUES
from mining.reading.detect.status_words import GOING_WELL
from mining.reading.options import ROLE_WORDS
from mining.reading.plan import Plan
from mining.reading.topics import mentions
from mining.text.words import listed

_USES = {
    **ROLE_WORDS,
    "status": "tells sales from other lines",
    "marks": "tells sales from other lines",
    "categories": "category",
    "attributes": "basket attribute",
    "ignore": "passed over on request",
    "listed": "items",
    "ticked": "item, where ticked",
    "valued": "items, as column=value",
    "split": "parts receipts with the same number",
    "day": "basket id",
    "payments": "tells a receipt's payments apart",
    "order charges": "part of the order total",
    "spare price": "not needed: a unit price, beside the line amount",
    "subtotal": "not needed: the sum of several lines",
    "before discounts": "not needed: the amount before discounts",
    "taken off": "not needed: a discount that the amounts already lack",
    "line number": "not needed: it numbers the lines",
    "row number": "not needed: it numbers the rows",
}
_MOST_NAMED = 12


def account_for_columns(roles: Roles, plan: Plan) -> tuple[dict[str, str], list[str]]:
    """Each column's use in words, and the notes."""
    given = {**roles.given, "valued": plan.valued, "split": plan.split_by}
    uses, unused = {}, dict[str, list[str]]()
    for column in roles.table.columns:
        own = dict.fromkeys(words for role, words in _USES.items() if column.name in given.get(role, ()))
        uses[column.name] = ", ".join(own) or ("not used" if column.distinct else "empty")
        idle = {*own} <= {_USES["attributes"]} and column.distinct and not plan.valued and not plan.ticked
        if idle and (looks := _looks_like(column)):
            uses[column.name] += f", though it looks like {looks}"
            unused.setdefault(looks, []).append(column.name)
    notes = []
    for looks, names in unused.items():
        more = [f"{len(names) - _MOST_NAMED} more"] if len(names) > _MOST_NAMED else []
        verb = "looks" if len(names) == 1 else "look"
        notes.append(f"{listed([*names[:_MOST_NAMED], *more])} {verb} like {looks}")
    return uses, [f"Not used in the sales figures: {'; '.join(notes)}."] if notes else []


def _looks_like(column: Column) -> str | None:
    name, few = column.name, 1 < column.distinct + (column.fill < 1) <= MOST_VALUES
    said = column.values.str.contains("[1-9]").any() and not vocabulary.is_key(name)
    if mentions(name, "return", "cancel") and (
        few or (said and (is_figure(column) or contents.is_dates(column)))
    ):
        return "returns or cancellations"
    if mentions(name, "discount") and said and is_figure(column):
        return "a discount"
    if looks_like_money(column):
        return "money"
    stage = re.sub("^(?:is|was|item|order)+", "", vocabulary.squash(name))
    if few and contents.is_flags(column) and re.fullmatch(GOING_WELL, stage):
        return "a status or a type of line"
    if few and vocabulary.is_status(name) and vocabulary.squash(name) not in ("state", "estado"):
        return (
            None
            if mentions(name, "payment") and not mentions(name, "status")
            else "a status or a type of line"
        )
    return None
