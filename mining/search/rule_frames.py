"""The measures of many rules as columns: ours, and those of mlxtend for code that was written against it."""

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from mining.algorithms.kernels.tasks import spread
from mining.core.job import Job
from mining.measures import Counts, measure_named

if TYPE_CHECKING:
    import pandas as pd

_RULES_IN_CACHE = 1 << 14


def measure_columns(counts: Counts, names: list[str]) -> dict[str, pl.Series]:
    """Taking a few rules at a time keeps the formulas' interim results in the processor's cache."""
    measures, size = [measure_named(name) for name in names], len(counts.both)
    scores, edges = np.empty((len(names), size)), np.append(np.arange(0, size, _RULES_IN_CACHE), size)

    def compute(first: int, last: int) -> None:
        for start, end in pairwise(edges[first : last + 1]):
            some = Counts(counts.n, *(column[start:end] for column in counts[1:]))
            for row, measure in zip(scores, measures, strict=True):
                row[start:end] = measure.compute(some)

    spread(Job(), "Listing rules", compute, edges * len(names))
    # NaN is rare, and NumPy rules it out much sooner than Polars replaces it.
    columns = (pl.Series(row, nan_to_null=bool(np.isnan(row).any())) for row in scores)
    return dict(zip(names, columns, strict=True))


def mlxtend_frame(antecedents: pl.Series, consequents: pl.Series, counts: Counts) -> "pd.DataFrame":
    """What `association_rules` returns. Where a measure is 0/0, this holds what mlxtend puts there."""
    import pandas as pd

    def measure(name: str) -> np.ndarray:
        return measure_named(name).compute(counts)

    def sets(side: pl.Series) -> pd.Series:
        return pd.Series(map(frozenset, side.to_list()), dtype=object)

    def defined(name: str, otherwise: float) -> np.ndarray:
        return np.where(np.isnan(values := measure(name)), otherwise, values)

    return pd.DataFrame(
        {
            "antecedents": sets(antecedents),
            "consequents": sets(consequents),
            "antecedent support": counts.antecedent / counts.n,
            "consequent support": counts.consequent / counts.n,
            **{name: measure(name) for name in ("support", "confidence", "lift")},
            "representativity": np.ones(len(antecedents)),
            "leverage": measure("leverage"),
            "conviction": defined("conviction", np.inf),
            "zhangs_metric": defined("zhang", 0),
            "jaccard": measure("jaccard"),
            "certainty": defined("certainty", 0),
            "kulczynski": measure("kulczynski"),
        }
    )
