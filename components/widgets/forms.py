"""A control for any option of an analysis, made from its type and its hints."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import polars as pl
import streamlit as st

from components.session import state
from components.text import plain
from components.widgets import slices
from components.widgets.bound import bound
from mining.analysis.labels import labels
from mining.analysis.overview.totals import search_items
from mining.analysis.scope import Scope
from mining.core.options import Setting, settings_of
from mining.fitting import offers
from mining.slices import Slice
from mining.study import Study
from mining.text.tables import heading

# A browser searches this many options at once with no delay. Past it, the server searches first.
_LISTED = 5000
_MOST_BUTTONS = 4


def row(study: Study, part: str, *names: str) -> None:
    """The controls for some options of a part of the settings, or else for all, side by side."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name in names or settings_of(getattr(study.settings, part)):
            control(study, part, name)


@contextmanager
def menu(label: str, icon: str = ":material/tune:", key: str = "", **how: Any) -> Iterator[bool]:
    """A popover that says whether it is open, as its controls may be drawn only then."""
    with (box := st.popover(label, icon=icon, key=key or f"menu {label}", on_change="rerun", **how)):
        yield bool(box.open)


def control(study: Study, part: str, name: str, widget: Callable[..., Any] | None = None, **how: Any) -> None:
    """`widget` and `how` replace what would be chosen for the option, and how it would be called."""
    chosen = getattr(study.settings, part)
    setting, value, key = settings_of(chosen)[name], getattr(chosen, name), f"{part} {name}"
    label = setting.hints.label or heading(name)

    def put(new: Any) -> None:
        state.change(**{part: {name: new}})

    if setting.kind is Slice:
        with menu(how.get("label", label), ":material/filter_alt:") as is_open:
            if is_open:
                slices.editor(
                    study, key, lambda: getattr(getattr(state.settings(), part), name) or Slice(), put
                )
        return
    usual, called = _widget(study, setting, label, value)
    called |= {"key": key, "help": plain(setting.help.partition(" [default")[0])}
    if widget:  # What only the usual widget takes is not passed to another.
        called = {
            name: one for name, one in called.items() if name in ("options", "format_func", "key", "help")
        }
    bound(widget or usual, label, list(value) if setting.several else value, put, **called | how)


def _widget(
    study: Study, setting: Setting, label: str, value: Any
) -> tuple[Callable[..., Any], dict[str, Any]]:
    hints, baskets = setting.hints, study.assortment
    lacking = [one for one, role in hints.needs.items() if not offers(baskets, role)]
    if setting.kind is bool:
        return st.toggle, {"disabled": True in lacking}
    if hints.names_items:
        choices = _item_names(study, label, value if setting.several else [value] if value else [])
    elif hints.among or hints.words or setting.literals:
        choices = list(
            study.unsliced.of_baskets(hints.among)
            if hints.among and len(baskets)
            else hints.words or setting.literals
        )
    elif setting.kind in (int, float):
        ends = {f"{end}_value": setting.bounds.get(rule) for end, rule in (("min", "ge"), ("max", "le"))}
        ends = {end: setting.kind(limit) for end, limit in ends.items() if limit is not None}
        shape = (
            {"format": "%g", "step": 0.005 if ends.get("max_value") == 1 else 1.0}
            if setting.kind is float
            else {"step": 1}
        )
        return st.number_input, ends | shape | ({"value": None} if setting.optional else {})
    else:
        return st.text_input, {}
    called: dict[str, Any] = {"options": [choice for choice in choices if choice not in lacking]}
    called["format_func"] = item_words(study, choices) if hints.names_items else partial(_words, setting)
    if setting.several:
        return st.multiselect, called | {
            "select_all": False,
            "placeholder": "any item" if hints.names_items else None,
        }
    if setting.literals and not setting.optional and len(choices) <= _MOST_BUTTONS:
        return st.segmented_control, called | {"required": True}
    return st.selectbox, called | ({"index": None} if setting.optional else {})


def item_words(study: Study, names: list[str]) -> Callable[[str], str]:
    """How each of these reads in a list of choices: as it is, or by its label if it is only a code."""
    return {name: label.name for name, label in labels(study.assortment.catalog, names).items()}.__getitem__


def _words(setting: Setting, choice: Any) -> str:
    if isinstance(choice, int):
        return f"{choice:,}"
    return setting.hints.words.get(choice) or (
        choice.replace("_", " ").capitalize() if setting.literals else choice
    )


def _item_names(study: Study, label: str, chosen: Any) -> list[str]:
    """The commonest items that match the search, and those already chosen."""
    words, count = "", study.frequencies.height
    if count > _LISTED:
        words = st.text_input(
            f"{label}: search all {count:,} items", key=f"{label} search", icon=":material/search:"
        )
    return list(dict.fromkeys([*study.derived(_matching, words), *chosen]))


def _matching(scope: Scope, words: str) -> list[str]:
    """An item that has only a code is found by the words of its label too."""
    if not words.strip():
        return search_items(scope.frequencies, words, _LISTED)
    items = {
        label.name: item
        for item, label in labels(scope.assortment.catalog, scope.frequencies["item"]).items()
    }
    return [items[name] for name in search_items(pl.DataFrame({"item": list(items)}), words, _LISTED)]
