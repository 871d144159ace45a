"""From a file to baskets, in three steps that can also be taken apart.

`load` turns any source into a `Table` of text. `make_plan` looks at a table and settles its layout and the
role of each column. `clean` applies that `Plan` to the table, or to a part of it, and keeps the `Ledger`.

Imports run one way: `formats`, `values`, `detect`, `cleaning`. Each may use those before it, and the modules
beside this one that hold what all share. `reading.py` joins the steps.
"""

from mining.reading.cleaning.lines import clean
from mining.reading.formats.databases import Query
from mining.reading.formats.files import Upload
from mining.reading.formats.loading import load
from mining.reading.ledger import Ledger
from mining.reading.options import LIMITS, ReadOptions
from mining.reading.plan import Plan
from mining.reading.reading import Reading, make_plan, read, read_baskets
from mining.reading.samples import complete_journey

__all__ = [
    "LIMITS",
    "Ledger",
    "Plan",
    "Query",
    "ReadOptions",
    "Reading",
    "Upload",
    "clean",
    "complete_journey",
    "load",
    "make_plan",
    "read",
    "read_baskets",
]
