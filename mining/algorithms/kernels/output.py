"""How algorithms hand over what they find, within the budget, from tasks that run side by side."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from mining.algorithms.kernels.problem import Ints, Limits, Problem
from mining.algorithms.kernels.tasks import spread
from mining.core.compiling import bare, helper, stopped
from mining.core.job import Job
from mining.core.rows import Rows

T = TypeVar("T")

# The fields of `Out.state`. A task sets FULL when its buffer or its working memory is too small.
USED, PATTERNS, ITEMS, ROOM, FULL = range(5)
_FIRST_BUFFER = 1 << 24  # Pages that are never touched cost nothing.
_KEPT_BUFFER = 1 << 20
# Lightly used buffers, at most one for each thread. Mapping a new one takes as long as a small search.
_buffers: list[NDArray[np.int32]] = []


class Overflow(Exception):
    """The search passed the budget. Whoever started it works out a threshold that fits."""


@dataclass(frozen=True, eq=False)
class Patterns:
    """Itemsets in the problem's item numbers, in any order, with their counts."""

    rows: Rows
    counts: NDArray[np.int64]
    technique: str = ""

    def __len__(self) -> int:
        return len(self.counts)


class Out(NamedTuple):
    buffer: NDArray[np.int32]
    state: NDArray[np.int64]
    stop: NDArray[np.int64]
    limits: Limits


class Written(NamedTuple):
    """What one task left in its buffer, and the number of patterns and of their items that it stands for."""

    records: NDArray[np.int32]
    patterns: int
    items: int


@helper
def emit(out: Out, items: Ints, length: int, count: int) -> bool:
    """Write the itemset `items[:length]` if it is within the limits. False means: return at once."""
    buffer, state, stop, limits = out
    used, value = state[USED], 0
    for place in range(length if limits.min_value else 0):
        value += limits.values[items[place]]
    if limits.min_length <= length <= limits.max_length and value >= limits.min_value:
        # Past the buffer's end the search goes on, only counting: it may well pass the budget anyway.
        if used + length + 2 <= len(buffer):
            buffer[used], buffer[used + 1] = length, count
            for place in range(length):
                buffer[np.uint64(used + 2 + place)] = items[place]
        state[USED] += length + 2
        state[PATTERNS] += 1
        state[ITEMS] += length
    return state[PATTERNS] <= state[ROOM] and not stopped(stop)


def collect(problem: Problem, job: Job, search: Callable[[T, Out], Any], tasks: Iterable[T]) -> Patterns:
    """Run `search(task, out)` for each task, and gather what it passes to `emit`."""
    parts = run_tasks(problem.limits, job, search, tasks, keep=not problem.rehearsal)
    if problem.rehearsal:
        return Patterns(Rows.from_lists([]), np.broadcast_to(0, sum(part.patterns for part in parts)))
    return Patterns(*assemble(parts, _unpack, np.int32, job))


def assemble(parts: list[Written], unpack: Callable[..., None], dtype: Any, job: Job) -> tuple[Rows, Ints]:
    """Rows and counts, of which `unpack(records, offset, starts, items, counts)` fills in a part's share."""
    rows = np.cumsum([0, *(part.patterns for part in parts)])
    offsets = np.cumsum([0, *(part.items for part in parts)])
    starts, counts = np.empty(rows[-1] + 1, np.int64), np.empty(rows[-1], np.int64)
    items = np.empty(offsets[-1], dtype)
    starts[-1] = len(items)

    def write(first: int, last: int) -> None:
        for part in range(first, last):
            own, ids = slice(rows[part], rows[part + 1]), items[offsets[part] : offsets[part + 1]]
            unpack(parts[part].records, offsets[part], starts[own], ids, counts[own])

    spread(job, "Listing itemsets", write, offsets)
    return Rows(starts, items), counts


def run_tasks(
    limits: Limits,
    job: Job,
    search: Callable[[T, Out], Any],
    tasks: Iterable[T],
    stage: str = "Mining itemsets",
    keep: bool = True,
) -> list[Written]:
    """Raises `Overflow` exactly when all tasks together pass the budget, in whatever order they run.

    A task that reports FULL, or has more records to `keep` than its buffer holds, runs again with more room.
    """
    states: list[NDArray[np.int64]] = []

    def room() -> int:
        return job.budget - sum([int(state[PATTERNS]) for state in states])

    def attempt(task: T) -> Written | None:
        buffer = take_spare(_buffers, lambda: np.empty(_FIRST_BUFFER, np.int32))
        states.append(state := np.zeros(5, np.int64))
        while (left := room()) >= 0 and not job.stop[0]:
            state[:] = 0, 0, 0, left + state[PATTERNS], 0
            search(task, Out(buffer, state, job.stop, limits))
            if room() < 0 or state[ROOM] < 0:
                break
            if state[FULL] or (keep and state[USED] > len(buffer)):
                buffer = np.empty(max(len(buffer) * (8 if state[FULL] else 1), state[USED]), np.int32)
            else:
                records = buffer[: state[USED] * keep].copy()
                if len(buffer) == _FIRST_BUFFER and state[USED] <= _KEPT_BUFFER:
                    _buffers.append(buffer)
                return Written(records, int(state[PATTERNS]), int(state[ITEMS]))
        return None

    def watch(stage: str, share: float) -> None:
        if room() < 0:  # No running task sees what the others have found since it began.
            for state in states:
                state[ROOM] = -1
        job.report(stage, share)

    parts = job.twin(on_progress=watch).map(stage, attempt, tasks)
    if None in parts:
        raise Overflow
    return [part for part in parts if part]


def take_spare(spares: list[T], make: Callable[[], T]) -> T:
    """Memory that an earlier task has handed back, whose pages are already mapped, or else new memory."""
    try:
        return spares.pop()
    except IndexError:
        return make()


@bare
def _unpack(records: Ints, offset: int, starts: Ints, items: Ints, counts: Ints) -> None:
    at = row = size = 0
    while at < len(records):
        length = records[at]
        counts[row] = records[at + 1]
        for place in range(length):
            items[np.uint64(size + place)] = records[np.uint64(at + 2 + place)]
        starts[row] = offset + size
        size += length
        at += length + 2
        row += 1
