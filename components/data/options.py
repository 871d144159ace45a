"""Controls for `ReadOptions`. Each stays on "Automatic", and says what that found, until it is set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

import streamlit as st

from components.data import kinds
from components.data.encodings import LANGUAGES
from components.data.questions import value_words
from components.session import state
from components.session.choices import Choice
from components.session.studies import study_of
from components.text import plain
from components.widgets import show
from components.widgets.bound import bound
from mining.analysis.scope import Scope
from mining.core.options import settings_of
from mining.errors import InputError
from mining.reading import ReadOptions
from mining.reading.detect.exports import platforms
from mining.reading.formats.workbooks import ALL_SHEETS
from mining.reading.options import (
    ADJUSTMENTS,
    DISCOUNTS,
    FIGURES,
    MANY_COLUMNS,
    ROLE_WORDS,
    DateOrder,
    DiscountAs,
)
from mining.reading.reading import LAYOUT_WORDS, Glance, glance
from mining.study import Study
from mining.text.words import counted, listed

_AUTOMATIC = "\0"  # A select box takes None to mean that nothing is selected.
_MOST_OFFERED = 20_000  # Items in one menu.


def for_current(study: Study) -> None:
    reading = study.opened
    with st.expander(f"What each of the file's {counted(len(reading.plan.uses), 'column')} is used as"):
        show.table(
            reading.column_table(), columns={"used_as": st.column_config.TextColumn("Used as", width="large")}
        )
    kinds.form(reading.plan)
    _Form(
        state.session().current,
        reading.plan.options,
        reading.column_names,
        reading.sheets,
        _best_sellers(study),
    ).draw()


def _best_sellers(study: Study) -> list[str]:
    baskets = study.opened.baskets
    return baskets.names.gather((-baskets.counts).argsort(kind="stable")[:_MOST_OFFERED]).to_list()


def for_pending(pending: Choice) -> None:
    """The controls for a file that could not be read, with its first rows if it could at least be opened."""
    try:
        seen = study_of(pending).derived(_glance)
        with st.card(plain(pending.dataset.name), caption="Its first rows, as they stand"):
            st.dataframe(seen.preview, hide_index=True, height=220)
    except InputError:
        seen = Glance()
    _Form(pending, seen.found, seen.column_names, seen.sheets).draw()


def _glance(scope: Scope) -> Glance:
    return glance(scope.dataset.source(), scope.dataset.limited(scope.settings.reading), scope.job)


@dataclass
class _Form:
    choice: Choice
    found: ReadOptions
    columns: Sequence[str]
    sheets: Sequence[str]
    items: Sequence[str] = ()

    @property
    def stated(self) -> ReadOptions:
        return self.choice.settings.reading

    def draw(self) -> None:
        with st.card("Layout and columns"):
            with st.container(horizontal=True):
                self.menu("layout", "Layout", list(LAYOUT_WORDS), width=480)
                self.menu("platform", "Exported by", [*platforms(), "none"], width=240)
                if self.found.discount:
                    self.menu("discount_as", "A line's discount is", get_args(DiscountAs), width=240)
            roles = self.roles() if self.columns else []
            for at in range(0, len(roles), 4):
                for role, place in zip(roles[at : at + 4], st.columns(4), strict=False):
                    with place:
                        self.role(role)
        with st.card("Format"):
            self.format()
        with st.card("Cleaning"):
            self.cleaning()
        if self.stated != self.choice.dataset.reading:
            fresh = replace(self.choice.settings, reading=self.choice.dataset.reading)
            st.button("Undo all changes", on_click=state.apply, args=[fresh], icon=":material/undo:")

    def roles(self) -> list[str]:
        """The roles that mean something in this layout."""
        layout = self.stated.layout or self.found.layout or "item-per-line"
        unused = {
            "code",
            "categories",
            *FIGURES,
            *DISCOUNTS,
            *ADJUSTMENTS,
            *["item"] * (layout != "basket-in-cell"),
        }
        return [role for role in ROLE_WORDS if layout == "item-per-line" or role not in unused]

    def role(self, role: str) -> None:
        label, choices = ROLE_WORDS[role].capitalize(), ["", *self.columns]
        if role not in MANY_COLUMNS:
            self.menu(role, label, choices)
            return
        stated = list(getattr(self.stated, role))
        self.control(
            st.multiselect,
            role,
            label,
            stated,
            options=list(dict.fromkeys([*choices, *stated])),
            format_func=lambda name: name or "none",
            placeholder=f"Automatic: {listed(self.found.columns(role)) or 'none'}",
        )

    def format(self) -> None:
        first, second, third, fourth = st.columns(4)
        with first:
            self.menu("separator", "Separator", [",", ";", "\t", "|", " ", "\x1e"])
            self.menu("encoding", "Encoding", [*LANGUAGES, "utf-16"], accept_new_options=True)
            if len(self.sheets) > 1 or self.stated.sheet:
                self.menu("sheet", "Sheet", [*self.sheets, ALL_SHEETS])
        with second:
            self.menu("header", "Header row", [True, False])
            self.number("skip_rows", "Lines to skip", 0, f"Automatic: {self.found.skip_rows or 0}")
            if self.found.layout == "basket-in-cell":
                self.menu("item_separator", "Between items", [",", ";", "|", " "], accept_new_options=True)
        with third:
            self.menu("date_order", "Order of dates", get_args(DateOrder))
            self.text("time_zone", "The shop's time zone", "As written")
        with fourth:
            self.menu("decimal", "Decimal mark", [".", ","])
            self.text("currency", "Currency", self.found.currency or "none")

    def cleaning(self) -> None:
        first, second, third, fourth = st.columns(4)
        with first:
            self.menu("merge_names", "Merge spellings of a name", [True, False], automatic=False)
        with second:
            self.menu("split_receipts", "Split reused receipt numbers", [True, False])
        with third:
            if self.found.layout == "attributes":
                self.menu("bins", "Ranges for numbers", range(2, 11), automatic=False)
            else:
                self.menu("fill_down", "Carry receipt ids down", [True, False])
        with fourth:
            self.number("max_basket_size", "Most items in a basket", 1, "No limit")
        left_out = list(self.stated.leave_out)
        offered = list(dict.fromkeys([*left_out, *self.items]))
        typed = {
            "options": offered,
            "accept_new_options": True,
            "placeholder": "Pick an item, or type a code",
        }
        self.control(st.multiselect, "leave_out", "Items to leave out", left_out, **typed)

    def menu(
        self, option: str, label: str, choices: Sequence[Any], automatic: bool = True, **more: Any
    ) -> None:
        stated, found = getattr(self.stated, option), getattr(self.found, option)
        found = "" if found is None and option in ROLE_WORDS else found
        value = _AUTOMATIC if stated is None else stated
        guess = "" if found is None or stated is not None else f": {value_words(found)}"
        self.control(
            st.selectbox,
            option,
            label,
            value,
            options=list(dict.fromkeys([*[_AUTOMATIC] * automatic, *choices, value])),
            format_func=lambda choice: f"Automatic{guess}" if choice == _AUTOMATIC else value_words(choice),
            **more,
        )

    def number(self, option: str, label: str, least: int, placeholder: str) -> None:
        def field(label: str, **more: Any) -> None:
            st.number_input(label, min_value=least, value=None, step=1, placeholder=placeholder, **more)

        self.control(field, option, label, getattr(self.stated, option))

    def text(self, option: str, label: str, placeholder: str) -> None:
        self.control(
            st.text_input, option, label, getattr(self.stated, option) or "", placeholder=placeholder
        )

    def control(self, widget: Any, option: str, label: str, value: Any, **more: Any) -> None:
        def apply(chosen: Any) -> None:
            unset = chosen == _AUTOMATIC or (widget is st.text_input and not chosen)
            state.reread(**{option: None if unset else chosen})

        bound(
            widget,
            label,
            value,
            apply,
            key=f"reading {option}",
            help=settings_of(ReadOptions)[option].help,
            **more,
        )
