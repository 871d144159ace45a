import re

import numba
import numpy as np

from mining.core.numba_internals import NO_REFERENCE_COUNTS, cache_in, compilations, instruction, is_compiled
from tests.harness import ROOT


def double(value):
    return 2 * value


def test_compiling_is_noticed_and_running_is_not():
    compiled = numba.njit(double, **NO_REFERENCE_COUNTS)
    with compilations() as first:
        compiled(1)
    with compilations() as second:
        compiled(1)
    assert first and not second


def test_an_instruction_gets_arrays_as_pointers_and_numbers_as_int64():
    @instruction(numba.int64)
    def element(builder, array, index):
        return builder.load(builder.gep(array, [index]), typ=index.type)

    assert numba.njit(lambda array, index: element(array, index))(np.array([4, 7]), np.uint8(1)) == 7
    assert is_compiled(element) and not is_compiled(double)


def test_a_cache_that_cannot_be_read_or_written_is_passed_over(tmp_path):
    for _ in range(2):
        compiled = numba.njit(double)
        cache_in(tmp_path, compiled)
        assert compiled(2) == 4
        for file in tmp_path.rglob("*.nbi"):
            if file.is_file():
                file.unlink()
                file.mkdir()


def test_no_other_module_uses_private_parts():
    private = re.compile(r"numba\.(core|extending|config)|_nrt|targetoptions|make_array")
    users = [file.name for file in ROOT.glob("mining/**/*.py") if private.search(file.read_text("utf-8"))]
    assert users == ["numba_internals.py"]
