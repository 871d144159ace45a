"""The flags that move `itemsets` and `rules` onto Spark."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from mining.cli.flags import made_by
from mining.cli.study import Study
from mining.cli.terminal import note
from mining.errors import InputError
from mining.slices import Slice
from mining.text.words import counted
from mining.thresholds import Thresholds

if TYPE_CHECKING:
    from mining.itemsets import Itemsets
    from mining.rules import Rules
    from mining.saved.opened import Origin
    from mining.spark import SparkBaskets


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

    def itemsets(self, study: Study, kind: str, output: Path | None) -> tuple["Itemsets", "Origin"]:
        from mining.spark import mine_itemsets

        thresholds, algorithm = study.settings.thresholds or Thresholds(), study.settings.algorithm
        with self._baskets(study, output) as baskets:
            found = mine_itemsets(
                baskets, thresholds.of_itemsets(), algorithm=algorithm, kind=kind, job=study.job
            )
        return found, baskets.origin

    def rules(self, study: Study, kind: str, output: Path | None) -> "Rules":
        from mining.spark import mine_rules

        settings = study.settings
        with self._baskets(study, output) as baskets:
            return mine_rules(
                baskets, settings.thresholds, algorithm=settings.algorithm, kind=kind, job=study.job
            )

    @contextmanager
    def _baskets(self, study: Study, output: Path | None) -> Iterator["SparkBaskets"]:
        """The study's baskets, for as long as Spark runs."""
        from mining import spark

        for target in filter(None, (output, study.save_to)):
            _check_outside(target, study.files)
        settings, conf = study.settings, dict(text.split("=", 1) for text in self.spark_conf or ())
        study.job.report("Starting Spark")
        with spark.session(self.spark or "", conf) as session:
            baskets = spark.read_baskets(
                study.files,
                settings.reading,
                session=session,
                slice=settings.slice,
                level=settings.level,
                catalog=study.catalog,
                partitions=self.partitions,
                job=study.job,
            )
            note("\n".join([baskets.sentence, *map(str, baskets.plan.unread.values())]))
            if settings.slice != Slice():
                note(f"Slice: {settings.slice.label}, {counted(len(baskets), 'basket')}.")
            study.item_catalog = baskets.catalog
            yield baskets


def _check_outside(target: Path, sources: list[str]) -> None:
    """A folder or a pattern stands for files that `check_target` has not seen."""
    place = target.resolve()
    for source in sources:
        pattern = re.sub(r"\{.*?\}", "*", re.sub("^file:(//)?", "", source))
        if any(place.is_relative_to(Path(found).resolve()) for found in glob(pattern)):  # noqa: PTH207
            raise InputError(f"{target} is among the input, {source}. Choose another place for the output.")


OnSpark = Annotated[Cluster, made_by(Cluster)]
