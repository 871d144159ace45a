"""Hot spots, rules across groups of baskets, and two slices side by side."""

from dataclasses import replace
from typing import Any, Literal

import polars as pl

from mining.analysis.charges import ChargeOptions
from mining.analysis.comparison.groups import groupings
from mining.analysis.definition import Analysis, Entry, units
from mining.analysis.privacy import discreet, identifies
from mining.analysis.scope import Scope
from mining.analysis.slicing import period_before, subject
from mining.baskets import Baskets
from mining.core.job import Job
from mining.core.options import Many, option, options
from mining.core.results import Result, Table
from mining.errors import InputError
from mining.slices import Slice
from mining.text.rules import arrow
from mining.thresholds import Thresholds

WHISKERS = "Each whisker is a 95% interval: the range in which the true figure probably lies."
_MOVERS, _MOVERS_IN_REPORT = 10, 5
_HEADINGS = {
    **{"antecedent": "Baskets with", "baskets": "All baskets", "antecedent_count": "With the left side"},
    **{"count": "With both", "significant": "Beyond chance", "caveat": "Note", "change": "Times as common"},
    **{"first_count": "Baskets in slice", "first_share": "Share", "first_lift": "Lift in slice"},
    **{"second_count": "Baskets against", "second_share": "Share", "second_lift": "Lift against"},
    **{"change_low": "At least", "change_high": "At most"},
}


@options
class HotSpotOptions:
    top: int = option(10, "Most hot spots, most rules to count in groups, or most rises and falls.", ge=1)


def spots_in(baskets: Baskets, top: int, include_charges: bool, job: Job) -> Result:
    from mining.analysis.comparison.hot_spots import hot_spots

    return hot_spots(baskets, top, job, include_charges=include_charges)


class HotSpots(Analysis):
    """List the pairs that are concentrated in some time or store."""

    name, title, options, noun = "hot_spots", "Hot spots", HotSpotOptions, "hot spot"
    uses = ("charges",)
    page = command = "compare"
    units = units(
        count="antecedent_count rest_count rest_antecedent_count",
        share="rest_confidence",
        ratio="rest_adjusted_lift",
        chance="p_value",
    )
    main_columns = (
        "antecedent",
        "consequent",
        "slice",
        "count",
        "confidence",
        "rest_confidence",
        "adjusted_lift",
    )

    def run(self, scope: Scope) -> Result:
        return scope.of_baskets(
            spots_in, scope.chosen(HotSpotOptions).top, scope.chosen(ChargeOptions).include_charges
        )


@options
class AcrossOptions:
    left: Many[str] = option(
        (), "The left side of one rule, in place of those mined.", label="Baskets with", names_items=True
    )
    right: Many[str] = option((), "Its right side.", label="that also hold", names_items=True)
    by: str | None = option(
        None, "Count rules by store, hour, weekday, month or an attribute.", among=groupings
    )
    top: int | None = option(None, "Of the mined rules, keep those with the highest lift.", ge=1)


class Across(Analysis):
    """Count rules in every store, hour, weekday, month or other group of --by."""

    name, title, options, uses = "across", "One rule", AcrossOptions, ("thresholds",)
    page = command = "compare"
    pin_needs = ("left", "right")
    units = units(
        label="slice",
        count="baskets antecedent_count consequent_count",
        share="confidence_low confidence_high",
        ratio="lift_low lift_high",
    )
    main_columns = ("antecedent", "consequent", "slice", "baskets", "count", "support", "confidence", "lift")
    headings = _HEADINGS

    def parts(self, settings: Any) -> tuple[str, ...]:
        return (self.name,) if settings.across.left or settings.across.right else self.all_parts

    def run(self, scope: Scope) -> Result:
        from mining.analysis.comparison.across import compare

        chosen = scope.chosen(AcrossOptions)
        by = chosen.by or next(iter(scope.of_baskets(groupings)), "store")
        if chosen.left or chosen.right:
            return scope.of_baskets(compare, ((chosen.left, chosen.right),), by)
        rules = scope.rules()
        return compare(scope.baskets, rules.top(chosen.top or len(rules)), by, scope.job)

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        return [result.sentence()] if len(result) == len(result.labels) else []

    def chart(self, scope: Scope, result: Any, height: int = 420) -> Any:
        from mining.analysis.comparison.charts import across_plot

        return across_plot(result, height=height)

    def label(self, scope: Scope) -> str:
        chosen = scope.chosen(AcrossOptions)
        return f"{arrow(chosen.left, chosen.right)} by {chosen.by or 'group'}"

    def entry(self, scope: Scope, result: Any) -> Entry:
        if (
            result.by in scope.whole.info.columns
            and result.by != "store"
            and identifies(result.by, scope.whole)
        ):
            raise InputError(
                f"A comparison by {result.by} could single out customers, so a report leaves it out."
            )
        if not (chart := self.chart(scope, result, 280)).data:
            return Entry(self.label(scope), result.sentence())
        return Entry(self.label(scope), result.sentence(), detail=WHISKERS, charts=[("", chart)])


