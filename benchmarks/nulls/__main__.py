"""Run the experiments that are named, or else all, and print their tables."""

import argparse

from benchmarks import nulls
from benchmarks.nulls import comparison, customers, effects, findings, moves

PARTS = {
    one.__name__: one
    for module in (comparison, findings, moves, effects, customers)
    for one in module.EXPERIMENTS
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.nulls", description=nulls.__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(PARTS)}")
    parser.add_argument("--runs", type=int, default=20)
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"there is no part called {min(unknown)}; choose from {', '.join(PARTS)}")
    for name in given.parts or PARTS:
        print(f"\n{PARTS[name].__doc__}:\n")
        for place, row in enumerate(PARTS[name](given.runs)):
            cells = [str(cell) for cell in row]
            print(f"| {' | '.join(cells)} |" + ("" if place else "\n|" + "---|" * len(cells)), flush=True)


if __name__ == "__main__":
    main()
