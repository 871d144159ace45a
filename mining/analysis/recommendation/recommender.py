"""Suggestions for a cart, each with its reason, and the "also bought" table."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from numbers import Integral

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.analysis.arguments import check_top, job_for
from mining.analysis.charges import charges_in
from mining.analysis.labels import labels
from mining.analysis.recommendation import reasons
from mining.analysis.recommendation.by_rules import matching_rules
from mining.analysis.recommendation.feed import feed
from mining.analysis.recommendation.history import History, Scores, best
from mining.analysis.recommendation.methods import method_named
from mining.analysis.recommendation.personal import Habits
from mining.baskets import Baskets
from mining.core.arguments import expect
from mining.core.job import Job
from mining.core.results import Table
from mining.core.rows import Rows
from mining.errors import InputError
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
    """A row per suggestion, the cart's `unknown` names, and whether the customer is a `stranger`."""

    unknown: tuple[str, ...] = ()
    stranger: bool = False

    @property
    def note(self) -> str:
        """What was left out of the cart and whether the customer was, or nothing."""
        lines = (
            [f"Left out, as no basket holds it: {listed(map(repr, self.unknown))}."] if self.unknown else []
        )
        if self.stranger:
            lines.append("No known customer has that id, so these suggestions are for anyone.")
        return " ".join(lines)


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
        # The customers' habits are worked out on first use, but counted from the start.
        rest = 200 * len(self._names) + 24 * len(self._history.baskets)
        return pairs.data.nbytes + pairs.indices.nbytes + self._scorer.nbytes + rest

    def suggest(
        self, cart: Iterable[str] = (), top: int = 10, *, customer: object = None, only_new: bool = False
    ) -> Suggestions:
        """The `top` additions to a `cart` of item names. Best sellers fill places that it says nothing about.

        Given the id of a `customer`, what they tend to buy counts too, and `only_new` leaves out all that
        they have bought. An unknown id gets the cart's suggestions, and the result's `note` says so.
        Unknown items are left out, named in the result and reported by an `UnknownItems` warning.
        Columns: `item`, `score`, `because`, the `count`, `confidence` and `lift` behind that sentence, and
        `reason`: "customer" if their own purchases speak most for the item, "cart" if something in the cart
        makes it likelier, and else "popular". With a customer, also `new_to_customer`.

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
        number = self._customer(customer, expect(only_new, bool, "Write only_new=True, or leave it out."))
        table = self._general(held, top) if number < 0 else self._personal(held, top, number, only_new)
        if stranger := customer is not None and number < 0:
            table = table.with_columns(new_to_customer=True)
        unknown = tuple(name for name, at in found.items() if at is None)
        if unknown:
            warnings.warn(Suggestions(table, unknown).note, UnknownItems, stacklevel=2)
        return Suggestions(table, unknown, stranger)

    def also_bought(
        self, top: int = 5, job: Job | None = None, *, min_together: int = 5, sold_within: int | None = 90
    ) -> Table:
        """For every product, the `top` suggestions for it alone, with no best sellers to fill places.

        Each row rests on at least `min_together` baskets, of three customers or more. Both of its products
        were sold in the data's last `sold_within` days, unless that is None. Of products that share a code,
        the one that sold most in those days stands for it. `job` is as in `shortlist`.
        Columns: `item`, `rank`, `also_bought`, `score`, `count`, `confidence`, `lift`, `reason`.

        >>> import mining
        >>> baskets = mining.Baskets.from_lists([["pasta", "sauce"], ["milk"]] * 5 + [["milk", "pasta"]])
        >>> mining.Recommender(baskets).also_bought().to_polars().select("item", "also_bought").rows()
        [('pasta', 'sauce'), ('sauce', 'pasta')]
        """
        check_top(top)
        work = partial(feed, self._history, self._scorer, top, min_together, sold_within)
        return Table(job_for(self._history.baskets, job).run("Suggesting", work))

    @cached_property
    def _habits(self) -> Habits:
        return Habits.of(self._history)

    @cached_property
    def _words(self) -> list[str]:
        """The names as a sentence has them, with words from the catalog for a bare code."""
        return [label.name for label in labels(self._history.baskets.catalog, self._names).values()]

    def _customer(self, id: object, only_new: bool) -> int:
        """A customer's number, or -1 for nobody or a stranger. No message repeats the id."""
        if id is None:
            if only_new:
                raise InputError("Name a customer, to be suggested only what is new to them.", "only_new")
            return -1
        if not isinstance(id, str | Integral):
            raise InputError("Write one customer's id, as in customer='C104'.")
        return int(self._habits.numbers_of(pl.Series([str(id).strip()]))[0])

    def _ranked(
        self, cart: NDArray[np.int32], top: int, own: Scores | None = None
    ) -> list[tuple[int, float]]:
        (items,), (scores,) = best(self._history, self._scorer, Rows.from_lists([cart.tolist()]), top, own)
        return [(item, score) for item, score in zip(items, scores, strict=True) if item >= 0]

    def _general(self, cart: NDArray[np.int32], top: int) -> pl.DataFrame:
        rows = []
        for item, score in self._ranked(cart, top):
            reason = self._reason(cart, item, score)
            rows.append((self._names[item], score if len(cart) else reason.confidence, *reason))
        return pl.DataFrame(rows, _SCHEMA, orient="row")

    def _personal(self, cart: NDArray[np.int32], top: int, customer: int, only_new: bool) -> pl.DataFrame:
        habits, who, carts = self._habits, np.array([customer]), Rows.from_lists([cart.tolist()])
        own, counts = habits.scores(who, carts), habits.counts(who).toarray()[0]
        if only_new:
            own[0, counts > 0] = -np.inf
        added, by_cart = own[0], self._scorer.scores(carts)[0]
        baskets, last = len(habits.baskets_of(customer)), habits.last_bought(customer)
        rows = []
        for item, score in self._ranked(cart, top, own):
            reason = self._reason(cart, item, by_cart[item])
            if counts[item] and (added[item] >= by_cart[item] or reason.reason != reasons.CART):
                reason = reasons.own(self._history, item, int(counts[item]), baskets, last[item])
            rows.append((self._names[item], score, *reason, not counts[item]))
        return pl.DataFrame(rows, _SCHEMA | {"new_to_customer": bool}, orient="row")

    def _reason(self, cart: NDArray[np.int32], item: int, score: float) -> reasons.Reason:
        evidence = self._scorer.evidence(cart, item) if score > 0 else []
        return reasons.explain(self._history, self._words, item, evidence)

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
