"""Baskets that stay on the executors: one pass over the input, one shuffle, and the local cleaning."""

import pickle
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial, reduce
from os import PathLike
from typing import Any, Self, Unpack

import numpy as np
import polars as pl
import pyarrow as pa

from mining.core.job import Job, job_or_new
from mining.errors import InputError
from mining.reading import Plan, ReadOptions, make_plan, vocabulary
from mining.reading.attached import load_attached
from mining.reading.detect.receipts import key_columns
from mining.reading.options import MANY_COLUMNS, ONE_COLUMN, ReadKeywords, chosen_options
from mining.reading.reading import LAYOUT_WORDS, describe
from mining.reading.table import Table
from mining.reading.values.layouts import LAYOUTS
from mining.saved.opened import Origin
from mining.slices import Slice
from mining.spark import sources
from mining.spark.cluster import active_session, reduced, verdict_of, watched, workers
from mining.spark.partitions import DAY, Cleaner, Totals
from mining.spark.pieces import Cutter, Piece, ReadFailure, aligned
from mining.spark.sources import OpenedData
from mining.spark.survey import PiecesSummary, sale_times, summed_times

PARTITION_LINES = 2_000_000

_LAYOUTS = ("item-per-line", "basket-per-line", "basket-in-cell")
_MOST_PASSES = 3
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False, repr=False)
class SparkBaskets:
    """`parts` has one `Part` for each partition, on the executors' disks until `close`.

    Their ids also number items that were named but never sold. `numbers` turns them into rows of `catalog`.
    """

    parts: Any
    numbers: np.ndarray
    catalog: pl.DataFrame
    totals: Totals
    plan: Plan
    origin: Origin

    def __len__(self) -> int:
        return sum(baskets for baskets, _ in self.totals.sizes.values())

    def __repr__(self) -> str:
        return f"<SparkBaskets: {len(self):,} baskets, {len(self.items):,} items>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.parts.unpersist()

    @property
    def counts(self) -> np.ndarray:
        """For each row of `catalog`, the number of baskets that hold the item."""
        return self.totals.counts[self.totals.sold]

    @property
    def items(self) -> list[str]:
        """The names of the items that occur."""
        return self.catalog["item"].filter(self.counts > 0).to_list()

    @property
    def prices(self) -> dict[str, float] | None:
        """Each item's average price, if the data has amounts."""
        if self.totals.sales is None:
            return None
        sales, units = self.totals.sales[:, self.totals.sold]
        prices = np.divide(sales, units, out=np.zeros_like(sales), where=units > 0).clip(0)
        return dict(zip(self.catalog["item"], prices.tolist(), strict=True))

    @property
    def sentence(self) -> str:
        """What was detected, in plain words."""
        return describe(self.plan, self.totals.unsliced, self.catalog.height)


def read_baskets(
    source: Any,
    options: ReadOptions | None = None,
    /,
    *,
    session: Any = None,
    slice: Slice | None = None,
    level: str | None = None,
    catalog: Any = None,
    partitions: int | None = None,
    job: Job | None = None,
    **keywords: Unpack[ReadKeywords],
) -> SparkBaskets:
    """The baskets in a Spark DataFrame, or in CSV or Parquet files, folders or patterns that Spark can read.

    Keywords are the fields of `ReadOptions`. `slice` and `level` act as `Baskets.where` and `roll_up` do.
    The `catalog` is read on the driver. Paths are opened by `session`, or else by the active one.
    """
    stated, job, slice = chosen_options(options, keywords), job_or_new(job), slice or Slice()
    if partitions is not None and not (isinstance(partitions, int) and partitions >= 1):
        raise InputError(f"partitions must be a whole number of 1 or more, not {partitions!r}.", "partitions")
    session = _session_of(source, session)
    products = None if catalog is None else load_attached("catalog", catalog, stated)
    with workers(session.sparkContext), sources.configured(session, sources.READING):
        if sources.is_frame(source):
            opened = sources.of_frame(source, stated, job)
        else:
            paths = source if isinstance(source, list | tuple) else [source]
            opened = sources.of_paths(session, list(dict.fromkeys(map(str, paths))), stated, job)
        shuffled, survey, plan = _shuffle(opened, partial(_plan, stated, products), partitions, job)
        origin = Origin(opened.name, "spark", stated, level, slice)
        named, items = survey.settled(plan, partial(_sale_times, shuffled, plan, job))
        cleaner = Cleaner.of(survey, named, items.catalog, slice, level)
        return _clean(shuffled, cleaner, replace(named, items=None), origin, job)


