"""What changing the slice and comparing cost on 1.5 million lines, beside reading the file.

python -m benchmarks.slices [slice] [compare]
"""

import sys
import timeit
from collections.abc import Callable
from functools import partial

import mining
from benchmarks import tills
from mining import compare, compare_slices, hot_spots
from mining.baskets import Baskets
from mining.slices import Slice


def slicing(baskets: Baskets) -> dict[str, Callable[[], object]]:
    slices = {
        "all but one day": Slice(start="2017-01-02"),
        "two events": Slice(windows=["2017-07-01..2017-07-04", "2017-11-20..2017-11-23"]),
        "weekend nights": Slice(hours="22-2", weekdays="weekend"),
        "half the year": Slice(months="jan-jun"),
        "half the stores": Slice(stores=baskets.info["store"].unique().sort().gather_every(2)),
    }
    return {f"Slice: {name}": partial(baskets.where, slice) for name, slice in slices.items()}


def comparing(baskets: Baskets) -> dict[str, Callable[[], object]]:
    rules = mining.mine_rules(baskets, min_support=0.001, min_confidence=0.2).top(10_000)
    return {
        f"{len(rules):,} rules by hour": partial(compare, baskets, rules, by="hour"),
        "Weekends against the rest": partial(compare_slices, baskets, Slice(weekdays="weekend")),
        "Hot spots": partial(hot_spots, baskets),
    }


PARTS = {"slice": slicing, "compare": comparing}


def best_of_three(call: Callable[[], object]) -> float:
    return min(timeit.repeat(call, number=1, repeat=3))


def main(parts: list[str]) -> None:
    read = partial(mining.read_baskets, tills.complete_journey_csv())
    baskets, reading = read(), best_of_three(read)
    print("| Task | Time (ms) | Share of reading |\n|---|---:|---:|")
    print(f"| Reading the CSV | {reading * 1000:,.0f} | 1.00 |")
    for part in parts:
        for name, call in PARTS[part](baskets).items():
            seconds = best_of_three(call)
            print(f"| {name} | {seconds * 1000:,.0f} | {seconds / reading:.2f} |")


if __name__ == "__main__":
    main(sys.argv[1:] or list(PARTS))
