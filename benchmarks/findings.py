"""How often findings are right, and how long they take beside reading the file.

python -m benchmarks.findings [simulated] [intervals] [halves] [real] [apart] [speed] [lists]
"""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

import mining
from benchmarks import planted, tills
from mining.analysis.chance.model import Chance
from mining.analysis.chance.units import customers_of, units_of
from mining.analysis.findings.assessment import assess
from mining.analysis.findings.cards import cards
from mining.analysis.findings.options import FindingOptions
from mining.analysis.findings.shortlist import findings_for, rank
from mining.analysis.findings.substitutes import rarely_together, survey_substitutes
from mining.analysis.findings.survey import survey_pairs
from mining.analysis.findings.triples import add_triples
from mining.baskets import merge_lines
from mining.search.pairs import pair_counts

SEEDS = range(5)
REAL: dict[str, Callable[[], mining.Baskets]] = {
    "Complete Journey, product types": tills.complete_journey,
    "Online Retail": tills.online_retail,
    "Groceries": lambda: mining.read_baskets(tills.public_file("files/groceries.csv")),
    "Bakery": lambda: mining.read_baskets(tills.public_file("files/BreadBasket_DMS.csv")),
}
Table = Iterator[Iterable[object]]


def simulated() -> Table:
    """Tills of 200,000 baskets, a figure for each seed"""
    yield "Items", "False findings", "False rare pairs", "Planted pairs in the top 20"
    for items in 10, 30, 100, 2_000:
        false, substitutes, found = [], [], []
        for seed in SEEDS:
            baskets = planted.till(seed, items=items)
            false.append(mining.shortlist(baskets).total)
            substitutes.append(rarely_together(baskets).total)
            if items == 2_000:
                baskets, truth = planted.plant(baskets, seed)
                found.append(len(truth & set(map(frozenset, mining.shortlist(baskets).frame["items"]))))
        yield f"{items:,}", *(", ".join(map(str, figures)) or "–" for figures in (false, substitutes, found))


def intervals() -> Table:
    """How often a sample's 95% interval holds the adjusted lift of the population that it was drawn from"""
    yield "Population", "Baskets drawn", "Median count", "Intervals", "Coverage"
    populations = {
        "Simulated till, planted pairs": planted.plant(planted.till(0), 0)[0],
        "Groceries": REAL["Groceries"](),
    }
    for name, population in populations.items():
        truth = mining.shortlist(population, sets="pairs").frame
        for n in len(population) // 4, len(population):
            samples = (planted.resampled(population, seed, n) for seed in range(25))
            drawn = pl.concat(findings_for(sample, truth["items"].to_list()).frame for sample in samples)
            true_lift = pl.lit(pl.concat([truth["adjusted_lift"]] * 25))
            covered = drawn.select(
                true_lift.is_between("adjusted_lift_low", "adjusted_lift_high")
            ).to_series()
            yield name, f"{n:,}", f"{drawn['count'].median():.0f}", len(drawn), f"{covered.mean():.1%}"


def real() -> Table:
    """Real tills. The medians are over pairs bought together 20 times or more"""
    yield "Data", "Median lift", "Median adjusted lift", "Findings", "Findings after shuffling"
    for name, load in REAL.items():
        baskets = load()
        first, second, counts = pairs = pair_counts(baskets, 20)
        lift = counts * float(len(baskets)) / (baskets.counts[first] * baskets.counts[second])
        adjusted = counts / Chance.of(baskets).expect_items(*pairs).mean
        totals = (mining.shortlist(data).total for data in (baskets, planted.shuffled(baskets, 0)))
        yield (
            name,
            f"{np.median(lift):.2f}",
            f"{np.median(adjusted):.2f}",
            *(f"{total:,}" for total in totals),
        )


