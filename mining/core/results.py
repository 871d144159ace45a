"""What every result can do: tell its length, and become a Polars or pandas frame."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING

import polars as pl

if TYPE_CHECKING:
    import pandas as pd


class Result(ABC):
    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def to_polars(self) -> pl.DataFrame: ...

    def head(self, rows: int) -> pl.DataFrame:
        """The first rows of the table."""
        return self.to_polars().head(rows)

    def to_pandas(self) -> "pd.DataFrame":
        """The same table, with plain strings and Python lists of names."""
        table = self.to_polars()
        lists = [name for name, dtype in table.schema.items() if dtype == pl.List]
        frame = table.drop(lists).cast({pl.selectors.enum(): pl.String}).to_pandas()
        return frame.assign(**{name: table[name].to_list() for name in lists})[table.columns]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self):,} rows>"


@dataclass(frozen=True, eq=False, repr=False)
class Table(Result):
    """A result that is small enough to be held as its frame."""

    frame: pl.DataFrame

    def __len__(self) -> int:
        return self.frame.height

    def to_polars(self) -> pl.DataFrame:
        return self.frame
