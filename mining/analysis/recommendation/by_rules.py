"""Suggest by the association rules that a cart matches."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mining.analysis.recommendation.history import Evidence, History, Scorer, Scores
from mining.core.compiling import kernel
from mining.core.job import Job
from mining.core.rows import Rows
from mining.errors import TooManyPatterns
from mining.measures import Floats
from mining.rules import mine_rules
from mining.thresholds import Thresholds

_MOST_RULES = 1_000_000


@dataclass(frozen=True, eq=False)
class RuleScorer:
    """An item scores the highest confidence among its rules whose left side is in the cart.

    `by_anchor[firsts[a]:firsts[a + 1]]` are the rules whose left side has `a` as its rarest item.
    """

    antecedents: Rows
    consequents: NDArray[np.int32]
    baskets: NDArray[np.int64]
    counts: NDArray[np.int64]
    confidences: Floats
    by_anchor: NDArray[np.int64]
    firsts: NDArray[np.int64]

    @property
    def nbytes(self) -> int:
        return self.antecedents.ids.nbytes + 44 * len(self.counts)

    def scores(self, carts: Rows) -> Scores:
        scores = np.zeros((len(carts), len(self.firsts) - 1), np.float32)
        rules = self.antecedents.starts, self.antecedents.ids, self.consequents, self.confidences
        _match_rules(carts.starts, carts.ids, rules, self.by_anchor, self.firsts, scores)
        return scores

    def alone(self, first: NDArray[np.int32], second: NDArray[np.int32], both: NDArray[np.int64]) -> Scores:
        single, width = np.flatnonzero(self.antecedents.sizes == 1), len(self.firsts) - 1
        places = self.antecedents.ids[self.antecedents.starts[single]], self.consequents[single]
        confidences = sparse.csr_array((self.confidences[single], places), (width, width), np.float32)
        return confidences[first, second] if len(first) else np.zeros(0, np.float32)

    def evidence(self, cart: NDArray[np.int32], item: int) -> list[Evidence]:
        rules = np.concatenate([self.by_anchor[self.firsts[a] : self.firsts[a + 1]] for a in cart])
        held = set(cart)
        matching = (
            rule for rule in rules[self.consequents[rules] == item] if held >= set(self.antecedents[rule])
        )
        best = max(matching, key=lambda rule: (self.confidences[rule], self.counts[rule]))
        return [Evidence(self.antecedents[best], int(self.baskets[best]), int(self.counts[best]))]


def matching_rules(history: History, job: Job, thresholds: Thresholds | None = None) -> Scorer:
    baskets, n = history.baskets, len(history.baskets)
    least = max(n // 5000, min(n // 20, 5))
    wanted = replace(
        thresholds or Thresholds(min_count=least, min_confidence=0.05, max_length=3), max_consequent=1
    )
    try:
        rules = mine_rules(baskets, wanted, job=job, budget=None if thresholds else _MOST_RULES)
    except TooManyPatterns as error:
        if thresholds:
            raise
        rules = mine_rules(baskets, wanted, job=job, min_count=error.min_count)
    left, right = history.renumbered(rules.antecedents), history.numbers[rules.consequents.ids]
    anchors = np.maximum.reduceat(left.ids, left.starts[:-1])
    order = np.argsort(anchors, kind="stable")
    firsts = np.searchsorted(anchors[order], np.arange(len(history.ids) + 1))
    return RuleScorer(
        left, right, rules.counts.antecedent, rules.counts.both, rules.measure("confidence"), order, firsts
    )


@kernel
def _match_rules(starts: Any, ids: Any, rules: Any, by_anchor: Any, firsts: Any, scores: Any) -> None:
    left_starts, left_ids, consequents, confidences = rules
    last_cart = np.full(len(firsts), -1, np.int64)
    for cart in range(len(scores)):
        items = ids[starts[cart] : starts[cart + 1]]
        for item in items:
            last_cart[item] = cart
        for item in items:
            for rule in by_anchor[firsts[item] : firsts[item + 1]]:
                place = left_starts[rule]
                while place < left_starts[rule + 1] and last_cart[left_ids[place]] == cart:
                    place += 1
                if place == left_starts[rule + 1]:
                    target = consequents[rule]
                    scores[cart, target] = max(scores[cart, target], confidences[rule])
