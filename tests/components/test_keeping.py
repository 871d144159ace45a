"""Studies save themselves, and no tab, mistake or fault of the disk takes work away."""

import gc
import os
import shutil
import threading
import time

import pytest

from components.session import owners
from components.session.memory import memory
from mining import Settings
from mining.reading import Upload
from mining.settings import Pin
from tests.kept import JUNE, MAY, holding
from tests.page_parts import control, on_tab, settings_of

PINS = tuple(Pin("rule", antecedent=left, consequent="tea", note=f"On {left}") for left in ("scone", "jam"))


@pytest.fixture(autouse=True)
def one_browser(monkeypatch):
    monkeypatch.setattr(owners, "of_browser", lambda cookies: "browser-1")


@pytest.fixture
def tills(tmp_path, monkeypatch):
    (folder := tmp_path / "tills").mkdir()
    (folder / "may.csv").write_bytes(MAY)
    monkeypatch.setenv("BASKETLENS_DATA_DIR", str(folder))
    return folder


def press(page, label, place=0):
    return [one for one in page.button if one.label.replace("\\", "") == label][place].click().run()


def upload(widget, name, content):
    return widget.set_value([(name, content, "text/csv")]).run()


def said(page):
    kinds = page.markdown, page.caption, page.toast, page.error, page.warning, page.info
    return " ".join(one.value for kind in kinds for one in kind).replace("\\", "")


def note(page, place):
    return [one for one in page.text_area if one.label == "Note"][place]


def saved():
    return {study.name: Settings.from_json(study.settings) for study in owners.library().studies.all()}


def test_two_tabs_changes_are_joined(open_page):
    first, second = open_page("report", {"may.csv": MAY}, pins=PINS), open_page("report")
    note(first, 0).set_value("From the first").run()
    press(first, "Down")
    note(second, 1).set_value("From the second").run()
    assert "another tab" in said(second)
    assert [pin.note for pin in saved()["Study 1"].pins] == ["From the second", "From the first"]
    assert settings_of(first.run()) == settings_of(second) and len(saved()) == 1


def test_two_tabs_that_change_the_same_thing_both_keep_theirs(open_page):
    first, second = open_page("report", {"may.csv": MAY}, pins=PINS), open_page("report")
    note(first, 0).set_value("From the first").run()
    note(second, 0).set_value("From the second").run()
    assert "goes on in a copy" in said(second)
    assert {name: settings.pins[0].note for name, settings in saved().items()} == {
        "Study 1": "From the first",
        "Study 1 (other tab)": "From the second",
    }


def test_unpinning_can_be_undone_on_a_later_visit(open_page):
    page = press(press(open_page("report", {"may.csv": MAY}, pins=PINS), "Remove"), "Remove")
    page.main.text_input[0].set_value("Written since").run()
    assert settings_of(press(page, "Undo unpinning")).pins == PINS[1:]
    press(open_page("report"), "Undo unpinning")
    assert (saved()["Study 1"].pins, saved()["Study 1"].title) == (PINS, "Written since")


def test_applying_a_settings_file_can_be_undone(open_page):
    page = open_page("report", {"may.csv": MAY}, pins=PINS, notes="Mine")
    before, other = settings_of(page), Settings(title="Theirs").changed(reading={"leave_out": ["jam"]})
    page.main.file_uploader[0].set_value(("other.json", other.to_json().encode(), "application/json")).run()
    assert saved() == {"Study 1": other}
    press(page, "Undo applying other.json")
    assert saved() == {"Study 1": before}


def test_a_change_that_cannot_be_saved_says_so_and_is_saved_later(open_page):
    page, index = open_page("report", {"may.csv": MAY}), owners.library().index
    index.run(f"PRAGMA max_page_count = {index.run('PRAGMA page_count')[0][0]}")
    page.text_area[0].set_value("long " * 9000).run()
    assert "not saved" in said(page) and "Saved" not in said(page) and saved()["Study 1"].notes == ""
    control(page.selectbox, "Data").set_value("supermarket").run()
    assert "must be saved first" in said(page)
    index.run("PRAGMA max_page_count = 100000")
    assert "Saved" in said(page.run()) and saved()["Study 1"].notes == "long " * 9000


def test_next_months_file_joins_the_dataset_and_its_study(open_page):
    page = open_page("library", {"may.csv": MAY}, pins=PINS)
    panel = f"files {page.session_state['session'].current.dataset.key}"

    def add(name, content):
        page.session_state[panel] = True
        widget = page.run().main.file_uploader[0]
        page.session_state[panel] = True
        return said(upload(widget, name, content))

    assert "PDF" in add("menu.pdf", b"%PDF-1.7\n\0\1") and "1 file," in said(page)
    assert "2 files," in add("june.csv", JUNE)
    assert "already holds" in add("again.csv", JUNE) and "2 files," in said(page)
    page = on_tab(open_page("data"), "data", "Ledger")
    assert "3 baskets" in said(page) and settings_of(page).pins == PINS
    assert list(page.dataframe[0].value["lines"]) == [8, 2, 6]


