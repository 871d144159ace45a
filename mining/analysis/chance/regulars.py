"""Telling a habit of many shoppers from the weekly order of a few.

Counting customers is not enough: three regulars and a few passers-by make more than a handful. So a pair is
tested again with each of its most frequent buyers counted once.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mining.analysis.chance.levels import HANDFUL
from mining.analysis.chance.model import Chance, Expected
from mining.analysis.chance.significance import excess_p
from mining.core.compiling import kernel
from mining.core.rows import Rows
from mining.core.sparse import Ints
from mining.measures import Floats


def widely_bought(
    chance: Chance, left: Ints, right: Ints, expected: Expected, cutoff: float
) -> NDArray[np.bool_]:
    """Which pairs have more than a handful of buyers, and reach `cutoff` without their regulars."""
    return by_customer(chance, left, right, expected, cutoff)[0]


def by_customer(
    chance: Chance, left: Ints, right: Ints, expected: Expected, cutoff: float
) -> tuple[NDArray[np.bool_], Floats]:
    """`widely_bought`, and each pair's design effect.

    That is how much more the share of the rarer item's baskets that hold the other varies by customer than it
    would if baskets were independent.
    """
    index = chance.by_item.indptr.astype(np.int64), chance.by_item.indices.astype(np.uint32)
    return _judge(chance, index, left, right, expected, cutoff)


def widely_bought_sets(
    chance: Chance, sets: Rows, counts: Ints, expected: Expected, cutoffs: Floats
) -> NDArray[np.bool_]:
    """`widely_bought`, for itemsets of any length that `counts` baskets hold."""
    starts = np.append(0, np.cumsum(counts))
    index, own = (starts, np.zeros(starts[-1], np.uint32)), np.arange(len(counts))
    by_item, by_basket = ((one.indptr, one.indices) for one in (chance.by_item, chance.by_basket))
    _find_holders((sets.starts, sets.ids), by_item, by_basket, index)
    return _judge(chance, index, own, own, expected, cutoffs)[0]


def _judge(
    chance: Chance, index: tuple[Ints, Ints], left: Ints, right: Ints, expected: Expected, cutoff: Any
) -> tuple[NDArray[np.bool_], Floats]:
    """`index` has the starts and the baskets of the rows that `left` and `right` name."""
    if chance.customers is None or not len(left):
        return np.ones(len(left), np.bool_), np.ones(len(left))
    # Only the rarer item's baskets are walked for each pair; the other's are marked once for all its pairs.
    sizes = np.diff(index[0])
    swap = sizes[left] < sizes[right]
    common, rare = np.where(swap, right, left), np.where(swap, left, right)
    order = np.argsort(common, kind="stable")
    pairs = np.array([order, common[order], rare[order]], np.int64)
    trade = np.bincount(chance.customers, chance.sizes * (chance.sizes - 1))
    trade = trade / max(trade.sum(), 1)
    scratch = np.full(chance.n, -1, np.int32), *np.zeros((3, len(trade)), np.uint32)
    figures = np.empty((4, len(left)))
    # A kernel would keep a constant of another file in its cache, so the handful is passed in.
    _discount_regulars(index, chance.customers, trade, pairs, HANDFUL, scratch, figures)
    buyers, counts, rest, effect = figures
    # What chance would give those regulars goes too, or one id for all guests would sink every pair.
    remaining = Expected(expected.mean * rest, expected.variance * rest)
    return (buyers > HANDFUL) & (excess_p(counts.astype(np.int64), remaining) <= cutoff), effect


@kernel
def _find_holders(sets: Any, by_item: Any, by_basket: Any, index: Any) -> None:
    """Each is a pair of starts and entries. A set's baskets are among those of its rarest item."""
    wanted = np.full(len(by_item[0]), -1, np.int64)
    for row in range(len(sets[0]) - 1):
        items = sets[1][sets[0][row] : sets[0][row + 1]]
        rarest, at = items[0], index[0][row]
        for item in items:
            wanted[item] = row
            if by_item[0][item + 1] - by_item[0][item] < by_item[0][rarest + 1] - by_item[0][rarest]:
                rarest = item
        for basket in by_item[1][by_item[0][rarest] : by_item[0][rarest + 1]]:
            held = 0
            for line in range(by_basket[0][basket], by_basket[0][basket + 1]):
                held += wanted[by_basket[1][line]] == row
            if held == len(items) and at < index[0][row + 1]:
                index[1][at] = basket
                at += 1


@kernel
def _discount_regulars(
    index: Any, customers: Any, trade: Any, pairs: Any, handful: int, scratch: Any, out: Any
) -> None:
    """For each pair: buyers, count with the regulars counted once, the others' share of trade, effect."""
    (starts, baskets), (marks, visits, met, trials) = index, scratch
    for pair in range(pairs.shape[1]):
        row, common, rare = pairs[0, pair], pairs[1, pair], pairs[2, pair]
        if pair == 0 or common != pairs[1, pair - 1]:
            for place in range(starts[common], starts[common + 1]):
                marks[baskets[place]] = common
        buyers, count, rest = 0, 0, 1.0
        squares = 0.0
        for place in range(starts[rare], starts[rare + 1]):
            customer = customers[baskets[place]]
            squares += 2 * trials[customer] + 1
            trials[customer] += 1
            if marks[baskets[place]] == common:
                if visits[customer] == 0:
                    met[buyers] = customer
                    buyers += 1
                visits[customer] += 1
                count += 1
        # The sum over customers of (visits - share * trials) squared, over what independent baskets give.
        share = count / max(starts[rare + 1] - starts[rare], 1)
        spread = share**2 * squares
        for place in range(buyers):
            spread += visits[met[place]] * (visits[met[place]] - 2 * share * trials[met[place]])
        out[3, row] = max(spread / (count * (1 - share)), 1.0) if 0 < share < 1 else 1.0
        for place in range(starts[rare], starts[rare + 1]):
            trials[customers[baskets[place]]] = 0
        for _ in range(handful):
            regular, most = 0, 1
            for place in range(buyers):
                if visits[met[place]] > most:
                    regular, most = met[place], visits[met[place]]
            if most == 1:
                break
            count -= most - 1
            rest -= trade[regular]
            visits[regular] = 1
        for place in range(buyers):
            visits[met[place]] = 0
        out[0, row], out[1, row], out[2, row] = buyers, count, max(rest, 0.0)
