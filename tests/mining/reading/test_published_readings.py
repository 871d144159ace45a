"""The tables of right readings that come with the public data."""

import csv
import os
from pathlib import Path

import pytest

from mining import InputError
from mining.reading import ReadOptions, read

FOLDER = Path(os.environ.get("BASKETLENS_PUBLIC_DATA", "none"))
# These have product codes, by which items differ a little from the table's count of names.
CODED = ("online_retail.csv.gz", "Online_Retail_part.xlsx", "superstore_semicolon.csv")


def cases(table):
    if not (FOLDER / table).exists():
        return [pytest.param(None, marks=pytest.mark.skip(reason="needs BASKETLENS_PUBLIC_DATA"))]
    with (FOLDER / table).open(encoding="utf-8") as file:
        return [pytest.param(row, id=row["file"]) for row in csv.DictReader(file)]


def figures(found, case):
    net = found.ledger.net and round(found.ledger.net, 2)
    return len(found.baskets), len(found.baskets.items), net if case["net_sales"] else None


def answered(path, question, **options):
    """The readings that the answers to a question lead to, through any further questions."""
    for choice in question.choices:
        chosen = {**options, question.option: choice}
        try:
            yield read(path, ReadOptions(**chosen))
        except InputError as further:
            if further.option not in chosen:
                yield from answered(path, further, **chosen)


@pytest.mark.parametrize("case", cases("misread/expected.csv"))
def test_files_that_invite_a_misreading(case):
    path, allowed = FOLDER / "misread" / case["file"], case["outcome"].split(" or ")
    try:
        readings = [read(path)]
    except InputError as error:
        asks = error.choices and "ask" in allowed
        assert asks or "refuse" in allowed, error
        if not asks or not case["baskets"]:
            return
        readings = answered(path, error)
    else:
        assert "read" in allowed
        if "ask" in allowed and (doubt := readings[0].baskets.unread.get("amount")):
            readings = answered(path, doubt)
    right = int(case["baskets"]), int(case["items"]), float(case["net_sales"]) if case["net_sales"] else None
    assert right in [figures(found, case) for found in readings]


@pytest.mark.slow
@pytest.mark.parametrize("case", cases("expected.csv"))
def test_files_as_analysts_published_them(case):
    found = read(FOLDER / "files" / case["file"])
    summary = found.summary()
    assert summary["baskets"] == int(case["baskets"])
    if case["file"] in CODED:
        assert summary["items"] == pytest.approx(int(case["items"]), rel=0.06)
    else:
        assert summary["items"] == int(case["items"])
    if case["top_item"] and case["file"] not in CODED:
        assert summary["top_items"][0] == {"item": case["top_item"], "count": int(case["top_count"])}
    if case["file"].startswith("superstore"):
        assert found.ledger.net == pytest.approx(2297200.86, abs=0.01)
