"""Items that are no products: charges such as postage and bags, and placeholders such as NONE.

A name alone settles only the plain cases. For the rest, the item's category, code and prices have a say.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.baskets import UNCATEGORISED, Baskets

Mask = NDArray[np.bool_]

# The whole name has to match: a "jumbo bag" is for sale, and so is "delivery van wall art".
_CARRIAGE = (
    r"(?:(?:dotcom|next.day|same.day|standard|express|free|home|local|international|flat.rate|priority) )*"
    "(?:postage|shipping|delivery|carriage|freight)"
    "(?: (?:costs?|protection|insurance|(?:and|&) (?:handling|packing|packaging)))?"
    "|p ?& ?p|versand(?:kosten)?|frais de (?:port|livraison)|(?:gastos de )?envío|frete|verzendkosten|运费"
)
_FEE = (
    r"(?:\S+ ){0,3}(?:fee|surcharge|levy)s?|(?:bottle|can|container|crate) deposits?|pfand|leergut|consigne"
    "|(?:service|delivery|shipping|postage|packing|packaging|handling|bank|card|cover|bag|bottle) charges?"
    r"|(?:sales )?tax(?:es)?|vat|gratuity|rounding|(?:adjust )?bad debt|coupons?(?:/store.*)?"
)
_BLANK = r"none|null|nan|n/a|undefined|custom amount|misc\w* sales?(?: trans\w*)?|.* dept key ring|[?\-.]+"
# Names that goods may have too: lunch meat called "miscellaneous", a drink called "turbo charge".
_VAGUE = (
    r"unknown|missing|misc(?:\.|ellaneous)?(?: items?)?|manual|test(?: item| product)?|tips?|porto"
    r"|(?:\w+ ){0,2}(?:charge|discount|coupon|adjustment|commission|deposit)s?|rabatt|remise|desc(?:uen|on)to"
)
_BAG = (
    r"(?:(?:small|large|plastic|paper|carrier|shopping|checkout|reusable|single.use|\d+[pc]) )*"
    r"bags?(?: for life| \d+[pc])?|tragetasche|tüte|sac|bolsa|sacola|购物袋|塑料袋"
)
# A category that is named by nothing but these words does not say that its items are goods.
CATCH_ALL = (
    r"(?i)^(?:\W*(?:misc\w*|others?|unknown|uncategori\w+|none|services?|coupons?|items?|general|sundr\w+"
    r"|non.?(?:merch\w*|stock|products?)))+\W*$"
)
# A category with more items than this is a range of goods, even if it is called "shipping".
_MOST_IN_CHARGE_CATEGORY = 12
_ENOUGH_LINES = 10


def charge_mask(baskets: Baskets) -> Mask:
    """For each item id, whether it is a charge or a placeholder. A category is if most of its lines are."""
    if members := baskets.members:
        named, bags = _by_catalog(members.catalog)
        signed = np.where(named | bags, members.counts, -members.counts)
        mostly = np.bincount(members.parents, signed, len(baskets.names)) > 0
        return mostly | (baskets.names == UNCATEGORISED).to_numpy()
    named, bags = _by_catalog(baskets.catalog)
    if not baskets.has("amount"):
        return named | bags
    return named | _cheap(baskets, bags) | _never_priced(baskets) | _keyed_in(baskets)


def _by_catalog(catalog: pl.DataFrame) -> tuple[Mask, Mask]:
    """What names, codes and categories say: the charges and placeholders, and apart from them the bags."""
    names = catalog["item"]
    plain = _called(names, _CARRIAGE, _FEE, _BLANK)
    if "code" in catalog:
        plain |= _called(catalog["code"], _CARRIAGE, _FEE)
    vague, bags = _called(names, _VAGUE), _called(names, _BAG)
    for level in [one.alias("level") for one in catalog if one.name not in ("item", "code")][:1]:
        groups = level.cast(pl.String).rank("dense").fill_null(0).to_numpy()
        size, goods = np.bincount(groups)[groups], np.bincount(groups, ~(plain | vague | bags))[groups]
        of_charges = _called(level, _CARRIAGE, _FEE)
        catch_all = level.cast(pl.String).str.contains(CATCH_ALL).fill_null(True).to_numpy()
        plain |= of_charges & (size <= _MOST_IN_CHARGE_CATEGORY)
        vague &= of_charges | catch_all | (2 * goods < size)
    return plain | vague, bags


def _called(names: pl.Series, *patterns: str) -> Mask:
    """Which names match whole, apart from a remark in brackets or after a dash."""
    whole = rf"(?i)^(?:{'|'.join(patterns)})(?: \(.*\)| [-–] .*)?$"
    return names.cast(pl.String).str.contains(whole).fill_null(False).to_numpy().copy()


def _cheap(baskets: Baskets, items: Mask) -> Mask:
    """Those of these items that cost well under a usual line: a carrier bag, but no handbag."""
    cheap = items.copy()
    for item in np.flatnonzero(items).tolist():
        if len(prices := _prices(baskets, item)):
            cheap[item] = np.median(prices) <= baskets.lines["amount"].median() / 2  # type: ignore[operator]
    return cheap


def _never_priced(baskets: Baskets) -> Mask:
    """Items whose every amount is zero, such as a clerk's remarks, where nearly all else has a price."""
    free = (baskets.lines["amount"] == 0).fill_null(False).to_numpy()
    always = np.bincount(baskets.rows.ids[free], minlength=len(baskets.names)) == baskets.counts
    return always & (baskets.counts > 0) & (free.sum() <= len(free) / 5)


def _keyed_in(baskets: Baskets) -> Mask:
    """Items with a word for a code where products have numbers, and with no price of their own."""
    found = np.zeros(len(baskets.names), np.bool_)
    if "code" not in baskets.catalog:
        return found
    worded = ~baskets.catalog["code"].cast(pl.String).str.contains(r"\d").fill_null(True).to_numpy()
    if worded.sum() <= len(worded) / 50:
        for item in np.flatnonzero(worded & (baskets.counts >= _ENOUGH_LINES)).tolist():
            prices = _prices(baskets, item).round(2)
            found[item] = len(np.unique(prices)) > len(prices) / 2
    return found


def _prices(baskets: Baskets, item: int) -> NDArray[np.float64]:
    """What one of the item cost, on each line that says so."""
    lines = baskets.lines.filter(baskets.rows.ids == item)
    each = lines["amount"] / lines["quantity"] if baskets.has("quantity") else lines["amount"]
    return each.filter(each.is_finite()).to_numpy()
