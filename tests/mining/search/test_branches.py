"""Every algorithm, kind and constraint gives what the definitions say, in one order."""

import numpy as np
import pytest
from polars.testing import assert_frame_equal

from mining import Baskets, InputError, Job, mine_itemsets, mine_rules
from mining.algorithms import ALGORITHMS, KINDS
from mining.algorithms.kernels import output, problem, tasks
from tests import oracle
from tests.oracle import ITEMSET_CONSTRAINTS, RULE_CONSTRAINTS, Case

OFFERS = [(name, kind) for name, entry in ALGORITHMS.items() for kind in entry.kinds]
ENGINES = [("auto", kind) for kind in KINDS] + [("eclat", "closed"), ("declat", "frequent")]


@pytest.mark.parametrize(("algorithm", "kind"), OFFERS)
def test_itemsets_match_the_definition_and_the_default_algorithm(algorithm, kind):
    for seed in range({"auto": 60, "mlxtend": 2}.get(algorithm.split("-")[0], 9)):
        case = Case(seed)
        for constraints in [[], *([name] for name in ITEMSET_CONSTRAINTS), case.some(ITEMSET_CONSTRAINTS)]:
            limits, how = case.thresholds(*constraints), {"kind": kind, "values": case.values}
            found = mine_itemsets(case.baskets, limits, algorithm=algorithm, **how)
            assert oracle.found_itemsets(found) == oracle.itemsets(case.lists, limits, **how), (seed, limits)
            if algorithm != "auto":
                assert found.to_polars().equals(mine_itemsets(case.baskets, limits, **how).to_polars())


@pytest.mark.parametrize(("algorithm", "kind"), OFFERS)
def test_rules_match_the_definition(algorithm, kind):
    for seed in range({"auto": 20, "mlxtend": 1}.get(algorithm.split("-")[0], 2)):
        case = Case(100 + seed)
        alone = [[name] for name in RULE_CONSTRAINTS] if algorithm == "auto" else []
        for constraints in [[], *alone, case.some(RULE_CONSTRAINTS), case.some(RULE_CONSTRAINTS)]:
            limits, how = case.thresholds(*constraints), {"kind": kind, "values": case.values}
            found = mine_rules(case.baskets, limits, algorithm=algorithm, **how)
            assert oracle.found_rules(found) == oracle.rules(case.lists, limits, **how), (seed, limits)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("mine", "names"), [(mine_itemsets, ITEMSET_CONSTRAINTS), (mine_rules, RULE_CONSTRAINTS)]
)
def test_filtering_a_looser_result_gives_the_table_of_mining_again(mine, names, kind):
    for seed in range(60):
        case = Case(200 + seed)
        tight = case.thresholds(*case.some(names))
        loose = case.thresholds().changed(min_count=tight.min_count if kind == "maximal" else 1)
        first, again = (mine(case.baskets, each, kind=kind, values=case.values) for each in (loose, tight))
        assert_frame_equal(first.filter(tight).to_polars(), again.to_polars(), check_exact=True)


@pytest.fixture(scope="module")
def wide():
    """Sparse baskets over a long tail of items, with a few items that are nearly everywhere."""
    random = np.random.default_rng(1)
    shares = np.concatenate([[0.8, 0.5], 0.1 / np.arange(1, 700) ** 0.45])
    return [
        np.flatnonzero(random.random(len(shares)) < shares)[-8:].astype(str).tolist()
        + ["bag"] * (row % 3 > 0)
        for row in range(3000)
    ]


@pytest.mark.parametrize(("algorithm", "kind"), ENGINES)
def test_many_small_tasks_with_too_little_memory_give_the_same_table(wide, algorithm, kind, monkeypatch):
    baskets, how = Baskets.from_lists(wide), {"algorithm": algorithm, "kind": kind, "min_count": 2}
    usual = mine_itemsets(baskets, job=Job(threads=1), **how)
    assert oracle.found_itemsets(usual) == oracle.itemsets(wide, usual.thresholds, kind)
    rules = mine_rules(baskets, max_consequent=None, job=Job(threads=1), **how)
    monkeypatch.setattr(problem, "_STRETCH_LINES", 100)
    monkeypatch.setattr(tasks, "_BATCH_STEPS", 50)
    monkeypatch.setattr(output, "_FIRST_BUFFER", 8)
    monkeypatch.setattr(output, "_buffers", [])
    assert mine_itemsets(baskets, job=Job(threads=4), **how).to_polars().equals(usual.to_polars())
    assert mine_rules(baskets, max_consequent=None, **how).to_polars().equals(rules.to_polars())


def test_constraints_make_an_endless_search_short():
    baskets = Baskets.from_lists([range(60), ["tea", "cake"]])
    names = [str(item) for item in range(60)]
    assert len(mine_itemsets(baskets, min_count=1, contains="tea")) == 2
    assert len(mine_itemsets(baskets, min_count=1, contains=names[:57])) == 8
    assert len(mine_itemsets(baskets, min_count=1, exclude=names[2:])) == 6
    assert len(mine_itemsets(baskets, min_count=1, min_length=59)) == 61
    assert len(mine_itemsets(baskets, min_count=1, min_value=59, values=dict.fromkeys(names, 1))) == 61
    assert len(mine_itemsets(baskets, min_count=1, kind="closed")) == 2
    assert len(mine_itemsets(baskets, min_count=1, kind="maximal")) == 2
    assert len(mine_rules(baskets, min_count=1, consequent="cake")) == 1
    assert len(mine_rules(baskets, min_count=1, antecedent="7")) == 59
    assert len(mine_rules(baskets, min_count=1, kind="closed")) == 62


def test_more_items_than_16_bits_can_number():
    baskets = Baskets.from_lists([[item, item + 1] for item in range(70_000)])
    found = oracle.found_itemsets(mine_itemsets(baskets, min_count=1, min_length=2))
    assert found == {frozenset({str(item), str(item + 1)}): 1 for item in range(70_000)}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"algorithm": "charm"}, "only closed or maximal"),
        ({"algorithm": "fast"}, "no algorithm called 'fast'"),
        ({"kind": "open"}, "no kind called 'open'"),
        ({"contains": "tea"}, "no item called 'tea'"),
        ({"contains": "a", "exclude": "a"}, "both required and excluded"),
        ({"min_value": 3}, "needs prices"),
        ({"min_value": 3, "values": {"a": -1}}, "0 or more"),
        ({"min_value": 3, "values": {"tea": 1}}, "no item called 'tea'"),
        ({"min_suport": 0.1}, "no setting called min_suport"),
        ({"min_support": 5}, "min_support cannot be 5"),
        ({"min_support": float("nan")}, "min_support cannot be nan"),
        ({"min_support": 0.1, "min_count": 1}, "not both"),
        ({"budget": 0}, "budget must be"),
    ],
)
def test_settings_that_make_no_sense_are_refused(settings, message):
    for mine in (mine_itemsets, mine_rules):
        with pytest.raises(InputError, match=message):
            mine(Baskets.from_lists([["a", "b"]]), **settings)
