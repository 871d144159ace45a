"""The pairs that are common enough to compare."""

import numpy as np
from numpy.typing import NDArray

from mining.analysis.chance.levels import LEAST_COMPARED
from mining.baskets import Baskets
from mining.core.job import Job
from mining.core.rows import Rows
from mining.search.pairs import pairs_that_fit

MOST_PATTERNS = 200_000


def common_pairs(baskets: Baskets, job: Job, hidden: NDArray[np.bool_] | None = None) -> Rows:
    """Pairs in `LEAST_COMPARED` baskets or more. The bar rises until at most `MOST_PATTERNS` pass it.

    Those with an item that is `hidden` are left out.
    """
    first, second, counts = pairs_that_fit(baskets, LEAST_COMPARED, job)
    if hidden is not None:
        counts = np.where(hidden[first] | hidden[second], 0, counts)
    kept = counts > (np.sort(counts)[-MOST_PATTERNS - 1] if len(counts) > MOST_PATTERNS else 0)
    return Rows.from_sizes(np.full(np.count_nonzero(kept), 2), np.column_stack([first, second])[kept].ravel())
