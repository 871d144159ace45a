"""Which tests are slow. `make quick` leaves them out."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

# A test is slow if it needs one of these, itself or through another fixture.
SLOW_FIXTURES = {"browser", "cluster", "installed", "provider", "public_data", "python"}


def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.intersection(getattr(item, "fixturenames", ())):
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
