"""The measures of a rule A -> B, each defined once, from four counts.

A measure that is a ratio of integers is one correctly rounded division, so a rule that sits exactly on a
threshold passes it. 0/0 is NaN, which tables show as null.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import wraps
from inspect import signature
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mining.errors import InputError

Floats = NDArray[np.float64]
Formula = Callable[..., Floats]

# No formula builds an integer above 2 * n * n, and a float holds every integer up to 2**53.
_MOST_BASKETS_FOR_FLOATS = 2**26


class Counts(NamedTuple):
    """The number of baskets and, for each rule, how many hold its antecedent, its consequent and both."""

    n: int
    antecedent: NDArray[np.int64]
    consequent: NDArray[np.int64]
    both: NDArray[np.int64]


@dataclass(frozen=True)
class Column:
    """A number that rules can be ranked by.

    `formula` is written in N (all baskets) and A, B and AB (the baskets with each side and with both).
    """

    name: str
    label: str
    formula: str
    meaning: str
    _: KW_ONLY
    format: str = ".2f"
    lower_is_stronger: bool = False


@dataclass(frozen=True)
class Measure(Column):
    """A column that follows from the four counts alone."""

    compute: Callable[[Counts], Floats]


MEASURES: dict[str, Measure] = {}


def measure_named(name: str) -> Measure:
    """The registry's entry for a name that a user gave."""
    if name not in MEASURES:
        raise InputError(f"There is no measure called {name!r}. Choose from {', '.join(MEASURES)}.")
    return MEASURES[name]


def _measure(label: str, formula: str, meaning: str, **display: Any) -> Callable[[Formula], Formula]:
    """Register a function of some of n, a, b and ab under its own name.

    Call it by those keywords, with whole numbers or arrays of them. `n` may be an array too.
    """

    def register(function: Formula) -> Formula:
        needs = signature(function).parameters

        @wraps(function)
        def exactly(**counts: Any) -> Floats:
            # Python's integers are slower, but neither overflow nor round before they divide.
            exact = (
                np.int64
                if np.asarray(counts.get("n", 0)).max(initial=0) <= _MOST_BASKETS_FOR_FLOATS
                else object
            )
            with np.errstate(divide="ignore", invalid="ignore"):
                return function(**{name: np.asarray(counts[name], exact)[()] for name in needs})

        def compute(counts: Counts) -> Floats:
            return exactly(n=int(counts.n), a=counts.antecedent, b=counts.consequent, ab=counts.both)

        MEASURES[function.__name__] = Measure(function.__name__, label, formula, meaning, compute, **display)
        return exactly

    return register


def divide(above: Any, below: Any) -> Floats:
    """Division in which 0/0 is NaN and anything else over 0 is infinite, without a warning."""
    with np.errstate(divide="ignore", invalid="ignore"):
        if type(above) is not int and np.asarray(above).dtype != object:
            return np.divide(above, below, dtype=np.float64)
        zero = below == 0
        quotient = _floats(above / np.where(zero, 1, np.asarray(below, object)))
        return np.where(zero, quotient * np.inf, quotient)


def _floats(values: Any) -> Floats:
    return np.asarray(values, np.float64)


@_measure("Support", "AB / N", "The share of all baskets that hold both sides.", format=".2%")
def support(n: Any, ab: Any) -> Floats:
    return divide(ab, n)


@_measure(
    "Confidence", "AB / A", "Of the baskets with the left side, the share with the right too.", format=".1%"
)
def confidence(a: Any, ab: Any) -> Floats:
    return divide(ab, a)


@_measure(
    "Lift", "AB * N / (A * B)", "How many times its usual rate the right side sells at, given the left."
)
def lift(n: Any, a: Any, b: Any, ab: Any) -> Floats:
    return divide(ab * n, a * b)


@_measure(
    "Leverage",
    "(AB * N - A * B) / (N * N)",
    "The share of all baskets that hold both sides, beyond what unrelated items would give.",
    format=".4f",
)
def leverage(n: Any, a: Any, b: Any, ab: Any) -> Floats:
    return divide(ab * n - a * b, n * n)


@_measure(
    "Conviction",
    "A * (N - B) / (N * (A - AB))",
    "How many times as often the rule would fail if its sides were unrelated; infinite if it never fails.",
)
def conviction(n: Any, a: Any, b: Any, ab: Any) -> Floats:
    return divide(a * (n - b), n * (a - ab))


