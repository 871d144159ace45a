from dataclasses import replace
from datetime import date, datetime

import polars as pl
import pytest

from mining import Baskets, InputError
from mining.analysis.overview.demand import demand_by_day, demand_by_hour
from mining.charts.time import day_plot, week_plot

TIMES = [datetime(2023, 12, 31, 23, 59), datetime(2024, 1, 1), datetime(2024, 1, 1, 0, 59), None]
UNTIMED = Baskets.from_lists([["milk"], ["milk", "eggs"], ["eggs"], ["milk"]])
BASKETS = replace(UNTIMED, info=pl.DataFrame({"time": TIMES}))


def test_demand_is_counted_by_day_and_by_hour_of_the_week():
    assert demand_by_day(BASKETS).to_polars()["count"].to_list() == [1, 2]
    by_day = demand_by_day(BASKETS, "milk").to_polars().rows()
    assert by_day == [(date(2023, 12, 31), 1, 1, 1.0), (date(2024, 1, 1), 2, 1, 0.5)]
    assert demand_by_hour(BASKETS, "eggs").to_polars().rows() == [(1, 0, 2, 2, 1.0), (7, 23, 1, 0, 0.0)]


def test_the_charts_put_each_count_in_its_place():
    assert day_plot(demand_by_day(BASKETS, "milk")).data[0].customdata[1] == "1 of 2 baskets, 50%"
    cells = week_plot(demand_by_hour(BASKETS)).data[0].z
    assert (cells[0][0], cells[6][23], cells[3][12]) == (2, 1, None)


def test_data_without_times_says_so():
    with pytest.raises(InputError, match="dates"):
        demand_by_day(UNTIMED)
