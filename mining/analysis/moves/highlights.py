"""A few plain facts about the baskets, each a count out of a count, for the top of the report."""

import math
from collections.abc import Iterator

import numpy as np
import polars as pl

from mining.analysis.charges import charges_in
from mining.analysis.comparison.groups import Groups
from mining.analysis.people import Customers
from mining.baskets import Baskets
from mining.core.results import Table
from mining.core.sparse import Ints
from mining.text.words import percent, shortened

# A fifth of fewer customers or items than this says nothing.
_LEAST_RANKED = 10
# That the best seller goes alone is news only if it does so in this share of its baskets.
_OFTEN = 0.1
_SCHEMA = {"fact": pl.String, "count": pl.Int64, "among": pl.Int64, "share": pl.Float64, "words": pl.String}

# Its key, two counts, the share that it leads with, and the words that follow that share.
Fact = tuple[str, int, int, float, str]


def highlights(baskets: Baskets, noun: str = "product", include_charges: bool = False) -> Table:
    """The facts that the data offers. An item is called a `noun`, and charges are not counted as items."""
    if charges := charges_in(baskets, include_charges).names:
        baskets = baskets.without(charges)
    facts = [*_alone(baskets, noun), *_leaders(baskets, noun), *_busiest(baskets)] if baskets.items else []
    return Table(pl.DataFrame(facts, _SCHEMA, orient="row"))


def worded(facts: Table) -> list[tuple[str, str]]:
    """Each fact as a percentage and the words that follow it."""
    return [(percent(share), words) for share, words in facts.frame.select("share", "words").rows()]


def _alone(baskets: Baskets, noun: str) -> Iterator[Fact]:
    single, n = baskets.rows.sizes == 1, len(baskets)
    count = int(single.sum())
    yield "one_item", count, n, count / n, f"of baskets hold a single {noun} ({count:,} of {n:,})."
    best = int(baskets.counts.argmax())
    name, held = shortened(baskets.names[best], 48), int(baskets.counts[best])
    alone = int((baskets.rows.ids[baskets.rows.starts[:-1][single]] == best).sum())
    words = f"of baskets with {name}, the commonest {noun}, hold nothing else ({alone:,} of {held:,})."
    if alone >= _OFTEN * held:
        yield "best_seller_alone", alone, held, alone / held, words


def _leaders(baskets: Baskets, noun: str) -> Iterator[Fact]:
    """What the top fifth of the customers, and of the items, bring."""
    priced = baskets.has("amount") and baskets.lines["amount"].sum() > 0
    amounts = baskets.lines["amount"].fill_null(0).to_numpy() if priced else np.ones(len(baskets.rows.ids))
    what = "sales" if priced else "purchases"

    def top_fifth(fact: str, owners: Ints, of: str, whose: str = "") -> Iterator[Fact]:
        known = owners >= 0
        totals = np.bincount(owners[known], amounts[known])[np.bincount(owners[known]) > 0]
        if len(totals) >= _LEAST_RANKED and totals.sum() > 0:
            top = math.ceil(len(totals) / 5)  # As many as the segment of that name has.
            share = np.sort(totals)[-top:].sum() / totals.sum()
            words = f"of {what}{whose} come from the top fifth of {of} ({top:,} of {len(totals):,})."
            yield fact, top, len(totals), share, words

    if baskets.has("customer"):
        customers = Customers.of(baskets).numbers
        whose = " to known customers" if (customers < 0).any() else ""
        yield from top_fifth("top_customers", np.repeat(customers, baskets.rows.sizes), "customers", whose)
    yield from top_fifth("top_items", baskets.rows.ids, "products" if noun == "product" else "all items")


def _busiest(baskets: Baskets) -> Iterator[Fact]:
    if baskets.has("time") and len(days := Groups.of_period(baskets, "weekday")) > 1:
        tally = days.total()
        count, n, day = int(tally.max()), int(tally.sum()), days.labels[tally.argmax()]
        words = f"of baskets fall on a {day}, the busiest day ({count:,} of {n:,})."
        yield "busiest_weekday", count, n, count / n, words
