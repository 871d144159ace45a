import bz2
import csv
import gzip
import io
import json
import random
import zipfile
from datetime import datetime

import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from mining import InputError, read_baskets
from mining.reading import ReadOptions, Upload, read

CSV = "order,item,qty,price,date\n1,Crème,1,2.5,2024-01-25\n1,tea,2,1.5,2024-01-25\n2,tea,1,1.5,2024-01-26\n"
FRAME = pl.read_csv(CSV.encode(), try_parse_dates=True)
BASKETS = [{"Crème", "tea"}, {"tea"}]


def zipped(**files):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def workbook(**sheets):
    with xlsxwriter.Workbook(out := io.BytesIO(), {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return out.getvalue()


def parquet(frame):
    frame.write_parquet(out := io.BytesIO())
    return out.getvalue()


ROWS = [FRAME.columns, *FRAME.rows()]
ORDERS = [
    {
        "id": 1,
        "created_at": "2024-01-25",
        "line_items": [
            {"id": 8, "name": "Crème", "quantity": 1, "price": "2.50"},
            {"id": 9, "name": "tea", "quantity": 2, "price": "1.50"},
        ],
    },
    {
        "id": 2,
        "created_at": "2024-01-26",
        "line_items": [{"id": 9, "name": "tea", "quantity": 1, "price": "1.50"}],
    },
]
SAVED = {
    **{encoding: CSV.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be")},
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "nul": CSV.replace("\n2,tea", "\n2,tea\0"),
    "tabs": CSV.replace(",", "\t"),
    "pipes": CSV.replace(",", "|"),
    "european": CSV.replace(",", ";").replace(".", ","),
    "sep line": "sep=;\n" + CSV.replace(",", ";"),
    "spaces": CSV.replace(",", ", "),
    "trailing separator": CSV.replace("\n", ",\n"),
    "titles": "Sales, January\nStore:,Main\n\n" + CSV,
    "empty rows": CSV.replace("\n", "\n\n,,,,\n"),
    "total": CSV + "Total,,4,5.5,\n",
    "two files in one": CSV.replace("\n2,", "\norder,item,qty,price,date\n2,"),
    "shouted": CSV.replace("order,item,qty", "ORDER , Item,QTY"),
    "gzip": gzip.compress(CSV.encode()),
    "bzip2": bz2.compress(CSV.encode()),
    "zip": zipped(**{"till.csv": CSV, "README.txt": "Hello", "__MACOSX/._till.csv": "\0"}),
    "xlsx": workbook(Notes=[["From the till"]], Sales=[["January"], [], *ROWS]),
    "parquet": parquet(FRAME),
    "nested parquet": parquet(pl.DataFrame(ORDERS)),
    "json": FRAME.write_json(),
    "json lines": FRAME.write_ndjson(),
    "json columns": FRAME.to_pandas().to_json(date_format="iso"),
    "json split": FRAME.to_pandas().to_json(orient="split", date_format="iso"),
    "json orders": json.dumps({"orders": ORDERS}, indent=2),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(reading, sets, way):
    found = reading(SAVED[way])
    assert sets(found.baskets) == BASKETS
    assert found.baskets.info["time"].to_list() == [datetime(2024, 1, 25), datetime(2024, 1, 26)]
    assert (found.ledger.net, len(found.notes)) == (7, way.startswith("utf-16"))


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        FRAME.lazy(),
        FRAME.with_columns(photo=pl.lit(b"\xff\xd8")),
        FRAME.cast({"item": pl.Categorical, "price": pl.Decimal(9, 2)}),
        FRAME.group_by("order", maintain_order=True).agg("item"),
        FRAME.to_pandas(),
        FRAME.to_pandas().set_index("order"),
        pd.DataFrame({"order": [1, 1, "C2"], "item": ["Crème", "tea", "tea"]}),
        pd.DataFrame({"items": [{"Crème", "tea"}, ["tea"]]}),
        pd.DataFrame([["Crème", "tea"], ["tea", None]]),
        pd.DataFrame({"Crème": [True, False], "tea": [True, True]}).astype(pd.SparseDtype(bool, False)),
        pd.crosstab(FRAME["order"].to_pandas(), FRAME["item"].to_pandas()),
    ],
)
def test_frames_read_like_files(sets, frame):
    assert sets(read_baskets(frame)) == BASKETS


def test_a_frame_keeps_whole_ids_and_wall_clock_times():
    times = pd.to_datetime(["2024-06-01 17:30"] * 2).tz_localize("Asia/Tokyo")
    frame = pd.DataFrame({"order": [1, 2], "item": "tea", "customer": [17850.0, None], "time": times})
    assert read_baskets(frame).info.row(0) == ("1", datetime(2024, 6, 1, 17, 30), "17850")


def test_dense_arff_gives_bare_names_for_ticks_and_pairs_for_values(baskets_in):
    head = "% A comment\n@RELATION r\n@attribute 'sea salt' {t}\n@attribute tea {t}\n@DATA\n"
    assert baskets_in(head + "t,?\n?,?\n t, t\n") == [{"sea salt"}, set(), {"sea salt", "tea"}]
    head = "@relation r\n@attribute sky {sun,'rain, heavy'}\n@attribute play {yes,no}\n@data\n"
    assert baskets_in(head + "sun,yes\n'rain, heavy',no\n?,no\n") == [
        {"sky=sun", "play=yes"},
        {"sky=rain, heavy", "play=no"},
        {"play=no"},
    ]


def test_sparse_arff_omits_the_first_declared_value(baskets_in):
    head = "@relation r\n@attribute a {f,t}\n@attribute b numeric\n@attribute size {low,high}\n@data\n"
    assert baskets_in(head + "{0 t, 2 high}\n{1 3}\n") == [{"a", "size=high"}, {"b", "size=low"}]


def test_spmf_utilities_are_no_items(baskets_in):
    assert baskets_in("1 2:9:4 5\n2:5:5\n") == [{"1", "2"}, {"2"}]


def test_several_files_are_one_table_whatever_their_column_order(tmp_path, sets):
    (first := tmp_path / "a[1].csv").write_text("order,item\n1,tea\n2,jam\n")
    (second := tmp_path / "b.csv").write_text("Item;Order\nham;2\n;3\n")
    found = read([first, second])
    assert sets(found.baskets) == [{"tea"}, {"jam", "ham"}]
    assert found.ledger.left_out[0].examples[0].place == "line 3 of b.csv"


@pytest.mark.parametrize(
    "data", [workbook(May=ROWS, June=ROWS[:2]), zipped(May=CSV, June="bon,artikel\n1,tee\n")]
)
def test_the_sheet_is_asked_for_when_several_could_hold_the_sales(reading, data):
    with pytest.raises(InputError) as question:
        reading(data)
    assert (question.value.option, question.value.choices[:2]) == ("sheet", ("May", "June"))
    assert len(reading(data, sheet="June").baskets) == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("\ufeff \n\n", "is empty"),
        ("order,item\n", "header, but no rows"),
        (b"%PDF-1.7\n", "is a PDF"),
        ("<!DOCTYPE html><html>", "web page"),
        (bytes(range(256)) * 9, "not text"),
        (SAVED["gzip"][:-20], "cut off"),
        (SAVED["xlsx"][:-99], "cut off"),
        (SAVED["parquet"][:-9], "cut off"),
        ('[{"order": 1},\n{"order": }]', "Line 2 .* not valid JSON"),
        ("order,item\n1,tea\n1,salt, coarse\n2,tea\n", "Line 3 .* 3 cells"),
        ('order,item\n1,tea\n1,"jam\n2,tea\n', "line 3 .* never closed"),
        ('order,item\n1,"jam\n2,tea\n3,pipe 7"\n', "line 2 .* never closed"),
        ("order,item,qty\n1,tea,-1\n", "No basket is left.*return: 1"),
        ("order,item\n5.36E+11,tea\n5.36E+11,jam\n", "rounded the ids"),
        ("1 -1 2 3 -1 -2\n", "sequences"),
        ("@relation r\n@attribute a {t}\n@data\nt,t\n", "Line 4"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_bad_input_gets_a_message_that_names_the_cause(reading, content, cause):
    with pytest.raises(InputError, match=cause):
        reading(content)


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda text: text, "max_upload_mb"),
        (gzip.compress, "max_unpacked_mb"),
        (lambda text: zipped(a=text), "max_unpacked_mb"),
        (lambda text: text.replace(b"\n", b",", 500), "max_line_kb"),
    ],
)
def test_input_past_a_limit_is_refused_with_the_limits_name(reading, make, limit):
    with pytest.raises(InputError, match="limit") as refusal:
        reading(make(b"tea,jam\n" * 200_000), **{limit: 1})
    assert refusal.value.option == limit


