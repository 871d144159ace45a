"""Which moves there are: those that were given or pinned, or else a few that the findings suggest."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from mining.analysis.findings.analyses import OneFinding, OneFindingOptions, Shortlist, survey_of
from mining.analysis.findings.evidence import MEMBERS
from mining.analysis.findings.options import FindingOptions
from mining.analysis.labels import labels
from mining.analysis.moves.better import bases
from mining.analysis.moves.gaps import Gap, days_covered, gaps, ids_of_each
from mining.analysis.moves.options import Move, MoveOptions
from mining.analysis.moves.worth import NO_BASIS, Case, Moves, worth
from mining.analysis.privacy import discreet
from mining.analysis.scope import Scope
from mining.analysis.variety import varied
from mining.reading.cleaning.items import is_brand
from mining.slices import Slice

# Proposals are chosen from so many findings, or from this many for each if that is more.
_CANDIDATES, _FOR_EACH = 80, 4
_TURNS = 5  # The most of those that one item may be in.


def planned(scope: Scope) -> Moves:
    """The moves under settings that have the parts `moves`, `findings`, `finding` and `charges`."""
    chosen, what_if = scope.chosen(MoveOptions), scope.chosen(FindingOptions).what_if
    cases = _given(scope, chosen.move) if chosen.move else _proposed(scope, chosen.top, what_if)
    table = worth(cases, what_if, chosen.scale)
    return Moves(table, cases, not chosen.move, chosen.scale, scope.whole.currency, bases(scope.whole))


def scope_for(scope: Scope, move: Move) -> Scope:
    """The scope at a move's own level and slice."""
    level = scope.settings.level if move.level is None else move.level or None
    return _with(scope, level=level, slice=move.slice or scope.settings.slice)


def _given(scope: Scope, moves: tuple[Move, ...]) -> list[Case]:
    """Moves in the same baskets are counted together."""
    together: dict[Any, list[Move]] = {}
    for move in moves:
        together.setdefault(scope_for(scope, move).key(), []).append(move)
    cases: dict[Move, Case] = {}
    for some in together.values():
        there = scope_for(scope, some[0])
        tested = (OneFinding().run(_with(there, finding=OneFindingOptions(move.items))) for move in some)
        rows = [one.to_polars().row(0, named=True) for one in tested]
        cases |= dict(zip(some, _cases(there, some, rows, _where(there, scope)), strict=True))
    return [cases[move] for move in dict.fromkeys(moves)]


def _proposed(scope: Scope, top: int, what_if: float | None) -> list[Case]:
    """Those that some stores prove, then any others with an assumption, and then the first findings."""
    rows = _cheaper_last(scope, _candidates(scope, max(_CANDIDATES, _FOR_EACH * top), top))
    cases = _cases(scope, [Move(row["antecedent"], row["consequent"][0]) for row in rows], rows, "")
    table = worth(cases, what_if, 1).with_row_index("place")
    value = pl.col("extra_sales" if "extra_sales" in table else "extra_baskets").fill_null(0)
    assumed = pl.col("basis") != NO_BASIS
    ranked = table.filter(pl.col("missing_count") > 0).sort(
        pl.col("basis") != "store", -value * assumed, "place"
    )
    chosen = ranked[_varied(scope, [cases[place].move for place in ranked["place"]], top)]
    return [cases[place] for place in chosen.sort(~assumed, -value, "place")["place"]]


def _candidates(scope: Scope, most: int, least: int) -> pl.DataFrame:
    """Pairs under the findings' own filters. A second colour or flavour is an add-on of last resort."""
    wanted = replace(scope.chosen(FindingOptions), top=most, per_item=_TURNS, sets="pairs")
    unlike = replace(wanted, hide_variants=True)
    # At the coarsest level pasta and its sauce are alike, and at a very fine one two kinds of milk differ.
    levels = [level for level in scope.baskets.levels if not is_brand(level)]
    tries = [replace(unlike, across=wanted.across or levels[-2:][0])] if levels else []
    for options in *tries, unlike, wanted:
        if len(found := Shortlist().run(_with(scope, findings=options))) >= 2 * least:
            break
    return found.to_polars()


def _cheaper_last(scope: Scope, pairs: pl.DataFrame) -> list[dict[str, Any]]:
    """Sauce is the add-on to steak, and not steak to sauce. With no prices a finding keeps its direction."""
    if not len(pairs) or not (
        takings := survey_of(_with(scope, findings=FindingOptions(sets="pairs"))).shop.takings
    ):
        return pairs.to_dicts()
    first, last = (scope.baskets.ids_of(pairs[side].list.first()) for side in ("antecedent", "consequent"))
    money = takings.together(
        pl.DataFrame({"lead": last, "also": None, "attached": first}, dict.fromkeys(MEMBERS, pl.Int32))
    )
    turned = pairs.with_columns(
        *money,
        antecedent="consequent",
        consequent="antecedent",
        antecedent_count="consequent_count",
        consequent_count="antecedent_count",
    )
    cheaper = (turned["unit_price"] < pairs["unit_price"]).fill_null(False)
    return [(turned if turn else pairs).row(at, named=True) for at, turn in enumerate(cheaper)]


def _varied(scope: Scope, moves: list[Move], top: int) -> list[int]:
    """No item twice and, where there are moves enough for that, no category."""
    members = ids_of_each(scope.baskets, [move.items for move in moves])
    places = varied(members, top, 1)
    if levels := scope.baskets.levels:
        categories = scope.baskets.catalog[levels[0]].fill_null(scope.baskets.names)
        apart = varied((set(categories.gather(ids)) for ids in members), top, 1)
        return apart if len(apart) >= len(places) else places
    return places


def _cases(scope: Scope, moves: list[Move], rows: list[dict[str, Any]], where: str) -> list[Case]:
    if not moves:
        return []
    found, slice = scope.derived(_gaps, tuple(move.items for move in moves)), scope.settings.slice
    # A move for December or for weekends has all of its year in a year's data, so only the ends count.
    days = _with(scope, level=None, slice=Slice(slice.start, slice.end)).of_baskets(days_covered)
    named = labels(scope.baskets.catalog, (item for move in moves for item in move.items))
    return [
        Case(move, row, gap, days, where, [named[item] for item in move.items])
        for move, row, gap in zip(moves, rows, found, strict=True)
    ]


def _gaps(scope: Scope, itemsets: tuple[tuple[str, ...], ...]) -> list[Gap]:
    """With baskets numbered as they were read, so that moves in different slices can be added up."""
    numbers = np.flatnonzero(scope.settings.slice.select(scope.whole))
    return [replace(gap, missing=numbers[gap.missing]) for gap in gaps(scope.baskets, itemsets, scope.job)]


def _where(there: Scope, scope: Scope) -> str:
    slice = there.settings.slice
    return "" if slice == scope.settings.slice else discreet(slice, scope.whole).label


def _with(scope: Scope, **parts: Any) -> Scope:
    return scope.under(replace(scope.settings, **parts))
