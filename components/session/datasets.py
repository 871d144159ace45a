"""Where data can come from: a sample, a file in the server's folder, or a person's upload."""

import hashlib
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from mining.cli.hosting import Hosting
from mining.errors import InputError
from mining.library.datasets import Dataset
from mining.reading import ReadOptions, Upload, complete_journey
from mining.text.words import listed

SUPERMARKET = Dataset(
    "supermarket",
    "Simulated supermarket",
    lambda: Path(__file__).parents[2] / "data" / "supermarket.parquet",
    credit="Simulated data: a year of an imaginary supermarket chain.",
    reading=ReadOptions(currency="$"),
)


def shared() -> dict[str, Dataset]:
    """The datasets that anyone may open, by key."""
    datasets = [SUPERMARKET, *_real_samples(), *map(_server_file, Hosting.from_environment().files())]
    return {dataset.key: _limited(dataset) for dataset in datasets}


def uploaded(files: Sequence[Any]) -> Dataset:
    """The files that a `st.file_uploader` holds."""
    uploads = [Upload(file.name, file.getvalue()) for file in files]
    digests = tuple((upload.name, hashlib.sha256(upload.data).digest()) for upload in uploads)
    dataset = Dataset(
        "upload",
        listed(upload.name for upload in uploads),
        lambda: uploads if len(uploads) > 1 else uploads[0],
        lambda: digests,
        uploaded_bytes=sum(len(upload.data) for upload in uploads),
    )
    return _limited(dataset)


def _limited(dataset: Dataset) -> Dataset:
    return replace(dataset, limits=Hosting.from_environment().limits)


@cache
def _real_samples() -> list[Dataset]:
    if (sample := complete_journey()) is None:
        return []
    catalog = Dataset("complete-journey-products", "its product list", lambda: sample.catalog)
    receipts = Dataset(
        "complete-journey", sample.name, lambda: sample.source, credit=sample.credit, reading=sample.options
    )
    return [replace(receipts, catalog=catalog)]


def _server_file(name: str) -> Dataset:
    def path() -> Path:
        # Looked up at each use, because a file may be replaced while someone has it open.
        if (found := Hosting.from_environment().files().get(name)) is None:
            raise InputError(f"{name} is not in the server's folder any more.")
        return found

    def version() -> Hashable:
        status = path().stat()
        return status.st_size, status.st_mtime_ns

    return Dataset(f"file:{name}", name, path, version)
