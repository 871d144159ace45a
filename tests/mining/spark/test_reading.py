"""On a real cluster, files and frames give the baskets that they give on one machine."""

import gzip
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import mining
from mining import spark
from mining.spark.sources import HEAD_ROWS
from tests.harness import ROOT

SAMPLE = ROOT / "data" / "supermarket.parquet"


def assert_alike(source, local=None, /, *, slice=None, level=None, min_count=1, **options):
    """Returns the local baskets."""
    baskets = mining.read_baskets(source if local is None else local, **options).where(slice)
    baskets = baskets.roll_up(level) if level else baskets
    with spark.read_baskets(source, slice=slice, level=level, partitions=3, **options) as remote:
        assert len(remote) == len(baskets)
        assert_frame_equal(remote.catalog, baskets.catalog)
        assert remote.counts.tolist() == baskets.counts.tolist()
        found = spark.mine_itemsets(remote, min_count=min_count)
    assert_frame_equal(found.to_polars(), mining.mine_itemsets(baskets, min_count=min_count).to_polars())
    return baskets


def random_lines(baskets, seed=0):
    """Four lines for each basket."""
    items = np.random.default_rng(seed).zipf(1.6, 4 * baskets) % 30
    return pl.DataFrame({"receipt": np.arange(4 * baskets) // 4, "product": [f"Item {n}" for n in items]})


def test_returns_and_a_time_slice(cluster, tmp_path):
    sales = pl.read_parquet(SAMPLE).head(120_000)
    returns = sales.gather_every(9).with_columns(-pl.col("quantity", "amount"))
    pl.concat([sales, returns]).write_csv(tmp_path / "till.csv")
    slice = mining.Slice(start="2024-02-01", hours="16-20", weekdays="tue-sat")
    baskets = assert_alike(tmp_path / "till.csv", slice=slice, min_count=8)
    assert 0 < len(baskets.rows.ids) < len(mining.read_baskets(sales).where(slice).rows.ids)


def test_what_only_the_whole_file_can_settle(cluster, tmp_path):
    """The order of dates, the decimal mark and the commonest spellings all show only after the first rows."""
    lines = ["receipt;product;store;date;quantity"]
    for row, (receipt, product) in enumerate(random_lines(30_000).iter_rows()):
        spelled = str.upper if row > HEAD_ROWS + 5000 else str
        date = "04/25/2024" if receipt == 29_999 else f"0{receipt % 5 + 1}/04/2024"
        store, quantity = "North" if receipt % 2 else "007", "0,5" if row == 100_000 else "1,000"
        lines.append(f"{receipt};{spelled(product)};{spelled(store)};{date};{quantity}")
    lines += [f"21;Rare;North;02/04/2024;{quantity}" for quantity in ("1,500", "-2")]
    (tmp_path / "till.csv").write_text("\n".join(lines))
    baskets = assert_alike(tmp_path / "till.csv", slice=mining.Slice(months=2, stores="NORTH"), min_count=100)
    assert len(baskets) == 3000 and "ITEM 1" in baskets.items and "Rare" not in baskets.items


def test_receipt_numbers_that_come_again_late_are_split(cluster, tmp_path):
    day = pl.col("receipt") // 15_000
    random_lines(20_000).with_columns(
        pl.col("receipt") % 15_000 // 2,
        store=pl.when(day > 0).then(pl.col("receipt") % 2).otherwise(0),
        time=datetime(2024, 3, 1, 9) + pl.duration(days=day, minutes=pl.col("receipt") % 2),
    ).write_parquet(tmp_path / "till.parquet", row_group_size=10_000)
    assert len(assert_alike(tmp_path / "till.parquet", min_count=100)) == 7500 + 5000


def test_a_folder_of_files_that_differ_in_small_ways(cluster, tmp_path):
    titled = 'Sales report\n\nreceipt,product,qty\n007,Crème,1\n7,"salt, coarse",1\n7,7" plate,2\n,Lost,1\n'
    turned = b"PRODUCT;RECEIPT;QTY\r\nNA;007;1\r\n milk ;7;1\r\nMILK;8;1\r\nMilk;9;1\r\n"
    files = {
        "a.csv": titled.encode(),
        "b 50%.csv.gz": gzip.compress(turned),
        "c.csv": b"\xef\xbb\xbfreceipt,product,qty\n8,milk,-1\n9,007,1\n9,7,1\nTotal,,9\n",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "_SUCCESS").touch()
    baskets = assert_alike(tmp_path, [tmp_path / name for name in files], split_receipts=False)
    assert len(baskets) == 3 and {"007", "7", "NA", "milk"} < set(baskets.items)


def test_line_breaks_in_cells_across_the_blocks_of_a_file(cluster, tmp_path):
    random_lines(4000).with_columns(note=pl.lit("left, at\nthe door\n" * 12)).write_csv(tmp_path / "till.csv")
    assert len(assert_alike(tmp_path / "till.csv", min_count=100)) == 4000


def test_a_basket_per_line_with_id_and_epoch_time(cluster, tmp_path):
    lists = (
        random_lines(60_000)
        .group_by("receipt", maintain_order=True)
        .agg(pl.col("product").unique(maintain_order=True))
    )
    lines = (f"K{at:X}9,{1446864190 + 61 * at},{','.join(items)}\n" for at, items in lists.iter_rows())
    (tmp_path / "till.txt").write_text("".join(lines))
    baskets = assert_alike(
        tmp_path / "till.txt", slice=mining.Slice(hours="22-2"), time_zone="Asia/Tokyo", min_count=100
    )
    assert 9000 < len(baskets) < 11_000


def test_parquet_keeps_its_time_zone_and_gives_category_levels(cluster, tmp_path):
    zoned = pl.col("time").cast(pl.Datetime("ns", "UTC")).dt.convert_time_zone("America/Chicago")
    pl.read_parquet(SAMPLE).head(30_000).with_columns(zoned).write_parquet(tmp_path / "till.parquet")
    slice = mining.Slice(hours="8-12", attributes="payment=card")
    assert len(assert_alike(tmp_path / "till.parquet", slice=slice, level="category", min_count=20)) > 500


def test_folders_named_after_a_column_give_that_column(cluster, tmp_path):
    lines = random_lines(200).with_columns(
        pl.col("receipt") // 2, store=pl.format("00{}", pl.col("receipt") % 2)
    )
    for (store,), part in lines.group_by("store"):
        (tmp_path / f"store={store}").mkdir()
        part.drop("store").write_parquet(tmp_path / f"store={store}" / "part.parquet")
    assert len(assert_alike(tmp_path, lines, slice=mining.Slice(stores="001"), min_count=5)) == 100


def test_a_dataframe_with_long_ids_odd_names_and_instants(cluster):
    start, names = datetime(2024, 7, 1, tzinfo=UTC), ["`a.b`", "*", "time"]
    rows = [
        (10**19 + receipt, product, start + timedelta(hours=receipt))
        for receipt, product in random_lines(48).iter_rows()
    ]
    frame = cluster.createDataFrame(
        [(Decimal(id), *rest) for id, *rest in rows], "a decimal(20,0), b string, c timestamp"
    )
    local = pl.DataFrame([(str(id), *rest) for id, *rest in rows], names, orient="row")
    local = local.with_columns(pl.col("time").dt.convert_time_zone("Europe/Paris"))
    cluster.conf.set("spark.sql.session.timeZone", "Europe/Paris")
    try:
        baskets = assert_alike(
            frame.toDF(*names), local, basket=names[0], item="*", slice=mining.Slice(hours="0-3")
        )
    finally:
        cluster.conf.unset("spark.sql.session.timeZone")
    assert len(baskets) == 6


def test_a_dataframe_of_lists_needs_no_ids(cluster):
    lists = [["tea", "jam"], ["tea"], [], ["jam", "tea", "007"]] * 5
    found = spark.mine_rules(cluster.createDataFrame([(items,) for items in lists], "items array<string>"))
    assert_frame_equal(found.to_polars(), mining.mine_rules(mining.Baskets.from_lists(lists)).to_polars())


def test_a_catalog_names_the_items(cluster, tmp_path):
    sales = pl.read_parquet(SAMPLE).head(5000)
    sales.select("receipt", "sku").write_csv(tmp_path / "till.csv")
    catalog = sales.select("sku", "product", "department").unique(maintain_order=True)
    assert "Bananas" in assert_alike(tmp_path / "till.csv", catalog=catalog, min_count=10).items


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (None, {}, "There is no file or folder at .*till"),
        (b"", {}, "holds no data"),
        (b"PK\x03\x04", {}, "only delimited text and Parquet"),
        (b"PAR1 cut off", {}, "cannot be read as Parquet"),
        (b"receipt,product\n1,a\n1,b\n", {"item": "sku"}, "no column called 'sku'"),
        (b"receipt,product\n1,a\n1,b\n", {"slice": mining.Slice(months=1)}, "needs data with dates"),
        (b"receipt,product\n" + b"1,a\n2,b\n" * HEAD_ROWS + b"3,a,b\n", {}, "Line 100,002 .* has 3 cells"),
    ],
    ids=["missing", "empty", "workbook", "damaged", "column", "slice", "late fault"],
)
def test_bad_input_gets_one_message(cluster, tmp_path, content, options, words):
    if content is not None:
        (tmp_path / "till").write_bytes(content)
    with pytest.raises(mining.InputError, match=words) as caught:
        spark.read_baskets(tmp_path / "till", **options)
    assert "\n" not in str(caught.value)


