"""Widgets that edit a `Slice`: the one in the sidebar, and the one that it is compared with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import streamlit as st

from components.session import state
from components.widgets.bound import bound
from mining.analysis.derived import SHOPPER, SPEND, TRIP
from mining.analysis.slicing import Choices, choices
from mining.slices import DAY_KEYS, Slice, Window
from mining.study import Study
from mining.text.periods import MONTHS, span_words


def sidebar(study: Study) -> None:
    """The slice that every page shows. Data with nothing to slice by gets no controls."""
    slice = study.settings.slice
    if slice != Slice() or _can_slice(study):
        box = st.expander("Slice", icon=":material/filter_alt:", key="slice open", on_change="rerun")
        if box.open:
            with box:
                editor(study, "slice", lambda: state.settings().slice, choose)
    if slice != Slice():
        st.button(
            "Back to all baskets", icon=":material/close:", on_click=choose, args=[Slice()], width="stretch"
        )


def choose(slice: Slice) -> None:
    """Make this the slice of every page."""
    state.change(slice=slice)


def button(column: str, values: Sequence[str]) -> None:
    """Narrow every page's slice to these values of an attribute."""
    st.button(
        "Use as slice",
        icon=":material/filter_alt:",
        help="Show only these baskets on every page.",
        on_click=lambda: choose(state.settings().slice.having(column, *values)),
        disabled=not values or state.settings().slice.values.get(column) == list(values),
    )


def editor(study: Study, key: str, get: Callable[[], Slice], put: Callable[[Slice], None]) -> None:
    """A widget for each condition that the data can meet.

    Draw it only while its container is open: a widget that first shows later would show its default.
    """
    offered, form = _choices(study), _Form(key, get, put)
    if offered.days:
        form.dates(*offered.days)
        form.windows(*offered.days)
        if offered.hours:
            form.hours()
        form.several(
            st.pills, "Weekdays", "weekdays", DAY_KEYS, format_func=str.capitalize, selection_mode="multi"
        )
        form.several(st.multiselect, "Months", "months", range(1, 13), format_func=_month, placeholder="All")
    if offered.stores:
        form.several(st.multiselect, "Stores", "stores", offered.stores, placeholder="All")
    if offered.attributes:
        example = "column=value"
        form.several(
            st.multiselect,
            "Other columns",
            "attributes",
            offered.attributes,
            placeholder=example,
            accept_new_options=True,
        )


def _can_slice(study: Study) -> bool:
    return study.knows_kinds or any(name != "basket" for name in study.whole.info.columns)


def _choices(study: Study) -> Choices:
    """Kinds of trip take a moment to find, so they are offered only once something has asked for them."""
    products = study.under(study.settings.only(level=None, slice=Slice()))
    return products.describing(SPEND, SHOPPER, *[TRIP] if study.knows_kinds else []).of_baskets(
        choices, state.is_read_only()
    )


def _month(number: int) -> str:
    return MONTHS[number - 1]


@dataclass(frozen=True)
class _Form:
    """Callbacks read the slice anew through `get`, as several may fire before one run."""

    key: str
    get: Callable[[], Slice]
    put: Callable[[Slice], None]

    def change(self, **changes: Any) -> None:
        self.put(replace(self.get(), **changes))

    def bind(
        self, widget: Any, label: str, value: Any, changes: Callable[[Any], dict[str, Any]], **how: Any
    ) -> None:
        bound(widget, label, value, lambda new: self.change(**changes(new)), key=f"{self.key} {label}", **how)

    def several(self, widget: Any, label: str, field: str, offered: Any, **how: Any) -> None:
        chosen = [value if field == "months" else str(value) for value in getattr(self.get(), field)]
        # A saved slice may name a value that this data lacks, and it must be possible to remove it.
        self.bind(
            widget,
            label,
            chosen,
            lambda new: {field: new},
            options=list(dict.fromkeys([*offered, *chosen])),
            **how,
        )

    def dates(self, first: date, last: date) -> None:
        slice = self.get()
        # An open end shows as the data's own, which also opens the calendar at the right month.
        start, end = (
            slice.start or min(first, slice.end or first),
            slice.end or max(last, slice.start or last),
        )
        limits = {"min_value": min(start, first), "max_value": max(end, last)}
        self.bind(
            st.date_input, "From", start, lambda day: {"start": None if day == first else day}, **limits
        )
        self.bind(st.date_input, "To", end, lambda day: {"end": None if day == last else day}, **limits)

    def hours(self) -> None:
        (first, end), (left, right) = self.get().hours or (0, 24), st.columns(2, gap="small")

        def hours(*ends: int) -> dict[str, Any]:
            return {"hours": None if ends == (0, 24) else ends}

        clock = "{:02}:00".format
        self.bind(
            left.selectbox,
            "From hour",
            first,
            lambda new: hours(new, end),
            options=range(24),
            format_func=clock,
        )
        self.bind(
            right.selectbox,
            "Until",
            end,
            lambda new: hours(first, new),
            options=range(1, 25),
            format_func=clock,
        )

    def windows(self, first: date, last: date) -> None:
        if windows := self.get().windows:
            words = {str(window): window.name or span_words(window.start, window.end) for window in windows}
            self.several(
                st.multiselect, "Events", "windows", [], format_func=lambda text: words.get(text, text)
            )

        def add() -> None:
            name, days = (st.session_state[f"{self.key} event {part}"] for part in ("name", "days"))
            if days:
                self.change(
                    windows=dict.fromkeys(
                        [*self.get().windows, Window(name.strip(), days[0], days[-1])]
                    ).keys()
                )
            else:
                st.toast("Choose the days of the event.", icon=":material/error:")

        with (
            st.popover("Add an event", icon=":material/event:", width="stretch"),
            st.form(f"{self.key} event", clear_on_submit=True, border=False),
        ):
            st.text_input("Name", placeholder="Storm, Easter…", key=f"{self.key} event name")
            st.date_input("First and last day", [], first, last, key=f"{self.key} event days")
            st.form_submit_button("Add", on_click=add)
