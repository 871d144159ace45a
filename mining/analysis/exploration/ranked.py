"""A study's itemsets and rules in rank order. Only as many are sorted and named as are asked for."""

from dataclasses import dataclass

import polars as pl

from mining.analysis.exploration.options import RuleOptions
from mining.analysis.exploration.ranking import Listing
from mining.analysis.scope import Scope
from mining.core.results import Result
from mining.itemsets import Itemsets
from mining.measures import COLUMNS
from mining.rules import USUAL_MEASURES, Rules
from mining.text.words import top_of
from mining.thresholds import Thresholds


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
    """`listing` has those of the `mined` rules that pass the filters."""

    mined: Rules
    listing: Listing
    by: str
    measures: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.listing)

    def head(self, rows: int) -> pl.DataFrame:
        return self.listing.top(rows, self.by).to_polars([*USUAL_MEASURES, *self.measures])

    def to_polars(self) -> pl.DataFrame:
        return self.head(len(self))

    @property
    def hidden(self) -> str:
        """A sentence on how many rules the filters hide, if any."""
        count = len(self.mined) - len(self)
        return f" Filters hide {count:,} more." if count else ""

    def summary(self, shown: int) -> str:
        which = top_of(min(shown, len(self)), len(self), "rule")
        return f"Showing {which}, by {COLUMNS[self.by].label}.{self.hidden}"


def ranked_rules(scope: Scope) -> RankedRules:
    chosen = scope.chosen(RuleOptions)
    measures = (*chosen.limited, chosen.sort)
    rules, known = scope.rules(chosen.kind), []
    if chosen.hide_redundant:
        known += scope.at_thresholds(_redundant, rules.thresholds, chosen.kind).known.get_columns()
    if chosen.hide_unconfirmed or "adjusted_lift" in measures:
        known += scope.at_thresholds(_assessed, rules.thresholds, chosen.kind).known.get_columns()
    return RankedRules(rules, Listing(rules, pl.DataFrame(known)).where(chosen), chosen.sort, measures)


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
    from mining.analysis.findings.assessment import assess

    rules = scope.rules(kind)
    return _Judged(rules, assess(scope.baskets, rules, scope.job).to_polars())
