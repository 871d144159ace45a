"""Whether a promotion or a move worked."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import polars as pl

from mining.analysis.charges import ChargeOptions
from mining.analysis.definition import Analysis, Entry, units
from mining.analysis.privacy import discreet
from mining.analysis.scope import Scope
from mining.core.options import Many, option, options
from mining.core.results import Result
from mining.errors import InputError
from mining.slices import Slice

if TYPE_CHECKING:
    from mining.analysis.effects.schedule import Offer, Schedule

WATERFALL = "All figures are estimates. Each whisker is a 95% interval, and a grey bar may be chance alone."
_HEADINGS = {
    **{"change": "Times the usual", "change_low": "At least", "change_high": "At most"},
    **{"extra_sales": "Extra sales (estimate)", "extra_baskets": "Extra baskets (estimate)"},
}


@options
class EffectOptions:
    items: Many[str] = option((), "The items that were promoted or moved.", label="Items", names_items=True)
    during: Slice | None = option(
        None,
        "When and where, such as start=2024-05-06, end=2024-05-19 or stores=3. "
        "[default: the study's own slice if it has dates, or else from the promotion table]",
    )


class DidItWork(Analysis):
    """Estimate what a promotion or a move did for some items, their category and what goes with them."""

    name, title, options, uses = "effect", "Did it work?", EffectOptions, ("charges",)
    needs, page, noun = ("receipts", "time"), "compare", "part"
    pin_needs = ("items",)
    units = units(
        count="baskets extra_baskets extra_baskets_low extra_baskets_high",
        money="sales extra_sales extra_sales_low extra_sales_high",
        ratio="change change_low change_high",
    )
    headings = _HEADINGS

    def run(self, scope: Scope) -> Result:
        scope, (items, during) = self.question(scope)
        return scope.derived(_effect, items, during, scope.chosen(ChargeOptions).include_charges)

    def question(self, scope: Scope) -> tuple[Scope, "Offer"]:
        """The items and the period, and the baskets to judge them in, which must reach beyond the period."""
        from mining.analysis.effects.controls import dates_of, undated
        from mining.analysis.effects.schedule import Offer

        chosen, slice = scope.chosen(EffectOptions), scope.settings.slice
        if chosen.during is None and dates_of(slice) != Slice():
            return scope.under(scope.settings.only("charges", slice=Slice())), Offer(chosen.items, slice)
        found = offers(scope, chosen.items, not chosen.items) if chosen.during is None else []
        asked = found[0] if found else Offer(chosen.items, chosen.during or Slice())
        wider = replace(undated(slice), stores=() if asked.during.stores else slice.stores)
        return scope.under(scope.settings.only("charges", slice=wider)), asked

    def for_people(self, result: Any, table: pl.DataFrame) -> pl.DataFrame:
        from mining.analysis.effects.result import TITLES

        changes = pl.col("change", "change_low", "change_high")
        extra = pl.col(result.extra).round().cast(pl.Int64)
        return table.select(pl.col("part").replace(TITLES), "verdict", "baskets", changes, extra)

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        return [words for words in (result.sentence(), result.method()) if words]

    def chart(self, scope: Scope, result: Any) -> Any:
        from mining.analysis.effects.charts import waterfall

        return waterfall(result)

    def label(self, scope: Scope) -> str:
        from mining.analysis.effects.result import few, short_names

        try:
            _, (items, during) = self.question(scope)
            return f"{few(short_names(scope.assortment, items))}: {discreet(during, scope.whole).label}"
        except InputError:
            return self.title

    def entry(self, scope: Scope, result: Any) -> Entry:
        from mining.analysis.effects.charts import weeks_plot

        charts = [("", self.chart(scope, result)), ("", weeks_plot(result))]
        detail = f"{result.method()} {WATERFALL if charts[0][1] else ''}".strip()
        drawn = [(caption, chart) for caption, chart in charts if chart]
        return Entry(self.label(scope), result.sentence(), self.title, detail, charts=drawn)


def offers(scope: Scope, items: tuple[str, ...], others: bool) -> list["Offer"]:
    """The promotions in the dataset's table, if it has one: those of some items, and perhaps of others."""
    return scope.unsliced.derived(_offers, items, others) if "promotions" in scope.dataset.attached else []


def _offers(scope: Scope, items: tuple[str, ...], others: bool) -> list["Offer"]:
    return scope.derived(_schedule).offers(scope.baskets, scope.baskets.ids_of(items), others)


def _schedule(scope: Scope) -> "Schedule":
    from mining.analysis.effects.schedule import Schedule, scanned

    if (table := scanned(scope.dataset.attached["promotions"].source())) is None:
        table = pl.LazyFrame(scope.attached("promotions"))
    return Schedule.of(table, scope.baskets, lambda: scope.attached("catalog"))


def _effect(scope: Scope, items: tuple[str, ...], during: Slice, include_charges: bool) -> Result:
    from mining.analysis.effects.estimate import estimate

    schedule = scope.unsliced.derived(_schedule) if "promotions" in scope.dataset.attached else None
    return estimate(scope.baskets, items, during, schedule, include_charges, scope.job)


ANALYSES = [DidItWork()]
