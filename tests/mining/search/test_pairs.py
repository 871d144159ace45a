from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mining import Baskets, Job, TooManyPatterns
from mining.search import pairs
from mining.search.pairs import pair_counts


def named(baskets, found):
    names = baskets.names.to_list()
    return {(names[a], names[b]): count for a, b, count in zip(*found, strict=True)}


@given(st.lists(st.sets(st.sampled_from("abcdefgh")), max_size=30), st.integers(1, 4), st.integers(1, 50))
def test_counts_equal_brute_force_however_the_work_is_split(lists, min_count, steps):
    baskets = Baskets.from_lists(lists)
    counted = Counter(pair for basket in lists for pair in combinations(sorted(basket), 2))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pairs, "_TASK_STEPS", steps)
        found = pair_counts(baskets, min_count)
    assert named(baskets, found) == {pair: count for pair, count in counted.items() if count >= min_count}
    assert len(found.counts) == len(named(baskets, found))
    assert found.first.tolist() == sorted(found.first)


def test_a_giant_basket_in_a_range_of_100_000_products_costs_no_memory():
    baskets = Baskets.from_lists([range(100_000), range(8_000), [1, 2], [1, 2]])
    assert named(baskets, pair_counts(baskets, 3)) == {("1", "2"): 4}


def test_past_the_budget_the_error_names_the_lowest_count_that_fits():
    baskets = Baskets.from_lists([range(60), range(30), range(10), range(3)])
    with pytest.raises(TooManyPatterns) as refusal:
        pair_counts(baskets, 1, Job(budget=45))
    assert refusal.value.min_count == 3
    assert len(pair_counts(baskets, 3, Job(budget=45)).counts) == 45
