"""The registry of ways to suggest. Forms and `--help` read it, so a method's code is imported on use."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from mining.errors import InputError

if TYPE_CHECKING:
    from mining.analysis.recommendation.history import History, Scorer
    from mining.core.job import Job


class Method(NamedTuple):
    label: str
    explanation: str
    # As "module:function" within this package.
    function: str

    def fit(self, history: "History", job: "Job") -> "Scorer":
        return resolve_name(f"{__package__}.{self.function}")(history, job)


METHODS = {
    "regression": Method(
        "Regression",
        "Learns what each item adds to the chance of another, once the rest of the basket is known.",
        "by_pairs:regression",
    ),
    "rules": Method(
        "Matching rules",
        "Takes the most reliable rule whose left side is in the cart.",
        "by_rules:matching_rules",
    ),
    "cosine": Method(
        "Cosine",
        "Favours items whose baskets overlap most with those of the cart's items.",
        "by_pairs:cosine",
    ),
    "pearson": Method(
        "Pearson correlation",
        "Favours items that come and go together with the cart's items.",
        "by_pairs:pearson",
    ),
    "support": Method(
        "Pair support", "Favours the items most often bought with the cart's items.", "by_pairs:support"
    ),
    "best-sellers": Method(
        "Best sellers", "Ignores the cart. This is the baseline to beat.", "by_pairs:best_sellers"
    ),
}


# What `evaluate` also tries on data with customers: a label, and the method that their history is added to.
PERSONAL, OWN_BEST_SELLERS = "personal", "own-best-sellers"
WITH_CUSTOMERS = {
    PERSONAL: ("Regression, personal", "regression"),
    OWN_BEST_SELLERS: ("Their own best sellers", "best-sellers"),
}


def method_named(name: str) -> Method:
    if not isinstance(name, str) or name not in METHODS:
        raise InputError(
            f"There is no method called {name!r:.80}. There are: {', '.join(METHODS)}.",
            "method",
            list(METHODS),
        )
    return METHODS[name]
