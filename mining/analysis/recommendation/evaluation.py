"""How often each method would have suggested something that a later shopper really bought."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.analysis.arguments import check_top, job_for
from mining.analysis.chance.intervals import share_interval
from mining.analysis.chance.units import units_of
from mining.analysis.charges import Charges, charges_in
from mining.analysis.people import Customers
from mining.analysis.recommendation.history import History, Own, best_of_many
from mining.analysis.recommendation.methods import METHODS, PERSONAL, WITH_CUSTOMERS, method_named
from mining.analysis.recommendation.personal import Habits
from mining.baskets import Baskets
from mining.core.job import Job
from mining.core.results import Table
from mining.core.rows import Rows
from mining.core.sparse import Ints, thinned
from mining.errors import InputError
from mining.measures import divide
from mining.text.words import counted, percent

_LEARNING_SHARE = 0.8
_MOST_TESTS = 5_000


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Table):
    """A row per method, and the `sentence` that says how they were tested."""

    sentence: str = ""


def evaluate(
    baskets: Baskets,
    top: int = 10,
    methods: Iterable[str] | None = None,
    seed: int = 0,
    job: Job | None = None,
    *,
    include_charges: bool = False,
) -> Evaluation:
    """Learn from 80% of `baskets`, hide one item in each of the others, and look for it among `top`.

    The held-out baskets are the latest, when there are times. `methods` are those of `Recommender` and, on
    data with customers, "personal" (the regression, told the customer) and "own-best-sellers". By default all
    are tried, and the best sellers always are. `seed` fixes the random choices, and `job` is as in
    `shortlist`. Unless `include_charges`, a charge or placeholder is neither suggested nor hidden.

    Columns: `method`, `label`, `baskets`, `hits`, `hit_rate`, `hit_rate_low`, `hit_rate_high` (95% limits),
    `times_baseline` (hits over those of the best sellers). Where a known customer had never bought the
    hidden item: `new_baskets`, `new_hits` and `new_hit_rate`, which are null without customers.

    >>> import mining
    >>> baskets = mining.Baskets.from_lists([["pasta", "sauce"], ["tea", "milk"], ["gin", "tonic"]] * 50)
    >>> mining.evaluate(baskets, top=1, methods=["cosine"]).to_polars().select("method", "hit_rate").row(0)
    ('cosine', 1.0)
    """
    job = job_for(baskets, job)
    check_top(top)
    try:
        rng = np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise InputError("Write the seed as a whole number of 0 or more, as in seed=1.", "seed") from None
    chosen = _chosen(baskets, methods)
    later, by_time = _held_out(baskets, rng)
    charges, rows = charges_in(baskets, include_charges), baskets.rows
    tests = np.flatnonzero(later & (rows.sizes > 1) & (rows.total((~charges.mask).astype(np.int64)) > 0))
    if not len(tests):
        raise InputError("There are too few baskets of two or more items to test suggestions on.")
    tried = baskets.keep(np.isin(np.arange(len(baskets)), rng.permutation(tests)[:_MOST_TESTS]))
    history = History.of(baskets.keep(~later), charges, job)
    carts, hidden = _hide_one(history, tried.rows, charges, rng)

    habits = Habits.of(history) if baskets.has("customer") else None
    who = habits.numbers_of(tried.info["customer"]) if habits else np.full(len(carts), -1)
    found = np.zeros((len(chosen), len(carts)), np.bool_)
    for method in dict.fromkeys(method for _, method in chosen.values()):
        scorer = METHODS[method].fit(history, job)
        for at, name in enumerate(chosen):
            if chosen[name][1] == method:
                own = _own(name, habits, who) if habits and name in WITH_CUSTOMERS else None
                items = best_of_many(history, scorer, carts, top, job, own)
                found[at] = (items == hidden[:, None]).any(axis=1)
    hits, effect = found.sum(axis=1), np.array([_design_effect(row, units_of(tried)) for row in found])
    low, high = share_interval(hits / effect, len(carts) / effect)
    baseline = hits[list(chosen).index("best-sellers")] or np.nan
    columns: dict[str, Any] = {
        "method": pl.Series(list(chosen)),
        "label": pl.Series(label for label, _ in chosen.values()),
        "baskets": pl.lit(len(carts), pl.Int64),
        "hits": hits,
        "hit_rate": hits / len(carts),
        "hit_rate_low": low,
        "hit_rate_high": high,
        "times_baseline": hits / baseline,
        **_on_new_items(found, habits, who, hidden),
    }
    sentence = (
        f"Each method learned from {counted(len(history.baskets), 'basket')}. Then one item was hidden in "
        f"each of {len(carts):,} {'later' if by_time else 'other'} ones. "
        f"A hit is finding that item among {counted(top, 'suggestion')}."
    )
    if (known := int((who >= 0).sum())) > 0:
        sentence += (
            f" In {percent(known / len(who))} of those baskets ({known:,}) the customer was known before."
        )
    return Evaluation(pl.select(**columns).fill_nan(None), sentence)


def _chosen(baskets: Baskets, methods: Iterable[str] | None) -> dict[str, tuple[str, str]]:
    """For each name, its label and the method that is fitted for it."""
    if methods is None:
        personal = baskets.has("customer") and len(Customers.of(baskets))
        methods = [*METHODS, *(WITH_CUSTOMERS if personal else ())]
    names = [methods] if isinstance(methods, str) or not np.iterable(methods) else methods
    chosen = {}
    for name in (*names, "best-sellers"):
        if isinstance(name, str) and name in WITH_CUSTOMERS:
            baskets.require("customer")
            chosen[name] = WITH_CUSTOMERS[name]
        else:
            label = method_named(name).label
            chosen[name] = label, name
    return chosen


def _own(name: str, habits: Habits, who: Ints) -> Own:
    if name == PERSONAL:
        return lambda places, carts: habits.scores(who[places], carts)
    counts = habits.counts(who)
    return lambda places, _: counts[places].toarray()


def _on_new_items(found: NDArray[np.bool_], habits: Habits | None, who: Ints, hidden: Ints) -> dict[str, Any]:
    """Reminding people of what they always buy is easy, so hits on what they never had are told apart."""
    if habits is None or (who < 0).all():
        nothing = pl.lit(None, pl.Int64)
        return {"new_baskets": nothing, "new_hits": nothing, "new_hit_rate": nothing.cast(pl.Float64)}
    new, sold = who >= 0, np.flatnonzero(hidden < len(habits.history.ids))
    if len(sold):
        new[sold] &= habits.counts(who)[sold, hidden[sold]] == 0
    hits, baskets = found[:, new].sum(axis=1), int(new.sum())
    return {"new_baskets": pl.lit(baskets, pl.Int64), "new_hits": hits, "new_hit_rate": divide(hits, baskets)}


def _design_effect(hits: NDArray[np.bool_], units: list[Ints]) -> float:
    """How much more the hit rate varies by customer or by day than it would for independent baskets."""
    strays = hits - hits.mean()
    clumped = max((np.square(np.bincount(numbers, strays)).sum() for numbers in units), default=0)
    return max(clumped / (strays @ strays), 1) if strays.any() else 1


def _held_out(baskets: Baskets, rng: np.random.Generator) -> tuple[NDArray[np.bool_], bool]:
    """Which baskets to keep from the methods, and whether they were chosen by time."""
    if baskets.has("time") and (times := baskets.info["time"].drop_nulls().sort()).len():
        later = (baskets.info["time"] > times[max(int(len(times) * _LEARNING_SHARE) - 1, 0)]).fill_null(False)
        if later.any():
            return later.to_numpy(), True
    return rng.permutation(len(baskets)) >= max(int(len(baskets) * _LEARNING_SHARE), 1), False


def _hide_one(
    history: History, rows: Rows, charges: Charges, rng: np.random.Generator
) -> tuple[Rows, NDArray[np.int32]]:
    """The carts, and the product taken from each. One that the methods never saw can only be missed."""
    taken = rows.starts[:-1] + rng.integers(rows.sizes)
    while (again := charges.mask[rows.ids[taken]]).any():
        taken[again] = rows.starts[:-1][again] + rng.integers(rows.sizes[again])
    rows = history.renumbered(rows)
    kept = rows.ids < len(history.ids)
    kept[taken] = False
    return thinned(rows, kept), rows.ids[taken]
