"""One rule up close: in words, as a 2x2 table, beside its simpler parents, and on the receipts behind it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import polars as pl

from mining.baskets import Baskets
from mining.core.job import Job
from mining.core.rows import Rows, ids_of
from mining.core.sparse import thinned
from mining.errors import InputError
from mining.itemsets import Itemsets
from mining.measures import MEASURES, Counts, confidence
from mining.search.counting import count_by_group, holding
from mining.text.rules import figure_of, sentence
from mining.text.words import listed, percent

# A longer antecedent has over a thousand parents, and lists only its shortest and longest.
_MOST_FOR_ALL_PARENTS = 10


@dataclass(frozen=True, eq=False)
class Explanation:
    """A rule with its four counts. `parents` has the rules with a part of its antecedent, best first."""

    antecedent: tuple[str, ...]
    consequent: tuple[str, ...]
    counts: Counts
    parents: pl.DataFrame

    @property
    def row(self) -> dict[str, Any]:
        """The rule as a row of a rule table, with its support, confidence and lift."""
        sides = {"antecedent": self.antecedent, "consequent": self.consequent}
        return sides | _basics(self.counts).row(0, named=True)

    @property
    def sentence(self) -> str:
        return sentence(self.row)

    @property
    def table(self) -> pl.DataFrame:
        """The 2x2 table, with each row's total and the share of it that holds the consequent."""
        n, (a,), (b,), (both,) = self.counts
        table = pl.DataFrame(
            {
                "baskets": ["With the left side", "Without it"],
                "with_right": [both, b - both],
                "without_right": [a - both, n - a - b + both],
                "total": [a, n - a],
            }
        )
        return table.with_columns(share=confidence(a=table["total"], ab=table["with_right"])).fill_nan(None)

    @property
    def measures(self) -> pl.DataFrame:
        """Every measure's value as it reads, with its meaning and formula."""
        return pl.DataFrame(
            {
                "measure": measure.label,
                "value": figure_of(name, measure.compute(self.counts)[0]),
                "meaning": measure.meaning,
                "formula": measure.formula,
            }
            for name, measure in MEASURES.items()
        )

    @property
    def versus_parents(self) -> str:
        """Whether the whole antecedent says more than its best part."""
        if self.parents.is_empty():
            return "No rule is simpler: this one has a single item on its left."
        best, own = self.parents.row(0, named=True), self.row["confidence"]
        simpler = f"{percent(best['confidence'], 3)} with just {listed(best['antecedent'])}"
        if own is None or best["confidence"] >= own:
            return f"This rule is redundant: confidence is already {simpler}."
        return f"The full left side raises confidence to {percent(own, 3)}, from {simpler}."


def explain(
    source: Baskets | Itemsets, antecedent: Sequence[str], consequent: Sequence[str], job: Job | None = None
) -> Explanation:
    """Count a rule and its parents in baskets, or look them up in frequent itemsets."""
    left, right = (ids_of(side, source.dtype).tolist() for side in (antecedent, consequent))
    if not left or not right or len({*left, *right}) < len(left) + len(right):
        raise InputError("A rule needs an item on each side, and none twice.")
    sizes = range(1, len(left)) if len(left) <= _MOST_FOR_ALL_PARENTS else (1, len(left) - 1)
    parts = [left, *(list(part) for size in sizes for part in combinations(left, size))]
    asked = Rows.from_lists(map(sorted, [right, *parts, *(part + right for part in parts)]))
    if isinstance(source, Baskets):
        n, found = len(source), count_by_group(source, asked, job=job)[:, 0]
    else:
        n, found = source.n, source.count_of(asked)
    alone, both = found[1:].reshape(2, -1)
    counts = Counts(n, alone, np.full(len(parts), found[0]), both)
    names = Rows.from_lists(parts).named(source.dtype).cast(pl.List(pl.String))
    parents = _basics(counts).insert_column(0, names.alias("antecedent"))[1:].drop_nulls("confidence")
    return Explanation(
        tuple(antecedent),
        tuple(consequent),
        Counts(n, *(column[:1] for column in counts[1:])),
        parents.sort("confidence", descending=True, maintain_order=True),
    )


def receipts(
    baskets: Baskets, antecedent: Sequence[str], consequent: Sequence[str], with_consequent: bool = True
) -> pl.DataFrame:
    """The baskets that hold the antecedent, with or without the consequent, and what else is in each."""
    left, right = baskets.ids_of(antecedent), baskets.ids_of(consequent)
    chosen = holding(baskets, left) & (holding(baskets, right) == with_consequent)
    kept = baskets.keep(chosen)
    other = ~np.isin(kept.rows.ids, [*left, *right] if with_consequent else left)
    others = thinned(kept.rows, other)
    columns = {"basket": pl.Series(np.flatnonzero(chosen) + 1).cast(pl.String)}
    columns |= {name: kept.info[name] for name in ("basket", "time", "store") if name in kept.info}
    if "amount" in kept.lines:
        amounts = kept.lines["amount"].fill_null(0).to_numpy()
        columns["amount"] = pl.Series(np.bincount(kept.rows.owners, amounts, len(kept)).round(6))
    return pl.DataFrame(columns | {"other_items": others.named(baskets.dtype)})


def _basics(counts: Counts) -> pl.DataFrame:
    measures = {name: MEASURES[name].compute(counts) for name in ("support", "confidence", "lift")}
    return pl.DataFrame({"count": counts.both} | measures, nan_to_null=True)