def test_a_new_study_starts_with_the_datasets_catalog_and_corrections(open_page):
    page = on_tab(open_page("data", {"may.csv": MAY}, pins=PINS), "data", "Catalog")
    upload(page.main.file_uploader[0], "products.csv", b"item,aisle\ntea,drinks\nscone,cakes\njam,jars\n")
    control(on_tab(page, "data", "Columns and format").text_input, "reading currency").set_value("kr").run()
    press(open_page("library"), "New study")
    page = open_page("items")
    assert (settings_of(page).reading.currency, settings_of(page).pins) == ("kr", ())
    assert control(page.selectbox, "Level").options == ["Products", "aisle"]
    assert control(page.selectbox, "Study").options == ["Study 1", "Study 2"]


def test_the_same_upload_again_opens_its_study(open_page):
    open_page("items", {"may.csv": MAY}, pins=PINS)
    assert settings_of(open_page("items", {"may.csv": MAY})).pins == PINS
    assert len(owners.library().datasets()) == 1


def test_data_deleted_elsewhere_closes_here(open_page, home):
    page = open_page("items", {"may.csv": MAY})
    owners.library().forget("browser-1")
    assert "no longer in your library" in said(page.run())
    assert "Simulated supermarket" in said(page) and not holding(home, "scone")


def test_a_study_that_will_not_open_is_left_as_it_is(open_page):
    open_page("items", {"may.csv": MAY})
    (study,) = owners.library().studies.all()
    later = owners.library().studies.save(study, {}, '{"format": "basketlens settings", "version": 99}')
    assert not open_page("items").exception and owners.library().studies.all() == [later]


def test_replaced_uploads_leave_memory(open_page):
    page = open_page("items")
    for turn in range(3):
        upload(
            page.sidebar.file_uploader[0], f"replaced {turn}.csv", MAY + f"9,2024-06-30,bun,{turn}\n".encode()
        )
    gc.collect()
    assert len(owners.library().datasets()) == 3
    assert [one.name for one in gc.get_objects() if type(one) is Upload and "replaced" in one.name] == []


def test_over_the_quota_an_upload_is_refused_and_the_open_one_stays(open_page, monkeypatch):
    monkeypatch.setenv("BASKETLENS_QUOTA_MB", "1")
    page = open_page("items", {"may.csv": MAY})
    upload(page.sidebar.file_uploader[0], "big.csv", b"tea,scone\ntea\n" * 100_000)
    assert "--quota-mb" in said(page) and "may.csv · 2 baskets" in said(page)


def test_keeping_nothing_writes_nothing(open_page, monkeypatch, home):
    monkeypatch.setenv("BASKETLENS_KEEP_NOTHING", "1")
    open_page("items", {"may.csv": MAY}, pins=PINS)
    page = open_page("library")
    owners.library().forget("browser-1")
    assert settings_of(page).pins == PINS and "keeps nothing" in said(page) and not home.exists()


def test_an_upload_that_is_kept_in_memory_counts_once(open_page, monkeypatch):
    monkeypatch.setenv("BASKETLENS_KEEP_NOTHING", "1")
    page, content = open_page("library"), f"tea {'x' * 1000},scone\ntea\n".encode() * 1000
    monkeypatch.setattr(memory, "bound", memory.bound - memory.room + len(content) * 3 // 2)
    upload(page.sidebar.file_uploader[0], "long.csv", content)
    names = [kept.name for kept in owners.library().datasets("browser-1")]
    owners.library().forget("browser-1")
    assert names == ["long.csv"]


def test_a_server_file_is_told_from_an_upload_and_its_loss_harms_nobody(open_page, tills):
    page = open_page("items", {"may.csv": JUNE})
    assert control(page.selectbox, "Data").options[-2:] == ["Server: may.csv", "may.csv"]
    shutil.rmtree(tills)
    assert "may.csv · 2 baskets" in said(page.run()) and not page.exception


def test_a_server_file_is_prepared_again_when_it_changes(open_page, tills, home):
    page = control(open_page("items").selectbox, "Data").set_value("file:may.csv").run()
    assert len(holding(home, "scone")) == 1
    (tills / "may.csv").write_bytes(JUNE + b"4,2024-06-15,bun,1\n")
    assert "3 baskets" in said(page.run())
    assert (len(holding(home, "scone")), len(holding(home, "bun"))) == (0, 1)


def test_a_server_file_is_not_read_while_it_grows(open_page, tills, monkeypatch):
    page, done = open_page("items"), threading.Event()
    monkeypatch.setenv("BASKETLENS_SETTLE_SECONDS", "60")

    def write():
        with (tills / "may.csv").open("ab", buffering=0) as file:
            while not done.wait(0.02):
                file.write(b"3,2024-06-14,tea,2\n")

    (writer := threading.Thread(target=write)).start()
    try:
        assert "still being written" in said(control(page.selectbox, "Data").set_value("file:may.csv").run())
    finally:
        done.set()
        writer.join()
    os.utime(tills / "may.csv", (time.time() - 61,) * 2)
    assert "3 baskets" in said(control(page.selectbox, "Data").set_value("file:may.csv").run())
