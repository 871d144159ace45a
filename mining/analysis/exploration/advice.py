"""What a list of rules leaves out, and where to go from an empty one. Pages and commands say the same."""

import math
from contextlib import suppress
from typing import Any, NamedTuple

from mining.algorithms.kernels.output import Overflow
from mining.analysis.exploration.options import RuleOptions
from mining.analysis.exploration.ranked import RankedRules
from mining.analysis.scope import Scope
from mining.measures import COLUMNS
from mining.proposals import loosened
from mining.search.results import split_into_rules
from mining.text.rules import bound_words, support_words
from mining.text.words import counted, listed
from mining.thresholds import Thresholds

# Rules that are left out get counted only where that takes no time.
_QUICK_ITEMSETS, _QUICK_RULES = 50_000, 100_000


class Offer(NamedTuple):
    """Why no rule passes, and the changes of thresholds that would give some, if there are any."""

    words: str
    changes: dict[str, Any]


def way_out(scope: Scope, empty: RankedRules) -> Offer:
    """For thresholds that gave no rule at all."""
    wanted, n = scope.thresholds, scope.n
    if empty.search:
        return Offer("No rule meets these conditions at any support that could be searched.", {})
    why = "No rule reaches these thresholds."
    if (searched := empty.mined.thresholds.least_count(n)) > wanted.least_count(n):
        why = (
            f"No rule in {counted(searched, 'basket')} or more reaches these thresholds. "
            "Rarer ones were too many to search."
        )
    if not scope.has_receipts:
        return Offer(f"{why} Lower the confidence or lift.", {})
    if (looser := scope.derived(_loosened, wanted)) is None:
        return Offer(f"{why} Nor did a search at lower ones find any with these items and lengths.", {})
    changes = {name: new for name, new in vars(looser).items() if new not in (None, getattr(wanted, name))}
    if not changes:  # Only the kind of itemset stands in the way.
        return Offer(f"{why} Some do among all frequent itemsets.", {})
    return Offer(f"{why} Some pass with {listed(_words(name, looser, n) for name in changes)}.", changes)


def set_aside(chosen: RuleOptions) -> str:
    """Why some items are shown their best rules in place of those that pass."""
    return f"These thresholds give {listed(chosen.items)} few rules or none, so they are set aside."


def took(ranked: RankedRules) -> str:
    """The thresholds that the best rules took, and what was not searched."""
    at, n = ranked.mined.thresholds, ranked.mined.n
    words = listed(_words(name, at, n) for name in ("min_support", "min_confidence", "min_lift"))
    text = f"The best rules took {words}, among rules of up to {at.max_length} items."
    if ranked.search and (count := ranked.search.stopped_at):
        text += f" Rules in fewer than {counted(count, 'basket')} were too many to search."
    return text


def left_out(scope: Scope, ranked: RankedRules) -> list[str]:
    """Sentences on the rules that a reader might expect, and that were never mined."""
    return [note for note in (several_on_the_right(scope, ranked), *idle_filters(scope, ranked)) if note]


def idle_filters(scope: Scope, ranked: RankedRules) -> list[str]:
    """A sentence on each filter that is looser than its threshold."""
    notes, at, n = [], scope.thresholds, scope.n
    for name, least, most in scope.chosen(RuleOptions).bounds:
        lowest = most if least is None else least
        finds_support = ranked.search and name in ("count", "support")
        if lowest is not None and not finds_support and to_admit(at, n, name, lowest):
            notes.append(
                f"The filter on {COLUMNS[name].label} reaches down to {bound_words(name, lowest)}, "
                f"but only rules with {_words(f'min_{name}', at, n)} were mined."
            )
    return notes


def to_admit(at: Thresholds, n: int, name: str, least: float) -> dict[str, Any]:
    """The change of thresholds that lets a filter reach down to `least`. None, if it does already."""
    if name not in ("count", "support", "confidence", "lift"):
        return {}
    change = {f"min_{name}": math.ceil(min(least, n + 1)) if name == "count" else least}
    return {} if at.covers(at.changed(**change), n) else change


def several_on_the_right(scope: Scope, ranked: RankedRules) -> str:
    """A sentence on the rules that only the limit on the right side keeps out, if there may be any."""
    rules, most = ranked.mined, ranked.mined.thresholds.max_consequent
    if ranked.search or not most or rules.itemsets.packed.sizes.max(initial=0) <= most + 1:
        return ""
    which = "several items" if most == 1 else f"over {most} items"
    every = rules.thresholds.changed(max_consequent=None)
    countable = scope.has_receipts and len(ranked) == len(rules)
    if countable and len(rules.itemsets) <= _QUICK_ITEMSETS and rules.itemsets.covers(every):
        with suppress(Overflow):
            more = len(split_into_rules(rules.itemsets, every, scope.job.twin(budget=_QUICK_RULES))) - len(
                rules
            )
            return f"Left out: {counted(more, 'rule')} with {which} on the right." if more else ""
    return f"Left out: rules with {which} on the right."


def _loosened(scope: Scope, wanted: Thresholds) -> Thresholds | None:
    return loosened(scope.baskets, wanted, scope.job.twin(budget=scope.budget))


def _words(name: str, at: Thresholds, n: int) -> str:
    if name == "max_length":
        return f"a length of at most {at.max_length}"
    if name in ("min_support", "min_count"):
        return f"a support of {support_words(at.least_count(n), n, at.min_support)}"
    measure = name.removeprefix("min_")
    return f"a {measure} of {bound_words(measure, getattr(at, name))}"
