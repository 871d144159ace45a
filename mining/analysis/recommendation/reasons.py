"""Why an item is suggested: the customer buys it, the cart makes it likelier, or it simply sells."""

from typing import Any, NamedTuple

import numpy as np

from mining.analysis.overview.days import NO_DAY, as_date
from mining.analysis.recommendation.history import Evidence, History
from mining.measures import confidence, lift, support
from mining.text.periods import day_words
from mining.text.rules import sentence
from mining.text.words import counted, percent

CUSTOMER, CART, POPULAR = "customer", "cart", "popular"

# To be the reason, a part of the cart must raise the item's rate this much, and by this many deviations.
_LEAST_LIFT, _LEAST_DEVIATIONS = 1.1, 1.645
# An item sells well if it is in this share of the baskets.
_WELL_SOLD = 0.02


class Reason(NamedTuple):
    """`because` is the sentence, the next three are its figures, and `reason` is its kind."""

    because: str
    baskets: int
    confidence: float
    lift: float
    reason: str


def raises(n: int, part: Any, item: Any, both: Any) -> Any:
    """Whether an item is clearly commoner in the baskets of a part of the cart than in all `n`."""
    expected = part * (item / max(n, 1))
    variance = expected * (1 - part / max(n, 1)) * (n - item) / max(n - 1, 1)
    return (both >= _LEAST_LIFT * expected) & (both - expected > _LEAST_DEVIATIONS * np.sqrt(variance))


def explain(history: History, names: list[str], item: int, evidence: list[Evidence]) -> Reason:
    """The first of the `evidence` that raises the item's rate. With none, its score is from popularity."""
    n, sold = len(history.baskets), int(history.counts[item])
    for part, baskets, both in evidence:
        if raises(n, baskets, sold, both):
            share, times = float(confidence(a=baskets, ab=both)), float(lift(n=n, a=baskets, b=sold, ab=both))
            sides = {"antecedent": [names[at] for at in part], "consequent": [names[item]]}
            words = sentence(sides | {"count": both, "confidence": share, "lift": times})
            return Reason(words, both, share, times, CART)
    share = float(support(n=n, ab=sold))
    opening = "Sells well in general" if share >= _WELL_SOLD else "For its general sales only"
    words = f"{opening}: {percent(share)} of all {counted(n, 'basket')} hold {names[item]}."
    return Reason(words, sold, share, 1.0, POPULAR)


def own(history: History, item: int, bought: int, baskets: int, last: int) -> Reason:
    """The customer `bought` the item in so many of their `baskets`, most recently on the day `last`."""
    times = float(lift(n=len(history.baskets), a=baskets, b=int(history.counts[item]), ab=bought))
    when = "" if last == NO_DAY else f", {'last ' if bought > 1 else ''}on {day_words(as_date(last))}"
    where = f"{bought:,} of their {baskets:,} baskets" if baskets > 1 else "their only basket"
    return Reason(f"This customer bought it in {where}{when}.", bought, bought / baskets, times, CUSTOMER)
