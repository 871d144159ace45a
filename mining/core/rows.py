"""Ragged rows of item ids: the shape of baskets, of itemsets and of the sides of rules."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from mining.core.pool import claim_threads
from mining.errors import InputError

_PIECE_IDS = 1 << 18


@dataclass(frozen=True, eq=False)
class Rows:
    """Row `r` holds the distinct item ids `ids[starts[r]:starts[r + 1]]`."""

    starts: NDArray[np.int64]
    ids: NDArray[np.int32]

    @classmethod
    def from_sizes(cls, sizes: NDArray[Any], ids: NDArray[Any]) -> Self:
        return cls(_starts(sizes), np.require(ids, np.int32, ["C", "W"]))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """The rows of one or more parts, one part after another."""
        if len(parts) == 1:
            return parts[0]
        sizes, ids = zip(*((part.sizes, part.ids) for part in parts), strict=True)
        return cls.from_sizes(np.concatenate(sizes), np.concatenate(ids))

    @classmethod
    def from_lists(cls, lists: Iterable[Sequence[int]]) -> Self:
        rows = list(lists)
        ids = np.array([item for row in rows for item in row], np.int32)
        return cls.from_sizes(np.array([len(row) for row in rows], np.int64), ids)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> NDArray[np.int32]:
        return self.ids[self.starts[row] : self.starts[row + 1]]

    @property
    def sizes(self) -> NDArray[np.int64]:
        return np.diff(self.starts)

    @property
    def owners(self) -> NDArray[np.int32]:
        """For each entry of `ids`, its row."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    @property
    def nbytes(self) -> int:
        return self.starts.nbytes + self.ids.nbytes

    def widened(self) -> Self:
        """These rows with the 32-bit ids that kernels take, if they were packed into narrower ones."""
        return self if self.ids.dtype == np.int32 else type(self)(self.starts, self.ids.astype(np.int32))

    def take(self, rows: NDArray[Any]) -> Self:
        """The rows with these numbers, in this order."""
        firsts = self.starts[:-1][rows]
        sizes = self.starts[1:][rows] - firsts
        starts = _starts(sizes)
        entries = np.repeat(firsts - starts[:-1], sizes)
        entries += np.arange(len(entries))
        return type(self)(starts, self.ids[entries])

    def total(self, weights: NDArray[Any]) -> NDArray[np.int64]:
        """For each row, the sum of its items' whole-number weights."""
        running = _starts(weights[self.ids])  # If this wraps around, the differences are still right.
        return np.diff(running[self.starts])

    def named(self, names: pl.Enum) -> pl.Series:
        """The rows as lists of names, with no Python object made for any."""
        claim_threads()
        codes = np.ascontiguousarray(self.ids, code_type(names))
        values = pa.Array.from_buffers(pa.from_numpy_dtype(codes.dtype), len(codes), _buffers(codes))
        offsets = _buffers(np.ascontiguousarray(self.starts))
        lists = pl.Series(
            pa.Array.from_buffers(pa.large_list(values.type), len(self), offsets, children=[values])
        )
        name = pl.first().list.eval(pl.element().cat.to(names))
        if len(codes) < _PIECE_IDS:
            return lists.to_frame("").select(name).to_series()
        # Polars checks every code as it names it, on one thread for each piece.
        step = len(self) // min(len(codes) // _PIECE_IDS + 1, 2 * pl.thread_pool_size()) + 1
        pieces = [lists.slice(first, step).to_frame("").lazy() for first in range(0, len(self) + 1, step)]
        return pl.concat([piece.select(name) for piece in pieces]).collect(engine="in-memory").to_series()


def ids_of(items: Iterable[str], names: pl.Enum) -> NDArray[np.int32]:
    """The ids of the named items."""
    claim_threads()
    wanted = pl.Series([str(item) for item in items], dtype=pl.String)
    ids = wanted.cast(names, strict=False).to_physical()
    if ids.has_nulls():
        raise InputError(f"There is no item called {wanted.filter(ids.is_null())[0]!r}.")
    return ids.to_numpy().astype(np.int32)


def code_type(names: pl.Enum) -> np.dtype[Any]:
    """The smallest unsigned type that holds the codes of `names`."""
    return np.min_scalar_type(len(names.categories))


def _starts(sizes: NDArray[Any]) -> NDArray[np.int64]:
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:])
    return starts


def _buffers(array: NDArray[Any]) -> list[Any]:
    return [None, pa.py_buffer(array)]
