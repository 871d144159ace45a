"""The kinds of trip that baskets belong to."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from mining.analysis.definition import Analysis, Entry, units
from mining.analysis.derived import TRIP, column_for
from mining.analysis.missions.names import renamed
from mining.analysis.scope import Scope
from mining.analysis.segments.analyses import TRADE_HEADINGS, TRADE_UNITS
from mining.baskets import Baskets
from mining.core.results import Result


def _tallied(scope: Scope) -> Result:
    from mining.analysis.missions.trips import tally

    kinds, baskets = scope.kinds, scope.baskets
    return tally(
        baskets,
        _numbers(baskets),
        renamed(kinds.names, scope.settings.trip_names),
        kinds.typical,
        len(scope.whole),
    )


def _numbers(baskets: Baskets) -> Any:
    if not baskets.has(column := column_for(TRIP, baskets)):
        return np.full(len(baskets), -1)
    return baskets.info[column].to_physical().to_numpy()


class TripKinds(Analysis):
    """Group baskets into kinds of trip, with each kind's share of trips and sales, and when it happens."""

    name, title, page, noun = "trips", "Kinds of trip", "customers", "kind"
    units = TRADE_UNITS | units(ratio="basket_size")
    main_columns = ("trip", "baskets", "basket_share", "sales_share", "basket_size", "when", "typical")
    headings = TRADE_HEADINGS | {
        "trip": "Kind of trip",
        "basket_size": "Items",
        "when": "Stands out",
        "typical": "Typical goods",
    }

    def run(self, scope: Scope) -> Result:
        """Kinds are those of all baskets, at any level. A slice changes only how often each occurs."""
        every_kind = scope.settings.slice.having(column_for(TRIP, scope.whole))
        return (
            scope.under(scope.settings.only(level=None, slice=every_kind)).describing(TRIP).derived(_tallied)
        )

    def for_people(self, result: Any, table: pl.DataFrame) -> pl.DataFrame:
        shown = super().for_people(result, table)
        return shown.drop("sales_share") if shown["sales_share"].is_null().all() else shown

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        return [result.sentence]

    def chart(self, scope: Scope, result: Any) -> Any:
        from mining.analysis.missions.charts import shares_plot

        return shares_plot(result) if len(result) else None

    def entry(self, scope: Scope, result: Any) -> Entry:
        whens = [
            f"{row['trip']}: {row['when'].lower()}." for row in result.frame.to_dicts() if row.get("when")
        ]
        return replace(
            super().entry(scope, result), detail=" ".join(["Where they stand out.", *whens]) if whens else ""
        )


ANALYSES = [TripKinds()]
