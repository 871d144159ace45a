import pytest

from mining.library.library import Library


@pytest.fixture
def library(home):
    return Library.at(home)
