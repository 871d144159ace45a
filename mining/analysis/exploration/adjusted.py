"""Adjusted lift for the few rules that are looked at, without testing all that were mined."""

import numpy as np

from mining.analysis.chance.model import Chance
from mining.analysis.chance.rules import expect_rules
from mining.baskets import Baskets
from mining.core.job import Job
from mining.core.sparse import Ints
from mining.measures import Floats, divide
from mining.rules import Rules

_MOST_REMEMBERED = 100_000


class Adjuster:
    """The model of chance for some baskets. It remembers its answers, as a slider brings back most rules."""

    def __init__(self, baskets: Baskets, job: Job) -> None:
        self.baskets = baskets
        self.chance = job.run("Allowing for basket size, store and season", lambda: Chance.of(baskets))
        self._tags = np.random.default_rng(0).integers(2**63, size=(2, len(baskets.names)))
        # Replaced whole and never changed, since people who share the data share this too.
        self._known: dict[int, float] = {}

    @property
    def nbytes(self) -> int:
        return 24 * len(self.baskets.rows.ids) + 48 * len(self.baskets) + 100 * len(self._known)

    def knows(self, rules: Rules) -> bool:
        return self._known.keys() >= set(self._keys(rules).tolist())

    def expected(self, rules: Rules, job: Job) -> Floats:
        """The baskets that chance would give each rule, as in `mining.assess`."""
        keys, known = self._keys(rules), self._known
        expected = np.array([known.get(key, np.nan) for key in keys.tolist()])
        if (new := np.isnan(expected)).any():
            expected[new] = expect_rules(self.baskets, self.chance, rules.take(new), job).mean
            answers = dict(zip(keys.tolist(), expected.tolist(), strict=True))
            self._known = known | answers if len(known) < _MOST_REMEMBERED else answers
        return expected

    def lift(self, rules: Rules, job: Job) -> Floats:
        return divide(rules.counts.both, self.expected(rules, job))

    def _keys(self, rules: Rules) -> Ints:
        """A rule is told by a random 64-bit sum over its items, which differs by side."""
        return rules.antecedents.total(self._tags[0]) + rules.consequents.total(self._tags[1])
