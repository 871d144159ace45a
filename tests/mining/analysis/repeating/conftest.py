import pytest

from data.simulation import SAMPLE
from mining import read_baskets


@pytest.fixture(scope="session")
def sample():
    return read_baskets(SAMPLE)
