"""From bytes to text. No detector is always right, so the user is shown what came of its guess."""

import codecs
import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import chardet
import numpy as np
import polars as pl

from mining.errors import InputError
from mining.reading.column import Column
from mining.reading.formats.files import MB, Upload
from mining.reading.options import ReadOptions
from mining.reading.plan import GuessedEncoding, Plan
from mining.reading.table import Table

_EXAMINED = 16 * MB  # Some 200,000 lines. Each further MB would cost 3 ms.
_NAMES_TO_CHECK = 4
# What Windows and old tills write. Rarer families, such as Johab's, win more files than they have.
_ERAS = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.DOS


def to_utf8(file: Upload, options: ReadOptions) -> tuple[bytes, str]:
    """The file as UTF-8 with plain line ends, and the encoding that it was in."""
    encoding = (
        options.encoding or chardet.detect(file.data, encoding_era=_ERAS, max_bytes=_EXAMINED)["encoding"]
    )
    if not encoding:
        raise InputError(f"{file.name} is not text, nor a format that can be read here.", "encoding")
    encoding = "utf-8" if encoding == "ascii" else encoding.lower()
    # Such a file is only checked, since a copy would double its memory.
    recoded, ready = io.BytesIO(), encoding == "utf-8" and b"\r" not in file.data
    try:
        stream = io.TextIOWrapper(io.BytesIO(file.data), encoding, newline="\n" if ready else None)
        while text := stream.read(MB):
            recoded.write(b"" if ready else text.encode())
    except LookupError:
        raise InputError(f"There is no encoding called {encoding!r}.", "encoding") from None
    except ValueError:
        message = f"{_first_fault(file, encoding)} is not {encoding} text. Mend it, or name another encoding."
        raise InputError(message, "encoding") from None
    data = file.data if ready else recoded.getvalue()
    # Old exports fill cells up with NUL, and mark the end of the file.
    data = data.replace(b"\0", b"") if b"\0" in data else data
    return data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a"), encoding


def _first_fault(file: Upload, encoding: str) -> str:
    with suppress(ValueError):
        try:
            file.data.decode(encoding)
        except UnicodeDecodeError as fault:
            lines = (file.data[: fault.start].decode(encoding) + "?").splitlines()
            return f"Line {len(lines):,} of {file.name}"
    return file.name


def guessed(name: str, encoding: str, options: ReadOptions) -> dict[str, str]:
    """For `Table.encodings`."""
    return {} if options.encoding or encoding in ("utf-8", "utf-8-sig") else {name: encoding}


def with_encodings(plan: Plan, table: Table, catalog: Table | None) -> Plan:
    """The plan with a note for each encoding that was guessed. It shows no customers' names."""
    options = plan.options
    shown = {*options.columns("item"), *plan.listed, *plan.valued, *options.categories, options.store}
    found = list(_guesses("encoding", table, [c for c in table.columns if c.name in shown]))
    if catalog:
        found += _guesses("catalog_encoding", catalog, list(catalog.columns))
    return replace(plan, encodings=tuple(found), notes=(*(guess.note for guess in found), *plan.notes))


def _guesses(option: str, table: Table, columns: list[Column]) -> Iterator[GuessedEncoding]:
    for encoding in dict.fromkeys(table.encodings.values()):
        files = [name for name, own in table.encodings.items() if own == encoding]
        rows = (
            table.files.where(table.files.values.is_in(files)) if table.files else np.ones(len(table), bool)
        )
        cells = [column.take(rows) for column in columns]
        if table.rest:
            cells.append(table.rest.column.take(rows[table.rest.rows]))
        commonest = [column.values.gather(np.argsort(-column.counts, kind="stable")) for column in cells]
        names = pl.concat([*commonest, pl.Series(table.names, dtype=pl.String)]).str.head(60)
        names = names.filter(names.str.contains(r"[^\x00-\x7f\s]")).unique(maintain_order=True)
        yield GuessedEncoding(option, tuple(files), encoding, tuple(names[:_NAMES_TO_CHECK]))
