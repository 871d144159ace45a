"""The "also bought" table, fit to publish: one list per code, of live products, on enough evidence.

Only pairs that were bought together can score, so the work follows the pairs and not items x items.
"""

from numbers import Integral
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.analysis.overview.days import Days
from mining.analysis.people import Customers
from mining.analysis.recommendation import reasons
from mining.analysis.recommendation.history import History, Scorer, insert
from mining.baskets import Baskets
from mining.core.compiling import inline, kernel
from mining.core.sparse import incidence
from mining.errors import InputError
from mining.measures import confidence, lift

# One household's weekly order is no evidence, however many baskets it fills, and is not for others to see.
_LEAST_CUSTOMERS = 3


def feed(
    history: History, scorer: Scorer, top: int, min_together: int, sold_within: int | None
) -> pl.DataFrame:
    """What `Recommender.also_bought` gives."""
    _check("min_together", min_together, "min_together=5")
    if sold_within is not None:
        _check("sold_within", sold_within, "sold_within=90, or None for all products")
    baskets, pairs, n = history.baskets, history.together, len(history.baskets)
    listed = _one_per_code(baskets, _recent_counts(baskets, sold_within))[history.ids]
    listed[history.withheld] = False

    places = np.flatnonzero(pairs.data >= min_together)
    first = np.repeat(np.arange(len(listed), dtype=np.int32), np.diff(np.searchsorted(places, pairs.indptr)))
    second, both = pairs.indices[places].astype(np.int32), pairs.data[places].astype(np.int64)
    scores = np.where(listed[first] & listed[second], scorer.alone(first, second, both), np.float32(0))

    shape = len(listed), min(top, int(np.bincount(first).max(initial=1)))
    best, kept = np.full(shape, -1, np.int64), np.zeros(shape, np.float32)
    _keep_best(
        history.ids[first], history.ids[second], first, scores, _buyers(baskets, min_together), best, kept
    )
    rank = np.nonzero(best >= 0)[1] + 1
    first, second, both, scores = (column[best[best >= 0]] for column in (first, second, both, scores))
    a, b, names = history.counts[first], history.counts[second], baskets.names.gather(history.ids)
    linked = reasons.raises(n, a, b, both)
    columns = {
        "item": names.gather(first),
        "rank": rank,
        "also_bought": names.gather(second),
        "score": scores.astype(np.float64),
        "count": both,
        "confidence": confidence(a=a, ab=both),
        "lift": lift(n=n, a=a, b=b, ab=both),
        "reason": pl.Series([reasons.POPULAR, reasons.CART]).gather(linked.astype(np.int8)),
    }
    return pl.DataFrame(columns)


def _check(name: str, value: object, example: str) -> None:
    if not isinstance(value, Integral) or value < 1:
        raise InputError(f"{name} cannot be {value!r:.40}. Write a whole number, as in {example}.", name)


def _recent_counts(baskets: Baskets, sold_within: int | None) -> NDArray[np.int64]:
    """For each item id, its baskets in the last days. Without dates, every product is taken to be live."""
    if sold_within is None or not (days := Days.of(baskets)).known.any():
        return baskets.counts
    recent = days.known & (days.numbers.astype(np.int64) > days.last - sold_within)
    return np.bincount(baskets.rows.ids[np.repeat(recent, baskets.rows.sizes)], minlength=len(baskets.names))


def _one_per_code(baskets: Baskets, counts: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Which item ids have any of these `counts`, and the most of all that share their code."""
    if "code" not in baskets.catalog:
        return counts > 0
    code, count = pl.col("code"), pl.col("count")
    leads = code.is_null() | (count.rank("ordinal", descending=True).over(code) == 1)
    items = baskets.catalog.select(code, count=counts)
    return items.select(leads & (count > 0)).to_series().to_numpy()


def _buyers(baskets: Baskets, min_together: int) -> tuple[Any, ...]:
    """What `_widely_bought` takes. With no customers to tell apart, none are asked for."""
    rows, customers, least = baskets.rows, np.zeros(0, np.int32), 0
    if baskets.has("customer"):
        known = Customers.of(baskets)
        customers, least = known.numbers, min(_LEAST_CUSTOMERS, min_together, len(known))
    by_item = incidence(rows, len(baskets.names), np.ones(len(rows.ids), np.bool_)).tocsc()
    holders = by_item.indptr.astype(np.int64), by_item.indices.astype(np.int32, copy=False)
    return *holders, rows.starts, rows.ids, customers, np.empty(least, np.int32)


@kernel
def _keep_best(left: Any, right: Any, rows: Any, scores: Any, buyers: Any, best: Any, kept: Any) -> None:
    for pair in range(len(scores)):
        row = rows[pair]
        if scores[pair] > kept[row, -1] and _widely_bought(left[pair], right[pair], buyers):
            insert(best[row], kept[row], pair, scores[pair])


@inline
def _widely_bought(one: int, other: int, buyers: Any) -> bool:
    """Whether enough customers to fill `met` bought both. A basket without a customer is one of its own."""
    firsts, holders, starts, ids, customers, met = buyers
    if firsts[one + 1] - firsts[one] > firsts[other + 1] - firsts[other]:
        one, other = other, one
    found = 0
    for place in range(firsts[one], firsts[one + 1]):
        if found == len(met):
            break
        basket = holders[place]
        is_new = True
        for at in range(found):
            is_new &= met[at] != customers[basket] or met[at] < 0
        if is_new:
            items = ids[starts[basket] : starts[basket + 1]]
            entry = np.searchsorted(items, other)
            if entry < len(items) and items[entry] == other:
                met[found] = customers[basket]
                found += 1
    return found == len(met)
