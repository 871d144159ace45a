"""What small random baskets cannot show about the Apriori and FP-Growth families and brute force."""

import threading
from math import comb

import numpy as np
import pytest
from polars.testing import assert_frame_equal

from mining import Baskets, Cancelled, InputError, Job, TooManyPatterns, mine_itemsets, read_baskets
from mining.algorithms import apriori_dp, apriori_tid, bonsai, levelwise
from mining.algorithms.kernels import fptree, output
from mining.algorithms.kernels.problem import Limits
from mining.analysis.synthetic import generate_baskets

APRIORIS = ["apriori", "apriori-dp", "apriori-tid"]
ALL = [*APRIORIS, "fpgrowth", "fp-bonsai"]
ONE_BIG_BASKET = Baskets.from_lists([range(60)])


@pytest.fixture(scope="module")
def baskets():
    return generate_baskets(20_000, 150, 9)


def assert_like_eclat(baskets, algorithm, **settings):
    found = mine_itemsets(baskets, algorithm=algorithm, **settings).to_polars()
    assert found.height > 100
    assert_frame_equal(found, mine_itemsets(baskets, algorithm="eclat", **settings).to_polars())


@pytest.mark.parametrize("algorithm", ALL)
@pytest.mark.parametrize("limits", [{}, {"min_length": 4}, {"max_length": 3}, {"min_value": 20}], ids=str)
def test_work_shared_between_many_tasks_gives_the_same_table(baskets, algorithm, limits):
    values = {name: place % 9 for place, name in enumerate(baskets.items)}
    assert_like_eclat(baskets, algorithm, min_count=15, values=values, **limits)


@pytest.mark.parametrize("algorithm", ALL)
def test_scarce_working_memory_changes_nothing(baskets, algorithm, monkeypatch):
    monkeypatch.setattr(output, "_FIRST_BUFFER", 64)
    monkeypatch.setattr(apriori_dp, "_BAND_CELLS", 500)
    monkeypatch.setattr(apriori_tid, "MOST_IDS", 1000)
    assert_like_eclat(baskets, algorithm, min_count=15)
    assert_like_eclat(generate_baskets(300, 18, 13), algorithm, min_count=20)


@pytest.mark.parametrize("algorithm", ALL)
@pytest.mark.parametrize(
    ("name", "support", "known"),
    [("mushroom", 0.1, 574_431), ("retail", 0.001, 7_589), ("T10I4D100K", 0.002, 13_255)],
)
def test_published_counts_hold(public_data, algorithm, name, support, known):
    baskets = read_baskets(public_data / "bench" / f"{name}.dat")
    assert len(mine_itemsets(baskets, min_support=support, algorithm=algorithm)) == known


@pytest.mark.parametrize("algorithm", ALL)
def test_an_explosion_is_refused_with_a_count_that_fits(algorithm):
    with pytest.raises(TooManyPatterns) as raised:
        mine_itemsets(ONE_BIG_BASKET, min_count=1, algorithm=algorithm, budget=50_000)
    assert raised.value.min_count == 2


@pytest.mark.parametrize("algorithm", [*ALL, "brute-force"])
def test_a_long_search_can_be_cancelled(algorithm):
    hard, job = generate_baskets(3000, 26 if algorithm == "brute-force" else 60, 20), Job(budget=10**9)
    mine_itemsets(hard, min_support=0.3, max_length=3, algorithm=algorithm)
    threading.Timer(0.05, job.cancel).start()
    with pytest.raises(Cancelled):
        mine_itemsets(hard, min_count=2, algorithm=algorithm, job=job)
    assert len(mine_itemsets(ONE_BIG_BASKET, min_count=1, max_length=2, algorithm=algorithm)) == 1830


@pytest.mark.parametrize("algorithm", APRIORIS)
def test_itemsets_below_the_minimum_length_do_not_use_up_the_budget(algorithm):
    found = mine_itemsets(
        Baskets.from_lists([range(12)]), min_count=1, min_length=11, algorithm=algorithm, budget=13
    )
    assert len(found) == 13


@pytest.mark.parametrize("algorithm", APRIORIS)
def test_apriori_says_so_when_only_the_way_to_a_result_is_too_large(algorithm, monkeypatch):
    monkeypatch.setattr(levelwise, "BUDGET", 10_000)
    with pytest.raises(InputError, match="fp-bonsai"):
        mine_itemsets(ONE_BIG_BASKET, min_count=1, min_length=59, algorithm=algorithm, budget=1000)
    with pytest.raises(TooManyPatterns):
        mine_itemsets(ONE_BIG_BASKET, min_count=1, min_length=30, algorithm=algorithm, budget=1000)


def test_bonsai_reaches_long_itemsets_without_visiting_the_short_ones():
    found = mine_itemsets(ONE_BIG_BASKET, min_count=1, min_length=58, algorithm="fp-bonsai")
    assert len(found) == comb(60, 58) + comb(60, 59) + 1


def test_bonsai_cuts_baskets_and_items_until_neither_changes():
    """[3] is too short. Without it 3 is rare, so [2, 3] is too short; then 2 is rare, and [1, 2] goes."""
    paths = [[1, 0], [1, 0], [2, 1], [3, 2], [3]]
    items = np.concatenate(paths, dtype=np.int32)
    starts, tally = np.cumsum([0, *map(len, paths)]), np.bincount(items).astype(np.int32)
    base = fptree.Base(starts, items, np.ones(5, np.int32), tally, np.zeros(1, np.int64))
    kept = bonsai.prune.py_func(base, 5, np.arange(4), 0, 0, Limits(2, 2, 9, 0, np.zeros(4, np.int64)))
    assert kept == 2
    assert base.items[: base.starts[kept]].tolist() == [1, 0, 1, 0]
    assert base.tally[:2].tolist() == [2, 2]


def test_brute_force_refuses_large_input_and_names_a_length_that_it_takes():
    baskets = Baskets.from_lists([range(3000)])
    with pytest.raises(InputError, match="maximum length to 2"):
        mine_itemsets(baskets, min_count=1, algorithm="brute-force")
    assert len(mine_itemsets(baskets, min_count=1, max_length=2, algorithm="brute-force")) == comb(3001, 2)
