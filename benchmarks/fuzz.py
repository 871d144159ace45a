"""Read damaged copies of generated files, and report whatever is raised that is no `InputError`.

python -m benchmarks.fuzz [SECONDS [FIRST_SEED]]

A seed gives the same file and options every time, so `python -m benchmarks.fuzz 0 SEED` repeats one case.
"""

import csv
import gzip
import io
import json
import re
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import count
from random import Random
from typing import Any
from xml.sax.saxutils import escape

import xlsxwriter

from mining import InputError
from mining.reading import ReadOptions, Upload, read

Rows = list[list[str]]

NAMES = ["tea", "Crème", '7" plate', "salt, coarse", "007", "NA", "牛奶", "Total", "2x jam", "^a$"]
ODD = [
    *"\0\x1f\x1e\ufeff\xa0\u2028\"',;|\t\n\r\\{}[]()#%@:?-+.0 x²٣",
    *[
        "",
        "NULL",
        "nan",
        "inf",
        "1e999",
        "-0",
        "9" * 30,
        "1.234",
        "1,234",
        "(3.00)",
        "5.36E+11",
        "{3}",
        "\\u",
    ],
    *["25:61:00", "24:00", "2 PM", "31/02/2024", "0001-01-01", "9999-12-31", "+05:30", "Z", "٢٠٢٤-01-01"],
    *["item", "key", "code", "order", "Total", "column 1", "a[b]", "^a$", "*", "[]", "['a', 'b']", "sep=;"],
]
STAMPS = ["%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S+02:00", "%d/%m/%y %I %p", "%b %d, %Y %H:%M PST", "%Y%m%d"]
HEADERS = [
    "order,status,item,qty,price,total",
    "order,event_type,item,fee,amount,paid",
    "# de venta,Estado,Título de la publicación,Unidades,Precio unitario de venta de la publicación,Total",
]
OPTIONS: list[dict[str, Any]] = [
    *[{}] * 10,
    *({"layout": layout} for layout in ("item-per-line", "basket-per-line", "basket-in-cell", "one-hot")),
    *[
        {"layout": "vertical"},
        {"layout": "attributes"},
        {"header": False},
        {"header": True},
        {"skip_rows": 2},
    ],
    *[{"separator": "space"}, {"separator": "none"}, {"item_separator": " "}, {"encoding": "utf-8"}],
    *[{"time_zone": "Asia/Kolkata"}] * 3,
    *[
        {"decimal": ","},
        {"date_order": "year-first"},
        {"merge_names": False},
        {"keep": ["status=*"]},
        {"leave_out": ["tea", "P1", ""]},
    ],
]


