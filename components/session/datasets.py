"""Where data can come from: a sample, a file in the server's folder, a database, or a person's upload."""

import time
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

from components.session import databases
from components.session.owners import library
from mining.cli.hosting import Hosting
from mining.errors import InputError
from mining.library.datasets import Dataset
from mining.library.library import KEPT, digest_of, new_key, one_or_all
from mining.reading import ReadOptions, Upload, complete_journey
from mining.text.words import listed

FILE = "file:"  # How the key of a server file starts.
_DATA = Path(__file__).parents[2] / "data"
SUPERMARKET = Dataset(
    "supermarket",
    "Simulated supermarket",
    lambda: _DATA / "supermarket.parquet",
    credit="Simulated data: a year of an imaginary supermarket chain.",
    reading=ReadOptions(currency="$"),
    attached={
        kind: Dataset(f"supermarket-{kind}", f"its {kind}", partial(_DATA.joinpath, f"{kind}.csv"))
        for kind in ("customers", "promotions")
    },
)


@dataclass(frozen=True)
class Arrival(Dataset):
    """A dataset with uploads that are not kept yet. It already has the key and version that it will have."""

    uploads: list[Upload] = field(default_factory=list, compare=False)
    is_new: bool = True


def shared() -> dict[str, Dataset]:
    """The datasets that anyone may open, by key."""
    datasets = [SUPERMARKET, *_real_samples(), *map(_server_file, Hosting.from_environment().files())]
    datasets += map(_prepared, databases.datasets())
    return {dataset.key: _limited(dataset) for dataset in datasets}


def named(owner: str, key: str, attached: Mapping[str, str] | None = None) -> Dataset:
    """A shared dataset or one of this owner's, with its own tables or else those that have these keys."""
    if key.startswith(FILE):  # It may be away for now, which only matters once it is read.
        dataset = _limited(_server_file(key.removeprefix(FILE)))
    elif key.startswith(KEPT) and (found := library().get(owner, key)):
        dataset = _limited(library().dataset(found))
    elif key in (offered := shared()):
        dataset = offered[key]
    else:
        raise InputError("That data has been deleted, or this server no longer offers it.")
    if attached is None:
        return dataset
    own = {table.key: table for table in dataset.attached.values()}
    return replace(
        dataset, attached={kind: own.get(key) or named(owner, key) for kind, key in attached.items()}
    )


def own_tables(key: str) -> dict[str, str]:
    """The keys of the tables that a sample comes with."""
    return next((one.attached_keys for one in (SUPERMARKET, *_real_samples()) if one.key == key), {})


def uploaded(owner: str, files: Sequence[Any], onto: Dataset | None = None) -> Arrival:
    """The files that a `st.file_uploader` holds, as a new dataset or as more files of a kept one."""
    uploads = [Upload(file.name, file.getvalue()) for file in files]
    held = library().files(onto.key) if onto else []
    digests = [(upload.name, digest_of(upload)) for upload in uploads]
    for upload, (_, digest) in zip(uploads, digests, strict=True):
        library().mend(owner, upload, digest)
    if twice := [name for name, digest in digests if digest in {file.digest for file in held}]:
        raise InputError(f"This dataset already holds {listed(twice)}, so nothing was added.")
    version = tuple([(file.name, file.digest) for file in held] + digests)

    def source() -> Any:
        if not uploads:
            raise InputError("The upload has been given up.")
        return one_or_all([*map(library().content, held), *uploads])

    return Arrival(
        onto.key if onto else new_key(),
        listed(upload.name for upload in uploads),
        source,
        lambda: version,
        limits=Hosting.from_environment().limits,
        owner=owner,
        attached=onto.attached if onto else {},
        uploads=uploads,
        is_new=onto is None,
    )


def twin_of(arrival: Dataset) -> str | None:
    """The key of a dataset of the same owner that holds exactly these files."""
    own = (library().dataset(one) for one in library().datasets(arrival.owner) if not one.is_table)
    return next((one.key for one in own if one.version() == arrival.version()), None)


def arrivals(dataset: Dataset) -> list[Arrival]:
    return [part for part in dataset.parts if isinstance(part, Arrival)]


def kept(dataset: Dataset, options: ReadOptions, opened: Any) -> Dataset:
    """The dataset with its uploads in the library, and `opened`, which they gave, as its prepared copy."""
    if not (new := arrivals(dataset)):
        return dataset
    owner = new[0].owner
    for part in new:
        if not (there := library().get(owner, part.key)) and not part.is_new:
            raise InputError("The dataset that it was to join has been deleted.")
        if not there or library().dataset(there).version() != part.version():
            library().add(owner, part.key, part.name, part.uploads, is_table=part is not dataset)
    stored = named(owner, dataset.key, dataset.attached_keys)
    if stored.prepared and stored.version() == dataset.version():
        stored.prepared(stored, options, lambda: opened)
    return stored


def _limited(dataset: Dataset) -> Dataset:
    return replace(dataset, limits=Hosting.from_environment().limits)


def _prepared(dataset: Dataset) -> Dataset:
    """Parsed once for everyone, also across restarts. The `repr` of its version must outlast them too."""
    copies = library().prepared
    return replace(dataset, prepared=copies.fetch if copies else None)


@cache
def _real_samples() -> list[Dataset]:
    if (sample := complete_journey()) is None:
        return []
    tables = {
        "catalog": Dataset("complete-journey-products", "its product list", lambda: sample.catalog),
        "customers": Dataset("complete-journey-households", "its households", lambda: sample.customers),
        "promotions": Dataset("complete-journey-promotions", "its promotions", lambda: sample.promotions),
    }
    receipts = Dataset(
        "complete-journey", sample.name, lambda: sample.source, credit=sample.credit, reading=sample.options
    )
    return [replace(receipts, attached=tables)]


def _server_file(name: str) -> Dataset:
    def path() -> Path:
        # Looked up at each use, because a file may be replaced while someone has it open.
        if (found := Hosting.from_environment().files().get(name)) is None:
            raise InputError(f"{name} is not in the server's folder any more.")
        return found

    return _prepared(Dataset(FILE + name, name, path, lambda: _at_rest(found := path(), _status(found))))


def _status(path: Path) -> tuple[int, int]:
    try:
        status = path.stat()
    except OSError as error:
        raise InputError(f"{path.name} cannot be opened: {error.strerror}.") from None
    return status.st_size, status.st_mtime_ns


@lru_cache(1024)
def _at_rest(path: Path, status: tuple[int, int]) -> Hashable:
    """A file's version, once it has not changed for a while. Before that it may be only half written."""
    quiet = Hosting.from_environment().settle_seconds
    deadline = time.monotonic() + min(quiet - (time.time() - status[1] / 1e9), quiet)
    while time.monotonic() < deadline:
        time.sleep(0.1)
        if _status(path) != status:
            raise InputError(f"{path.name} is still being written. Open it again when it is complete.")
    return str(path), *status
