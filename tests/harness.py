"""Runs the real dashboard on loopback and drives it in Chromium, for tests and benchmarks alike."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[1]
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
PATIENCE_MS = 90_000


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(command, port, **options):
    """A process that listens on `port`. Its `url` is the address."""
    process = subprocess.Popen([str(part) for part in command], **options)
    process.url = f"http://127.0.0.1:{port}"
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not listens(port):
            assert process.poll() is None and time.monotonic() < deadline, f"{command} did not start"
            time.sleep(0.02)
        yield process
    finally:
        process.terminate()
        try:
            process.wait(5)
        except subprocess.TimeoutExpired:
            process.kill()


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def executors_of(process):
    """The Spark executors that a `psutil.Process` has started. A child that has ended has no command."""
    commands = {
        child: child.as_dict(["cmdline"])["cmdline"] or [] for child in process.children(recursive=True)
    }
    return [child for child, words in commands.items() if "ExecutorBackend" in " ".join(words)]


@contextmanager
def dashboard(*flags, port=None, env=None, cwd=ROOT, **options):
    """A server that keeps its work in a temporary folder, unless `env` names a `BASKETLENS_HOME`."""
    port = port or free_port()
    command = [sys.executable, "-m", "mining", "serve", "--no-browser", "--port", port, *flags]
    with TemporaryDirectory() as home:
        env = os.environ | {"PYTHONPATH": str(ROOT), "BASKETLENS_HOME": home} | (env or {})
        with running(command, port, cwd=cwd, env=env, **{"stdout": subprocess.DEVNULL} | options) as process:
            yield process


@contextmanager
def chromium(*flags):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # A request for another host is still recorded, but goes nowhere.
        loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[loopback_only, *flags])


class Tab:
    """One person's browser tab. `page` is Playwright's, and `requests` lists every address asked for."""

    def __init__(self, browser, url, dark=False, width=1440, height=900, beside=None):
        """In a browser of its own, or `beside` another tab, whose cookies it then shares."""
        look = {"viewport": {"width": width, "height": height}, "color_scheme": "dark" if dark else "light"}
        self.context = beside.context if beside else browser.new_context(**look)
        self.context.set_default_timeout(PATIENCE_MS)
        self.page, self.url, self.requests = self.context.new_page(), url, []
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.page.add_init_script(_COUNT_RUNS)

    def open(self, path=""):
        """Load an address afresh, which starts a new session."""
        self.page.goto(f"{self.url}/{path}")
        self.page.get_by_role("heading").first.wait_for()
        return self.settle()

    def settle(self):
        """Wait until the script has run to its end and its charts are drawn."""
        self.page.evaluate(_NEXT_FRAME)
        self.page.wait_for_function(_IDLE)
        return self

    @contextmanager
    def rerun(self):
        """Wait for the run that the actions inside the block cause."""
        runs = self.page.evaluate("window.runs")
        yield self.page
        self.page.wait_for_function(f"window.runs > {runs}")
        self.settle()

    def go(self, title):
        """Change page through the navigation bar, keeping the session."""
        with self.rerun() as page:
            page.get_by_test_id("stTopNavLink").filter(has_text=title, visible=True).last.click()
        return self

    def upload(self, *paths):
        picker = self.page.get_by_test_id("stSidebar").locator("input[type=file]").first.element_handle()
        picker.set_input_files(paths)
        self.page.wait_for_function("picker => !picker.isConnected", arg=picker)
        return self.settle()

    def type(self, label, value):
        with self.rerun() as page:
            page.get_by_label(label, exact=True).fill(str(value))
            page.evaluate(_NEXT_FRAME)
            page.keyboard.press("Enter")
        return self

    def choose(self, label, option):
        with self.rerun() as page:
            page.get_by_role("combobox", name=label).first.click()
            page.keyboard.press("ControlOrMeta+a")
            page.keyboard.type(option)
            page.get_by_role("option", name=option).first.click()
        return self

    def slide(self, label, steps):
        """Move a slider with the keyboard, left for negative steps."""
        for _ in range(abs(steps)):
            with self.rerun() as page:
                page.get_by_role("slider", name=label).first.press("ArrowRight" if steps > 0 else "ArrowLeft")
        return self

    def click(self, name, role="button"):
        with self.rerun() as page:
            page.get_by_role(role, name=name).first.click()
        return self

    def download(self, name, menu=False):
        """The content of the file that a button gives, which may be in the first Download menu."""
        if menu:
            self.page.get_by_test_id("stPopoverButton").filter(has_text="Download").first.click()
        with self.page.expect_download() as started:
            self.page.get_by_test_id("stDownloadButton").filter(has_text=name, visible=True).first.click()
        if menu:
            self.page.keyboard.press("Escape")
        return started.value.path().read_bytes()

    @property
    def text(self):
        return self.page.get_by_test_id("stApp").inner_text()

    def screenshot(self, path):
        self.page.wait_for_timeout(600)
        self.page.screenshot(path=path)
        return self


# A short run may end before the page shows that it began, so count the server's "script finished" messages:
# those whose field 6, after the length-prefixed ones, is 0 (the script) or 3 (a fragment).
_COUNT_RUNS = """
window.runs = 0;
window.WebSocket = class extends WebSocket {
    constructor(...address) {
        super(...address);
        window.socket = this;
        this.addEventListener("message", ({data}) => {
            const bytes = new Uint8Array(data);
            let at = 0;
            while (bytes.length < 128 && (bytes[at] & 7) == 2) at += 2 + bytes[at + 1];
            if (bytes[at] == 6 << 3 && [0, 3].includes(bytes[at + 1])) window.runs += 1;
        });
    }
};
"""
_NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
_IDLE = """() => document.querySelector('[data-test-script-state="notRunning"]')
    && !document.querySelector('[data-testid="stSkeleton"], [data-stale="true"]')
    && [...document.querySelectorAll('[data-testid="stPlotlyChart"]')]
        .every(chart => chart.querySelector(".main-svg"))
"""
