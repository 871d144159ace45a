"""A dataset with its settings, and the ways to come by one."""

from dataclasses import dataclass, field

from components.session import datasets
from components.session.owners import library
from mining.library.datasets import Dataset
from mining.library.index import KeptStudy
from mining.settings import Settings


@dataclass(frozen=True)
class Choice:
    dataset: Dataset
    settings: Settings
    # The study as this tab last saved or loaded it, which is what later changes are measured from.
    kept: KeptStudy | None = field(default=None, compare=False)
    # The link through which someone else's study is open.
    link: str = ""

    @classmethod
    def of(cls, dataset: Dataset) -> "Choice":
        return cls(dataset, Settings(reading=dataset.reading))


def of_study(study: KeptStudy) -> Choice:
    dataset = datasets.named(study.owner, study.data, study.attached)
    return Choice(dataset, Settings.from_json(study.settings), study)


def fresh(owner: str, key: str) -> Choice:
    """A new study. One of a kept dataset starts with its tables and corrections."""
    if (kept := library().get(owner, key)) and kept.corrections:
        return Choice(datasets.named(owner, key, kept.attached), Settings.from_json(kept.corrections))
    return Choice.of(datasets.named(owner, key))


def latest(owner: str, key: str) -> Choice:
    """The study of a dataset that was last used, or else a new one."""
    studies = library().studies.of(owner, key)
    return of_study(studies[0]) if studies else fresh(owner, key)
