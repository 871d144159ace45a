"""From a CSV file to itemsets: ours on Spark, MLlib's FPGrowth on the same cluster, and the local engine.

    python -m benchmarks.spark                                 # the full table; MLlib alone takes minutes
    python -m benchmarks.spark --ours 1 --local 1 --mllib      # millions of lines for each tool

Each run has a process and a cluster of its own. The clock starts once the executors are up, and kernels come
from the disk cache. An executor's memory is the resident size of its JVM plus that of its Python workers.
"""

import argparse
import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

import mining
from benchmarks.tills import scaled_csv
from mining import spark
from mining.search.counting import count_by_group
from tests.harness import executors_of

MASTER = "local-cluster[2,1,3072]"
TOOLS = {"ours": "basketlens on Spark", "mllib": "MLlib FPGrowth", "local": "basketlens, one machine"}
_MB = 1 << 20


def ours(session: Any, path: Path, support: float) -> tuple[int, int]:
    found = spark.mine_itemsets(spark.read_baskets(path, session=session), min_support=support)
    return found.n, len(found.to_polars())


def mllib(session: Any, path: Path, support: float) -> tuple[int, int]:
    from pyspark.ml.fpm import FPGrowth
    from pyspark.sql import functions as sql

    lines = session.read.csv(str(path), header=True)
    bought = lines.where((sql.col("quantity").cast("double") > 0) & sql.col("product_type").isNotNull())
    baskets = bought.groupBy("basket_id").agg(sql.collect_set("product_type").alias("items")).cache()
    return baskets.count(), len(FPGrowth(minSupport=support).fit(baskets).freqItemsets.toArrow())


def local(_: None, path: Path, support: float) -> tuple[int, int]:
    found = mining.mine_itemsets(mining.read_baskets(path), min_support=support)
    return found.n, len(found.to_polars())


def run(tool: str, path: Path, support: float) -> None:
    """One measurement, in this process."""

    def timed(session: Any) -> None:
        start = time.perf_counter()
        baskets, itemsets = {"ours": ours, "mllib": mllib, "local": local}[tool](session, path, support)
        print(json.dumps([time.perf_counter() - start, baskets, itemsets]))

    if tool == "local":
        return timed(None)
    with spark.session(MASTER, {"spark.executor.memory": "3g", "spark.driver.memory": "2g"}) as session:
        while session.sparkContext._jsc.sc().getExecutorMemoryStatus().size() < 3:  # The driver is one.
            time.sleep(0.1)
        return timed(session)


def measure(tool: str, path: Path, support: float) -> tuple[float, int, int, int, int]:
    """Seconds, baskets, itemsets, and the peak bytes of any one executor and of its Python workers."""
    command = [sys.executable, "-m", "benchmarks.spark", "--support", str(support), "--run", tool, str(path)]
    child, peak, python = psutil.Popen(command, stdout=subprocess.PIPE), 0, 0
    while child.poll() is None:
        with suppress(psutil.Error):
            for process in [child] if tool == "local" else executors_of(child):
                # A child that is not Python yet is a fork in passing, which shares the JVM's memory.
                workers = [one for one in process.children(recursive=True) if "python" in one.name()]
                own = sum(worker.memory_info().rss for worker in workers)
                peak, python = max(peak, process.memory_info().rss + own), max(python, own)
        time.sleep(0.25)
    if child.returncode:
        raise SystemExit(f"{TOOLS[tool]} failed on {path}.")
    return (*json.loads(child.stdout.read()), peak, python)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for tool, sizes in {"ours": [1, 10, 30], "mllib": [1, 10], "local": [1, 10, 30]}.items():
        parser.add_argument(f"--{tool}", nargs="*", type=float, default=sizes, metavar="MILLIONS")
    parser.add_argument("--support", type=float, default=0.001)
    parser.add_argument("--run", nargs=2, help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if asked.run:
        return run(asked.run[0], Path(asked.run[1]), asked.support)
    warm = mining.read_baskets(scaled_csv(100_000))
    count_by_group(warm, mining.mine_itemsets(warm, min_support=asked.support).top(10**5).rows)
    print(f"Complete Journey by product type, repeated; support {asked.support}; {MASTER}.\n")
    print("| Lines | Tool | Seconds | Baskets | Itemsets | Peak MB, executor or process | Of which workers |")
    print("|--:|---|--:|--:|--:|--:|--:|")
    for millions, tool in sorted((size, name) for name in TOOLS for size in getattr(asked, name)):
        lines = int(millions * 10**6)
        seconds, baskets, itemsets, peak, python = measure(tool, scaled_csv(lines), asked.support)
        figures = f"{seconds:.1f} | {baskets:,} | {itemsets:,} | {peak // _MB:,} | {python // _MB:,}"
        print(f"| {lines:,} | {TOOLS[tool]} | {figures} |", flush=True)
    return None


if __name__ == "__main__":
    main()