def test_a_missing_file_or_column_is_named(reading, tmp_path):
    with pytest.raises(InputError, match="no file at"):
        read(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="no column called 'sku'"):
        reading(CSV, item="sku")


@pytest.mark.parametrize(
    "way", ["utf-8", "utf-16", "european", "gzip", "zip", "xlsx", "parquet", "json orders"]
)
def test_damaged_files_raise_nothing_but_input_errors(way):
    rng, whole = random.Random(way), SAVED[way]
    for _ in range(25):
        data = bytearray(whole.encode() if isinstance(whole, str) else whole)
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data))
            data[at : at + rng.choice([0, 1, 1, 9])] = bytes([rng.choice(b'",;\n\0\xff{[9 ')])
        try:
            ledger = read(Upload("till", bytes(data))).ledger
        except InputError as error:
            assert str(error)
        else:
            assert ledger.read == sum(lines for _, lines in ledger.rows()[1:])


def test_public_files_read_as_expected_with_no_options(public_data):
    with (public_data / "expected.csv").open(encoding="utf-8") as listing:
        for expected in csv.DictReader(listing):
            found = read(public_data / "files" / expected["file"]).summary()
            assert found["baskets"] == int(expected["baskets"])
            if "code" in found["columns"]:  # The listed counts go by name.
                found = read(public_data / "files" / expected["file"], ReadOptions(code="")).summary()
            assert found["items"] == int(expected["items"])
            if expected["top_item"]:
                assert found["top_items"][0] == {
                    "item": expected["top_item"],
                    "count": int(expected["top_count"]),
                }
