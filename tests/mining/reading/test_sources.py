"""Folders, standard input, SQLite files and real database servers give what a plain file gives."""

import io
import sqlite3
import sys
from contextlib import closing
from datetime import datetime

import polars as pl
import pytest

from mining import InputError, read_baskets
from mining.cli import main
from mining.reading import Query, Upload
from tests import databases

LINES = pl.DataFrame(
    [
        (
            f"R{receipt:03}",
            datetime(2024, 3, 13 + receipt % 9, 9 + receipt % 8),
            f"00{receipt % 2}",
            item,
            price,
        )
        for receipt in range(30)
        for item, price in [("tea", 2.5), ("Crème", 1.25), ("50% off; jam", 3.0)][: 1 + receipt % 3]
    ],
    ["receipt", "time", "store", "product", "amount"],
    orient="row",
)
CREATE = "CREATE TABLE sales (receipt TEXT, time {}, store TEXT, product TEXT, amount DECIMAL(8, 2))"
INSERT = "INSERT INTO sales VALUES " + ", ".join(str((*map(str, row),)) for row in LINES.rows())


def content(baskets):
    items = [baskets.names.gather(baskets.rows[at]).to_list() for at in range(len(baskets))]
    facts = baskets.info.select(pl.col("basket", "time", "store").cast(pl.String)).rows()
    return sorted(zip(facts, items, strict=True)), baskets.lines["amount"].sum()


EXPECTED = content(read_baskets(LINES))


def command(capsys, *words):
    with pytest.raises(SystemExit) as ended:
        main([str(word) for word in words])
    return ended.value.code or 0, *capsys.readouterr()


def test_a_folder_of_monthly_files_is_one_file(tmp_path):
    for day, part in LINES.group_by(pl.col("time").dt.day()):
        part.write_csv(tmp_path / f"{day[0]}.csv")
    for other in ("README.md", ".hidden.csv", "~$open.xlsx", "_SUCCESS"):
        (tmp_path / other).write_text("not, data")
    assert content(read_baskets(tmp_path)) == content(read_baskets(f"{tmp_path}/")) == EXPECTED


def test_parquet_parts_join_up_with_the_columns_in_their_folders_names(tmp_path):
    for (store,), rows in LINES.sample(fraction=1, shuffle=True, seed=0).group_by("store"):
        (folder := tmp_path / f"store={store}").mkdir()
        for at, part in enumerate(rows.drop("store").iter_slices(11)):
            part.write_parquet(folder / f"part-{at}.parquet")
    assert content(read_baskets(tmp_path)) == EXPECTED


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "no data file"),
        ({"_delta_log/0.json": "{}"}, "Delta"),
        ({"a.csv": "order,item\n1,a", "b.csv": "order,item,qty\n1,a,2"}, "a.csv and b.csv"),
    ],
)
def test_a_folder_that_is_not_one_table_says_why(tmp_path, files, cause):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        read_baskets(tmp_path)


def test_no_output_is_written_into_a_folder_that_is_read(tmp_path, capsys):
    LINES.write_csv(tmp_path / "march.csv")
    assert command(capsys, "items", tmp_path, "-o", tmp_path / "items.csv")[0] == 2
    assert [path.name for path in tmp_path.iterdir()] == ["march.csv"]


def test_a_dash_is_standard_input(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(LINES.write_csv().encode())))
    assert command(capsys, "items", "-", "--format", "csv")[1].splitlines()[1].startswith("tea,30,")


@pytest.fixture
def sqlite_file(tmp_path):
    """Still open in the program that wrote it, so that its rows are in the log beside it."""
    with closing(sqlite3.connect(path := tmp_path / "shop.db")) as link:
        link.executescript(f"PRAGMA journal_mode = WAL; {CREATE.format('TEXT')}; {INSERT};")
        yield path, link


def test_an_sqlite_file_is_read_in_place_by_name_by_url_or_by_query(sqlite_file):
    path, _ = sqlite_file
    assert content(read_baskets(path)) == content(read_baskets(f"sqlite:///{path}")) == EXPECTED
    assert read_baskets(path, query="SELECT * FROM sales WHERE product <> 'tea';").items == [
        "50% off; jam",
        "Crème",
    ]


