import numpy as np
import polars as pl
import pytest

from components.session.memory import EVERYONE, Memory, size_of
from mining import InputError
from mining.core.results import Table


def block(size):
    return np.zeros(size, np.uint8)


def test_the_least_recently_used_result_gives_way():
    memory = Memory(1000)
    memory.put((EVERYONE, "old"), block(400))
    memory.put((EVERYONE, "new"), block(400))
    memory.get((EVERYONE, "old"))
    memory.put((EVERYONE, "newest"), block(400))
    assert [memory.get((EVERYONE, key)) is not None for key in ("old", "new", "newest")] == [
        True,
        False,
        True,
    ]
    assert memory.used == 800


def test_an_upload_pushes_out_results_but_never_another_upload():
    memory = Memory(1000)
    memory.put((EVERYONE, "rules"), block(600))
    memory.reserve("first", 700)
    assert memory.used == 700
    with pytest.raises(InputError, match="--memory-mb"):
        memory.reserve("second", 700)
    with pytest.raises(InputError, match="--memory-mb"):
        memory.put((EVERYONE, "rules"), block(600))
    assert memory.used == 700


def test_leaving_frees_only_that_persons_things():
    memory = Memory(1000)
    for owner in ("first", "second"):
        memory.reserve(owner, 100)
        memory.put((owner, "rules"), block(200))
    memory.release("first")
    assert memory.get(("first", "rules")) is None
    assert memory.used == 300


def test_sizes_count_what_is_inside_a_result():
    assert size_of(({"a": Table(pl.DataFrame({"x": block(10_000)}))}, block(5000))) > 15_000
