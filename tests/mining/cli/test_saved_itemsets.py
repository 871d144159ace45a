import polars as pl
import pytest


@pytest.fixture
def mined(run):
    assert run("itemsets till.csv --min-count 5 --stores A -o mined.parquet").status == 0
    return run


@pytest.mark.parametrize(
    "command", ["rules --hide-redundant", "itemsets --kind closed", "itemsets --min-count 9"]
)
def test_a_saved_file_stands_in_for_the_data(mined, command):
    expected = mined(f"{command.replace(' ', ' till.csv --min-count 5 ', 1)} --stores A --format json").rows
    assert mined(f"{command} mined.parquet --format json").rows == expected != []


def test_the_file_is_still_a_table_with_codes(mined):
    assert pl.read_parquet("mined.parquet").row(0) == (["pasta"], ["01"], 1, 20, 20 / 30)


def test_the_top_of_a_result_is_a_plain_table(run):
    from mining.saved import is_saved

    assert run("itemsets till.csv --top 2 -o top.parquet").status == 0
    assert len(pl.read_parquet("top.parquet")) == 2 and not is_saved("top.parquet")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("rules --min-count 4", "mined with a support of 17% (5 baskets)"),
        ("rules --hours 9-12", "--hours cannot be applied"),
        ("rules --hide-unconfirmed", "needs the receipts"),
        ("findings", "needs the receipts"),
        ("itemsets -o mined.parquet", "one of the input files"),
    ],
)
def test_what_the_file_cannot_give_is_refused(mined, command, words):
    assert words in mined(f"{command} mined.parquet").error
