"""Every claim of significance, tried on real data from which the effect has been removed; then its power.

python -m benchmarks.nulls [slices] [groups] [then_and_now] [spots] [findings] [power] [real] [--runs N]

A coin that is tossed for each customer, or each day, makes groups that keep all the habits of real ones and
differ by chance alone. Shuffling items between baskets keeps sizes and counts, and breaks every link.
"""

import argparse
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import product

import numpy as np
import polars as pl

import mining
from benchmarks import planted, tills
from mining import Baskets, Job, Slice
from mining.analysis.chance.levels import FALSE_DRIFT
from mining.analysis.comparison.changes import compare_rules
from mining.analysis.comparison.drift import drift, share_in
from mining.analysis.findings.substitutes import rarely_together

REAL: dict[str, Callable[[], Baskets]] = {
    "Complete Journey": cache(tills.complete_journey),
    "Online Retail": cache(tills.online_retail),
    "Bakery": cache(lambda: mining.read_baskets(tills.public_file("files/BreadBasket_DMS.csv"))),
}
HEADS = Slice(attributes="lot=0")
_RULES, _PINS = 500, 10

Table = Iterator[Iterable[object]]


def slices(runs: int) -> Table:
    """Two slices: the runs that report any change, with a share of the customers or days against the rest"""
    yield "Data", "Lots drawn by", "Share", "Runs", "Any item", "Any pair", "Any rule", "Any at all"
    for (name, baskets, unit), lots in product(_by_unit(), (2, 25)):
        rules, claims = _rules(baskets), []
        for seed in range(runs):
            changes = mining.compare_slices(planted.drawn(baskets, unit, lots, seed), HEADS, rules=rules)
            claims.append([changes.of(kind)["significant"].any() for kind in ("item", "pair", "rule")])
        yield name, unit, f"1/{lots}", runs, *np.sum(claims, axis=0), np.any(claims, axis=1).sum()


def groups(runs: int) -> Table:
    """A rule across 12 groups: how often one is said to differ, and its interval holds the figure of all"""
    yield "Data", "Lots drawn by", "Rules tried", "Said to differ", "Confidence covered", "Lift covered"
    for name, baskets, unit in _by_unit():
        rules, said, covered = _rules(baskets), [], []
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
    for name, baskets, unit in _by_unit():
        said: list[list[bool]] = [[], [], [], []]
        job = Job()
        for seed in range(runs):
            heads = HEADS.select(planted.drawn(baskets, unit, 2, seed))
            then, now = baskets.keep(heads), baskets.keep(~heads)
            # What is pinned looked best at the time, partly by luck.
            best = mining.shortlist(then, top=_PINS, sets="pairs"), _rules(then, _PINS)
            pins = [one.to_polars().select("antecedent", "consequent").rows() for one in best]
            pins.append([([], [item]) for item in then.names.gather(np.argsort(-then.counts)[:_PINS])])
            for verdicts, some in zip(said, pins, strict=False):
                verdicts += [drift(now, share_in(then, left, right, job), job)[0] for left, right in some]
            said[-1] += list(compare_rules(baskets, _rules(baskets), heads, ~heads)["p_value"] <= FALSE_DRIFT)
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
                    mining.assess(baskets, _rules(baskets, 5_000)).to_polars()["holds_up"].any(),
                    rarely_together(baskets).total > 0,
                    triples.total > 0,
                ]
            )
        *pairs, triple = np.sum(claims, axis=0)
        yield name, runs, *pairs, f"{sum(accompanied)} of {len(accompanied)}", triple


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


def _by_unit() -> Iterator[tuple[str, Baskets, str]]:
    for name, load in REAL.items():
        yield from ((name, load(), unit) for unit in ("customer", "day") if unit == "day" or load().has(unit))


def _rules(baskets: Baskets, most: int = _RULES) -> mining.Rules:
    """The rules with the highest lift, which are the likeliest to rest on a few customers."""
    rules = mining.mine_rules(
        baskets, min_count=min(len(baskets) // 150, 150), min_confidence=0.1, max_length=3
    )
    return rules.top(most, by="lift")


def main() -> None:
    parts = {part.__name__: part for part in (slices, groups, then_and_now, spots, findings, power, real)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--runs", type=int, default=20)
    given = parser.parse_args()
    if not set(given.parts) <= set(parts):
        raise SystemExit(__doc__)
    for name in given.parts or parts:
        print(f"\n{parts[name].__doc__}:\n")
        for place, row in enumerate(parts[name](given.runs)):
            cells = [str(cell) for cell in row]
            print(f"| {' | '.join(cells)} |" + ("" if place else "\n|" + "---|" * len(cells)), flush=True)


if __name__ == "__main__":
    main()
