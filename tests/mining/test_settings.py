import json
from pathlib import Path

import pytest

from mining import InputError, ReadOptions, Slice, Thresholds
from mining.analysis.findings.options import FindingOptions
from mining.settings import MOST_BYTES, Pin, Settings

# Files like this one are in users' hands. Never edit it: every later release must open it.
VERSION_1 = (Path(__file__).parent / "settings-version-1.json").read_text(encoding="utf-8")
ITS_MEANING = Settings(
    reading=ReadOptions(basket=["store", "receipt"], item="product", currency="€", leave_out="Bag"),
    level="category",
    slice=Slice(
        start="2024-01-01",
        windows={"storm": ("2024-09-09", "2024-09-15")},
        hours=(17, 19),
        weekdays="weekend",
        months="sep",
        stores="007",
        attributes={"payment": "card"},
    ),
    thresholds=Thresholds(min_support=0.0007, min_confidence=0.25, max_consequent=None, exclude="Fruit"),
    algorithm="eclat",
    findings=FindingOptions(top=10, order="extra_sales", what_if=2.5),
    pins=[
        Pin("finding", items=["Conditioner", "Shampoo"], note="Same shelf?"),
        Pin("rule", antecedent="Pasta", consequent="Sauces", level="category"),
        Pin("comparison", antecedent="Diapers", consequent="Beer", by="hour"),
        Pin("comparison", first=Slice(weekdays="sat"), second=Slice(weekdays="sun")),
    ],
    title="Crème of September",
    notes="Two\nlines",
)


def edited(**changes):
    return json.dumps(json.loads(VERSION_1) | changes)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_version_1_file_opens_however_an_editor_saved_it(encoding):
    assert Settings.from_json(VERSION_1.encode(encoding)) == ITS_MEANING


def test_a_version_2_file_opens():
    settings = Settings.from_json((Path(__file__).parent / "settings-version-2.json").read_bytes())
    assert (settings.rules.right, settings.rules.bounds) == (("tea",), (("lift", 1, None),))
    assert (settings.tabs, settings.two_slices.second) == ({"rules": "Scatter"}, Slice())
    (pin,) = settings.pins
    assert (pin.kind, pin.view.rule.left, pin.view.slice) == ("rule", ("milk",), Slice())
    assert (pin.then.baskets, pin.then.rows[0]["count"]) == (4, 3)


def test_a_version_1_pin_follows_the_reports_slice_unless_it_compares_slices():
    assert [pin.view.slice for pin in Settings.from_json(VERSION_1).pins] == [None, None, None, Slice()]


@pytest.mark.parametrize("settings", [ITS_MEANING, Settings(), Settings(thresholds=Thresholds())])
def test_settings_come_back_as_they_were_saved(settings):
    assert Settings.from_json(settings.to_json()) == settings


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (edited(version=3, novelty=True), "version 3"),
        (VERSION_1[:200], "damaged"),
        (b"\x89PNG\xff", "not a settings file"),
        ("[" * 100_000, "not a settings file"),
        ("[1]", "not a basketlens settings file"),
        (" " * (MOST_BYTES + 1), "larger"),
        (edited(thresholds={"min_support": 3}), "thresholds.min_support"),
        (edited(reading={"catalog": "products.csv"}), "no setting called reading.catalog"),
        (edited(pins=[{"kind": "rule", "antecedent": ["a"]}]), "pinned rule"),
        (edited(slice=7), "slice"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_cannot_be_used_says_why(text, cause):
    with pytest.raises(InputError, match=cause):
        Settings.from_json(text)


def test_a_pin_is_the_same_whatever_its_note_and_order_of_names():
    again = Pin("finding", items=["Shampoo", "Conditioner"], note="new")
    assert ITS_MEANING.has(again) and not ITS_MEANING.has(
        Pin("finding", items=again.view.finding.items, level="category")
    )
    assert ITS_MEANING.pinned(again).pins == (again, *ITS_MEANING.pins[1:])
    assert ITS_MEANING.unpinned(again).pins == ITS_MEANING.pins[1:]
    assert Settings(pins=[ITS_MEANING.pins[0], again]).pins == (again,)


@pytest.mark.parametrize(
    ("place", "steps", "order"), [(1, -1, "1023"), (1, 1, "0213"), (0, -1, "0123"), (0, 9, "1230")]
)
def test_pins_move(place, steps, order):
    pins = ITS_MEANING.pins
    assert ITS_MEANING.moved(pins[place], steps).pins == tuple(pins[int(at)] for at in order)
