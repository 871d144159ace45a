import pytest

INSTRUCTIONS = """
import numba
from mining.core.numba_internals import instruction

@instruction(numba.int64)
def step(builder, value):
    return builder.add(value, value.type({}))
"""
KERNELS = """
from mining.core.compiling import kernel
from shop.instructions import step

@kernel
def stepped(value):
    return step(value)
"""
RUN = """
from shop.kernels import stepped
print(stepped(1), "loaded" if stepped.stats.cache_hits else "compiled")
"""


@pytest.fixture
def run(python, tmp_path):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop" / "instructions.py").write_text(INSTRUCTIONS.format(1))
    (tmp_path / "shop" / "kernels.py").write_text(KERNELS)
    return lambda: python("-Bc", RUN, PYTHONPATH=tmp_path, NUMBA_CACHE_DIR=tmp_path / "cache").strip()


def test_an_edit_to_an_instruction_compiles_its_kernels_again(run, tmp_path):
    assert [run(), run()] == ["2 compiled", "2 loaded"]
    (tmp_path / "shop" / "instructions.py").write_text(INSTRUCTIONS.format(5))
    assert run() == "6 compiled"


def test_a_damaged_cache_file_is_compiled_again_and_replaced(run, tmp_path):
    run()
    for ending in ("nbi", "nbc"):
        (file,) = tmp_path.rglob(f"*.{ending}")
        whole = file.read_bytes()
        half = len(whole) // 2
        for damaged in (whole[:half], whole[:half] + b"\xff" * 64 + whole[half + 64 :]):
            file.write_bytes(damaged)
            assert run() == "2 compiled"
    assert run() == "2 loaded"
