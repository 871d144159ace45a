"""A study's itemsets and rules in rank order. Only as many are sorted and named as are asked for."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import polars as pl

from mining.analysis.exploration import best
from mining.analysis.exploration.options import RuleFilter, RuleOptions, check_limit
from mining.analysis.exploration.ranking import Listing
from mining.analysis.scope import Scope
from mining.core.job import Job
from mining.core.results import Result
from mining.itemsets import Itemsets
from mining.measures import COLUMNS
from mining.rules import USUAL_MEASURES, Rules
from mining.text.words import counted, top_of
from mining.thresholds import Thresholds

# How many rules a chosen item gets, and below how many the starting thresholds are set aside for it.
_OF_AN_ITEM, _TOO_FEW = 20, 10
# Rules below the last one shown are adjusted too, since the next move of a slider will bring them up.
_AHEAD = 4


@dataclass(frozen=True, eq=False, repr=False)
class RankedItemsets(Result):
    mined: Itemsets
    by: str

    def __len__(self) -> int:
        return len(self.mined)

    def head(self, rows: int) -> pl.DataFrame:
        return self.mined.top(rows, self.by).to_polars()

    def to_polars(self) -> pl.DataFrame:
        return self.head(len(self))


@dataclass(frozen=True, eq=False, repr=False)
class RankedRules(Result):
    """`listing` has those of the `mined` rules that pass the filters. The best k have a `search`."""

    mined: Rules
    listing: Listing
    by: str
    measures: tuple[str, ...]
    search: best.Best | None = None

    def __len__(self) -> int:
        return len(self.listing)

    def head(self, rows: int) -> pl.DataFrame:
        return self._table(self.listing.top(rows, self.by))

    def to_polars(self) -> pl.DataFrame:
        return self.head(len(self))

    def picked(self, drawn: int, rows: list[int]) -> Self:
        """Some of the first `drawn` rules, by position."""
        return replace(self, listing=self.listing.top(drawn, self.by).take(rows))

    def shown(self, scope: Scope, rows: int) -> pl.DataFrame:
        """`head`, with adjusted lift beside lift if the data has receipts."""
        top = self.listing.top(rows, self.by)
        table = self._table(top)
        if scope.has_receipts and "adjusted_lift" not in table:
            if not scope.adjuster.knows(top.rules) and rows < len(self):
                scope.adjuster.expected(self.listing.top(_AHEAD * rows, self.by).rules, scope.job)
            table = table.with_columns(adjusted_lift=scope.adjuster.lift(top.rules, scope.job))
        if "adjusted_lift" not in table:
            return table
        return table.drop("adjusted_lift").insert_column(
            table.columns.index("lift") + 1, table["adjusted_lift"]
        )

    @property
    def hidden(self) -> str:
        """A sentence on how many rules the filters hide, if any."""
        count = len(self.mined) - len(self)
        return f" Filters hide {count:,} more." if count else ""

    def summary(self, shown: int) -> str:
        which = top_of(min(shown, len(self)), len(self), "rule")
        if self.search and shown >= len(self):
            which = f"the best {counted(len(self), 'rule')}"
        return f"Showing {which}, by {COLUMNS[self.by].label}.{self.hidden}"

    def _table(self, listing: Listing) -> pl.DataFrame:
        return listing.to_polars([*USUAL_MEASURES, *self.measures])


def ranked_rules(scope: Scope, chosen: RuleOptions | None = None) -> RankedRules:
    chosen = chosen or scope.chosen(RuleOptions)
    for limit in chosen.bounds:
        check_limit(*limit)
    measures, known = (*chosen.limited, chosen.sort), []
    if chosen.best:
        return _ranked_best(scope, chosen, measures)
    rules = scope.rules(chosen.kind)
    if chosen.hide_redundant:
        known += scope.at_thresholds(_redundant, rules.thresholds, chosen.kind).known.get_columns()
    if chosen.hide_unconfirmed or "adjusted_lift" in measures:
        known += scope.at_thresholds(_assessed, rules.thresholds, chosen.kind).known.get_columns()
    return RankedRules(rules, Listing(rules, pl.DataFrame(known)).where(chosen), chosen.sort, measures)


def for_items(scope: Scope, chosen: RuleOptions) -> dict[str, Any]:
    """The settings that give some items their best rules, or none if the thresholds already serve them.

    Thresholds that someone has set give way only if they leave nothing.
    """
    enough = 1 if scope.settings.thresholds or scope.usual_thresholds or chosen.best else _TOO_FEW
    if not chosen.items or (passing := len(ranked_rules(scope, chosen))) >= enough:
        return {}
    parts: dict[str, Any] = {
        "rules": replace(chosen, best=chosen.best or _OF_AN_ITEM),
        "thresholds": scope.thresholds.changed(min_confidence=0, min_lift=0, max_length=None),
    }
    there = scope.under(replace(scope.settings, thresholds=parts["thresholds"]))
    return parts if len(ranked_rules(there, parts["rules"])) > passing else {}


def _ranked_best(scope: Scope, chosen: RuleOptions, measures: tuple[str, ...]) -> RankedRules:
    wanted = RuleFilter(**{field.name: getattr(chosen, field.name) for field in fields(RuleFilter)})
    arguments = (scope.thresholds.changed(min_count=1), wanted, chosen.best, chosen.kind)
    found = scope.derived(_best, *arguments)
    known = scope.derived(_best_assessed, *arguments) if "adjusted_lift" in measures else pl.DataFrame()
    return RankedRules(found.rules, Listing(found.rules, known), chosen.sort, measures, found)


def _best(scope: Scope, thresholds: Thresholds, wanted: RuleFilter, k: int, kind: str | None) -> best.Best:
    """The filters act before the choice, and the items that they name narrow the search."""
    named = len({*wanted.anywhere, *wanted.left[:1], *wanted.right[:1]})
    thresholds = best.with_length(thresholds, named)
    required = {*wanted.anywhere, *(side[0] for side in (wanted.left, wanted.right) if len(side) == 1)}
    thresholds = thresholds.changed(
        contains=sorted(required - {*thresholds.exclude} | {*thresholds.contains})
    )
    if thresholds.max_length == 2:
        sides = {"antecedent": wanted.left, "consequent": wanted.right}
        thresholds = thresholds.changed(**{side: getattr(thresholds, side) or sides[side] for side in sides})

    def mine(at: Thresholds, job: Job) -> Rules:
        rules = scope.mine("rules", at, kind, job)
        tested = wanted.hide_unconfirmed or any(name == "adjusted_lift" for name, *_ in wanted.bounds)
        listing = Listing(rules, _assess(scope, rules) if tested else pl.DataFrame())
        return listing.where(wanted, hide_redundant=False).rules

    if not scope.has_receipts:
        least = scope.opened.thresholds.least_count(scope.n)
        return best.search(mine, thresholds.changed(min_count=least), k, scope.n, least, None, scope.job)
    counts = scope.baskets.counts
    start = counts[scope.baskets.ids_of(thresholds.contains)].min(initial=counts.max(initial=1))
    return best.search(mine, thresholds, k, scope.n, start, scope.adjuster, scope.job)


def _best_assessed(scope: Scope, *arguments: Any) -> pl.DataFrame:
    return _assess(scope, scope.derived(_best, *arguments).rules)


@dataclass(frozen=True, eq=False)
class _Judged:
    """Columns that are costly, and so are cut from an earlier run's when a slider tightens."""

    rules: Rules
    known: pl.DataFrame

    def covers(self, thresholds: Thresholds) -> bool:
        return self.rules.covers(thresholds)

    def filter(self, thresholds: Thresholds) -> Listing:
        passing = self.rules.passing(thresholds)
        return Listing(self.rules.take(passing), self.known.filter(passing))


def _redundant(scope: Scope, kind: str | None) -> _Judged:
    rules = scope.rules(kind)
    return _Judged(rules, pl.DataFrame({"redundant": rules.redundant(scope.job)}))


def _assessed(scope: Scope, kind: str | None) -> _Judged:
    rules = scope.rules(kind)
    return _Judged(rules, _assess(scope, rules))


def _assess(scope: Scope, rules: Rules) -> pl.DataFrame:
    from mining.analysis.findings.assessment import assess

    return assess(scope.baskets, rules, scope.job).to_polars()