def _session_of(source: Any, session: Any) -> Any:
    paths = source if isinstance(source, list | tuple) else [source]
    if not sources.is_frame(source) and not (
        paths and all(isinstance(path, str | PathLike) for path in paths)
    ):
        raise InputError(
            f"On Spark, baskets are read from a path or a Spark DataFrame, not a {type(source).__name__}."
        )
    session = source.sparkSession if sources.is_frame(source) else session or active_session()
    if ".connect." in type(session).__module__:
        raise InputError("Spark Connect cannot run this. Use a session that is started on a master.")
    return session


def _plan(stated: ReadOptions, products: Table | None, sample: Table) -> Plan:
    """The plan, except how receipts are split: that shows only where their lines have come together."""
    plan = make_plan(sample, stated, products)
    if (layout := plan.options.layout or "item-per-line") not in _LAYOUTS:
        message = f"This data reads as {LAYOUT_WORDS[layout]}. Spark needs an item or a basket on each line."
        raise InputError(message, "layout", _LAYOUTS)
    if plan.packs:
        raise InputError(f"This is {plan.export}, whose orders take rows in sequence. Read it without Spark.")
    if plan.options.fill_down:
        message = "Some lines lack a receipt id, and Spark cannot take it from the line above."
        raise InputError(f"{message} Fill it in, or turn off fill_down to leave them out.", "fill_down")
    return replace(plan, split_by=(), days=None if plan.days == "gap" else plan.days)


