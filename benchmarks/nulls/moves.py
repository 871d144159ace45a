"""The gains that moves are given, where no store and no month can be better than another."""

import mining
from benchmarks import planted
from benchmarks.nulls.real import REAL, Table
from mining import Job
from mining.analysis.moves.gaps import gaps


def moves(runs: int) -> Table:
    """Moves, with the days shuffled and each customer given a store by lot: those that are given a gain"""
    yield "Data", "Runs", "Moves tried", "Given a gain", "By stores", "Largest gain, in points"
    for name, load in REAL.items():
        pairs = mining.shortlist(load(), top=80, per_item=2, sets="pairs").to_polars()["items"].to_list()
        tried = [gap for seed in range(runs) for gap in gaps(planted.displaced(load(), seed), pairs, Job())]
        leads = [gap.lead for gap in tried if gap.lead]
        by_stores = sum(lead.basis == "store" for lead in leads)
        largest = max((lead.points for lead in leads), default=0)
        yield name, runs, len(tried), len(leads), by_stores, f"{largest:.1f}"


EXPERIMENTS = [moves]
