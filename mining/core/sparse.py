"""Ways to make and reshape `Rows` that the analyses share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mining.core.rows import Rows

Ints = NDArray[np.integer[Any]]


def incidence(rows: Rows, width: int, values: NDArray[Any] | None = None) -> sparse.csr_array:
    """The rows as a sparse matrix with a column per item id, holding `values` or else ones."""
    values = np.ones(len(rows.ids), np.int32) if values is None else values
    starts = rows.starts.astype(sparse.get_index_dtype(maxval=len(rows.ids)))
    return sparse.csr_array((values, rows.ids, starts), shape=(len(rows), width))


def singles(ids: Ints) -> Rows:
    """Each id as a row of its own."""
    return Rows(np.arange(len(ids) + 1), ids.astype(np.int32))


def thinned(rows: Rows, kept: NDArray[np.bool_]) -> Rows:
    """The same rows, with only those entries of `ids` that are `kept`."""
    return Rows.from_sizes(np.bincount(rows.owners[kept], minlength=len(rows)), rows.ids[kept])
