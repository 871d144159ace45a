from dataclasses import replace
from datetime import datetime

import polars as pl
import pytest

from mining import Baskets, Slice, Thresholds
from mining.analysis.findings.options import FindingOptions
from mining.fitting import fit
from mining.settings import Pin, Settings

BARE = Baskets.from_lists([["pasta", "sauce"], ["milk"]])
APRIL = replace(
    BARE,
    catalog=BARE.catalog.with_columns(aisle=pl.Series(["dairy", "dry", None])),
    info=pl.DataFrame({"time": [datetime(2024, 4, 1, 9), datetime(2024, 4, 2, 18)], "store": ["A", "B"]}),
)


def test_settings_that_fit_stay_as_they_are():
    pins = [
        Pin("finding", items=["dry", "(uncategorised)"], level="aisle"),
        Pin("comparison", first=Slice(hours=9)),
    ]
    settings = Settings(
        level="aisle", slice=Slice(stores="A"), thresholds=Thresholds(exclude="dry"), pins=pins
    )
    assert fit(settings, APRIL) == (settings, [])


@pytest.mark.parametrize(
    ("saved", "fitted", "named", "serious"),
    [
        ({"level": "shelf"}, {}, "shelf", True),
        ({"slice": Slice(end="2024-03-31", stores="A")}, {"slice": Slice(stores="A")}, "31 Mar 2024", True),
        ({"slice": Slice(start="2024-03-01", end="2024-03-31")}, {}, "1 to 31 Mar 2024", True),
        ({"slice": Slice(attributes="payment=card")}, {}, "payment card", True),
        ({"slice": Slice(stores="A", hours=18)}, {}, "No basket is in the slice", True),
        ({"slice": Slice(stores=["A", "C"])}, {"slice": Slice(stores=["A", "C"])}, "store C", False),
        ({"thresholds": Thresholds(exclude="bag")}, {"thresholds": Thresholds()}, "bag", False),
        ({"thresholds": Thresholds(consequent="tea")}, {"thresholds": Thresholds()}, "tea", True),
        (
            {"thresholds": Thresholds(consequent=["tea", "milk"])},
            {"thresholds": Thresholds(consequent="milk")},
            "tea",
            False,
        ),
        ({"thresholds": Thresholds(min_value=5)}, {"thresholds": Thresholds()}, "prices", True),
        ({"algorithm": "magic"}, {}, "magic", False),
        (
            {"findings": FindingOptions(hide_same_category=True), "level": "aisle"},
            {"level": "aisle"},
            "categories",
            False,
        ),
    ],
)
def test_what_no_longer_fits_is_named_and_the_rest_applies(saved, fitted, named, serious):
    settings, (misfit,) = fit(Settings(**saved), APRIL)
    assert (settings, misfit.serious) == (Settings(**fitted), serious)
    assert named in misfit.message


@pytest.mark.parametrize(
    ("pin", "named"),
    [
        (Pin("finding", items=["pasta", "pesto"]), "no 'pesto'"),
        (Pin("rule", antecedent="dry", consequent="dairy", level="aisle"), "level 'aisle'"),
        (Pin("comparison", antecedent="pasta", consequent="sauce", by="hour"), "no 'hour'"),
        (Pin("comparison", first=Slice(stores="C")), "No basket is in store C"),
    ],
)
def test_a_pin_that_cannot_be_counted_is_named_and_kept(pin, named):
    settings, (misfit,) = fit(Settings(pins=[pin]), BARE)
    assert settings.pins == (pin,) and named in misfit.message


def test_a_level_may_be_named_like_a_pattern():
    baskets = Baskets.from_lists([["milk", "tea"]])
    baskets = replace(baskets, catalog=baskets.catalog.hstack([pl.Series("^a$", ["cold", "hot"])]))
    assert fit(Settings(pins=[Pin("finding", items=["cold", "hot"], level="^a$")]), baskets)[1] == []
