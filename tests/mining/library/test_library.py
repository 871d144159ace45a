import errno
import os
import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from mining import InputError, Settings, Study
from mining.cli import main
from mining.library.library import Library, new_key, owner_token
from mining.reading import Upload
from tests.harness import ROOT
from tests.kept import JUNE, MAY, dataset_of, holding, keep

FIXTURES = ROOT / "tests" / "mining" / "fixtures"
ANN, BOB = "ann@shop.example", "bob@shop.example"


def with_catalog(library):
    library.add(
        ANN, catalog := new_key(), "products.csv", [Upload("p.csv", b"item,aisle\ntea,Infusions\n")], True
    )
    return keep(library, attached={"catalog": catalog})


def later(monkeypatch, days):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + days * 86400)


@pytest.mark.parametrize("version", [1, 2])
def test_a_library_of_each_version_opens_whole(home, version):
    shutil.copytree(FIXTURES / "library-v1", home)
    if version == 2:  # Only the index differs.
        shutil.copy(FIXTURES / "library-v2.sqlite", home / "library.sqlite")
    library = Library.at(home)
    study = library.studies.behind(library.studies.of(ANN)[0].link)
    settings = Settings.from_json(study.settings)
    assert (study.name, settings.title, settings.pins[0].note) == ("Study 1", "May", "Shelve together")
    assert Study(dataset_of(library, study), settings).whole.items == ["scone", "tea"]
    assert [step.what for step in library.studies.steps(study)] == ["unpinning"]


def test_a_later_or_foreign_index_is_refused_and_left_alone(library, home, tmp_path):
    with closing(sqlite3.connect(home / "library.sqlite")) as index:
        index.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="Upgrade"):
        Library.at(home)
    (tmp_path / "library.sqlite").write_text("my notes " * 20)
    with pytest.raises(InputError, match="not a database"):
        Library.at(tmp_path)
    assert (tmp_path / "library.sqlite").read_text() == "my notes " * 20


def test_only_the_servers_account_can_read_anything(library, home):
    assert Study(dataset_of(library, keep(library))).n == 2 and len(owner_token(home)) == 48
    paths = [home, *home.rglob("*")]
    assert len(paths) == 6 and [path for path in paths if path.stat().st_mode & 0o077] == []


def test_nobody_else_finds_or_changes_anything(library):
    study = keep(library)
    library.add(ANN, study.data, "", [Upload("june.csv", JUNE)])
    before = library.datasets(), library.studies.all(), library.files(study.data)
    assert not (library.datasets(BOB) or library.studies.of(BOB) or library.studies.of(BOB, study.data))
    assert library.get(BOB, study.data) is library.studies.get(BOB, study.id) is None
    for part, key in (library, study.data), (library.studies, study.id):
        part.rename(BOB, key, "mine")
        part.copy(BOB, key)
        library.delete(BOB, key)
        library.hand_over(BOB, "owner", key)
    library.studies.share(BOB, study.id, True)
    library.remove_file(BOB, before[2][0])
    with pytest.raises(InputError, match="not yours"):
        library.add(BOB, study.data, "", [Upload("july.csv", b"a,b\n")])
    assert (library.datasets(), library.studies.all(), library.files(study.data)) == before


def test_deleting_removes_every_copy(library, home):
    other, study = keep(library, content=b"a,b\nb,c\n"), with_catalog(library)
    library.studies.add_step(study, "unpinning", "an earlier secret", "")
    library.studies.save(study, study.attached, Settings(notes="a secret " * 2000).to_json())
    assert Study(dataset_of(library, study)).n == 2
    assert [len(holding(home, text)) for text in ("scone", "secret", "Infusions")] == [2, 1, 1]
    library.delete(ANN, study.data)
    assert [holding(home, text) for text in ("scone", "secret", "Infusions", "products.csv")] == [[]] * 4
    assert library.studies.all() == [other] and Study(dataset_of(library, other)).n == 2


def test_a_copy_outlives_its_original(library):
    study = with_catalog(library)
    library.copy(ANN, study.data)
    library.delete(ANN, study.data)
    (copy,) = library.studies.of(ANN)
    assert dataset_of(library, copy).name == "may.csv (copy)"
    assert dataset_of(library, copy).source() == ("may.csv", MAY) and library.get(
        ANN, copy.attached["catalog"]
    )


def test_a_file_can_be_taken_out_again_but_not_the_last(library, home):
    study = keep(library)
    library.add(ANN, study.data, "", [Upload("june.csv", JUNE)])
    assert "bun" in Study(dataset_of(library, study)).whole.items
    for file in reversed(library.files(study.data)):
        library.remove_file(ANN, file)
    assert not holding(home, "bun") and dataset_of(library, study).source() == ("may.csv", MAY)


