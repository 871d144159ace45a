import pickle
import threading

import pytest

from mining import Baskets, Cancelled, Job, TooManyPatterns, mine_itemsets, mine_rules
from mining.algorithms import KINDS
from mining.analysis.synthetic import generate_baskets

ONE_LONG_BASKET = Baskets.from_lists([range(60)])


@pytest.fixture(scope="module")
def baskets():
    return generate_baskets(2000, items=40, mean_length=6)


def refusal(mine, *args, **settings):
    with pytest.raises(TooManyPatterns) as caught:
        mine(*args, **settings)
    return caught.value


@pytest.mark.parametrize("mine", [mine_itemsets, mine_rules])
def test_a_result_that_just_fills_the_budget_is_given(baskets, mine):
    settings = {"min_count": 10, "min_confidence": 0}
    size = len(mine(baskets, **settings))
    assert len(mine(baskets, budget=size, **settings)) == size
    assert refusal(mine, baskets, job=Job(budget=size - 1), **settings).budget == size - 1


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("mine", [mine_itemsets, mine_rules])
@pytest.mark.parametrize("settings", [{}, {"min_length": 3, "max_consequent": None, "min_confidence": 0.1}])
def test_the_suggested_count_fits_and_the_one_below_does_not(baskets, mine, kind, settings):
    settings = {"budget": 500, "kind": kind, **settings}
    count = refusal(mine, baskets, min_count=1, **settings).min_count
    assert 0 < len(mine(baskets, min_count=count, **settings)) <= 500
    refusal(mine, baskets, min_count=count - 1, **settings)


@pytest.mark.parametrize("algorithm", ["declat", "fpgrowth", "apriori"])
def test_the_suggested_count_fits_an_algorithm_that_lists_all_before_it_condenses(baskets, algorithm):
    settings = {"budget": 500, "kind": "maximal", "algorithm": algorithm}
    count = refusal(mine_itemsets, baskets, min_count=2, **settings).min_count
    assert len(mine_itemsets(baskets, min_count=count, **settings)) > 0


def test_a_large_budget_is_nearly_filled():
    baskets = generate_baskets(5000, items=60, mean_length=15)
    count = refusal(mine_itemsets, baskets, min_count=1, budget=300_000).min_count
    assert 210_000 <= len(mine_itemsets(baskets, min_count=count)) <= 300_000


def test_rules_of_given_itemsets_obey_the_budget(baskets):
    itemsets = mine_itemsets(baskets, min_count=10, min_confidence=0)
    count = refusal(itemsets.rules, job=Job(budget=100)).min_count
    assert len(itemsets.rules(min_count=count)) <= 100 < len(itemsets.rules(min_count=count - 1))


@pytest.mark.parametrize("mine", [mine_itemsets, mine_rules])
def test_where_no_count_helps_the_message_says_what_does(mine):
    error = pickle.loads(pickle.dumps(refusal(mine, ONE_LONG_BASKET, min_count=1)))
    assert error.min_count == 2
    assert "gives none. Set a maximum length" in str(error)
    assert len(mine_itemsets(ONE_LONG_BASKET, min_count=1, max_length=2)) == 1830


@pytest.mark.parametrize(("algorithm", "kind"), [("auto", kind) for kind in KINDS] + [("declat", "frequent")])
def test_cancelling_ends_a_search_that_would_take_years(algorithm, kind):
    """Each basket lacks another item, so any 40 items are frequent and no 41 are."""
    baskets = Baskets.from_lists([[item for item in range(80) if item != row] for row in range(80)])
    job, stages = Job(budget=10**9), []

    def watch(stage, _share):
        stages.append(stage)
        if stages.count("Mining itemsets") == 3:
            threading.Thread(target=job.cancel).start()

    job.on_progress = watch
    with pytest.raises(Cancelled):
        mine_itemsets(baskets, min_count=40, min_length=41, algorithm=algorithm, kind=kind, job=job)
    assert len(mine_itemsets(baskets, min_count=79, algorithm=algorithm, kind=kind)) == 80


def test_progress_names_its_stages_and_stays_within_bounds(baskets):
    reports = []
    mine_rules(baskets, min_count=5, job=Job(on_progress=lambda *report: reports.append(report)))
    assert {"Mining itemsets", "Making rules"} <= {stage for stage, _ in reports}
    assert all(0 <= share <= 1 for _, share in reports)
