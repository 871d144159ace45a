from dataclasses import replace
from datetime import date

import polars as pl
import pytest

from data.simulation import SAMPLE, STORM
from mining import Baskets, Slice, read_baskets
from mining.analysis.slicing import choices, period_before, starters


@pytest.mark.parametrize(
    ("days", "before"),
    [
        (("2024-01-01", "2024-03-31"), ("2023-10-01", "2023-12-31")),
        (("2024-03-01", "2024-03-31"), ("2024-02-01", "2024-02-29")),
        (("2024-01-03", "2024-01-09"), ("2023-12-27", "2024-01-02")),
    ],
)
def test_the_period_before_is_as_many_months_or_days(days, before):
    assert period_before(Slice(*days, stores="A")) == Slice(*before, stores="A")
    assert period_before(Slice(windows=[days])) == Slice(*before)


def test_an_open_ended_slice_has_no_period_before():
    assert period_before(Slice(start="2024-01-01")) is period_before(Slice(date.min, date.max)) is None


def test_what_is_offered_follows_the_data():
    sample = read_baskets(SAMPLE)
    offered = choices(sample)
    assert offered.days == (date(2024, 1, 1), date(2024, 12, 31))
    assert len(offered.stores) == 6 and offered.attributes[0] == "payment=card"
    assert starters(sample)["Busiest week"].windows[0][1:] == STORM
    assert "Weekends" not in starters(sample.where(weekdays="sat"))
    bare = Baskets.from_lists([["milk"]])
    assert not any(choices(bare)) and not starters(bare)


def trading(first, last, *strays, weekdays=7):
    days = pl.date_range(date.fromisoformat(first), date.fromisoformat(last), eager=True)
    days = [day for day in days if day.weekday() < weekdays] + list(map(date.fromisoformat, strays))
    info = pl.DataFrame({"time": days}).cast(pl.Datetime)
    return replace(Baskets.from_lists([["milk"]] * len(days)), info=info)


@pytest.mark.parametrize(
    ("baskets", "month", "quarter"),
    [
        (trading("2017-01-01", "2018-01-01"), ("2017-12-01", "2017-12-31"), ("2017-10-01", "2017-12-31")),
        (trading("2017-01-01", "2017-12-30"), ("2017-11-01", "2017-11-30"), ("2017-07-01", "2017-09-30")),
        # The year ends on a Sunday, when this shop is closed.
        (
            trading("2017-01-01", "2017-12-31", weekdays=5),
            ("2017-12-01", "2017-12-31"),
            ("2017-10-01", "2017-12-31"),
        ),
        (
            trading("2017-01-01", "2017-08-20", "2019-05-05"),
            ("2017-07-01", "2017-07-31"),
            ("2017-04-01", "2017-06-30"),
        ),
        (trading("2017-01-15", "2017-05-10"), ("2017-04-01", "2017-04-30"), None),
        (trading("2017-01-15", "2017-02-10"), None, None),
    ],
)
def test_presets_take_complete_periods(baskets, month, quarter):
    offered = starters(baskets)
    assert offered.get("Latest month") == (month and Slice(*month))
    assert offered.get("Latest quarter") == (quarter and Slice(*quarter))


def test_a_week_that_is_cut_short_is_not_the_busiest():
    offered = starters(trading("2024-01-01", "2024-01-16", *["2024-01-16"] * 50, "2024-01-09"))
    assert offered["Busiest week"].windows[0][1:] == (date(2024, 1, 8), date(2024, 1, 14))
