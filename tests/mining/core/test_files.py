import pytest

from mining import InputError
from mining.core.files import whole_file


@pytest.fixture
def sales(tmp_path):
    (path := tmp_path / "sales.csv").write_text("milk")
    return path


@pytest.mark.parametrize(
    "route", ["sales.csv", "folder/../sales.csv", "soft.csv", "hard.csv", "here/sales.csv"]
)
def test_an_input_is_never_overwritten(tmp_path, sales, route):
    (tmp_path / "folder").mkdir()
    (tmp_path / "soft.csv").symlink_to(sales)
    (tmp_path / "hard.csv").hardlink_to(sales)
    (tmp_path / "here").symlink_to(tmp_path)
    with pytest.raises(InputError, match="input files"), whole_file(tmp_path / route, [sales]) as file:
        file.write(b"rules")
    assert sales.read_text() == "milk"


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path, sales):
    with pytest.raises(KeyboardInterrupt), whole_file(sales) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["milk"]


def test_a_replaced_file_keeps_its_links_and_stays_private(tmp_path, sales):
    sales.chmod(0o600)
    (link := tmp_path / "latest.csv").symlink_to(sales)
    with whole_file(link) as file:
        file.write(b"new")
    assert (link.is_symlink(), sales.read_text(), sales.stat().st_mode & 0o777) == (True, "new", 0o600)


@pytest.mark.parametrize(("name", "cause"), [("missing/out.csv", "no folder"), (".", "not a file")])
def test_a_place_that_cannot_be_written_is_explained(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause), whole_file(tmp_path / name):
        pass
