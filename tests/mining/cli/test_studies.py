import json

import pytest

from mining import Settings
from mining.cli import main
from mining.library.library import Library
from tests.kept import JUNE, MAY, holding, keep


@pytest.fixture
def library(home):
    return Library.at(home)


@pytest.fixture
def studies(capfd):
    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as ended:
            main(["studies", *map(str, arguments)])
        printed = capfd.readouterr()
        assert (ended.value.code or 0) == status, printed.err
        return printed.out + printed.err

    return run


def test_everything_is_listed_with_its_owner(library, studies):
    ann, _ = keep(library), keep(library, "owner", "june.csv", JUNE)
    assert all(text in studies() for text in (ann.id, ann.data, "ann@shop.example", "june.csv"))
    rows = json.loads(studies("list", "owner", "--format", "json"))
    assert [(row["kind"], row["name"]) for row in rows] == [("dataset", "june.csv"), ("study", "Study 1")]
    assert "No study" in studies("list", "nobody", status=2)


def test_an_export_has_the_files_and_settings_and_stays_in_its_folder(library, studies, tmp_path):
    study = keep(library, name="../may.csv", title="May")
    library.studies.rename(study.owner, study.id, "../../up")
    studies("export", study.id, "-o", tmp_path / "out")
    files = {path.suffix: path for path in tmp_path.rglob("*") if path.is_file()}
    assert all(path.is_relative_to(tmp_path / "out") for path in files.values())
    assert files[".csv"].read_bytes() == MAY and Settings.from_json(files[".json"].read_text()).title == "May"
    assert "does not exist yet" in studies("export", study.id, "-o", tmp_path / "out", status=2)


def test_work_is_handed_over(library, studies):
    study = keep(library)
    assert "email address" in studies("hand-over", study.id, "--to", "bob", status=2)
    studies("hand-over", study.owner, "--to", "Bob@shop.example")
    assert library.studies.get("bob@shop.example", study.id) and library.get("bob@shop.example", study.data)


def test_deleting_asks_first(library, studies, home):
    study, other = keep(library), keep(library, "owner", content=JUNE)
    assert "--yes" in studies("delete", study.owner, status=2)
    assert "Say what" in studies("delete", "--yes", status=2)
    studies("delete", study.id, "--yes")
    assert library.studies.all() == [other] and holding(home, "scone")
    studies("delete", study.owner, "--yes")
    assert not holding(home, "scone") and holding(home, "bun")
