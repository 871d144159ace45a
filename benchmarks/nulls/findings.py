"""Links between items. Shuffling items between baskets keeps sizes and counts, and breaks every link."""

import numpy as np

import mining
from benchmarks import planted
from benchmarks.nulls.real import REAL, Table, top_rules
from mining.analysis.findings.substitutes import rarely_together


def findings(runs: int) -> Table:
    """Links between items, after shuffling: the runs with any claim, and for companions the items with any"""
    yield "Data", "Runs", "Findings", "Rules that hold up", "Rarely together", "Companions", "Triples"
    for name, load in REAL.items():
        claims, accompanied = [], []
        for seed in range(runs):
            baskets = planted.shuffled(load(), seed)
            common = baskets.names.gather(np.argsort(-baskets.counts, kind="stable")[:50:5])
            accompanied += [mining.companions(baskets, item).frame["confirmed"].any() for item in common]
            # A triple needs pairs to build on, so pairs are planted.
            triples = mining.shortlist(planted.forked(baskets, seed), sets="triples")
            claims.append(
                [
                    mining.shortlist(baskets).total > 0,
                    mining.assess(baskets, top_rules(baskets, 5_000)).to_polars()["holds_up"].any(),
                    rarely_together(baskets).total > 0,
                    triples.total > 0,
                ]
            )
        *pairs, triple = np.sum(claims, axis=0)
        yield name, runs, *pairs, f"{sum(accompanied)} of {len(accompanied)}", triple


EXPERIMENTS = [findings]
