from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mining import Baskets, Cancelled, Job
from mining.core.rows import Rows
from mining.search.counting import count_by_group, holding


def random_table(seed, n, items):
    """Baskets, and the same as a table of truth values."""
    rng = np.random.default_rng(seed)
    table = rng.random((n, items)) < rng.random(items)
    table[0] = True
    return Baskets.from_lists([[f"{item:03}" for item in np.flatnonzero(row)] for row in table]), table


@given(
    st.integers(0, 999),
    st.integers(1, 400),
    st.lists(st.lists(st.integers(0, 7), unique=True)),
    st.integers(1, 9),
)
def test_counts_equal_a_plain_count(seed, n, itemsets, n_groups):
    baskets, table = random_table(seed, n, 8)
    groups = np.random.default_rng(seed).integers(-1, n_groups, n)
    holds = [table[:, itemset].all(axis=1) for itemset in itemsets]
    asked = Rows.from_lists(itemsets)
    assert count_by_group(baskets, asked).tolist() == [[mask.sum()] for mask in holds]
    assert count_by_group(baskets, asked, groups, n_groups).tolist() == [
        [(mask & (groups == group)).sum() for group in range(n_groups)] for mask in holds
    ]
    for itemset, mask in zip(itemsets, holds, strict=True):
        assert (holding(baskets, itemset) == mask).all()


@pytest.mark.parametrize("threads", [1, 4])
def test_work_split_into_many_tasks_gives_the_same_counts(threads):
    baskets, table = random_table(0, 20_000, 30)
    triples = np.array(list(combinations(range(30), 3)))
    counts = count_by_group(baskets, Rows.from_lists(triples), job=Job(threads=threads))
    assert counts[:, 0].tolist() == [table[:, triple].all(axis=1).sum() for triple in triples]


def test_a_slice_may_lack_the_items_or_be_empty():
    baskets = Baskets.from_lists([["a", "b"], ["c"]])
    asked = Rows.from_lists([[0, 1], [2], []])
    assert count_by_group(baskets.keep(np.array([False, True])), asked)[:, 0].tolist() == [0, 1, 1]
    assert count_by_group(baskets.keep(np.array([False, False])), asked)[:, 0].tolist() == [0, 0, 0]


def test_a_cancelled_job_gives_no_counts():
    job = Job()
    job.cancel()
    with pytest.raises(Cancelled):
        count_by_group(Baskets.from_lists([["a"]]), Rows.from_lists([[0]]), job=job)
