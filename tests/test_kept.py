"""In a real browser: work outlasts whatever happens to the tab or the server, and nobody else gets it."""

import random
import time

import pytest

from mining import Settings
from mining.library.library import Library
from tests.harness import Tab, dashboard, free_port
from tests.kept import JUNE, MAY, holding, share

KILLS = 8


@pytest.fixture
def serve(home):
    """Start the same server, on the same port and library, as often as needed."""
    port = free_port()
    return lambda: dashboard("--linger-seconds", 0, port=port, env={"BASKETLENS_HOME": str(home)})


@pytest.fixture
def tills(tmp_path):
    (tmp_path / "may.csv").write_bytes(MAY)
    (tmp_path / "june.csv").write_bytes(JUNE)
    return tmp_path


def field(tab, label):
    return tab.page.get_by_label(label, exact=True).input_value()


def work(tab, tills):
    """Upload, correct the reading, pin, and write."""
    tab.open("data").upload(tills / "may.csv").click("Columns and format", role="tab").type("Currency", "kr")
    tab.go("Items").click("Over time", role="tab").click("Pin").go("Report").type("Title", "Teatime")
    with tab.rerun() as page:
        page.get_by_label("Note", exact=True).fill("Shelve together")
        page.get_by_label("Note", exact=True).blur()
    return tab


def has_the_work(tab):
    words = field(tab, "Title"), field(tab, "Note")
    return words == ("Teatime", "Shelve together") and "may.csv · 2 baskets" in tab.text


def test_work_survives_a_reload_a_disconnect_a_second_upload_and_a_kill(browser, serve, tills):
    with serve() as server:
        tab = work(Tab(browser, server.url), tills)
        assert "Saved" in tab.text
        assert has_the_work(tab.open(tab.page.url.removeprefix(f"{tab.url}/")))

        with tab.rerun() as page:
            tab.context.set_offline(True)
            page.evaluate("window.socket.close()")
            page.wait_for_timeout(3000)  # The server closes the session after one second.
            tab.context.set_offline(False)
        assert has_the_work(tab)
        assert field(tab.type("Title", "After the break"), "Title") == "After the break"
        tab.type("Title", "Teatime")

        assert field(tab.upload(tills / "june.csv"), "Title") == ""
        assert has_the_work(tab.choose("Data", "may.csv"))
        server.kill()
    with serve():
        tab.open().page.get_by_label("Note", exact=True).wait_for()
        assert has_the_work(tab.settle())
        assert field(tab.go("Data"), "Currency") == "kr"


def test_killing_the_server_during_saves_loses_nothing_shown_as_saved(browser, serve, tills, home):
    chance, tab, possible = random.Random(1), None, {""}
    for turn in range(KILLS):
        with serve() as server:
            tab = (
                tab.open("report")
                if tab
                else Tab(browser, server.url).open("report").upload(tills / "may.csv")
            )
            assert field(tab, "Title") in possible and "may.csv · 2 baskets" in tab.text
            assert "Saved" in tab.type("Title", f"shown {turn}").text
            tab.page.get_by_label("Title", exact=True).fill(f"under way {turn}")
            tab.page.keyboard.press("Enter")
            time.sleep(chance.uniform(0, 0.04))
            server.kill()
            possible = {f"shown {turn}", f"under way {turn}"}
            tab.page.goto("about:blank")
    (study,) = Library.at(home).studies.all()
    assert Settings.from_json(study.settings).title in possible


def test_another_browser_gets_only_what_is_shared_and_while_it_is(browser, tab, tills):
    address = work(tab, tills).page.url.removeprefix(f"{tab.url}/")
    other = Tab(browser, tab.url)
    assert "not in your library" in other.open(address).text
    assert "may.csv" not in other.text + other.open("library").text

    link = share(tab)
    assert has_the_work(other.open(link).go("Report")) and "read-only" in other.text
    assert other.page.get_by_label("Note", exact=True).is_disabled()
    other.go("Data").type("Currency", "zł").page.get_by_text("Only its owner").wait_for()
    assert "Nothing is here" in other.go("Library").text

    tab.click("Revoke the link")
    assert "may.csv" not in other.go("Items").text
    assert "revoked" in other.open(link).text
    assert field(tab.open("data"), "Currency") == "kr"


def test_a_download_is_served_only_to_its_owner_while_they_are_there(browser, tab, tills):
    tab.open("rules").upload(tills / "may.csv")
    tab.page.get_by_test_id("stPopoverButton").filter(has_text="Download").first.click()
    with tab.page.expect_download() as started:
        tab.page.get_by_test_id("stDownloadButton").filter(has_text="CSV", visible=True).first.click()
    address, other = started.value.url, Tab(browser, tab.url)
    assert b"scone" in tab.context.request.get(address).body()
    assert other.context.request.get(address).status == 404
    assert other.open("library").context.request.get(address).status == 404
    tab.page.close()
    assert any(tab.context.request.get(address).status == 404 or time.sleep(0.1) for _ in range(100))
    fonts = [url for url in other.requests if "/static/media/" in url]
    assert fonts and all(other.context.request.get(url).ok for url in fonts)


def test_the_launchers_address_opens_the_owners_library_to_manage(browser, serve, tills, home):
    with serve() as server:
        first = Tab(browser, server.url).open("library").upload(tills / "may.csv")
        token = f"?token={(home / 'token').read_text()}"
        assert "token" not in first.open(f"library{token}").page.url
        assert all(cookie["httpOnly"] for cookie in first.context.cookies() if "basketlens" in cookie["name"])
        tab = Tab(browser, server.url)
        assert "may.csv" not in tab.open("library?token=mistyped").text
        assert "may.csv" in tab.open(f"library{token}").text

        tab.click("Rename").page.get_by_label("Name", exact=True).fill("*Spring*")
        tab.page.get_by_role("button", name="Save the name").click()
        tab.page.get_by_role("dialog").wait_for(state="detached")
        assert "*Spring* (copy)" in tab.settle().click("Copy").text
        for _ in range(2):
            assert holding(home, "scone")
            tab.click("Delete").page.get_by_role("button", name="Delete for good").click()
            tab.page.get_by_role("dialog").wait_for(state="detached")
            tab.settle()
        assert "Nothing is here" in tab.text and not holding(home, "scone") + holding(home, "Spring")
