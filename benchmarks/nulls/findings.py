"""Links between items. Shuffling items between baskets keeps sizes and counts, and breaks every link."""

import numpy as np

import mining
from benchmarks import planted
from benchmarks.findings import shuffled_within_customers
from benchmarks.nulls.real import REAL, Table, top_rules, with_customers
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


def same_trip(runs: int) -> Table:
    """Items shuffled within each customer: the findings that are left, and those that are called one trip"""
    yield "Data", "Runs", "Findings, on average", "One trip, on average", "Most"
    for name, baskets in with_customers():
        shuffles = (shuffled_within_customers(baskets, seed) for seed in range(runs))
        found = [mining.shortlist(one, top=10**6, per_item=10**6).frame["same_trip"] for one in shuffles]
        called = [int(one.sum()) for one in found]
        yield name, runs, f"{np.mean(list(map(len, found))):,.0f}", f"{np.mean(called):.1f}", max(called)


EXPERIMENTS = [findings, same_trip]
