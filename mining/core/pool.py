"""The threads that all jobs share. They start on first use, so a process may fork until then."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import polars as pl

from mining.errors import InputError

_first_user = cache(os.getpid)


def claim_threads() -> None:
    """Call before work that may use threads. In a forked child, Polars would wait for them for ever."""
    if _first_user() != os.getpid():
        raise InputError(
            "This process was forked from one that had used basketlens, and its threads did not come along. "
            "Start processes by spawn instead: multiprocessing.get_context('spawn')."
        )


def pool_size() -> int:
    claim_threads()  # Asking Polars for the size of its pool starts that pool.
    stated = os.environ.get("BASKETLENS_THREADS") or str(pl.thread_pool_size())
    if not stated.strip().isdecimal() or int(stated) < 1:
        raise InputError(f"BASKETLENS_THREADS must be a whole number of 1 or more, not {stated!r}.")
    return int(stated)


@cache
def shared_pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(pool_size(), thread_name_prefix="basketlens")