@options
class TwoSliceOptions:
    first: Slice | None = option(
        None, "A slice to compare, such as hours=17-19. [default: the study's own slice, within all baskets]"
    )
    second: Slice | None = option(None, "The slice to compare it with.")
    against: Literal["rest", "before"] = option(
        "rest", "With no second slice, compare with the rest, or with the period before."
    )
    patterns: Literal["item", "pair", "rule"] | None = option(
        None,
        "What to compare. Rules are those at the thresholds. [default: items and pairs]",
        label="Compare",
        words={"item": "Items", "pair": "Pairs", "rule": "Rules"},
    )
    top: int | None = option(None, "Give only so many of the clearest rises and falls.", ge=1)

    @property
    def kinds(self) -> list[Any]:
        return [self.patterns] if self.patterns else ["item", "pair"]


def _changes(
    baskets: Baskets,
    first: Slice,
    second: Slice | None,
    rules: Thresholds | None,
    include_charges: bool,
    job: Job,
) -> Result:
    from mining.analysis.comparison.changes import compare_slices

    return compare_slices(baskets, first, second, rules, job, include_charges=include_charges)


class TwoSlices(Analysis):
    """Compare every item and common pair in the slice --first with --second, or else with the rest."""

    name, title, options, uses = "two_slices", "Two slices", TwoSliceOptions, ("thresholds", "charges")
    page = command = "compare"
    units = units(
        count="first_count first_baskets second_count second_baskets",
        share="first_share second_share",
        ratio="change change_low change_high first_lift second_lift",
        chance="p_value",
    )
    main_columns = ("items", "first_count", "first_share", "second_count", "second_share", "change")
    headings = _HEADINGS

    def parts(self, settings: Any) -> tuple[str, ...]:
        return self.all_parts if settings.two_slices.patterns == "rule" else (self.name, "charges")

    def run(self, scope: Scope) -> Result:
        chosen, (first, second) = scope.chosen(TwoSliceOptions), self.slices(scope)
        if first == Slice():
            raise InputError("Choose a slice to compare.", "first")
        thresholds: Thresholds | None = scope.thresholds if chosen.patterns == "rule" else None
        return (scope if chosen.first else scope.unsliced).of_baskets(
            _changes, first, second, thresholds, scope.chosen(ChargeOptions).include_charges
        )

    def slices(self, scope: Scope) -> tuple[Slice, Slice | None]:
        """The first slice, and the second or else None for the rest."""
        chosen = scope.chosen(TwoSliceOptions)
        first = chosen.first or scope.settings.slice
        return first, chosen.second or (period_before(first) if chosen.against == "before" else None)

    def table(self, scope: Scope, result: Any) -> Result:
        chosen = scope.chosen(TwoSliceOptions)
        if chosen.top:
            return Table(_movers(result, chosen.kinds, chosen.top))
        return Table(result.of(chosen.patterns)) if chosen.patterns else result

    def for_people(self, result: Any, table: pl.DataFrame) -> pl.DataFrame:
        kinds = table["kind"].unique(maintain_order=True).to_list()
        everything = len(table) == len(result.frame.filter(pl.col("kind").is_in(kinds)))
        shown = _movers(result, kinds, _MOVERS) if kinds and everything else table
        return shown.select("antecedent", *self.main_columns).drop([] if "rule" in kinds else ["antecedent"])

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        return [result.sentence, *map(result.tally, scope.chosen(TwoSliceOptions).kinds)]

    def chart(self, scope: Scope, result: Any) -> Any:
        from mining.analysis.comparison.charts import changes_plot

        kind = scope.chosen(TwoSliceOptions).kinds[0]
        return changes_plot(result, kind) if len(_movers(result, [kind], 1)) else None

    def label(self, scope: Scope) -> str:
        words = "{} against {}".format(*self._labels(scope))
        return words[:1].upper() + words[1:]

    def entry(self, scope: Scope, result: Any) -> Entry:
        from mining.analysis.comparison.charts import changes_plot

        first, second = self._labels(scope)
        changes, kinds = replace(result, first=first, second=second), scope.chosen(TwoSliceOptions).kinds
        moved = [kind for kind in kinds if len(_movers(changes, [kind], 1))]
        details = [changes.tally(kind) for kind in kinds if kind not in moved] + ([WHISKERS] if moved else [])
        charts = [(changes.tally(kind), changes_plot(changes, kind, _MOVERS_IN_REPORT)) for kind in moved]
        return Entry(self.label(scope), changes.sentence, detail=" ".join(details), charts=charts)

    def _labels(self, scope: Scope) -> list[str]:
        return [subject(one and discreet(one, scope.whole)) for one in self.slices(scope)]


def _movers(changes: Any, kinds: list[str], top: int) -> pl.DataFrame:
    return pl.concat(changes.movers(kind, rose, top) for kind in kinds for rose in (True, False))


ANALYSES = [HotSpots(), Across(), TwoSlices()]
