from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from mining import Baskets
from mining.analysis.overview.totals import basket_sizes, item_frequencies
from mining.charts.items import size_plot

BASKETS = Baskets.from_lists([["milk", "tea"], ["tea"]])


@pytest.mark.filterwarnings("error")
def test_an_empty_slice_has_no_frequencies_and_no_sizes():
    none = BASKETS.keep(np.zeros(2, bool))
    assert item_frequencies(none).is_empty() and not size_plot(basket_sizes(none)).data


def test_a_level_named_like_a_figure_stands_beside_it():
    catalog = BASKETS.catalog.hstack([pl.Series("count", ["pint", "box"])])
    table = item_frequencies(replace(BASKETS, catalog=catalog))
    assert table["count"].to_list() == [2, 1] and table["count (category)"].to_list() == ["box", "pint"]
