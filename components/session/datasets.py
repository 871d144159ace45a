"""Where data can come from: a sample, a file in the server's folder, or a person's upload."""

import hashlib
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from mining.cli.hosting import Hosting
from mining.errors import InputError
from mining.reading import ReadOptions, Upload, complete_journey
from mining.text.words import listed


@dataclass(frozen=True)
class Source:
    """`key` names it in the picker and the URL. `version()` changes whenever what `open()` gives does."""

    key: str
    name: str
    open: Callable[[], Any]
    version: Callable[[], Hashable] = lambda: None
    credit: str = ""
    reading: ReadOptions = field(default_factory=ReadOptions)
    uploaded_bytes: int | None = None
    catalog: "Source | None" = None

    @property
    def parts(self) -> list["Source"]:
        return [self, self.catalog] if self.catalog else [self]

    @property
    def is_private(self) -> bool:
        return any(part.uploaded_bytes is not None for part in self.parts)


SUPERMARKET = Source(
    "supermarket",
    "Simulated supermarket",
    lambda: Path(__file__).parents[2] / "data" / "supermarket.parquet",
    credit="Simulated data: a year of an imaginary supermarket chain.",
    reading=ReadOptions(currency="$"),
)


def shared() -> dict[str, Source]:
    """The sources that anyone may open, by key."""
    sources = [SUPERMARKET, *_real_samples(), *map(_server_file, Hosting.from_environment().files())]
    return {source.key: source for source in sources}


def uploaded(files: Sequence[Any]) -> Source:
    """The files that a `st.file_uploader` holds."""
    uploads = [Upload(file.name, file.getvalue()) for file in files]
    digests = tuple((upload.name, hashlib.sha256(upload.data).digest()) for upload in uploads)
    return Source(
        "upload",
        listed(upload.name for upload in uploads),
        lambda: uploads if len(uploads) > 1 else uploads[0],
        lambda: digests,
        uploaded_bytes=sum(len(upload.data) for upload in uploads),
    )


@cache
def _real_samples() -> list[Source]:
    if (sample := complete_journey()) is None:
        return []
    catalog = Source("complete-journey-products", "its product list", lambda: sample.catalog)
    source = Source(
        "complete-journey", sample.name, lambda: sample.source, credit=sample.credit, reading=sample.options
    )
    return [replace(source, catalog=catalog)]


def _server_file(name: str) -> Source:
    def path() -> Path:
        # Looked up at each use, because a file may be replaced while someone has it open.
        if (found := Hosting.from_environment().files().get(name)) is None:
            raise InputError(f"{name} is not in the server's folder any more.")
        return found

    def version() -> Hashable:
        status = path().stat()
        return status.st_size, status.st_mtime_ns

    return Source(f"file:{name}", name, path, version)
