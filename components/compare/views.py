"""The three views of the Compare page."""

from typing import Any

import polars as pl
import streamlit as st

from components.shell import sidebar
from components.view import View
from components.widgets import item_picker, show
from components.widgets import slices as slice_controls
from components.widgets.bound import kept
from components.widgets.text import plain
from mining.analysis import slicing
from mining.analysis.comparison import Changes, Comparison, compare, compare_slices, groupings, hot_spots
from mining.analysis.comparison.changes import Kind
from mining.analysis.comparison.charts import across_plot, changes_plot
from mining.settings import Pin
from mining.slices import Slice

TAB = "comparison"

_WHISKERS = "Each whisker is a 95% interval: the range in which the true figure probably lies."
_KINDS = {
    "item": ("Items", "An item whose demand jumps is one to stock."),
    "pair": ("Pairs", "A pair that rises is one to shelve together."),
    "rule": ("Rules", "How often the left side comes with the right, for rules at the sidebar's thresholds."),
}
_HEADINGS = {
    "first_count": "Baskets in slice",
    "first_share": "Share",
    "second_count": "Baskets against",
    "second_share": "Share",
    "change": "Times as common",
    "change_low": "At least",
    "change_high": "At most",
    "first_lift": "Lift in slice",
    "second_lift": "Lift against",
}


def spots(view: View) -> None:
    """The pairs that are concentrated in some time or store, each with its chart."""
    found = view.cached("hot spots", compute=lambda job: hot_spots(view.baskets, job=job))
    st.caption(
        "Pairs that go together at certain hours, on certain days, in certain months or in one store, beyond "
        "what basket size and each item's own rhythm explain."
    )
    if not len(found):
        st.info("No pair is tied to one time or store by more than chance.")
    for at, row in enumerate(found.to_polars().to_dicts()):
        rule = tuple(row["antecedent"]), tuple(row["consequent"])
        with st.card(plain(f"{' + '.join(rule[0] + rule[1])}: {row['slice']}")):
            words, picture = st.columns([1, 2], gap="medium")
            words.markdown(plain(found.sentence(at)))
            words.caption(_WHISKERS)
            with words.container(horizontal=True):
                _pin(view, f"spot {at}", antecedent=rule[0], consequent=rule[1], by=row["by"])
                narrowed = slicing.within(view.settings.slice, found.slices[at])
                st.button("Compare this slice", f"slice to spot {at}", on_click=_compare, args=[narrowed])
            with picture:
                show.chart(across_plot(_across(view, rule, row["by"]), height=320), key=f"spot {at}")
    if len(found):
        show.footer("hot spot", len(found), len(found), found, "hot-spots")
    if view.settings.slice == Slice():
        _starters(view)


def two_slices(view: View) -> None:
    """The sidebar's slice against the rest, the period before, or another slice."""
    first = view.settings.slice
    if first == Slice():
        _starters(view)
        return
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        kind: Any = st.segmented_control(
            "Compare",
            _KINDS,
            default="item",
            required=True,
            format_func=lambda kind: _KINDS[kind][0],
            **kept("changes of"),
        )
        second = _second_slice(view)
    if thresholds := view.thresholds if kind == "rule" else None:
        sidebar.thresholds(view)
    changes = view.cached(
        "changes",
        second,
        thresholds,
        compute=lambda job: compare_slices(view.all_baskets, first, second, thresholds, job),
    )
    with st.card(plain(f"What changes for {changes.first}")):
        st.caption(plain(changes.sentence))
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(f"**{plain(changes.tally(kind))}** {_KINDS[kind][1]}", width="stretch")
            _pin(view, "changes", first=first, second=second)
        if len(changes.movers(kind, True, 1)) or len(changes.movers(kind, False, 1)):
            show.chart(changes_plot(changes, kind))
            st.caption(f"The clearest changes, with each one's share and baskets on both sides. {_WHISKERS}")
    _changes_table(changes, kind)