def test_a_stale_revision_is_refused(library):
    study = keep(library)
    library.studies.save(study, {}, "first")
    with pytest.raises(InputError, match="elsewhere"):
        library.studies.save(study, {}, "second")
    assert library.studies.get(ANN, study.id).settings == "first"


def test_the_quota_refuses_new_data_and_evicts_nothing(home):
    library = Library.at(home, quota=len(MAY) + 50)
    study = keep(library)
    with pytest.raises(InputError, match="--quota-mb"):
        keep(library, BOB, content=JUNE)
    assert Study(dataset_of(library, study)).n == 2
    assert sum(path.stat().st_size for path in (home / "files").iterdir()) == len(MAY)
    library.studies.save(study, {}, Settings(notes="still saved").to_json())
    library.delete(ANN, study.data)
    assert dataset_of(library, keep(library, BOB, content=JUNE)).source().data == JUNE


def test_a_full_disk_damages_nothing(library, home, monkeypatch):
    study = keep(library, notes="kept")

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    library.index.run(f"PRAGMA max_page_count = {library.index.run('PRAGMA page_count')[0][0]}")
    with pytest.raises(InputError, match="no space"):
        library.add(ANN, study.data, "", [Upload("june.csv", JUNE)])
    with pytest.raises(InputError, match="disk is full"):
        library.studies.save(study, {}, Settings(notes="long " * 9000).to_json())
    assert Study(dataset_of(library, study)).n == 2
    assert Library.at(home).studies.all() == [study] and len(list((home / "files").iterdir())) == 1


def test_a_damaged_upload_is_refused_until_it_is_uploaded_again(library, home):
    study = keep(library)
    holding(home, "scone")[0].write_bytes(MAY[:-20])
    with pytest.raises(InputError, match=r"may\.csv is damaged"):
        dataset_of(library, study).source()
    library.mend(ANN, Upload("again.csv", MAY), library.files(study.data)[0].digest)
    assert dataset_of(library, study).source().data == MAY


def test_retention_counts_from_the_last_use(library, home, monkeypatch):
    used, _ = with_catalog(library), keep(library, content=JUNE)
    later(monkeypatch, 20)
    library.studies.visit(used, "rules")
    later(monkeypatch, 20)
    library.tidy([])
    assert len(library.studies.all()) == 2
    library.tidy([], keep_days=30)
    assert [study.id for study in library.studies.all()] == [used.id]
    assert not holding(home, "bun") and holding(home, "scone") and holding(home, "Infusions")


def test_a_study_is_handed_over_with_its_data_and_without_its_link(library):
    study, stays = with_catalog(library), keep(library, content=JUNE)
    keep(library, BOB)
    library.studies.copy(ANN, study.id)
    library.studies.share(ANN, study.id, True)
    library.hand_over(ANN, BOB, study.id)
    assert library.studies.of(ANN) == [stays]
    assert sorted(kept.name for kept in library.datasets(BOB)) == ["may.csv", "may.csv (2)", "products.csv"]
    assert [one.link for one in library.studies.of(BOB, study.data)] == [None, None]


def test_every_attached_table_is_private_and_goes_with_its_data(library, home):
    tables = {"customers": b"customer,club\n1,Gold\n", "promotions": b"product,start\ntea,Whitsun\n"}
    keys = {kind: new_key() for kind in tables}
    for kind, content in tables.items():
        library.add(ANN, keys[kind], kind, [Upload(f"{kind}.csv", content)], True)
    study = keep(library, attached=keys)
    library.hand_over(ANN, BOB, study.id)
    assert not library.datasets(ANN) and library.studies.get(BOB, study.id).attached == keys
    with pytest.raises(SystemExit, match="0"):
        main(["studies", "export", study.data, "-o", str(out := home.parent / f"{home.name} out")])
    assert {kind: (out / "may.csv" / kind / f"{kind}.csv").read_bytes() for kind in tables} == tables
    library.delete(BOB, study.data)
    assert holding(home, "Gold") == holding(home, "Whitsun") == []


def test_a_catalog_of_version_1_stays_attached(home):
    shutil.copytree(FIXTURES / "library-v1", home)
    with closing(sqlite3.connect(home / "library.sqlite")) as index, index:
        index.execute("UPDATE studies SET catalog = 'file:products.csv'")
    library = Library.at(home)
    assert library.studies.all()[0].attached == {"catalog": "file:products.csv"}
    assert Library.at(home).datasets()[0].attached == {}
