"""Mined itemsets as one Parquet file, from which rules can be made without the baskets.

The table is an ordinary one. All else is JSON in the file's metadata; docs/spark.md has the format.
"""

import hashlib
import io
import json
from collections.abc import Iterable
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pydantic

from mining.core.cells import with_codes
from mining.core.files import AnyPath, whole_file
from mining.core.job import Job
from mining.core.options import options
from mining.core.rows import Rows
from mining.errors import InputError
from mining.itemsets import Itemsets
from mining.reading import Upload
from mining.saved.opened import Origin, Saved
from mining.search.constraints import average_prices
from mining.search.lookup import Counter
from mining.search.subsets import holds_subsets, in_order, missing_subsets
from mining.thresholds import DEFAULT_SUPPORT, Thresholds

VERSION = 1
_KEY, _DIGEST_KEY = "basketlens.itemsets", "basketlens.sha256"
_ITEMS_PER_PATTERN = 20  # With the budget, this bounds what a small file may unpack to.
_LIBRARY_ERRORS = (pa.ArrowException, pl.exceptions.PolarsError)
_DAMAGE = (OSError, ValueError, LookupError, TypeError, OverflowError, RecursionError, *_LIBRARY_ERRORS)
_Count = Annotated[int, pydantic.Field(ge=0, lt=2**53)]


@options
class _Header:
    """`subsets` are rows of item ids that rules need and the table lacks: None if there were too many."""

    version: int
    n: _Count
    kind: Literal["frequent", "closed", "maximal"]
    technique: str
    thresholds: Thresholds
    origin: Origin
    items: list[str]
    item_counts: list[_Count]
    codes: list[str | None] | None
    values: dict[str, float] | None
    subsets: list[list[_Count]] | None
    subset_counts: list[_Count]


def save(
    itemsets: Itemsets,
    path: AnyPath,
    origin: Origin | None = None,
    *,
    catalog: pl.DataFrame | None = None,
    inputs: Iterable[AnyPath] = (),
    job: Job | None = None,
) -> None:
    """Write a whole result, in its present order, unless the path leads to one of `inputs`."""
    job, counter = job or Job(), itemsets.counter
    thresholds, baskets = itemsets.thresholds.of_itemsets(), counter.baskets
    if thresholds.min_support is None and thresholds.min_count is None:  # The default may change.
        thresholds = thresholds.changed(min_support=DEFAULT_SUPPORT)
    if not _is_whole(itemsets):
        raise InputError("Only a whole result can be saved. Narrow it with filter, not with top or take.")
    catalog = baskets.catalog if catalog is None and baskets is not None else catalog
    names, values = itemsets.dtype.categories.to_list(), itemsets.values
    if values is None and baskets is not None and baskets.has("amount"):
        values = dict(zip(names, average_prices(baskets).clip(0).tolist(), strict=True))
    subsets: Rows | None = Rows.from_lists([])
    if not holds_subsets(thresholds, itemsets.kind):
        subsets = missing_subsets(itemsets.rows, len(names), job)
    header = _Header(
        VERSION,
        itemsets.n,
        itemsets.kind,  # type: ignore[arg-type]
        itemsets.technique,
        thresholds,
        origin or Origin(),
        names,
        itemsets.item_counts.tolist(),
        catalog["code"].cast(pl.String).to_list() if catalog is not None and "code" in catalog else None,
        None if values is None else {name: float(value) for name, value in values.items()},
        None if subsets is None else [subsets[row].tolist() for row in range(len(subsets))],
        itemsets.count_of(subsets, job).tolist() if subsets else [],
    )
    text = _adapter().dump_json(header, exclude_defaults=True)
    metadata = {_KEY: text.decode(), _DIGEST_KEY: _digest(text, itemsets.rows, itemsets.counts)}
    table = with_codes(itemsets.to_polars(), catalog).lazy().cast({"items": pl.List(pl.String)})
    with whole_file(path, inputs) as file:
        table.sink_parquet(file, metadata=metadata)


def is_saved(source: object) -> bool:
    """Whether this is the path or `Upload` of such a file, of any version. Only its footer is read."""
    try:
        return _KEY.encode() in (pq.read_metadata(_opened(source)[1]).metadata or {})
    except (OSError, ValueError, TypeError, RuntimeError, pa.ArrowException):
        return False


