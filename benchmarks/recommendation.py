"""The recommender's cost on 68,000 products, and each method's hit rate on held-out baskets.

python -m benchmarks.recommendation [cost] [hits]
"""

import resource
import sys
import time

import numpy as np

from benchmarks import tills
from mining import Recommender, evaluate
from mining.baskets import Baskets


def cost() -> None:
    """Peak memory is the whole process's, reading included, so this part must run first."""
    baskets = tills.complete_journey("product_id")
    Recommender(Baskets.from_lists([["compile", "kernels"]])).also_bought()
    start = time.perf_counter()
    recommender = Recommender(baskets)
    fitted = time.perf_counter()
    recommender.also_bought()
    tabled = time.perf_counter()
    waits = []
    for basket in np.random.default_rng(0).integers(len(baskets), size=1000):
        cart = baskets.names.gather(baskets.rows[basket]).to_list()
        asked = time.perf_counter()
        recommender.suggest(cart)
        waits.append(1000 * (time.perf_counter() - asked))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print("| Products | Fit (s) | Peak (MB) | Suggest, median (ms) | Suggest, 99% (ms) | Also bought (s) |")
    print("|---:|---:|---:|---:|---:|---:|")
    print(
        f"| {len(baskets.items):,} | {fitted - start:.1f} | {peak:,.0f} | {np.median(waits):.1f} "
        f"| {np.quantile(waits, 0.99):.1f} | {tabled - fitted:.1f} |\n"
    )


def hits() -> None:
    data = {
        "Complete Journey, product type": tills.complete_journey,
        "Complete Journey, product": lambda: tills.complete_journey("product_id"),
        "Online Retail": tills.online_retail,
    }
    for name, read in data.items():
        table = evaluate(read()).to_polars()
        usual = table.filter(method="regression")["hit_rate"][0]
        print(f"| {name} | Hit rate in 10 | Times the default | On items new to the customer |")
        print("|---|---:|---:|---:|")
        for label, rate, new in table["label", "hit_rate", "new_hit_rate"].rows():
            print(f"| {label} | {rate:.3f} | {rate / usual:.2f} | {new:.3f} |")
        print()


if __name__ == "__main__":
    for part in cost, hits:
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
