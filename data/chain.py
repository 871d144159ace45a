"""The simulated chain: its products, stores and calendar, and what sways the choice of a product."""

import tomllib
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

FOLDER = Path(__file__).parent

PRODUCTS = pl.read_csv(FOLDER / "products.csv", infer_schema_length=None).with_row_index("id")
HABITS = tomllib.loads((FOLDER / "habits.toml").read_text("utf-8"))
ID = {name: id for id, name in enumerate(PRODUCTS["product"])}

STORES = ["Riverside", "Northgate", "Oak Park", "Harbor View", "Old Town", "Station Square"]
STORE_TRADE = [24, 21, 18, 15, 12, 10]
STORE_BASKET = np.array([1.2, 1.1, 1.05, 1.0, 0.75, 0.55])
_LARGE = np.array([True, True, True, True, False, False])
STOCKED = _LARGE[:, None] | (PRODUCTS["stocked"] == "all").to_numpy()

DAYS = np.arange("2024-01-01", "2025-01-01", dtype="datetime64[D]")
MONTH = DAYS.astype("datetime64[M]").astype(int) % 12
WEEKDAY = np.arange(len(DAYS)) % 7  # The year opens on a Monday.
WEEKDAY_TRADE = np.array([0.9, 0.85, 0.88, 0.95, 1.15, 1.35, 1.05])
MONTH_TRADE = np.array([0.93, 0.94, 0.97, 0.98, 1.0, 1.02, 1.02, 1.0, 1.0, 1.02, 1.07, 1.18])
OPENING_HOUR = 7
HOUR_TRADE = [
    [2, 4, 4, 5, 6, 8, 7, 5, 6, 9, 13, 12, 8, 5, 2],  # Monday to Friday
    [1, 3, 6, 10, 12, 12, 10, 9, 8, 8, 8, 6, 4, 2, 1],
]
SEASONS = {
    None: [1.0] * 12,
    "summer": [0.3, 0.3, 0.5, 0.8, 1.5, 2.2, 2.5, 2.2, 1.2, 0.6, 0.3, 0.3],
    "autumn": [0, 0, 0, 0, 0, 0, 0, 0.2, 2, 8, 2, 0.2],
    "winter": [2.2, 2, 1.3, 0.8, 0.5, 0.3, 0.3, 0.3, 0.6, 1, 1.5, 2],
    "holidays": [0.3, 0.2, 0.3, 0.3, 0.2, 0.2, 0.2, 0.2, 0.2, 0.4, 5, 6],
}


def during(event: dict[str, Any]) -> NDArray[np.bool_]:
    """For each day and store, whether a storm or a promotion is on."""
    days = (np.datetime64(event["start"]) <= DAYS) & (np.datetime64(event["end"]) >= DAYS)
    return np.outer(days, np.isin(STORES, event.get("stores", STORES)))


def factors(habit: dict[str, Any]) -> NDArray[np.float64]:
    """How many times more of each product a household, a trip or an event brings."""
    more = habit["more"]
    names = PRODUCTS.select("product", "category", "department").rows()
    return np.array([next((more[name] for name in own if name in more), 1.0) for own in names])


def demand() -> NDArray[np.float64]:
    """The weight of each product, by day and store."""
    season = np.array([SEASONS[name] for name in PRODUCTS["season"]]).T
    weights = (PRODUCTS["popularity"].to_numpy() * season[MONTH])[:, None] * STOCKED
    for event in (HABITS["storm"], *HABITS["promotions"]):
        weights[during(event)] *= factors(event)
    return weights


def promotions() -> pl.DataFrame:
    """A row for each promotion and each store that ran it."""
    return pl.DataFrame(
        {"product": one["product"], "start": one["start"], "end": one["end"], "store": store}
        for one in HABITS["promotions"]
        for store in one.get("stores", STORES)
    )