@_measure(
    "Jaccard", "AB / (A + B - AB)", "Of the baskets with either side, the share with both.", format=".3f"
)
def jaccard(n: Any, a: Any, b: Any, ab: Any) -> Floats:
    return divide(ab, a + b - ab)


@_measure(
    "Cosine",
    "AB / sqrt(A * B)",
    "How far the two sides sell in the same baskets, from 0 (never) to 1 (always).",
    format=".3f",
)
def cosine(n: Any, a: Any, b: Any, ab: Any) -> Floats:
    return np.sqrt(divide(ab * ab, a * b))


@_measure(
    "Kulczynski",
    "(AB / A + AB / B) / 2",
    "The average of the confidence of the rule and of its reverse.",
    format=".3f",
)
def kulczynski(n: Any, a: Any, b: Any, ab: Any) -> Floats:
    return divide(ab * (a + b), 2 * a * b)


@_measure(
    "Imbalance",
    "abs(A - B) / (A + B - AB)",
    "How unequally popular the two sides are, from 0 (alike) towards 1 (one dwarfs the other).",
    format=".3f",
    lower_is_stronger=True,
)
def imbalance(n: Any, a: Any, b: Any, ab: Any) -> Floats:
    return divide(abs(a - b), a + b - ab)


@_measure(
    "Certainty",
    "(AB / A - B / N) / (1 - B / N)",
    "How much of the gap between the right side's usual rate and 100% the left side closes.",
    format=".3f",
)
def certainty(n: Any, a: Any, b: Any, ab: Any) -> Floats:
    return divide(ab * n - a * b, a * (n - b))


@_measure(
    "Zhang",
    "(AB * N - A * B) / max(AB * (N - A), A * (B - AB))",
    "From -1 (never with the left side) through 0 (unrelated) to 1 (only with the left side).",
    format=".3f",
)
def zhang(n: Any, a: Any, b: Any, ab: Any) -> Floats:
    return divide(ab * n - a * b, np.maximum(ab * (n - a), a * (b - ab)))


@_measure(
    "Odds ratio",
    "AB * (N - A - B + AB) / ((A - AB) * (B - AB))",
    "The odds of the right side in baskets with the left, over its odds in baskets without.",
)
def odds_ratio(n: Any, a: Any, b: Any, ab: Any) -> Floats:
    return divide(ab * (n - a - b + ab), (a - ab) * (b - ab))


@_measure(
    "Phi",
    "(AB * N - A * B) / sqrt(A * B * (N - A) * (N - B))",
    "The correlation between buying one side and buying the other, from -1 to 1.",
    format=".3f",
)
def phi(n: Any, a: Any, b: Any, ab: Any) -> Floats:
    return _floats(ab * n - a * b) / np.sqrt(_floats(a * (n - a)) * _floats(b * (n - b)))


@_measure(
    "Chi-squared",
    "N * (AB * N - A * B) ** 2 / (A * B * (N - A) * (N - B))",
    "The evidence that the sides are related at all; a single rule passes 3.84 by luck one time in 20.",
    format=",.1f",
)
def chi_squared(n: Any, a: Any, b: Any, ab: Any) -> Floats:
    return n * phi(n=n, a=a, b=b, ab=ab) ** 2


@_measure(
    "Fisher's p",
    "P(X >= AB), X ~ Hypergeometric(N, A, B)",
    "The chance that unrelated sides would meet in this many baskets or more.",
    format=".1e",
    lower_is_stronger=True,
)
def fisher_p(n: Any, a: Any, b: Any, ab: Any) -> Floats:
    from mining.core.fisher import upper_tail

    return upper_tail(int(n), _floats(a), _floats(b), _floats(ab))


COLUMNS: dict[str, Column] = MEASURES | {
    "count": Column("count", "Baskets", "AB", "The number of baskets that hold both sides.", format=",.0f"),
    # E needs the baskets themselves, so `mining.assess` computes this one.
    "adjusted_lift": Column(
        "adjusted_lift",
        "Adjusted lift",
        "AB / E",
        "Lift against E, the baskets that basket size, store range and season alone would give.",
    ),
}


def strength(name: str, values: NDArray[Any]) -> NDArray[Any]:
    """A column's values, turned so that the strongest rule has the highest."""
    return -values if name in COLUMNS and COLUMNS[name].lower_is_stronger else values
