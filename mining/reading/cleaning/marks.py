"""What kind of line each row is, by the plan's rules."""

from typing import get_args

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.reading.column import Column, Ids, Mask, first_rows
from mining.reading.detect.status_words import ON_DELIVERY
from mining.reading.plan import LineKind, Plan
from mining.reading.table import Table

Kinds = NDArray[np.uint8]
KIND: dict[LineKind, int] = {kind: code for code, kind in enumerate(get_args(LineKind))}


def row_kinds(table: Table, plan: Plan, baskets: Ids) -> Kinds | None:
    """None if every row is a sale."""
    kinds = np.zeros(len(table), np.uint8)
    for rule in plan.rules:
        column = table[rule.column]
        found = rule.kinds(column.values).fill_null(rule.otherwise)
        codes = found.replace_strict(KIND, return_dtype=pl.UInt8).to_numpy()
        if not codes.any():
            continue
        own = codes[_for_whole_orders(column, baskets) if rule.of_order else column.codes]
        if rule.payment:
            own[(own == KIND["unpaid"]) & _waits_for_delivery(column, table[rule.payment], baskets)] = 0
        np.maximum(kinds, own, out=kinds)
    return kinds if kinds.any() else None


def _for_whole_orders(column: Column, baskets: Ids) -> Ids:
    """Each row's code, or for a blank cell that of its order's first filled one."""
    first = np.append(first_rows(baskets, int(baskets.max()) + 1, column.filled), -1)[baskets]
    return np.where(column.filled | (first < 0), column.codes, column.codes[first])


def _waits_for_delivery(status: Column, payment: Column, baskets: Ids) -> Mask:
    """The rows of orders that are paid on delivery, and whose payment has not failed but is still to come."""
    waits = status.values.str.contains("(?i)pend|paid|await|belum|待|未").fill_null(False).to_numpy()
    on_delivery = payment.values.str.contains(ON_DELIVERY).fill_null(False).to_numpy()
    return waits[_for_whole_orders(status, baskets)] & on_delivery[_for_whole_orders(payment, baskets)]
