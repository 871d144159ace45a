"""What to check before trusting the baskets, each with the button that settles it."""

from functools import partial

import streamlit as st

from components.data.questions import answers
from components.session import state
from components.text import bold, plain
from mining.reading import Reading
from mining.reading.cleaning.suspects import Suspect, giant_baskets, suspect_items
from mining.study import Study
from mining.text.words import counted, percent, shortened

_AT_FIRST_SIGHT = 3


def notes(reading: Reading) -> None:
    questions = {str(error): error for error in reading.baskets.unread.values() if error.choices}
    for note, question in questions.items():
        st.warning(plain(note), icon=":material/help:")
        answers(state.session().current, question)
    doubts = [check.sentence for check in reading.ledger.checks if not check.is_close]
    for note in doubts:
        st.warning(plain(note), icon=":material/balance:")
    if others := [note for note in reading.notes if note not in questions and note not in doubts]:
        bullet = "- " if len(others) > 1 else ""
        st.info("\n".join(bullet + plain(note) for note in others), icon=":material/info:")


def suggestions(study: Study) -> None:
    """Likely non-products, items in nearly every basket and giant baskets, and what is already left out."""
    options = study.settings.reading
    suspects, giants = study.of_baskets(suspect_items), study.of_baskets(giant_baskets)
    if suspects or giants:
        with st.card("Worth leaving out?"):
            if giants:
                size, count, largest, share = giants
                text = f"**{counted(count, 'giant basket')}** of more than {size:,} items, up to {largest:,}:"
                _offer(f"{text} {percent(share)} of all pairs of items.", "giants", max_basket_size=size)
            _offer_items(study, suspects[:_AT_FIRST_SIGHT])
            if rest := suspects[_AT_FIRST_SIGHT:]:
                with st.expander(counted(len(rest), "more item")):
                    _offer_items(study, rest)
    if options.leave_out or options.max_basket_size:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("Left out. Click to put back:", width="content")
            for name in options.leave_out:
                label = f"No such item: {name}" if name in study.opened.ledger.not_found else name
                _undo(label, leave_out=[other for other in options.leave_out if other != name])
            if limit := options.max_basket_size:
                _undo(f"Baskets of more than {counted(limit, 'item')}", max_basket_size=None)


def _offer_items(study: Study, suspects: list[Suspect]) -> None:
    for item, count, why in suspects:
        share = percent(count / len(study.whole))
        text = f"{bold(item)} {why}: {counted(count, 'basket')} ({share})."
        _offer(text, f"item {item}", leave_out=[*study.settings.reading.leave_out, item])


def _offer(text: str, key: str, **change: object) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Leave out", key=f"leave out {key}", on_click=partial(state.reread, **change))
        st.markdown(text)


def _undo(what: str, **change: object) -> None:
    undo = partial(state.reread, **change)
    st.button(plain(shortened(what, 40)), key=f"put back {what}", icon=":material/undo:", on_click=undo)
