"""Rules in the shape that mlxtend's `association_rules` returns, for code that was written against it."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from mining.rules import Rules


def rules_frame(rules: "Rules") -> pd.DataFrame:
    """Where a measure is 0/0, this holds what mlxtend puts there."""
    counts, measure = rules.counts, rules.measure

    def sets(side: str) -> pd.Series:
        return pd.Series(map(frozenset, getattr(rules, side).named(rules.dtype).to_list()), dtype=object)

    def defined(name: str, otherwise: float) -> np.ndarray:
        return np.where(np.isnan(values := measure(name)), otherwise, values)

    return pd.DataFrame(
        {
            "antecedents": sets("antecedents"),
            "consequents": sets("consequents"),
            "antecedent support": counts.antecedent / counts.n,
            "consequent support": counts.consequent / counts.n,
            **{name: measure(name) for name in ("support", "confidence", "lift")},
            "representativity": np.ones(len(rules)),
            "leverage": measure("leverage"),
            "conviction": defined("conviction", np.inf),
            "zhangs_metric": defined("zhang", 0),
            "jaccard": measure("jaccard"),
            "certainty": defined("certainty", 0),
            "kulczynski": measure("kulczynski"),
        }
    )
