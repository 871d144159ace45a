"""Segments of customers: how large each is, and what it buys more and less of."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import polars as pl

from mining.analysis.charges import ChargeOptions
from mining.analysis.definition import Analysis, Entry, units
from mining.analysis.derived import SHOPPER, SPEND, column_for, kind_of
from mining.analysis.labels import labels
from mining.analysis.people import Customers
from mining.analysis.privacy import discreet, identifies
from mining.analysis.scope import Scope
from mining.analysis.segments.columns import first_telling_day
from mining.analysis.segments.sizes import segmentings, sizes
from mining.baskets import RESERVED, Baskets
from mining.core.job import Job
from mining.core.options import Many, option, options
from mining.core.results import Result
from mining.errors import InputError
from mining.slices import Slice
from mining.text.periods import day_words

_MOVERS, _MOVERS_IN_REPORT, _TRIED = 8, 5, 4
SHARES = "A share is of the baskets that are in any of the column's segments."
TRADE_UNITS = units(count="baskets", share="basket_share sales_share", money="sales basket_value")
TRADE_HEADINGS = {"basket_share": "Of baskets", "sales_share": "Of sales", "basket_value": "Average basket"}


def ways_to_divide(scope: Scope) -> list[str]:
    """`segmentings` of all baskets, since in a narrow slice anything may seem to go with the customer."""
    return scope.under(scope.settings.only(level=None, slice=Slice())).of_baskets(segmentings)


def telling_way(study: Any) -> str:
    """The first of a few columns whose usual segment buys differently, to open a page with."""
    ways = ways_to_divide(study)
    for by in sorted(ways, key=lambda by: kind_of(by) == SHOPPER)[:_TRIED]:
        with suppress(InputError):
            if study.changed(tastes={"by": by}).result("tastes").frame["significant"].any():
                return by
    return ways[0]


def new_since(scope: Scope) -> str:
    """From when on customers can be told to be new."""
    day = scope.under(scope.settings.only(level=None, slice=Slice())).of_baskets(_telling_day)
    if day is None:
        return ""
    return f"New and returning count from {day_words(day)}, since at the start of a file everyone looks new."


def _telling_day(baskets: Baskets) -> Any:
    return first_telling_day(baskets, Customers.of(baskets))


class SegmentSizes(Analysis):
    """List the segments of customers: fifths by spend, new and returning, and those of a customer table."""

    name, title, page, noun, needs = "segments", "Segments", "customers", "segment", ("customer",)
    units = TRADE_UNITS | units(count="customers")
    main_columns = ("by", "segment", "customers", "baskets", "sales_share", "basket_value")
    headings = TRADE_HEADINGS

    def run(self, scope: Scope) -> Result:
        products = scope.under(scope.settings.only(level=None)).describing(SPEND, SHOPPER)
        return products.of_baskets(sizes, tuple(ways_to_divide(scope)))

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        return list(filter(None, [result.coverage, new_since(scope), SHARES]))

    def entry(self, scope: Scope, result: Any) -> Entry:
        harmless = [by for by in ways_to_divide(scope) if not identifies(by, scope.whole)]
        return super().entry(scope, replace(result, frame=result.frame.filter(pl.col("by").is_in(harmless))))


def _columns(baskets: Baskets) -> list[str]:
    derived = [column_for(kind, baskets) for kind in (SPEND, SHOPPER)]
    return [*derived, *(name for name in baskets.info.columns if name not in RESERVED)]


@options
class TasteOptions:
    by: str | None = option(
        None,
        "What to divide customers by: spend, shopper, or a column of the customer table. [default: spend]",
        label="Divide customers by",
        among=_columns,
    )
    segment: Many[str] = option((), "The values to look at. [default: top fifth, new, or the largest]")


def _tastes(baskets: Baskets, by: str, segment: tuple[str, ...], include_charges: bool, job: Job) -> Result:
    from mining.analysis.segments.tastes import tastes

    return tastes(baskets, by, segment, job, include_charges=include_charges)


class SegmentTastes(Analysis):
    """Show what a segment buys more and less of than the other customers."""

    name, title, page, command, noun = "tastes", "Segments", "customers", "segments", "item"
    options, uses, needs = TasteOptions, ("charges",), ("customer",)
    units = units(
        count="baskets other_baskets index index_low index_high", share="share other_share", chance="p_value"
    )
    main_columns = ("item", "index", "index_low", "index_high", "baskets", "other_baskets", "significant")
    headings = {  # noqa: RUF012
        "index_low": "At least",
        "index_high": "At most",
        "baskets": "Their baskets",
        "other_baskets": "Others' baskets",
        "significant": "Beyond chance",
    }

    def by(self, scope: Scope) -> str:
        return scope.chosen(TasteOptions).by or column_for(SPEND, scope.whole)

    def run(self, scope: Scope) -> Result:
        """A slice that keeps only this segment would leave nobody to compare it with."""
        by, charges = self.by(scope), scope.chosen(ChargeOptions).include_charges
        everyone = scope.under(scope.settings.only(slice=scope.settings.slice.having(by)))
        described = everyone.describing(SPEND, SHOPPER)
        return described.of_baskets(_tastes, by, scope.chosen(TasteOptions).segment, charges)

    def for_people(self, result: Any, table: pl.DataFrame) -> pl.DataFrame:
        rounded = pl.col("index", "index_low", "index_high").round().cast(pl.Int64, strict=False)
        return super().for_people(result, table).with_columns(rounded)

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        return [result.sentence, result.coverage]

    def chart(self, scope: Scope, result: Any, top: int = _MOVERS) -> Any:
        from mining.analysis.segments.charts import tastes_plot

        if (rows := result.clearest(top)).is_empty():
            return None
        return tastes_plot(result, labels(scope.baskets.catalog, rows["item"]), top)

    def label(self, scope: Scope) -> str:
        by, segment = self.by(scope), scope.chosen(TasteOptions).segment
        if not segment:
            return f"What customers buy, by {by}"
        return f"What they buy: {discreet(Slice().having(by, *segment), scope.whole).label}"

    def entry(self, scope: Scope, result: Any) -> Entry:
        if identifies(result.by, scope.describing(SPEND, SHOPPER).whole):
            raise InputError(
                f"A segment by {result.by} could single out customers, so a report leaves it out."
            )
        if not (chart := self.chart(scope, result, _MOVERS_IN_REPORT)):
            return Entry(self.label(scope), result.sentence, detail=result.coverage)
        return Entry(self.label(scope), result.sentence, detail=result.coverage, charts=[("", chart)])


ANALYSES = [SegmentSizes(), SegmentTastes()]
