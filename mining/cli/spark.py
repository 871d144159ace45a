"""The flags that move mining onto Spark."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from glob import glob
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from mining.cli.invocation import Invocation
from mining.cli.terminal import note
from mining.core.files import check_target
from mining.core.job import Job
from mining.errors import InputError
from mining.slices import Slice
from mining.study import Study
from mining.text.words import counted
from mining.thresholds import Thresholds


def _flag(metavar: str, help: str, **more: Any) -> Any:
    return Option(metavar=metavar, help=help, rich_help_panel="Spark", **more)


@dataclass(frozen=True)
class Cluster:
    spark: Annotated[
        str | None, _flag("MASTER", "Mine on Spark, such as local[4], spark://host:7077 or yarn.")
    ] = None
    spark_conf: Annotated[
        list[str] | None,
        _flag("NAME=VALUE", "A property, such as spark.executor.memory=4g. May be repeated."),
    ] = None
    partitions: Annotated[
        int | None, _flag("N", "Parts to deal the baskets into. [default: by the data's size]", min=1)
    ] = None

    def __post_init__(self) -> None:
        if self.spark is None and (self.spark_conf or self.partitions):
            raise InputError("--spark-conf and --partitions need --spark.")
        if odd := [text for text in self.spark_conf or () if not re.match(r"spark\.[^=\s]+=", text)]:
            raise InputError(
                f"Give --spark-conf a property such as spark.executor.memory=4g, not {odd[0]!r}."
            )

    def __bool__(self) -> bool:
        return self.spark is not None

    @contextmanager
    def study(self, call: Invocation, job: Job, output: Path | None) -> Iterator[Study]:
        """The study of the files on the cluster, for as long as Spark runs."""
        from mining import spark

        if others := [kind for kind in call.tables if kind != "catalog"]:
            raise InputError(f"--{others[0]} does not work with --spark.")
        for target in filter(None, (output, call.save_to)):
            check_target(target, [found for source in call.files for found in _matches(source)])
        settings, conf = call.over(call.saved), dict(text.split("=", 1) for text in self.spark_conf or ())
        job.report("Starting Spark")
        with spark.session(self.spark or "", conf) as session:
            baskets = spark.read_baskets(
                call.files,
                settings.reading,
                session=session,
                slice=settings.slice,
                level=settings.level,
                catalog=call.tables.get("catalog"),
                partitions=self.partitions,
                job=job,
            )
            note("\n".join([baskets.sentence, *map(str, baskets.plan.unread.values())]))
            if settings.slice != Slice():
                note(f"Slice: {settings.slice.label}, {counted(len(baskets), 'basket')}.")
            yield Study(_OnCluster(baskets, settings.algorithm), settings, job=job)


class _OnCluster:
    """Baskets on Spark, as the `Mined` data of a study."""

    def __init__(self, baskets: Any, algorithm: str) -> None:
        from mining.spark import mine_itemsets, mine_rules

        def miner(mine: Callable[..., Any]) -> Callable[..., Any]:
            return lambda thresholds, kind, job: mine(
                baskets, thresholds, algorithm=algorithm, kind=kind or "frequent", job=job
            )

        self.itemsets, self.rules = miner(mine_itemsets), miner(mine_rules)
        self.catalog, self.origin, self.thresholds = baskets.catalog, baskets.origin, Thresholds()
        self.n = len(baskets)


def _matches(source: str) -> list[str]:
    """The local files and folders that a pattern may stand for."""
    return glob(re.sub(r"\{.*?\}", "*", re.sub("^file:(//)?", "", source)))  # noqa: PTH207
