"""From a path or an upload to the bytes of one or more files, within the limits."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from mining.errors import InputError
from mining.reading.options import ReadOptions

MB = 1 << 20
TABLE_LOGS = ("_delta_log", ".hoodie")

_PACKED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh[1-9]1AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_FOREIGN = {
    b"%PDF-": "a PDF",
    b"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"Rar!\x1a|7z\xbc\xaf|\x28\xb5\x2f\xfd": "an archive other than zip or gzip",
    b"(?s).{257}ustar": "a tar archive",
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype|html|\?xml|table)": "a web page or XML",
    rb"\{\\rtf": "a word processor's document",
    b"version https://git-lfs": "a Git LFS pointer to the data",
}
_NOT_DATA = re.compile(
    r"(?i)(?:^|/)(?:\.|__MACOSX|_SUCCESS|readme|licen[cs]e)|\.(?:pdf|md|docx?|png|jpg|html)$|/$"
)
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


class Upload(NamedTuple):
    """A file's name and content."""

    name: str
    data: bytes


def fetch(source: Upload | str | PathLike[str], options: ReadOptions) -> Upload:
    if isinstance(source, Upload):
        if len(source.data) > options.max_upload_mb * MB:
            message = f"{source.name} is larger than the limit for uploads, {options.max_upload_mb:,} MB."
            raise InputError(message, "max_upload_mb")
        return source
    if source == "-":
        return Upload("standard input", sys.stdin.buffer.read())
    path = Path(source)
    try:
        return Upload(path.name, path.expanduser().read_bytes())
    except FileNotFoundError:
        raise InputError(f"There is no file at {path}.") from None
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"{path} cannot be opened: {getattr(error, 'strerror', error)}.") from None


def files_in(folder: Path) -> list[Path]:
    """The data files of a folder and its subfolders, in the order of their names."""
    inside = sorted(path.relative_to(folder) for path in folder.rglob("*"))
    above = (log for parent in folder.resolve().parents for log in TABLE_LOGS if (parent / log).exists())
    check_not_versioned(str(folder), [*above, *(path.name for path in inside)])
    if files := [folder / path for path in inside if is_data(path.as_posix()) and (folder / path).is_file()]:
        return files
    raise InputError(f"The folder {folder} holds no data file.")


def is_data(place: str) -> bool:
    """Whether a file at this place in a folder is a part of its data."""
    return not (re.search(r"(?:^|/)(?:_|~\$)", place) or _NOT_DATA.search(place))


def check_not_versioned(folder: str, names: Iterable[str]) -> None:
    """Refuse a folder that, by the `names` in or above it, keeps the earlier versions of a table too."""
    if any(name in TABLE_LOGS or name.endswith(".metadata.json") for name in names):
        raise InputError(
            f"{folder} is a Delta, Hudi or Iceberg table, whose files may hold rows that were deleted. "
            "Export the table as Parquet first."
        )


def unpack(file: Upload, options: ReadOptions) -> list[Upload]:
    """The file itself, or what a compressed file holds."""
    try:
        files = _unzip(file, options) if file.data.startswith((b"PK\x03\x04", b"PK\x05\x06")) else [file]
        room = options.max_unpacked_mb * MB
        for at, (name, data) in enumerate(files):
            for magic, opener in _PACKED.items():
                if re.match(magic, data):
                    inner = re.sub(r"(?i)\.(gz|bz2|xz)$", "", name)
                    files[at] = Upload(inner, _drain(opener(io.BytesIO(data)), room, name, options))
                    room -= len(files[at].data)
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"{file.name} is cut off or damaged, and cannot be unpacked ({error}).") from None
    for name, data in files:
        if not data or data.isspace():
            raise InputError(f"{name} is empty.")
        for magic, kind in _FOREIGN.items():
            if re.match(magic, data) and b":office:spreadsheet" not in data[:1000]:
                resave = "Open it in Excel, and save it as xlsx."
                advice = (
                    resave if name.lower().endswith(".xls") else "Export the data as CSV, Excel or Parquet."
                )
                raise InputError(f"{name} is {kind}, not a table. {advice}")
    return files


def too_large(name: str, options: ReadOptions) -> InputError:
    return InputError(
        f"{name} unpacks to more than the limit of {options.max_unpacked_mb:,} MB.", "max_unpacked_mb"
    )


def _unzip(file: Upload, options: ReadOptions) -> list[Upload]:
    archive = zipfile.ZipFile(io.BytesIO(file.data))
    # `zipfile` never reads past a member's declared size, so the declared sizes can be trusted.
    if sum(member.file_size for member in archive.infolist()) > options.max_unpacked_mb * MB:
        raise too_large(file.name, options)
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise InputError(f"{file.name} is protected by a password. Unpack it first.")
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        return [file]  # A workbook.
    names = [name for name in archive.namelist() if not _NOT_DATA.search(name)]
    if not names:
        raise InputError(f"{file.name} holds no data file.")
    chosen = [name for name in names if options.sheet in (name, PurePosixPath(name).name)]
    return [Upload(name, archive.read(name)) for name in chosen or names]


def _drain(stream: IO[bytes], room: int, name: str, options: ReadOptions) -> bytes:
    unpacked = io.BytesIO()
    while chunk := stream.read(MB):
        if unpacked.tell() + len(chunk) > room:
            raise too_large(name, options)
        unpacked.write(chunk)
    return unpacked.getvalue()
