"""Suggestions for a cart, the also-bought table, and how often each method is right."""

from typing import Any

from mining.analysis.charges import ChargeOptions
from mining.analysis.definition import Analysis, units
from mining.analysis.recommendation.methods import METHODS
from mining.analysis.scope import Scope
from mining.core.options import Many, option, options
from mining.core.results import Result
from mining.text.words import counted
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

    min_together: int = option(
        5, "Fewest baskets that a row of the also-bought table may rest on.", label="Fewest baskets", ge=1
    )
    sold_within: int | None = option(
        90,
        "The also-bought table holds only products sold in the data's last so many days.",
        label="Sold in the last days",
        ge=1,
    )


@options
class CartOptions:
    cart: Many[str] = option((), "An item in the cart.", names_items=True)
    # Being excluded, the id is written to no settings file, address, study or pin.
    for_customer: str | None = option(
        None, "The id of the customer whose cart it is.", exclude=True, repr=False
    )
    only_new: bool = option(False, "Suggest only what that customer has never bought.", exclude=True)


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
        cart = scope.chosen(CartOptions)
        return recommender.suggest(cart.cart, chosen.top, customer=cart.for_customer, only_new=cart.only_new)

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        return [result.note] if result.note else []


class AlsoBought(_Recommending):
    """Suggest for every live product on its own."""

    name, title, options = "also_bought", "Also bought", RecommendOptions
    uses = ("feed", "thresholds", "charges")
    units = units(ratio="score", count="rank")

    def run(self, scope: Scope) -> Result:
        chosen = scope.chosen(RecommendOptions), scope.chosen(FeedOptions)
        return scope.derived(_also_bought, *chosen, scope.settings.thresholds, _included(scope))

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        feed, lists = scope.chosen(FeedOptions), result.frame["item"].n_unique()
        rule = f"Each suggestion rests on at least {counted(feed.min_together, 'basket')}"
        if feed.sold_within and scope.baskets.has("time"):
            rule += f", and both products were sold in the data's last {counted(feed.sold_within, 'day')}"
        return [f"Lists for {lists:,} of {counted(len(scope.frequencies), 'item')}. {rule}."]


class HitRates(_Recommending):
    """Give each method's hit rate on held-out baskets."""

    name, title, noun = "evaluate", "How often each method is right", "method"
    uses = ("also_bought", "charges")
    units = units(
        count="baskets hits new_baskets new_hits",
        share="hit_rate hit_rate_low hit_rate_high new_hit_rate",
        ratio="times_baseline",
    )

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
    scope: Scope, chosen: RecommendOptions, feed: FeedOptions, thresholds: Thresholds | None, included: bool
) -> Result:
    recommender = scope.derived(_recommender, chosen.method, thresholds, included)
    return recommender.also_bought(chosen.top, scope.job, **vars(feed))


ANALYSES = [Suggestions(), AlsoBought(), HitRates()]
