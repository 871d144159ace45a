"""Moves in plain words, the same on the page, in the report and on slides. All text here is plain."""

from dataclasses import dataclass
from typing import Any

from mining.analysis.moves.worth import CHOSEN, LEAST_DAYS, NO_BASIS, YEAR, Case, Moves
from mining.text.periods import day_words
from mining.text.words import counted, listed, money, number, percent, shortened

NO_MOVES = "No pair of items holds up against chance here, so there is no move to propose."
POINT = "A point is one basket in every 100."
_LONGEST_NAME = 44
# Data that falls short of a year by no more days than this is a year, give or take a holiday.
_ALMOST = 14


@dataclass(frozen=True)
class Advice:
    """One move. `worth` and `span` read as one phrase: "$1,200", "a year". `value` is that as a number."""

    title: str
    action: str
    categories: str
    gap: str
    assumption: str
    worth: str
    span: str
    share: str
    value: float
    assumed: bool


def heading(moves: Moves) -> str:
    return "Moves to consider" if moves.proposed else "Moves"


def advice(moves: Moves) -> list[Advice]:
    figures = zip(*map(moves.shown, ("baskets", "sales", "margin")), strict=True)
    return [_advice(moves, *one) for one in zip(moves.cases, moves.frame.to_dicts(), figures, strict=True)]


def total(moves: Moves) -> Advice:
    """All moves as one more line of advice."""
    whole = moves.together
    which = "Together" if whole.moves == len(moves) else "Together, those with an assumption"
    margin = "" if whole.margin is None else f"{_about(whole.margin, moves.currency)} margin"
    return Advice(
        which,
        which,
        "",
        f"{counted(whole.moves, 'move')} for {counted(whole.missing, 'basket')}, with none counted twice.",
        "",
        _worth(whole.baskets, whole.sales, moves.currency),
        _span(moves, not whole.per_point),
        margin,
        whole.baskets if whole.sales is None else whole.sales,
        not whole.per_point,
    )


def footing(moves: Moves) -> str:
    """What the estimates are for, and all that was done to scale them."""
    days = moves.frame["days"].drop_nulls()
    fewest, words = min(days, default=0), ["Worth is an estimate, before the cost of the move."]
    if not len(days):
        words.append("It is for these baskets only: with no dates, nothing can be said of a year.")
    elif not moves.yearly:
        words.append(
            f"It is not for a year: {counted(fewest, 'day')} of data cannot stand for one, "
            f"which takes {LEAST_DAYS // 7} weeks."
        )
    elif fewest < YEAR - _ALMOST:
        words.append(f"A year is scaled up from only {fewest} days, as if the other seasons were alike.")
    else:
        words.append(f"A year is worked out from {max(days):,} days of data.")
    if moves.scale != 1:
        words.append(f"It is multiplied by {number(moves.scale, 6)} to stand for the whole business.")
    if "extra_sales" not in moves.frame:
        words.append("The data has no prices, so it is in baskets.")
    return " ".join([*words, POINT])


def _advice(moves: Moves, case: Case, row: dict[str, Any], figures: tuple[Any, ...]) -> Advice:
    *leading, add_on = (shortened(label.name, _LONGEST_NAME) for label in case.labels)
    categories = dict.fromkeys(
        shortened(label.category, _LONGEST_NAME) for label in case.labels[::-1] if label.category
    )
    (baskets, sales, margin), assumed = figures, row["basis"] != NO_BASIS
    shares, scaled = [], "" if moves.scale == 1 else f" Worth is scaled up by {number(moves.scale, 6)}."
    if row["add_on_share"] is not None:
        shares.append(f"+{percent(row['add_on_share'])} on its {'baskets' if sales is None else 'sales'}")
    if margin is not None:
        shares.append(f"{_about(margin, moves.currency)} margin")
    return Advice(
        f"{' + '.join(leading)} → {add_on}",
        _action(row, listed(leading), add_on),
        f"In {listed(categories)}" if categories else "",
        _gap(row, listed(leading), add_on, case.where),
        _assumption(case, row, moves.searched) + scaled,
        _worth(baskets, sales, moves.currency),
        _span(moves, assumed),
        "\n".join(shares),
        baskets if sales is None else sales,
        assumed,
    )


def _action(row: dict[str, Any], anchor: str, add_on: str) -> str:
    if not row["confirmed"]:
        return f"Test {add_on} as an add-on to {anchor}"
    if row["same_people"]:
        return f"Send buyers of {anchor} an offer on {add_on}"
    return f"Show {add_on} next to {anchor}"


def _gap(row: dict[str, Any], anchor: str, add_on: str, where: str) -> str:
    where = where and f" ({shortened(where, _LONGEST_NAME)})"
    if not row["anchor_count"]:
        return f"No basket holds {anchor}{where}."
    held = f"{counted(row['anchor_count'], 'basket')} with {anchor}{where}"
    words = [f"{row['missing_count']:,} of {held} lack {add_on}."]
    if not row["confirmed"]:
        words.append("Their link may be chance.")
    elif row["same_people"]:
        words.append("The same people buy both, but not for one trip.")
    if row["start"]:
        words.append(f"Start: {day_words(row['start'])}.")
    return " ".join(words)


def _assumption(case: Case, row: dict[str, Any], searched: list[str]) -> str:
    if row["basis"] == NO_BASIS:
        lack = (
            f"No {listed(searched, 'or')} does clearly better"
            if searched
            else "There are no stores or dates to compare"
        )
        return f"{lack}, so no gain is assumed."
    now, lead = row["confidence"] or 0, case.gap.lead
    rise = f"{number(row['points'], 3)} point{'' if row['points'] == 1 else 's'}"
    rise += f", from {now:.1%} to {min(now + row['points'] / 100, 1):.1%}"
    if lead is None:
        return f"Assumes {rise}, by choice."
    better = f"the better half of {counted(lead.groups, lead.basis)}"
    if row["basis"] == CHOSEN:
        return f"Assumes {rise}, by choice; {better} reach {number(lead.points)}."
    return f"Assumes {rise}, as {better} already reach."


def _worth(baskets: float, sales: float | None, currency: str) -> str:
    if sales is not None:
        return _about(sales, currency) if currency else f"{_about(sales, currency)} in sales"
    rounded = number(_rounded(baskets))
    return f"{rounded} basket{'' if rounded == '1' else 's'}"


def _span(moves: Moves, assumed: bool) -> str:
    span = "a year" if moves.yearly else "in this data"
    return span if assumed else f"{span} for each point"


def _about(amount: float, currency: str) -> str:
    return money(_rounded(amount), currency, cents=0 < abs(amount) < 10)


def _rounded(estimate: float) -> float:
    """To two figures, since more would claim a precision that no assumption has."""
    return float(f"{estimate:.2g}")