def lines(rng: Random) -> Rows:
    stamp, mark = rng.choice(STAMPS), rng.choice(".,")
    rows = [["order", "product", "date", "sku", "category", "department", "qty", "price", "time"]]
    for at in range(rng.randint(1, 24)):
        item, when = rng.randrange(len(NAMES)), datetime(2024, 3, 9) + timedelta(hours=at // 3 * 29)
        facts = [f"P{item % 7}", "ABC"[item % 3], "XY"[item % 2], rng.choice(["1", "2", "-1"]), f"2{mark}50"]
        rows.append([str(at // 3), NAMES[item], when.strftime(stamp), *facts, when.strftime("%H:%M")])
    kept = [0, 1, *(at for at in range(2, 9) if rng.random() < 0.7)]
    return [[row[at] for at in kept] for row in rows]


def orders(rng: Random) -> Rows:
    """Lines with statuses and an order's figures: plain, as known exports have them, or packed into cells."""
    statuses = ["completed", "Cancelada por el comprador", "Paquete de 2 productos", "Refund", "Lost", "view"]
    rows = [
        [
            str(at // 2),
            rng.choice([*statuses[:1] * 9, *statuses]),
            rng.choice(NAMES),
            *rng.choices("123", k=3),
        ]
        for at in range(rng.randint(1, 24))
    ]
    if rng.random() < 0.3:
        cells = [f"name:{row[2]}|quantity:{row[3]}|total:{row[4]}" for row in rows]
        header = ["order_id", "status", "order_total", "line_item_1", "line_item_2"]
        return [
            header,
            *(
                [*row[:2], row[5], cell, rng.choice([*cells, ""])]
                for row, cell in zip(rows, cells, strict=True)
            ),
        ]
    return [rng.choice(HEADERS).split(","), *rows]


def lists(rng: Random) -> Rows:
    baskets = [rng.sample(NAMES, rng.randint(1, 4)) for _ in range(rng.randint(1, 14))]
    filler = rng.choice(["", "0", "NaN"])
    return rng.choice(
        [
            baskets,
            [[*basket, *[filler] * 4][:5] for basket in baskets],
            [[f"T{at}", "1446864190", *basket] for at, basket in enumerate(baskets)],
            [["id", "items"], *([str(at), repr(basket)] for at, basket in enumerate(baskets))],
        ]
    )


def ticks(rng: Random) -> Rows:
    marks = rng.choice([["1", "0"], ["●", ""], ["yes", "no"], ["3", "", "0.5"]])
    types = rng.choice([[], [], [["d"] * 4, [""] * 4]])
    return [NAMES[:4], *types, *(rng.choices(marks, k=4) for _ in range(rng.randint(1, 12)))]


def as_csv(rows: Rows, rng: Random) -> bytes:
    csv.writer(out := io.StringIO(), delimiter=rng.choice(",,;\t| ")).writerows(rows)
    return out.getvalue().encode(rng.choice([*["utf-8"] * 6, "utf-8-sig", "utf-16", "gb18030"]))


def as_json(rows: Rows, rng: Random) -> bytes:
    records = [dict(zip(rows[0], row, strict=False)) for row in rows[1:]]
    columns = {name: dict(enumerate(record.get(name) for record in records)) for name in rows[0]}
    nested = {"orders": [{"id": 1, "line_items": records}]}
    shapes = [rows, records, columns, nested, {"columns": rows[0], "data": rows[1:]}]
    return json.dumps(rng.choice(shapes), ensure_ascii=rng.random() < 0.5).encode()


def as_xml(rows: Rows, rng: Random) -> bytes:
    def cell(text: str) -> str:
        more = rng.choice([*[""] * 20, ' ss:MergeDown="1"', ' ss:Index="3"', ' ss:MergeAcross="1"'])
        return f"<Cell{more}><Data>{escape(text)}</Data></Cell>"

    space = "urn:schemas-microsoft-com:office:spreadsheet"
    table = "".join(f"<Row>{''.join(map(cell, row))}</Row>" for row in rows)
    return f'<Workbook xmlns="{space}" xmlns:ss="{space}"><Worksheet>{table}</Worksheet></Workbook>'.encode()


def as_xlsx(rows: Rows, rng: Random) -> bytes:
    with xlsxwriter.Workbook(
        out := io.BytesIO(), {"in_memory": True, "strings_to_numbers": True, "nan_inf_to_errors": True}
    ) as book:
        for part in rng.choice([[rows], [rows[:5], [rows[0], *rows[5:]]], [[], rows]]):
            sheet = book.add_worksheet()
            if rng.random() < 0.3:
                sheet.merge_range(1, 0, 3, 0, "1")
            for at, row in enumerate(part):
                sheet.write_row(at, 0, row)
    return out.getvalue()


def as_arff(rows: Rows, rng: Random) -> bytes:
    kinds = ["{f,t}", "numeric", "{'a b',c}", "string"]
    head = "".join(f"@attribute {name!r} {rng.choice(kinds)}\n" for name in rows[0])
    sparse = ["{" + ", ".join(f"{at} {cell!r}" for at, cell in enumerate(row) if cell) + "}" for row in rows]
    body = rng.choice([sparse, [",".join(map(repr, row)) for row in rows]])
    return ("@relation r\n" + head + "@data\n" + rng.choice(["\n", ",{2}\n"]).join(body[1:])).encode()


def as_spmf(rows: Rows, rng: Random) -> bytes:
    head, tail = rng.choice(["", "#note\n", f"@ITEM=1={rows[0][0]}\n"]), rng.choice(["", ":5:-1 6"])
    return (head + "".join(" ".join(str(len(cell)) for cell in row) + tail + "\n" for row in rows)).encode()


WRITERS: list[Callable[[Rows, Random], bytes]] = [
    *[as_csv] * 7,
    as_json,
    as_json,
    as_xml,
    as_xlsx,
    as_arff,
    as_spmf,
]


def with_odd_cells(rows: Rows, rng: Random) -> Rows:
    for _ in range(rng.choice([0, 1, 2, 5])):
        at, odd = rng.randrange(len(rows[0])), rng.choice(ODD)
        for row in rng.choice([[rng.choice(rows)], [rng.choice(rows)], rows[:1], rows[1:]]):
            row[at : at + 1] = [rng.choice([odd, "".join(row[at : at + 1]) + odd])]
    return rows


def damaged(data: bytes, rng: Random) -> bytes:
    for _ in range(rng.choice([0, 0, 1, 2, 6])):
        start = rng.choice(
            [rng.randint(0, len(data)), *(found.end() for found in re.finditer(b"\n", data[:90]))]
        )
        end = start + rng.choice([0, 0, 1, 1, 7, 40, len(data)])
        patch = rng.choice(
            [rng.choice(ODD).encode(), rng.choice(ODD).encode(), b"", rng.randbytes(1), data[start:end] * 2]
        )
        data = data[:start] + patch + data[end:]
    return data


def file_of(rows: Rows, rng: Random) -> Upload:
    writer = rng.choice(WRITERS)
    data = writer(with_odd_cells(rows, rng), rng)
    data = data if writer is as_xlsx else damaged(data, rng)  # Its zip and XML are a library's to parse.
    return Upload("till", gzip.compress(data) if rng.random() < 0.03 else data)


def attempt(seed: int) -> str:
    """Says how it ended, unless with a fault."""
    rng = Random(seed)
    files = [file_of(rng.choice([lines, lines, orders, lists, ticks])(rng), rng)]
    files *= rng.choice([*[1] * 9, 2])
    products = [["sku", "name", "aisle"], *([f"P{at}", name, "AB"[at % 2]] for at, name in enumerate(NAMES))]
    catalog = file_of(products, rng) if rng.random() < 0.15 else None
    try:
        reading = read(files, ReadOptions(**rng.choice(OPTIONS)), catalog=catalog)
    except InputError:
        return "refused"
    json.dumps(reading.summary())
    assert reading.ledger.read == sum(lines for _, lines in reading.ledger.rows()[1:])
    return "read"


def main(seconds: float = 600, first: int = 0) -> int:
    outcomes, faults, start = Counter[str](), set(), time.monotonic()
    for seed in count(int(first)):
        try:
            outcomes[attempt(seed)] += 1
        except KeyboardInterrupt:
            break
        except BaseException as error:  # A panic in Polars is no `Exception`.
            outcomes["failed"] += 1
            ours = [
                frame
                for frame in traceback.extract_tb(error.__traceback__)
                if "site-packages" not in frame.filename
            ]
            if (place := f"{ours[-1].filename}:{ours[-1].lineno}") not in faults:
                faults.add(place)
                print(f"Seed {seed}, at {place}: {error!r:.200}", flush=True)
        if time.monotonic() - start >= seconds:
            break
    print(f"Seeds {first:.0f} to {seed} in {time.monotonic() - start:.0f} s", end=" ")
    print(f"({time.process_time():.0f} s of CPU): {dict(outcomes)}")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
