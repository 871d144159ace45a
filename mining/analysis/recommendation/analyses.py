"""Suggestions for a cart, the also-bought table, and how often each method is right."""

from typing import Any

from mining.analysis.charges import ChargeOptions
from mining.analysis.definition import Analysis, units
from mining.analysis.recommendation.methods import METHODS
from mining.analysis.scope import Scope
from mining.core.options import Many, option, options
from mining.core.results import Result
from mining.thresholds import Thresholds


@options
class RecommendOptions:
    method: str = option(
        "regression",
        "How to suggest. The method rules takes the thresholds, if any are set.",
        words={name: method.label for name, method in METHODS.items()},
    )
    top: int = option(10, "Suggestions for a cart, or for each item.", ge=1)


@options
class FeedOptions:
    """The part `feed` of the settings: what the also-bought table may hold."""

    min_together: int = option(5, "Fewest baskets that a row of the also-bought table may rest on.", ge=1)
    sold_within: int | None = option(
        90, "The also-bought table holds only products sold in the data's last so many days.", ge=1
    )


@options
class CartOptions:
    cart: Many[str] = option((), "An item in the cart.", names_items=True)


class _Recommending(Analysis):
    page = command = "recommend"

    def parts(self, settings: Any) -> tuple[str, ...]:
        mines = settings.also_bought.method == "rules" and settings.thresholds
        return tuple(part for part in self.all_parts if mines or part != "thresholds")


class Suggestions(_Recommending):
    """Suggest what to add to a --cart. An empty cart gets the best sellers."""

    name, title, options = "suggestions", "Suggest next", CartOptions
    uses = ("also_bought", "thresholds", "charges")
    noun, units, main_columns = "suggestion", units(ratio="score"), ("item", "score", "because")

    def run(self, scope: Scope) -> Result:
        chosen = scope.chosen(RecommendOptions)
        recommender = scope.derived(_recommender, chosen.method, scope.settings.thresholds, _included(scope))
        return recommender.suggest(scope.chosen(CartOptions).cart, chosen.top)

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        return [result.note] if result.note else []


class AlsoBought(_Recommending):
    """Suggest for every item on its own."""

    name, title, options, uses = "also_bought", "Also bought", RecommendOptions, ("thresholds", "charges")
    units = units(ratio="score", count="rank")

    def run(self, scope: Scope) -> Result:
        return scope.derived(
            _also_bought, scope.chosen(RecommendOptions), scope.settings.thresholds, _included(scope)
        )


class HitRates(_Recommending):
    """Give each method's hit rate on held-out baskets."""

    name, title, noun = "evaluate", "How often each method is right", "method"
    uses = ("also_bought", "charges")
    units = units(count="baskets hits", share="hit_rate hit_rate_low hit_rate_high", ratio="times_baseline")

    def run(self, scope: Scope) -> Result:
        return scope.derived(_evaluated, scope.chosen(RecommendOptions).top, _included(scope))

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        return [result.sentence]

    def chart(self, scope: Scope, result: Any) -> Any:
        from mining.analysis.recommendation.charts import hit_rate_plot

        return hit_rate_plot(result, scope.chosen(RecommendOptions).method)


def _included(scope: Scope) -> bool:
    return scope.chosen(ChargeOptions).include_charges


def _evaluated(scope: Scope, top: int, included: bool) -> Result:
    from mining.analysis.recommendation.evaluation import evaluate

    return evaluate(scope.baskets, top, job=scope.job, include_charges=included)


def _recommender(scope: Scope, method: str, thresholds: Thresholds | None, included: bool) -> Any:
    from mining.analysis.recommendation.recommender import Recommender

    return Recommender(scope.baskets, method, thresholds=thresholds, include_charges=included, job=scope.job)


def _also_bought(
    scope: Scope, chosen: RecommendOptions, thresholds: Thresholds | None, included: bool
) -> Result:
    return scope.derived(_recommender, chosen.method, thresholds, included).also_bought(chosen.top, scope.job)


ANALYSES = [Suggestions(), AlsoBought(), HitRates()]
