"""A pin's figures then and now."""

from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest

from mining import Baskets, Settings, Slice, Study, read_baskets
from mining.export.report import compose


def month(number, share, seed=0):
    """600 baskets of pasta, of which a share holds sauce, and 600 of milk."""
    random, start = np.random.default_rng([seed, number]), datetime(2024, number, 1, 12)
    lines = []
    for at in range(1200):
        items = ["milk"] if at % 2 else ["pasta", "sauce"][: 1 + (random.random() < share)]
        lines += [(f"{number}-{at}", start + timedelta(at // 43), item) for item in items]
    return pl.DataFrame(lines, ["receipt", "time", "product"], orient="row")


def since(then, now, kind="rule", **about):
    study = Study(read_baskets(then))
    saved = study.pinned(study.pin(kind, **about or {"left": "pasta", "right": "sauce"})).settings.to_json()
    (box,) = compose(Study(read_baskets(now), Settings.from_json(saved))).boxes
    return box.then


def sauces(lines):
    return f"({len(lines.filter(product='sauce'))} of 600)"


@pytest.mark.parametrize("columns", [["receipt", "time", "product"], ["receipt", "product"]])
@pytest.mark.parametrize(
    ("share", "verdict"), [(0.5, "Chance could"), (0.7, "a rise beyond"), (0.3, "a fall beyond")]
)
def test_a_pin_is_judged_by_the_baskets_that_were_added_or_took_their_place(columns, share, verdict):
    march, april = month(3, 0.5).select(columns), month(4, share).select(columns)
    added, replaced = since(march, pl.concat([march, april])), since(march, april)
    assert f"{sauces(april)} in the 1,200 baskets added since" in added and f"{sauces(april)} now" in replaced
    assert all(
        verdict in words and f"{sauces(march)} held sauce then" in words for words in (added, replaced)
    )


def test_a_pin_whose_data_is_the_same_has_nothing_to_add():
    assert since(month(3, 0.5), month(3, 0.5)) == ""


def test_a_pin_whose_item_is_gone_keeps_what_it_said():
    words = since(month(3, 0.5), month(4, 0))
    assert "When pinned on" in words and "of baskets with pasta also hold sauce" in words


def test_a_pin_of_items_follows_the_first_one():
    study = Study(Baskets.from_lists([["tea"]] * 80 + [["jam"]] * 20))
    (pin,) = study.pinned(study.pin("items")).settings.pins
    later = Study(Baskets.from_lists([["tea"]] * 40 + [["jam"]] * 60))
    assert (
        "Of all baskets, 80% (80 of 100) held tea then, and 40% (40 of 100) now. That is a fall"
        in later.since(pin)
    )


def test_a_pin_of_past_days_is_not_judged_by_later_ones():
    study = Study(read_baskets(month(3, 0.5)), Settings(slice=Slice(end="2024-03-31")))
    (pin,) = study.pinned(study.pin("rule", left="pasta", right="sauce")).settings.pins
    assert Study(read_baskets(pl.concat([month(3, 0.5), month(4, 0.9)]))).since(pin) == ""
