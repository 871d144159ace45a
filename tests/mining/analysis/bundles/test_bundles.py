from collections import Counter
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from benchmarks.planted import from_matrix, shuffled
from mining import Baskets, InputError, Study, bundles, read_baskets


def names(*ids):
    return [f"P{one:05}" for one in ids]


@pytest.fixture(scope="module")
def held():
    """A family of five, one of three, and an item that two others each go with, apart."""
    random = np.random.default_rng(0)
    held = random.random((20_000, 80)) < 0.06
    held[:, :11] = random.random((20_000, 11)) < 0.002
    for columns, chances in (
        ([0, 1, 2, 3, 4], [0.95, 0.95, 0.7, 0.95, 0.95]),
        ([5, 6, 7], 0.9),
        ([8, 9], 1),
        ([8, 10], 1),
    ):
        held[:, columns] |= (random.random((20_000, 1)) < 0.02) & (
            random.random((20_000, len(columns))) < chances
        )
    return held


def test_planted_families_are_found_with_the_counts_and_sales_of_brute_force(held):
    amounts = held * np.random.default_rng(1).integers(1, 9, held.shape)
    baskets = replace(from_matrix(held), lines=pl.DataFrame({"amount": amounts[held].astype(float)}))
    rows = {tuple(row["items"]): row for row in bundles(baskets).to_polars().iter_rows(named=True)}
    assert len(rows) == 2 and rows[tuple(names(0, 1, 2, 3, 4))]["missing"] == "P00002"
    for ids in [0, 1, 2, 3, 4], [5, 6, 7]:
        row, pieces = rows[tuple(names(*ids))], held[:, ids].sum(axis=1)
        whole, near = pieces == len(ids), pieces == len(ids) - 1
        assert (row["count"], row["near_count"], row["any_count"]) == (
            whole.sum(),
            near.sum(),
            (pieces > 0).sum(),
        )
        assert row["missing_counts"] == (~held[near][:, ids]).sum(axis=0).tolist()
        assert (row["sales"], row["any_sales"]) == (amounts[whole][:, ids].sum(), amounts[:, ids].sum())


def test_three_pairs_that_are_never_one_basket_are_no_bundle():
    others = [[f"tea {n}", f"jam {n}"] for n in range(2000)]
    assert not len(bundles(Baskets.from_lists([["a", "b"], ["b", "c"], ["a", "c"]] * 50 + others)))


def test_shuffled_and_tiny_data_have_none_but_keep_the_columns(held):
    columns = bundles(from_matrix(held)).frame.columns
    for baskets in shuffled(from_matrix(held), 0), Baskets.from_lists([["a"]]), Baskets.from_lists([]):
        assert bundles(baskets).frame.shape == (0, len(columns))


def test_a_charge_is_no_piece_until_it_is_let_in():
    others = [[f"{kind} {n}" for kind in "wxyz"] for n in range(500)]
    baskets = Baskets.from_lists([["basil", "mint", "thyme", "POSTAGE"]] * 40 + others)
    assert bundles(baskets).frame.select("items", "missing", "sales").rows() == [
        (["basil", "mint", "thyme"], None, None)
    ]
    assert len(bundles(baskets, include_charges=True).frame["items"][0]) == 4


def test_a_named_set_is_counted_whether_or_not_it_is_a_family(held):
    study, pieces = Study(from_matrix(held)), held[:, [8, 9, 10]].sum(axis=1)
    entry = study.changed(bundles={"items": names(8, 9, 10)}).entry("bundles")
    assert entry.sentence.startswith(f"{(pieces == 3).sum()} of the {(pieces > 0).sum():,} baskets")
    with pytest.raises(InputError, match="at least 3"):
        study.changed(bundles={"items": names(8, 9, 9)}).result("bundles")


def test_the_herb_markers_of_online_retail(public_data):
    file = public_data / "files/online_retail.csv.gz"
    lines = pl.read_csv(file, infer_schema=False, encoding="utf8-lossy")
    sold = lines.filter(
        pl.col("Description").str.starts_with("HERB MARKER"), pl.col("Quantity").cast(int) > 0
    )
    pieces = Counter(sold.group_by("InvoiceNo").agg(pl.col("StockCode").n_unique())["StockCode"])
    table = bundles(read_baskets(file)).to_polars()
    (row,) = (row for row in table.iter_rows(named=True) if "HERB MARKER MINT" in row["items"])
    assert (row["count"], row["near_count"], row["any_count"]) == (pieces[6], pieces[5], pieces.total())
    assert (pieces[6], pieces.total()) == (157, 289)
    assert table["items"].explode().is_unique().all()
