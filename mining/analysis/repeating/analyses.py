"""Who comes back, for what and when."""

from typing import Any, ClassVar

import polars as pl

from mining.analysis.charges import ChargeOptions, left_out
from mining.analysis.definition import Analysis, units
from mining.analysis.repeating.options import FirstOrderOptions, ListOptions, RepeatOptions
from mining.analysis.scope import Scope
from mining.core.results import Result
from mining.slices import Slice
from mining.text.words import listed

_HEADINGS = {
    "repeaters": "Repeated so far",
    "repeat_rate": "Repeat rate (estimate)",
    "return_rate": "Order again (estimate)",
    "overall_rate": "All customers",
    "times_expected": "Against similar orders",
    "last_seen": "Last in the shop",
}


class _AboutCustomers(Analysis):
    page, headings = "customers", _HEADINGS
    needs: ClassVar[tuple[str, ...]] = ("receipts", "customer", "time")

    def for_people(self, result: Any, table: pl.DataFrame) -> pl.DataFrame:
        return super().for_people(result, result.labelled(table) if "item" in table else table)

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        return [result.sentence, result.coverage]


class Repeats(_AboutCustomers):
    """Give each item's buyers, the share who buy it again, and the days until they do."""

    name, title, noun, options = "repeats", "Coming back", "item", RepeatOptions
    units = units(count="buyers repeaters median_days", share="repeat_rate repeat_rate_low repeat_rate_high")
    main_columns = ("item", "buyers", "repeaters", "repeat_rate", "median_days", "caution")

    def run(self, scope: Scope) -> Result:
        from mining.analysis.repeating.repeats import repeats

        chosen = scope.chosen(RepeatOptions)
        return scope.of_baskets(repeats, chosen.within).only(chosen.category)

    def chart(self, scope: Scope, result: Any) -> Any:
        from mining.analysis.repeating.charts import repeat_plot

        return repeat_plot(result)

    def label(self, scope: Scope) -> str:
        categories = scope.chosen(RepeatOptions).category
        return "What is bought again" + (f": {listed(categories)}" if categories else "")


class FirstOrders(_AboutCustomers):
    """Say which first purchase brings a second order."""

    name, title, command, options = "first_orders", "Second order", "repeats", FirstOrderOptions
    uses = ("charges",)
    units = units(
        count="customers returned",
        share="return_rate return_rate_low return_rate_high overall_rate share",
        ratio="expected times_expected",
        chance="p_value",
    )
    main_columns = (
        *("item", "first", "second", "customers", "share"),
        *("return_rate", "overall_rate", "times_expected", "verdict"),
    )

    def run(self, scope: Scope) -> Result:
        chosen, included = scope.chosen(FirstOrderOptions), scope.chosen(ChargeOptions).include_charges
        return scope.derived(_second_orders, chosen, included)

    def chart(self, scope: Scope, result: Any) -> Any:
        from mining.analysis.repeating.charts import flow_plot, return_plot

        return flow_plot(result) if scope.chosen(FirstOrderOptions).flow else return_plot(result)

    def label(self, scope: Scope) -> str:
        if scope.chosen(FirstOrderOptions).flow:
            return "From first order to second"
        return "Which first purchase brings a second order"


class CustomerLists(_AboutCustomers):
    """List the customers who --bought one item but --never another, or are --overdue. Only files hold ids."""

    name, title, command, noun, options = "customer_list", "Lists", "lists", "customer", ListOptions
    needs, pin_needs = ("receipts", "customer"), ("bought",)
    units = units(count="baskets days_since customers", money="sales", ratio="usual_days")

    def run(self, scope: Scope) -> Result:
        return scope.unsliced.derived(_customer_list, scope.chosen(ListOptions), scope.settings.slice)

    def for_people(self, result: Any, table: pl.DataFrame) -> pl.DataFrame:
        return result.summary

    def label(self, scope: Scope) -> str:
        chosen = scope.chosen(ListOptions)
        never = f", who never bought {listed(chosen.never, 'or')}" if chosen.never else ""
        return f"{'Overdue for' if chosen.overdue else 'Buyers of'} {listed(chosen.bought, 'or')}{never}"


def _orders(scope: Scope, within: int | None, included: bool) -> Any:
    from mining.analysis.repeating.orders import Orders

    baskets, charges = scope.baskets, left_out(scope, included)
    return scope.job.run("Following customers", lambda: Orders.of(baskets, charges, within))


def _second_orders(scope: Scope, chosen: FirstOrderOptions, included: bool) -> Result:
    from mining.analysis.repeating.first_orders import judged
    from mining.analysis.repeating.flow import flow

    orders = scope.derived(_orders, chosen.within, included)
    return flow(orders) if chosen.flow else judged(orders)


def _customer_list(scope: Scope, chosen: ListOptions, where: Slice) -> Result:
    from mining.analysis.repeating.lists import customer_list

    return customer_list(scope.baskets, **vars(chosen), where=where, job=scope.job)


ANALYSES = [Repeats(), FirstOrders(), CustomerLists()]
