"""What each line comes to in quantity and money, as the file states it."""

import numpy as np

from mining.reading.column import Column
from mining.reading.options import FIGURES, ReadOptions
from mining.reading.table import Table
from mining.reading.values.money import Figures
from mining.reading.values.numbers import parse_numbers


def line_figures(table: Table, options: ReadOptions) -> dict[str, Figures]:
    """Each row's `quantity`, `amount` and `cost`, as far as the columns give them, with NaN for a blank."""
    given = {role: numbers_in(table[name], options) for role in FIGURES for name in options.columns(role)}
    quantity = given.get("quantity", np.float64(1))
    returned = quantity < 0

    def signed(total: Figures) -> Figures:
        # Tills differ on whether a return's money is negative too.
        return np.where(returned, -np.abs(total), total) if returned.any() else total

    figures = {"quantity": given["quantity"]} if "quantity" in given else {}
    if "amount" in given or "price" in given:
        figures["amount"] = signed(given["amount"] if "amount" in given else given["price"] * quantity)
    if "cost" in given or "unit_cost" in given:
        figures["cost"] = signed(given["cost"] if "cost" in given else given["unit_cost"] * quantity)
    elif "profit" in given and "amount" in figures:
        figures["cost"] = figures["amount"] - given["profit"]
    return figures


def numbers_in(column: Column, options: ReadOptions) -> Figures:
    return column.parsed(parse_numbers, options.decimal or ".").to_numpy()[column.codes]
