"""What to say when data cannot be read as it is, and the question that would settle it."""

from functools import partial
from typing import Any

import streamlit as st

from components.session import state
from components.session.choices import Choice
from components.session.studies import study_of
from components.text import bold, plain
from components.widgets import show
from mining.analysis.scope import Scope
from mining.errors import InputError
from mining.reading.attached import ATTACHABLE, kind_asked
from mining.reading.keep import UNKNOWN_VALUES, entry_of
from mining.reading.previews import Preview, previews
from mining.reading.reading import LAYOUT_WORDS

_ACROSS = 3
_OF_TIME = ("time", "date_order", "time_zone")
_NO_SALE = {"return": "returns", "neither": "leave out"}
_MARKS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space", ".": "point", "\x1e": "none"}


def problem() -> None:
    """Say why the pending dataset was not read, and ask the question that would settle it."""
    session = state.session()
    if not (error := session.problem):
        return
    asks = error.option is not None and error.choices
    name = bold(session.pending.dataset.name) if session.pending else "The upload"
    if session.pending and (kind := kind_asked(error)) and kind in session.pending.dataset.attached:
        name = f"The {ATTACHABLE[kind].noun} {bold(session.pending.dataset.attached[kind].name)}"
    message = f"{name} is not loaded{' yet' if asks else ''}. {plain(error)}"
    with st.container(border=True):
        (st.warning if asks else st.error)(message, icon=":material/help:" if asks else ":material/error:")
        if asks and session.pending:
            answers(session.pending, error)
        keep = f"Keep {plain(session.current.dataset.name)}"
        st.button(keep, on_click=session.request, args=[None], type="tertiary")


def answers(choice: Choice, question: InputError) -> None:
    """A button for each answer, the first few above what they would make of the data."""
    option, seen = str(question.option), []
    if not kind_asked(question):
        seen = study_of(choice).derived(_previews, option, question.choices)

    def button(answer: object) -> None:
        label = _keep_words(answer, choice.settings.reading.keep) if option == "keep" else value_words(answer)
        st.button(
            plain(label), key=f"answer {option} {answer}", on_click=partial(state.reread, **{option: answer})
        )

    for start in range(0, len(seen), _ACROSS):
        shown = zip(
            st.columns(min(len(seen), _ACROSS), border=True),
            question.choices[start:],
            seen[start:],
            strict=False,
        )
        for place, answer, preview in shown:
            with place:
                button(answer)
                st.caption(plain(preview.summary))
                if preview.baskets.height:
                    show.table(
                        preview.baskets if option in _OF_TIME else preview.baskets.drop("time", strict=False)
                    )
    with st.container(horizontal=True):
        for answer in question.choices[len(seen) :]:
            button(answer)


def _previews(scope: Scope, option: str, choices: tuple[Any, ...]) -> list[Preview]:
    return previews(
        scope.dataset.source(), scope.dataset.limited(scope.settings.reading), option, choices, scope.job
    )


def _keep_words(answer: Any, before: tuple[str, ...]) -> str:
    entries = [entry_of(text) for text in answer if text not in before]
    others = [f"{value}: {_NO_SALE[verdict]}" for _, value, verdict in entries if verdict != "sale"]
    sales = [f"{value}: sale" for _, value, _ in entries if value != UNKNOWN_VALUES]
    return ", ".join(others or sales) or "All are sales"


def value_words(value: object) -> str:
    """An option's value as a button or a menu shows it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | list):
        return " + ".join(value)
    words: dict[Any, str] = {**_MARKS, **LAYOUT_WORDS, "\n": "line break", "": "none"}
    return words.get(value, str(value))
