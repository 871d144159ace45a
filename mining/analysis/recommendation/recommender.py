"""Suggestions for a cart, each with its reason, and the "also bought" table."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.analysis.arguments import check_top, job_for
from mining.analysis.charges import charges_in
from mining.analysis.recommendation import reasons
from mining.analysis.recommendation.by_rules import matching_rules
from mining.analysis.recommendation.history import History, best, best_of_many
from mining.analysis.recommendation.methods import method_named
from mining.baskets import Baskets
from mining.core.arguments import expect
from mining.core.job import Job
from mining.core.results import Table
from mining.core.rows import Rows
from mining.core.sparse import singles
from mining.errors import InputError
from mining.measures import confidence, lift
from mining.reading.values.spelling import name_key
from mining.text.words import listed
from mining.thresholds import Thresholds

_SCHEMA = {
    "item": str,
    "score": float,
    "because": str,
    "count": int,
    "confidence": float,
    "lift": float,
    "reason": str,
}


class UnknownItems(UserWarning):
    """A cart names items that are in none of the baskets."""


@dataclass(frozen=True, eq=False, repr=False)
class Suggestions(Table):
    """A row per suggestion, and the names in the cart that were `unknown`."""

    unknown: tuple[str, ...] = ()

    @property
    def note(self) -> str:
        """What was left out of the cart, or nothing."""
        return f"Left out, as no basket holds it: {listed(map(repr, self.unknown))}." if self.unknown else ""


class Recommender:
    """Learns from `baskets` what to `suggest` for a cart, and what is `also_bought` with each item.

    `method` is regression, rules, cosine, pearson, support or best-sellers. `thresholds` chooses the rules of
    the method "rules". Charges and placeholders are never suggested unless `include_charges`, and `left_out`
    names them. `job` is as in `shortlist`.

    >>> import mining
    >>> baskets = mining.Baskets.from_lists([["pasta", "sauce"], ["pasta", "sauce"], ["milk"], ["milk"]])
    >>> mining.Recommender(baskets).suggest(["pasta"], top=1).to_polars()["because"][0]
    '100% of baskets with pasta also hold sauce (2 of 2 baskets), 2 times the usual rate.'
    """

    def __init__(
        self,
        baskets: Baskets,
        method: str = "regression",
        *,
        thresholds: Thresholds | None = None,
        include_charges: bool = False,
        job: Job | None = None,
    ) -> None:
        job, fit = job_for(baskets, job), method_named(method).fit
        if thresholds is not None:
            expect(thresholds, Thresholds, "Write thresholds=mining.Thresholds(min_support=0.01).")
            if method != "rules":
                raise InputError("Thresholds apply only to the method 'rules'.", "method", ["rules"])
        charges = charges_in(baskets, include_charges)
        self.method, self.left_out = method, charges.names
        self._history = History.of(baskets, charges, job)
        self._scorer = (
            matching_rules(self._history, job, thresholds) if thresholds else fit(self._history, job)
        )
        self._names: list[str] = baskets.names.gather(self._history.ids).to_list()
        self._numbers = {name: at for at, name in enumerate(self._names)}

    @property
    def nbytes(self) -> int:
        pairs = self._history.together
        return pairs.data.nbytes + pairs.indices.nbytes + self._scorer.nbytes + 200 * len(self._names)

    def suggest(self, cart: Iterable[str] = (), top: int = 10) -> Suggestions:
        """The `top` additions to a `cart` of item names. Best sellers fill places that it says nothing about.

        Unknown items are left out, named in the result and reported by an `UnknownItems` warning.
        Columns: `item`, `score`, `because`, the `count`, `confidence` and `lift` behind that sentence, and
        `reason`: "cart" if something in the cart makes the item likelier, and else "popular".

        >>> import mining
        >>> baskets = mining.Baskets.from_lists([["pasta", "sauce"], ["pasta", "sauce"], ["milk"], ["milk"]])
        >>> mining.Recommender(baskets).suggest(["pasta"], top=2).to_polars()["item"].to_list()
        ['sauce', 'milk']
        """
        check_top(top)
        names = [cart] if isinstance(cart, str) else list(cart) if np.iterable(cart) else None
        if names is None or any(np.iterable(name) and not isinstance(name, str) for name in names):
            raise InputError("Write one cart as a list of item names, as in suggest(['Pasta', 'Milk']).")
        found = {name: self._find(name) for name in map(str, names)}
        held = np.unique(np.array([at for at in found.values() if at is not None], np.int32))
        items, scores = (
            part[0] for part in best(self._history, self._scorer, Rows.from_lists([held.tolist()]), top)
        )
        rows = [
            self._suggestion(held, item, score)
            for item, score in zip(items, scores, strict=True)
            if item >= 0
        ]
        unknown = tuple(name for name, at in found.items() if at is None)
        suggestions = Suggestions(pl.DataFrame(rows, _SCHEMA, orient="row"), unknown)
        if unknown:
            warnings.warn(suggestions.note, UnknownItems, stacklevel=2)
        return suggestions

    def also_bought(self, top: int = 5, job: Job | None = None) -> Table:
        """For every item, the `top` suggestions for it alone, with no best sellers to fill places.

        `job` is as in `shortlist`.
        Columns: `item`, `rank`, `also_bought`, `score`, `count`, `confidence`, `lift`, `reason`.

        >>> import mining
        >>> baskets = mining.Baskets.from_lists([["pasta", "sauce"], ["pasta", "sauce"], ["milk"], ["milk"]])
        >>> mining.Recommender(baskets).also_bought().to_polars().select("item", "also_bought").rows()
        [('pasta', 'sauce'), ('sauce', 'pasta')]
        """
        check_top(top)
        history, n = self._history, len(self._history.baskets)
        carts = singles(np.arange(len(history.ids)))
        items, scores = best_of_many(history, self._scorer, carts, top, job_for(history.baskets, job))
        scores[history.withheld] = 0
        first, place = np.nonzero(scores > 0)
        second = items[first, place]
        both = history.both(first, second)
        linked = reasons.raises(n, history.counts[first], history.counts[second], both)
        names = history.baskets.names.gather(history.ids)
        columns = {
            "item": names.gather(first),
            "rank": place + 1,
            "also_bought": names.gather(second),
            "score": scores[first, place].astype(np.float64),
            "count": both,
            "confidence": confidence(a=history.counts[first], ab=both),
            "lift": lift(n=n, a=history.counts[first], b=history.counts[second], ab=both),
            "reason": pl.Series([reasons.POPULAR, reasons.CART]).gather(linked.astype(np.int8)),
        }
        return Table(pl.DataFrame(columns))

    def _find(self, name: str) -> int | None:
        return (
            self._numbers[name] if name in self._numbers else self._by_key.get(name_key(pl.Series([name]))[0])
        )

    @cached_property
    def _by_key(self) -> dict[str, int]:
        """Where several names differ only in spelling, the best seller answers for them."""
        return {
            key: at for at, key in reversed([*enumerate(name_key(pl.Series(self._names, dtype=pl.String)))])
        }

    def _suggestion(self, cart: NDArray[np.int32], item: int, score: float) -> tuple[Any, ...]:
        evidence = self._scorer.evidence(cart, item) if score > 0 else []
        reason = reasons.explain(self._history, self._names, item, evidence)
        return self._names[item], score if len(cart) else reason.confidence, *reason
