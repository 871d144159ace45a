"""How each item performs."""

from typing import Any

import polars as pl

from mining.analysis.definition import Analysis, units
from mining.analysis.overview.item_tables import category_names
from mining.analysis.scope import Scope
from mining.core.options import Many, option, options
from mining.core.results import Result
from mining.text.words import counted, listed

_HEADINGS = {"alone_rate": "Alone", "repeat_rate": "Repeat (est.)"}


@options
class ScorecardOptions:
    category: Many[str] = option((), "List only the items of this category.", among=category_names)


class Scorecards(Analysis):
    """Give each item's sales, buyers, repeat rate, basket value, and first and last sale."""

    name, title, noun, options = "scorecard", "Scorecard", "item", ScorecardOptions
    units = units(
        count="baskets buyers alone",
        share="reach repeat_rate alone_rate",
        money="sales basket_value",
        ratio="basket_size",
    )
    main_columns = (
        *("item", "baskets", "sales", "buyers", "repeat_rate", "basket_value", "basket_size"),
        *("alone_rate", "caution", "first_sold", "last_sold"),
    )
    headings = _HEADINGS

    def run(self, scope: Scope) -> Result:
        from mining.analysis.scorecards.scorecard import scorecard

        return scope.of_baskets(scorecard).only(scope.chosen(ScorecardOptions).category)

    def for_people(self, result: Any, table: pl.DataFrame) -> pl.DataFrame:
        shown = super().for_people(result, result.labelled(table))
        shown = shown.drop([] if result.usual_value is None else ["basket_size"])
        return shown.drop(one.name for one in shown if len(one) and one.null_count() == len(one))

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        within = f"Repeats count within {counted(result.within, 'day')}." if result.within else ""
        coverage = result.coverage.replace("The figures", "Buyers and repeats", 1)
        return list(filter(None, [result.sentence, within, coverage]))

    def chart(self, scope: Scope, result: Any) -> Any:
        from mining.analysis.scorecards.charts import reach_plot

        return reach_plot(result)

    def label(self, scope: Scope) -> str:
        categories = scope.chosen(ScorecardOptions).category
        return "Big baskets and quick trips" + (f": {listed(categories)}" if categories else "")


ANALYSES = [Scorecards()]