def test_renamed_products_and_namesakes_are_the_same_items_as_on_one_machine(cluster, tmp_path):
    receipt, sku = pl.col("receipt"), pl.col("sku")
    name = (
        pl.when(sku == "P1", receipt > 9000).then(pl.lit("New tea"))
        .when(sku == "P2", receipt % 2 == 0).then(pl.lit("Large jam"))
        .when(sku.is_in(["P3", "P4"])).then(pl.lit("Deluxe"))
        .otherwise("product")
    )  # fmt: skip
    random_lines(12_000).with_columns(sku=pl.col("product").str.replace("Item ", "P")).with_columns(
        product=name,
        category=pl.when(sku == "P3").then(pl.lit("Meat")).otherwise(pl.lit("Dry")),
        time=datetime(2024, 3, 1) + pl.duration(minutes=receipt),
    ).write_csv(tmp_path / "till.csv")
    items = assert_alike(tmp_path / "till.csv", leave_out=["P5"], min_count=100).items
    assert {"New tea", "Large jam", "Item 2", "Deluxe (Meat)", "Deluxe (Dry)"} < set(items)
    assert not {"Item 1", "Item 5"} & set(items)


def test_a_known_export_whose_statuses_show_late(cluster, tmp_path):
    late = pl.col("receipt") > 14_000
    status = pl.when(late & (pl.col("receipt") % 3 == 0)).then(pl.lit("voided")).otherwise(pl.lit("paid"))
    random_lines(15_000).select(
        pl.format("#{}", "receipt").alias("Name"),
        pl.when(pl.col("receipt").is_first_distinct()).then(status).alias("Financial Status"),
        pl.col("product").alias("Lineitem name"),
        pl.lit(1).alias("Lineitem quantity"),
    ).write_csv(tmp_path / "orders.csv")
    assert len(assert_alike(tmp_path / "orders.csv", min_count=100)) == 15_000 - 333


