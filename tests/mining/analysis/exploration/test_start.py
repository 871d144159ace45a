import numpy as np

import mining
from mining import Baskets, Study


def test_the_first_rules_are_the_planted_ones_and_not_the_staples_of_big_baskets():
    random = np.random.default_rng(0)
    staples = np.array(["milk", *(f"staple {at}" for at in range(30))])
    chances = np.array([0.9, *[0.3] * 30])
    lists = [
        staples[random.random(31) < chances * random.choice([0.03, 1], p=[0.8, 0.2])] for _ in range(6000)
    ]
    lists = [
        [*one, *([f"gin {at % 40}", f"tonic {at % 40}"] if at % 3 else [])] for at, one in enumerate(lists)
    ]
    baskets = Baskets.from_lists(lists)

    def planted(rules):
        return rules["consequent"].list.first().cast(str).str.contains("gin|tonic").mean()

    assert planted(mining.mine_rules(baskets, mining.starting_thresholds(baskets)).to_polars()) < 0.2
    assert planted(Study(baskets).table("rules")) > 0.8


def test_data_with_no_such_rules_still_starts_on_some():
    assert len(Study(Baskets.from_lists([["a", "b"], ["a"], ["c"]])).table("rules"))
