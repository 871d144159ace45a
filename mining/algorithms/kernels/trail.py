"""A depth-first search's own compact record, and its expansion into itemsets.

A trail is a run of records (depth, item, count) in the order of the search. Each puts its item at that depth
of the path, and lists the path unless the count is UNLISTED. An item that all of the path's baskets hold
changes no count, so its branch is not searched: one REPEAT record stands for a second copy, with that item,
of everything listed under the path so far. A trail so tells the size of a result that is too large to list.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mining.algorithms.kernels.instructions import CHUNK, copy_bytes, put_number
from mining.algorithms.kernels.output import Written, assemble
from mining.algorithms.kernels.problem import Ints
from mining.core.compiling import bare, stopped
from mining.core.job import Job
from mining.core.rows import Rows

UNLISTED, REPEAT = 0, -1


@dataclass(frozen=True, eq=False)
class Trails:
    parts: list[Written]
    technique: str = ""

    def __len__(self) -> int:
        return sum(part.patterns for part in self.parts)

    def expand(self, ids: NDArray[np.int32], dtype: Any, job: Job) -> tuple[Rows, NDArray[np.int64]]:
        """The itemsets, written with `ids` for the items as numbers of type `dtype`, and their counts."""

        def unpack(records: Ints, offset: int, starts: Ints, items: Ints, counts: Ints) -> None:
            path, marks = np.empty(4 * len(ids) + 2 * CHUNK, np.uint8), np.empty(len(ids) + 1, np.int64)
            shift = items.itemsize.bit_length() - 1
            _expand(records, ids, shift, path, marks, offset, starts, items.view(np.uint8), counts, job.stop)

        return assemble(self.parts, unpack, dtype, job)


@bare
def _expand(
    records: Ints,
    ids: Ints,
    shift: int,
    path: Ints,
    marks: Ints,
    offset: int,
    starts: Ints,
    target: Ints,
    counts: Ints,
    stop: Ints,
) -> None:
    """Items are `1 << shift` bytes wide, so that one compiled kernel serves every width.

    `marks` has the row at which each depth of the path began. Copies overshoot, so the last rows before
    another thread's part are written byte by byte.
    """
    row = at = 0
    safe = len(target) - CHUNK
    for record in range(len(records) // 3):
        depth, count = records[3 * record], records[3 * record + 2]
        put_number(path, depth << shift, ids[np.uint32(records[3 * record + 1])])
        head = (depth + 1) << shift
        if count != REPEAT:
            marks[depth + 1] = row
            if count == UNLISTED:
                continue
            starts[np.uint64(row)] = offset + (at >> shift)
            counts[np.uint64(row)] = count
            if at + head <= safe:
                copy_bytes(target, at, path, 0, head)
            else:
                for byte in range(head):
                    target[at + byte] = path[byte]
            at += head
            row += 1
            continue
        if stopped(stop):
            return
        for original in range(marks[depth], row):
            starts[np.uint64(row)] = offset + (at >> shift)
            counts[np.uint64(row)] = counts[np.uint64(original)]
            begin = (starts[np.uint64(original)] - offset + depth) << shift
            tail = ((starts[np.uint64(original + 1)] - offset) << shift) - begin
            if at + head + tail <= safe:
                copy_bytes(target, at, path, 0, head)
                copy_bytes(target, at + head, target, begin, tail)
            else:
                for byte in range(head + tail):
                    target[at + byte] = path[byte] if byte < head else target[begin + byte - head]
            at += head + tail
            row += 1
