"""What to do about a finding and what that is worth, and the plain facts that open the report."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import polars as pl

from mining.analysis.charges import ChargeOptions
from mining.analysis.definition import Analysis, Entry, units
from mining.analysis.moves.options import MoveOptions, move_of
from mining.analysis.scope import Scope
from mining.core.results import Result
from mining.errors import InputError


class MoveList(Analysis):
    """List moves with their worth: those of --move, the findings pinned in --settings, or proposals."""

    name, title, options, page, noun = "moves", "Moves", MoveOptions, "report", "move"
    uses = ("findings", "charges")
    units = units(
        count="anchor_count missing_count days extra_baskets yearly_baskets",
        ratio="points",
        share="add_on_share",
        money="extra_sales extra_margin yearly_sales yearly_margin",
    )

    def settled(self, scope: Scope) -> Any:
        """With no move named, the pinned findings are the moves, as far as this data has their items."""
        settings: Any = scope.settings
        if settings.moves.move or not (pinned := list(filter(None, map(move_of, settings.pins)))):
            return settings
        from mining.analysis.moves.planning import scope_for

        countable = []
        for move in pinned:
            with suppress(InputError):
                scope_for(scope, move).baskets.ids_of(move.items)
                countable.append(move)
        return replace(settings, moves=replace(settings.moves, move=tuple(countable)))

    def run(self, scope: Scope) -> Result:
        from mining.analysis.moves.planning import planned

        return planned(scope)

    def for_people(self, result: Any, table: pl.DataFrame) -> pl.DataFrame:
        figures = (result.shown(figure).name for figure in ("baskets", "sales"))
        columns = ("anchor", "add_on", "missing_count", "points", "basis", *figures, "add_on_share")
        return table.select(name for name in columns if name in table)

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        from mining.analysis.moves import advice

        if not len(result):
            return [advice.NO_MOVES]
        total = advice.total(result)
        words = [f"{total.title}: about {total.worth} {total.span}, from {total.gap}", advice.footing(result)]
        if not all(one.assumed for one in advice.advice(result)):
            words.append("A move with no basis for an assumption is priced at one point.")
        return words

    def entry(self, scope: Scope, result: Any) -> Entry:
        from mining.analysis.moves.advice import advice

        rows = [
            (one.action, f"{one.gap} {one.assumption}", f"{one.worth} {one.span}") for one in advice(result)
        ]
        headings: list[Any] = [("Move", "Why", "Worth (estimate)")] if rows else []
        return Entry(self.title, " ".join(self.remarks(scope, result)), rows=headings + rows)


class Highlights(Analysis):
    """Give a few plain facts about the baskets, such as how many hold a single product."""

    name, title, page, noun, uses = "highlights", "In plain figures", "report", "fact", ("charges",)
    units = units(count="among", share="share")
    main_columns = ("share", "words")

    def run(self, scope: Scope) -> Result:
        from mining.analysis.moves.highlights import highlights

        noun = scope.settings.level or "product"
        return scope.of_baskets(highlights, noun, scope.chosen(ChargeOptions).include_charges)

    def entry(self, scope: Scope, result: Any) -> Entry:
        from mining.analysis.moves.highlights import worded

        if not (facts := worded(result)):
            return Entry(self.title, "These baskets hold no products.")
        return Entry(self.title, "", rows=[("Share", "Of what"), *facts])


ANALYSES = [MoveList(), Highlights()]
