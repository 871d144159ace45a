"""A kept dataset opens as it was read, without being parsed again."""

import io
import json
import zipfile
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, is_dataclass

import numpy as np
import polars as pl
import pytest

from mining import InputError, Study
from mining.library import columnar, datasets
from mining.reading import Upload, read
from tests.harness import ROOT
from tests.kept import JUNE, MAY, dataset_of, keep

SOURCES = {
    "sample": ROOT / "data" / "supermarket.parquet",
    "lists": Upload("a.csv", "tea,Crème\n007,7,tea\n".encode()),
    "doubts": Upload(
        "a.csv", b"receipt,date,item,qty\n1,03/04/2024,Tea,2\n1,03/04/2024,tea,1\n2,04/04/2024,jam,-1\n"
    ),
    "two files": [Upload("may.csv", MAY), Upload("june.csv", JUNE)],
}


def laid_out(value):
    """Everything in a value, with its types, in a form that `==` can compare."""
    if isinstance(value, pl.DataFrame):
        return value.schema, value.rows()
    if isinstance(value, np.ndarray):
        return value.dtype, value.flags.writeable, value.tolist()
    if isinstance(value, InputError):
        return str(value), value.option, value.choices
    if isinstance(value, Mapping):
        return {key: laid_out(one) for key, one in value.items()}
    if is_dataclass(value):
        return type(value), [laid_out(getattr(value, field.name)) for field in fields(value)]
    return (type(value), list(map(laid_out, value))) if isinstance(value, tuple | list) else value


@pytest.fixture
def readings(monkeypatch):
    calls = []
    monkeypatch.setattr(datasets, "read", lambda *given, **more: calls.append(1) or read(*given, **more))
    return calls


@pytest.mark.parametrize("source", SOURCES)
def test_a_reading_comes_back_whole(source):
    reading, file = read(SOURCES[source]), io.BytesIO()
    columnar.dump(reading, file)
    assert laid_out(columnar.load(file)) == laid_out(reading)


def test_it_is_parsed_once_for_each_way_of_reading_it(library, readings):
    dataset = dataset_of(library, keep(library))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: Study(dataset).whole.items, range(4))) == [["jam", "scone", "tea"]] * 4
    assert len(readings) == 1
    assert Study(dataset).changed(reading={"leave_out": ["jam"]}).whole.items == ["scone", "tea"]
    assert Study(dataset).n == 2 and len(readings) == 2


def rewritten(content, old, new):
    with zipfile.ZipFile(io.BytesIO(content)) as before, zipfile.ZipFile(file := io.BytesIO(), "w") as after:
        assert old in before.read("contents.json")
        for name in before.namelist():
            after.writestr(name, before.read(name).replace(old, new))
    return file.getvalue()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: content.replace(b"scone", b"stone"),
        lambda content: rewritten(content, b'"version": 1', b'"version": 2'),
        lambda content: rewritten(content, b'"preview"', b'"renamed"'),
        lambda content: rewritten(content, b'"mining.core.rows", "Rows"', b'"pathlib", "Path"'),
    ],
    ids=["empty", "cut off", "a changed byte", "a later version", "another field", "another class"],
)
def test_a_copy_that_cannot_be_opened_is_prepared_again(library, home, readings, spoil):
    dataset = dataset_of(library, keep(library))
    assert Study(dataset).n == 2
    (copy,) = home.rglob("*.baskets")
    copy.write_bytes(spoil(copy.read_bytes()))
    assert [Study(dataset).whole.items for _ in range(2)] == [["jam", "scone", "tea"]] * 2
    assert len(readings) == 2


def test_copies_do_not_pile_up(library, home):
    study = keep(library)
    for size in range(2, 8):
        assert Study(dataset_of(library, study)).changed(reading={"max_basket_size": size}).n == 2
    assert len(list(home.rglob("*.baskets"))) == 3
    library.add(study.owner, study.data, "", [Upload("june.csv", JUNE)])
    assert "bun" in Study(dataset_of(library, study)).whole.items
    assert len(list(home.rglob("*.baskets"))) == 1


def test_a_source_that_changes_while_it_is_read_is_refused(library, home):
    versions = []

    def source():
        versions.append(1)
        return Upload("may.csv", MAY)

    growing = datasets.Dataset("till", "till", source, lambda: len(versions), prepared=library.prepared.fetch)
    with pytest.raises(InputError, match="changed while"):
        Study(growing).n  # noqa: B018
    assert not list(home.rglob("*.baskets"))


def test_baskets_of_version_1_open_here_and_in_any_arrow_reader():
    path = ROOT / "tests" / "mining" / "fixtures" / "baskets-v1.baskets"
    with path.open("rb") as file:
        baskets = columnar.load(file)
    assert [baskets.names.gather(row).to_list() for row in (baskets.rows[0], baskets.rows[1])] == [
        ["scone", "tea"],
        ["jam", "tea"],
    ]
    assert baskets.lines["amount"].to_list() == [3, 2, 4, 2]
    assert [str(day) for day in baskets.info["time"].dt.date()] == ["2024-05-20", "2024-05-31"]
    with zipfile.ZipFile(path) as archive:
        _, table = json.loads(archive.read("contents.json"))["value"][3]["catalog"]
        assert pl.read_ipc(archive.read(table))["item"].to_list() == ["jam", "scone", "tea"]
