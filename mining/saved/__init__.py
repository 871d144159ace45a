"""Itemsets in a file, from which rules can be made without the baskets."""

from mining.saved.file import is_saved, load, save
from mining.saved.opened import NO_RECEIPTS, Origin, Saved

__all__ = ["NO_RECEIPTS", "Origin", "Saved", "is_saved", "load", "save"]