def speed() -> Table:
    """Complete Journey as a CSV of 1.5 million lines, best of five"""
    path = tills.complete_journey_csv()
    baskets = mining.read_baskets(path)
    survey = survey_pairs(baskets)
    steps = {
        "Read the file": partial(mining.read_baskets, path),
        "Pair findings": partial(mining.shortlist, baskets, sets="pairs"),
        "Add triples": partial(add_triples, baskets, survey),
        "Reorder and hide variants": partial(
            rank, survey, FindingOptions(order="strength", hide_variants=True)
        ),
        "Price every finding, to order by extra sales": lambda: replace(survey).prices,
        "Rarely together": partial(rarely_together, baskets),
    }
    yield "Step", "Seconds"
    for name, step in steps.items():
        yield name, f"{min(_seconds(step) for _ in range(5)):.3f}"
    rules = mining.mine_rules(baskets, min_count=45, min_confidence=0.2)
    assess(baskets, rules.top(10))
    yield f"Adjusted lift of {len(rules):,} rules, once", f"{_seconds(partial(assess, baskets, rules)):.3f}"


def halves() -> Table:
    """How often two halves of the customers, or days, agree on the top findings within their 95% intervals"""
    yield "Data", "Split by", "Findings", "Agree"
    for name in "Complete Journey, product types", "Online Retail":
        baskets = REAL[name]()
        top = mining.shortlist(baskets, sets="pairs", top=200).frame["items"].to_list()
        for unit, numbers in zip(("customer", "day"), units_of(baskets), strict=True):
            coin = np.random.default_rng(0).random(numbers.max() + 1)[numbers] < 0.5
            lists = (
                findings_for(half, top).frame.select(
                    "items",
                    centre=pl.col("adjusted_lift").log(),
                    reach=(pl.col("adjusted_lift_high") / pl.col("adjusted_lift_low")).log() / 2,
                )
                for half in (baskets.keep(coin), baskets.keep(~coin))
            )
            both = next(lists).join(next(lists), on="items")
            agree = (both["centre"] - both["centre_right"]) ** 2 <= both["reach"] ** 2 + both[
                "reach_right"
            ] ** 2
            yield name, unit, f"{len(both):,}", f"{agree.mean():.1%}"


def apart() -> Table:
    """What each real till leaves out, and its pairs that are rarely together"""
    yield "Data", "Charges and placeholders", "Rarely together", "Of those, substitutes"
    for name, load in REAL.items():
        found = survey_substitutes(load())
        yield name, found.charges.words, len(found.short), found.short["substitutes"].sum()


def lists() -> Table:
    """The first findings of each real till, for reading"""
    yield "Data", "Finding"
    for name, load in REAL.items():
        yield from ((name, card.sentence) for card in cards(mining.shortlist(load(), top=10)))


def shuffled_within_customers(baskets: mining.Baskets, seed: int) -> mining.Baskets:
    """Each customer's lines are dealt anew among their own baskets: tastes stay, and no trip is left."""
    customers = customers_of(baskets)
    assert customers is not None
    buyers, ids = customers[baskets.rows.owners], np.empty_like(baskets.rows.ids)
    dealt = np.lexsort((np.random.default_rng(seed).random(len(buyers)), buyers))
    ids[np.argsort(buyers, kind="stable")] = baskets.rows.ids[dealt]
    return replace(baskets, rows=merge_lines(baskets.rows.owners, ids, len(baskets))[0], lines=pl.DataFrame())


def _seconds(step: Callable[[], Any]) -> float:
    start = time.perf_counter()
    step()
    return time.perf_counter() - start


def main(wanted: list[str]) -> None:
    parts = {part.__name__: part for part in (simulated, intervals, halves, real, apart, speed, lists)}
    if not set(wanted) <= set(parts):
        raise SystemExit(__doc__)
    for name in wanted or parts:
        print(f"\n{parts[name].__doc__}:\n")
        for place, row in enumerate(parts[name]()):
            cells = [str(cell) for cell in row]
            print(f"| {' | '.join(cells)} |" + ("" if place else "\n|" + "---|" * len(cells)), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
