"""How kernels are compiled and cached, and the machine instructions that Numba lacks."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.extending import intrinsic, is_jitted
from platformdirs import user_cache_dir

_CACHE = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_dir("basketlens"))
# An intrinsic is called without its first argument, which a type checker cannot know.
_instruction: Callable[[Any], Any] = intrinsic


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function on first use, to run without the GIL, and keep the result on disk.

    Numba notices an edit to a kernel's own file but not to the kernels that it calls, so the cache folder is
    named after those too. Import such callees by name.
    """
    compiled = numba.njit(function, nogil=True, error_model="numpy")
    sources = b"".join(Path(file).read_bytes() for file in sorted(_files(function.__globals__, {__file__})))
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, str(_CACHE / hashlib.sha1(sources).hexdigest())
    with suppress(RuntimeError):  # No folder is writable: compile in every process.
        compiled.enable_caching()
    config.CACHE_DIR = usual
    return compiled


def inline(function: Callable[..., Any]) -> Any:
    """Compile a small helper into the kernels that call it."""
    return numba.njit(function, inline="always", error_model="numpy")


def _files(module: dict[str, Any], seen: set[str]) -> set[str]:
    seen.add(module["__file__"])
    for value in list(module.values()):
        if is_jitted(value) and value.py_func.__globals__["__file__"] not in seen:
            _files(value.py_func.__globals__, seen)
    return seen


@_instruction
def popcount(_typing: Any, word: Any) -> Any:
    """The number of set bits in a 64-bit word."""
    return numba.int64(word), lambda _context, builder, _signature, args: builder.ctpop(args[0])


@_instruction
def stopped(_typing: Any, stop: Any) -> Any:
    """Whether `Job.stop` is set. A plain read would be moved out of the loop and never see it change."""

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        flag = context.make_array(stop)(context, builder, args[0]).data
        value = builder.load_atomic(flag, "monotonic", 8, typ=context.get_value_type(stop.dtype))
        return builder.icmp_signed("!=", value, value.type(0))

    return numba.boolean(stop), generate
