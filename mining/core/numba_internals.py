"""Every use of Numba's private parts, so that a new release of it has one file to be checked against."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import Any

import numba
from numba.core import cgutils
from numba.core.caching import IndexDataCacheFile
from numba.core.event import install_recorder
from numba.extending import _Intrinsic, intrinsic, is_jitted

# Options of `numba.njit`: for code that allocates nothing, and for code that Python never calls.
NO_REFERENCE_COUNTS: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True}
NO_PYTHON_ENTRY: dict[str, Any] = {"no_cpython_wrapper": True}

variable = cgutils.alloca_once_value
declare_function = cgutils.get_or_insert_function


def is_compiled(value: Any) -> bool:
    return is_jitted(value) or isinstance(value, _Intrinsic)


@contextmanager
def compilations() -> Iterator[list[Any]]:
    """A list that gets entries whenever a kernel is compiled or loaded, on any thread."""
    with install_recorder("numba:compiler_lock") as recorder:
        yield recorder.buffer


def instruction(result: Any) -> Callable[[Any], Any]:
    """Make an intrinsic of `generate(builder, *arguments)`. Arrays arrive as pointers, numbers as int64."""

    def define(generate: Callable[..., Any]) -> Any:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            values = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, numba.types.Array)
                else context.cast(builder, value, kind, numba.int64)
                for kind, value in zip(signature.args[0], cgutils.unpack_tuple(builder, args[0]), strict=True)
            ]
            value = generate(builder, *values)
            return context.get_dummy_value() if value is None else value

        def typer(_typing: Any, *args: Any) -> Any:
            return result(numba.types.StarArgTuple.from_types(args)), lower

        typer.__name__, typer.__doc__ = generate.__name__, generate.__doc__
        typer.__module__ = generate.__module__
        return intrinsic(typer)

    return define


def cache_in(folder: Path, compiled: Any) -> None:
    """Keep a kernel's machine code in this folder. If no folder is writable, every process compiles."""
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, str(folder)
    with suppress(RuntimeError):
        compiled.enable_caching()
        cache, naming = compiled._cache, compiled._cache._impl
        cache._cache_file = _CheckedFiles(
            cache.cache_path, naming.filename_base, naming.locator.get_source_stamp()
        )
    config.CACHE_DIR = usual


class _CheckedFiles(IndexDataCacheFile):
    """Cache files that end in a checksum. LLVM aborts the process on damaged code, so none may reach it."""

    def save(self, key: Any, data: Any) -> None:
        with suppress(OSError):  # Such as a full disk. The kernel works all the same.
            super().save(key, (key, data))

    def load(self, key: Any) -> Any:
        # A rebuilt index numbers its files anew, and may for a moment point to another signature's code.
        saved_key, data = super().load(key) or (None, None)
        return data if saved_key == key else None

    def _load_index(self) -> Any:
        return super()._load_index() if _is_intact(self._index_path) else {}

    def _load_data(self, name: str) -> Any:
        return super()._load_data(name) if _is_intact(self._data_path(name)) else None

    @contextmanager
    def _open_for_write(self, filepath: str) -> Iterator[BytesIO]:
        yield (content := BytesIO())
        with super()._open_for_write(filepath) as file:  # Unpickling stops short of the checksum.
            file.write(content.getvalue() + hashlib.sha256(content.getvalue()).digest())


def _is_intact(path: str) -> bool:
    try:
        content = Path(path).read_bytes()
    except OSError:
        return False
    return hashlib.sha256(content[:-32]).digest() == content[-32:]
