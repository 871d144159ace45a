import os

import pytest

from mining.core.job import Job
from mining.errors import InputError

FORKING = """
import os, signal
import mining
from mining import Baskets, InputError, mine_itemsets, mine_rules, read_baskets, shortlist

def in_child(call):
    if not (child := os.fork()):
        signal.alarm(10)
        try:
            call()
            print("works", flush=True)
        except InputError as error:
            print("spawn" if "spawn" in str(error) else error, flush=True)
        os._exit(0)
    if os.waitpid(child, 0)[1]:
        print("hung", flush=True)

path = "data/supermarket.parquet"
in_child(lambda: read_baskets(path))
job = mining.Job()
baskets = read_baskets(path)
rules = mine_rules(baskets, min_support=0.005)
for call in [
    lambda: read_baskets(path, job=job),
    lambda: Baskets.from_lists([["milk"]]),
    lambda: baskets.where(weekdays="sat"),
    lambda: baskets.roll_up(baskets.levels[0]),
    lambda: mine_itemsets(baskets, job=job),
    lambda: shortlist(baskets, job=job),
    rules.to_polars,
    rules.itemsets.to_polars,
]:
    in_child(call)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="This system cannot fork")
def test_a_forked_child_works_before_any_call_and_is_told_to_spawn_after(python):
    assert python("-c", FORKING).split() == ["works", *["spawn"] * 8]


@pytest.mark.parametrize("stated", ["0", "many"])
def test_a_bad_number_of_threads_in_the_environment_is_named(stated, monkeypatch):
    monkeypatch.setenv("BASKETLENS_THREADS", stated)
    with pytest.raises(InputError, match="BASKETLENS_THREADS"):
        Job()
