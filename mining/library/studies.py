"""Kept studies: settings under a name, with the link that shares them and the steps that can be undone."""

import time
from collections.abc import Collection
from itertools import chain, count
from secrets import token_hex, token_urlsafe

from mining.errors import InputError
from mining.library.index import Index, KeptStudy, Step

_LONGEST_NAME = 200
_STEPS_KEPT = 20


class Studies:
    """Whatever takes an `owner` finds and changes only that owner's."""

    def __init__(self, index: Index) -> None:
        self._index = index

    def all(self) -> list[KeptStudy]:
        return self._where("1")

    def of(self, owner: str, data: str | None = None) -> list[KeptStudy]:
        """All, or those of one dataset, starting with the one last used."""
        return self._where("owner = ? AND data = coalesce(?, data)", owner, data)

    def get(self, owner: str, id: str) -> KeptStudy | None:
        return next(iter(self._where("owner = ? AND id = ?", owner, id)), None)

    def place_of(self, owner: str) -> tuple[str, str] | None:
        """The id and the page of the study that was last used."""
        latest = "SELECT id, page FROM studies WHERE owner = ? ORDER BY used DESC LIMIT 1"
        return next(iter(self._index.run(latest, owner)), None)

    def behind(self, link: str) -> KeptStudy | None:
        return next(iter(self._where("link = ?", link)), None)

    def add(
        self, owner: str, data: str, attached: dict[str, str], settings: str, name: str = ""
    ) -> KeptStudy:
        with self._index.transaction():
            taken = {study.name for study in self.of(owner, data)}
            name = free_name(name or f"Study {len(taken) + 1}", taken)
            study = KeptStudy(token_hex(8), owner, name, data, attached, settings, 1, "", time.time(), None)
            self._index.insert("studies", study)
        return study

    def save(self, study: KeptStudy, attached: dict[str, str], settings: str) -> KeptStudy:
        """Store the revision that follows `study`. It is refused if someone else has done so first."""
        saved = study._replace(
            attached=attached, settings=settings, revision=study.revision + 1, used=time.time()
        )
        change = "UPDATE studies SET attached = ?, settings = ?, revision = ?, used = ? WHERE id = ?"
        with self._index.transaction():
            if (latest := self.get(study.owner, study.id)) is None or latest.revision != study.revision:
                raise InputError("The study has been changed or deleted elsewhere.")
            self._index.run(change, attached, settings, saved.revision, saved.used, study.id)
        return saved

    def visit(self, study: KeptStudy, page: str) -> None:
        """Note that it is in use, and its data with it."""
        with self._index.transaction():
            now = time.time()
            self._index.run("UPDATE studies SET page = ?, used = ? WHERE id = ?", page, now, study.id)
            for key in study.data, *study.attached.values():
                self._index.run("UPDATE datasets SET used = ? WHERE key = ?", now, key)

    def rename(self, owner: str, id: str, name: str) -> None:
        with self._index.transaction():
            if study := self.get(owner, id):
                taken = {other.name for other in self.of(owner, study.data) if other.id != id}
                self._index.run("UPDATE studies SET name = ? WHERE id = ?", free_name(name, taken), id)

    def copy(self, owner: str, id: str) -> None:
        if study := self.get(owner, id):
            self.add(owner, study.data, study.attached, study.settings, f"{study.name} (copy)")

    def share(self, owner: str, id: str, shared: bool) -> None:
        """Give it a new link or none. Either way, an earlier link stops working."""
        link = token_urlsafe(24) if shared else None
        self._index.run("UPDATE studies SET link = ? WHERE owner = ? AND id = ?", link, owner, id)

    def steps(self, study: KeptStudy) -> list[Step]:
        """The latest first."""
        rows = self._index.run("SELECT * FROM steps WHERE study = ? ORDER BY id DESC", study.id)
        return list(map(Step._make, rows))

    def add_step(self, study: KeptStudy, what: str, earlier: str, later: str) -> None:
        with self._index.transaction():
            self._index.insert("steps", (None, study.id, what, earlier, later))
            for step in self.steps(study)[_STEPS_KEPT:]:
                self.drop_step(step)

    def drop_step(self, step: Step) -> None:
        self._index.run("DELETE FROM steps WHERE id = ? AND study = ?", step.id, step.study)

    def _where(self, condition: str, *values: object) -> list[KeptStudy]:
        return self._index.kept(KeptStudy, condition, *values)


def free_name(wanted: str, taken: Collection[str]) -> str:
    """The name on one line, with a number if it is taken.

    >>> free_name(" June ", {"June", "June (2)"})
    'June (3)'
    """
    if not (name := " ".join(wanted.split())[:_LONGEST_NAME]):
        raise InputError("A name cannot be empty.")
    return next(one for one in chain([name], (f"{name} ({n})" for n in count(2))) if one not in taken)
