from datetime import datetime

import pandas as pd
import pytest

from mining import read_baskets

CHICAGO = "America/Chicago"


def times(reading, header, *cells, **options):
    lines = "".join(f"{n},{item},{cell}\n" for n, cell in enumerate(cells) for item in ("tea", "jam"))
    return reading(f"order,item,{header}\n{lines}", **options).baskets.info["time"].to_list()


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("date", "2024-07-14T02:30:00Z"),
        ("date", "2024-07-14T02:30:00.123456+00:00"),
        ("date", "2024-07-14 08:00:00 +0530"),
        ("date", "2024-07-13 19:30:00-07"),
        ("date", "2024-07-14T04:30+02:00"),
        ("date", "14.07.2024 02:30:00 UTC"),
        ("date", "20240714T023000Z"),
        ("date", '"Jul 13, 2024 7:30:00 PM PDT"'),
        ("date", "Sun Jul 14 02:30:00 UTC 2024"),
        ("date", "Sun Jul 14 2024 04:30:00 GMT+0200 (Central European Summer Time)"),
        ("date", "1720924200"),
        ("date (UTC)", "1720924200"),
        ("date (UTC)", "2024-07-14 02:30"),
        ("date,time", "2024-07-14,02:30:00Z"),
        ("date,time (UTC)", "2024-07-14,2:30 AM"),
        ("date", "2024-07-13 21:30:00"),
        ("date", "13-07-2024 9:30 PM"),
    ],
)
def test_a_time_that_says_where_it_was_taken_moves_to_the_shops_zone(reading, header, cell):
    [time] = times(reading, header, cell, time_zone=CHICAGO)
    assert time.replace(microsecond=0) == datetime(2024, 7, 13, 21, 30)


def test_conversion_follows_summer_time_and_spares_plain_dates(reading):
    found = times(
        reading, "date (UTC)", "2024-01-15 18:00", "2024-07-15 18:00", "2024-07-16", time_zone=CHICAGO
    )
    assert found == [datetime(2024, 1, 15, 12), datetime(2024, 7, 15, 13), datetime(2024, 7, 16)]


def test_a_frames_zone_is_converted_too():
    frame = pd.DataFrame(
        {"order": [1], "item": "tea", "time": [pd.Timestamp("2024-07-14 11:30", tz="Asia/Tokyo")]}
    )
    assert read_baskets(frame, time_zone=CHICAGO).info["time"][0] == datetime(2024, 7, 13, 21, 30)


@pytest.mark.parametrize(("header", "joint"), [("date", " "), ("date,time", ",")])
def test_an_hour_needs_no_minutes(reading, header, joint):
    clocks = {
        "2 PM": 14,
        "2pm": 14,
        "9 a.m.": 9,
        "12 AM": 0,
        "12 PM": 12,
        "17h": 17,
        "8 Uhr": 8,
        "2:30 PM": 14,
    }
    found = times(reading, header, *(f"2024-03-14{joint}{clock}" for clock in clocks))
    assert [time.hour for time in found] == list(clocks.values())


@pytest.mark.parametrize(("header", "joint"), [("date", " "), ("date,time", ",")])
@pytest.mark.parametrize("clock", ["25:61:00", "10:75", "10:15:99"])
def test_a_time_that_cannot_be_is_unknown_and_noted(reading, header, joint, clock):
    lines = [f"{n // 2},item {n},2024-03-14{joint}{clock if n < 2 else '09:15'}\n" for n in range(6)]
    found = reading(f"order,item,{header}\n" + "".join(lines))
    assert found.baskets.info["time"].to_list() == [None, *[datetime(2024, 3, 14, 9, 15)] * 2]
    assert clock in found.notes[0] and "line 2" in found.notes[0]
