"""The dashboard as a team reaches it: through sign-in, behind nginx, and with a folder of files."""

import os
import re
import shutil
import subprocess
import sys
import time
from urllib.parse import quote

import pytest

from tests.harness import ROOT, Tab, dashboard, free_port, running
from tests.kept import share


@pytest.fixture
def folder(tmp_path):
    (tills := tmp_path / "tills").mkdir()
    (tills / "june.csv").write_text("tea,scone\n" * 7 + "coffee,scone,jam\n" * 4 + "coffee\n")
    (tmp_path / "secret.csv").write_text("payroll,bonus\n" * 5 + "payroll\n")
    (tills / "link.csv").symlink_to(tmp_path / "secret.csv")
    return tills


@pytest.fixture
def provider():
    port = free_port()
    command = [sys.executable, "-m", "oidc_provider_mock", "--port", port]
    with running(command, port, stderr=subprocess.DEVNULL) as process:
        yield process


def set_up_sign_in(tmp_path, url, provider):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_text(
        f'[auth]\nredirect_uri = "{url}/oauth2callback"\ncookie_secret = "{"s" * 40}"\nclient_id = "lens"\n'
        f'client_secret = "secret"\nserver_metadata_url = "{provider.url}/.well-known/openid-configuration"\n'
    )


def sign_in(tab, email, **claims):
    tab.page.get_by_role("button", name="Sign in").click()
    tab.page.locator("input[name=sub]").first.wait_for()
    vouch = {"email": email, "email_verified": True, **claims}
    assert tab.page.request.put(f"{tab.page.url.partition('/oauth2')[0]}/users/{email}", data=vouch).ok
    tab.page.locator("input[name=sub]").first.fill(email)
    tab.page.get_by_role("button", name="Authorize").first.click()
    tab.page.get_by_role("button", name="Sign out").wait_for()
    return tab.settle()


def nginx(tmp_path, port, upstream):
    location = re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / "hosting.md").read_text(), re.DOTALL)[1]
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log stderr; events {} http { access_log off;"
        f"{''.join(f'{kind}_temp_path {kind};' for kind in kinds)}"
        f"server {{ listen 127.0.0.1:{port}; {location.replace('8501', str(upstream))} }} }}"
    )
    return running(["nginx", "-p", tmp_path, "-c", "nginx.conf"], port)


def test_sign_in_guards_deep_links_behind_nginx(browser, require, provider, folder, tmp_path):
    require(shutil.which("nginx"), "nginx")
    port, upstream = free_port(), free_port()
    url = f"http://127.0.0.1:{port}/basketlens"
    set_up_sign_in(tmp_path, url, provider)
    flags = ["--url", url, "--data-dir", folder, "--allow", "shop.example"]
    with dashboard(*flags, port=upstream, cwd=tmp_path), nginx(tmp_path, port, upstream):
        stranger = Tab(browser, url)
        for page in sorted(ROOT.glob("pages/*.py")):
            text = stranger.open(f"{page.stem.replace('findings', '')}?data=file:june.csv").text
            assert "Sign in to see" in text
            assert "baskets" not in text
        assert "allow-list" in sign_in(stranger, "stranger@other.example").text
        assert "baskets" not in stranger.open("items?data=file:june.csv").text

        analyst = sign_in(Tab(browser, url).open(), "analyst@shop.example")
        assert "12 baskets" in analyst.open("items?data=file:june.csv").text
        assert "6 baskets" in analyst.upload(tmp_path / "secret.csv").text
        assert b"payroll" in analyst.go("Rules").download("CSV", menu=True)


