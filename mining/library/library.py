"""The library: everyone's uploads and studies, kept so that a kill or a full disk damages nothing."""

import hashlib
import math
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from secrets import token_hex
from typing import Self

from mining.errors import InputError
from mining.library.datasets import Dataset
from mining.library.index import Index, KeptDataset, KeptFile, explained
from mining.library.prepared import Prepared
from mining.library.shelves import Folder, InMemory
from mining.library.studies import Studies, free_name
from mining.reading import Upload
from mining.text.words import file_size

KEPT = "kept-"  # How the key of a kept dataset starts.
_ABANDONED_SECONDS = 3600  # After this, whoever left something unfinished is not coming back to it.
_ATTACHED = "SELECT attached FROM studies UNION SELECT attached FROM datasets"
_UNUSED = f"is_table AND key NOT IN (SELECT value FROM ({_ATTACHED}), json_each(attached))"


class Library:
    """Whatever takes an `owner` finds and changes only that owner's. `quota` is in bytes."""

    def __init__(self, index: Index, shelf: Folder | InMemory, quota: float = math.inf) -> None:
        self.index, self.studies, self._shelf, self.quota = index, Studies(index), shelf, quota
        self.prepared = Prepared(shelf, self._room, self._exists) if isinstance(shelf, Folder) else None

    @classmethod
    def at(cls, home: Path, quota: float = math.inf) -> Self:
        with explained():
            home.mkdir(0o700, parents=True, exist_ok=True)
            return cls(Index(home / "library.sqlite"), Folder(home / "files"), quota)

    @classmethod
    def in_memory(cls, reserve: Callable[[int], None]) -> Self:
        return cls(Index(None), InMemory(reserve))

    def datasets(self, owner: str | None = None) -> list[KeptDataset]:
        """Everyone's or one owner's, tables among them, starting with the one last used."""
        return self._where("owner = coalesce(?, owner)", owner)

    def get(self, owner: str, key: str) -> KeptDataset | None:
        return next(iter(self._where("owner = ? AND key = ?", owner, key)), None)

    def files(self, key: str) -> list[KeptFile]:
        listing = f"SELECT {', '.join(KeptFile._fields)} FROM files WHERE dataset = ? AND written"
        return list(map(KeptFile._make, self.index.run(f"{listing} ORDER BY place", key)))

    def content(self, file: KeptFile) -> Upload:
        with explained(), self._shelf.open(_stored_as(file)) as stored:
            upload = Upload(file.name, stored.read())
        if digest_of(upload) != file.digest:
            raise InputError(f"The kept copy of {file.name} is damaged. Upload the file again.")
        return upload

    def mend(self, owner: str, upload: Upload, digest: str) -> None:
        """Put an upload in the place of any damaged copy that its owner has of it."""
        for file in (file for kept in self.datasets(owner) for file in self.files(kept.key)):
            try:
                if file.digest == digest:
                    self.content(file)
            except InputError:
                self._write(file, upload)

    def dataset(self, kept: KeptDataset) -> Dataset:
        """What a study reads, with nothing attached."""
        files = self.files(kept.key)
        return Dataset(
            kept.key,
            kept.name,
            lambda: one_or_all([self.content(file) for file in files]),
            lambda: tuple((file.name, file.digest) for file in files),
            owner=kept.owner,
            prepared=self.prepared.fetch if self.prepared else None,
        )

    def add(self, owner: str, key: str, name: str, uploads: Sequence[Upload], is_table: bool = False) -> None:
        """Keep all of the uploads or none: as a new dataset, or as more files of the one with this key."""
        files = [KeptFile(key, digest_of(one), one.name, len(one.data), time.time()) for one in uploads]
        with self.index.transaction():
            if self._exists(key) and not self.get(owner, key):
                raise InputError("This dataset is not yours any more.")
            self._check_room(sum(file.size for file in files))
            places = []
            for file in files:
                self.index.insert("files", (*file, False, None))
                places.append(self.index.run("SELECT last_insert_rowid()")[0][0])
        these = f"place IN ({', '.join(map(str, places))})"
        try:
            for file, upload in zip(files, uploads, strict=True):
                self._write(file, upload)
            with self.index.transaction():
                self.index.run(f"UPDATE files SET written = 1 WHERE {these}")
                if not self._exists(key):
                    name = name if is_table else free_name(name, self._names(owner))
                    self.index.insert("datasets", (key, owner, name, is_table, {}, "", time.time()))
        except InputError:
            self._remove_files(these)
            raise

    def _write(self, file: KeptFile, upload: Upload) -> None:
        with explained(), self._shelf.create(_stored_as(file)) as stored:
            stored.write(upload.data)

    def _check_room(self, size: int) -> None:
        if size > self._room():
            raise InputError(
                f"It takes {file_size(size)}, which is more than the server's disk quota has left. "
                "Delete a dataset in the Library, or start the server with a higher --quota-mb."
            )

    def correct(self, owner: str, key: str, attached: dict[str, str], corrections: str) -> None:
        change = "UPDATE datasets SET attached = ?, corrections = ? WHERE owner = ? AND key = ?"
        self.index.run(change, attached, corrections, owner, key)

    def rename(self, owner: str, key: str, name: str) -> None:
        with self.index.transaction():
            name = free_name(name, self._names(owner, but=key))
            self.index.run("UPDATE datasets SET name = ? WHERE owner = ? AND key = ?", name, owner, key)

    def copy(self, owner: str, key: str) -> None:
        """A dataset of its own, with the same files, tables, corrections and studies."""
        if kept := self.get(owner, key):
            uploads, copy = [self.content(file) for file in self.files(key)], new_key()
            self.add(owner, copy, f"{kept.name} (copy)", uploads)
            with self.index.transaction():
                self.correct(owner, copy, kept.attached, kept.corrections)
                for study in reversed(self.studies.of(owner, key)):
                    self.studies.add(owner, copy, study.attached, study.settings, study.name)

    def remove_file(self, owner: str, file: KeptFile) -> None:
        """Take a file out of a dataset that has others."""
        with self.index.transaction():
            if not self.get(owner, file.dataset) or len(self.files(file.dataset)) < 2:
                return
            this = "dataset = ? AND digest = ? AND name = ?"
            self.index.run(f"UPDATE files SET written = 0 WHERE {this}", *file[:3])
        self._remove_files(this, *file[:3])

    def delete(self, owner: str, key: str) -> None:
        """A dataset or a study, with all that only it needs: files, copies, studies and tables."""
        if self.get(owner, key):
            self._delete_dataset(key)
        self.index.run("DELETE FROM studies WHERE owner = ? AND id = ?", owner, key)
        for table in self._where(f"owner = ? AND {_UNUSED}", owner):
            self._delete_dataset(table.key)

    def forget(self, owner: str) -> None:
        """Delete all that someone has."""
        for kept in self.datasets(owner):
            self._delete_dataset(kept.key)
        self.index.run("DELETE FROM studies WHERE owner = ?", owner)

    def hand_over(self, owner: str, to: str, key: str | None = None) -> None:
        """Move all that an owner has, or one dataset or study with all that shares its files. Links end."""
        with self.index.transaction():
            datasets, studies = self.datasets(owner), self.studies.of(owner)
            needs = {kept.key: {*kept.attached.values()} for kept in datasets}
            needs |= {study.id: {study.data, *study.attached.values()} for study in studies}
            moved = _connected(key, needs) if key else needs.keys()
            for kept in (kept for kept in datasets if kept.key in moved):
                self.index.run("UPDATE datasets SET owner = ? WHERE key = ?", to, kept.key)
                if not kept.is_table:
                    self.rename(to, kept.key, kept.name)
            for study in (study for study in studies if study.id in moved):
                self.index.run("UPDATE studies SET owner = ?, link = NULL WHERE id = ?", to, study.id)
                self.studies.rename(to, study.id, study.name)

    def tidy(self, shared: Collection[str], keep_days: float | None = None) -> None:
        """Remove what a kill left behind, copies of data no longer `shared`, and what has had its time."""
        if keep_days:
            limit = time.time() - keep_days * 86400
            self.index.run("DELETE FROM studies WHERE used < ?", limit)
            for kept in self._where(
                "NOT is_table AND used < ? AND key NOT IN (SELECT data FROM studies)", limit
            ):
                self._delete_dataset(kept.key)
        abandoned = time.time() - _ABANDONED_SECONDS
        for table in self._where(f"used < ? AND {_UNUSED}", abandoned):
            self._delete_dataset(table.key)
        self._remove_files("NOT written AND added < ?", abandoned)
        if self.prepared:
            with explained():
                self.prepared.tidy([*shared, *(kept.key for kept in self.datasets())], _ABANDONED_SECONDS)

    def _delete_dataset(self, key: str) -> None:
        # The files go first, because on a full disk the index cannot change until there is room.
        with self.index.transaction():
            self._remove_files("dataset = ?", key)
            self.index.run("DELETE FROM studies WHERE data = ?", key)
            self.index.run("DELETE FROM datasets WHERE key = ?", key)
        self._remove_copies(key)  # One may have been finished meanwhile.

    def _remove_files(self, condition: str, *values: object) -> None:
        listing = f"SELECT {', '.join(KeptFile._fields)} FROM files WHERE"
        with self.index.transaction():
            for file in map(KeptFile._make, self.index.run(f"{listing} {condition}", *values)):
                twins = f"{listing} NOT ({condition}) AND dataset = ? AND digest = ?"
                if not self.index.run(twins, *values, file.dataset, file.digest):
                    self._shelf.remove(f"{_stored_as(file)}*")
                self._remove_copies(file.dataset)
            self.index.run(f"DELETE FROM files WHERE {condition}", *values)

    def _remove_copies(self, key: str) -> None:
        if self.prepared:
            with explained():
                self.prepared.remove(key)

    def _room(self) -> float:
        if self.prepared is None or self.quota == math.inf:
            return math.inf
        return self.quota - self.index.run("SELECT total(size) FROM files")[0][0] - self.prepared.size

    def _exists(self, key: str) -> bool:
        return bool(self._where("key = ?", key))

    def _names(self, owner: str, but: str = "") -> set[str]:
        return {kept.name for kept in self.datasets(owner) if kept.key != but and not kept.is_table}

    def _where(self, condition: str, *values: object) -> list[KeptDataset]:
        return self.index.kept(KeptDataset, condition, *values)


def owner_token(home: Path) -> str:
    """The secret that lets a browser in as the owner of the machine. It is made at first use."""
    with explained():
        if not (path := home / "token").exists():
            with Folder(home).create(path.name) as file:
                file.write(token_hex(24).encode())
        if not (token := path.read_text().strip()):
            raise InputError(f"{path} is empty. Delete it, and a new token is made.")
    return token


def new_key() -> str:
    return KEPT + token_hex(8)


def digest_of(upload: Upload) -> str:
    return hashlib.sha256(upload.data).hexdigest()


def one_or_all(uploads: list[Upload]) -> Upload | list[Upload]:
    return uploads if len(uploads) > 1 else uploads[0]


def _stored_as(file: KeptFile) -> str:
    return f"{file.dataset}-{file.digest}.upload"


def _connected(key: str, needs: Mapping[str, set[str]]) -> set[str]:
    """`key`, with what it needs and what needs it, and so on."""
    groups = [{one} | (needed & needs.keys()) for one, needed in needs.items()]
    found: set[str] = set()
    grown = {key}
    while grown != found:
        found, grown = grown, grown.union(*(group for group in groups if group & grown))
    return found