@pytest.mark.parametrize("text", ["receipt,product\n1,tea\n1,jam\n2,tea\n", "tea,jam\ntea\nham,tea,jam\n"])
def test_files_that_hold_the_same_receipts_are_refused(cluster, tmp_path, text):
    for name in "may.csv", "copy.csv":
        (tmp_path / name).write_text(text)
    with pytest.raises(mining.InputError, match="hold the same"):
        spark.read_baskets(tmp_path, partitions=2)


def test_an_encoding_other_than_utf_8_has_to_be_named(cluster, tmp_path):
    (tmp_path / "till.csv").write_bytes("receipt,product\n1,Crème brûlée\n1,Thé\n2,Thé\n".encode("cp1252"))
    with pytest.raises(mining.InputError) as question:
        spark.read_baskets(tmp_path / "till.csv")
    assert question.value.option == "encoding"
    assert assert_alike(tmp_path / "till.csv", encoding="cp1252").items == ["Crème brûlée", "Thé"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda part: part.rename({"product": "item"}), "only one has item and product"),
        (lambda part: part.with_columns(pl.col("time").dt.replace_time_zone("Asia/Tokyo")), "zones"),
    ],
)
def test_a_parquet_part_unlike_the_others_is_refused(cluster, tmp_path, change, words):
    lines = random_lines(50).with_columns(time=datetime(2024, 3, 1, 12))
    lines[:120].write_parquet(tmp_path / "a.parquet")
    change(lines[120:]).write_parquet(tmp_path / "b.parquet")
    with pytest.raises(mining.InputError, match=words):
        spark.read_baskets(tmp_path)


@pytest.mark.parametrize("path", ["", "year=2024", "*/*.parquet"])
def test_a_delta_table_is_refused_from_any_way_in(cluster, tmp_path, path):
    (tmp_path / "_delta_log").mkdir()
    random_lines(5).write_parquet(tmp_path / "year=2024" / "part.parquet", mkdir=True)
    for read in [spark.read_baskets, *([] if "*" in path else [mining.read_baskets])]:
        with pytest.raises(mining.InputError, match="Delta"):
            read(tmp_path / path)


def test_names_with_brackets_are_no_patterns_and_a_readme_is_no_data(cluster, tmp_path):
    (folder := tmp_path / "sales [1] 50%").mkdir()
    for name, part in zip(["a[1].csv", "{b}.csv"], random_lines(50).iter_slices(120), strict=True):
        part.write_csv(folder / name)
    (folder / "README.md").write_text("Exported each night.\n")
    assert len(assert_alike(folder)) == 50
    assert len(assert_alike(folder / "a[1].csv")) == 30


def test_of_equally_common_spellings_the_first_is_shown(cluster, tmp_path):
    (tmp_path / "a.txt").write_text("jam,TEA,tea\nHam,bun,egg\nbun,egg\nEGG,ham\nEGG,Jam\n")
    (tmp_path / "b.txt").write_text("rye,BUN\nBUN,Rye,oil\n")
    baskets = assert_alike(tmp_path, layout="basket-per-line", header=False)
    assert baskets.items == ["Ham", "TEA", "bun", "egg", "jam", "oil", "rye"]