def _shuffle(
    source: OpenedData, planned: Any, partitions: int | None, job: Job
) -> tuple[Any, PiecesSummary, Plan]:
    """Deal the pieces out by basket, on the plan for one file's head. Seldom does the survey overturn it."""
    session, plan, cutter = source.rows.sparkSession, planned(source.head.table), source.cutter
    lines = (
        len(LAYOUTS[plan.options.layout](source.head.table, plan).rows)
        * source.size
        // len(source.head.table)
    )
    count = partitions or max(-(-lines // PARTITION_LINES), session.sparkContext.defaultParallelism)
    for _ in range(_MOST_PASSES):
        with sources.configured(session, sources.WHOLE_FILES if cutter.whole_files else {}):
            dealer = _Dealer(cutter, source.head, plan, count)
            shuffled, survey = watched(
                session.sparkContext, "Reading the data", partial(dealer.run, source), job
            )
        if survey.problem and survey.problem.needs_whole_files:
            cutter = replace(cutter, whole_files=True)
            continue
        survey.check(cutter.options)
        plan = planned(survey.sample())
        if _roles(plan) == _roles(dealer.plan):
            return shuffled, survey, plan
    raise InputError("The columns seem to have other roles in other parts of the data. Name them.", "item")


def _roles(plan: Plan) -> list[Any]:
    """All that dealing and surveying depend on."""
    options, names = plan.options, None if plan.catalog is None else plan.catalog.columns
    columns = [options.columns(role) for role in (*ONE_COLUMN, *MANY_COLUMNS)]
    return [
        *columns,
        plan.columns,
        options.layout,
        options.item_separator,
        plan.listed,
        plan.catalog_role,
        names,
    ]


@dataclass(frozen=True)
class _Dealer:
    """Spark shuffles one value for each piece and partition, and surveys go to a partition after the last."""

    cutter: Cutter
    model: Piece
    plan: Plan
    partitions: int

    def run(self, source: OpenedData) -> tuple[Any, PiecesSummary]:
        rows = source.rows
        if not self.plan.options.basket and not source.has_order:
            # Rows are dealt by position, so a task that runs again must meet them in the same order.
            rows = rows.sortWithinPartitions(*rows.columns)
        dealt = rows.mapInArrow(self.deal, "partition int, value binary")
        shuffled = dealt.repartitionById(self.partitions + 1, "partition").select("value").rdd
        return shuffled, shuffled.context.runJob(shuffled, self.sum_up, [self.partitions])[0]

    def deal(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        survey = PiecesSummary()
        for piece in self.cutter.pieces(batches):
            if isinstance(piece, Piece):
                piece = self._aligned(piece)
            if isinstance(piece, ReadFailure):
                survey = survey.merged(PiecesSummary(problem=piece), self.plan)
                break
            survey = survey.merged(PiecesSummary.of(piece, self.plan), self.plan)
            yield _batch(self._shares(piece))
        yield _batch({self.partitions: survey})

    def sum_up(self, rows: Iterable[Any]) -> list[PiecesSummary]:
        surveys = (pickle.loads(row[0]) for row in rows)
        return [reduce(lambda one, other: one.merged(other, self.plan), surveys)]

    def _aligned(self, piece: Piece) -> Piece | ReadFailure:
        try:
            return aligned(piece, self.model)
        except InputError as error:
            return ReadFailure(int(piece.table.lines[0]), error, False)

    def _shares(self, piece: Piece) -> dict[int, Piece]:
        table, options = piece.table, self.plan.options
        keys, keyed = np.zeros(len(table), np.uint64), np.full(len(table), bool(options.basket))
        for column in key_columns(table, self.plan):
            keys = keys * _SCRAMBLE + column.values.hash().to_numpy()[column.codes]
            keyed &= column.filled
        keys = np.where(keyed, keys, table.lines.astype(np.uint64))  # Rows with no id may go anywhere.
        targets = (keys * _SCRAMBLE >> np.uint64(32)) % np.uint64(self.partitions)
        tills = (name for name in table.names if vocabulary.rank(name, "till") is not None)
        used = {*self.plan.columns, *tills}
        table = replace(table, columns=[column for column in table.columns if column.name in used])
        return {at: piece._replace(table=share) for at, share in _split(table, targets.astype(np.int32))}


def _split(table: Table, targets: np.ndarray) -> Iterator[tuple[int, Table]]:
    """Halving takes a pass over the rows for each bit of the targets, not one for each target."""
    low, high = int(targets.min()), int(targets.max())
    if low == high:
        yield low, replace(table, columns=[replace(column) for column in table.columns])  # No cached arrays.
        return
    lower = targets <= (low + high) // 2
    for half in lower, ~lower:
        yield from _split(table.take(half), targets[half])


def _batch(values: Mapping[int, Any]) -> pa.RecordBatch:
    packed = pa.array(map(pickle.dumps, values.values()), pa.binary())
    return pa.record_batch({"partition": pa.array(values.keys(), pa.int32()), "value": packed})


def _sale_times(shuffled: Any, plan: Plan, job: Job, wanted: pl.DataFrame) -> pl.DataFrame:
    """When the names that share a code were sold. Only data that has such names takes this pass."""
    surveys = shuffled.getNumPartitions() - 1

    def times(at: int, rows: Iterable[Any]) -> Iterator[pl.DataFrame]:
        if at != surveys and (parts := [sale_times(pickle.loads(row[0]), plan, wanted) for row in rows]):
            yield summed_times(parts)

    def gathered() -> pl.DataFrame:
        return shuffled.mapPartitionsWithIndex(times).reduce(lambda *both: summed_times(both))

    return watched(shuffled.context, "Finding renamed items", gathered, job)


def _clean(shuffled: Any, cleaner: Cleaner, plan: Plan, origin: Origin, job: Job) -> SparkBaskets:
    from pyspark import StorageLevel

    surveys, counted = shuffled.getNumPartitions() - 1, cleaner.counted

    def clean(at: int, rows: Iterable[Any]) -> Iterator[Any]:
        if at != surveys and (pieces := [pickle.loads(row[0]) for row in rows]):
            yield verdict_of(partial(cleaner.clean, at))(pieces)

    parts = shuffled.mapPartitionsWithIndex(clean).persist(StorageLevel.DISK_ONLY)
    try:
        totals = reduced(parts, lambda part: part.totals, Totals.merged, "Making baskets", job)
        totals.check(origin.slice)
    except BaseException:
        parts.unpersist()
        raise
    numbers = (np.cumsum(totals.sold) - 1).astype(np.int32)
    plan = replace(
        plan, split_by=tuple(sorted(totals.splits - {DAY})), days="gap" if DAY in totals.splits else plan.days
    )
    return SparkBaskets(parts, numbers, counted.filter(totals.sold), totals, plan, origin)
