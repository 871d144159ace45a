"""What editors and `help()` know of the calls that take settings as keywords."""

import inspect
import re
from dataclasses import fields

import pytest

from mining.baskets import Baskets
from mining.core.job import Job
from mining.errors import InputError
from mining.itemsets import Itemsets, mine_itemsets
from mining.proposals import loosened, starting_thresholds
from mining.reading import ReadOptions, read_baskets
from mining.reading.options import ReadKeywords
from mining.rules import Rules, mine_rules
from mining.saved import Saved
from mining.slices import Slice, SliceKeywords
from mining.thresholds import ThresholdKeywords, Thresholds

TAKERS = {
    Thresholds: [
        mine_itemsets,
        mine_rules,
        Itemsets.filter,
        Itemsets.rules,
        Rules.filter,
        Saved.itemsets,
        Saved.rules,
    ],
    Slice: [Baskets.where],
    ReadOptions: [read_baskets],
}
SCRIPT = """
from mining.itemsets import mine_itemsets
from mining.proposals import loosened, starting_thresholds
from mining.reading import read_baskets
from mining.rules import mine_rules
from mining.slices import Slice

baskets = read_baskets("sales.csv", basket=["store", "receipt"], item="sku", layout="item-per-line")
baskets.where(start="2024-01-01", hours=(17, 19), weekdays=["sat", "sun"], attributes={"payment": "card"})
baskets.where(Slice(windows="storm=2024-09-09..2024-09-15", months="oct-dec", hours="17-19"), stores=7)
itemsets = mine_itemsets(baskets, min_count=50, min_value=3, values={"Beer": 2}, kind="closed")
rules = mine_rules(baskets, starting_thresholds(baskets), consequent="Beer", max_consequent=None)
rules.filter(min_lift=2, consequent=["Spaghetti"]).top(10, by="confidence")
read_baskets("sales.csv", itme="sku")  # rejected
baskets.where(weekday="sat")  # rejected
mine_itemsets(baskets, min_suport=0.1)  # rejected
mine_rules(baskets, min_suport=0.1)  # rejected
mine_rules(baskets, min_support="0.1")  # rejected
itemsets.filter(min_suport=0.1)  # rejected
itemsets.rules(min_suport=0.1)  # rejected
rules.filter(min_suport=0.1)  # rejected
starting_thresholds(baskets, min_suport=0.1)  # rejected
loosened(baskets, rules.thresholds, min_suport=0.1)  # rejected
"""


@pytest.mark.parametrize(
    ("keywords", "settings"),
    [(ThresholdKeywords, Thresholds), (SliceKeywords, Slice), (ReadKeywords, ReadOptions)],
)
def test_the_keywords_are_the_fields(keywords, settings):
    assert list(keywords.__annotations__) == [field.name for field in fields(settings)]


def test_mypy_rejects_misspelt_keywords_and_nothing_else(python, tmp_path):
    (script := tmp_path / "script.py").write_text(SCRIPT.replace("rejected", "type: ignore"))
    # With the first flag, a line that is marked but passes is an error too.
    python("-m", "mypy", "--warn-unused-ignores", "--follow-imports=silent", script)


@pytest.mark.parametrize("settings", TAKERS)
def test_help_lists_every_setting(settings):
    for documented in (settings, *TAKERS[settings]):
        listed = re.findall(r"(?m)^\s*(\w+): ", inspect.getdoc(documented))
        assert {field.name for field in fields(settings)} <= set(listed), documented


@pytest.mark.parametrize("mine", [mine_itemsets, mine_rules])
def test_help_names_the_columns(mine):
    for column in mine(Baskets.from_lists([["milk", "eggs"]])).to_polars().columns:
        assert f"`{column}`" in mine.__doc__


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda baskets: mine_rules(baskets, 0.01), "min_support=0.01"),
        (lambda baskets: mine_itemsets(baskets, 0), "min_count=50"),
        (lambda baskets: mine_itemsets(baskets).filter(2), "min_count=50"),
        (lambda baskets: mine_itemsets(baskets).rules(0.5), "Name the setting"),
        (lambda baskets: mine_rules(baskets).filter("lift"), "Name the setting"),
        (lambda baskets: mine_rules(baskets, job=Job), "job=Job"),
        (lambda baskets: mine_rules(baskets, min_suport=0.1), "min_suport"),
        (lambda baskets: loosened(baskets, 0.01), "Name the setting"),
        (lambda baskets: baskets.where("sat"), "weekdays='sat'"),
        (lambda _: mine_rules("file.csv"), "read_baskets"),
        (lambda _: mine_itemsets([["milk"]]), "from_lists"),
        (lambda _: starting_thresholds(None), "read_baskets"),
        (lambda _: read_baskets("file.csv", "x"), "Name the option"),
    ],
)
def test_plain_misuse_says_what_to_write(call, advice):
    with pytest.raises(InputError, match=advice):
        call(Baskets.from_lists([["milk", "eggs"]]))
