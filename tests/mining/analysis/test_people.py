from dataclasses import replace

import polars as pl
import pytest

from mining import Baskets, InputError
from mining.analysis.people import Customers

REGULARS = [f"c{at % 100}" for at in range(300)]


def of(ids):
    baskets = Baskets.from_lists([["tea"]] * len(ids))
    return Customers.of(replace(baskets, info=pl.DataFrame({"customer": ids}, {"customer": pl.String})))


@pytest.mark.parametrize("guests", [[None], ["0"], ["0000"], ["Guest"], ["9999"] * 50, ["T1", "T2"] * 90])
def test_guests_are_no_customers(guests):
    customers = of(guests + REGULARS)
    assert customers.known.tolist() == [False] * len(guests) + [True] * 300
    assert customers.ids.gather(customers.numbers[customers.known]).to_list() == REGULARS
    assert f"(300 of {300 + len(guests)})" in customers.coverage
    assert ("Taken for guests" in customers.coverage) == (len(guests) > 1)


@pytest.mark.parametrize("ids", [["keen"] * 25 + REGULARS, ["only"] * 500, ["a"] * 400 + ["b"] * 100])
def test_a_keen_customer_is_still_one(ids):
    assert of(ids).known.all()


def test_data_without_customers_says_so():
    assert of([None, "0"]).coverage == "No basket has a known customer."
    with pytest.raises(InputError, match="customers"):
        Customers.of(Baskets.from_lists([["tea"]]))
