"""What an analysis is. Its command, form, address, saved settings, pin and report entry follow from this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import polars as pl

from mining.analysis.labels import labelled
from mining.analysis.scope import Scope
from mining.core.results import Result
from mining.text.tables import Unit, cells, heading

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_ROWS_IN_REPORT = 10


class Bar(NamedTuple):
    label: str
    share: float
    text: str


@dataclass(frozen=True)
class Entry:
    """One box of the report. All of its text is plain. `rows` is a table, headings first."""

    title: str
    sentence: str
    badge: str = ""
    detail: str = ""
    card: Any = None
    bars: list[Bar] = field(default_factory=list)
    charts: list[tuple[str, "Figure"]] = field(default_factory=list)
    rows: list[tuple[str, ...]] = field(default_factory=list)
    counted: bool = True


class Analysis:
    """The first line of a subclass's docstring is its command's help. Only `run` must be written.

    Every method gets a scope whose settings hold nothing but the `parts` that the analysis declares.
    """

    # Its key in the registry and the settings, and the heading of its tab and report entry.
    name: ClassVar[str]
    title: ClassVar[str]
    # The `@options` class of its own choices, and the other parts of the settings that it reads.
    options: ClassVar[Any] = None
    uses: ClassVar[tuple[str, ...]] = ()
    # What the data must offer: "receipts", and roles as `Baskets.require` takes them.
    needs: ClassVar[tuple[str, ...]] = ("receipts",)
    # Where it is shown. Analyses that share a command are told apart by their flags.
    page: ClassVar[str] = "items"
    command: ClassVar[str] = ""
    # What a row is; each number's unit, unless it is a measure; and the columns and headings for people.
    noun: ClassVar[str] = "row"
    units: ClassVar[Mapping[str, Unit]] = {}
    main_columns: ClassVar[Sequence[str]] = ()
    headings: ClassVar[Mapping[str, str]] = {}
    # The options without which a pin says nothing, and the parts that a pin leaves to the report.
    pin_needs: ClassVar[tuple[str, ...]] = ()
    pin_follows: ClassVar[tuple[str, ...]] = ()

    @property
    def all_parts(self) -> tuple[str, ...]:
        return (self.name, *self.uses) if self.options else self.uses

    def parts(self, settings: Any) -> tuple[str, ...]:
        """Those of `all_parts` that have a say under these settings."""
        return self.all_parts

    def settled(self, scope: Scope) -> Any:
        """The settings, with any of its own options that follow from the rest. Only this sees them all."""
        return scope.settings

    def run(self, scope: Scope) -> Result:
        """The result. Slow steps go through `scope.of_baskets` or `scope.derived`, which keep them."""
        raise NotImplementedError

    def table(self, scope: Scope, result: Any) -> Result:
        """What files and programs get of the result."""
        return result

    def for_people(self, result: Any, table: pl.DataFrame) -> pl.DataFrame:
        """What a screen shows of the table."""
        return (
            table.select(name for name in self.main_columns if name in table) if self.main_columns else table
        )

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        """Sentences that go with the table."""
        return []

    def chart(self, scope: Scope, result: Any) -> "Figure | None":
        return None

    def label(self, scope: Scope) -> str:
        """A few words that tell a pin from others, also in data that cannot give its result."""
        return self.title

    def entry(self, scope: Scope, result: Any) -> Entry:
        """The result in a report: its chart, or else its first rows."""
        title, sentence = self.label(scope), " ".join(self.remarks(scope, result))
        if (chart := self.chart(scope, result)) and chart.data:
            return Entry(title, sentence, charts=[("", chart)])
        table = self.for_people(result, self.table(scope, result).head(_ROWS_IN_REPORT))
        table = labelled(table, scope.assortment.catalog, categories=False)
        columns = [[self.heading(one.name), *cells(one, self.units.get(one.name))] for one in table]
        return Entry(title, sentence, rows=list(zip(*columns, strict=True)))

    def heading(self, column: str) -> str:
        return self.headings.get(column) or heading(column)


def units(**columns: str) -> dict[str, Any]:
    """Each column's unit, from the names of the columns that have each unit.

    >>> units(count="hits baskets", share="hit_rate")
    {'hits': 'count', 'baskets': 'count', 'hit_rate': 'share'}
    """
    return {column: unit for unit, names in columns.items() for column in names.split()}