def load(source: AnyPath | Upload, job: Job | None = None) -> Saved:
    """Open a saved file. Its size is limited by the job's budget."""
    job = job or Job()
    try:
        name, file = _opened(source)
    except OSError as error:
        raise InputError(f"{source} cannot be opened: {error.strerror}.") from None
    if not is_saved(source):
        raise InputError(f"{name} is not a file of saved itemsets, or it is cut off.")
    try:
        header, dtype, known, counts, size = _read(name, pq.ParquetFile(file), job.budget)
    except InputError:
        raise
    except _DAMAGE:
        raise InputError(f"{name} is damaged, or was changed after its itemsets were saved.") from None
    item_counts, mined = np.array(header.item_counts, np.int64), header.thresholds
    listed = in_order(known.take(np.arange(size)), counts[:size], item_counts, job)
    counter = Counter(*((known, counts) if header.subsets else listed), header.n, item_counts, None)
    found = Itemsets(*listed, dtype, mined, mined, counter, header.kind, header.technique, header.values)
    columns = {"item": header.items} | ({"code": header.codes} if header.codes else {})
    catalog = pl.DataFrame(columns, dict.fromkeys(columns, pl.String))
    return Saved(found, header.origin, catalog, header.subsets is not None)


def _read(name: str, file: pq.ParquetFile, budget: int) -> tuple[_Header, pl.Enum, Rows, np.ndarray, int]:
    """The header, the names, the itemsets and then the subsets, their counts, and the number of itemsets."""
    footer = file.metadata
    text = footer.metadata[_KEY.encode()]
    if (version := json.loads(text)["version"]) != VERSION:
        raise InputError(
            f"{name} has version {version!r:.20} of the format for saved itemsets, but only version "
            f"{VERSION} can be read. Upgrade basketlens to open a later one."
        )
    entries = sum(footer.row_group(at).column(0).num_values for at in range(footer.num_row_groups))
    if max(footer.num_rows, entries / _ITEMS_PER_PATTERN) > budget:
        raise InputError(f"{name} holds more than the budget of {budget:,} itemsets allows.", "budget")
    header = _adapter().validate_json(text)
    dtype = pl.Enum(header.items)
    rows, counts = _read_table(file, dtype)
    if footer.metadata[_DIGEST_KEY.encode()].decode() != _digest(text, rows, counts):
        raise ValueError
    known = Rows.joined([rows, Rows.from_lists(header.subsets or [])])
    counts = np.concatenate([counts, np.array(header.subset_counts, np.int64)])
    _validate(known, counts, header)
    return header, dtype, known, counts, len(rows)


def _read_table(file: pq.ParquetFile, dtype: pl.Enum) -> tuple[Rows, np.ndarray]:
    """A batch at a time, as names take far more room than ids."""
    parts, counts = [Rows.from_lists([])], [np.empty(0, np.int64)]
    for batch in file.iter_batches(columns=["items", "count"]):
        names = pl.Series(batch["items"])
        ids = names.explode().cast(dtype).to_physical()
        if ids.has_nulls():
            raise ValueError
        parts.append(Rows.from_sizes(names.list.len().to_numpy(), ids.to_numpy()))
        counts.append(batch["count"].cast(pa.int64()).to_numpy())
    return Rows.joined(parts), np.concatenate(counts)


def _validate(rows: Rows, counts: np.ndarray, header: _Header) -> None:
    """Kernels trust their input, and anyone can make a digest."""
    items = len(header.items)
    entries = np.sort(rows.owners.astype(np.int64) * items + rows.ids)
    if not (
        len(rows) == len(counts)
        and items == len(header.item_counts) == len(header.codes or header.items)
        and max(header.item_counts, default=0) <= header.n
        and (rows.ids < items).all()
        and (rows.sizes > 0).all()
        and (entries[1:] != entries[:-1]).all()
        and (counts > 0).all()
        and (np.repeat(counts, rows.sizes) <= np.array(header.item_counts)[rows.ids]).all()
    ):
        raise ValueError


def _is_whole(itemsets: Itemsets) -> bool:
    """Whether no itemset that was mined and passes has been dropped, as far as that can be told."""
    counter = itemsets.counter
    if itemsets.kind != "frequent" and counter.baskets is None:
        return True
    passing = itemsets.constraints(itemsets.thresholds.of_itemsets()).admit(counter.rows, counter.counts)
    return bool(passing.sum() == len(itemsets))


def _opened(source: Any) -> tuple[str, Path | io.BytesIO]:
    if isinstance(source, Upload):
        return source.name, io.BytesIO(source.data)
    if not isinstance(source, str | PathLike):
        raise TypeError("Give a path or an Upload.")
    # Arrow would take some texts for the address of a remote store.
    path = Path(source).expanduser().resolve(strict=True)
    return path.name, path


def _digest(header: bytes, rows: Rows, counts: np.ndarray) -> str:
    digest = hashlib.sha256(header)
    for array, kind in (rows.sizes, "<i4"), (rows.ids, "<i4"), (counts, "<i8"):
        digest.update(np.ascontiguousarray(array, kind).data)
    return digest.hexdigest()


@cache
def _adapter() -> pydantic.TypeAdapter[_Header]:
    return pydantic.TypeAdapter(_Header)