def one_rule(view: View) -> None:
    """Any rule across hours, weekdays, months, stores or another column."""
    ways = view.cached("groupings", compute=lambda _: groupings(view.baskets))
    if not ways:
        view.baskets.require("time")
    _suggest_rule(view)
    left, right, across = st.columns([2, 2, 1], vertical_alignment="bottom")
    with left:
        antecedent = tuple(item_picker.several(view, "Baskets with", "across left"))
    with right:
        consequent = tuple(item_picker.several(view, "that also hold", "across right"))
    by = across.selectbox("By", ways, **kept("across by"))
    if not antecedent or not consequent or set(antecedent) & set(consequent):
        st.info("Choose different items for the two sides.")
        return
    comparison = _across(view, (antecedent, consequent), by)
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(plain(comparison.sentence()), width="stretch")
            _pin(view, "across", antecedent=antecedent, consequent=consequent, by=by)
        show.chart(across_plot(comparison))
        st.caption(_WHISKERS)
    rows = comparison.of().select("label", "baskets", "antecedent_count", "count", "confidence", "lift")
    headings = {
        "label": by,
        "baskets": "All baskets",
        "antecedent_count": "With the left side",
        "count": "With both",
    }
    show.table(rows, headings)
    show.footer("group", show.TABLE_ROWS, len(comparison), comparison, "comparison")


def _across(view: View, rule: tuple[tuple[str, ...], tuple[str, ...]], by: str) -> Comparison:
    return view.cached("across", rule, by, compute=lambda job: compare(view.baskets, [rule], by, job))


def _compare(slice: Slice) -> None:
    slice_controls.choose(slice)
    st.session_state[TAB] = "Two slices"


def _pin(view: View, key: str, **about: Any) -> None:
    show.pin(Pin("comparison", level=view.settings.level, **about), key)


def _suggest_rule(view: View) -> None:
    """Begin with the first hot spot if one is known, or else with the two best sellers."""
    if "across left" not in st.session_state and len(names := view.frequencies["item"].head(2)) == 2:
        sides = [[names[1]], [names[0]]]
        if found := view.peek("hot spots"):
            sides = found.to_polars().select("antecedent", "consequent").row(0)
        st.session_state["across left"], st.session_state["across right"] = sides


def _starters(view: View) -> None:
    offered = view.cached("starters", compute=lambda _: slicing.starters(view.baskets))
    if not view.cached("groupings", compute=lambda _: groupings(view.baskets)):
        view.baskets.require("time")
    st.markdown(
        f"Choose a slice in the sidebar to see what rises and falls in it{', or try:' if offered else '.'}"
    )
    with st.container(horizontal=True):
        for name, slice in offered.items():
            st.button(name, help=plain(slice.label), on_click=_compare, args=[slice])


def _second_slice(view: View) -> Slice | None:
    """None stands for the rest."""
    before = slicing.period_before(view.settings.slice)
    ways = ["The rest", *(["The period before"] if before else []), "Another slice"]
    way = st.segmented_control("Against", ways, default=ways[0], required=True, **kept("against"))
    if way != "Another slice":
        return before if way == "The period before" else None
    # Each source has its own, as another file may have none of these stores or columns.
    slices, source = st.session_state.setdefault("second slices", {}), view.source.key
    slices.setdefault(source, Slice())
    box = st.popover("Choose it", icon=":material/filter_alt:", key="second open", on_change="rerun")
    if box.open:
        with box:
            slice_controls.editor(
                view, "second", lambda: slices[source], lambda new: slices.update({source: new})
            )
    return slices[source]


def _changes_table(changes: Changes, kind: Kind) -> None:
    unused = {
        "item": ["antecedent", "caveat", "first_lift", "second_lift"],
        "pair": ["antecedent"],
        "rule": ["caveat"],
    }
    rows = changes.of(kind).drop("kind", *unused[kind])
    names = ["antecedent", "items"] if kind == "rule" else ["items"]
    sides = ["Baskets with", "also hold"] if kind == "rule" else ["Items"]
    columns = {
        name: st.column_config.Column(side, width="medium") for name, side in zip(names, sides, strict=True)
    }
    columns["significant"] = st.column_config.CheckboxColumn("Beyond chance")
    shown = rows.select(*names, "significant", pl.exclude(*names, "significant", "^.*_baskets$", "p_value"))
    show.table(shown, _HEADINGS | columns, shares=["first_share", "second_share"])
    show.footer(kind, show.TABLE_ROWS, rows.height, rows, f"changed-{kind}s")