def test_work_belongs_to_the_signed_in_person(browser, provider, folder, tmp_path):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    set_up_sign_in(tmp_path, url, provider)
    with dashboard("--allow", "shop.example", port=port, cwd=tmp_path):
        ann = sign_in(Tab(browser, url).open(), "ann@shop.example").upload(folder / "june.csv")
        address = ann.go("Report").type("Title", "For Ann").page.url.removeprefix(f"{url}/")
        link = share(ann)

        ann.context.clear_cookies(name=re.compile("streamlit"))
        bob = sign_in(ann.open(), "bob@shop.example")
        assert "not in your library" in bob.open(address).text
        assert "june.csv" not in bob.text + bob.open("library").text

        guest = Tab(browser, url).open(link)
        assert "Sign in to see" in guest.text and "june.csv" not in guest.text
        sign_in(guest, "cleo@shop.example").page.get_by_text("read-only").wait_for()
        assert "june.csv · 12 baskets" in guest.settle().text

        elsewhere = sign_in(Tab(browser, url).open(), "ann@shop.example").open("report")
        assert elsewhere.page.get_by_label("Title", exact=True).input_value() == "For Ann"


def test_no_address_opens_a_file_outside_the_folder(browser, folder):
    with dashboard("--data-dir", folder) as server:
        tab = Tab(browser, server.url)
        for name in ["../secret.csv", "link.csv", str(folder.parent / "secret.csv")]:
            text = tab.open(f"items?data=file:{quote(name)}").text
            assert "does not offer" in text
            assert "payroll" not in text


def test_a_folder_beyond_loopback_needs_sign_in(folder):
    flags = [
        "--no-browser",
        "--port",
        str(free_port()),
        "--url",
        "https://tools.shop.example",
        "--data-dir",
        folder,
    ]
    ended = subprocess.run(
        [sys.executable, "-m", "mining", "serve", *flags],
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert ended.returncode == 2
    assert "--without-sign-in" in ended.stderr
    assert "Traceback" not in ended.stderr


def test_where_nothing_is_kept_an_upload_is_freed_after_its_owner_leaves(browser, tmp_path):
    for name in ["tea", "coffee"]:
        (tmp_path / f"{name}.csv").write_text(f"{name} {'x' * 1000},scone\n{name}\n" * 30_000)
    with dashboard("--memory-mb", 50, "--linger-seconds", 0, "--keep-nothing") as server:
        first, second = (Tab(browser, server.url).open("items") for _ in range(2))
        assert "60,000 baskets" in first.upload(tmp_path / "tea.csv").text
        assert "--memory-mb" in second.upload(tmp_path / "coffee.csv").text
        assert "tea.csv" not in second.text
        first.context.close()
        for _ in range(30):
            if "60,000 baskets" in second.upload(tmp_path / "coffee.csv").text:
                break
            second.page.wait_for_timeout(500)
        assert "60,000 baskets" in second.text


def test_both_ways_to_start_open_a_browser_as_the_owner(tmp_path, home):
    for at, start in enumerate(
        ["mining --port", "streamlit run app.py --server.headless=false --server.port"]
    ):
        port, opened = free_port(), tmp_path / f"opened {at}"
        env = os.environ | {"BROWSER": f"sh -c 'echo $0 > \"{opened}\"' %s"}
        with running([sys.executable, "-m", *start.split(), port], port, cwd=ROOT, env=env) as server:
            for _ in range(300):
                if opened.exists() and opened.read_text():
                    break
                time.sleep(0.1)
            assert opened.read_text().strip() == f"{server.url}/?token={(home / 'token').read_text()}"


def test_an_unexpected_error_is_logged_and_loses_nothing(browser, folder, tmp_path):
    broken = (
        "import mining.cli, mining.analysis.overview.totals as t; t.basket_sizes = None; mining.cli.main()"
    )
    port, log = free_port(), tmp_path / "log"
    command = [sys.executable, "-c", broken, "--no-browser", "--port", port]
    with log.open("w") as errors, running(command, port, cwd=ROOT, stderr=errors) as server:
        tab = Tab(browser, server.url).open("rules").upload(folder / "june.csv").type("Baskets", 3)
        assert "Something went wrong" in tab.go("Items").text
        assert "TypeError" not in tab.text
        assert "12 baskets" in tab.go("Rules").text
        assert tab.page.get_by_label("Baskets", exact=True).input_value() == "3"
    assert "TypeError" in log.read_text()
