"""The queries that the operator has named in the secrets. Visitors see only the names, and can refresh."""

import sys
from datetime import datetime
from typing import Any

import streamlit as st

from mining.errors import InputError
from mining.library.datasets import Dataset
from mining.reading import Query

DATABASE = "database:"  # How the key of such a dataset starts.
_SETTINGS = {"url", "query", "table", "timeout", "max_rows"}
# When each was last asked for anew. This is its version, so everyone works on the same rows until then.
_refreshed: dict[str, datetime] = {}


def queries() -> dict[str, Query]:
    named: Any = st.secrets.get("databases", {}) if st.secrets.load_if_toml_exists() else {}
    for name, details in named.items():
        if not hasattr(details, "keys") or "url" not in details or set(details) - _SETTINGS:
            raise InputError(f"[databases.{name}] takes a url, a query or a table, a timeout and max_rows.")
    return {name: Query(**details) for name, details in named.items()}


def datasets() -> list[Dataset]:
    return [_dataset(DATABASE + name, name, query) for name, query in queries().items()]


def refreshed(key: str) -> datetime:
    return _refreshed.setdefault(key, datetime.now())


def refresh(key: str) -> None:
    _refreshed[key] = datetime.now()


def _dataset(key: str, name: str, query: Query) -> Dataset:
    def rows() -> Any:
        try:
            return query.rows()
        except InputError as error:  # The database's own words name hosts, users and tables.
            print(f"{name}: {error}", file=sys.stderr)
            limit = f" It passed its {error.option}." if error.option in ("timeout", "max_rows") else ""
            raise InputError(f"The database did not give {name}.{limit} The server's log says why.") from None

    return Dataset(key, name, rows, lambda: refreshed(key).isoformat())
