"""Writing a file whole or not at all, and never over the data that it came from."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from mining.errors import InputError

AnyPath = str | os.PathLike[str]


def check_target(path: AnyPath, inputs: Iterable[AnyPath] = ()) -> Path:
    """The file that `path` leads to, if it may be written. Cheap, so ask before long work too."""
    target = Path(os.path.realpath(path))
    with _explained(path):
        if not target.parent.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {Path(path).parent}.")
        if any(Path(source).is_dir() and target.is_relative_to(Path(source).resolve()) for source in inputs):
            raise InputError(f"{path} is in a folder that is read as input. Choose another place for it.")
        if not target.exists():
            return target
        if not target.is_file():
            raise InputError(f"Cannot write {path}: it is not a file.")
        if any(Path(source).exists() and target.samefile(source) for source in inputs):
            raise InputError(f"{path} is one of the input files. Choose another name for the output.")
        if not os.access(target, os.W_OK):
            raise InputError(f"Cannot write {path}: it is read-only.")
    return target


@contextmanager
def whole_file(path: AnyPath, inputs: Iterable[AnyPath] = ()) -> Iterator[BinaryIO]:
    """A file to write into, which takes the place of `path` only once the block has succeeded."""
    target = check_target(path, inputs)
    draft = target.with_name(f".basketlens-{token_hex(8)}.part")
    with _explained(path):
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def _explained(path: AnyPath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
