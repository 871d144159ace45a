"""Every feature through every interface, at three sizes, with peak memory.

The data is generated: up to 20,000 products in bundles, with times, stores, customers, categories and prices.
Kernels are compiled beforehand. A page's time runs from the click until the browser has drawn the result.
"""

import argparse
import multiprocessing
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread

import numpy as np
import polars as pl
import psutil

import mining
from mining.analysis.exploration.graph import rule_graph
from mining.analysis.synthetic import generate_baskets
from mining.export.tables import to_bytes
from tests.harness import Tab, chromium, dashboard

PRODUCTS, BASKET_SIZE, WARM_UP = 20_000, 10, "123456"
FORTNIGHT = "2025-05-05..2025-05-18"


def write_till(path, lines):
    products, random = min(lines // 50, PRODUCTS), np.random.default_rng(7)
    baskets = generate_baskets(lines // BASKET_SIZE, products, BASKET_SIZE, seed=7)
    n, receipt, item = len(baskets), baskets.rows.owners, baskets.rows.ids
    minutes = np.sort(random.integers(365, size=n) * 1440 + random.integers(7 * 60, 22 * 60, size=n))
    quantity = random.geometric(0.7, len(item))
    columns = {
        "receipt": receipt + 100_000,
        "sold_at": (np.datetime64("2025-01-01", "ms") + minutes.astype("timedelta64[m]"))[receipt],
        "store": random.integers(1, 41, n)[receipt],
        "customer": random.integers(1, n // 10 + 2, n)[receipt],
        "product": baskets.names.gather(item),
        "category": "aisle " + pl.Series(item * 50 // products).cast(pl.String),
        "quantity": quantity,
        "amount": (random.lognormal(1, 0.6, products)[item] * quantity).round(2),
    }
    pl.DataFrame(columns).write_csv(path, datetime_format="%Y-%m-%d %H:%M")


class Clock(dict):
    """The seconds that each step took."""

    def __call__(self, step, work):
        started = time.perf_counter()
        result = work()
        self[step] = time.perf_counter() - started
        print(f"{step}: {self[step]:.2f} s", file=sys.stderr)
        return result

    @contextmanager
    def watching(self, pid):
        """Note the most memory that a process has while the block runs."""
        done, process = Event(), psutil.Process(pid)

        def watch():
            while not done.wait(0.02) and process.is_running():
                self[PEAK] = max(self.get(PEAK, 0), process.memory_info().rss / 2**20)

        (watcher := Thread(target=watch)).start()
        yield
        done.set()
        watcher.join()


PEAK = "Peak memory, MB"


def least_count(path):
    """One basket in 10,000, from the number of lines in the file's name."""
    return max(int(path.stem) // BASKET_SIZE // 10_000, 2)


def python(path):
    clock = Clock()
    with clock.watching(None):
        for file in (path.with_stem(WARM_UP), path):
            baskets = clock("Read", lambda file=file: mining.read_baskets(file))
            _analyse(clock, baskets, least_count(file))
    return clock


def _analyse(clock, baskets, count):
    clock("Slice", lambda: baskets.where(weekdays="weekend", hours=(17, 19)))
    clock("Roll up", lambda: baskets.roll_up("category"))
    clock("Itemsets", lambda: mining.mine_itemsets(baskets, min_count=count).to_polars())
    rules = clock("Rules", lambda: mining.mine_rules(baskets, min_count=count))
    clock("Network", lambda: rule_graph(rules))
    clock("Findings", lambda: mining.shortlist(baskets))
    clock("One item", lambda: mining.companions(baskets, baskets.items[0]))
    clock("Hot spots", lambda: mining.hot_spots(baskets))
    clock("Two slices", lambda: mining.compare_slices(baskets, mining.Slice(weekdays="weekend")))
    clock("Bundles", lambda: mining.bundles(baskets))
    clock("Moves", lambda: mining.moves(baskets))
    clock("Scorecard", lambda: mining.scorecard(baskets))
    best = baskets.names[int(baskets.counts.argmax())]
    clock("Effect", lambda: mining.effect(baskets, [best], mining.Slice(windows=FORTNIGHT)))
    clock("Segments", lambda: mining.tastes(baskets, "spend", "top fifth"))
    clock("Coming back", lambda: mining.repeats(baskets))
    clock("Second order", lambda: mining.first_orders(baskets))
    clock("Kinds of trip", lambda: mining.trips(baskets))
    recommender = clock("Recommend", lambda: mining.Recommender(baskets))
    clock("Suggest", lambda: recommender.suggest(baskets.items[:3]))
    clock("Export CSV", lambda: to_bytes(rules, "csv"))


def command_line(path):
    clock, support = Clock(), ["--min-count", str(least_count(path))]
    commands = {
        "Read": ["summary"],
        "Itemsets": ["itemsets", *support],
        "Rules": ["rules", *support],
        "Findings": ["findings"],
        "Hot spots": ["compare"],
        "Two slices": ["compare", "--first", "weekdays=weekend"],
        "Categories": ["categories"],
        "Bundles": ["bundles"],
        "Moves": ["moves"],
        "Scorecard": ["scorecard"],
        "Segments": ["segments", "--by", "spend"],
        "Coming back": ["repeats"],
        "Second order": ["repeats", "--first-orders"],
        "Kinds of trip": ["trips"],
        "Recommend": ["recommend"],
        "Export CSV": ["rules", *support, "-o", path.with_name("out") / "rules.csv"],
        "Report": ["report", "-o", path.with_name("out") / "report.html"],
    }
    for step, (command, *flags) in commands.items():
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen([sys.executable, "-m", "mining", command, path, *flags], **quiet)
        with clock.watching(process.pid):
            assert clock(step, process.wait) == 0, step
    return clock


def page(path):
    clock = Clock()
    with dashboard("--data-dir", path.parent) as server, chromium() as browser, clock.watching(server.pid):
        tab = Tab(browser, server.url).open("data")
        for file in (path.with_stem(WARM_UP), path):
            _click_through(clock, tab.go("Data"), file.name, least_count(file))
    return clock


def _click_through(clock, tab, name, count):
    steps = {
        "Read": lambda: tab.choose("Data", name),
        "Findings": lambda: tab.go("Findings"),
        "Reorder findings": lambda: tab.click("Extra baskets", "radio"),
        "All findings": lambda: tab.click("All findings", "tab"),
        "Categories": lambda: tab.click("Categories", "tab"),
        "Bundles": lambda: tab.click("Bundles", "tab"),
        "Back to the cards": lambda: tab.click("Bought together", "tab"),
        "Items": lambda: tab.go("Items"),
        "Scorecard": lambda: tab.click("Scorecard", "tab"),
        "One item": lambda: tab.click("One item", "tab"),
        "Demand over time": lambda: tab.click("Over time", "tab"),
        "Back to the overview": lambda: tab.click("Overview", "tab"),
        "Starting thresholds": lambda: tab.go("Rules"),
        "Rules": lambda: tab.type("Baskets", count),
        "Tighten a slider": lambda: tab.slide("Minimum confidence", 1),
        "Scatter": lambda: tab.click("Scatter", "tab"),
        "Matrix": lambda: tab.click("Matrix", "tab"),
        "Itemsets": lambda: tab.click("Itemsets", "tab"),
        "Back to the table": lambda: tab.click("Table", "tab"),
        "Export CSV": lambda: tab.download("CSV", menu=True),
        "Network": lambda: tab.go("Network"),
        "Hot spots": lambda: tab.go("Compare"),
        "Two slices": lambda: tab.click("Weekends"),
        "Hot spots in the slice": lambda: tab.click("Hot spots", "tab"),
        "Change page": lambda: tab.go("Items"),
        "Slice": lambda: tab.click("Back to all baskets"),
        "Segments": lambda: tab.go("Customers"),
        "Coming back": lambda: tab.click("Coming back", "tab"),
        "Second order": lambda: tab.click("Second order", "tab"),
        "Recommend": lambda: tab.go("Recommend"),
        "Suggest": lambda: tab.click("Add"),
        "Moves": lambda: tab.go("Report"),
        "Report": lambda: tab.click("Preview and download").download(re.compile("Download(?! slides)")),
        "Back to findings": lambda: tab.page.get_by_label("Close", exact=True).click() or tab.go("Findings"),
        "Roll up": lambda: tab.choose("Level", "category"),
    }
    for step, work in steps.items():
        clock(step, work)
        assert "Something went wrong" not in tab.text, step


INTERFACES = {"page": page, "cli": command_line, "python": python}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, nargs="+", default=[10_000, 1_500_000, 10_000_000])
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    flags, rows = parser.parse_args(), defaultdict(dict)
    columns = [(interface, lines) for interface in flags.interfaces for lines in flags.lines]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "out").mkdir()
        for lines in [int(WARM_UP), *flags.lines]:
            write_till(Path(folder, f"{lines}.csv"), lines)
        for interface, lines in columns:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                clock = fresh.submit(INTERFACES[interface], Path(folder, f"{lines}.csv")).result()
            for step, figure in clock.items():
                rows[step][interface, lines] = f"{figure:,.0f}" if step == PEAK else f"{figure:.2f}"
    rows[PEAK] = rows.pop(PEAK)
    print("| Seconds |", *(f"{interface}, {lines:,} |" for interface, lines in columns))
    print("|---|" + "--:|" * len(columns))
    for step, figures in rows.items():
        print(f"| {step} |", *(f"{figures.get(column, '')} |" for column in columns))


if __name__ == "__main__":
    main()
