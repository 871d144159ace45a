import os
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import pytest
from hypothesis import settings

from tests import harness

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _no_real_home(tmp_path_factory):
    """Also for what outlives one test, such as a server."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BASKETLENS_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("BASKETLENS_SETTLE_SECONDS", "0")
        yield


@pytest.fixture(autouse=True)
def home(_no_real_home, tmp_path_factory, monkeypatch):
    """Where this test's datasets and studies are kept. The folder does not exist yet."""
    folder = tmp_path_factory.getbasetemp() / "homes" / uuid4().hex
    monkeypatch.setenv("BASKETLENS_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets, with `files/`, `bench/` and `expected.csv`."""
    if not (folder := os.environ.get("BASKETLENS_PUBLIC_DATA")):
        pytest.skip("BASKETLENS_PUBLIC_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def require():
    """Skip a test whose program or package is missing, except in CI, where that is a failure."""

    def check(found, name):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
        return found

    return check


@pytest.fixture
def open_page():
    """Open a page of the whole app without a browser, on the sample or on files given as {name: bytes}."""
    from streamlit.testing.v1 import AppTest

    def script():
        import app

        app.main()

    def open(name, files=None, **settings):
        test = AppTest.from_function(script, default_timeout=harness.PATIENCE_MS / 1000)
        test.run()
        if files:
            uploads = [(file, content, "application/octet-stream") for file, content in files.items()]
            test.sidebar.file_uploader[0].set_value(uploads).run()
        session = test.session_state["session"]
        session.current = replace(session.current, settings=session.current.settings.changed(**settings))
        return test.switch_page(str(harness.ROOT / "pages" / f"{name}.py")).run()

    return open


@pytest.fixture(scope="session")
def browser(require):
    require(harness.CHROMIUM, "Chromium")
    with harness.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser):
    with harness.dashboard() as process:
        yield process


@pytest.fixture
def tab(browser, server):
    """A new visitor, none of whose requests may leave the server."""
    tab = harness.Tab(browser, server.url)
    yield tab
    tab.context.close()
    assert [url for url in tab.requests if not url.startswith((server.url, "blob:", "data:"))] == []
