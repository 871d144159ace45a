"""A table of receipt lines from PostgreSQL on loopback, against `pandas.read_sql`."""

import argparse
import io
import time

import pandas as pd
import psycopg
import sqlalchemy

import mining
from data.simulation import simulate
from mining.reading import Query
from tests import databases

TYPES = {"Int": "bigint", "UInt": "bigint", "Float": "numeric(10, 2)", "Datetime": "timestamp"}


def fill(url, lines):
    table = simulate(lines // 6, seed=1).head(lines)
    kinds = [
        next((sql for name, sql in TYPES.items() if str(dtype).startswith(name)), "text")
        for dtype in table.dtypes
    ]
    columns = ", ".join(f'"{name}" {kind}' for name, kind in zip(table.columns, kinds, strict=True))
    with psycopg.connect(url) as link:
        link.execute(f"CREATE TABLE sales ({columns})")
        with link.cursor().copy("COPY sales FROM STDIN (FORMAT csv, HEADER)") as copy:
            table.write_csv(text := io.BytesIO())
            copy.write(text.getvalue())
    return table.shape


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=1_500_000)
    parser.add_argument("--repeats", type=int, default=3)
    flags = parser.parse_args()
    with databases.postgresql() as url:
        print("{:,} lines of {} columns".format(*fill(url, flags.lines)))
        engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)
        ways = {
            "pandas.read_sql, to a frame": lambda: pd.read_sql("SELECT * FROM sales", engine),
            "basketlens, to a frame": Query(url, table="sales").rows,
            "basketlens, to baskets": lambda: mining.read_baskets(url, table="sales"),
        }
        seconds = {name: [] for name in ways}
        for _ in range(flags.repeats):
            for name, way in ways.items():
                started = time.perf_counter()
                way()
                seconds[name].append(time.perf_counter() - started)
    print("| Way | Seconds | Times as fast |\n|---|--:|--:|")
    baseline = min(next(iter(seconds.values())))
    for name, times in seconds.items():
        print(f"| {name} | {min(times):.2f} | {baseline / min(times):.1f} |")


if __name__ == "__main__":
    main()