def test_an_uploaded_sqlite_file_asks_which_table(sqlite_file):
    path, link = sqlite_file
    link.executescript("CREATE TABLE staff (name); PRAGMA wal_checkpoint(TRUNCATE)")
    upload = Upload("shop.db", path.read_bytes())
    with pytest.raises(InputError) as asked:
        read_baskets(upload)
    assert (asked.value.option, asked.value.choices) == ("sheet", ("sales", "staff"))
    assert content(read_baskets(upload, sheet="sales")) == EXPECTED
    with pytest.raises(InputError, match="Cannot read shop"):
        read_baskets(Upload("shop.db", upload.data[:150]))


@pytest.fixture(scope="module", params=["postgresql", "mariadb", "sqlite"])
def database(request, require, tmp_path_factory):
    if request.param == "sqlite":
        url = f"sqlite:///{tmp_path_factory.mktemp('sqlite')}/shop.db"
        databases.execute(url, CREATE.format("TEXT"), INSERT)
        yield url
        return
    require(databases.POSTGRES if request.param == "postgresql" else databases.MARIADB, request.param)
    with getattr(databases, request.param)() as url:
        databases.execute(url, CREATE.format("TIMESTAMP"), INSERT.replace("%", "%%"))
        yield url


def test_a_table_and_a_query_give_what_the_file_gives(database):
    assert content(read_baskets(database, table="sales")) == EXPECTED
    query = "SELECT * FROM sales WHERE product LIKE '%' ORDER BY receipt -- all of them"
    assert content(read_baskets(database, query=query)) == EXPECTED


def test_a_join_may_give_a_name_twice(database):
    rows = Query(
        database, "SELECT a.receipt, b.receipt FROM sales a JOIN sales b ON a.receipt = b.receipt"
    ).rows()
    assert rows.columns == ["receipt", "receipt (2)"] and len(rows) == 140


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM sales",
        "DELETE FROM sales RETURNING *",
        "WITH gone AS (DELETE FROM sales RETURNING *) SELECT * FROM gone",
        "DROP TABLE sales",
        "SELECT * FROM sales; COMMIT; DELETE FROM sales",
        "COMMIT; DELETE FROM sales; COMMIT; SELECT 1",
    ],
)
def test_nothing_can_be_changed(database, statement):
    with pytest.raises(InputError, match="Cannot read"):
        read_baskets(database, query=statement)
    assert databases.execute(database, "SELECT count(*) FROM sales") == [(len(LINES),)]


def test_a_query_ends_at_its_limits(database):
    endless = "FROM sales a, sales b, sales c, sales d, sales e, sales f, sales g"
    with pytest.raises(InputError, match="more than 1,000 rows"):
        Query(database, f"SELECT a.receipt {endless}", max_rows=1000).rows()
    with pytest.raises(InputError, match="took more than"):
        Query(database, f"SELECT max(a.amount * g.amount + d.amount) {endless}", timeout=0.3).rows()


def test_a_mistake_is_told_in_the_databases_words(database):
    with pytest.raises(InputError, match="sails"):
        read_baskets(database, table="sails")
    with pytest.raises(InputError, match="no rows"):
        read_baskets(database, query="SELECT * FROM sales WHERE 1 = 0")


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_postgresqls_own_types_arrive_as_they_read(database):
    uuid = "123e4567-e89b-12d3-a456-426614174000"
    databases.execute(database, "CREATE TYPE way AS ENUM ('card')")
    query = f"SELECT '{uuid}'::uuid a, 'card'::way b, 1234.5::money c, 0.10::numeric d, ARRAY['x', 'y'] e"
    assert Query(database, query).rows().row(0) == (uuid, "card", "1234.50", "0.10", ["x", "y"])


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_the_password_reaches_no_message_settings_file_or_report(database, tmp_path, capsys):
    files = tmp_path / "report.html", tmp_path / "settings.json"
    ran = command(capsys, "report", database, "--table", "sales", "-o", files[0], "--save-settings", files[1])
    assert ran[0] == 0
    said = [*ran[1:], *(file.read_text() for file in files), repr(Query(database))]
    unescaped = database.replace("%2F", "/").replace("%40", "@")
    for url in (database.replace("ann:", "bob:"), unescaped, f"no{database}", database):
        for flags in ([], ["--table", "sails"]):
            status, *words = command(capsys, "items", url, *flags)
            assert status == 2
            said += words
    assert not any("s3cret" in text or "word@9" in text for text in said)
