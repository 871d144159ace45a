"""Which tests are slow. `make quick` leaves them out."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

# A test is slow if it needs one of these, itself or through another fixture.
SLOW_FIXTURES = {
    "browser",
    "cluster",
    "database",
    "installed",
    "open_page",
    "provider",
    "public_data",
    "python",
}
# So is every test in these files, which start processes, simulate many shops or try every algorithm.
SLOW_FILES = (
    "algorithms/test_*.py",
    "chance/test_*.py",
    "cli/test_commands.py",
    "cli/test_manners.py",
    "comparison/test_*.py",
    "effects/test_*.py",
    "findings/test_*.py",
    "missions/test_*.py",
    "moves/test_moves.py",
    "recommendation/test_*.py",
    "repeating/test_*.py",
    "segments/test_*.py",
    "exploration/test_best.py",
    "export/test_slides.py",
    "formats/test_formats.py",
    "library/test_prepared.py",
    "mining/test_saved.py",
    "values/test_layouts.py",
    "runtime/test_*.py",
    "search/test_branches.py",
    "tests/test_analyses.py",
    "library/test_kills.py",
    "tests/test_docs.py",
    "tests/test_served.py",
)


def pytest_collection_modifyitems(items):
    for item in items:
        fixtures = getattr(item, "fixturenames", ())
        if SLOW_FIXTURES.intersection(fixtures) or any(map(item.path.match, SLOW_FILES)):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def python():
    """Run a new interpreter in the project's folder, which must succeed, and return what it printed."""

    def run(*arguments, **environment):
        ended = subprocess.run(
            [sys.executable, *map(str, arguments)],
            cwd=Path(__file__).parent,
            env=os.environ | {name: str(value) for name, value in environment.items()},
            capture_output=True,
            text=True,
        )
        assert ended.returncode == 0, ended.stdout + ended.stderr
        return ended.stdout

    return run
