"""Families of items that are bought as a set: how many baskets hold it whole, and what the others lack."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from mining.analysis.arguments import job_for
from mining.analysis.bundles.cliques import LEAST_PIECES, families
from mining.analysis.chance.model import Chance
from mining.analysis.findings.survey import Shop, Survey, survey_pairs
from mining.baskets import Baskets
from mining.core.job import Job
from mining.core.results import Table
from mining.core.sparse import Ints
from mining.errors import InputError


@dataclass(frozen=True, eq=False, repr=False)
class Bundles(Table):
    """A row per set of items. Sales are for the `period`, and `left_out` names the charges."""

    catalog: pl.DataFrame
    currency: str
    period: str
    left_out: tuple[str, ...] = ()

    @property
    def family(self) -> Ints:
        """For each item id, the row that has it, or -1."""
        pieces = (
            self.frame.select(pl.col("items").to_physical()).with_row_index().explode("items").drop_nulls()
        )
        rows = np.full(len(self.catalog), -1)
        rows[pieces["items"].to_numpy()] = pieces["index"].to_numpy()
        return rows


def bundles(baskets: Baskets, *, include_charges: bool = False, job: Job | None = None) -> Bundles:
    """The families of three or more items in `baskets` that are bought as a set, by complete baskets.

    Every two pieces are a finding, and share at least 30% of the baskets with either. No item is in two
    families. `include_charges` and `job` are as in `shortlist`.

    Columns: `items`, `count` (baskets with all of them), `any_count` (with any), `near_count` (with all but
    one), `missing` (the piece that those most often lack), `missing_count` (how many lack it) and
    `missing_counts` (the same for each of `items`). Null without prices: `sales` (what the items sold in
    the baskets that hold them all) and `any_sales` (what they sold in all).

    >>> import mining
    >>> herbs = ["basil", "mint", "thyme"]
    >>> others = [[f"tea {n}", f"jam {n}", f"bun {n}"] for n in range(500)]
    >>> baskets = mining.Baskets.from_lists([herbs] * 40 + [herbs[:2]] * 9 + others)
    >>> mining.bundles(baskets).to_polars().select("items", "count", "near_count", "missing").rows()
    [(['basil', 'mint', 'thyme'], 40, 9, 'thyme')]
    """
    job = job_for(baskets, job)
    chance = job.run("Looking for bundles", lambda: Chance.of(baskets))
    return bundles_in(survey_pairs(baskets, job, include_charges, chance), chance, job)


def bundles_in(survey: Survey, chance: Chance, job: Job) -> Bundles:
    """The bundles among a survey's pairs."""
    shop = survey.shop
    table = _table(shop, chance, families(chance, survey.held, job))
    table = table.sort("count", descending=True, maintain_order=True)
    return Bundles(table, shop.catalog, shop.currency, shop.period, survey.charges.names)


def bundle_of(shop: Shop, chance: Chance, ids: Ints) -> Bundles:
    """The figures of one set of items, whether or not it is a family."""
    if len(pieces := np.unique(ids).tolist()) < LEAST_PIECES:
        raise InputError(f"A bundle has at least {LEAST_PIECES} different items.", "items")
    return Bundles(_table(shop, chance, [pieces]), shop.catalog, shop.currency, shop.period)


def _table(shop: Shop, chance: Chance, sets: Sequence[list[int]]) -> pl.DataFrame:
    schema = {
        "items": pl.List(pl.String),
        **dict.fromkeys(["count", "any_count", "near_count"], pl.Int64),
        "missing": pl.String,
        "missing_count": pl.Int64,
        "missing_counts": pl.List(pl.Int64),
        **dict.fromkeys(["sales", "any_sales"], pl.Float64),
    }
    table = pl.DataFrame([_figures(shop, chance, pieces) for pieces in sets], schema)  # type: ignore[arg-type]
    return table.cast({"items": pl.List(shop.dtype), "missing": shop.dtype})


def _figures(shop: Shop, chance: Chance, pieces: list[int]) -> dict[str, Any]:
    lines = (shop.takings.by_item if shop.takings else chance.by_item)[pieces]
    _, basket, held = np.unique(lines.indices, return_inverse=True, return_counts=True)
    piece = np.repeat(np.arange(len(pieces)), np.diff(lines.indptr))
    whole, near = held == len(pieces), held == len(pieces) - 1
    lacking = near.sum() - np.bincount(piece[near[basket]], minlength=len(pieces))
    names = shop.catalog["item"].gather(pieces).to_list()
    amounts = shop.takings.lines["sales"].gather(lines.data - 1) if shop.takings else None
    return {
        "items": names,
        "count": whole.sum(),
        "any_count": len(held),
        "near_count": near.sum(),
        "missing": names[lacking.argmax()] if near.any() else None,
        "missing_count": lacking.max(),
        "missing_counts": lacking.tolist(),
        "sales": None if amounts is None else amounts.filter(whole[basket]).sum(),
        "any_sales": None if amounts is None else amounts.sum(),
    }
