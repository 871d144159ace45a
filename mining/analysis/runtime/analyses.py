"""The algorithms timed against each other."""

from dataclasses import dataclass
from typing import Any, Literal

from mining.algorithms import ALGORITHMS
from mining.analysis.definition import Analysis, units
from mining.analysis.scope import Scope
from mining.core.options import Many, option, options
from mining.core.results import Result, Table
from mining.errors import InputError
from mining.thresholds import Thresholds

_FIRST_CHOICE = ("auto", "eclat", "fpgrowth", "apriori", "charm", "mlxtend-fpgrowth")
_UNASKED_LINES = 2_000_000


@options
class RuntimeOptions:
    against: Literal["support", "density", "basket length"] = option(
        "support", "Time falling support in this data, or generated baskets.", label="Time against"
    )
    algorithms: Many[str] = option(
        _FIRST_CHOICE, "An algorithm to time.", words={name: name for name in ALGORITHMS}
    )
    seconds: float = option(2.0, "Stop a run after so many seconds.", label="Stop after (s)", ge=0.1, le=60)
    kind: Literal["frequent", "closed", "maximal"] = option("frequent", "What to mine.", label="Itemsets")
    min_length: int = option(1, "Fewest items in an itemset.", label="Fewest items", ge=1)
    max_length: int | None = option(None, "Most items in an itemset.", label="Most items", ge=1)
    generated: int = option(10_000, "Baskets to generate.", label="Generated baskets", ge=1, le=100_000)
    support: float = option(0.01, "Least share of the generated baskets.", ge=0, le=1)
    measure: bool | None = option(None, "Switch off to pause. Large data starts paused.", page_only=True)

    @property
    def limits(self) -> Thresholds:
        support = None if self.against == "support" else self.support
        return Thresholds(support, min_length=self.min_length, max_length=self.max_length)

    @property
    def offered(self) -> list[str]:
        return [name for name, algorithm in ALGORITHMS.items() if self.kind in algorithm.kinds]

    @property
    def timed(self) -> list[str]:
        return [name for name in self.offered if name in self.algorithms]


@dataclass(frozen=True, eq=False, repr=False)
class Runs(Table):
    series: Any
    curves: Any


class Runtime(Analysis):
    """Time the algorithms against each other, and check that they agree."""

    name, title, options, page, noun = "runtime", "Runtime", RuntimeOptions, "algorithms", "run"
    units = units(share="density", count="basket_length itemsets", seconds="seconds")

    def run(self, scope: Scope) -> Result:
        from mining.analysis.runtime.curves import Curves

        chosen, series = scope.chosen(RuntimeOptions), self.series(scope)
        curves = Curves(chosen.kind)
        list(curves.measure(series, chosen.timed, chosen.seconds, scope.job))
        return Runs(curves.table(series, chosen.timed), series, curves)

    def starts_unasked(self, scope: Scope) -> bool:
        """Whether a page may begin to measure by itself."""
        return (
            scope.chosen(RuntimeOptions).against != "support" or len(scope.baskets.rows.ids) <= _UNASKED_LINES
        )

    def series(self, scope: Scope) -> Any:
        from mining.analysis.runtime import cases

        chosen = scope.chosen(RuntimeOptions)
        if not chosen.timed:
            raise InputError("Choose one algorithm or more to time.", "algorithms", chosen.offered)
        if chosen.against == "support":
            steps = scope.of_baskets(cases.support_steps, chosen.limits)
            return cases.by_support(scope.baskets, steps, chosen.limits)
        return (cases.by_density if chosen.against == "density" else cases.by_length)(
            chosen.generated, chosen.limits
        )

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        curves, timed = result.curves, scope.chosen(RuntimeOptions).timed
        agreed = [agreement.sentence] if (agreement := curves.agreement(timed)) else []
        return [*agreed, *curves.shortfalls(result.series, timed)]

    def chart(self, scope: Scope, result: Any) -> Any:
        from mining.analysis.runtime.charts import runtime_plot

        return runtime_plot(result.frame, result.series)


ANALYSES = [Runtime()]
