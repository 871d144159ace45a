"""Charges and placeholders count like any item, but stay out of whatever advises, until they are let in."""

from typing import NamedTuple

import numpy as np

from mining.analysis.scope import Scope
from mining.baskets import Baskets
from mining.core.arguments import expect
from mining.core.options import option, options
from mining.reading.cleaning.charges import Mask, charge_mask
from mining.text.words import listed

_NAMED = 3


@options
class ChargeOptions:
    """The part `charges` of the settings, which an analysis names among its `uses`."""

    include_charges: bool = option(
        False,
        "Treat charges and placeholders, such as postage, bags and NONE, as products.",
        label="Include charges and placeholders",
    )


class Charges(NamedTuple):
    """A `mask` over item ids, and the `names` of those that occur, the commonest first."""

    mask: Mask
    names: tuple[str, ...] = ()

    @property
    def words(self) -> str:
        """The first few names, and how many more there are."""
        if len(self.names) <= _NAMED + 1:
            return listed(self.names)
        return listed([*self.names[:_NAMED], f"{len(self.names) - _NAMED:,} more"])

    @property
    def sentence(self) -> str:
        """The line that says what is left out, or nothing."""
        return f"Left out as charges or placeholders: {self.words}." if self.names else ""


def charges_in(baskets: Baskets, include_charges: bool = False) -> Charges:
    """What to leave out of advice on these baskets: nothing, if charges are included."""
    if expect(include_charges, bool, "Write include_charges=True, or leave it out."):
        return Charges(np.zeros(len(baskets.names), np.bool_))
    mask = charge_mask(baskets)
    # The data of saved itemsets has items, but no baskets to count them in.
    ids = np.flatnonzero(mask & (baskets.counts > 0) if len(baskets) else mask)
    return Charges(mask, tuple(baskets.names.gather(ids[np.argsort(-baskets.counts[ids], kind="stable")])))


def left_out(scope: Scope, include_charges: bool | None = None) -> Charges:
    """`charges_in` a study, kept. A kept step sees no settings, so it has to give `include_charges`."""
    if include_charges is None:
        include_charges = scope.chosen(ChargeOptions).include_charges
    return scope.derived(_left_out, include_charges)


def _left_out(scope: Scope, include_charges: bool) -> Charges:
    return charges_in(scope.baskets if scope.has_receipts else scope.assortment, include_charges)
