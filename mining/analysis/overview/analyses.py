"""How often each item is bought, and when."""

from typing import Any, Literal

from mining.analysis.definition import Analysis, units
from mining.analysis.scope import Scope
from mining.core.options import option, options
from mining.core.results import Result, Table

BARS = 15


class Items(Analysis):
    """List the items, the commonest first."""

    name, title, noun, needs = "items", "All items", "item", ()
    units = units(money="sales")

    def run(self, scope: Scope) -> Result:
        return Table(scope.frequencies)

    def chart(self, scope: Scope, result: Any) -> Any:
        from mining.charts.items import frequency_plot

        return frequency_plot(result.frame, BARS)


@options
class DemandOptions:
    of: str | None = option(None, "Count the baskets with this item.", label="Item", names_items=True)
    per: Literal["day", "hour"] = option(
        "day", "Count each day, or each hour of the week.", needs={"hour": "hour"}
    )


class Demand(Analysis):
    """Count all baskets, or those with one item, over time."""

    name, title, options, needs = "demand", "Over time", DemandOptions, ("receipts", "time")
    units = units(count="baskets", share="share", label="weekday hour")

    def run(self, scope: Scope) -> Result:
        from mining.analysis.overview.demand import demand_by_day, demand_by_hour

        chosen = scope.chosen(DemandOptions)
        return scope.of_baskets(demand_by_day if chosen.per == "day" else demand_by_hour, chosen.of)

    def chart(self, scope: Scope, result: Any) -> Any:
        from mining.charts.time import day_plot, week_plot

        return (day_plot if scope.chosen(DemandOptions).per == "day" else week_plot)(result)

    def label(self, scope: Scope) -> str:
        chosen = scope.chosen(DemandOptions)
        subject = f"Baskets with {chosen.of}" if chosen.of else "Baskets"
        return f"{subject} by {'day' if chosen.per == 'day' else 'hour and weekday'}"


ANALYSES = [Items(), Demand()]
