"""The Compare page's view of whether a promotion or a move worked."""

from dataclasses import replace
from datetime import date, timedelta
from typing import Any

import polars as pl
import streamlit as st

from components.data import attached
from components.session import address, state
from components.text import plain
from components.widgets import charges, forms, show, views
from components.widgets.bound import bound
from mining.analysis.charges import left_out
from mining.analysis.effects.analyses import WATERFALL, DidItWork, offers
from mining.analysis.effects.charts import weeks_plot
from mining.analysis.effects.controls import dates_of
from mining.analysis.effects.result import few, short_names
from mining.analysis.effects.schedule import Offer
from mining.analysis.slicing import choices
from mining.slices import Slice
from mining.study import Study

_FIRST_TRY = timedelta(13)


def did_it_work(study: Study) -> None:
    """What some items sold in a period, against other weeks and other stores."""
    study.whole.require("time")
    offered = study.unsliced.of_baskets(choices)
    if offered.days is None:
        st.info("No basket has a date.")
        return
    top, form = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
    listing = top.container()
    with top, forms.menu("Promotion table", ":material/table:") as is_open:
        if is_open:
            attached.promotions(study)
    asked = _asked(study, *offered.days)
    if asked != (study.settings.effect.items, study.settings.effect.during):
        _ask(asked)
        address.write()
        study = study.changed(effect=asked._asdict())
    with listing:
        _promotions(study, asked)
    with form:
        _form(study, asked, offered.days, offered.stores)
    if not asked.items:
        st.info("Choose the items that were promoted or moved.")
        return
    _answer(study)


def _asked(study: Study, first: date, last: date) -> Offer:
    """What was chosen. To begin with, that is a promotion, or else the best seller's latest fortnight."""
    untouched = study.settings.effect.during is None
    items, during = DidItWork().question(study)[1]
    if untouched and not items:
        names = left_out(study, include_charges=False).names
        items = tuple(
            [name for name in study.frequencies["item"].head(len(names) + 1) if name not in names][:1]
        )
    if dates_of(during) == Slice():
        during = replace(during, start=max(last - _FIRST_TRY, first), end=last)
    return Offer(items, during)


def _promotions(study: Study, asked: Offer) -> None:
    if not (found := offers(study, asked.items, others=True)):
        missing = (
            "The table has no promotion of these items. " if "promotions" in study.dataset.attached else ""
        )
        st.caption(
            f"{missing}Say what was promoted or moved, and when. It is compared with the weeks around it."
        )
        return
    words = {f"{few(short_names(study.assortment, one.items))}: {one.during.label}": one for one in found}
    bound(
        st.selectbox,
        "Promotion",
        next((text for text, one in words.items() if one == asked), None),
        lambda text: _ask(words[text]) if text else None,
        options=sorted(words, key=lambda text: (words[text].items, words[text].during.start)),
        index=None,
        placeholder="Choose one from the table, or set your own below",
    )


def _form(study: Study, asked: Offer, days: tuple[date, date], stores: list[str]) -> None:
    def when(**changes: Any) -> None:
        _ask(asked._replace(during=replace(asked.during, **changes)))

    def begin(day: date) -> None:
        """A first day past the last one takes the period along."""
        when(start=day, end=day + (end - start) if day > end else asked.during.end)

    during, columns = (
        asked.during,
        st.columns([2.7, 1.4, 1.4, 2.7] if stores else [5.4, 1.4, 1.4], vertical_alignment="bottom"),
    )
    with columns[0]:
        forms.control(study, "effect", "items", placeholder="Choose items")
    start = during.start or min((window.start for window in during.windows), default=days[0])
    end = during.end or max((window.end for window in during.windows), default=max(days[1], start))
    limits = {"min_value": min(start, days[0]), "max_value": max(end, days[1])}
    bound(columns[1].date_input, "First day", start, begin, key="effect start", **limits)
    bound(columns[2].date_input, "Last day", end, lambda day: when(end=day), key="effect end", **limits)
    if stores:
        bound(
            columns[3].multiselect,
            "In stores",
            list(during.stores),
            lambda new: when(stores=new),
            key="effect stores",
            options=list(dict.fromkeys([*stores, *during.stores])),
            placeholder="All",
            select_all=False,
            help="If only some stores took part, the others show what would have happened anyway.",
        )


def _answer(study: Study) -> None:
    result, (analysis, scope) = study.result("effect"), study.scope_of("effect")
    with st.container(border=True):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.subheader(plain(analysis.label(scope)), anchor=False)
            views.pin(study.pin("effect"), "effect")
        st.markdown(plain(result.sentence()))
        steps = analysis.chart(scope, result)
        charts = [chart for chart in (steps, weeks_plot(result)) if chart]
        for at, (column, chart) in enumerate(zip(st.columns(len(charts), gap="medium"), charts, strict=True)):
            with column:
                show.chart(chart, key=f"chart effect {at}")
        st.caption(plain(f"{result.method()} {WATERFALL if steps else ''}"))
    table = analysis.for_people(result, result.to_polars())
    members = [few(result.named(items)) for items in result.to_polars()["items"][:-1].to_list()]
    show.table(table.insert_column(table.width, pl.Series("items", [*members, ""])), analysis)
    show.footer(
        analysis.noun, result, "effect", "The download names every item, and has each estimate's limits."
    )
    charges.notice(study)


def _ask(offer: Offer) -> None:
    state.change(effect=offer._asdict())
