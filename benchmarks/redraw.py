"""From a slider move to the redrawn view in Chromium, with a million rules, beside a bare Streamlit page.

python -m benchmarks.redraw [--views Table Network] [--moves 9]

Every move raises the minimum confidence by a point, to a value that no cache has seen. The clock runs in the
browser, from the key press to the second frame after the script has ended and its charts are drawn.
"""

import argparse
import json
import re
import statistics
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from components.session.datasets import SUPERMARKET
from tests import harness

THRESHOLDS = {"min_count": 9, "min_confidence": 0.1}
VIEWS = {name: ("rules", {"rules": name}) for name in ("Table", "Scatter", "Matrix", "Groups")}
VIEWS["Network"] = ("network", {})
SLIDER = "Minimum confidence"

BARE = f"""
import numpy as np, plotly.graph_objects as go, streamlit as st
st.title("Bare")
x, y = np.random.default_rng(st.slider("{SLIDER}", 0, 1000)).random((2, 1000))
st.plotly_chart(go.Figure(go.Scatter(x=x, y=y, mode="markers")))
"""

_STOPWATCH = """() => {
    window.lap = null;
    const app = document.querySelector("[data-test-script-state]"), runs = window.runs;
    document.addEventListener("keydown", () => {
        const start = performance.now(), stop = () => { window.lap = performance.now() - start; };
        const look = () => window.runs > runs && app.dataset.testScriptState == "notRunning"
            && !document.querySelector('[data-stale="true"]')
            ? requestAnimationFrame(() => requestAnimationFrame(stop))
            : requestAnimationFrame(look);
        look();
    }, {once: true, capture: true});
}"""


def lap(tab: harness.Tab) -> float:
    """The milliseconds that one move takes."""
    tab.page.wait_for_timeout(200)
    tab.page.evaluate(_STOPWATCH)
    tab.page.get_by_role("slider", name=SLIDER).first.press("ArrowRight")
    return tab.page.wait_for_function("window.lap", polling=100).json_value()


@contextmanager
def bare_server() -> Iterator[Any]:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "bare.py").write_text(BARE)
        port = harness.free_port()
        flags = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
        flags += ["--browser.gatherUsageStats=false", "--logger.hideWelcomeMessage=true"]
        command = [sys.executable, "-m", "streamlit", "run", "bare.py", *flags]
        with harness.running(command, port, cwd=folder, stdout=sys.stderr) as server:
            yield server


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--views", nargs="+", choices=VIEWS, default=list(VIEWS))
    parser.add_argument("--moves", type=int, default=9)
    arguments = parser.parse_args()
    with harness.chromium() as browser, harness.dashboard() as server, bare_server() as other:
        bare = harness.Tab(browser, other.url).open()
        print(
            "| View | Rules mined | Slider to redraw (ms) | Bare page (ms) | Ratio |\n|---|--:|--:|--:|--:|"
        )
        for number, name in enumerate(arguments.views):
            page, tabs = VIEWS[name]
            # A lift of its own keeps this view from finding the results that the last one filtered.
            view = json.dumps({"thresholds": THRESHOLDS | {"min_lift": number / 1000}, "tabs": tabs})
            query = urlencode({"data": SUPERMARKET.key, "view": view})
            tab = harness.Tab(browser, server.url).open(f"rules?{query}")
            with tab.context:
                mined = re.findall(r"of ([\d,]+) rules", tab.text)[0]
                if page != "rules":
                    tab.go(name)
                # The two pages take turns, so they meet the same load. The first turn warms up.
                laps = [(lap(tab), lap(bare)) for _ in range(arguments.moves + 1)][1:]
            ours, baseline = map(statistics.median, zip(*laps, strict=True))
            print(f"| {name} | {mined} | {ours:.0f} | {baseline:.0f} | {ours / baseline:.2f} |", flush=True)


if __name__ == "__main__":
    main()
