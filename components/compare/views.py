"""The three views of the Compare page."""

import streamlit as st

from components.session import address, state
from components.text import plain
from components.widgets import charges, forms, show, views
from components.widgets.bound import bound
from mining.analysis import slicing
from mining.analysis.comparison.analyses import WHISKERS, spots_in
from mining.analysis.comparison.changes import telling_slice
from mining.analysis.comparison.charts import across_plot
from mining.analysis.comparison.groups import groupings
from mining.slices import Slice
from mining.study import Study

_ADVICE = {
    "item": "An item whose demand jumps is one to stock.",
    "pair": "A pair that rises is one to shelve together.",
    "rule": "How often the left side comes with the right, for rules at the sidebar's thresholds.",
}
_AGAINST = {"rest": "The rest", "before": "The period before", "second": "Another slice"}
_FIGURES = (
    "first_count",
    "first_share",
    "second_count",
    "second_share",
    "change",
    "change_low",
    "change_high",
)
_COLUMNS = {
    "item": ("items", "significant", *_FIGURES),
    "pair": ("items", "significant", *_FIGURES, "caveat", "first_lift", "second_lift"),
    "rule": ("antecedent", "items", "significant", *_FIGURES, "first_lift", "second_lift"),
}


def opening(study: Study) -> str:
    """The tab to open on, which has something to show if any has."""
    if study.settings.tabs.get("compare") or study.settings.slice.roles or study.settings.two_slices.first:
        return "Two slices"
    divisible = study.baskets.has("time") or study.baskets.has("store")
    if divisible and len(study.result("hot_spots")):
        return "Hot spots"
    return "Two slices" if study.of_baskets(slicing.starters) else "One rule"


def spots(study: Study) -> None:
    """The pairs that are concentrated in some time or store, each with its chart."""
    found = study.result("hot_spots")
    st.caption(
        "Pairs that go together at certain hours, on certain days, in certain months or in one store, beyond "
        "what basket size, a few regulars and each item's own rhythm explain."
    )
    charges.notice(study)
    if not len(found):
        st.info(
            "No pair is tied to one time or store by more than chance. Single items may still sell better at "
            "some times, which Two slices shows."
        )
    for at, row in enumerate(found.to_polars().to_dicts()):
        across = study.changed(
            across={"left": row["antecedent"], "right": row["consequent"], "by": row["by"]}
        )
        with st.card(plain(f"{' + '.join(row['antecedent'] + row['consequent'])}: {row['slice']}")):
            words, picture = st.columns([1, 2], gap="medium")
            words.markdown(plain(found.sentence(at)))
            words.caption(WHISKERS)
            with words.container(horizontal=True):
                views.pin(across.pin("across"), f"spot {at}")
                narrowed = slicing.within(study.settings.slice, found.slices[at])
                st.button("Compare this slice", f"slice to spot {at}", on_click=_compare, args=[narrowed])
            with picture:
                show.chart(across_plot(across.result("across"), height=320), key=f"spot {at}")
    if len(found):
        show.footer("hot spot", found, "hot_spots")
    if study.settings.slice == Slice():
        _starters(study, "To see what rises and falls in a slice, choose one in the sidebar")


def two_slices(study: Study) -> None:
    """The sidebar's slice against the rest, the period before, or another slice."""
    chosen = study.settings.two_slices
    if (first := chosen.first or study.settings.slice) == Slice():
        suggested = study.of_baskets(telling_slice)
        _starters(study, f"Choose {'another' if suggested else 'a'} slice to compare in the sidebar")
        if suggested is None:
            return
        first, study = suggested, study.changed(two_slices={"first": suggested})
    kind = chosen.patterns or "item"
    study = study.changed(two_slices={"patterns": kind})
    before = slicing.period_before(first)
    ways = [way for way in _AGAINST if way != "before" or (before and before.select(study.whole).any())]
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        forms.control(study, "two_slices", "patterns", st.segmented_control, required=True)
        way = "second" if chosen.second else chosen.against if chosen.against in ways else "rest"
        study = study.changed(two_slices={"against": "before" if way == "before" else "rest"})
        bound(
            st.segmented_control,
            "Against",
            way,
            _against,
            options=ways,
            format_func=_AGAINST.get,
            required=True,
        )
        if chosen.second:
            forms.control(study, "two_slices", "second", label="Choose it")
        if chosen.first:
            st.button("Take the sidebar's slice", on_click=_compare, args=[study.settings.slice])
    views.sliders(study, "two_slices")
    charges.notice(study)
    changes = study.result("two_slices")
    caption = (
        f"The clearest changes, with each one's share and baskets on both sides. {_ADVICE[kind]} {WHISKERS}"
    )
    views.card(study, "two_slices", changes, caption)
    views.table(study, "two_slices", changes, *_COLUMNS[kind])


def one_rule(study: Study) -> None:
    """Any rule across hours, weekdays, months, stores or another column."""
    by = study.settings.across.by or _groupings(study)[0]
    study = _with_a_rule(study).changed(across={"by": by})
    left, right, across = st.columns([2, 2, 1], vertical_alignment="bottom")
    for place, name in (left, "left"), (right, "right"):
        with place:
            forms.control(study, "across", name)
    with across:
        forms.control(study, "across", "by", index=0)
    chosen = study.settings.across
    if not chosen.left or not chosen.right or set(chosen.left) & set(chosen.right):
        st.info("Choose different items for the two sides.")
        return
    comparison = study.result("across")
    views.card(study, "across", comparison, WHISKERS)
    rows = comparison.of().select("label", "baskets", "antecedent_count", "count", "confidence", "lift")
    show.table(rows, study.scope_of("across")[0], {"label": by})
    show.footer("group", comparison, "across")


def _with_a_rule(study: Study) -> Study:
    """Begin with the first hot spot if one is known, or else with the two best sellers."""
    chosen, names = study.settings.across, study.frequencies["item"]
    if chosen.left or chosen.right or len(names) < 2:
        return study
    left, right = [names[1]], [names[0]]
    if found := study.known(spots_in, study.settings.hot_spots.top, study.settings.charges.include_charges):
        left, right = found.to_polars().select("antecedent", "consequent").row(0)
    state.change(across={"left": left, "right": right})
    address.write()
    return study.changed(across={"left": left, "right": right})


def _groupings(study: Study) -> list[str]:
    if not (ways := study.of_baskets(groupings)):
        study.baskets.require("time")
    return ways


def _starters(study: Study, invitation: str) -> None:
    _groupings(study)
    offered = study.of_baskets(slicing.starters)
    st.markdown(f"{invitation}{', or try:' if offered else '.'}")
    with st.container(horizontal=True):
        for name, slice in offered.items():
            st.button(plain(name), help=plain(slice.label), on_click=_compare, args=[slice])


def _compare(slice: Slice) -> None:
    state.change(slice=slice, two_slices={"first": None}, tabs={"compare": "Two slices"})


def _against(way: str) -> None:
    state.change(two_slices={"second": Slice()} if way == "second" else {"second": None, "against": way})
