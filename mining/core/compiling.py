"""How kernels are compiled and cached, and the machine instructions that Numba lacks."""

import hashlib
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from platformdirs import user_cache_dir

from mining.core.numba_internals import (
    NO_PYTHON_ENTRY,
    NO_REFERENCE_COUNTS,
    cache_in,
    instruction,
    is_compiled,
)

_CACHE = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_dir("basketlens"))


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """Compile a function on first use, to run without the GIL, and keep the result on disk.

    Numba notices an edit to a kernel's own file but not to the kernels and instructions that it calls, so the
    cache folder is named after their files too. Import such callees by name.
    """
    compiled = numba.njit(function, nogil=True, error_model="numpy", **options)
    cache_in(_CACHE / _fingerprint(function.__module__), compiled)
    return compiled


def bare(function: Callable[..., Any]) -> Any:
    """A kernel that allocates nothing, and so need not count references to each array that it touches."""
    return kernel(function, **NO_REFERENCE_COUNTS)


def helper(function: Callable[..., Any]) -> Any:
    """A bare function that only kernels call. It is cached as a part of them."""
    return numba.njit(function, error_model="numpy", **NO_REFERENCE_COUNTS, **NO_PYTHON_ENTRY)


def inline(function: Callable[..., Any]) -> Any:
    """Compile a small helper into the kernels that call it."""
    return numba.njit(function, inline="always", error_model="numpy")


@cache
def _fingerprint(module: str) -> str:
    names = sorted(_modules_behind(module, {__name__, instruction.__module__}))
    sources = (Path(str(sys.modules[name].__file__)).read_bytes() for name in names)
    return hashlib.sha256(b"".join(sources)).hexdigest()[:40]


def _modules_behind(module: str, seen: set[str]) -> set[str]:
    """This module and, from the same package, each one with compiled code from which it imports a name."""
    seen.add(module)
    package = module.partition(".")[0] + "."
    homes = {str(getattr(value, "__module__", "")) for value in vars(sys.modules[module]).values()}
    for home in homes - seen:
        if home.startswith(package) and any(map(is_compiled, vars(sys.modules[home]).values())):
            _modules_behind(home, seen)
    return seen


@instruction(numba.int64)
def popcount(builder: Any, word: Any) -> Any:
    """The number of set bits in a 64-bit word."""
    return builder.ctpop(word)


@instruction(numba.boolean)
def stopped(builder: Any, stop: Any) -> Any:
    """Whether `Job.stop` is set. A plain read would be moved out of the loop and never see it change."""
    value = builder.load_atomic(stop, "monotonic", 8, typ=ir.IntType(64))
    return builder.icmp_signed("!=", value, value.type(0))
