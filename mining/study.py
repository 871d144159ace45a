"""A study: data, and everything that someone has chosen about it."""

import json
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any, Self

import polars as pl

from mining.analysis.definition import Analysis, Entry
from mining.analysis.figures import Figures, Share
from mining.analysis.privacy import discreet
from mining.analysis.registry import analysis_named
from mining.analysis.scope import Scope
from mining.core.cache import Cache
from mining.core.job import Job
from mining.errors import InputError
from mining.fitting import require, roles_needed
from mining.library.datasets import Dataset
from mining.settings import Pin, Settings, View
from mining.slices import Slice
from mining.text.periods import day_words

_ROWS_KEPT = 24  # Of a pin's table: enough for the hours of a day.


class Study(Scope):
    """What pages, commands and the report all go through. Each slow step is computed once.

    `data` is whatever `read_baskets` takes or gives, with its `catalog`, `customers` and `promotions` tables,
    or a file of saved itemsets.
    An analysis is asked for by its name in `mining.analysis.registry.ANALYSES`.

    >>> from mining.baskets import Baskets
    >>> study = Study(Baskets.from_lists([["tea", "milk"], ["tea", "milk"], ["tea"]]))
    >>> study.changed(thresholds={"min_confidence": 0.9}).table("rules").select("antecedent", "count").rows()
    [(['milk'], 2)]
    """

    settings: Settings

    def __init__(
        self,
        data: Any,
        settings: Settings | None = None,
        *,
        catalog: Any = None,
        customers: Any = None,
        promotions: Any = None,
        job: Job | None = None,
        cache: Cache | None = None,
    ) -> None:
        if not isinstance(settings, Settings | None):
            raise InputError("Give a study its settings as mining.Settings(...).")
        tables = {"customers": customers, "promotions": promotions}
        dataset = data if isinstance(data, Dataset) else Dataset.of(data, catalog, **tables)
        super().__init__(
            dataset, settings or Settings(reading=dataset.reading), job or Job(), cache or Cache()
        )

    def changed(self, **parts: Any) -> Self:
        """The study with other settings, given as `Settings.changed` takes them."""
        return self.under(self.settings.changed(**parts))

    def result(self, name: str) -> Any:
        """The result of an analysis, as its function in `mining` gives it."""
        analysis, scope = self.scope_of(name)
        chosen = (getattr(scope.settings, part) for part in analysis.all_parts)
        require(scope, [*analysis.needs, *(role for part in chosen if part for role in roles_needed(part))])
        return analysis.run(scope)

    def table(self, name: str) -> pl.DataFrame:
        """The table that its command writes and its page offers for download."""
        analysis, scope = self.scope_of(name)
        return analysis.table(scope, self.result(name)).to_polars()

    def chart(self, name: str) -> Any:
        """Its Plotly figure, or None if it has none."""
        analysis, scope = self.scope_of(name)
        return analysis.chart(scope, self.result(name))

    def entry(self, name: str) -> Entry:
        """Its box in the report."""
        analysis, scope = self.scope_of(name)
        key = self.key(Entry, name, *(getattr(scope.settings, part) for part in analysis.all_parts))
        return self.cache.fetch(key, lambda: analysis.entry(scope, self.result(name)))

    def scope_of(self, name: str) -> tuple[Analysis, Self]:
        """An analysis, and the study with only those settings that it may read."""
        analysis = analysis_named(name)
        settings = analysis.settled(self)
        return analysis, self.under(settings.only("algorithm", *analysis.parts(settings)))

    def pin(self, name: str, **options: Any) -> Pin:
        """A pin of an analysis as it is seen now, perhaps with other options, and as yet without figures."""
        analysis, settings = analysis_named(name), self.settings
        settings = settings.changed(**{name: options}) if options else settings
        parts = {part: _as_saved(getattr(settings, part)) for part in ("slice", *analysis.parts(settings))}
        if "thresholds" in parts:
            parts["thresholds"] = self.thresholds
        view = View(**{part: value for part, value in parts.items() if part not in analysis.pin_follows})
        return Pin(name, level=settings.level, view=view)

    def pinned(self, pin: Pin) -> Self:
        """The study with a pin in its report, which notes the figures that it has now."""
        with suppress(InputError):
            analysis, scope = self.at(pin).scope_of(pin.kind)
            sentence, result = scope.entry(pin.kind).sentence, scope.result(pin.kind)
            table = analysis.table(scope, result).head(_ROWS_KEPT)
            rows = json.loads(analysis.for_people(result, table).write_json())
            pin = replace(pin, then=Figures(date.today(), scope.n, sentence, rows, scope._first_share(table)))
        return self.under(self.settings.pinned(pin))

    def at(self, pin: Pin) -> Self:
        """The study as it was set when the pin was made."""
        return self.changed(**pin.parts)

    def recount(self, pin: Pin) -> Entry:
        """A pin in this data. One that the data does not allow says so, in words that name nobody."""
        study = self.at(pin)
        try:
            return study.entry(pin.kind)
        except InputError as error:
            analysis, scope = study.scope_of(pin.kind)
            # A message that names a slice has its values, and may list those that the data has.
            chosen = [scope.settings.slice, *vars(getattr(scope.settings, pin.kind, Slice())).values()]
            named = any(
                isinstance(one, Slice) and one.attributes and one.label in str(error) for one in chosen
            )
            cause = "One of its slices holds no basket, or all of them." if named else str(error)
            return Entry(analysis.label(scope), cause, "Not in this data", counted=False)

    def since(self, pin: Pin) -> str:
        """What a pin said when it was made, where that was something else, and whether chance explains it."""
        from mining.analysis.comparison.drift import drift

        if (then := pin.then) is None:
            return ""
        words = []
        if then.sentence != self.recount(pin).sentence:
            words.append(f"When pinned on {day_words(then.day)}: {then.sentence}")
        with suppress(InputError):
            words += [self.at(pin).of_baskets(drift, then.share)[1]] if then.share else []
        return " ".join(filter(None, words))

    def differences(self, pin: Pin) -> str:
        """How a pin's level, slice and charges differ from the study's, in words."""
        slice, words = pin.view.slice, []
        if slice and slice != self.settings.slice:
            words.append(discreet(slice, self.whole).label)
        if pin.level != self.settings.level:
            words.append(f"by {pin.level or 'product'}")
        if pin.view.charges not in (None, self.settings.charges):
            words.append("with charges" if pin.view.charges.include_charges else "without charges")
        return ", ".join(words)

    def _first_share(self, table: pl.DataFrame) -> Share | None:
        """The rule, itemset or item in a table's first row, counted in the study's baskets."""
        from mining.analysis.comparison.drift import share_in

        row = table.row(0, named=True) if len(table) and self.has_receipts else {}
        right = row.get("consequent") or row.get("items") or ([row["item"]] if "item" in row else [])
        return share_in(self.baskets, row.get("antecedent") or [], right, self.job) if right else None


def _as_saved(part: Any) -> Any:
    """A part of the settings without the options that are never written down, such as a customer's id."""
    fields = getattr(part, "__pydantic_fields__", {})
    private = {name: field.default for name, field in fields.items() if field.exclude}
    return replace(part, **private) if private else part
