"""Slices, groups, pins and hot spots.

A coin that is tossed for each customer, or each day, makes groups that keep all the habits of real ones and
differ by chance alone.
"""

from itertools import product

import numpy as np
import polars as pl

import mining
from benchmarks import planted
from benchmarks.nulls.real import REAL, Table, by_unit, top_rules
from mining import Job, Slice
from mining.analysis.chance.levels import FALSE_DRIFT
from mining.analysis.comparison.changes import compare_rules
from mining.analysis.comparison.drift import drift, share_in

HEADS = Slice(attributes="lot=0")
_PINS = 10


def slices(runs: int) -> Table:
    """Two slices: the runs that report any change, with a share of the customers or days against the rest"""
    yield "Data", "Lots drawn by", "Share", "Runs", "Any item", "Any pair", "Any rule", "Any at all"
    for (name, baskets, unit), lots in product(by_unit(), (2, 25)):
        rules, claims = top_rules(baskets), []
        for seed in range(runs):
            changes = mining.compare_slices(planted.drawn(baskets, unit, lots, seed), HEADS, rules=rules)
            claims.append([changes.of(kind)["significant"].any() for kind in ("item", "pair", "rule")])
        yield name, unit, f"1/{lots}", runs, *np.sum(claims, axis=0), np.any(claims, axis=1).sum()


def groups(runs: int) -> Table:
    """A rule across 12 groups: how often one is said to differ, and its interval holds the figure of all"""
    yield "Data", "Lots drawn by", "Rules tried", "Said to differ", "Confidence covered", "Lift covered"
    for name, baskets, unit in by_unit():
        rules, said, covered = top_rules(baskets), [], []
        truth = rules.to_polars().select("confidence", "lift")[np.repeat(np.arange(len(rules)), 12)]
        for seed in range(runs):
            comparison = mining.compare(planted.drawn(baskets, unit, 12, seed), rules, by="lot")
            said += [bool(comparison.apart(rule)) for rule in range(len(rules))]
            within = (pl.lit(one).is_between(f"{one.name}_low", f"{one.name}_high") for one in truth)
            covered.append(comparison.to_polars().select(within).mean().row(0))
        yield name, unit, len(said), *(f"{share:.1%}" for share in (np.mean(said), *np.mean(covered, axis=0)))


def then_and_now(runs: int) -> Table:
    """Pins made in one half and looked at in the other: how many are said to have changed"""
    yield "Data", "Lots drawn by", "Pins", "Pinned findings", "Pinned rules", "Pinned items", "compare_rules"
    for name, baskets, unit in by_unit():
        said: list[list[bool]] = [[], [], [], []]
        job = Job()
        for seed in range(runs):
            heads = HEADS.select(planted.drawn(baskets, unit, 2, seed))
            then, now = baskets.keep(heads), baskets.keep(~heads)
            # What is pinned looked best at the time, partly by luck.
            best = mining.shortlist(then, top=_PINS, sets="pairs"), top_rules(then, _PINS)
            pins = [one.to_polars().select("antecedent", "consequent").rows() for one in best]
            pins.append([([], [item]) for item in then.names.gather(np.argsort(-then.counts)[:_PINS])])
            for verdicts, some in zip(said, pins, strict=False):
                verdicts += [drift(now, share_in(then, left, right, job), job)[0] for left, right in some]
            said[-1] += list(
                compare_rules(baskets, top_rules(baskets), heads, ~heads)["p_value"] <= FALSE_DRIFT
            )
        yield name, unit, runs * _PINS, *(f"{np.mean(verdicts):.1%}" for verdicts in said)


def spots(runs: int) -> Table:
    """Hot spots, with the days shuffled and each customer given a store and an hour by lot"""
    yield "Data", "Runs", "Runs with any hot spot"
    for name, load in REAL.items():
        yield (
            name,
            runs,
            sum(len(mining.hot_spots(planted.displaced(load(), seed))) > 0 for seed in range(runs)),
        )


def power(runs: int) -> Table:
    """Eight links planted in Complete Journey, two each in hours, weekdays, months and stores"""
    yield "Share of the first item's baskets there", "Runs", "Found of 8, on average", "Fewest"
    for share in 0.15, 0.3:
        found = []
        for seed in range(runs):
            baskets, truth = planted.plant_spots(REAL["Complete Journey"](), seed, share)
            rows = mining.hot_spots(baskets, top=20).to_polars().select("antecedent", "consequent").rows()
            found.append(len(truth & {frozenset(left + right) for left, right in rows}))
        yield f"{share:.0%}", runs, f"{np.mean(found):.1f}", min(found)


def real(_runs: int) -> Table:
    """What is found in the data as it is"""
    yield "Data", "Found"
    for name, load in REAL.items():
        yield name, f"December: {mining.compare_slices(load(), Slice(months=12)).tally('item')}"
        found = mining.hot_spots(load())
        yield from ((name, found.sentence(at)) for at in range(len(found)))


EXPERIMENTS = [slices, groups, then_and_now, spots, power, real]
