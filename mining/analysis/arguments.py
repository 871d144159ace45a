"""The checks of the arguments that the public analyses have in common."""

from numbers import Integral

from mining.baskets import Baskets
from mining.core.arguments import expect
from mining.core.job import Job
from mining.errors import InputError


def job_for(baskets: Baskets, job: Job | None) -> Job:
    """The job to analyse these baskets with, once both are what they should be."""
    expect(baskets, Baskets, "Make them with mining.read_baskets(path) or mining.Baskets.from_lists(lists).")
    return expect(job, Job, "Write job=mining.Job(), or leave it out.", Job())


def check_top(top: object) -> None:
    if not isinstance(top, Integral) or top < 1:
        raise InputError(
            f"top must be at least 1, not {top!r:.40}. Write a whole number, as in top=10.", "top"
        )
