"""How much sooner a kept dataset opens than it is read, and how much memory many uploads leave in use.

python -m benchmarks.library FILE... [--uploads 30]
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from mining import Study
from mining.library.library import Library, new_key
from mining.reading import Upload
from tests.harness import Tab, chromium, dashboard

UPLOAD_BYTES = 33_000_000


def best(work: Callable[[], object]) -> tuple[float, float]:
    """The least wall-clock and CPU seconds of three runs."""
    runs = []
    for _ in range(3):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        runs.append((time.perf_counter() - wall, time.process_time() - cpu))
    return min(wall for wall, _ in runs), min(cpu for _, cpu in runs)


def opening(path: Path, folder: Path) -> None:
    library = Library.at(folder)
    library.add("owner", key := new_key(), path.name, [Upload(path.name, path.read_bytes())])
    dataset = library.dataset(library.datasets("owner")[0])
    assert dataset.key == key and Study(dataset).n
    read = best(lambda: Study(replace(dataset, source=lambda: path, prepared=None)).opened)
    kept = best(lambda: Study(dataset).opened)
    for clock, slow, quick in zip(("wall", "CPU"), read, kept, strict=True):
        print(f"{path.name}, {clock}: read {slow:.3f} s, opened {quick:.4f} s, ratio {quick / slow:.3f}")


def uploading(count: int, folder: Path) -> None:
    lines = "".join(f"{at // 5},product number {at * 7919 % 3000:030}\n" for at in range(UPLOAD_BYTES // 52))
    with chromium() as browser, dashboard("--memory-mb", 300, "--linger-seconds", 0) as server:
        tab, process = Tab(browser, server.url).open("library"), psutil.Process(server.pid)
        for turn in range(1, count + 1):
            (path := folder / f"till {turn}.csv").write_text(f"receipt,item\n0,item {turn}\n{lines}")
            assert f"till {turn}.csv" in tab.upload(path).text and "not loaded" not in tab.text
            path.unlink()
            if turn % 10 == 0 or turn == 1:
                print(f"After upload {turn}: {process.memory_info().rss >> 20} MB")
        tab.context.close()
        time.sleep(15)
        print(f"After the tab has closed: {process.memory_info().rss >> 20} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--uploads", type=int, default=0, help="How many 33 MB files to upload in one tab.")
    arguments = parser.parse_args()
    with TemporaryDirectory() as temporary:
        for file in arguments.files:
            opening(file, Path(temporary))
        if arguments.uploads:
            uploading(arguments.uploads, Path(temporary))
