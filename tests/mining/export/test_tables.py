import codecs
import csv
import io
import json
import zipfile
from datetime import datetime
from xml.etree import ElementTree

import fastexcel
import polars as pl
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mining import InputError
from mining.core.results import Table
from mining.export import tables
from mining.export.tables import EXCEL_ROWS, FORMATS, flat, to_bytes, write

TEXTS = ["=1+1", "2*3*4 pack", "<b>x</b>", "![x](y.png)", "$5 $6", "+A1", "-A1", "@A1", "\t=A1", "{=A1}"]
TEXTS += ["http://example.com", "mailto:a@example.com", "<r>x</r>", "007", "^a$", "*", "Crème"]


def csv_rows(table, catalog=None):
    return list(csv.reader(io.StringIO(to_bytes(table, "csv", catalog).decode("utf-8-sig"), newline="")))


def json_rows(table, catalog=None):
    return json.loads(to_bytes(table, "json", catalog), parse_constant=pytest.fail)


def sheet_rows(table):
    return fastexcel.read_excel(to_bytes(table, "xlsx")).load_sheet(0, header_row=None).to_polars().rows()


def sheet_xml(table):
    workbook = zipfile.ZipFile(io.BytesIO(to_bytes(table, "xlsx")))
    return ElementTree.fromstring(workbook.read("xl/worksheets/sheet1.xml"))


@pytest.fixture
def texts():
    """Each text as a column's name and as its one cell."""
    return pl.DataFrame([pl.Series(text, [text]) for text in TEXTS])


def test_csv_marks_text_that_a_spreadsheet_would_run(texts):
    marked = ["'" + text if text in ("=1+1", "+A1", "-A1", "@A1", "\t=A1") else text for text in TEXTS]
    assert csv_rows(texts) == [marked, marked]
    assert csv_rows(pl.DataFrame({"items": [["=1+1", "b"]]}))[1] == ["'=1+1, b"]


def test_excel_holds_text_as_typed_with_no_formula_or_link(texts):
    assert sheet_rows(texts) == [tuple(TEXTS)] * 2
    assert not sheet_xml(texts).findall(".//{*}f") + sheet_xml(texts).findall(".//{*}hyperlink")


def test_json_and_parquet_hold_text_as_typed(texts):
    assert json_rows(texts) == [{text: text for text in TEXTS}]
    assert pq.read_table(io.BytesIO(to_bytes(texts, "parquet"))).to_pylist() == json_rows(texts)


def test_numbers_and_times_stay_what_they_are():
    table = pl.DataFrame({"leverage": [-0.1 / 3], "count": [-7], "time": [datetime(2024, 2, 29, 17, 5)]})
    assert csv_rows(table)[1] == [repr(-0.1 / 3), "-7", "2024-02-29 17:05:00"]
    back = fastexcel.read_excel(to_bytes(table, "xlsx")).load_sheet(0).to_polars()
    assert back.row(0) == (pytest.approx(-0.1 / 3, rel=1e-14), -7, datetime(2024, 2, 29, 17, 5))


def test_infinite_conviction_stays_apart_from_an_undefined_one():
    table = pl.DataFrame({"n": [1, 2, 3], "conviction": [1.5, float("inf"), None]})
    assert [row[1] for row in csv_rows(table)[1:]] == ["1.5", "inf", ""]
    assert [row[1] for row in sheet_rows(table)[1:]] == ["1.5", "inf", None]
    assert [row["conviction"] for row in json_rows(table)] == [1.5, "Infinity", None]
    assert pl.read_parquet(to_bytes(table, "parquet")).equals(table)


@given(st.lists(st.text('ab ,"\n', min_size=1), min_size=1, max_size=4, unique=True), st.booleans())
def test_a_list_of_names_can_be_split_again(names, coded):
    column = pl.Series([names], dtype=pl.List(pl.Enum(sorted(names)) if coded else pl.String))
    assert list(csv.reader(io.StringIO(flat(column)[0]), skipinitialspace=True)) == [names]


def test_only_names_that_need_quotes_get_them():
    assert flat(pl.Series([['7" plate', "salt, coarse"]]))[0] == '7" plate, "salt, coarse"'


def test_codes_stand_beside_names():
    catalog = pl.DataFrame({"item": ["bread", "milk", "tea"], "code": ["007", None, "7"]})
    names = pl.Enum(catalog["item"])
    table = pl.DataFrame(
        {"antecedent": [["tea", "milk", "bread"]], "because": ["tea"], "item": ["bread"], "slice": ["tea"]}
    ).cast({"antecedent": pl.List(names), "because": names})
    assert csv_rows(table, catalog) == [
        ["antecedent", "antecedent_codes", "because", "because_code", "item", "item_code", "slice"],
        ["tea, milk, bread", "7, , 007", "tea", "7", "bread", "007", "tea"],
    ]
    assert json_rows(table, catalog)[0]["antecedent_codes"] == ["7", None, "007"]
    assert csv_rows(table, catalog.drop("code"))[0] == table.columns


def test_csv_announces_its_encoding_only_where_excel_would_misread_it():
    assert to_bytes(pl.DataFrame({"items": [["a", "Crème"]]}), "csv").startswith(codecs.BOM_UTF8)
    assert to_bytes(pl.DataFrame({"items": [["a", "b"]]}), "csv") == b'items\n"a, b"\n'


@pytest.mark.parametrize("rows", [0, 1, 7])
def test_every_row_is_written_once_across_batches(monkeypatch, rows):
    monkeypatch.setattr(tables, "_BATCH_ROWS", 3)
    table = pl.DataFrame({"n": range(7), "items": [["a", "b"]] * 7}).head(rows)
    coded = Table(table.cast({"items": pl.List(pl.Enum(["a", "b"]))}))
    assert csv_rows(coded) == [["n", "items"], *([str(n), "a, b"] for n in range(rows))]
    assert json_rows(coded) == table.to_dicts()
    assert pl.read_parquet(to_bytes(coded, "parquet")).equals(table)
    assert len(sheet_rows(coded)) == rows + 1


@pytest.mark.parametrize(
    ("table", "limit"),
    [
        (pl.DataFrame({"n": range(EXCEL_ROWS + 1)}), "1,048,575"),
        (pl.DataFrame({"a": ["x" * 40_000]}), "32,767"),
    ],
)
def test_what_excel_cannot_hold_is_refused_and_leaves_the_old_file(tmp_path, table, limit):
    (tmp_path / "rules.xlsx").write_text("last month")
    with pytest.raises(InputError, match=limit):
        write(table, tmp_path / "rules.xlsx")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["last month"]


@pytest.mark.parametrize("format", FORMATS)
def test_the_extension_picks_the_format(tmp_path, texts, format):
    write(texts, path := tmp_path / f"out.{format.upper()}")
    assert path.read_bytes()[:4] == to_bytes(texts, format)[:4]


def test_an_unknown_extension_is_refused(tmp_path, texts):
    with pytest.raises(InputError, match=r"\.csv, \.xlsx"):
        write(texts, tmp_path / "out.xls")
