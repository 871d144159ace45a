"""The filters that the Rules and Network pages share, and the rules that pass them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import polars as pl
import streamlit as st

from components.shell import thresholds as threshold_controls
from components.view import View
from components.widgets import item_picker
from components.widgets.bound import kept
from components.widgets.text import plain
from mining.analysis.exploration.ranking import Listing, RuleFilter
from mining.core.job import Job
from mining.measures import COLUMNS
from mining.rules import USUAL_MEASURES
from mining.saved import NO_RECEIPTS
from mining.text.words import counted, share_of, top_of

RANK_KEY = "by"
_FIRST = ("lift", "adjusted_lift", "confidence", "support", "count")


@dataclass(frozen=True)
class Query:
    """Which rules to show, ranked by what, and with which measures."""

    view: View
    filter: RuleFilter
    by: str
    measures: tuple[str, ...]

    @cached_property
    def listing(self) -> Listing:
        rules, known = self.view.rules(), []
        if self.filter.hide_redundant:
            known += self._judged("redundant", lambda job: pl.DataFrame({"redundant": rules.redundant(job)}))
        if self.filter.hide_unconfirmed or "adjusted_lift" in self.measures:
            from mining.analysis.findings.assessment import assess

            known += self._judged("assessed", lambda job: assess(self.view.baskets, rules, job).to_polars())
        return Listing(rules, pl.DataFrame(known)).where(self.filter)

    def top(self, k: int) -> pl.DataFrame:
        return self.listing.top(k, self.by).to_polars(self.measures)

    @property
    def hidden(self) -> str:
        """A sentence on how many rules the filters hide, if any."""
        count = len(self.view.rules()) - len(self.listing)
        return f" Filters hide {count:,} more." if count else ""

    def summary(self, shown: int) -> str:
        """What a view holds of the result."""
        which = top_of(min(shown, len(self.listing)), len(self.listing), "rule")
        return f"Showing {which}, by {COLUMNS[self.by].label}.{self.hidden}"

    def everything(self) -> Callable[[], pl.DataFrame]:
        """The whole result in rank order, made only when a download asks for it."""
        listing, by, measures = self.listing, self.by, self.measures
        return lambda: listing.top(len(listing), by).to_polars([*USUAL_MEASURES, *measures])

    def _judged(self, name: str, judge: Callable[[Job], pl.DataFrame]) -> list[pl.Series]:
        """Columns that are costly, and so are cut from an earlier run's when a slider tightens."""
        rules = self.view.rules()
        earlier = self.view.peek(name, st.session_state.get(name))
        if earlier is None or not earlier.rules.covers(rules.thresholds):
            st.session_state[name] = rules.thresholds
            earlier = self.view.cached(name, rules.thresholds, compute=lambda job: Listing(rules, judge(job)))
        return earlier.known.filter(earlier.rules.passing(rules.thresholds)).get_columns()


def columns(view: View) -> list[str]:
    """What rules can be ranked by in this data, the commonest choices first."""
    return [
        name for name in dict.fromkeys([*_FIRST, *COLUMNS]) if view.has_receipts or name != "adjusted_lift"
    ]


def measure_picker(view: View, label: str, key: str, default: str = "lift") -> str:
    names = columns(view)
    return st.selectbox(
        label,
        names,
        names.index(default),
        format_func=lambda name: COLUMNS[name].label,
        **kept(key),
        help=_help(st.session_state.get(key) or default),
    )


def more(view: View, by: str, **sides: list[str]) -> Query:
    """The remaining filters, in a menu. They are drawn only while it is open, and hold while it is shut."""
    menu = st.popover(
        "Filters", icon=":material/tune:", key="rule filters", on_change="rerun", width="stretch"
    )
    if menu.open:
        with menu, st.container(width=440):
            _menu(view)
    chosen = st.session_state
    # What was chosen for other data may not apply to this.
    measures = [name for name in chosen.get("rules measures", []) if name in columns(view)]
    anywhere, without = (
        [name for name in chosen.get(key, []) if name in view.catalog["item"]]
        for key in ("rules anywhere", "rules without")
    )
    wanted = RuleFilter(
        left=tuple(sides.get("left", ())),
        right=tuple(sides.get("right", ())),
        anywhere=tuple(anywhere),
        without=tuple(without),
        bounds=tuple((name, _limit(name, "from"), _limit(name, "to")) for name in measures),
        hide_redundant=chosen.get("rules hide_redundant", False),
        hide_unconfirmed=chosen.get("rules hide_unconfirmed", False) and view.has_receipts,
    )
    return Query(view, wanted, by, tuple(dict.fromkeys(["support", "confidence", "lift", by, *measures])))


def stop_if_empty(query: Query) -> None:
    """With no rule to show, say why and offer a way out."""
    view = query.view
    if len(query.listing):
        return
    if mined := len(view.rules()):
        st.info(f"The filters hide all {counted(mined, 'rule')}.", icon=":material/filter_alt:")
        st.button("Clear the filters", on_click=_clear, type="primary")
    else:
        threshold_controls.offer_looser(view)
    st.stop()


def _menu(view: View) -> None:
    st.toggle(
        "Hide redundant rules",
        **kept("rules hide_redundant"),
        help="A rule is redundant if a part of its left side gives at least the same confidence.",
    )
    st.toggle(
        "Hide rules that fail the test against chance",
        **kept("rules hide_unconfirmed"),
        disabled=not view.has_receipts,
        help="Such a rule could come from luck, basket size, store range or season alone.",
    )
    if not view.has_receipts:
        st.caption(f"This test and adjusted lift need receipts. {NO_RECEIPTS}")
    item_picker.several(view, "Holds all of, on either side", "rules anywhere", placeholder="any item")
    item_picker.several(view, "Holds none of", "rules without", placeholder="no item")
    for name in st.multiselect(
        "Measures to show and limit",
        columns(view),
        format_func=lambda name: COLUMNS[name].label,
        **kept("rules measures"),
        placeholder="Conviction, Jaccard, Fisher's p…",
    ):
        for place, end in zip(st.columns(2), ["from", "to"], strict=True):
            place.number_input(
                f"{COLUMNS[name].label}{' (%)' if _is_share(name) else ''} {end}",
                value=None,
                format="%g",
                **kept(f"rules {name} {end}"),
                help=_help(name),
            )


def _limit(name: str, end: str) -> float | None:
    """A share is typed as the percentage that the table shows."""
    typed = st.session_state.get(f"rules {name} {end}")
    return typed if typed is None or not _is_share(name) else share_of(typed)


def _is_share(name: str) -> bool:
    return COLUMNS[name].format.endswith("%")


def _help(name: str) -> str:
    return f"{plain(COLUMNS[name].meaning)} `{COLUMNS[name].formula}`"


def _clear() -> None:
    """Empty every filter, which is every widget whose key starts with "rules "."""
    for key, value in st.session_state.to_dict().items():
        if str(key).startswith("rules "):
            st.session_state[key] = type(value)() if isinstance(value, list | bool | str) else None
